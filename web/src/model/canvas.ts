import type { Json, JsonObject } from "../api/json";
import type { Kind, Position } from "../api/types";

export interface Block {
  key: string;
  type: string;
  /** With blockDescription, and without fields that are null. */
  data: JsonObject;
  position: Position;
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
export interface Clash {
  key: string;
  field: string;
  theirs: Json;
  by: string;
}
