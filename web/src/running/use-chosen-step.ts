import { useMemo, useState } from "react";

import type { LastSteps } from "../model/run";
import { blockKeyOf, type Execution, lastStepsAt, type Step } from "../runs/execution";

export interface ChosenStep {
  step: Step;
  /** The block of this canvas that it belongs to. */
  key: string;
  /** Each block's latest step as of then. */
  lastSteps: LastSteps;
}

/** The step that was clicked in the trace, for as long as its run is shown. */
export function useChosenStep(
  execution: Execution | undefined,
): [ChosenStep | undefined, (step: Step) => void] {
  const [choice, setChoice] = useState<{ runId?: string; index: number }>();
  const chosen = useMemo(() => {
    if (!execution || choice?.runId !== execution.summary.id) return undefined;
    const { steps } = execution;
    const step = steps.find(({ index }) => index === choice.index);
    return step && { step, key: blockKeyOf(step, steps), lastSteps: lastStepsAt(step, steps) };
  }, [execution, choice]);
  return [chosen, ({ index }) => setChoice({ runId: execution?.summary.id, index })];
}
