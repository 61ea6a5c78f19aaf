// Runs adjacent blocks with no return to the host. Each instruction does what its block's C++ does;
// src/engine/stretch.h says when this may be used.

import { bytesKey } from "../bytes";
import type { RunId } from "../host";
import { runKey, type Scope } from "./scope";
import { compare, type Operator } from "./compare";
import { getOwn, isEmpty } from "./values";

/** The index of one of the block's scripts, or else a constant. */
interface Operand {
  script?: number;
  value?: unknown;
}

interface Condition {
  isOr: boolean;
  /** Empty for a group. */
  comparison: Operator | "js" | "is_empty" | "is_not_empty" | "";
  left: Operand;
  right: Operand;
  group: Condition[];
}

export interface Instruction {
  /** With neither of these, the block's output is its input. */
  output?: Operand;
  conditions?: Condition[];
  /** Makes it a response. */
  status?: number;
  savedAs: string;
  /** By handle: the position of the block that follows, or -1 where the host takes over. */
  next: number[];
}

type Compute<Result = unknown> = (scope: Scope, input: unknown, params: unknown) => Result;

/** The places in the memory that is shared with the host: Progress::Cells. */
const position = 0;
const wayOut = 1;
const shouldPause = 2;

const source = 0;
const success = 1;
const failure = 2;
const responded = -1;
const respondedWithJson = -2;

const { stringify } = JSON;

/** The host makes no scope for a run before it needs one, and then takes this. */
export const lastRun: { scope?: Scope } = {};

function linkOperand({ script, value }: Operand, scripts: Compute[]): Compute {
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

function linkConditions(conditions: Condition[], scripts: Compute[]): Compute<boolean> {
  const tests = conditions.map((each) => ({
    isOr: each.isOr,
    holds: linkCondition(each, scripts),
  }));
  return (scope, input, params) => {
    let soFar: boolean | undefined;
    for (const { isOr, holds } of tests) {
      if (soFar !== isOr) soFar = holds(scope, input, params);
    }
    return soFar ?? true;
  };
}

function saveOutput(scope: Scope, name: string, output: unknown): void {
  const outputs = getOwn(scope as unknown as Record<string, unknown>, "outputs");
  // Like the host's, these writes do not throw on a frozen object.
  if (Object(outputs) === outputs) Reflect.set(outputs as object, name, output);
  else Reflect.set(scope, "outputs", { [name]: output });
}

/** Nothing unless it is an object or a list that goes out as JSON. The host deals with the rest. */
function replyJson(body: unknown): string | undefined {
  try {
    if (typeof body !== "object" || body === null || bytesKey in body) return undefined;
    const json: string | undefined = stringify(body);
    // JSON makes this of a Response, a FormData or a Map too.
    if (json === "{}") return undefined;
    return json?.[0] === "{" || json?.[0] === "[" ? json : undefined;
  } catch {
    return undefined;
  }
}

export function makeStretches(
  instructions: Instruction[],
  scripts: Compute[][],
  cells: Int32Array,
  scopePrototype: object,
) {
  const blocks = instructions.map(({ output, conditions, status, savedAs, next }, index) => {
    const own = scripts[index] as Compute[];
    return {
      output: output && linkOperand(output, own),
      holds: conditions && linkConditions(conditions, own),
      responds: status !== undefined,
      savedAs,
      next,
    };
  });

  function makeScope(run: RunId): Scope {
    const scope: Scope = Object.create(scopePrototype);
    scope[runKey] = run;
    return scope;
  }

  function respond(body: unknown, givesTheReply: boolean): unknown {
    const json = givesTheReply ? replyJson(body) : undefined;
    cells[wayOut] = json === undefined ? responded : respondedWithJson;
    return json ?? body;
  }

  return (
    given: Scope | undefined,
    run: RunId,
    input: unknown,
    params: unknown,
    givesTheReply: boolean,
  ): unknown => {
    const scope = (lastRun.scope = given ?? makeScope(run));
    cells[wayOut] = source; // so the host knows that the scope is this run's
    let value = input;
    for (;;) {
      const { output, holds, responds, savedAs, next } = blocks[
        cells[position] as number
      ] as (typeof blocks)[number];
      if (output) value = output(scope, value, params);
      if (responds) return respond(value, givesTheReply);
      let handle = source;
      if (holds) handle = holds(scope, value, params) ? success : failure;
      else if (savedAs !== "") saveOutput(scope, savedAs, value);

      const following = next[handle] as number;
      if (following < 0 || cells[shouldPause]) {
        cells[wayOut] = handle;
        return value;
      }
      cells[position] = following;
    }
  };
}
