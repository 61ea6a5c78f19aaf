import "./run-table.css";

import type { ReactNode } from "react";
import { Link } from "wouter";

import { Status } from "../ui/badge";
import { durationText, Time } from "../ui/time";
import { ENVIRONMENT_TITLES, type Summary } from "./summary";

function aboutText({ run, recording, target }: Summary): string {
  if (recording) return `${recording.method} ${recording.path} → ${recording.statusCode}`;
  const origin = `${run?.retry_of ? "retried" : "started"} by ${run?.startedBy}`;
  const kind = target.kind === "flow" ? "Flow" : "Workflow";
  return [`${kind}, ${origin}`, run?.error].filter(Boolean).join(" · ");
}

export function RunTable({ runs }: { runs: Summary[] }): ReactNode {
  return (
    <div className="table run-table">
      <table>
        <thead>
          <tr>
            <th className="run-table-status">Status</th>
            <th>Name</th>
            <th className="run-table-wide">Environment</th>
            <th className="run-table-time">Started</th>
            <th className="run-table-wide run-table-number">Took</th>
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <tr key={run.id}>
              <td>
                <Status status={run.status} />
              </td>
              <td>
                <Link href={`/runs/${run.id}`} className="truncate">
                  {run.target.name}
                </Link>
                <p className="truncate muted">{aboutText(run)}</p>
              </td>
              <td className={run.env === "production" ? "run-table-wide" : "run-table-wide muted"}>
                {ENVIRONMENT_TITLES[run.env]}
              </td>
              <td className="run-table-time muted">
                <Time at={run.at} />
              </td>
              <td className="run-table-wide run-table-number muted">
                {run.durationMs !== undefined && durationText(run.durationMs)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
