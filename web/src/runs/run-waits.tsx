import type { ReactNode } from "react";

import { isScript } from "../code/scope";
import { RunLink } from "../inspector/run-link";
import { hasEnded } from "../model/run";
import { Notice } from "../ui/states";
import type { Execution, Step } from "./execution";

const WAITS_SHOWN_MAX = 3;

function isWaitingForOthers(step: Step): boolean {
  const { type, status, params } = step;
  const waitsForRun =
    type === "trigger_workflow" && (status === "waiting" || params?.mode === "wait");
  return !hasEnded(step) && (type === "wait_for_event" || waitsForRun);
}

function Awaited({ step: { type, params, childRunId } }: { step: Step }): ReactNode {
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
  // The step has the key as it was written, which for a script or a template is not the real one.
  const key = params?.key;
  const isPlain = typeof key === "string" && !isScript(key) && !key.includes("{{");
  return isPlain ? (
    <>
      the event <code>{key}</code>
    </>
  ) : (
    "an event"
  );
}

/** Says which events and other runs a run waits for. */
export function RunWaits({ execution: { steps } }: { execution: Execution }): ReactNode {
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
