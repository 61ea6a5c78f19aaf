import type { ReactNode } from "react";

import type { Target } from "../api/types";
import type { LastSteps } from "../model/run";

export interface Running {
  steps: LastSteps;
  gates: ReadonlyMap<string, ReactNode>;
  canRun: boolean;
  isBusy: boolean;
  start: () => void;
}

const steps: LastSteps = new Map();
const gates = new Map<string, ReactNode>();

export function useRunning(target: Target, prepare: () => Promise<boolean>): Running {
  const canRun = target.kind !== "custom_block";
  return { steps, gates, canRun, isBusy: false, start: () => void prepare() };
}
