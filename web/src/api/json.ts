import { isInteger, parse, stringify } from "lossless-json";

import type { Json, JsonObject } from "./generated";

export type { Json, JsonObject };

/** An integer beyond 2^53 becomes a bigint, so that it keeps its digits. */
function readNumber(text: string): number | bigint {
  const number = Number(text);
  return isInteger(text) && !Number.isSafeInteger(number) ? BigInt(text) : number;
}

/** Throws a SyntaxError that names the position. */
export function parseJson(text: string): Json {
  return parse(text, null, readNumber) as Json;
}

export function toJsonText(value: unknown, indent?: number): string {
  return stringify(value, null, indent) ?? "null";
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined if the text is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The order of an object's members does not count. */
export function isSameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => isSameJson(item, right[at]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  const names = Object.keys(left);
  return (
    names.length === Object.keys(right).length &&
    names.every((name) => isSameJson(left[name], right[name]))
  );
}

export function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function membersOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** A copy with these members changed, and without those that become undefined. */
export function withMembers(
  object: JsonObject,
  changes: Record<string, Json | undefined>,
): JsonObject {
  const entries = Object.entries({ ...object, ...changes });
  return Object.fromEntries(
    entries.filter((entry): entry is [string, Json] => entry[1] !== undefined),
  );
}
