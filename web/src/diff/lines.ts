// Turns values into the lines of a diff.

import { diffArrays } from "diff";

import { type Json, toJsonText } from "../api/json";

/** A diff takes quadratic time, so values that differ in more lines than this are shown whole. */
const CHANGED_LINES_MAX = 1000;

export interface Line {
  sign: "added" | "removed" | "kept";
  text: string;
}

/** These characters reorder the text around them, so code could read as other than it runs. */
function withVisibleControls(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, (control) => {
    return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function signedLines(sign: Line["sign"], texts: string[]): Line[] {
  return texts.map((text) => ({ sign, text: withVisibleControls(text) }));
}

export function splitLines(text: string | undefined): string[] {
  return text?.split(/\r?\n/) ?? [];
}

/** A list or an object has a line for each of its parts. Null has none. */
function linesOf(value: Json): string[] {
  if (value === null) return [];
  if (typeof value === "string" && value.includes("\n")) return splitLines(value);
  if (Array.isArray(value) && value.length > 0) {
    return ["[", ...value.map((item) => `  ${toJsonText(item)}`), "]"];
  }
  return splitLines(toJsonText(value, 2));
}

export function diffLines(before: Json, after: Json): Line[] {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, fresh, { maxEditLength: CHANGED_LINES_MAX });
  if (!parts) return [...signedLines("removed", old), ...signedLines("added", fresh)];
  return parts.flatMap(({ added, removed, value }) => {
    if (added) return signedLines("added", value);
    return signedLines(removed ? "removed" : "kept", value);
  });
}

/** A field of a whole block, where a script reads as it was typed. */
export function fieldLines(sign: Line["sign"], value: Json): Line[] {
  return signedLines(sign, typeof value === "string" ? splitLines(value) : linesOf(value));
}
