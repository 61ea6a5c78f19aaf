import { CircleStop, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useHasRole } from "../api/me";
import { useAction } from "../api/queries";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { notifyIfDeferred } from "./deferred";
import type { Execution } from "./execution";
import { RetryDialog } from "./retry-dialog";
import { SaveAsTest } from "./save-as-test";
import { hasEnded } from "./summary";

function CancelButton({ runId }: { runId: string }): ReactNode {
  const cancel = useAction("cancel_run");
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button look="danger" icon={CircleStop} onClick={() => setAsking(true)}>
        Cancel run
      </Button>
      {isAsking && (
        <ConfirmDialog
          title="Cancel this run?"
          action="Stop it now"
          cancelLabel="Let it run"
          onConfirm={() => cancel.mutateAsync({ runId }).then(notifyIfDeferred)}
          onClose={() => setAsking(false)}
        >
          What it has written stays, and a write that is under way may still take place. Runs that
          it started go on.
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
  if (!useHasRole("creator")) return null;
  if (!summary.run) return <SaveAsTest summary={summary} />;
  if (!hasEnded(summary)) return <CancelButton runId={summary.id} />;
  return (
    <>
      <SaveAsTest summary={summary} />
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
