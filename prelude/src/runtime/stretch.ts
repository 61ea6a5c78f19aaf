// Runs adjacent blocks without returning to the host between them. Each instruction must do what
// its block's C++ does. src/engine/stretch.h says when a stretch may be used.

import { bytesKey } from "../bytes";
import type { RunId } from "../host";
import {
  linkConditions,
  linkOperand,
  type Compute,
  type Condition,
  type Operand,
} from "./conditions";
import { runKey, type Scope } from "./scope";
import { getOwn } from "./values";

export interface Instruction {
  /** A block that has no `output` passes on its input. */
  output?: Operand;
  conditions?: Condition[];
  /** Only a response block has a status. */
  status?: number;
  savedAs: string;
  /** Holds the index of the next block for each handle, or -1 where the host takes over. */
  next: number[];
}

// These are indexes into `cells`, the memory that the host shares as `Progress::Cells`.
const positionCell = 0;
const exitCell = 1;
const pauseCell = 2;

// The exit cell holds the handle by which the last block left, or says that it responded.
const source = 0;
const success = 1;
const failure = 2;
const responded = -1;
const respondedWithJson = -2;

const { stringify } = JSON;

/**
 * A stretch makes the run's scope if there is none yet. The host fetches it from here on demand.
 */
export const lastRun: { scope?: Scope } = {};

function saveOutput(scope: Scope, name: string, output: unknown): void {
  const outputs = getOwn(scope as unknown as Record<string, unknown>, "outputs");
  // `Reflect.set` does not throw on a frozen object, and neither does the host when it saves.
  if (Object(outputs) === outputs) Reflect.set(outputs as object, name, output);
  else Reflect.set(scope, "outputs", { [name]: output });
}

/** Returns the JSON of a plain object or an array. The host encodes any other body itself. */
function replyJson(body: unknown): string | undefined {
  try {
    if (typeof body !== "object" || body === null || bytesKey in body) return undefined;
    const json: string | undefined = stringify(body);
    // A Response, a FormData or a Map also gives "{}", so the host has to look at the value.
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
    const blockScripts = scripts[index] as Compute[];
    return {
      output: output && linkOperand(output, blockScripts),
      holds: conditions && linkConditions(conditions, blockScripts),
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

  function respond(body: unknown, isFinalReply: boolean): unknown {
    const json = isFinalReply ? replyJson(body) : undefined;
    cells[exitCell] = json === undefined ? responded : respondedWithJson;
    return json ?? body;
  }

  return (
    existingScope: Scope | undefined,
    run: RunId,
    input: unknown,
    params: unknown,
    isFinalReply: boolean,
  ): unknown => {
    const scope = (lastRun.scope = existingScope ?? makeScope(run));
    // This write tells the host that `lastRun.scope` belongs to this run, even if a script throws.
    cells[exitCell] = source;
    let value = input;
    for (;;) {
      const { output, holds, responds, savedAs, next } = blocks[
        cells[positionCell] as number
      ] as (typeof blocks)[number];
      if (output) value = output(scope, value, params);
      if (responds) return respond(value, isFinalReply);
      let handle = source;
      if (holds) handle = holds(scope, value, params) ? success : failure;
      else if (savedAs !== "") saveOutput(scope, savedAs, value);

      const following = next[handle] as number;
      if (following < 0 || cells[pauseCell]) {
        cells[exitCell] = handle;
        return value;
      }
      cells[positionCell] = following;
    }
  };
}
