import { isObject, type Json, type JsonObject } from "../api/json";
import type { BlockDeclaration } from "../api/types";
import type { Block } from "../model/canvas";

const SUMMARY_CHARS_MAX = 120;
const OPERATORS: Record<string, string> = {
  eq: "=",
  neq: "≠",
  gt: ">",
  gte: "≥",
  lt: "<",
  lte: "≤",
};

/** The fields that say most about a block, where that is not just its first text. */
const SUMMARY_FIELDS: Record<string, string[]> = {
  httprequest: ["method", "url"],
  kv_operations: ["operation", "key"],
  arrayops: ["operation", "datasource"],
  forloop: ["start", "end"],
  trigger_workflow: ["mode", "runAt"],
  response: ["httpCode"],
  wait: ["seconds"],
  wait_for_event: ["key"],
  send_event: ["key"],
  gate: ["message"],
};

function textOf(value: Json | undefined): string {
  if (value === undefined || value === null || typeof value === "object") return "";
  const start = String(value).slice(0, SUMMARY_CHARS_MAX);
  return start
    .replace(/^js:\s*(return\s+)?/, "")
    .replace(/\s+/g, " ")
    .trim();
}

function conditionsText(conditions: Json[]): string {
  const [first] = conditions;
  if (!isObject(first)) return "";
  const operator = textOf(first.operator);
  const comparison = [textOf(first.lhs), OPERATORS[operator] ?? operator, textOf(first.rhs)];
  const text = operator === "js" ? textOf(first.js) : comparison.join(" ");
  return conditions.length > 1 ? `${text} …` : text;
}

function roundsText({ concurrency, batchSize, collect }: JsonObject): string {
  const parts = [
    Number(concurrency) > 1 && `${textOf(concurrency)} at once`,
    batchSize && `batches of ${textOf(batchSize)}`,
    collect && "collects",
  ];
  return parts.filter(Boolean).join(", ");
}

/** One line on what the block is set to do, or else on what its type does. */
export function blockSummary(
  { type, data }: Block,
  declaration: BlockDeclaration | undefined,
): string {
  if (!declaration) return "Unknown block type";
  const settings = declaration.fields
    .filter(({ name, shape }) => name !== "connection" && shape.kind !== "boolean")
    .map(({ name }) => data[name]);
  const firstText = settings.find((value) => typeof value === "string" && value !== "");
  const telling =
    type === "foreachloop"
      ? roundsText(data)
      : SUMMARY_FIELDS[type]?.map((name) => textOf(data[name])).join(" ");
  const conditions = Array.isArray(data.conditions) ? conditionsText(data.conditions) : "";
  return (
    (telling ?? textOf(firstText)).trim() ||
    conditions ||
    declaration.summary.replace(/\.( .*)?$/, "")
  );
}
