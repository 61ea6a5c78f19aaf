import "./preview.css";

import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";

import { type Json, toJsonText } from "../api/json";
import { evaluate, evaluateTemplate, EXPRESSION, TEMPLATE } from "./references";
import { isScript, type Scope } from "./scope";
import { summaryOf } from "./value-text";
import { type Notation, SOLE_REFERENCE } from "./write-reference";

const REFERENCES_MAX = 4;
const TEXT_CHARS_MAX = 400;

/** The text with its templates filled in, if the last run has something for any of them. */
function filledIn(text: string, scope: Scope): string[] {
  let hasValue = false;
  const filled = text.replace(TEMPLATE, (template, path: string) => {
    const value = evaluateTemplate(path, scope);
    if (value === undefined) return template;
    hasValue = true;
    return (typeof value === "string" ? value : toJsonText(value)).slice(0, TEXT_CHARS_MAX);
  });
  return hasValue ? [filled.slice(0, TEXT_CHARS_MAX)] : [];
}

function valuesRead(script: string, scope: Scope): string[] {
  const [, sole] = SOLE_REFERENCE.exec(script) ?? [];
  const soleValue = sole ? evaluate(sole, scope) : undefined;
  if (soleValue !== undefined) return [summaryOf(soleValue)];

  return [...new Set(script.match(new RegExp(EXPRESSION, "gu")))]
    .map((expression): [string, Json | undefined] => [expression, evaluate(expression, scope)])
    .flatMap(([expression, value]) =>
      value === undefined ? [] : `${expression} = ${summaryOf(value)}`,
    )
    .slice(0, REFERENCES_MAX);
}

interface PreviewProps {
  text: string;
  notation: Notation;
  scope: Scope;
}

/** What the references in a field's text stood for in the last run. Nothing is executed. */
export function Preview({ text, notation, scope }: PreviewProps): ReactNode {
  const isCode = notation === "code" || notation === "sql" || isScript(text);
  if (!isCode && notation !== "template") return null;
  const lines = isCode ? valuesRead(text, scope) : filledIn(text, scope);
  if (lines.length === 0) return null;
  return (
    <div className="code-preview" role="note" aria-label="Preview" title="From the last run">
      <CornerDownRight />
      <span className="grow">{lines.join("\n")}</span>
    </div>
  );
}
