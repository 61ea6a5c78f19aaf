import type { Json, JsonObject } from "../api/json";
import type { Usage } from "../api/types";
import type { Canvas } from "../model/canvas";
import type { LastStep, LastSteps, StepView } from "../model/run";
import type { Summary } from "./summary";

/** How many steps get_run gives at once. */
export const STEPS_PER_PAGE = 1000;

export interface Step extends StepView {
  /** Its place among all steps, from 0. */
  index: number;
  startedAt: string;
  params?: JsonObject;
  /** The whole of an output that was cut. */
  fullOutput?: Json;
  usage?: Usage;
  /** It was taken over from the run that this one resumes. */
  isKept?: boolean;
  /** A test's hook stood in for its block. */
  isMocked?: boolean;
  /** Its block is in a custom block or another flow, so `key` is not of this canvas. */
  isInCall: boolean;
  /** The id of that other canvas. */
  calledCanvas?: string;
}

/** A run or a recording, with as many of its steps as have been read. */
export interface Execution {
  summary: Summary;
  /** As it was when it ran. */
  canvas?: Canvas;
  hasCanvasChanged?: boolean;
  steps: Step[];
  stepCount: number;
  /** For a recording, the request and the reply's body. */
  input?: Json;
  output?: Json;
  usage?: Usage;
  retries: string[];
  childRuns: string[];
}

export function lastStepsOf(steps: Step[]): LastSteps {
  const last = new Map<string, LastStep>();
  for (const step of steps) {
    if (!step.isInCall)
      last.set(step.key, { ...step, count: (last.get(step.key)?.count ?? 0) + 1 });
  }
  return last;
}

/** Returns the loops and calls around a step, outermost first, as in `["forloop_1[2]"]`. */
export function scopesOf({ path }: StepView): string[] {
  return path?.split("/").slice(0, -1) ?? [];
}

/** The block of this canvas that a step belongs to: its own, or the one that called its canvas. */
export function blockKeyOf(step: Step, steps: Step[]): string {
  if (!step.isInCall) return step.key;
  const caller = steps.findLast(
    ({ isInCall, path, key }) => !isInCall && step.path?.startsWith(`${path ?? key}[`),
  );
  return caller?.key ?? scopesOf(step)[0]?.split("[")[0] ?? step.key;
}

const dollars = new Intl.NumberFormat(undefined, {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 4,
});

export function usageText({ inputTokens, outputTokens, costUsd }: Usage): string {
  const tokens = `${inputTokens.toLocaleString()} tokens in, ${outputTokens.toLocaleString()} out`;
  return costUsd === undefined ? tokens : `${tokens}, ${dollars.format(costUsd)}`;
}
