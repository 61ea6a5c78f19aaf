import type { Json, JsonObject } from "../api/json";
import type { Position } from "../api/types";
import {
  type Block,
  blocksByKey,
  type Canvas,
  type Edge,
  fieldsOf,
  isSame,
  outletName,
} from "./canvas";
import { groupBy } from "./group-by";
import { isDraft } from "./keys";

export type Op =
  | { op: "add_block"; ref: string; type: string; data: JsonObject; position: Position }
  | { op: "update_block"; id: string; data: JsonObject }
  | { op: "move_block"; id: string; position: Position }
  | { op: "remove_block" | "restore_block"; id: string }
  | ({ op: "connect" | "disconnect" } & Edge);

/** Returns the value that unsets a field. */
type UnsetValue = (type: string, field: string) => Json;

function changeOps(old: Block | undefined, block: Block, unsetValue: UnsetValue): Op[] {
  if (old === block) return [];
  const ops: Op[] = [];
  const changed = fieldsOf(old?.data ?? {}, block.data)
    .filter((field) => !isSame(old?.data[field], block.data[field]))
    .map((field) => [
      field,
      field in block.data ? block.data[field] : unsetValue(block.type, field),
    ]);
  if (changed.length > 0) {
    ops.push({ op: "update_block", id: block.key, data: Object.fromEntries(changed) });
  }
  if (!isSame(old?.position, block.position)) {
    ops.push({ op: "move_block", id: block.key, position: block.position });
  }
  return ops;
}

/**
 * The order of a handle's edges matters, and the server appends each new edge. So to put one in the
 * middle, the edges after it are removed and added again.
 */
function edgeChanges(old: Edge[], wanted: Edge[]): { removed: Edge[]; added: Edge[] } {
  const pending = groupBy(wanted, outletName);
  const removed: Edge[] = [];
  for (const [outlet, edges] of groupBy(old, outletName)) {
    const next = pending.get(outlet) ?? [];
    for (const edge of edges) {
      if (next[0]?.to === edge.to) next.shift();
      else removed.push(edge);
    }
  }
  return { removed, added: [...pending.values()].flat() };
}

/**
 * The ops that turn the server's canvas into `wanted`. `lastSaved` has the removed blocks as the
 * server would restore them.
 */
export function opsBetween(
  saved: Canvas,
  wanted: Canvas,
  lastSaved: ReadonlyMap<string, Block> = new Map(),
  unsetValue: UnsetValue = () => null,
): Op[] {
  const [before, after] = [blocksByKey(saved), blocksByKey(wanted)];
  const { removed, added } = edgeChanges(saved.edges, wanted.edges);

  function blockOps(block: Block): Op[] {
    const { key, type, data, position } = block;
    if (before.has(key)) return changeOps(before.get(key), block, unsetValue);
    if (isDraft(block)) return [{ op: "add_block", ref: key, type, data, position }];
    return [{ op: "restore_block", id: key }, ...changeOps(lastSaved.get(key), block, unsetValue)];
  }

  return [
    ...removed
      .filter(({ from, to }) => after.has(from) && after.has(to))
      .map((edge): Op => ({ op: "disconnect", ...edge })),
    ...saved.blocks
      .filter(({ key }) => !after.has(key))
      .map(({ key }): Op => ({ op: "remove_block", id: key })),
    ...wanted.blocks.flatMap(blockOps),
    ...added.map((edge): Op => ({ op: "connect", ...edge })),
  ];
}

export function differ(left: Canvas, right: Canvas): boolean {
  return left !== right && opsBetween(left, right).length > 0;
}
