// The server's rules for edges, so that a wire which it would refuse is never drawn.

import type { Declarations } from "../api/types";
import { type Canvas, type Edge, findBlock, isNote, isStart } from "./canvas";
import { declarationOf } from "./catalog";
import { groupBy } from "./group-by";

export type Outlet = Pick<Edge, "from" | "handle">;

/** Returns `start` and the keys of all blocks that can be reached from it. */
export function downstreamOf(edges: Edge[], start: string): Set<string> {
  const edgesFrom = groupBy(edges, ({ from }) => from);
  const reached = new Set([start]);
  for (const key of reached) {
    for (const { to } of edgesFrom.get(key) ?? []) reached.add(to);
  }
  return reached;
}

/** Returns `end` and the keys of all blocks that lead to it, nearest first. */
export function upstreamOf(edges: Edge[], end: string): Set<string> {
  return downstreamOf(
    edges.map((edge) => ({ ...edge, from: edge.to, to: edge.from })),
    end,
  );
}

/** Returns the handle's edge, if the handle takes only one. */
export function occupyingEdge(
  canvas: Canvas,
  { from, handle }: Outlet,
  declarations: Declarations,
): Edge | undefined {
  const declaration = declarationOf(declarations, findBlock(canvas, from)?.type ?? "");
  const declared = declaration?.handles.find(({ name }) => name === handle);
  if (canvas.kind === "flow" || declared?.takesSeveralEdges) return undefined;
  return canvas.edges.find((edge) => edge.from === from && edge.handle === handle);
}

/** Returns why the blocks cannot be connected, or undefined if they can. */
export function connectionError(canvas: Canvas, from: string, to: string): string | undefined {
  const target = findBlock(canvas, to);
  if (!target || !findBlock(canvas, from)) return "That block is no longer on the canvas.";
  if (isStart(target)) return `Nothing may lead to ${to}: it starts its own chain.`;
  if (isNote(target)) return "Nothing may lead to a sticky note.";
  if (downstreamOf(canvas.edges, to).has(from)) return "That wire would close a loop.";
  return undefined;
}

export function isWired({ edges }: Canvas, key: string): boolean {
  return edges.some(({ from, to }) => from === key || to === key);
}
