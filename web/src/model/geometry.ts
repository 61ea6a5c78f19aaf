import { type Json, membersOf } from "../api/json";
import type { Position } from "../api/types";
import { type Block, blocksByKey, type Canvas, type Edge, isNote } from "./canvas";

export interface Size {
  width: number;
  height: number;
}

export const GRID = 8;
export const CARD: Size = { width: 224, height: 80 };

/** These match the server's automatic layout. */
export const COLUMN_WIDTH = 304;
export const ROW_HEIGHT = 144;

/** The metrics of a sticky note that has not been resized. */
const NOTE = { width: CARD.width, heightMin: 128, padding: 12, lineHeight: 20, lineLength: 26 };

function heightForText(text: Json | undefined): number {
  const lines = String(text ?? "")
    .split("\n")
    .reduce((sum, { length }) => sum + Math.max(1, Math.ceil(length / NOTE.lineLength)), 0);
  return Math.max(NOTE.heightMin, lines * NOTE.lineHeight + 2 * NOTE.padding);
}

export function sizeOf(block: Block): Size {
  if (!isNote(block)) return CARD;
  const { width, height } = membersOf(block.data.size);
  return {
    width: typeof width === "number" ? width : NOTE.width,
    height: typeof height === "number" ? height : heightForText(block.data.notes),
  };
}

export function snap({ x, y }: Position): Position {
  return { x: Math.round(x / GRID) * GRID, y: Math.round(y / GRID) * GRID };
}

export function shifted({ x, y }: Position, by: Position): Position {
  return { x: x + by.x, y: y + by.y };
}

/** Where a card must be for its middle to be at `point`. */
export function cardAround(point: Position): Position {
  return snap(shifted(point, { x: -CARD.width / 2, y: -CARD.height / 2 }));
}

export function topLeftOf(blocks: Block[]): Position {
  return {
    x: Math.min(...blocks.map(({ position }) => position.x)),
    y: Math.min(...blocks.map(({ position }) => position.y)),
  };
}

export function cardPlaces(blocks: Block[]): Position[] {
  return blocks.filter((block) => !isNote(block)).map(({ position }) => position);
}

/** How far cards at `places` must move down together for each to have room, with its handles. */
export function dropToFreeSpace(canvas: Canvas, places: Position[]): number {
  const taken = cardPlaces(canvas.blocks)
    .flatMap((other) =>
      places.filter(({ x }) => Math.abs(other.x - x) < COLUMN_WIDTH).map(({ y }) => other.y - y),
    )
    .sort((above, below) => above - below);
  let drop = 0;
  for (const other of taken) {
    if (Math.abs(other - drop) < ROW_HEIGHT) drop = other + ROW_HEIGHT;
  }
  return drop;
}

/** `wanted`, or the first place below it with room for a card. */
export function freePlace(canvas: Canvas, wanted: Position): Position {
  return shifted(wanted, { x: 0, y: dropToFreeSpace(canvas, [wanted]) });
}

/** The nearest block in a direction such as `{x: 1, y: 0}`. Those straight ahead count as nearer. */
export function neighbourOf(canvas: Canvas, block: Block, direction: Position): Block | undefined {
  let nearest: { block: Block; distance: number } | undefined;
  for (const other of canvas.blocks) {
    const x = other.position.x - block.position.x;
    const y = other.position.y - block.position.y;
    const ahead = x * direction.x + y * direction.y;
    const aside = Math.abs(x * direction.y + y * direction.x);
    const distance = ahead + 2 * aside;
    if (ahead > 0 && distance < (nearest?.distance ?? Infinity))
      nearest = { block: other, distance };
  }
  return nearest?.block;
}

function distanceToLine(point: Position, start: Position, end: Position): number {
  const [x, y] = [end.x - start.x, end.y - start.y];
  const along = ((point.x - start.x) * x + (point.y - start.y) * y) / (x * x + y * y || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(start.x + share * x - point.x, start.y + share * y - point.y);
}

/** The edge that a card at `position` would lie on. */
export function edgeUnder(canvas: Canvas, position: Position): Edge | undefined {
  const blocks = blocksByKey(canvas);
  const middle = shifted(position, { x: CARD.width / 2, y: CARD.height / 2 });
  let nearest: Edge | undefined;
  let reach = CARD.height / 2;
  for (const edge of canvas.edges) {
    const [from, to] = [blocks.get(edge.from), blocks.get(edge.to)];
    if (!from || !to) continue;
    const start = shifted(from.position, { x: CARD.width, y: CARD.height / 2 });
    const end = shifted(to.position, { x: 0, y: CARD.height / 2 });
    const distance = distanceToLine(middle, start, end);
    if (distance < reach) [nearest, reach] = [edge, distance];
  }
  return nearest;
}
