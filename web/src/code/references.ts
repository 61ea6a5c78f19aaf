// How a part of a value is named: `input.rows[0].id` in a script, `{{n1.rows[0].id}}` in a flow.

import { type Json, toJsonText, tryParseJson } from "../api/json";
import { REQUEST_GETTERS, type Scope, templateValueAt, valueAt } from "./scope";
import type { ValuePath } from "./value-rows";

export const NAME_CHARACTER = String.raw`[\p{ID_Continue}$]`;
const NAME = String.raw`[\p{ID_Start}_$]${NAME_CHARACTER}*`;
export const IDENTIFIER = new RegExp(`^${NAME}$`, "u");
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const MEMBER = String.raw`\??\.${NAME}|\[\d+\]|\[${STRING}\]`;
/** As in `getQueryParam("page")`. */
export const REQUEST_READ = String.raw`(?:${Object.values(REQUEST_GETTERS).join("|")})\((?:${STRING}|'[^'\\\n]*')\)`;
const ROOT = `(?:${REQUEST_READ}|${NAME})`;
export const EXPRESSION = String.raw`(?<!${NAME_CHARACTER})(?<![^.]\.)${ROOT}(?:${MEMBER})*`;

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

/** What a ROOT stood for in the last run. */
function rootValue(root: string, { values, request }: Scope): Json | undefined {
  const [, getter, argument = ""] = /^(\w+)\((.*)\)$/.exec(root) ?? [];
  const part = Object.entries(REQUEST_GETTERS).find(([, name]) => name === getter)?.[0];
  if (!part) return valueAt(values as Json, [root]);
  return valueAt(request, [part, String(tryParseJson(argument) ?? argument.slice(1, -1))]);
}

/** What an EXPRESSION gave in the last run. */
export function evaluate(expression: string, scope: Scope): Json | undefined {
  const [root = "", ...steps] = expression.match(new RegExp(`^${ROOT}|${MEMBER}`, "gu")) ?? [];
  return valueAt(rootValue(root, scope), steps.map(nameIn));
}

/** What a TEMPLATE_PATH gave in the last run. */
export function evaluateTemplate(text: string, { earlier }: Scope): Json | undefined {
  const [key = "", ...path] = text.match(/[^.[\]]+/g) ?? [];
  return templateValueAt(earlier?.get(key)?.output, path);
}
