import type { EditorView } from "@codemirror/view";

import { EXPRESSION, NAME_CHARACTER, type Reference } from "./references";
import { isScript, SCRIPT_PREFIX } from "./scope";

/**
 * What a field's text is: a script, SQL, a value that `js:` may compute, or a flow's text, which
 * also takes `{{ }}`.
 */
export type Notation = "code" | "sql" | "value" | "template";

const WORD_CHARACTER = new RegExp(NAME_CHARACTER, "u");

/** A script that only returns one named value, or does not yet say what it returns. */
export const SOLE_REFERENCE = new RegExp(
  String.raw`^js:\s*(?:return\s*(${EXPRESSION})?;?)?\s*$`,
  "u",
);

export function scriptReturning(expression: string): string {
  return `${SCRIPT_PREFIX} return ${expression}`;
}

interface Change {
  from: number;
  to: number;
  insert: string;
}

function inTemplateLiteral(text: string): string {
  return text.replace(/[`\\]|\$\{/g, "\\$&");
}

function changeFor(
  text: string,
  from: number,
  to: number,
  notation: Notation,
  expression: string,
): Change {
  const whole = (insert: string): Change => ({ from: 0, to: text.length, insert });
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const followsWord = WORD_CHARACTER.test(before.at(-1) ?? "");

  if (notation === "sql") return { from, to, insert: `{{ ${expression} }}` };
  if (notation === "code" && text.trim() === "") return whole(`return ${expression};`);
  if (notation !== "code" && SOLE_REFERENCE.test(text)) return whole(scriptReturning(expression));
  if (isScript(text) && from < SCRIPT_PREFIX.length) {
    return changeFor(text, text.length, text.length, notation, expression);
  }
  if (notation === "code" || isScript(text)) {
    const precedesWord = WORD_CHARACTER.test(after[0] ?? "");
    return { from, to, insert: `${followsWord ? " " : ""}${expression}${precedesWord ? " " : ""}` };
  }
  // After text such as "/orders/" or "Dear ", the value is interpolated. Otherwise it replaces the
  // text.
  if (before === "" || followsWord) return whole(scriptReturning(expression));
  const parts = [inTemplateLiteral(before), "${", expression, "}", inTemplateLiteral(after)];
  return whole(scriptReturning(`\`${parts.join("")}\``));
}

/**
 * Inserts the reference at `position`, or else over the selection. Returns false if the field's
 * notation cannot express it.
 */
export function writeReference(
  view: EditorView,
  notation: Notation,
  { expression, template }: Reference,
  position?: number,
): boolean {
  const text = view.state.doc.toString();
  const { from, to } =
    position === undefined ? view.state.selection.main : { from: position, to: position };
  const asTemplate = notation === "template" && !isScript(text) && template;
  const changes = asTemplate
    ? { from, to, insert: asTemplate }
    : expression && changeFor(text, from, to, notation, expression);
  if (!changes) return false;
  const selection = { anchor: changes.from + changes.insert.length };
  view.dispatch({ changes, selection, userEvent: "input.drop", scrollIntoView: true });
  view.focus();
  return true;
}
