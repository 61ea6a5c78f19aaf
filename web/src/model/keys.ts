// Only the server gives out keys. Until it has, a new block goes by a draft key.

import { isObject, type Json, type JsonObject } from "../api/json";
import type { Declarations, Position, Shape } from "../api/types";
import { type Block, type Canvas, isSame } from "./canvas";
import { fieldOf } from "./catalog";

export type Renames = ReadonlyMap<string, string>;

const REFERENCE = /(\{\{\s*)([\w-]+)/g;

export function draftBlock(type: string, data: JsonObject, position: Position): Block {
  const key = `new-${crypto.getRandomValues(new BigUint64Array(1)).join()}`;
  return { key, draftKey: key, type, data, position };
}

export function isDraft(block: Block): boolean {
  return block.key === block.draftKey;
}

function mapValues(object: JsonObject, change: (value: Json, name: string) => Json): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([name, item]) => [name, change(item, name)]),
  );
}

function renameByShape(value: Json, shape: Shape | undefined, renames: Renames): Json {
  const [first, second] = shape?.parts ?? [];
  if (shape?.kind === "block_key" && typeof value === "string") return renames.get(value) ?? value;
  if (shape?.kind === "list" && Array.isArray(value)) {
    return value.map((item) => renameByShape(item, first, renames));
  }
  if (shape?.kind === "map" && isObject(value)) {
    const entries = Object.entries(value).map(([name, item]) => [
      renameByShape(name, first, renames),
      renameByShape(item, second, renames),
    ]);
    return Object.fromEntries(entries);
  }
  return value;
}

/** The block's data, with new keys in the fields that name blocks. */
export function renameInFields(
  block: Block,
  renames: Renames,
  declarations: Declarations,
): JsonObject {
  return mapValues(block.data, (value, name) =>
    renameByShape(value, fieldOf(declarations, block.type, name)?.shape, renames),
  );
}

function renameInTemplates(value: Json, renames: Renames): Json {
  if (typeof value === "string") {
    return value.replace(REFERENCE, (_, braces, key) => braces + (renames.get(key) ?? key));
  }
  if (Array.isArray(value)) return value.map((item) => renameInTemplates(item, renames));
  return isObject(value) ? mapValues(value, (item) => renameInTemplates(item, renames)) : value;
}

/** Gives blocks and edges their new keys, and leaves all data as it is. */
export function renameKeys(canvas: Canvas, renames: Renames): Canvas {
  const blocks = canvas.blocks.map((block) => {
    const key = renames.get(block.key);
    return key ? { ...block, key } : block;
  });
  const edges = canvas.edges.map((edge) => {
    const { from, to } = edge;
    if (!renames.has(from) && !renames.has(to)) return edge;
    return { ...edge, from: renames.get(from) ?? from, to: renames.get(to) ?? to };
  });
  return { ...canvas, blocks, edges };
}

/** Returns a function that also renames whatever mentions the keys, in any number of canvases. */
export function renamer(renames: Renames, declarations: Declarations): (canvas: Canvas) => Canvas {
  // The canvases of the undo history share most of their blocks.
  const done = new Map<Block, Block>();

  function renameMentions(block: Block, hasTemplates: boolean): Block {
    let data = renameInFields(block, renames, declarations);
    if (hasTemplates) data = mapValues(data, (value) => renameInTemplates(value, renames));
    return isSame(data, block.data) ? block : { ...block, data };
  }

  return (canvas) => {
    const blocks = canvas.blocks.map((block) => {
      const renamed = done.get(block) ?? renameMentions(block, canvas.kind === "flow");
      done.set(block, renamed);
      return renamed;
    });
    return renameKeys({ ...canvas, blocks }, renames);
  };
}
