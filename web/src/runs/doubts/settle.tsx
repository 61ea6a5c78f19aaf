import "./doubts.css";

import { Check, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useAction } from "../../api/queries";
import type { RunRow } from "../../api/types";
import { CodeEditor } from "../../code/code-editor";
import { jsonErrorIn, readInput } from "../../code/json-input";
import { Button } from "../../ui/button";
import { ConfirmDialog } from "../../ui/confirm-dialog";
import { counted } from "../../ui/counted";
import { Field } from "../../ui/field";
import { toast } from "../../ui/toast";
import { notifyIfDeferred } from "../deferred";
import { DoubtView } from "./doubt-view";

/** Each of its runs has only those `doubts` that are to be settled. */
interface Settlement {
  runs: RunRow[];
  outcome: "done" | "not_done";
}

interface SettleDialogProps extends Settlement {
  onSettled?: () => void;
  onClose: () => void;
}

function SettleDialog({ runs, outcome, onSettled, onClose }: SettleDialogProps): ReactNode {
  const resolve = useAction("resolve_step");
  const [output, setOutput] = useState("");
  const writes = runs.flatMap((run) => run.doubts?.map((doubt) => ({ run, doubt })) ?? []);
  const isDone = outcome === "done";
  const isOne = writes.length === 1;
  const what = `${isOne ? "this write" : counted(writes.length, "write")} as ${isDone ? "done" : "not done"}`;

  async function settle(): Promise<void> {
    const answer = await resolve.mutateAsync({
      runIds: runs.map(({ id }) => id),
      // Naming the steps leaves open a doubt that has come up elsewhere since these were shown.
      paths: [...new Set(writes.map(({ doubt }) => doubt.path))],
      outcome,
      output: isDone ? readInput(output) : undefined,
    });
    if (!notifyIfDeferred(answer)) toast(`Settled ${counted(writes.length, "write")}.`);
    onSettled?.();
  }

  return (
    <ConfirmDialog
      title={`Mark ${what}?`}
      action={isDone ? "Mark as done" : `Make ${isOne ? "it" : "them"} again`}
      look="primary"
      isWide
      onConfirm={settle}
      onClose={onClose}
    >
      <div className="stack">
        <p>
          {isDone
            ? `Easel takes ${isOne ? "it" : "them"} as made, and sends nothing again.`
            : `Easel makes ${isOne ? "it" : "them"} again. A write that did take place is then made twice.`}{" "}
          A run goes on once it has no doubt left.
        </p>
        <div className="doubt-list stack">
          {writes.map(({ run, doubt }, index) => (
            <DoubtView key={index} run={run} doubt={doubt} namesRun />
          ))}
        </div>
        {isDone && (
          <Field
            label="Output (optional)"
            help={`The answer was lost. If later blocks read it, give ${isOne ? "the step's output" : "one output for all these steps"} as JSON.`}
            error={jsonErrorIn(output)}
          >
            {(control) => (
              <CodeEditor
                label="Output (optional)"
                language="json"
                minLines={3}
                placeholder="No output"
                control={control}
                value={output}
                onChange={setOutput}
              />
            )}
          </Field>
        )}
      </div>
    </ConfirmDialog>
  );
}

interface SettleButtonsProps {
  runs: RunRow[];
  /** The buttons stand for all of a run's doubts, beside those of each. */
  isForAll?: boolean;
  onSettled?: () => void;
}

/** Done and Not done, for the `doubts` of these runs. */
export function SettleButtons({ runs, isForAll, onSettled }: SettleButtonsProps): ReactNode {
  // The dialog keeps the runs that it opened with, so that nothing is settled unseen.
  const [asked, setAsked] = useState<Settlement>();
  const isEmpty = runs.length === 0;
  return (
    <div className="row">
      <Button icon={Check} disabled={isEmpty} onClick={() => setAsked({ runs, outcome: "done" })}>
        {isForAll ? "All done" : "Done"}
      </Button>
      <Button
        icon={RotateCw}
        disabled={isEmpty}
        onClick={() => setAsked({ runs, outcome: "not_done" })}
      >
        {isForAll ? "None done" : "Not done"}
      </Button>
      {asked && (
        <SettleDialog {...asked} onSettled={onSettled} onClose={() => setAsked(undefined)} />
      )}
    </div>
  );
}
