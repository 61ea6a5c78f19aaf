import type { Declarations } from "../../api/types";
import type { Option } from "./choice-control";

const WORDS: Record<string, string> = {
  eq: "equals",
  neq: "is not",
  gt: "greater than",
  gte: "at least",
  lt: "less than",
  lte: "at most",
  in: "is one of",
  not_in: "is none of",
  js: "script is true",
};

/** The operators that the named shape of a condition declares. */
export function operatorsOf({ shapes }: Declarations, name: string): Option[] {
  const field = shapes[name]?.parts?.[0]?.fields?.find((each) => each.name === "operator");
  return (field?.shape.choices ?? []).map((value) => ({
    value,
    label: WORDS[value] ?? value.replaceAll("_", " "),
  }));
}

export function takesValue(operator: unknown): boolean {
  return !String(operator).startsWith("is_");
}
