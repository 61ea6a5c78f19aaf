import "./form.css";

import { type FormEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { isSameJson, type JsonObject } from "../../api/json";
import type { Problem } from "../../api/types";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/states";
import { Tabs } from "../../ui/tabs";
import { type Draft, FormContext, useDraft } from "./form";
import { problemsIn } from "./refusal";
import { valueAt } from "./values";

const REFUSED_CONTROL = '[aria-invalid="true"], .field-error';

interface FormDialogProps {
  title: string;
  /** The words on the button that sends it. */
  action: string;
  /** What the fields hold at first. */
  stored: JsonObject;
  isWide?: boolean;
  isReadOnly?: boolean;
  /** Set this if `onSubmit` closes or replaces the dialog itself. */
  staysOpen?: boolean;
  /** The dialog closes once this has succeeded. What it throws is shown at the field it names. */
  onSubmit: (draft: Draft) => Promise<unknown>;
  onClose: () => void;
  /** Its fields, by the name of their tab. The children then sit above the tabs. */
  tabs?: Record<string, ReactNode>;
  children?: ReactNode;
}

interface Refusal {
  problems: Problem[];
  sent: JsonObject;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, action, stored, isWide, isReadOnly, onSubmit, onClose, tabs } = props;
  const form = useRef<HTMLFormElement>(null);
  const draft = useDraft(stored);
  const [tab, setTab] = useState(Object.keys(tabs ?? {})[0] ?? "");
  const [isSending, setSending] = useState(false);
  const [refusal, setRefusal] = useState<Refusal | null>(null);
  const [notice, setNotice] = useState<string | null>(null);
  const [wasEscaped, setEscaped] = useState(false);

  function errorAt(path: string): string | undefined {
    if (!refusal || !isSameJson(valueAt(refusal.sent, path), valueAt(draft.values, path))) return;
    // A list that is typed as lines has one control for all its items.
    const isHere = ({ field = "" }: Problem): boolean =>
      field === path ||
      (field.replace(/\[\d+\]$/, "") === path && typeof valueAt(refusal.sent, field) !== "object");
    return refusal.problems.find(isHere)?.reason;
  }

  /** Focuses the first field with an error, or else shows the error for the whole form. */
  function show(error: Error): void {
    flushSync(() => setRefusal({ problems: problemsIn(error), sent: draft.values }));
    const control = form.current?.querySelector<HTMLElement>(REFUSED_CONTROL);
    if (!control) return setNotice(error.message);
    flushSync(() => setTab(control.closest<HTMLElement>("[data-tab]")?.dataset.tab ?? tab));
    control.closest("details")?.setAttribute("open", "");
    control.focus();
    control.scrollIntoView({ block: "center" });
  }

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (isSending || isReadOnly) return;
    setSending(true);
    setNotice(null);
    try {
      await onSubmit(draft);
      if (!props.staysOpen) onClose();
    } catch (error) {
      show(error as Error);
    }
    setSending(false);
  }

  // Escape also leaves a code field, and must not throw a long form away.
  const onEscape = Object.keys(draft.changes).length > 0 ? () => setEscaped(true) : undefined;

  return (
    <Dialog title={title} isWide={isWide} onClose={onClose} onEscape={onEscape}>
      <form ref={form} className="form" noValidate onSubmit={submit}>
        <FormContext value={{ ...draft, errorAt }}>
          {tabs && props.children}
          {tabs && <Tabs label={title} tabs={Object.keys(tabs)} chosen={tab} onChoose={setTab} />}
          <div className="form-body" data-has-tabs={Boolean(tabs)}>
            <fieldset className="stack" disabled={isReadOnly}>
              {!tabs && props.children}
              {Object.entries(tabs ?? {}).map(([name, fields]) => (
                <div
                  key={name}
                  className="stack"
                  role="tabpanel"
                  aria-label={`${name} tab`}
                  data-tab={name}
                  hidden={name !== tab}
                >
                  {fields}
                </div>
              ))}
            </fieldset>
          </div>
        </FormContext>
        {notice && <Notice tone="bad">{notice}</Notice>}
        <div className="dialog-actions">
          <p className="grow muted" role="status">
            {wasEscaped && "Cancel discards your changes."}
          </p>
          <Button onClick={onClose}>{isReadOnly ? "Done" : "Cancel"}</Button>
          {!isReadOnly && (
            <Button type="submit" look="primary" aria-busy={isSending}>
              {action}
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  );
}
