// The journal's texts. A value is JSON, in which an object with the key "$" is a marker:
//   {"$": 7}                                  the object with that number; the scope is 0
//   {"$": "NaN"}                              one of `constants`
//   {"$": "BigInt", "new": ["12"]}
//   {"$": "Map", "new": [...], "has": [...]}  a new object of that kind: its arguments and content
// A plain object that has the key "$" itself is written in the last form. Numbers are not written:
// each new object takes the next one, before the objects inside it.

/** Stands for a missing item of an array. */
export const hole = Symbol("hole");

export const constants = new Map<string, unknown>([
  ["undefined", undefined],
  ["NaN", NaN],
  ["Infinity", Infinity],
  ["-Infinity", -Infinity],
  ["-0", -0],
  ["hole", hole],
]);

export interface Marker {
  $: number | string;
  new?: unknown[];
  /** Keys and values in turn for fields and a Map; else the members or the state. */
  has?: unknown[];
}

/** What happened to one object. The members are read and applied in this order. */
export interface Edits {
  /** Keys, or members of a Set. */
  delete?: unknown[];
  /** Keys or indexes, and their values, in turn. */
  set?: unknown[];
  /** Goes to the end of an array or a Set. */
  append?: unknown[];
  splice?: { at: number; remove: number; insert: unknown[] };
  state?: unknown[];
  bytes?: { at: number; base64: string };
}

/** A text of changes is a list of these. */
export interface Change extends Edits {
  id: number;
  /** A variable whose value the object was. */
  name?: string;
}

/** How the instances of one class are made and changed. */
export interface Kind {
  name: string;
  shape: "fields" | "list" | "map" | "set" | "bytes" | "state";
  create(...args: unknown[]): object;
  /** `state` has the primitives that can change in place. */
  setState?(object: object, state: unknown[]): unknown;
}

/** The engine has this, which TypeScript's library does not describe. */
interface Base64 {
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return (Uint8Array as unknown as Base64).fromBase64(text);
}

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
