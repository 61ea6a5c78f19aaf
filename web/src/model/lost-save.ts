import type { Declarations } from "../api/types";
import { blocksByKey, type Canvas, isSame } from "./canvas";
import { isDraft, renamer, type Renames } from "./keys";
import { merge } from "./merge";
import { differ } from "./ops";

/** Finds the keys that the server gave to the draft blocks in `sent`, by type and position. */
function matchDrafts(base: Canvas, sent: Canvas, current: Canvas): Renames {
  const old = blocksByKey(base);
  const added = new Set(current.blocks.filter(({ key }) => !old.has(key)));
  const renames = new Map<string, string>();
  for (const draft of sent.blocks.filter(isDraft)) {
    const match = [...added].find(
      ({ type, position }) => type === draft.type && isSame(position, draft.position),
    );
    if (!match) continue;
    added.delete(match);
    renames.set(draft.key, match.key);
  }
  return renames;
}

/**
 * Works out what became of a save that got no reply, from the canvas that the server has now. To
 * send it again blindly could add each new block twice.
 */
export function inferSaveOutcome(
  { base, sent, current }: { base: Canvas; sent: Canvas; current: Canvas },
  declarations: Declarations,
): { renames: Renames; hasArrived: boolean } {
  const renames = matchDrafts(base, sent, current);
  const rename = renamer(renames, declarations);
  const theirs = rename(current);
  const again = merge({ base, mine: rename(sent), theirs }, declarations).canvas;
  return { renames, hasArrived: !differ(theirs, again) };
}
