// How a part of a value is named: `input.rows[0].id` in a script, `{{n1.rows[0].id}}` in a flow.

import { type Json, toJsonText, tryParseJson } from "../api/json";
import { type Scope, templateValueAt, valueAt } from "./scope";
import type { ValuePath } from "./value-rows";

export const NAME_CHARACTER = String.raw`[\p{ID_Continue}$]`;
const NAME = String.raw`[\p{ID_Start}_$]${NAME_CHARACTER}*`;
export const IDENTIFIER = new RegExp(`^${NAME}$`, "u");
const MEMBER = String.raw`\??\.${NAME}|\[\d+\]|\["(?:[^"\\\n]|\\.)*"\]`;
export const EXPRESSION = String.raw`(?<!${NAME_CHARACTER})(?<![^.]\.)${NAME}(?:${MEMBER})*`;

const TEMPLATE_NAME = /^[^.[\]{}\s]+$/;
export const TEMPLATE_PATH = String.raw`[\w-]+(?:\.[^.[\]{}\s]+|\[\d+\])*`;
export const TEMPLATE = new RegExp(String.raw`\{\{\s*(${TEMPLATE_PATH})\s*\}\}`, "g");

/** The ways to name one value. Not every value has both. */
export interface Reference {
  expression?: string;
  template?: string;
  /** The last name on its path, which is the default name of a new field that holds it. */
  name?: string;
}

export function memberText(name: string | number): string {
  return IDENTIFIER.test(String(name)) ? `.${name}` : `[${toJsonText(name)}]`;
}

export function expressionFor(root: string, path: ValuePath): string {
  return root + path.map(memberText).join("");
}

/** Returns undefined if a name on the path has a space, a dot or a bracket. */
export function templateFor(key: string, path: ValuePath): string | undefined {
  if (!path.every((name) => TEMPLATE_NAME.test(String(name)))) return undefined;
  const steps = path.map((name) => (typeof name === "number" ? `[${name}]` : `.${name}`));
  return `{{${key}${steps.join("")}}}`;
}

function nameIn(step: string): string {
  return step.startsWith("[")
    ? String(tryParseJson(step.slice(1, -1)))
    : step.replace(/^\??\./, "");
}

/** What an EXPRESSION gave in the last run. */
export function evaluate(expression: string, { values }: Scope): Json | undefined {
  const steps = expression.match(new RegExp(`^${NAME}|${MEMBER}`, "gu")) ?? [];
  return valueAt(values as Json, steps.map(nameIn));
}

/** What a TEMPLATE_PATH gave in the last run. */
export function evaluateTemplate(text: string, { earlier }: Scope): Json | undefined {
  const [key = "", ...path] = text.match(/[^.[\]]+/g) ?? [];
  return templateValueAt(earlier?.get(key)?.output, path);
}
