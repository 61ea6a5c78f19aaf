import { type FormEvent, type ReactNode, useState } from "react";
import { Link } from "wouter";

import type { ApiError } from "../api/client";
import { useAction } from "../api/queries";
import type { Target } from "../api/types";
import { suitePathOf } from "../model/naming";
import { hasEnded } from "../model/run";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Field } from "../ui/field";
import { Notice } from "../ui/states";
import type { Summary } from "./summary";

interface SaveDialogProps {
  summary: Summary;
  target: Target;
  onClose: () => void;
}

/** The dialog has no field for the run, so a problem with it goes without the argument's name. */
function reasonOf({ message, problems }: ApiError): string {
  return problems.find(({ field }) => field === "fromRunId")?.reason ?? message;
}

export function SaveAsTestDialog({ summary, target, onClose }: SaveDialogProps): ReactNode {
  const { recording } = summary;
  const [name, setName] = useState(
    recording
      ? `${recording.method} ${recording.path} replies ${recording.statusCode}`
      : `${summary.target.name} ${summary.status === "succeeded" ? "succeeds" : "fails"}`,
  );
  const saving = useAction("save_test_suite");

  function save(event: FormEvent): void {
    event.preventDefault();
    if (!saving.isPending) saving.mutate({ fromRunId: summary.id, name });
  }

  if (saving.data) {
    return (
      <Dialog key="saved" title="Saved as a test" onClose={onClose}>
        <p>
          It expects what came this time. Take out what differs from run to run, such as an id or a
          date.
        </p>
        {saving.data.warnings?.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        <div className="dialog-actions">
          <Button onClick={onClose}>Done</Button>
          <Link
            href={suitePathOf(target, saving.data.id)}
            className="button button-primary"
            onClick={onClose}
          >
            Open the suite
          </Link>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title="Save as test" onClose={onClose}>
      <form className="stack" onSubmit={save}>
        <p className="muted">
          The suite repeats this {recording ? "request" : "run"}, and checks its result. Hooks stand
          in for the blocks that reached a database, a server or a person.
        </p>
        <Field label="Suite name">
          {(control) => (
            <input
              {...control}
              className="input"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
        </Field>
        {saving.error && <Notice tone="bad">This cannot be saved: {reasonOf(saving.error)}</Notice>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" aria-busy={saving.isPending}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** What a test of this run would test. Undefined for a run that cannot become one. */
export function testTargetOf(summary: Summary): Target | undefined {
  const { target, status, run, recording } = summary;
  const { kind, id } = target;
  const cameToItsEnd = hasEnded(summary) && status !== "cancelled" && !run?.inDoubt;
  const isTestable = kind !== "custom_block" && kind !== "middleware" && !recording?.testLabel;
  return id && isTestable && cameToItsEnd ? { kind, id } : undefined;
}
