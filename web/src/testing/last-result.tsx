import "./testing.css";

import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight, Highlighter } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { callTool } from "../api/client";
import type { CaseResult, Suite, TestRun } from "../api/types";
import { Badge, Status } from "../ui/badge";
import { Button } from "../ui/button";
import { Loaded, Notice } from "../ui/states";
import { durationText, Time } from "../ui/time";
import { useAreOutdated } from "./suite";

export function LastStatus({ suite }: { suite: Suite }): ReactNode {
  const [isOutdated] = useAreOutdated([suite]);
  if (!suite.lastRun) return <Badge>Not run</Badge>;
  return <Status status={isOutdated ? "outdated" : suite.lastRun.status} />;
}

function Case({ name, status, statusCode, error, ...result }: CaseResult): ReactNode {
  return (
    <li className="test-case" aria-label={name}>
      <div className="row">
        <Status status={status} />
        <strong className="truncate">{name}</strong>
        <span className="grow truncate muted">
          {statusCode !== undefined && `replied ${statusCode}`}
        </span>
        {result.traceRunId && (
          <Link href={`/runs/${result.traceRunId}`} className="button button-quiet">
            <ArrowUpRight />
            Recording
          </Link>
        )}
      </div>
      {result.failedChecks.map((check, index) => (
        <code key={index} className="test-failure">
          {check}
        </code>
      ))}
      {/* A case may expect the error. */}
      {error && <code className={status === "passed" ? "muted" : "test-failure"}>{error}</code>}
    </li>
  );
}

interface LastResultProps {
  suite: Suite;
  /** This is given only on a screen that has a canvas. */
  onShowCoverage?: (run: TestRun) => void;
}

/** Each case of a suite's latest run, whoever started it. */
export function LastResult({ suite, onShowCoverage }: LastResultProps): ReactNode {
  const { id, lastRun } = suite;
  const [isOutdated] = useAreOutdated([suite]);
  // `lastRun` is in the key, so that a new run in the list of suites causes a new fetch.
  const query = useQuery({
    queryKey: ["get_test_runs", id, lastRun],
    queryFn: () => (lastRun ? callTool("get_test_runs", { testSuiteId: id, limit: 1 }) : []),
    staleTime: "static",
  });

  function show([run]: TestRun[]): ReactNode {
    if (!run) return <p className="run-pane-empty">This suite has not run yet.</p>;
    if (run.status === "running") return <p className="run-pane-empty">Running…</p>;
    const result = run.suites?.[0];
    if (!result) return <Notice tone="bad">{run.message}</Notice>;
    return (
      <>
        <div className="row">
          <p className="grow muted">
            {run.createdAt && <Time at={run.createdAt} />} · {durationText(result.durationMs)}
            {run.env === "production" && " · of a version for production"}
          </p>
          {onShowCoverage && (
            <Button look="quiet" icon={Highlighter} onClick={() => onShowCoverage(run)}>
              Show coverage
            </Button>
          )}
        </div>
        {isOutdated && (
          <Notice tone="info">The canvas has been edited since. Run the suite again.</Notice>
        )}
        {result.teardownError && <Notice tone="warn">{result.teardownError}</Notice>}
        <ul className="test-cases" aria-label="Cases">
          {result.cases.map((each, index) => (
            <Case key={index} {...each} />
          ))}
        </ul>
      </>
    );
  }

  return <Loaded query={query}>{show}</Loaded>;
}
