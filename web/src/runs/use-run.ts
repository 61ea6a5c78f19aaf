import {
  queryOptions,
  skipToken,
  useQueries,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useMemo } from "react";

import { callTool } from "../api/client";
import { useHasRole } from "../api/me";
import type { Results } from "../api/results";
import type { Run, RunStep } from "../api/types";
import { type Execution, type Step, STEPS_PER_PAGE } from "./execution";
import { withInputs } from "./step-inputs";
import { hasEnded, summariseRun } from "./summary";
import { useSnapshot } from "./use-snapshot";

/** If a run has more pages, or is still running, only its first, last and open pages are read. */
const PAGES_READ_MAX = 10;

type RunSnapshot = Pick<
  Results["get_run"],
  "snapshot" | "input" | "differs_from_snapshot" | "retries"
>;

function readStep(step: RunStep, index: number): Step {
  const { key, type, path, status, startedAt, error, handle, usage } = step;
  // Where values are withheld, `params` is null, and so is every result.
  const hasOutput = status === "succeeded" && step.params !== null;
  return {
    index,
    key,
    type,
    path,
    status,
    startedAt,
    error,
    handle,
    usage,
    durationMs: step.duration_ms,
    params: step.params ?? undefined,
    output: hasOutput ? step.result : undefined,
    fullOutput: step.fullResult,
    isTruncated: step.truncated,
    warnings: step.warnings,
    isKept: step.kept,
    isInCall: step.canvas !== undefined,
    calledCanvas: step.canvas,
  };
}

type RunPage = Omit<Run, "steps"> & { steps: Step[] };

async function readPage(runId: string, page: number): Promise<RunPage> {
  const stepsOffset = page * STEPS_PER_PAGE;
  const run = await callTool("get_run", { runId, stepsOffset });
  return { ...run, steps: run.steps.map((step, at) => readStep(step, stepsOffset + at)) };
}

async function readSnapshot(runId: string): Promise<RunSnapshot> {
  const run = await callTool("get_run", { runId, snapshot: true });
  const { snapshot, input, differs_from_snapshot, retries } = run;
  return { snapshot, input, differs_from_snapshot, retries };
}

function pageQuery(runId: string | undefined, page: number) {
  return queryOptions({
    queryKey: ["get_run", runId, page],
    queryFn: runId ? () => readPage(runId, page) : skipToken,
    staleTime: ({ state }) => (state.data && hasEnded(state.data) ? "static" : 0),
  });
}

function laterPagesOf(run: RunPage | undefined, openPage: number): number[] {
  if (!run) return [];
  const count = Math.ceil(run.stepCount / STEPS_PER_PAGE);
  const later = Array.from({ length: count }, (_, page) => page).slice(1);
  if (hasEnded(run) && count <= PAGES_READ_MAX) return later;
  return later.filter((page) => page === openPage || page === count - 1);
}

function joinSteps(pages: UseQueryResult<RunPage>[]): Step[] {
  return pages.flatMap(({ data }) => data?.steps ?? []);
}

export interface ExecutionQuery {
  /** The loading or error state, for when `execution` is undefined. */
  query: UseQueryResult<unknown, Error>;
  execution?: Execution;
}

/** Follows a run of a workflow or a flow. `openPage` counts its pages of steps from 0. */
export function useRun(runId: string | undefined, openPage: number): ExecutionQuery {
  const query = useQuery(pageQuery(runId, 0));
  const run = query.data;
  const laterSteps = useQueries({
    queries: laterPagesOf(run, openPage).map((page) => pageQuery(runId, page)),
    combine: joinSteps,
  });
  // The snapshot has its own query key, so that it is not fetched again after each step.
  const origin = useQuery({
    queryKey: ["run_origin", runId],
    queryFn: runId ? () => readSnapshot(runId) : skipToken,
  }).data;
  const canvas = useSnapshot(run?.target.kind, origin?.snapshot);
  const seesValues = useHasRole("admin") || run?.env === "development";

  const execution = useMemo((): Execution | undefined => {
    if (!run) return undefined;
    const steps = [...run.steps, ...laterSteps];
    const input = seesValues ? origin?.input : undefined;
    return {
      summary: summariseRun(run),
      canvas,
      hasCanvasChanged: origin?.differs_from_snapshot,
      steps: canvas ? withInputs(steps, { canvas, input, attempt: run.attempt }) : steps,
      stepCount: run.stepCount,
      input,
      output: run.output,
      usage: run.usage,
      retries: origin?.retries ?? [],
      childRuns: [],
    };
  }, [run, laterSteps, canvas, origin, seesValues]);
  return { query, execution };
}
