// To the server a null field is one that is not set, unless the field's shape takes null as a value.

import type { Json, JsonObject } from "../api/json";
import type { Declarations } from "../api/types";
import { blocksByKey, type Canvas, isSame } from "./canvas";
import { fieldOf } from "./catalog";

/** `data` without the nulls that only mean "not set". */
export function withoutUnsetFields(
  declarations: Declarations,
  type: string,
  data: JsonObject,
): JsonObject {
  const fields = Object.entries(data).filter(
    ([name, value]) => value !== null || fieldOf(declarations, type, name)?.shape.takesNull,
  );
  return Object.fromEntries(fields);
}

/**
 * Returns the value that unsets a field. A field that takes null as a value cannot be unset, so it
 * gets its default.
 */
export function unsetValueOf(declarations: Declarations, type: string, name: string): Json {
  const field = fieldOf(declarations, type, name);
  return field?.shape.takesNull ? (field.default ?? null) : null;
}

/**
 * Drops the defaults that were sent for unset fields, so that they do not look like someone else's
 * edits when the server returns them.
 */
export function dropEchoedDefaults(
  base: Canvas,
  current: Canvas,
  declarations: Declarations,
): Canvas {
  const known = blocksByKey(base);
  const blocks = current.blocks.map((block) => {
    const old = known.get(block.key);
    if (!old) return block;
    const fields = Object.entries(block.data).filter(
      ([name, value]) =>
        name in old.data || !isSame(value, unsetValueOf(declarations, block.type, name)),
    );
    return { ...block, data: Object.fromEntries(fields) };
  });
  return { ...current, blocks };
}
