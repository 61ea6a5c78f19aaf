import type { ReactNode } from "react";
import { Link } from "wouter";

import { EVERY_PROJECT } from "../api/client";
import { useTool } from "../api/queries";
import { RunLink } from "../inspector/run-link";
import { Status } from "../ui/badge";
import { summariseRun } from "./summary";

const CHILDREN_SHOWN_MAX = 5;

/** The newest of the runs that a run started. */
export function ChildRuns({ runId }: { runId: string }): ReactNode {
  const children = useTool("list_runs", { ...EVERY_PROJECT, parentRunId: runId }).data?.items ?? [];
  if (children.length === 0) return null;
  return (
    <section className="field" aria-label="Runs that it started">
      <h3>Runs that it started</h3>
      {children
        .slice(0, CHILDREN_SHOWN_MAX)
        .map(summariseRun)
        .map(({ id, target, status }) => (
          <p key={id} className="row">
            <span className="grow truncate">
              <RunLink id={id} name={target.name} />
            </span>
            <Status status={status} />
          </p>
        ))}
      {children.length > CHILDREN_SHOWN_MAX && <Link href={`/runs?parent=${runId}`}>Show all</Link>}
    </section>
  );
}
