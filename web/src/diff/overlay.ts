// Lays two states of a canvas over each other.

import type { Change } from "../api/types";
import type { Mark, Marks } from "../graph/marks";
import { type Canvas, type Edge, edgeName, findBlock } from "../model/canvas";
import { freePlace } from "../model/geometry";
import { ADDED, CHANGED, REMOVED, UNTESTED } from "./looks";

export interface Overlay {
  /** The newer canvas, with the removed blocks and edges added back. */
  canvas: Canvas;
  marks: Marks;
}

function edgeOf({ key, field, to }: { key: string; field: string; to: string }): Edge {
  return { from: key, handle: field, to };
}

function withRemoved(before: Canvas, after: Canvas): Canvas {
  const kept = new Set(after.edges.map(edgeName));
  const edges = [...after.edges, ...before.edges.filter((edge) => !kept.has(edgeName(edge)))];
  const canvas = { ...after, blocks: [...after.blocks], edges };
  for (const block of before.blocks) {
    if (findBlock(after, block.key)) continue;
    // A removed block's replacement is often at the same position, and would hide it.
    canvas.blocks.push({ ...block, position: freePlace(canvas, block.position) });
  }
  return canvas;
}

function markUntested(blocks: Map<string, Mark>, key: string, words: string): void {
  const earlier = blocks.get(key);
  blocks.set(key, { ...UNTESTED, label: earlier ? `${earlier.label}, ${words}` : words });
}

/** `untested` holds block keys, and branches as `key.handle`. */
export function overlay(
  before: Canvas,
  after: Canvas,
  changes: Change[],
  untested: string[] = [],
): Overlay {
  const blocks = new Map<string, Mark>();
  const wires = new Map<string, Mark>();
  for (const change of changes) {
    if (change.change === "edge_added") wires.set(edgeName(edgeOf(change)), ADDED);
    else if (change.change === "edge_removed") wires.set(edgeName(edgeOf(change)), REMOVED);
    else if (change.change === "block_added") blocks.set(change.key, ADDED);
    else if (change.change === "block_removed") blocks.set(change.key, REMOVED);
    else if ("key" in change) blocks.set(change.key, CHANGED);
  }

  for (const part of untested) {
    const [key = "", handle] = part.split(".");
    const edges = after.edges.filter((edge) => edge.from === key && edge.handle === handle);
    for (const edge of edges) wires.set(edgeName(edge), UNTESTED);
    if (!handle) markUntested(blocks, key, UNTESTED.label);
    else if (edges.length === 0 && !untested.includes(key)) {
      markUntested(blocks, key, `${handle} untested`);
    }
  }
  return { canvas: withRemoved(before, after), marks: { blocks, wires } };
}

/** The keys of the marked blocks, and of those at the ends of marked wires. */
export function touchedKeys({ canvas, marks }: Overlay): string[] {
  const wires = canvas.edges.filter((edge) => marks.wires.has(edgeName(edge)));
  return [...marks.blocks.keys(), ...wires.flatMap(({ from, to }) => [from, to])];
}
