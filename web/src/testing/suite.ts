import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "../api/client";
import { useTool } from "../api/queries";
import type { Kind, Suite, Target } from "../api/types";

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

const SUITE_STATUSES = ["passed", "failed", "running", "not run"] as const;

/** An error or a timeout counts as failed. */
export function suiteStatusOf({ lastRun }: Suite): (typeof SUITE_STATUSES)[number] {
  if (!lastRun) return "not run";
  return lastRun.status === "passed" || lastRun.status === "running" ? lastRun.status : "failed";
}

/** Such as "2 passed, 1 failed, 1 not run". */
export function statusCountsText(suites: Suite[]): string {
  return SUITE_STATUSES.flatMap((standing) => {
    const count = suites.filter((suite) => suiteStatusOf(suite) === standing).length;
    return count > 0 ? [`${count} ${standing}`] : [];
  }).join(", ");
}
