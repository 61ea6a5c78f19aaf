import { blocksByKey, isSame } from "./canvas";
import type { Step } from "./history";

export interface Revision {
  revision: number;
  at: string;
  by: string;
  /** Such as "updated if_1 (conditions)". */
  changes: string[];
}

/** The names of the tokens that made a change. */
export interface Authorship {
  latest: string;
  byBlock: ReadonlyMap<string, string>;
}

/** The blocks that a change names, before any words in brackets. */
function keysIn(change: string): string[] {
  const [, subject = ""] = /^\w+ ([^(]*)/.exec(change) ?? [];
  return subject.split("→").map((part) => part.trim().split(".")[0] ?? "");
}

/** `revisions` are those that made the change, newest first. */
export function authorshipOf({ before, after }: Step, revisions: Revision[]): Authorship {
  const latest = revisions[0]?.by ?? "someone else";
  const named = new Map<string, string>();
  for (const { by, changes } of revisions.toReversed()) {
    for (const key of changes.flatMap(keysIn)) named.set(key, by);
  }

  const old = blocksByKey(before);
  const byBlock = new Map<string, string>();
  for (const { key, data } of after.blocks) {
    const isChanged = named.has(key) || !isSame(old.get(key)?.data, data);
    if (isChanged) byBlock.set(key, named.get(key) ?? latest);
  }
  return { latest, byBlock };
}
