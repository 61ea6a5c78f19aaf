import type { Json } from "../api/json";
import { type Canvas, type Conflict, findBlock, isSame } from "./canvas";

type Place = Pick<Conflict, "key" | "field">;

export function isSameField(left: Place, right: Place): boolean {
  return left.key === right.key && left.field === right.field;
}

/** Null if the field is not set, and undefined if the block is gone. */
function valueIn(canvas: Canvas, { key, field }: Place): Json | undefined {
  const block = findBlock(canvas, key);
  return block && (block.data[field] ?? null);
}

/** The conflicts that still leave a choice, now that the person's canvas is `mine`. */
export function stillOpen(conflicts: Conflict[], mine: Canvas): Conflict[] {
  const open = conflicts.filter((conflict) => {
    const value = valueIn(mine, conflict);
    return value !== undefined && !isSame(value, conflict.theirs);
  });
  return open.length === conflicts.length ? conflicts : open;
}

/** Whether the server still has the value that the conflict shows as theirs. */
export function isCurrent(conflict: Conflict, saved: Canvas): boolean {
  return isSame(valueIn(saved, conflict), conflict.theirs);
}

/** `mine`, with each field that is in conflict as it is in `saved`. */
export function withoutConflicts(mine: Canvas, saved: Canvas, conflicts: Conflict[]): Canvas {
  const blocks = mine.blocks.map((block) => {
    const fields = conflicts.filter(({ key }) => key === block.key).map(({ field }) => field);
    if (fields.length === 0) return block;
    const theirs = findBlock(saved, block.key)?.data ?? {};
    const data = Object.fromEntries([
      ...Object.entries(block.data).filter(([name]) => !fields.includes(name)),
      ...Object.entries(theirs).filter(([name]) => fields.includes(name)),
    ]);
    return { ...block, data };
  });
  return { ...mine, blocks };
}
