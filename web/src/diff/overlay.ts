// Lays two states of a canvas over each other.

import { TriangleAlert } from "lucide-react";

import type { Mark, Marks } from "../graph/marks";
import { type Canvas, type Edge, edgeName, findBlock } from "../model/canvas";
import { freePlace } from "../model/geometry";
import type { Change } from "./change";
import { ADDED, CHANGED, REMOVED } from "./looks";

export interface Overlay {
  /** The newer state, with what it has lost. */
  canvas: Canvas;
  marks: Marks;
}

function edgeOf({ key, field, to }: { key: string; field: string; to: string }): Edge {
  return { from: key, handle: field, to };
}

function withRemoved(before: Canvas, after: Canvas, changes: Change[]): Canvas {
  const canvas = { ...after, blocks: [...after.blocks], edges: [...after.edges] };
  for (const block of before.blocks) {
    if (findBlock(after, block.key)) continue;
    // What took its place often lies just where it lay.
    canvas.blocks.push({ ...block, position: freePlace(canvas, block.position) });
  }
  for (const change of changes) {
    if (change.change === "edge_removed") canvas.edges.push(edgeOf(change));
  }
  return canvas;
}

function markUntested(marks: Map<string, Mark>, name: string, words: string): void {
  const label = marks.has(name) ? `${marks.get(name)?.label}, ${words}` : words;
  marks.set(name, { tone: "warn", icon: TriangleAlert, label });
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
    else if (change.key) blocks.set(change.key, CHANGED);
  }

  for (const part of untested) {
    const [key = "", handle] = part.split(".");
    const edges = after.edges.filter((edge) => edge.from === key && edge.handle === handle);
    for (const edge of edges) {
      // A wire has room for one word.
      wires.delete(edgeName(edge));
      markUntested(wires, edgeName(edge), "untested");
    }
    if (!handle) markUntested(blocks, key, "untested");
    else if (edges.length === 0 && !untested.includes(key)) {
      markUntested(blocks, key, `${handle} untested`);
    }
  }
  return { canvas: withRemoved(before, after, changes), marks: { blocks, wires } };
}
