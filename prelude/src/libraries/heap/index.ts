// Reads the values in a journal of store format 6. That format captured each step's output and the
// changes that the step made to the run's objects.
import { applyEdits } from "./apply";
import { addErrorClass, type ErrorClass } from "./errors";
import { isObject, type Change } from "./format";
import { kindOf } from "./kinds";
import { Orphans } from "./orphans";
import { Reader } from "./read";

/** One run's objects. Captures must be restored in the journal's order, and none left out. */
class Heap {
  private readonly reader: Reader;
  private orphans: Orphans;
  /** For each restore, the changes that it did not make. */
  private readonly skipped: Change[][] = [];

  constructor(private readonly scope: object) {
    this.reader = new Reader(scope);
    this.orphans = new Orphans(this.reader);
  }

  /** Creates a capture's objects, and with `applies` makes its changes too. Returns its output. */
  restore(outputText: string, changesText: string, applies: boolean): unknown {
    const output = this.reader.readValue(outputText);
    const firstId = this.reader.objects.length;
    const changes = this.reader.readChanges(changesText);
    this.skipped.push(applies ? [] : changes);
    if (applies) changes.forEach((change) => this.apply(change));
    else this.orphans.add(changes, firstId);
    return output;
  }

  /** Comes between the restores where the run was recovered before: what it dropped then stays so. */
  restart(): void {
    this.orphans = new Orphans(this.reader);
  }

  /** Makes the changes that the index-th restore skipped, on what the variables hold now. */
  reapply(index: number): void {
    const changes = this.skipped[index];
    if (!changes) throw new Error(`There is no restore ${index} to reapply`);
    for (const change of changes) {
      const { object, kind } = this.reader.numbered(change.id);
      const held = this.variable(change.name);
      applyEdits(isObject(held) && kindOf(held) === kind ? held : object, kind, change);
    }
  }

  private apply(change: Change): void {
    this.orphans.adopt(change.id);
    const { object, kind } = this.reader.numbered(change.id);
    applyEdits(object, kind, change);
  }

  private variable(name: string | undefined): unknown {
    const exists = name !== undefined && Object.hasOwn(this.scope, name);
    return exists ? Reflect.get(this.scope, name) : undefined;
  }
}

/** `ValidationError` belongs to the runtime, which a library cannot import. */
function makeHeap(scope: object, ValidationError: ErrorClass): Heap {
  addErrorClass(ValidationError);
  return new Heap(scope);
}

export default { makeHeap };
