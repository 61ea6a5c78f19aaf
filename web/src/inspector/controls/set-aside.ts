import type { Json } from "../../api/json";
import { useForm } from "../form-context";

export type SetAside = Map<string, Json | undefined>;

/** It outlives the form, which goes away whenever a result or another block is shown. */
const byPlace = new Map<string, SetAside>();

/** What the control at `path` last held in each of its modes, so that going back restores it. */
export function useSetAside(path: string): SetAside {
  const { target, block } = useForm();
  const place = `${target.id}/${block.key}/${path}`;
  const setAside = byPlace.get(place) ?? new Map();
  byPlace.set(place, setAside);
  return setAside;
}
