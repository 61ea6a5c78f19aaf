// Which of a block's declared fields its form shows, and in what order.

import type { Json, JsonObject } from "../api/json";
import type { FieldDeclaration } from "../api/types";
import { isParameter } from "../model/wording";

/** Optional fields that are collapsed under "More options". */
const ADVANCED_FIELDS = new Set(
  `after alias angles concurrencyKey criteria domain encodings env failWhen idempotencyHeader
  idempotencyKey invoke isolation joins keepResult keys maxAttempts maxDelayMs maxRounds offset
  onConflict options paging retryDelayMs samesite shell size strict strip_html timeout
  timeoutMs`.split(/\s+/),
);

type Rule = (data: JsonObject) => boolean;

const isOneOf = (value: Json | undefined, ...choices: Json[]): boolean =>
  choices.includes(value ?? "");
const starts: Rule = ({ mode }) => isOneOf(mode, "", "now", "later", "wait");
const adds: Rule = ({ operation }) => isOneOf(operation, "push", "unshift");
const stores: Rule = ({ operation }) => isOneOf(operation, "set", "incr");
const hasBody: Rule = ({ method }) => isOneOf(method, "POST", "PUT", "PATCH");
const isSimple: Rule = ({ mode }) => mode !== "raw";
const hasOwnValue: Rule = (data) => !data.useParam && !data.useInput && !data.useParamAsInput;
const both =
  (first: Rule, second: Rule): Rule =>
  (data) =>
    first(data) && second(data);

/** Fields that have an effect only when others are set a certain way. */
const APPLIES_WHEN: Record<string, Record<string, Rule>> = {
  arrayops: {
    value: both(adds, hasOwnValue),
    useParamAsInput: adds,
    filterConditions: ({ operation }) => operation === "filter",
  },
  db_getall: {
    offset: ({ paging }) => paging !== "cursor",
    after: ({ paging }) => paging === "cursor",
    keys: ({ paging }) => paging === "cursor",
  },
  db_insert: { data: hasOwnValue },
  db_insertbulk: { data: hasOwnValue },
  db_update: { data: hasOwnValue },
  foreachloop: { values: hasOwnValue },
  httprequest: { body: both(hasBody, hasOwnValue), useParam: hasBody },
  kv_operations: {
    value: both(stores, hasOwnValue),
    useParam: stores,
    ttl: stores,
    parseJson: ({ operation }) => operation === "get",
  },
  queue_send: {
    destination: isSimple,
    payload: both(isSimple, hasOwnValue),
    bulk: both(isSimple, hasOwnValue),
    useParam: isSimple,
    headers: isSimple,
    options: isSimple,
    failWhen: isSimple,
    js: ({ mode }) => mode === "raw",
  },
  response: { transformScript: ({ transformEnabled }) => Boolean(transformEnabled) },
  switch: {
    order: () => false, // the list of cases sets it
    conditions: ({ useValue }) => !useValue,
    value: ({ useValue }) => Boolean(useValue),
    matches: ({ useValue }) => Boolean(useValue),
  },
  transformer: { fieldMap: ({ useJs }) => !useJs, js: ({ useJs }) => Boolean(useJs) },
  trigger_workflow: {
    workflowId: ({ mode }) => mode !== "cancel",
    data: both(starts, hasOwnValue),
    useInput: starts,
    runKey: ({ mode }) => mode !== "cancel",
    runAt: ({ mode }) => mode === "later",
    scheduleId: ({ mode }) => mode === "cancel",
    idempotencyKey: starts,
    concurrencyKey: starts,
    maxAttempts: starts,
    retryDelayMs: starts,
  },
};

/** A switch comes before the fields that it hides, so that it stays under the pointer. */
const COMES_BEFORE: Record<string, string[]> = {
  mode: ["destination"],
  paging: ["offset"],
  useInput: ["data"],
  useJs: ["fieldMap"],
  useParam: ["body", "data", "payload", "value", "values"],
  useParamAsInput: ["value"],
  useValue: ["conditions"],
};

export function isAdvanced(type: string, { name, required }: FieldDeclaration): boolean {
  return !required && ADVANCED_FIELDS.has(name) && !isParameter(type, name);
}

export function applies(type: string, { name }: FieldDeclaration, data: JsonObject): boolean {
  return APPLIES_WHEN[type]?.[name]?.(data) ?? true;
}

export function inFormOrder(fields: FieldDeclaration[]): FieldDeclaration[] {
  const placeOf = (field: FieldDeclaration): number => {
    const hidden = fields.findIndex(({ name }) => COMES_BEFORE[field.name]?.includes(name));
    return hidden < 0 ? fields.indexOf(field) : hidden - 0.5;
  };
  return fields.toSorted((left, right) => placeOf(left) - placeOf(right));
}
