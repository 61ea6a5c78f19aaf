import "./dialog.css";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useId, useLayoutEffect, useRef } from "react";

import { IconButton } from "./button";

/** The dialogs that are open, with the topmost last. */
const openDialogs = new Set<HTMLDialogElement | null>();

/** The focus does not tell, since it falls to the page when a focused control goes away. */
export function isDialogOpen(): boolean {
  return openDialogs.size > 0;
}

function topmostDialog(): HTMLDialogElement | null | undefined {
  return [...openDialogs].at(-1);
}

/** The browser's own undo goes to the field that was last typed in, even behind a modal. */
function blockInputBehind(event: InputEvent): void {
  if (event.target instanceof Node && topmostDialog()?.contains(event.target)) return;
  event.preventDefault();
  event.stopPropagation();
}

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  /** If this is given, Escape calls it and leaves the dialog open. */
  onEscape?: () => void;
  children: ReactNode;
}

/** A modal that is open while it is rendered. Put its buttons last, in a `.dialog-actions`. */
export function Dialog({ title, isWide, onClose, onEscape, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    openDialogs.add(element);
    return () => {
      openDialogs.delete(element);
      // Closing it, rather than only removing it, gives the focus back.
      element?.close();
    };
  }, []);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "Escape" || !onEscape || topmostDialog() !== dialog.current) return;
    event.preventDefault();
    onEscape();
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener("keydown", (event) => onKeyDown(event), { signal });
    document.addEventListener("beforeinput", blockInputBehind, { signal, capture: true });
    return () => listening.abort();
  }, []);

  return (
    <dialog
      ref={dialog}
      className={isWide ? "dialog dialog-wide" : "dialog"}
      aria-labelledby={titleId}
      onClose={(event) => event.target === event.currentTarget && onClose()}
    >
      <h2 id={titleId}>{title}</h2>
      <div className="stack">{children}</div>
      <span className="dialog-close">
        <IconButton label="Close" icon={X} onClick={onClose} />
      </span>
    </dialog>
  );
}
