import { Rocket } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useLocation } from "wouter";

import { useAction, useTool } from "../api/queries";
import type { Target } from "../api/types";
import { CodeEditor } from "../code/code-editor";
import { KnownValue } from "../code/facts";
import { jsonErrorIn, readInput } from "../code/json-input";
import { idArgumentOf } from "../model/naming";
import { notifyIfDeferred } from "../runs/deferred";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { Field } from "../ui/field";
import { toast } from "../ui/toast";
import { changeDraft, useDraft } from "./drafts";
import type { Running } from "./use-running";

interface ProductionStartProps {
  target: Target;
  text: string;
  isDisabled: boolean;
}

function ProductionStart({ target, text, isDisabled }: ProductionStartProps): ReactNode {
  const item = useTool(`get_${target.kind}`, idArgumentOf(target)).data;
  const startRun = useAction("start_run");
  const [, navigate] = useLocation();
  const [isAsking, setAsking] = useState(false);
  const [concurrencyKey, setConcurrencyKey] = useState("");
  if (!item?.prodVersionNumber) return null;

  async function start(): Promise<void> {
    const answer = await startRun.mutateAsync({
      target,
      env: "production",
      input: readInput(text),
      concurrencyKey: concurrencyKey.trim() || undefined,
    });
    if (notifyIfDeferred(answer)) return;
    if (answer.warning) toast(answer.warning);
    navigate(`/runs/${answer.id}`);
  }

  return (
    <>
      <Button icon={Rocket} disabled={isDisabled} onClick={() => setAsking(true)}>
        Start in production
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={`Start ${item.name} in production?`}
          action="Start"
          look="primary"
          onConfirm={start}
          onClose={() => setAsking(false)}
        >
          <div className="stack">
            <p>
              This runs v{item.prodVersionNumber}, not the draft on screen, and acts on production's
              data.
            </p>
            <KnownValue label="Input" value={readInput(text)} />
            <Field
              label="Concurrency key"
              help="The limits on runs and starts hold for each key apart, such as a customer's id."
            >
              {(control) => (
                <input
                  {...control}
                  className="input"
                  placeholder="None"
                  value={concurrencyKey}
                  onChange={(event) => setConcurrencyKey(event.target.value)}
                />
              )}
            </Field>
          </div>
        </ConfirmDialog>
      )}
    </>
  );
}

export function InputForm({ running: { target } }: { running: Running }): ReactNode {
  const id = useId();
  const text = useDraft(target.id).input ?? "";
  const fault = jsonErrorIn(text);
  return (
    <div className="run-pane">
      <div className="run-pane-head">
        <label className="grow" htmlFor={id}>
          Input
        </label>
        <ProductionStart target={target} text={text} isDisabled={Boolean(fault)} />
      </div>
      <div className="run-pane-body">
        <CodeEditor
          label="Run input"
          language="json"
          minLines={5}
          placeholder="No input"
          control={{ id, "aria-describedby": `${id}-about`, "aria-invalid": Boolean(fault) }}
          value={text}
          onChange={(input) => changeDraft(target.id, { input })}
        />
        <p id={`${id}-about`} className={fault ? "field-about field-error" : "field-about muted"}>
          {fault ?? 'Any JSON, such as {"name": "Ada"}.'}
        </p>
      </div>
    </div>
  );
}
