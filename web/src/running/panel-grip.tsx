import type { KeyboardEvent, PointerEvent, ReactNode } from "react";

import { usePanelLayout } from "./panel-layout";

const HEIGHT_MIN = 120;
const HEIGHT_MAX = 720;
const KEY_STEP = 32;

function resizeTo(height: number): void {
  usePanelLayout.setState({
    height: Math.round(Math.min(Math.max(height, HEIGHT_MIN), HEIGHT_MAX)),
  });
}

function startDrag({ currentTarget, pointerId, clientY }: PointerEvent<HTMLElement>): void {
  const grip: HTMLElement = currentTarget;
  const { height } = usePanelLayout.getState();
  const drag = new AbortController();
  grip.setPointerCapture(pointerId);
  grip.addEventListener("pointermove", (move) => resizeTo(height + clientY - move.clientY), {
    signal: drag.signal,
  });
  grip.addEventListener("lostpointercapture", () => drag.abort(), { signal: drag.signal });
}

function resizeByArrows(event: KeyboardEvent): void {
  const change = { ArrowUp: KEY_STEP, ArrowDown: -KEY_STEP }[event.key];
  if (change === undefined) return;
  event.stopPropagation();
  resizeTo(usePanelLayout.getState().height + change);
}

/** The panel's upper edge, which sets its height. */
export function PanelGrip(): ReactNode {
  return (
    <div
      className="run-panel-grip"
      role="separator"
      aria-label="Height of the panel"
      aria-orientation="horizontal"
      aria-valuemin={HEIGHT_MIN}
      aria-valuemax={HEIGHT_MAX}
      aria-valuenow={usePanelLayout(({ height }) => height)}
      tabIndex={0}
      onPointerDown={startDrag}
      onKeyDown={resizeByArrows}
    />
  );
}
