import "./resize-handle.css";

import type { KeyboardEvent, PointerEvent, ReactNode } from "react";

const KEY_STEP = 32;

const EDGES = {
  top: { orientation: "horizontal", axis: "clientY", grow: "ArrowUp", shrink: "ArrowDown" },
  left: { orientation: "vertical", axis: "clientX", grow: "ArrowLeft", shrink: "ArrowRight" },
} as const;

interface ResizeHandleProps {
  label: string;
  edge: keyof typeof EDGES;
  /** The size in pixels. A double click resets it. */
  size: number;
  sizes: { usual: number; min: number; max: number };
  onResize: (size: number) => void;
}

/** Resizes the panel that contains it, by dragging or with the arrow keys. */
export function ResizeHandle({ label, edge, size, sizes, onResize }: ResizeHandleProps): ReactNode {
  const { orientation, axis, grow, shrink } = EDGES[edge];

  function resizeBy(change: number): void {
    onResize(Math.round(Math.min(Math.max(size + change, sizes.min), sizes.max)));
  }

  function onPointerDown(start: PointerEvent<HTMLElement>): void {
    const handle: HTMLElement = start.currentTarget;
    const drag = new AbortController();
    const { signal } = drag;
    handle.setPointerCapture(start.pointerId);
    handle.addEventListener("pointermove", (move) => resizeBy(start[axis] - move[axis]), {
      signal,
    });
    handle.addEventListener("lostpointercapture", () => drag.abort(), { signal });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== grow && event.key !== shrink) return;
    event.preventDefault();
    resizeBy(event.key === grow ? KEY_STEP : -KEY_STEP);
  }

  return (
    <div
      className="resize-handle"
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
