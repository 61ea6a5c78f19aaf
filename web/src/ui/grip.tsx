import "./grip.css";

import type { KeyboardEvent, PointerEvent, ReactNode } from "react";

const KEY_STEP = 32;

const EDGES = {
  top: { orientation: "horizontal", axis: "clientY", grow: "ArrowUp", shrink: "ArrowDown" },
  left: { orientation: "vertical", axis: "clientX", grow: "ArrowLeft", shrink: "ArrowRight" },
} as const;

interface GripProps {
  label: string;
  edge: keyof typeof EDGES;
  /** In pixels. A double click goes back to the usual one. */
  size: number;
  sizes: { usual: number; min: number; max: number };
  onResize: (size: number) => void;
}

/** An edge of the panel that it is in, which the pointer or the arrow keys move. */
export function Grip({ label, edge, size, sizes, onResize }: GripProps): ReactNode {
  const { orientation, axis, grow, shrink } = EDGES[edge];

  function resizeBy(change: number): void {
    onResize(Math.round(Math.min(Math.max(size + change, sizes.min), sizes.max)));
  }

  function onPointerDown(start: PointerEvent<HTMLElement>): void {
    const grip: HTMLElement = start.currentTarget;
    const drag = new AbortController();
    const { signal } = drag;
    grip.setPointerCapture(start.pointerId);
    grip.addEventListener("pointermove", (move) => resizeBy(start[axis] - move[axis]), { signal });
    grip.addEventListener("lostpointercapture", () => drag.abort(), { signal });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== grow && event.key !== shrink) return;
    event.preventDefault();
    resizeBy(event.key === grow ? KEY_STEP : -KEY_STEP);
  }

  return (
    <div
      className="grip"
      role="separator"
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={size}
      aria-valuemin={sizes.min}
      aria-valuemax={sizes.max}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
      onDoubleClick={() => onResize(sizes.usual)}
    />
  );
}
