import { CircleStop, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useHasRole } from "../api/me";
import { useAction } from "../api/queries";
import { hasEnded } from "../model/run";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { notifyIfDeferred } from "./deferred";
import type { Execution } from "./execution";
import { RetryDialog } from "./retry-dialog";
import { SaveAsTest } from "./save-as-test";

function CancelButton({ runId, isInDoubt }: { runId: string; isInDoubt?: boolean }): ReactNode {
  const cancel = useAction("cancel_run");
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button look="danger" icon={CircleStop} onClick={() => setAsking(true)}>
        {isInDoubt ? "Give up" : "Cancel run"}
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={isInDoubt ? "Give up this run?" : "Cancel this run?"}
          action={isInDoubt ? "Give it up" : "Stop it now"}
          cancelLabel={isInDoubt ? "Keep it" : "Let it run"}
          onConfirm={() => cancel.mutateAsync({ runId }).then(notifyIfDeferred)}
          onClose={() => setAsking(false)}
        >
          {isInDoubt
            ? "It is cancelled with its doubts unsettled, and its remaining blocks do not run. What it has written stays."
            : "What it has written stays, and a write that is under way may still take place. Runs that it started go on."}
        </ConfirmDialog>
      )}
    </>
  );
}

interface RunActionsProps {
  execution: Execution;
  /** Gets the id of the new run. */
  onRetried?: (runId: string) => void;
}

/** Cancel for a run that goes on, and Save as test and Retry for one that has ended. */
export function RunActions({ execution, onRetried }: RunActionsProps): ReactNode {
  const { summary } = execution;
  const [isRetrying, setRetrying] = useState(false);
  if (!useHasRole("creator") || summary.run?.pruned) return null;
  if (!summary.run) return <SaveAsTest summary={summary} />;
  if (!hasEnded(summary)) return <CancelButton runId={summary.id} />;
  return (
    <>
      {summary.run.inDoubt ? (
        <CancelButton runId={summary.id} isInDoubt />
      ) : (
        <SaveAsTest summary={summary} />
      )}
      <Button icon={RotateCw} disabled={!execution.canvas} onClick={() => setRetrying(true)}>
        Retry
      </Button>
      {isRetrying && (
        <RetryDialog
          execution={execution}
          onRetried={onRetried}
          onClose={() => setRetrying(false)}
        />
      )}
    </>
  );
}
