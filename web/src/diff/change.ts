import type { Json, JsonObject } from "../api/json";

interface WholeBlock {
  type: string;
  data: JsonObject;
}

/** One entry of what diff_versions answers. For an edge, `field` is its handle. */
export type Change =
  | { change: "block_added"; key: string; after: WholeBlock }
  | { change: "block_removed"; key: string; before: WholeBlock }
  | { change: "field_changed"; key: string; field: string; before: Json; after: Json }
  | { change: "edges_reordered"; key: string; field: string; before: Json; after: Json }
  | { change: "setting_changed"; key?: undefined; field: string; before: Json; after: Json }
  | { change: "edge_added"; key: string; field: string; to: string; after: string }
  | { change: "edge_removed"; key: string; field: string; to: string; before: string }
  | {
      change: "script_changed";
      key: string;
      field: string;
      line: number;
      before?: string;
      after?: string;
    };

/** One side of a comparison: a version, the working copy, or with null nothing at all. */
export type Side = { versionId: string } | "working" | null;
