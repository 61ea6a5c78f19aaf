import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";

const FORM_WIDTH = { usual: 384, min: 320, max: 800, step: 32 };

/** Of the form, in pixels. The values beside it add their own. */
export const useFormWidth = create<{ width: number }>()(
  persist(() => ({ width: FORM_WIDTH.usual }), { name: "easel.inspector" }),
);

function resize(width: number): void {
  useFormWidth.setState({
    width: Math.round(Math.min(FORM_WIDTH.max, Math.max(FORM_WIDTH.min, width))),
  });
}

/** The inspector's left edge, for those who want more room for code. */
export function Resizer(): ReactNode {
  const { width } = useFormWidth();

  function onPointerDown({
    currentTarget: edge,
    pointerId,
    clientX,
  }: PointerEvent<HTMLElement>): void {
    const follow = (move: globalThis.PointerEvent): void => resize(width + clientX - move.clientX);
    edge.setPointerCapture(pointerId);
    edge.addEventListener("pointermove", follow);
    edge.addEventListener(
      "lostpointercapture",
      () => edge.removeEventListener("pointermove", follow),
      { once: true },
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    const change = { ArrowLeft: FORM_WIDTH.step, ArrowRight: -FORM_WIDTH.step }[event.key];
    if (!change) return;
    event.preventDefault();
    resize(width + change);
  }

  return (
    <div
      className="inspector-resizer"
      role="separator"
      aria-label="Width of the inspector"
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={FORM_WIDTH.min}
      aria-valuemax={FORM_WIDTH.max}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
      onDoubleClick={() => resize(FORM_WIDTH.usual)}
    />
  );
}
