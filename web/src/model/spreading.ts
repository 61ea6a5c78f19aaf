// Files from other editors are drawn for smaller cards, which would overlap here.

import type { Position } from "../api/types";
import { type Block, isNote } from "./canvas";
import { CARD, COLUMN_WIDTH, ROW_HEIGHT } from "./geometry";

type Clash = (left: Position, right: Position) => boolean;

const overlap: Clash = (left, right) =>
  Math.abs(left.x - right.x) < CARD.width && Math.abs(left.y - right.y) < CARD.height;

const areStacked: Clash = (left, right) =>
  overlap(left, right) && Math.abs(left.x - right.x) < CARD.width / 2;

/** Pushes each card that clashes with an earlier one along `axis`, and all later blocks with it. */
function spreadAlong(blocks: Block[], axis: "x" | "y", step: number, clash: Clash): Block[] {
  const inOrder = blocks.toSorted(
    ({ position: left }, { position: right }) => left[axis] - right[axis] || left.x - right.x,
  );
  const cards: Position[] = [];
  const moved = new Map<Block, Block>();
  let push = 0;
  for (const block of inOrder) {
    const position = { ...block.position, [axis]: block.position[axis] + push };
    if (!isNote(block)) {
      const isInTheWay = (card: Position): boolean => clash(card, position);
      for (let card = cards.find(isInTheWay); card; card = cards.find(isInTheWay))
        position[axis] = card[axis] + step;
      cards.push(position);
    }
    push = position[axis] - block.position[axis];
    if (push > 0) moved.set(block, { ...block, position });
  }
  return blocks.map((block) => moved.get(block) ?? block);
}

/** Moves overlapping cards apart. Their order by `y` and then `x` stays, since a flow runs by it. */
export function spreadOut(blocks: Block[]): Block[] {
  return spreadAlong(spreadAlong(blocks, "y", ROW_HEIGHT, areStacked), "x", COLUMN_WIDTH, overlap);
}
