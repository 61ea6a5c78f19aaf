// Finds small edits that turn a shadow into the present content.
import type { Content, Entry } from "./content";
import { toBase64, type Edits } from "./format";

/** The first `start` entries are as in the shadow, and `rest` follows them. */
export function diff({ kind, shadow }: Entry, start: number, rest: Content): Edits {
  switch (kind.shape) {
    case "fields":
    case "map":
    case "set":
      return diffKeyed(kind.shape, shadow, start, rest);
    case "list":
      return diffList(shadow.values, start, rest.values);
    case "bytes":
      return diffBytes(shadow.values[0] as Uint8Array, rest.values[0] as Uint8Array);
    case "state":
      return { state: rest.values };
  }
}

/** An object lists such names first and in ascending order, whenever they were set. */
function rankOf(name: unknown): number {
  const index = Number(name) >>> 0;
  return String(index) === name && index < 2 ** 32 - 1 ? index : Infinity;
}

/** A key that has moved is deleted and set again, which puts it at the end. */
function diffKeyed(shape: string, shadow: Content, start: number, rest: Content): Edits {
  const deleted: unknown[] = [];
  const written: unknown[] = [];
  let next = 0;
  const remains = () => next < rest.keys.length;
  function writeNext(): void {
    written.push(rest.keys[next]);
    if (shape !== "set") written.push(rest.values[next]);
    next++;
  }

  for (let index = start; index < shadow.keys.length; index++) {
    const key = shadow.keys[index];
    if (shape === "fields" && key !== rest.keys[next]) {
      while (remains() && rankOf(rest.keys[next]) < rankOf(key)) writeNext();
    }
    if (!remains() || !Object.is(key, rest.keys[next])) deleted.push(key);
    else if (Object.is(shadow.values[index], rest.values[next])) next++;
    else writeNext();
  }
  while (remains()) writeNext();
  return shape === "set" ? { delete: deleted, append: written } : { delete: deleted, set: written };
}

function diffList(before: unknown[], start: number, rest: unknown[]): Edits {
  const restBefore = before.length - start;
  if (restBefore === 0) return { append: rest };

  const shared = Math.min(restBefore, rest.length);
  let suffix = 0;
  while (suffix < shared && Object.is(before.at(-1 - suffix), rest.at(-1 - suffix))) suffix++;
  const inserted = rest.length - suffix;

  const set: unknown[] = [];
  for (let index = 0; index < shared; index++) {
    if (!Object.is(before[start + index], rest[index])) set.push(start + index, rest[index]);
  }
  const append = rest.slice(shared);
  if (set.length / 2 + append.length >= inserted) {
    return { splice: { at: start, remove: restBefore - suffix, insert: rest.slice(0, inserted) } };
  }
  if (restBefore === shared) return { set, append };
  return { set, splice: { at: start + shared, remove: restBefore - shared, insert: [] } };
}

function diffBytes(before: Uint8Array, after: Uint8Array): Edits {
  const differs = (byte: number, index: number) => byte !== before[index];
  const at = Math.max(after.findIndex(differs), 0);
  return { bytes: { at, base64: toBase64(after.subarray(at, after.findLastIndex(differs) + 1)) } };
}
