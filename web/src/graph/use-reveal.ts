import { useReactFlow, useStore, useStoreApi } from "@xyflow/react";
import { useCallback, useEffect, useEffectEvent, useRef } from "react";

import type { Block } from "../model/canvas";
import { sizeOf } from "../model/geometry";

const MARGIN = 48;

/** How far a span must move to lie within `room`. */
function shiftInto(start: number, length: number, room: number): number {
  if (start >= 0 && start + length <= room) return 0;
  return start < 0 ? MARGIN - start : Math.max(room - MARGIN - start - length, -start);
}

/** Returns a function that pans just enough for a block to be in view. */
export function useReveal(): (block: Block) => void {
  const flow = useReactFlow();
  const store = useStoreApi();
  return useCallback(
    (block) => {
      const room = store.getState().domNode?.getBoundingClientRect();
      if (!room) return;
      const { x, y, zoom } = flow.getViewport();
      const { width, height } = sizeOf(block);
      const right = shiftInto(x + block.position.x * zoom, width * zoom, room.width);
      const down = shiftInto(y + block.position.y * zoom, height * zoom, room.height);
      if (right !== 0 || down !== 0) void flow.setViewport({ x: x + right, y: y + down, zoom });
    },
    [flow, store],
  );
}

/** Pans when the graph narrows over `block`, as it does when the inspector widens. */
export function useKeepInView(block: Block | undefined): void {
  const flow = useReactFlow();
  const reveal = useReveal();
  const width = useStore((state) => state.width);
  const earlierWidth = useRef(width);

  const revealIfCovered = useEffectEvent(() => {
    if (!block) return;
    const { x, zoom } = flow.getViewport();
    const right = x + (block.position.x + sizeOf(block).width) * zoom;
    if (right > width && right <= earlierWidth.current) reveal(block);
  });
  useEffect(() => {
    revealIfCovered();
    earlierWidth.current = width;
  }, [width]);
}
