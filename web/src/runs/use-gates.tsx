import { type ReactNode, useMemo } from "react";

import { EVERY_PROJECT } from "../api/client";
import { useTool } from "../api/queries";
import type { Approval } from "../api/types";
import { GatePrompt } from "../approvals/gate-prompt";
import { hasEnded } from "../model/run";
import { blockKeyOf, type Execution } from "./execution";

const NO_GATES: ReadonlyMap<string, ReactNode> = new Map();

/** Oldest first. */
export function useApprovalsOf(execution: Execution | undefined): Approval[] {
  const runId = execution?.summary.run?.id;
  const filter = { ...EVERY_PROJECT, status: "all", runId };
  const page = useTool("list_approvals", filter, { enabled: Boolean(runId) }).data;
  return useMemo(() => page?.items.toReversed() ?? [], [page]);
}

/** Approve and Reject for each gate that waits, by the key of the block that shows them. */
export function useGates(execution: Execution | undefined): ReadonlyMap<string, ReactNode> {
  const approvals = useApprovalsOf(execution);
  return useMemo(() => {
    const pending = approvals.filter(({ status }) => status === "pending");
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
  }, [approvals, execution]);
}
