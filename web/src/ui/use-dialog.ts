import { type ReactNode, useState } from "react";

type Render = (close: () => void) => ReactNode;
export type OpenDialog = (render: Render) => void;

/** A screen's one open dialog, and a way to open another in its place. */
export function useDialog(): [ReactNode, OpenDialog] {
  const [open, setOpen] = useState<{ render: Render } | null>(null);
  // If a dialog has opened another, its `close` must not close the new one.
  const close = (): void => setOpen((now) => (now === open ? null : now));
  return [open?.render(close), (render) => setOpen({ render })];
}
