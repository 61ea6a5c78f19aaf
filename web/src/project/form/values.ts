// A place in a form's values is written as the server writes it: "bodySchema.properties[0].key".

import { changed, isObject, type Json, type JsonObject, membersOf } from "../../api/json";

/** Undefined is no value at all. */
export type Value = Json | undefined;

export function stepsOf(place: string): string[] {
  return place.match(/[^.[\]]+/g) ?? [];
}

function partOf(value: Value, step: string): Value {
  if (Array.isArray(value)) return value[Number(step)];
  return isObject(value) ? value[step] : undefined;
}

export function valueAt(values: Value, place: string): Value {
  return stepsOf(place).reduce(partOf, values);
}

/** A copy of `whole` that has `part` at the end of the steps. Undefined removes what is there. */
export function withPart(whole: Value, [step, ...rest]: string[], part: Value): Value {
  if (step === undefined) return part;
  const inner = withPart(partOf(whole, step), rest, part);
  if (Array.isArray(whole)) {
    return whole.toSpliced(Number(step), 1, ...(inner === undefined ? [] : [inner]));
  }
  return changed(membersOf(whole), { [step]: inner });
}

export function pick(values: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}
