import { type Json, toJsonText, tryParseJson } from "../../api/json";
import type { Value } from "./values";

/**
 * Converts between a value and its text. Invalid text is kept, so that the server can say what is
 * wrong.
 */
export interface TextCodec {
  read: (text: string) => Value;
  write: (value: Value) => string;
}

function plainText(value: Value): string {
  return typeof value === "string" ? value : value == null ? "" : toJsonText(value);
}

function jsonOrText(text: string): Json {
  const parsed = tryParseJson(text);
  return parsed === undefined ? text : parsed;
}

export const TEXT: TextCodec = { read: (text) => text, write: plainText };

export const OPTIONAL_TEXT: TextCodec = { read: (text) => text || undefined, write: plainText };

/** JSON where it is JSON, and otherwise text. So 7 is a number, and "7" and seven are texts. */
export const ANY: TextCodec = {
  read: (text) => (text.trim() ? jsonOrText(text.trim()) : undefined),
  write: (value) =>
    typeof value === "string" && jsonOrText(value) !== value ? toJsonText(value) : plainText(value),
};

export function numberOr(fallback: number | undefined): TextCodec {
  return { read: (text) => ANY.read(text) ?? fallback, write: plainText };
}

/** A list with one item on each line. */
export function linesOf(item: TextCodec): TextCodec {
  return {
    read(text) {
      const items = text.split("\n").map((line) => item.read(line.trim()));
      const given = items.filter((each) => each !== undefined);
      return given.length > 0 ? given : undefined;
    },
    write: (value) => (Array.isArray(value) ? value.map(item.write).join("\n") : plainText(value)),
  };
}

export const LINES = linesOf(OPTIONAL_TEXT);
