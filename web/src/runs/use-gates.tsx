import { type ReactNode, useMemo } from "react";

import { EVERY_PROJECT } from "../api/client";
import { useAll } from "../api/pages";
import type { Approval } from "../api/types";
import { GatePrompt } from "../approvals/gate-prompt";
import { hasEnded } from "../model/run";
import { blockKeyOf, type Execution } from "./execution";

const NO_GATES: ReadonlyMap<string, ReactNode> = new Map();

/** The gates at which a run waits, oldest first. */
export function usePendingGates(execution: Execution | undefined): Approval[] {
  const runId = execution?.summary.run?.id;
  const filter = { ...EVERY_PROJECT, runId };
  const pending = useAll("list_approvals", filter, { enabled: Boolean(runId) }).data;
  return useMemo(() => pending?.toReversed() ?? [], [pending]);
}

/** Approve and Reject for each gate that waits, by the key of the block that shows them. */
export function useGates(execution: Execution | undefined): ReadonlyMap<string, ReactNode> {
  const pending = usePendingGates(execution);
  return useMemo(() => {
    if (!execution || pending.length === 0) return NO_GATES;

    const { steps } = execution;
    const open = steps.filter((step) => step.type === "gate" && !hasEnded(step));
    const gates = new Map<string, ReactNode[]>();
    for (const approval of pending) {
      const step = open.find(({ key }) => key === approval.key);
      if (!step) continue;
      const key = blockKeyOf(step, steps);
      const prompt = <GatePrompt key={approval.id} approval={approval} />;
      gates.set(key, [...(gates.get(key) ?? []), prompt]);
    }
    return gates;
  }, [pending, execution]);
}
