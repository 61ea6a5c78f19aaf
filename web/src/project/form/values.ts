// A path in a form's values is written as the server writes it: "bodySchema.properties[0].key".

import { withMembers, isObject, type Json, type JsonObject, membersOf } from "../../api/json";

export type Value = Json | undefined;

export function segmentsOf(path: string): string[] {
  return path.match(/[^.[\]]+/g) ?? [];
}

function partOf(value: Value, segment: string): Value {
  if (Array.isArray(value)) return value[Number(segment)];
  return isObject(value) ? value[segment] : undefined;
}

export function valueAt(values: Value, path: string): Value {
  return segmentsOf(path).reduce(partOf, values);
}

/** Returns a copy of `whole` with `part` at the given path. Undefined removes what is there. */
export function withPart(whole: Value, [segment, ...rest]: string[], part: Value): Value {
  if (segment === undefined) return part;
  const inner = withPart(partOf(whole, segment), rest, part);
  if (Array.isArray(whole)) {
    return whole.toSpliced(Number(segment), 1, ...(inner === undefined ? [] : [inner]));
  }
  return withMembers(membersOf(whole), { [segment]: inner });
}

export function pick(values: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}
