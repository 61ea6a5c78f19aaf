import type { Json, JsonObject } from "../api/json";
import type { Usage } from "../api/types";
import type { Canvas } from "../model/canvas";
import type { LastStep, LastSteps, StepView } from "../model/run";
import type { Summary } from "./summary";

/** How many steps the trace shows at once, which is the most that get_run gives. */
export const STEPS_PER_PAGE = 1000;

export interface Step extends StepView {
  /** Its place among all steps, from 0. */
  index: number;
  params?: JsonObject;
  /** Its block is in a custom block or another flow, so `key` is not of this canvas. */
  isInCall: boolean;
  /** The id of that other canvas. */
  calledCanvas?: string;
  /** The key of the event for which it waits. */
  eventKey?: string;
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
  /** Of a recording. Those of a run are listed by their `parentRunId`. */
  childRuns: string[];
}

export function lastStepsOf(steps: Step[]): LastSteps {
  const last = new Map<string, LastStep>();
  const hasGaps = steps.some(({ index }, position) => index !== position);
  for (const step of steps.filter(({ isInCall }) => !isInCall)) {
    const count = (last.get(step.key)?.count ?? 0) + 1;
    last.set(step.key, { ...step, count, isCountPartial: hasGaps && count > 1 });
  }
  return last;
}

/** As `lastStepsOf`, but as things stood at `chosen`, such as in one round of a loop. */
export function lastStepsAt(chosen: Step, steps: Step[]): LastSteps {
  const last = new Map(lastStepsOf(steps));
  for (const [key, step] of lastStepsOf(steps.filter(({ index }) => index <= chosen.index))) {
    const { count, isCountPartial } = last.get(key) ?? step;
    if (step.count < count) last.set(key, { ...step, count, isCountPartial, ordinal: step.count });
  }
  return last;
}

/** Returns the loops and calls around a step, outermost first, as in `["forloop_1[2]"]`. */
export function scopesOf({ path }: StepView): string[] {
  return path?.split("/").slice(0, -1) ?? [];
}

/** Whether `inner` ran inside `outer`, as a round's step does inside its loop. */
export function encloses(outer: StepView, inner: StepView | undefined): boolean {
  return inner?.path?.startsWith(`${outer.path ?? outer.key}[`) ?? false;
}

/** The block of this canvas that a step belongs to: its own, or the one that called its canvas. */
export function blockKeyOf(step: Step, steps: Step[]): string {
  if (!step.isInCall) return step.key;
  const caller = steps.findLast((each) => !each.isInCall && encloses(each, step));
  return caller?.key ?? scopesOf(step)[0]?.split("[")[0] ?? step.key;
}
