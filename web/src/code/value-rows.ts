import { isObject, type Json } from "../api/json";

/** The names and positions that lead to a part of a value. */
export type ValuePath = (string | number)[];

/** How many members of one list or object show at first, and with each "Show more". */
export const MEMBERS_PER_PAGE = 50;
const INITIAL_ROWS_MAX = 40;
const DEPTH_MAX = 64;

export interface Row {
  id: string;
  path: ValuePath;
  value: Json;
  /** Undefined if the row cannot be expanded. */
  isOpen?: boolean;
  /** The row stands for this many members of `value` that are not shown. */
  hiddenCount?: number;
}

/** How many members each expanded row shows, by the row's id. */
export type Expanded = ReadonlyMap<string, number>;

export function rowId(path: ValuePath): string {
  return JSON.stringify(path);
}

export function sizeOf(value: Json): number {
  if (Array.isArray(value)) return value.length;
  return isObject(value) ? Object.keys(value).length : 0;
}

function membersOf(value: Json, count: number): [string | number, Json][] {
  if (Array.isArray(value)) return [...value.slice(0, count).entries()];
  return isObject(value) ? Object.entries(value).slice(0, count) : [];
}

/** Expands level by level, for as long as the rows fit a screen. */
export function initiallyExpanded(root: Json): Expanded {
  const expanded = new Map<string, number>();
  const queue: [ValuePath, Json][] = [[[], root]];
  let rowCount = 0;
  for (const [path, value] of queue) {
    const size = sizeOf(value);
    if (size === 0 || (path.length > 0 && rowCount + size > INITIAL_ROWS_MAX)) continue;
    rowCount += size;
    expanded.set(rowId(path), MEMBERS_PER_PAGE);
    for (const [name, member] of membersOf(value, MEMBERS_PER_PAGE)) {
      queue.push([[...path, name], member]);
    }
  }
  return expanded;
}

/** Returns the row of `value` and those of its expanded members, from top to bottom. */
export function rowsOf(value: Json, expanded: Expanded, path: ValuePath = []): Row[] {
  const id = rowId(path);
  const size = path.length < DEPTH_MAX ? sizeOf(value) : 0;
  if (size === 0) return [{ id, path, value }];

  const shown = expanded.get(id) ?? 0;
  const members = membersOf(value, shown).flatMap(([name, member]) =>
    rowsOf(member, expanded, [...path, name]),
  );
  const rest = { id: `${id}+`, path, value, hiddenCount: size - shown };
  const hasRest = shown > 0 && size > shown;
  return [{ id, path, value, isOpen: shown > 0 }, ...members, ...(hasRest ? [rest] : [])];
}
