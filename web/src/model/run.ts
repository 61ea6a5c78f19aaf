import type { Json } from "../api/json";

/** One execution of one block, in a run or a recording. */
export interface StepView {
  key: string;
  type: string;
  /** Tells apart the executions inside loops and calls. */
  path?: string;
  /** As a run's steps have it: running, waiting, succeeded, failed, skipped, in_doubt and so on. */
  status: string;
  durationMs: number;
  input?: Json;
  output?: Json;
  error?: string;
  /** The handle by which it left. */
  handle?: string;
  isTruncated?: boolean;
  /** Each warning says that the block's input or output was incomplete. */
  warnings?: string[];
}

/** A block's latest execution, and how many it has had. */
export type LastStep = StepView & { count: number };

/** The latest step of each block of one canvas, by key. */
export type LastSteps = ReadonlyMap<string, LastStep>;

export const NO_STEPS: LastSteps = new Map();
