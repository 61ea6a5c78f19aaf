// A step that a crash cut short may have made an object, as in `results ??= []`, into which a
// parallel step then put finished work. That work must not go with the step's changes.
import { applyEdits } from "./apply";
import type { Change } from "./format";
import type { Reader } from "./read";

interface Orphan {
  /** The outermost new object that holds it. */
  root: object;
  /** The skipped change that would have given that a place. */
  change: Change;
}

export class Orphans {
  private readonly byId = new Map<number, Orphan>();
  private readonly placed = new Set<object>();

  constructor(private readonly reader: Reader) {}

  /** The objects from `firstId` on were made while `skipped` was read. */
  add(skipped: Change[], firstId: number): void {
    const placers = new Map<unknown, Change>();
    for (const change of skipped) {
      for (const value of [...(change.set ?? []), ...(change.append ?? [])]) {
        if (!placers.has(value)) placers.set(value, change);
      }
    }
    // An object is numbered right before those inside it.
    let orphan: Orphan | undefined;
    for (let id = firstId; id < this.reader.objects.length; id++) {
      const root = this.reader.numbered(id).object;
      const change = placers.get(root);
      if (change) orphan = { root, change };
      if (orphan) this.byId.set(id, orphan);
    }
  }

  /** Gives the object its place after all, if it lacks one. */
  adopt(id: number): void {
    const orphan = this.byId.get(id);
    if (!orphan || this.placed.has(orphan.root)) return;
    const { root, change } = orphan;
    this.placed.add(root);
    this.adopt(change.id);

    const pairs = change.set ?? [];
    const set = pairs.flatMap((key, at) =>
      at % 2 === 0 && pairs[at + 1] === root ? [key, root] : [],
    );
    const append = change.append?.filter((item) => item === root);
    const { object, kind } = this.reader.numbered(change.id);
    applyEdits(object, kind, { set, append });
  }
}
