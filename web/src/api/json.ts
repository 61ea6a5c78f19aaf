import { isInteger, parse, stringify } from "lossless-json";

/** An integer beyond 2^53 is a bigint, so that it keeps its digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [name: string]: Json };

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
