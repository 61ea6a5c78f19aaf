// Sorts a diff for reading: the settings, then block by block, then the wires.

import type { JsonObject } from "../api/json";
import type { Change } from "../api/types";
import type { Mark } from "../graph/marks";
import { diffLines, type Line, signedLines, splitLines, fieldLines } from "./lines";
import { ADDED, CHANGED, REMOVED } from "./looks";

export interface Hunk {
  place?: string;
  lines: Line[];
}

export interface ChangeGroup {
  title: string;
  /** Only a block's group has a mark. */
  mark?: Mark;
  /** The type of a block that was added or removed. */
  type?: string;
  hunks: Hunk[];
}

export function fieldsOf(sign: Line["sign"], data: JsonObject): Hunk[] {
  return Object.entries(data)
    .filter(([, value]) => value !== null && value !== "")
    .map(([place, value]) => ({ place, lines: fieldLines(sign, value) }));
}

function groupOf(change: Change): ChangeGroup {
  const ofBlock = (title: string, hunk: Hunk): ChangeGroup => ({
    title,
    mark: CHANGED,
    hunks: [hunk],
  });
  switch (change.change) {
    case "block_added":
      return {
        title: change.key,
        mark: ADDED,
        type: change.after.type,
        hunks: fieldsOf("added", change.after.data),
      };
    case "block_removed":
      return {
        title: change.key,
        mark: REMOVED,
        type: change.before.type,
        hunks: fieldsOf("removed", change.before.data),
      };
    case "field_changed":
      return ofBlock(change.key, {
        place: change.field,
        lines: diffLines(change.before, change.after),
      });
    case "edges_reordered":
      return ofBlock(change.key, {
        place: `The order of the wires from ${change.field}`,
        lines: diffLines(change.before, change.after),
      });
    case "script_changed":
      return ofBlock(change.key, {
        place: `${change.field}, line ${change.line}`,
        lines: [
          ...signedLines("removed", splitLines(change.before)),
          ...signedLines("added", splitLines(change.after)),
        ],
      });
    case "setting_changed":
      return {
        title: "Settings",
        hunks: [{ place: change.field, lines: diffLines(change.before, change.after) }],
      };
    case "edge_added":
      return { title: "Wires", hunks: [{ lines: signedLines("added", [change.after]) }] };
    case "edge_removed":
      return { title: "Wires", hunks: [{ lines: signedLines("removed", [change.before]) }] };
  }
}

export function groupChanges(changes: Change[]): ChangeGroup[] {
  const groups = new Map<string, ChangeGroup>();
  for (const group of changes.map(groupOf)) {
    const id = `${group.title} ${group.mark?.label}`;
    const earlier = groups.get(id);
    if (earlier) earlier.hunks.push(...group.hunks);
    else groups.set(id, group);
  }
  return [...groups.values()];
}
