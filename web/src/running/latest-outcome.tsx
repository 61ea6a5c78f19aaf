import { CircleCheck, CircleSlash, CircleX, History } from "lucide-react";
import type { ReactNode } from "react";

import { usageText } from "../model/run";
import { Badge, Status } from "../ui/badge";
import { Elapsed } from "../ui/elapsed";
import { durationText, Time } from "../ui/time";
import type { Running } from "./use-running";

function HttpStatus({ code }: { code: number }): ReactNode {
  return (
    <Badge tone={code < 400 ? "good" : "bad"} icon={code < 400 ? CircleCheck : CircleX}>
      {code}
    </Badge>
  );
}

function OutcomeStatus({ running }: { running: Running }): ReactNode {
  const { isBusy, staleness, reply, execution } = running;
  if (isBusy) return <Status status="running" />;
  if (staleness === "refused")
    return (
      <Badge tone="warn" icon={CircleSlash}>
        Did not run
      </Badge>
    );
  const code = reply?.status ?? execution?.summary.recording?.statusCode;
  if (staleness === "edited") {
    const status = code ?? execution?.summary.status.replaceAll("_", " ");
    return <Badge icon={History}>Edited since: {status}</Badge>;
  }
  if (code) return <HttpStatus code={code} />;
  return execution && <Status status={execution.summary.status} />;
}

function OutcomeDetails({ running: { reply, execution } }: { running: Running }): ReactNode {
  if (reply) return durationText(reply.durationMs);
  if (!execution) return null;
  const { at, durationMs, run } = execution.summary;
  return (
    <>
      <span>{durationMs === undefined ? <Elapsed since={at} /> : durationText(durationMs)}</span>
      <span>
        {" · "}
        <Time at={at} />
      </span>
      {run && <span> by {run.startedBy}</span>}
      {execution.usage && <span> · {usageText(execution.usage)}</span>}
    </>
  );
}

/** How the latest run stands, in one line. */
export function LatestOutcome({ running }: { running: Running }): ReactNode {
  return (
    <div className="row grow">
      <span className="row" role="status" aria-label="Latest run">
        <OutcomeStatus running={running} />
      </span>
      <span className="muted run-panel-particulars">
        {!running.isBusy && running.staleness !== "refused" && <OutcomeDetails running={running} />}
      </span>
    </div>
  );
}
