import { createContext, use, useState } from "react";

import { changed, isSameJson, type JsonObject } from "../../api/json";
import { stepsOf, type Value, valueAt, withPart } from "./values";

export interface Draft {
  /** What is stored, under what the person has changed. */
  values: JsonObject;
  /** Only the fields that differ from what is stored. One that was emptied is null. */
  changes: JsonObject;
  set: (place: string, value: Value) => void;
}

export interface Form extends Draft {
  errorAt: (place: string) => string | undefined;
}

/** A field that the person has not touched follows `stored`, which an agent may change meanwhile. */
export function useDraft(stored: JsonObject): Draft {
  const [edits, setEdits] = useState<Record<string, Value>>({});
  const differing = Object.entries(edits).filter(
    ([name, value]) => !isSameJson(value, stored[name]),
  );
  const changes = Object.fromEntries(differing.map(([name, value]) => [name, value ?? null]));

  function set(place: string, value: Value): void {
    const [name = "", ...rest] = stepsOf(place);
    setEdits((before) => {
      const whole = name in before ? before[name] : stored[name];
      return { ...before, [name]: withPart(whole, rest, value) };
    });
  }

  return { values: changed(stored, edits), changes, set };
}

export const FormContext = createContext<Form | null>(null);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error("A field needs a FormDialog around it.");
  return form;
}

export interface Place {
  value: Value;
  error: string | undefined;
  set: (value: Value) => void;
}

export function usePlace(place: string): Place {
  const { values, errorAt, set } = useForm();
  return { value: valueAt(values, place), error: errorAt(place), set: (to) => set(place, to) };
}
