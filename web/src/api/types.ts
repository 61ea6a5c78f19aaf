// Types that appear in the results of several tools.

import type { JsonObject } from "./json";

export type Kind = "route" | "workflow" | "custom_block" | "flow";
export type Environment = "development" | "production";
export type Role = "viewer" | "creator" | "admin";

export interface Target {
  kind: Kind;
  id: string;
}

/** The kinds of item that have versions. All but a middleware also have a canvas. */
export type ItemKind = Kind | "middleware";

export interface ItemRef {
  kind: ItemKind;
  id: string;
}

export interface Named {
  id: string;
  name: string;
}

export interface Position {
  x: number;
  y: number;
}

/** From get_canvas with `layout: true`, and as the `snapshot` of a run or a recording. */
export interface CanvasView {
  /** `note` is the field blockDescription, which `data` leaves out. */
  blocks: { key: string; type: string; note?: string; data: JsonObject; position: Position }[];
  /** Such as "a_1 → b_1", or "if_1.success → b_1" where the block has several handles. */
  edges: string[];
}

export interface Issue {
  severity: "error" | "warning";
  /** Starts with the place where there is one, as in "if_1.conditions[0].operator: ...". */
  message: string;
  block: string;
}
