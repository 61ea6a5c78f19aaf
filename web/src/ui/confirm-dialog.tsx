import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { Button } from "./button";
import { Dialog } from "./dialog";
import { Notice } from "./states";

interface ConfirmDialogProps {
  title: string;
  /** The words on the button that confirms, such as "Delete". */
  action: string;
  /** The words on the other button, where "Cancel" would mislead. */
  cancelLabel?: string;
  look?: "danger" | "primary";
  isWide?: boolean;
  /** The dialog closes once this has succeeded, and otherwise shows why it has not. */
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  /** What will happen. */
  children: ReactNode;
}

export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { title, action, look = "danger", onConfirm, onClose, children } = props;
  const confirming = useMutation({ mutationFn: () => onConfirm(), onSuccess: () => onClose() });
  return (
    <Dialog title={title} isWide={props.isWide} onClose={onClose}>
      <div>{children}</div>
      {confirming.error && <Notice tone="bad">{confirming.error.message}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>{props.cancelLabel ?? "Cancel"}</Button>
        <Button look={look} onClick={() => confirming.isPending || confirming.mutate()}>
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
