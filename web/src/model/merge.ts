// A three-way merge of canvases, by block and by field. In a conflict, `mine` wins.

import type { JsonObject } from "../api/json";
import type { Declarations } from "../api/types";
import {
  type Block,
  blocksByKey,
  type Canvas,
  type Conflict,
  type Edge,
  edgeName,
  fieldsOf,
  isSame,
  outletName,
} from "./canvas";
import { groupBy } from "./group-by";
import { occupyingEdge, connectionError } from "./wiring";

interface Sides {
  /** What both started from. */
  base: Canvas;
  mine: Canvas;
  theirs: Canvas;
  /**
   * Such a field counts as changed by me, even if my value is saved and so is in `base` already.
   */
  isBeingTyped?: (key: string, field: string) => boolean;
}

interface Merged {
  canvas: Canvas;
  conflicts: Omit<Conflict, "by">[];
}

function mergeBlocks(
  { base, mine, theirs, isBeingTyped }: Sides,
  conflicts: Merged["conflicts"],
): Block[] {
  const [inBase, inMine, inTheirs] = [blocksByKey(base), blocksByKey(mine), blocksByKey(theirs)];

  function mergeData(key: string, old: JsonObject, my: JsonObject, their: JsonObject): JsonObject {
    const fields = fieldsOf(my, their).map((field) => {
      const [was, myValue, theirValue] = [old[field], my[field], their[field]];
      if (isSame(theirValue, was) || isSame(theirValue, myValue)) return [field, myValue];
      if (isSame(myValue, was) && !isBeingTyped?.(key, field)) return [field, theirValue];
      conflicts.push({ key, field, theirs: theirValue ?? null });
      return [field, myValue];
    });
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }

  function mergeBlock(their: Block): Block[] {
    const [old, my] = [inBase.get(their.key), inMine.get(their.key)];
    if (!my) return old ? [] : [their];
    if (old === their) return [my];
    // A flow file may give an old key to another kind of block.
    if (my.type !== their.type) return [their];
    const data = mergeData(my.key, old?.data ?? {}, my.data, their.data);
    const position = isSame(my.position, old?.position) ? their.position : my.position;
    const isMine = isSame(data, my.data) && isSame(position, my.position);
    return [isMine ? my : { ...my, data, position }];
  }

  // A block that they removed stays if I have written in it.
  function survives({ key, data }: Block): boolean {
    const old = inBase.get(key)?.data;
    if (!old) return true;
    // Fields are compared one by one, because undoing a field's removal changes their order.
    const isChanged = fieldsOf(old, data).some((field) => !isSame(old[field], data[field]));
    return isChanged || Object.keys(data).some((field) => isBeingTyped?.(key, field));
  }

  const onlyMine = mine.blocks.filter((block) => !inTheirs.has(block.key) && survives(block));
  return [...theirs.blocks.flatMap(mergeBlock), ...onlyMine];
}

/** Finds the handles whose edges I put in another order. Adding one at the end does not count. */
function reorderedOutlets({ base, mine }: Sides): Set<string> {
  const inBase = groupBy(base.edges, outletName);
  const reordered = [...groupBy(mine.edges, outletName)].filter(([outlet, edges]) => {
    const targets = new Set(edges.map(({ to }) => to));
    const kept = inBase.get(outlet)?.filter(({ to }) => targets.has(to)) ?? [];
    return kept.some(({ to }, index) => to !== edges[index]?.to);
  });
  return new Set(reordered.map(([outlet]) => outlet));
}

/** Sorts `edges`, which come in my order, into theirs, except at the handles that I reordered. */
function inMergedOrder(edges: Edge[], sides: Sides): Edge[] {
  const reordered = reorderedOutlets(sides);
  const ranked = sides.theirs.edges.filter((edge) => !reordered.has(outletName(edge)));
  const ranks = new Map(ranked.map((edge, rank) => [edgeName(edge), rank]));
  const rankOf = (edge: Edge): number => ranks.get(edgeName(edge)) ?? ranks.size;
  return edges.toSorted((left, right) => rankOf(left) - rankOf(right));
}

function mergeEdges(sides: Sides, blocks: Block[], declarations: Declarations): Edge[] {
  const { base, mine, theirs } = sides;
  const namesIn = ({ edges }: Canvas): Set<string> => new Set(edges.map(edgeName));
  const [inBase, inMine, inTheirs] = [namesIn(base), namesIn(mine), namesIn(theirs)];
  const keys = new Set(blocks.map(({ key }) => key));

  // My edges are valid together, so each new edge of theirs is added only if it keeps them valid.
  const edges = mine.edges
    .filter((edge) => inTheirs.has(edgeName(edge)) || !inBase.has(edgeName(edge)))
    .filter(({ from, to }) => keys.has(from) && keys.has(to));
  const canvas = { kind: mine.kind, blocks, edges };
  for (const edge of theirs.edges) {
    if (inBase.has(edgeName(edge)) || inMine.has(edgeName(edge))) continue;
    if (occupyingEdge(canvas, edge, declarations)) continue;
    if (!connectionError(canvas, edge.from, edge.to)) edges.push(edge);
  }

  return inMergedOrder(edges, sides);
}

export function merge(sides: Sides, declarations: Declarations): Merged {
  const conflicts: Merged["conflicts"] = [];
  const blocks = mergeBlocks(sides, conflicts);
  const edges = mergeEdges(sides, blocks, declarations);
  return { canvas: { kind: sides.mine.kind, blocks, edges }, conflicts };
}
