import type { Revision } from "../api/types";
import { blocksByKey, isSame } from "./canvas";
import type { Step } from "./history";

/** The names of the tokens that made a change. */
export interface Authorship {
  latest: string;
  byBlock: ReadonlyMap<string, string>;
}

/** `revisions` are those that made the change, newest first. */
export function authorshipOf({ before, after }: Step, revisions: Revision[]): Authorship {
  const latest = revisions[0]?.by ?? "someone else";
  const named = new Map<string, string>();
  for (const { by, blocks = [] } of revisions.toReversed()) {
    for (const key of blocks) named.set(key, by);
  }

  const old = blocksByKey(before);
  const byBlock = new Map<string, string>();
  for (const { key, data } of after.blocks) {
    const isChanged = named.has(key) || !isSame(old.get(key)?.data, data);
    if (isChanged) byBlock.set(key, named.get(key) ?? latest);
  }
  return { latest, byBlock };
}
