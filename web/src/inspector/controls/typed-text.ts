// Between the text in a field and the value that it stands for.

import { type Json, toJsonText, tryParseJson } from "../../api/json";
import type { Shape } from "../../api/types";
import { takes } from "../shapes";

const LOOSE_NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)\s*$/;

export interface TypedText {
  text: string;
  /** The person wants "5" and not 5. */
  staysText: boolean;
}

function fits(shape: Shape, literal: Json): boolean {
  if (literal === null) return Boolean(shape.takesNull);
  if (typeof literal === "object") return shape.kind === "any";
  if (typeof literal === "boolean") return takes(shape, "boolean");
  if (typeof literal === "string" || Math.abs(Number(literal)) === Infinity) return false;
  return takes(shape, "number") || takes(shape, "integer");
}

/** Returns the number, boolean, null or JSON in the text, if the shape takes such a value. */
export function literalIn(text: string, shape: Shape): Json | undefined {
  const isLoose = !takes(shape, "text") && LOOSE_NUMBER.test(text);
  const parsed = tryParseJson(text);
  const literal = parsed === undefined && isLoose ? Number(text) : parsed;
  return literal !== undefined && fits(shape, literal) ? literal : undefined;
}

export function valueOfText({ text, staysText }: TypedText, shape: Shape): Json | undefined {
  if (text === "") return undefined;
  const literal = literalIn(text, shape);
  if (literal === undefined) return text;
  if (!takes(shape, "text")) return literal;
  // "1.10" and "1e5" may be a version or a code, and would lose their spelling as numbers.
  const keepsSpelling = typeof literal === "object" || toJsonText(literal) === text;
  return keepsSpelling && !staysText ? literal : text;
}

export function textOfValue(value: Json | undefined, shape: Shape): TypedText {
  if (value === undefined) return { text: "", staysText: false };
  if (typeof value !== "string") return { text: toJsonText(value), staysText: false };
  return { text: value, staysText: literalIn(value, shape) !== undefined };
}

export function typeNameOf(value: Json | undefined): string {
  if (typeof value === "object") return "JSON";
  if (typeof value === "string") return "text";
  return typeof value === "boolean" ? "boolean" : "number";
}
