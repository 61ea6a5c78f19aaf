import { createContext, use, useState } from "react";

import { withMembers, isSameJson, type JsonObject } from "../../api/json";
import { segmentsOf, type Value, valueAt, withPart } from "./values";

export interface Draft {
  /** The stored values with the user's changes applied. */
  values: JsonObject;
  /** Only the fields that differ from what is stored. One that was emptied is null. */
  changes: JsonObject;
  set: (path: string, value: Value) => void;
}

export interface Form extends Draft {
  errorAt: (path: string) => string | undefined;
}

/** A field that the person has not touched follows `stored`, which an agent may change meanwhile. */
export function useDraft(stored: JsonObject): Draft {
  const [edits, setEdits] = useState<Record<string, Value>>({});
  const differing = Object.entries(edits).filter(
    ([name, value]) => !isSameJson(value, stored[name]),
  );
  const changes = Object.fromEntries(differing.map(([name, value]) => [name, value ?? null]));

  function set(path: string, value: Value): void {
    const [name = "", ...rest] = segmentsOf(path);
    setEdits((before) => {
      const whole = name in before ? before[name] : stored[name];
      return { ...before, [name]: withPart(whole, rest, value) };
    });
  }

  return { values: withMembers(stored, edits), changes, set };
}

export const FormContext = createContext<Form | null>(null);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error("A field needs a FormDialog around it.");
  return form;
}

export interface FieldState {
  value: Value;
  error: string | undefined;
  set: (value: Value) => void;
}

export function useField(path: string): FieldState {
  const { values, errorAt, set } = useForm();
  return { value: valueAt(values, path), error: errorAt(path), set: (to) => set(path, to) };
}
