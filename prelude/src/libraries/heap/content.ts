// Shallow copies of objects, and the quick comparison with them.
import { bytesOf } from "../../bytes";
import { hole, type Kind } from "./format";

/** A list has only values, as has a state; a Set has only keys; bytes are one value. */
export interface Content {
  keys: unknown[];
  values: unknown[];
}

/** What a heap knows of one object. Only a WeakMap holds it, under that object. */
export interface Entry {
  id: number;
  object: object;
  kind: Kind;
  /** The content as the journal has it. */
  shadow: Content;
  /** The last capture that reached it. */
  visit: number;
  /** Reading it has failed in a capture that was not strict. */
  isExcused: boolean;
}

export type Entries = WeakMap<object, Entry>;

/** Stands for the value of a getter that threw. */
export const unreadable = Symbol("unreadable");

/** Every hole is written, so `list[id] = x` with a large id would fill the memory. */
const arrayLengthMax = 10_000_000;

function fieldOf(object: object, name: string): unknown {
  try {
    return (object as Record<string, unknown>)[name];
  } catch {
    return unreadable;
  }
}

function itemOf(list: unknown[], index: number): unknown {
  try {
    const item = list[index];
    return item !== undefined || index in list ? item : hole;
  } catch {
    return unreadable;
  }
}

function fieldNamesOf(object: object, kind: Kind): string[] {
  return kind.fieldNames ? kind.fieldNames(object) : Object.keys(object);
}

/** The content without its first `start` entries. Throws if the object cannot be read. */
export function readContent(object: object, kind: Kind, start = 0): Content {
  switch (kind.shape) {
    case "fields": {
      const keys = fieldNamesOf(object, kind).slice(start);
      return { keys, values: keys.map((name) => fieldOf(object, name)) };
    }
    case "list":
      return { keys: [], values: readItems(object as unknown[], start) };
    case "map":
    case "set":
      return readCollection(object as Map<unknown, unknown>, kind, start);
    case "bytes":
      return { keys: [], values: [readBytes(object)] };
    case "state":
      return { keys: [], values: kind.stateOf?.(object) ?? [] };
  }
}

function readItems(list: unknown[], start: number): unknown[] {
  const { length } = list;
  if (length > arrayLengthMax) throw new Error(`it is longer than ${arrayLengthMax} items`);
  const items = [];
  for (let index = start; index < length; index++) items.push(itemOf(list, index));
  return items;
}

function readCollection(collection: Map<unknown, unknown>, kind: Kind, start: number): Content {
  const content: Content = { keys: [], values: [] };
  let index = 0;
  collection.forEach((value, key) => {
    if (index++ < start) return;
    content.keys.push(key);
    if (kind.shape === "map") content.values.push(value);
  });
  return content;
}

function readBytes(object: object): Uint8Array {
  const bytes = bytesOf(object) as Uint8Array<ArrayBuffer>;
  if (bytes.buffer.resizable) throw new Error("its buffer is resizable");
  return bytes.slice();
}

/** What `findDifference` gives for an object that is as its shadow. */
export const unchanged = -1;

/** How many leading entries are as in the shadow. Throws if the object cannot be read. */
export function findDifference({ object, kind, shadow }: Entry): number {
  switch (kind.shape) {
    case "fields":
      return compareFields(object, fieldNamesOf(object, kind), shadow);
    case "list":
      return compareItems(object as unknown[], shadow.values);
    case "map":
    case "set":
      return compareCollection(object as Map<unknown, unknown>, kind, shadow);
    case "bytes":
      return areSameBytes(bytesOf(object) as Uint8Array, shadow) ? unchanged : 0;
    case "state":
      return compareItems(kind.stateOf?.(object) ?? [], shadow.values) === unchanged
        ? unchanged
        : 0;
  }
}

function verdict(same: number, length: number, shadowLength: number): number {
  return same === length && same === shadowLength ? unchanged : same;
}

function compareFields(object: object, names: string[], { keys, values }: Content): number {
  let same = 0;
  for (const name of names) {
    if (name !== keys[same] || !Object.is(fieldOf(object, name), values[same])) break;
    same++;
  }
  return verdict(same, names.length, keys.length);
}

function compareItems(list: unknown[], values: unknown[]): number {
  const end = Math.min(list.length, values.length);
  let same = 0;
  while (same < end && Object.is(itemOf(list, same), values[same])) same++;
  return verdict(same, list.length, values.length);
}

function compareCollection(collection: Map<unknown, unknown>, kind: Kind, shadow: Content): number {
  const { keys, values } = shadow;
  const hasValues = kind.shape === "map";
  let same = 0;
  let differs = false;
  collection.forEach((value, key) => {
    differs ||= same === keys.length || !Object.is(key, keys[same]);
    differs ||= hasValues && !Object.is(value, values[same]);
    if (!differs) same++;
  });
  return verdict(same, collection.size, keys.length);
}

function areSameBytes(bytes: Uint8Array, shadow: Content): boolean {
  const before = shadow.values[0] as Uint8Array;
  for (let index = 0; index < before.length; index++) {
    if (bytes[index] !== before[index]) return false;
  }
  return true;
}

/** Puts `rest` in place of all but the first `start` entries. */
export function replaceRest(shadow: Content, start: number, rest: Content): void {
  for (const part of ["keys", "values"] as const) {
    const list = shadow[part];
    list.length = Math.min(list.length, start);
    for (const item of rest[part]) list.push(item);
  }
}
