import type { ReactNode } from "react";
import { Link } from "wouter";

import { useHasRole } from "../api/me";
import { Verdict } from "../approvals/approval-card";
import { DecisionForm } from "../approvals/decision-form";
import { Notice } from "../ui/states";
import { durationText, Time } from "../ui/time";
import { type Execution, usageText } from "./execution";
import { Facts, KnownValue } from "./facts";
import { useApprovalsOf } from "./use-gates";

/** The links show the end of each id, because ids start with a timestamp and so begin alike. */
function linksTo(ids: string[]): ReactNode {
  if (ids.length === 0) return null;
  return ids.map((id) => (
    <p key={id}>
      <Link href={`/runs/${id}`}>Run {id.slice(-8)}</Link>
    </p>
  ));
}

export function RunOverview({ execution }: { execution: Execution }): ReactNode {
  const { summary, stepCount, usage, retries, childRuns } = execution;
  const { run, recording, durationMs } = summary;
  const request = summary.target.kind === "route" ? recording : undefined;
  const approvals = useApprovalsOf(execution);
  const pending = approvals.filter(({ status }) => status === "pending");
  const decided = approvals.filter(({ status }) => status !== "pending");
  const areValuesWithheld = !useHasRole("admin") && summary.env === "production";
  return (
    <>
      {pending.map((approval) => (
        <section key={approval.id} className="run-question stack">
          <h2>Gate {approval.key} is waiting</h2>
          <DecisionForm approval={approval} />
        </section>
      ))}
      <h2>{request ? "This request" : "This run"}</h2>
      <Facts
        facts={{
          Test: recording?.testLabel,
          Request: request && <code>{`${request.method} ${request.path}`}</code>,
          Status: request && String(request.statusCode),
          Started: <Time at={summary.at} />,
          "Started by": run?.startedBy,
          Took: durationMs !== undefined && durationText(durationMs),
          "Waits until": run?.wakeAt && <Time at={run.wakeAt} />,
          Steps: stepCount.toLocaleString(),
          Attempt: run && run.attempt > 1 && run.attempt,
          Usage: usage && usageText(usage),
          "Retry of": linksTo(run?.retry_of ? [run.retry_of] : []),
          "Retried as": linksTo(retries),
          "It started": linksTo(childRuns),
          Id: <code className="run-id">{summary.id}</code>,
        }}
      />
      {execution.hasCanvasChanged && (
        <Notice tone="info">The canvas has changed since. You see it as it ran.</Notice>
      )}
      {recording?.truncated && (
        <Notice tone="info">This recording reached a size limit, so parts of it are cut.</Notice>
      )}
      {areValuesWithheld && <Notice tone="info">Only an admin sees production's values.</Notice>}
      {decided.map((approval) => (
        <section key={approval.id} className="field">
          <h3>Gate {approval.key}</h3>
          <Verdict approval={approval} />
        </section>
      ))}
      <KnownValue label={request ? "Request" : "Input"} value={execution.input ?? undefined} />
      <KnownValue label={request ? "Response" : "Output"} value={execution.output} />
    </>
  );
}
