// Declarations are written for agents, who see the names of fields. This is what people read.

import type { FieldDeclaration } from "../api/types";

export interface Wording {
  label?: string;
  /** Replaces the declaration's help. */
  help?: string;
  placeholder?: string;
  /** What one entry of a list or a map is called. */
  item?: string;
  lines?: number;
}

const WRITTEN_ROW =
  'A column that is undefined is left out. `{"op": "inc", "value": 1}` counts up, and `dec` down.';

const READ_CONDITIONS = {
  help: "Read from top to bottom. A column may be a JSON path, such as `meta.size`.",
};

const WRITE_CONDITIONS = {
  help: "A value that is undefined fails the block, unless its condition applies only when given.",
};

/** An entry for `type.field` overrides one for `field`. */
const WORDINGS: Record<string, Wording> = {
  action_id: { label: "Action", help: "One of the commands that easel.toml registers." },
  after: { label: "After cursor" },
  allRows: { label: "All rows" },
  angles: { item: "angle" },
  attribute: { label: "Column" },
  blockDescription: {
    label: "Note",
    help: "Why the block is there. It shows on the canvas.",
    lines: 2,
  },
  blockName: { label: "Label", help: "" },
  cmd: {
    label: "Command",
    help: "It runs as it stands. Pass data through the standard input or the environment.",
    lines: 2,
  },
  columns: { item: "column" },
  connection: { help: "" },
  content: { lines: 4 },
  continueOnError: {
    help: "If it fails, its output is `{error}`, and the next blocks run.",
  },
  "db_count.conditions": READ_CONDITIONS,
  "db_exists.conditions": READ_CONDITIONS,
  "db_getall.conditions": READ_CONDITIONS,
  "db_getsingle.conditions": READ_CONDITIONS,
  "db_delete.conditions": WRITE_CONDITIONS,
  "db_update.conditions": WRITE_CONDITIONS,
  "db_insert.data": { label: "Row", item: "column", help: WRITTEN_ROW },
  "db_insertbulk.data": { label: "Rows", item: "column", help: WRITTEN_ROW },
  "db_update.data": { label: "New values", item: "column", help: WRITTEN_ROW },
  datasource: { label: "Variable", help: "It holds the list." },
  defaultCase: {
    label: "Default case",
    help: "Taken when no case matches.",
    placeholder: "None: stop here",
  },
  delayMs: { label: "Delay (ms)" },
  encodings: { item: "encoding" },
  env: { label: "Environment", item: "variable" },
  fieldMap: { label: "Fields", item: "field" },
  filterConditions: { label: "Keep where", help: "Here `input` is one element of the list." },
  "foreachloop.batchSize": {
    help: "A round's input is then a list of up to this many items.",
    placeholder: "One item in each round",
  },
  "foreachloop.collect": {
    label: "Collect results",
    help: "The loop outputs each round's last output, in the list's order.",
  },
  "foreachloop.concurrency": { label: "Rounds at once", help: "They share variables." },
  "gate.context": { lines: 2 },
  "gate.message": { lines: 4 },
  "getvar.key": { label: "Variable" },
  "httprequest.body": { help: "" },
  headers: { item: "header" },
  httpCode: { label: "Status code" },
  httpOnly: { label: "HTTP only" },
  "if.conditions": { help: "Read from top to bottom. A group is a pair of brackets." },
  invoke: { label: "How to call it" },
  joins: { item: "join" },
  js: { label: "Code" },
  "jsrunner.value": { label: "Code", placeholder: "JavaScript that returns the output", lines: 12 },
  "kb.k": { label: "Passages" },
  keys: { label: "Cursor keys", item: "key" },
  maxDelayMs: { label: "Longest delay (ms)" },
  notes: { label: "Text", lines: 6 },
  onConflict: { help: "What to do when a row with the same unique key exists." },
  order: { label: "Order of branches", help: "" },
  parseJson: { label: "Parse as JSON", help: "" },
  pipeline_id: { label: "Flow", help: "" },
  prompt: { lines: 6 },
  retryDelayMs: { label: "Retry delay (ms)" },
  retryIf: {
    help: "It tries again only if this returns something truthy.",
    placeholder: "return getError().status >= 500;",
    lines: 2,
  },
  retryType: { label: "Backoff" },
  samesite: { label: "SameSite" },
  saveAsVariable: { label: "Save output as", help: "Later blocks read it as `outputs.<name>`." },
  scheduleId: { label: "Schedule ID", help: "The id that the later start gave." },
  "queue_send.mode": { help: "Raw runs a script instead." },
  "send_event.key": { label: "Event key", help: "It wakes the runs that wait for this key." },
  "setvar.key": { label: "Variable" },
  sort: { label: "Sort by", item: "sort" },
  stdin: { label: "Standard input", lines: 2 },
  strict: { label: "Exactly one" },
  strip_html: { label: "Strip HTML" },
  "swarm.n": { label: "Answers" },
  "switch.conditions": {
    label: "Cases",
    help: "The first match wins. Text must equal the input, and `js:` must be true.",
  },
  "switch.matches": { label: "Cases", help: "The first that equals the value wins." },
  "switch.useValue": { label: "Match on a computed value", help: "" },
  "switch.value": { placeholder: "return input.plan;", lines: 2 },
  tableName: { label: "Table" },
  target: { label: "Unique key", item: "key column" },
  "tg.text": { lines: 4 },
  timeoutMs: { label: "Timeout (ms)" },
  "tournament.n": { label: "Attempts" },
  transformEnabled: { label: "Transform the body" },
  transformScript: { label: "Code" },
  "trigger_workflow.data": { label: "Payload", help: "Any JSON." },
  ttl: { label: "Time to live" },
  update: {
    label: "Columns to update",
    item: "column to update",
    help: "All other inserted columns if empty.",
  },
  url: { label: "URL", help: "", placeholder: "https://" },
  useInput: { label: "Use the input" },
  useJs: { label: "Use a script", help: "" },
  useParam: { label: "Use the input" },
  useParamAsInput: { label: "Use the input" },
  "wait_for_event.key": { label: "Event key", help: "The key with which the event is sent." },
  "while.conditions": { help: "Tested before each round, from top to bottom." },
  workflowId: { label: "Workflow or flow", help: "" },
};

/** The fields of a custom block that are not its parameters. */
const COMMON_TO_CALLS = [
  "invoke",
  "blockName",
  "blockDescription",
  "saveAsVariable",
  "repeatable",
  "continueOnError",
];

/** "maxRetries" and "max_retries" both give "Max retries". */
export function humanize(name: string): string {
  const words = name
    .replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Whether the field is a parameter of a custom block. */
export function isParameter(type: string, name: string): boolean {
  return type.startsWith("user_defined.") && !COMMON_TO_CALLS.includes(name);
}

export function wordingOf(
  type: string,
  { name, help }: FieldDeclaration,
): Wording & { label: string } {
  // The help of a custom block's parameter is the label that its author gave it.
  if (isParameter(type, name)) return { label: help || humanize(name) };
  return { label: humanize(name), help, ...WORDINGS[name], ...WORDINGS[`${type}.${name}`] };
}

/** Starts with a capital, unless the first word is a name, as in "param: …" or "list_runs …". */
export function sentence(text: string): string {
  return /^[\w.[\]-]+[:_]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}
