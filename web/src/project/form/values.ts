// A place in a form's values is written as the server writes it: "bodySchema.properties[0].key".

import { isObject, type Json, type JsonObject } from "../../api/json";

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
  const changed = withPart(partOf(whole, step), rest, part);
  if (Array.isArray(whole)) {
    return whole.toSpliced(Number(step), 1, ...(changed === undefined ? [] : [changed]));
  }
  const members = Object.entries({ ...(isObject(whole) && whole), [step]: changed });
  return Object.fromEntries(members.filter(([, member]) => member !== undefined)) as JsonObject;
}

export function listIn(value: Value): Json[] {
  return Array.isArray(value) ? value : [];
}

export function pick(values: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}
