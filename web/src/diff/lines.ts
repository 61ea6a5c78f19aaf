// Spells values as the lines of a diff.

import { type Json, toJsonText } from "../api/json";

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

function sharedStart(left: string[], right: string[]): string[] {
  const end = left.findIndex((text, index) => text !== right[index]);
  return end === -1 ? left : left.slice(0, end);
}

/** The lines with which both values start or end are kept, so that the rest stands out. */
export function diffLines(before: Json, after: Json): Line[] {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const head = sharedStart(old, fresh);
  const tail = sharedStart(
    old.slice(head.length).reverse(),
    fresh.slice(head.length).reverse(),
  ).reverse();
  const middle = (texts: string[]): string[] =>
    texts.slice(head.length, texts.length - tail.length);
  return [
    ...signedLines("kept", head),
    ...signedLines("removed", middle(old)),
    ...signedLines("added", middle(fresh)),
    ...signedLines("kept", tail),
  ];
}

/** A field of a whole block, where a script reads as it was typed. */
export function fieldLines(sign: Line["sign"], value: Json): Line[] {
  return signedLines(sign, typeof value === "string" ? splitLines(value) : linesOf(value));
}
