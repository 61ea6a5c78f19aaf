// Suites and their results, as the tools give them.

import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "../api/client";
import { useTool } from "../api/queries";
import type { Environment, Kind, Target } from "../api/types";

/** As list_test_suites gives it. */
export interface Suite {
  id: string;
  name: string;
  description: string;
  targetType: Kind;
  targetId: string;
  targetName: string;
  lastRun: { runId: string; status: string; createdAt: string } | null;
}

export interface CaseResult {
  name: string;
  status: string;
  statusCode?: number;
  error?: string;
  failedChecks: string[];
  traceRunId: string | null;
}

interface SuiteResult {
  status: string;
  durationMs: number;
  teardownError: string | null;
  cases: CaseResult[];
}

/** A run of one suite, or of all of a target's. It has only a message until it ends. */
export interface TestRun {
  runId: string;
  status: string;
  message?: string;
  warning?: string;
  env?: Environment;
  createdAt?: string;
  revision?: number;
  suites?: SuiteResult[];
  /** Block keys, and branches as `key.handle`. */
  coverage?: { covered: string[]; uncovered: string[] };
  mockedBlocks?: string[];
}

export function targetOf({ targetType, targetId }: Suite): Target {
  return { kind: targetType, id: targetId };
}

/** Names a target to the suites' tools. */
export function targetArguments({ kind, id }: Target): { targetType: Kind; targetId: string } {
  return { targetType: kind, targetId: id };
}

/** Lists the suites of one target, or else of the whole project. */
export function useSuites(target?: Target): UseQueryResult<Suite[], ApiError> {
  return useTool<Suite[]>("list_test_suites", target && targetArguments(target));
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
