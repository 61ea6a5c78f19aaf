// A suite as its form holds it: maps as rows, and JSON as the text that is typed.

import {
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  membersOf,
  toJsonText,
  tryParseJson,
  withMembers,
} from "../../api/json";
import { readInput } from "../../code/json-input";
import { InvalidField } from "../../project/form/refusal";
import { TEXT } from "../../project/form/text-codecs";
import type { Value } from "../../project/form/values";
import { isFormType, isJsonType, JSON_TYPE } from "../../running/content-types";

function rowsOf(map: Value): Json[] {
  return Object.entries(membersOf(map)).flatMap(([name, values]) =>
    [values].flat().map((value) => ({ name, value })),
  );
}

/** A name that comes twice gets a list. */
function mapOf(rows: Value): JsonObject {
  const map = new Map<string, Json>();
  for (const row of itemsOf(rows).map(membersOf)) {
    const [name, value] = [TEXT.write(row.name).trim(), row.value ?? ""];
    if (name) map.set(name, map.has(name) ? [map.get(name) ?? "", value].flat() : value);
  }
  return Object.fromEntries(map);
}

function withHeaders(mocks: Value, convert: (headers: Value) => Json): Json[] {
  return itemsOf(mocks)
    .map(membersOf)
    .map((mock) => withMembers(mock, { headers: mock.headers && convert(mock.headers) }));
}

function jsonText(value: Value): string {
  return value === undefined || value === null ? "" : toJsonText(value, 2);
}

/** Throws an error that the form shows at `path`. */
function jsonAt(path: string, text: Value): Json {
  try {
    return readInput(TEXT.write(text)) ?? null;
  } catch (error) {
    throw new InvalidField(path, (error as Error).message);
  }
}

/** A case is `{name?, input}`, or else a bare input. */
function caseOf(entry: Json): JsonObject {
  const isWrapped =
    isObject(entry) &&
    "input" in entry &&
    Object.keys(entry).every((name) => name === "input" || name === "name");
  return isWrapped ? { ...entry, input: jsonText(entry.input) } : { input: jsonText(entry) };
}

function typedInput({ raw, ...input }: JsonObject): JsonObject {
  const hasCases = input.mode === "cases";
  const cases = hasCases ? itemsOf(raw).map(caseOf) : [{ input: "" }];
  return { source: "raw", mode: "single", ...input, raw: hasCases ? "" : jsonText(raw), cases };
}

function storedInput({ raw, cases, script, loaderBlockId, ...input }: JsonObject): JsonObject {
  if (input.source === "script") return withMembers(input, { script });
  if (input.source === "loader") return withMembers(input, { loaderBlockId });
  if (input.mode !== "cases") return { ...input, raw: jsonAt("input.raw", raw) };
  const entries = itemsOf(cases)
    .map(membersOf)
    .map((each, index) => ({ ...each, input: jsonAt(`input.cases[${index}].input`, each.input) }));
  return { ...input, raw: entries };
}

/** Whether the server makes a body of this type from a JSON value. */
export function takesValues(contentType: string): boolean {
  return isJsonType(contentType) || isFormType(contentType);
}

/** A text is sent as it is, so a suite can try bad JSON too. */
function storedBody({ body, contentType }: JsonObject): Json {
  const text = TEXT.write(body);
  if (text.trim() === "") return null;
  const parsed = takesValues(TEXT.write(contentType) || JSON_TYPE) ? tryParseJson(text) : undefined;
  return typeof parsed === "object" && parsed !== null ? parsed : text;
}

export function formValuesOf(suite: JsonObject, isRoute: boolean): JsonObject {
  const shared = { ...suite, httpMocks: withHeaders(suite.httpMocks, rowsOf) };
  if (!isRoute) return { ...shared, input: typedInput(membersOf(suite.input)) };
  return {
    ...shared,
    queryParams: rowsOf(suite.queryParams),
    headers: rowsOf(suite.headers),
    body: typeof suite.body === "string" ? suite.body : jsonText(suite.body),
  };
}

const TO_STORED: Record<string, (values: JsonObject) => Json> = {
  queryParams: ({ queryParams }) => mapOf(queryParams),
  headers: ({ headers }) => mapOf(headers),
  body: storedBody,
  input: ({ input }) => storedInput(membersOf(input)),
  httpMocks: ({ httpMocks }) => withHeaders(httpMocks, mapOf),
};

/** These fields, as save_test_suite takes them. */
export function argumentsOf(values: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(
    names.map((name) => {
      const convert = TO_STORED[name];
      return [name, convert ? convert(values) : (values[name] ?? null)];
    }),
  );
}
