// What a person can do to a canvas. Each function returns a new one.

import type { JsonObject } from "../api/json";
import type { Declarations, Position } from "../api/types";
import { type Block, type Canvas, type Edge, edgeName, findBlock, isStart } from "./canvas";
import { declarationOf, mainHandle } from "./catalog";
import { COLUMN_WIDTH, ROW_HEIGHT, shifted } from "./geometry";
import { renameInFields } from "./keys";
import { downstreamOf, occupyingEdge, connectionError } from "./wiring";

export function addBlocks(canvas: Canvas, blocks: Block[], edges: Edge[] = []): Canvas {
  return { ...canvas, blocks: [...canvas.blocks, ...blocks], edges: [...canvas.edges, ...edges] };
}

/** Removes their edges too. Start blocks are never removed. */
export function removeBlocks(canvas: Canvas, removed: Block[]): Canvas {
  const keys = new Set(removed.filter((block) => !isStart(block)).map(({ key }) => key));
  return {
    ...canvas,
    blocks: canvas.blocks.filter(({ key }) => !keys.has(key)),
    edges: canvas.edges.filter(({ from, to }) => !keys.has(from) && !keys.has(to)),
  };
}

/** A field that is null in `patch` is unset. */
export function updateBlock(canvas: Canvas, key: string, patch: JsonObject): Canvas {
  const blocks = canvas.blocks.map((block) => {
    if (block.key !== key) return block;
    const fields = Object.entries({ ...block.data, ...patch });
    return { ...block, data: Object.fromEntries(fields.filter(([name]) => patch[name] !== null)) };
  });
  return { ...canvas, blocks };
}

export function moveBlocks(canvas: Canvas, places: ReadonlyMap<string, Position>): Canvas {
  const blocks = canvas.blocks.map((block) => {
    const position = places.get(block.key);
    return position ? { ...block, position } : block;
  });
  return { ...canvas, blocks };
}

export function shiftBlocks(canvas: Canvas, blocks: Block[], by: Position): Canvas {
  return moveBlocks(
    canvas,
    new Map(blocks.map(({ key, position }) => [key, shifted(position, by)])),
  );
}

export function disconnect(canvas: Canvas, removed: Edge[]): Canvas {
  const names = new Set(removed.map(edgeName));
  return { ...canvas, edges: canvas.edges.filter((edge) => !names.has(edgeName(edge))) };
}

/** Replaces the old edge if the handle takes only one. An edge that is not allowed is ignored. */
export function connect(canvas: Canvas, edge: Edge, declarations: Declarations): Canvas {
  const isThere = canvas.edges.some((other) => edgeName(other) === edgeName(edge));
  if (isThere || connectionError(canvas, edge.from, edge.to)) return canvas;
  const occupant = occupyingEdge(canvas, edge, declarations);
  return { ...canvas, edges: [...canvas.edges.filter((other) => other !== occupant), edge] };
}

/** Lines a block up between two others, and pushes what follows aside if the gap is too small. */
function makeRoom(canvas: Canvas, before: Block, block: Block, after: Block): Canvas {
  if (after.position.x <= before.position.x) return canvas;
  const isLevel = Math.abs(block.position.y - after.position.y) < ROW_HEIGHT / 2;
  const x = Math.max(block.position.x, before.position.x + COLUMN_WIDTH);
  const y = isLevel ? after.position.y : block.position.y;
  const placed = moveBlocks(canvas, new Map([[block.key, { x, y }]]));

  const shortfall = x + COLUMN_WIDTH - after.position.x;
  if (shortfall <= 0) return placed;
  const following = downstreamOf(canvas.edges, after.key);
  const pushed = canvas.blocks.filter(({ key }) => following.has(key));
  return shiftBlocks(placed, pushed, { x: shortfall, y: 0 });
}

/** Makes `edge` lead to another block. */
function redirect(canvas: Canvas, edge: Edge, to: string, declarations: Declarations): Canvas {
  const name = edgeName({ ...edge, to });
  if (canvas.edges.some((other) => edgeName(other) === name)) return disconnect(canvas, [edge]);

  // The edge is changed in place, because the order of a handle's edges is the order of branches.
  const edges = canvas.edges.map((other) =>
    edgeName(other) === edgeName(edge) ? { ...other, to } : other,
  );
  // A switch names each case by the block that it goes to.
  const renames = new Map([[edge.to, to]]);
  const blocks = canvas.blocks.map((block) =>
    block.key === edge.from
      ? { ...block, data: renameInFields(block, renames, declarations) }
      : block,
  );
  return { ...canvas, blocks, edges };
}

/** Takes a block out of its chain, and closes the gap. Its branches and its body stay with it. */
function takeOut(canvas: Canvas, block: Block, declarations: Declarations): Canvas {
  const declaration = declarationOf(declarations, block.type);
  const main = declaration?.handles.find(({ name }) => name === mainHandle(declaration));
  const onward = canvas.edges.filter(
    ({ from, handle }) => from === block.key && handle === main?.name && !main.takesSeveralEdges,
  );
  const [first, ...others] = onward;

  let closed = disconnect(canvas, onward);
  for (const edge of canvas.edges.filter(({ to }) => to === block.key)) {
    closed = first ? redirect(closed, edge, first.to, declarations) : disconnect(closed, [edge]);
    for (const { to } of others) closed = connect(closed, { ...edge, to }, declarations);
  }
  return closed;
}

/** The edges that `block` can move into: all but its own, and those of what stays with it. */
export function edgesOpenTo(canvas: Canvas, block: Block, declarations: Declarations): Edge[] {
  if (isStart(block) || !mainHandle(declarationOf(declarations, block.type))) return [];
  const moving = downstreamOf(takeOut(canvas, block, declarations).edges, block.key);
  return canvas.edges.filter(({ from, to }) => !moving.has(from) && to !== block.key);
}

/** Moves the block `key` into the middle of `edge`, from wherever it was wired. */
export function splice(
  canvas: Canvas,
  key: string,
  edge: Edge,
  declarations: Declarations,
): Canvas {
  const [before, block, after] = [edge.from, key, edge.to].map((end) => findBlock(canvas, end));
  const handle = mainHandle(declarationOf(declarations, block?.type ?? ""));
  if (!before || !block || !after || !handle) return canvas;

  const rerouted = redirect(takeOut(canvas, block, declarations), edge, key, declarations);
  const wired = connect(rerouted, { from: key, handle, to: edge.to }, declarations);
  return makeRoom(wired, before, block, after);
}
