// Turns the operands and conditions of a stretch's blocks into functions.
import { compare, type Operator } from "./compare";
import type { Scope } from "./scope";
import { isEmpty } from "./values";

/** An operand is either the index of one of the block's scripts or a constant. */
export interface Operand {
  script?: number;
  value?: unknown;
}

export interface Condition {
  isOr: boolean;
  /** This is empty for a group of conditions. */
  comparison: Operator | "js" | "is_empty" | "is_not_empty" | "";
  left: Operand;
  right: Operand;
  group: Condition[];
}

export type Compute<Result = unknown> = (scope: Scope, input: unknown, params: unknown) => Result;

export function linkOperand({ script, value }: Operand, scripts: Compute[]): Compute {
  return script === undefined ? () => value : (scripts[script] as Compute);
}

function linkCondition(condition: Condition, scripts: Compute[]): Compute<boolean> {
  const { comparison } = condition;
  const left = linkOperand(condition.left, scripts);
  const right = linkOperand(condition.right, scripts);
  if (comparison === "") return linkConditions(condition.group, scripts);
  return (scope, input, params) => {
    const value = left(scope, input, params);
    if (comparison === "js") return Boolean(value);
    if (comparison === "is_empty") return isEmpty(value);
    if (comparison === "is_not_empty") return !isEmpty(value);
    return compare(comparison, value, right(scope, input, params));
  };
}

export function linkConditions(conditions: Condition[], scripts: Compute[]): Compute<boolean> {
  const tests = conditions.map((each) => ({
    isOr: each.isOr,
    holds: linkCondition(each, scripts),
  }));
  return (scope, input, params) => {
    let result: boolean | undefined;
    for (const { isOr, holds } of tests) {
      // Evaluation short-circuits: "or" is skipped after true, and "and" after false.
      if (result !== isOr) result = holds(scope, input, params);
    }
    return result ?? true;
  };
}
