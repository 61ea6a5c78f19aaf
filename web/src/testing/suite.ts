import { useQueries, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "../api/client";
import { useTool } from "../api/queries";
import { useSession } from "../api/session";
import type { Kind, Revision, Suite, Target } from "../api/types";

export function targetOf({ targetType, targetId }: Suite): Target {
  return { kind: targetType, id: targetId };
}

/** Names a target to the suites' tools. */
export function targetArguments({ kind, id }: Target): { targetType: Kind; targetId: string } {
  return { targetType: kind, targetId: id };
}

/** Lists the suites of one target, or else of the whole project. */
export function useSuites(target?: Target): UseQueryResult<Suite[], ApiError> {
  return useTool("list_test_suites", target && targetArguments(target));
}

/** An error or a timeout counts as failed. */
export function hasFailed({ lastRun }: Suite): boolean {
  return lastRun !== null && lastRun.status !== "passed" && lastRun.status !== "running";
}

function onlyMoves({ changes }: Revision): boolean {
  return changes.length > 0 && changes.every((change) => change.startsWith("moved "));
}

/** For each suite, whether its canvas has been edited since its last result. */
export function useAreOutdated(suites: Suite[]): boolean[] {
  const projectId = useSession((session) => session.projectId);
  const tested = suites.filter(({ lastRun }) => lastRun?.revision !== undefined);
  const targets = [...new Map(tested.map((suite) => [suite.targetId, targetOf(suite)])).values()];
  const histories = useQueries({
    queries: targets.map((target) => ({
      queryKey: ["list_revisions", projectId, { target }],
      queryFn: () => callTool("list_revisions", { target }),
    })),
  });
  return suites.map(({ targetId, lastRun }) => {
    const newest = histories[targets.findIndex(({ id }) => id === targetId)]?.data?.items ?? [];
    const lastEdit = newest.find((revision) => !onlyMoves(revision)) ?? newest.at(-1);
    return (lastEdit?.revision ?? 0) > (lastRun?.revision ?? Infinity);
  });
}

const SUITE_STATUSES = ["passed", "failed", "running", "outdated", "not run"];

/** Such as "2 passed, 1 failed, 1 not run". */
export function useStatusCounts(suites: Suite[]): string {
  const areOutdated = useAreOutdated(suites);
  const statuses = suites.map((suite, index) => {
    if (areOutdated[index]) return "outdated";
    return hasFailed(suite) ? "failed" : (suite.lastRun?.status ?? "not run");
  });
  return SUITE_STATUSES.flatMap((status) => {
    const count = statuses.filter((each) => each === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  }).join(", ");
}
