import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";

import { useHasRole } from "../api/me";
import type { RouteReply, Target } from "../api/types";
import type { LastSteps } from "../model/run";
import { type Execution, lastStepsOf } from "../runs/execution";
import { useGates } from "../runs/use-gates";
import { usePanelLayout } from "./panel-layout";
import { useDurableRuns } from "./use-durable-runs";
import { useRouteCalls } from "./use-route-calls";

export interface Running {
  target: Target;
  steps: LastSteps;
  /** Approve and Reject for each waiting gate, by key. */
  gates: ReadonlyMap<string, ReactNode>;
  /** False for a custom block, and for a viewer. */
  canRun: boolean;
  /** A run is being started, or a request has no reply yet. */
  isBusy: boolean;
  start: () => void;
  /** Why the last attempt to run failed. */
  refusal: Error | null;
  execution?: Execution;
  reply?: RouteReply;
  /** The page of steps that the trace shows, from 0. */
  page: number;
  setPage: (page: number) => void;
}

/**
 * Runs an item in development, and follows its latest run there, whoever started it. `prepare`
 * saves what is on screen, and is false if that cannot run.
 */
export function useRunning(target: Target, prepare: () => Promise<boolean>): Running {
  const isRoute = target.kind === "route";
  const isDurable = target.kind === "workflow" || target.kind === "flow";
  const canRun = useHasRole("creator") && (isRoute || isDurable);
  const calls = useRouteCalls(target.id, isRoute);
  const runs = useDurableRuns(target, isDurable);
  const execution = isRoute ? calls.execution : runs.execution;

  const starting = useMutation({
    mutationFn: async () => {
      if (await prepare()) await (isRoute ? calls.send() : runs.start());
    },
    // The panel opens, since it is the only place that shows a reply or an error.
    onSettled: (_, error) => {
      if (isRoute || error) usePanelLayout.setState({ isOpen: true });
    },
  });

  return {
    target,
    steps: useMemo(() => lastStepsOf(execution?.steps ?? []), [execution]),
    gates: useGates(execution),
    canRun,
    isBusy: starting.isPending,
    start: () => {
      if (!canRun || starting.isPending) return;
      usePanelLayout.setState({ showsTests: false });
      starting.mutate();
    },
    refusal: starting.error,
    execution,
    reply: calls.reply,
    page: runs.page,
    setPage: runs.setPage,
  };
}
