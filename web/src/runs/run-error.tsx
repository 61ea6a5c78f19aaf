import type { ReactNode } from "react";
import { Link } from "wouter";

import { Notice } from "../ui/states";
import type { Execution } from "./execution";

interface RunErrorProps {
  execution: Execution;
  /** It is shown away from the run's own screen, where doubts are settled. */
  linksToRun?: boolean;
}

export function RunError({ execution: { summary }, linksToRun }: RunErrorProps): ReactNode {
  const { id, status, error, run } = summary;
  if (!run?.inDoubt)
    return error && <Notice tone={status === "failed" ? "bad" : "info"}>{error}</Notice>;
  return (
    <Notice tone="warn">
      <strong>This run is in doubt.</strong> Easel cannot know whether a write took place, so the
      run waits to be settled. {linksToRun && <Link href={`/runs/${id}`}>Settle it</Link>}
      <p>{error}</p>
    </Notice>
  );
}
