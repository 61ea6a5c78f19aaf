// Copied blocks are text in the format of a flow file, so such a file can be pasted too.

import {
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  membersOf,
  toJsonText,
  tryParseJson,
} from "../api/json";
import type { Declarations, Position } from "../api/types";
import { withoutUnsetFields } from "./unset-fields";
import { type Block, type Canvas, type Edge, findBlock, isStart } from "./canvas";
import { addableBlocks, declarationOf } from "./catalog";
import { addBlocks, connect } from "./edits";
import { cardPlaces, COLUMN_WIDTH, dropToFreeSpace, shifted, topLeftOf } from "./geometry";
import { draftBlock, renamer } from "./keys";

export interface Subgraph {
  blocks: Block[];
  edges: Edge[];
}

export function subgraphOf(canvas: Canvas, chosen: Block[]): Subgraph {
  const blocks = chosen.filter((block) => !isStart(block));
  const keys = new Set(blocks.map(({ key }) => key));
  return { blocks, edges: canvas.edges.filter(({ from, to }) => keys.has(from) && keys.has(to)) };
}

export function serializeSubgraph({ blocks, edges }: Subgraph): string {
  const nodes = blocks.map(({ key, type, data, position }) => ({
    id: key,
    type,
    params: data,
    ...position,
  }));
  return toJsonText({ nodes, edges }, 2);
}

function objectsIn(list: Json | undefined): JsonObject[] {
  return itemsOf(list).filter(isObject);
}

function readNode({ id, type, label, params, x, y }: JsonObject, index: number): Block {
  return {
    key: String(id),
    type: String(type),
    data: { blockName: label ?? null, ...membersOf(params) },
    position: {
      x: typeof x === "number" ? x : index * COLUMN_WIDTH,
      y: typeof y === "number" ? y : 0,
    },
  };
}

function readEdge({ from, handle, to }: JsonObject): Edge {
  return { from: String(from), handle: String(handle ?? "source"), to: String(to) };
}

/** Undefined unless the text holds blocks. */
export function parseSubgraph(text: string): Subgraph | undefined {
  const file = tryParseJson(text);
  if (!isObject(file)) return undefined;
  const blocks = objectsIn(file.nodes).map(readNode);
  return blocks.length > 0 ? { blocks, edges: objectsIn(file.edges).map(readEdge) } : undefined;
}

/** Numbers the block's name if that is taken, and adds the result to `taken`. */
function withUniqueName(block: Block, taken: Set<Json | undefined>): Block {
  const { blockName } = block.data;
  if (typeof blockName !== "string") return block;
  let name = blockName;
  for (let number = 2; taken.has(name); number += 1) name = `${blockName} ${number}`;
  taken.add(name);
  return { ...block, data: { ...block.data, blockName: name } };
}

/**
 * Adds copies from `corner` on, or as far below it as they need to cover nothing. `leftOut` are the
 * blocks that this canvas cannot hold.
 */
export function paste(
  canvas: Canvas,
  subgraph: Subgraph,
  corner: Position,
  declarations: Declarations,
): { canvas: Canvas; added: Block[]; leftOut: Block[] } {
  const types = new Set(addableBlocks(declarations, canvas.kind).map(({ type }) => type));
  const originals = subgraph.blocks.filter(({ type }) => types.has(type));
  const origin = topLeftOf(originals);
  const offset = { x: corner.x - origin.x, y: corner.y - origin.y };
  const wanted = cardPlaces(originals).map((place) => shifted(place, offset));
  offset.y += dropToFreeSpace(canvas, wanted);

  const takenNames = new Set(canvas.blocks.map(({ data }) => data.blockName));
  const renames = new Map<string, string>();
  const drafts = originals.map(({ key, type, data, position }) => {
    const draft = draftBlock(
      type,
      withoutUnsetFields(declarations, type, data),
      shifted(position, offset),
    );
    renames.set(key, draft.key);
    return withUniqueName(draft, takenNames);
  });
  const rename = renamer(renames, declarations);
  const renamed = rename({ kind: canvas.kind, blocks: drafts, edges: subgraph.edges });

  let copies: Canvas = { ...renamed, edges: [] };
  for (const edge of renamed.edges) {
    const declaration = declarationOf(declarations, findBlock(copies, edge.from)?.type ?? "");
    const hasHandle = declaration?.handles.some(({ name }) => name === edge.handle);
    if (hasHandle) copies = connect(copies, edge, declarations);
  }
  return {
    canvas: addBlocks(canvas, copies.blocks, copies.edges),
    added: copies.blocks,
    leftOut: subgraph.blocks.filter(({ type }) => !types.has(type)),
  };
}
