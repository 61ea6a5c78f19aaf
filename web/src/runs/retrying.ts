import { useMutation, type UseMutationResult, useQuery } from "@tanstack/react-query";

import { callTool, type ToolCaller, toolCaller } from "../api/client";
import { queryClient } from "../api/queries";
import type { Answer } from "../api/results";
import type { RetryMode } from "./retry-modes";
import { WITHOUT_STEPS } from "./run-reader";
import type { Summary } from "./summary";

/** Saves the canvas that is on screen, and throws if it cannot. */
export type SaveDraft = () => Promise<void>;

/** The server would run the last revision that had no errors, which is not the one on screen. */
async function refuseDraftWithErrors(call: ToolCaller, { target }: Summary): Promise<void> {
  const draft = { target: { kind: target.kind, id: target.id } };
  const { revision } = await call("get_canvas", { ...draft, compact: true });
  const { issues = [] } = await call("edit_canvas", { ...draft, revision, ops: [] });
  const error = issues.find(({ severity }) => severity === "error");
  if (!error) return;
  const place = error.block ? ` on ${error.block}` : "";
  throw new Error(`This cannot run yet. The draft has an error${place}, which its canvas shows.`);
}

/** Whether a retry would run anything other than the run did. Undefined until that is known. */
export function useHasChanged(runId: string, save?: SaveDraft): boolean | undefined {
  return useQuery({
    queryKey: ["run_has_changed", runId],
    async queryFn() {
      await save?.();
      const run = await callTool("get_run", { runId, snapshot: true, ...WITHOUT_STEPS });
      return run.differs_from_snapshot ?? true;
    },
    gcTime: 0,
  }).data;
}

interface Retry {
  mode: RetryMode;
  rerun?: string[];
  /** The run's workflow or flow is still there. */
  hasCurrent: boolean;
}

export function useRetrying(
  summary: Summary,
  save?: SaveDraft,
): UseMutationResult<Answer<"retry_run">, Error, Retry> {
  return useMutation({
    async mutationFn({ mode, rerun, hasCurrent }) {
      const call = toolCaller();
      if (hasCurrent && mode !== "original" && summary.env === "development") {
        await save?.();
        await refuseDraftWithErrors(call, summary);
      }
      return call("retry_run", { runId: summary.id, mode, rerun });
    },
    onSuccess: () => void queryClient.invalidateQueries(),
  });
}
