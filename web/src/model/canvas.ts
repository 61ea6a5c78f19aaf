import { type Json, type JsonObject, toJsonText } from "../api/json";
import type { Kind, Position } from "../api/types";

export interface Block {
  key: string;
  type: string;
  /** With blockDescription, and without fields that are null unless their shape `takesNull`. */
  data: JsonObject;
  position: Position;
  /** The key that it had on this screen before the server gave it one. */
  draftKey?: string;
}

export interface Edge {
  from: string;
  handle: string;
  to: string;
}

/** Never changed in place, so a block that is the same object is the same block. */
export interface Canvas {
  kind: Kind;
  blocks: Block[];
  edges: Edge[];
}

/** A field that a person and someone else changed at once. The canvas keeps the person's value. */
export interface Conflict {
  key: string;
  field: string;
  theirs: Json;
  by: string;
}

/** Names a block on this screen for life, even before it has its key. */
export function idOf(block: Block): string {
  return block.draftKey ?? block.key;
}

export function blocksByKey({ blocks }: Canvas): Map<string, Block> {
  return new Map(blocks.map((block) => [block.key, block]));
}

export function findBlock({ blocks }: Canvas, key: string): Block | undefined {
  return blocks.find((block) => block.key === key);
}

export function edgeName({ from, handle, to }: Edge): string {
  return `${from}.${handle} → ${to}`;
}

/** A canvas has one of each, and no edge enters them. */
export function isStart({ type }: { type: string }): boolean {
  return type === "entrypoint" || type === "error_handler";
}

export function isNote({ type }: { type: string }): boolean {
  return type === "sticky_note";
}

export function isSame(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  return left !== undefined && right !== undefined && toJsonText(left) === toJsonText(right);
}

export function fieldsOf(...objects: JsonObject[]): string[] {
  return [...new Set(objects.flatMap((object) => Object.keys(object)))];
}
