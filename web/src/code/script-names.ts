import type { Completion } from "@codemirror/autocomplete";

import {
  type HelperName,
  helperNames,
  sharedNames,
  standardNames,
} from "../../../prelude/src/names";

const DETAILS: Partial<Record<HelperName, string>> = {
  getConfig: "(key)",
  getCookie: "(name)",
  getError: "()",
  getHeader: "(name)",
  getIdempotencyKey: "()",
  getQueryParam: "(name)",
  getRawBody: "()",
  getRequestBody: "()",
  getRouteParam: "(name)",
  setCookie: "(name, {value, …})",
  setHeader: "(name, value)",
  fetch: "(url, options)",
  trigger: "what started the run",
};

const KEYWORDS = `
  async await break catch const continue else false finally for function if import let new null
  return switch throw true try typeof while`
  .trim()
  .split(/\s+/);

/** What any script may use. Easel's own names come before the language's. */
export const SCRIPT_NAMES: Completion[] = [
  ...helperNames.map((label) => ({ label, detail: DETAILS[label], boost: 1 })),
  ...[...sharedNames, ...KEYWORDS].map((label) => ({ label })),
  ...standardNames.map((label) => ({ label, boost: -1 })),
];

export const ERROR_MEMBERS = ["message", "block", "code", "status", "body", "sqlState"];

export const HELPER_MEMBERS: Record<string, string[]> = {
  console: ["log", "info", "warn", "error"],
  logger: ["logInfo", "logWarn", "logError"],
  httpClient: ["get", "post", "put", "patch", "delete"],
  jwt: ["sign", "verify", "decode"],
  trigger: ["id", "kind", "source", "reply", "data", "meta", "connection"],
};
