import { isObject, type Json, type JsonObject, tryParseJson } from "../api/json";
import type { ValuePath } from "./value-rows";

/** What the scripts and templates of one block can read. */
export interface Scope {
  /** Names such as `input` and `outputs`, with what they held in the last run. */
  values: Record<string, Json | undefined>;
  /** What a route was last called with, as a recording has it. */
  request?: Json;
  /** Names whose members are known without a run, such as `params`. */
  members: Record<string, string[]>;
  /** Reads every script of the canvas, so it is called only to complete. */
  variables: () => string[];
  /** The blocks that `{{ }}` may name. Absent outside flows. */
  earlier?: ReadonlyMap<string, { title: string; output: Json | undefined }>;
  configKeys: string[];
  ownName?: string;
}

/** The function that reads each part of a request by name. */
export const REQUEST_GETTERS = {
  params: "getRouteParam",
  query: "getQueryParam",
  headers: "getHeader",
};

export const SCRIPT_PREFIX = "js:";

export function isScript(value: Json | undefined): value is `js:${string}` {
  return typeof value === "string" && value.startsWith(SCRIPT_PREFIX);
}

function memberOf(value: Json | undefined, name: string | number): Json | undefined {
  const hasMembers = Array.isArray(value) || isObject(value);
  return hasMembers && Object.hasOwn(value, name) ? (value as JsonObject)[name] : undefined;
}

export function valueAt(root: Json | undefined, path: ValuePath): Json | undefined {
  return path.reduce(memberOf, root);
}

/** A template's path also looks into text that is JSON. */
export function parseIfText(value: Json | undefined): Json | undefined {
  return typeof value === "string" ? tryParseJson(value) : value;
}

export function templateValueAt(root: Json | undefined, path: ValuePath): Json | undefined {
  return path.reduce((value, name) => memberOf(parseIfText(value), name), root);
}
