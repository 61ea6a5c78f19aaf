import type { ReactNode } from "react";

import type { RunRow } from "../api/types";
import { RunLink } from "../inspector/run-link";
import { hasEnded } from "../model/run";
import { Notice } from "../ui/states";
import { useNow } from "../ui/use-now";
import type { Execution, Step } from "./execution";
import { queueReasonOf } from "./queue-reason";

const WAITS_SHOWN_MAX = 3;
/** Every run is queued for a moment, which is not worth a warning. */
const USUAL_QUEUE_MS = 1000;

function isWaitingForOthers(step: Step): boolean {
  const { type, status, params } = step;
  const waitsForRun =
    type === "trigger_workflow" && (status === "waiting" || params?.mode === "wait");
  return !hasEnded(step) && (type === "wait_for_event" || waitsForRun);
}

function Awaited({ step: { type, eventKey, childRunId } }: { step: Step }): ReactNode {
  if (type === "trigger_workflow")
    return (
      <>
        another run
        {childRunId && (
          <>
            : <RunLink id={childRunId} />
          </>
        )}
      </>
    );
  return eventKey ? (
    <>
      the event <code>{eventKey}</code>
    </>
  ) : (
    "an event"
  );
}

function QueueNotice({ run }: { run: RunRow }): ReactNode {
  const queuedMs = useNow(USUAL_QUEUE_MS) - Date.parse(run.createdAt);
  return queuedMs >= USUAL_QUEUE_MS && <Notice tone="warn">{queueReasonOf(run)}</Notice>;
}

/** Says why a run is queued, or which events and other runs it waits for. */
export function RunWaits({ execution: { summary, steps } }: { execution: Execution }): ReactNode {
  if (summary.run?.queuedFor) return <QueueNotice run={summary.run} />;
  const waits = steps.filter(isWaitingForOthers);
  if (waits.length === 0) return null;
  return (
    <Notice tone="info">
      {waits.slice(0, WAITS_SHOWN_MAX).map((step) => (
        <p key={step.index}>
          <code>{step.path ?? step.key}</code> waits for <Awaited step={step} />.
        </p>
      ))}
      {waits.length > WAITS_SHOWN_MAX && <p>And {waits.length - WAITS_SHOWN_MAX} more.</p>}
    </Notice>
  );
}
