// Records a durable run's values and the changes in them, and brings them back after a crash.
import { applyEdits } from "./apply";
import { Capture } from "./capture";
import { readContent, type Content, type Entries } from "./content";
import { addErrorClass, type ErrorClass } from "./errors";
import { isObject, type Change } from "./format";
import { kindOf, scopeKind } from "./kinds";
import { Orphans } from "./orphans";
import { Reader, type Numbered } from "./read";
import { show } from "./show";

/** One run's objects. Any restores come first, then `resume`, then captures. */
class Heap {
  private readonly entries: Entries = new WeakMap();
  private nextId = 0;
  private visits = 0;
  /** Holds every restored object, until `resume`. */
  private reader?: Reader;
  private orphans?: Orphans;
  /** For each restore, the changes that it did not make. */
  private skipped: Change[][] = [];

  constructor(private readonly scope: object) {
    // With an empty shadow, the first capture writes the variables that exist already.
    this.know({ object: scope, kind: scopeKind }, { keys: [], values: [] });
  }

  /** The last text is undefined if the first is plain JSON, and null if it would be too long. */
  capture(
    output: unknown,
    input: unknown,
    params: unknown,
    strict: boolean,
    shownCharsMax: number,
  ): [string, string, string | null | undefined] {
    if (this.reader) throw new Error("A restored heap must be resumed before it captures");
    const roots = { scope: this.scope, output, input, params };
    const capture = new Capture(this.entries, roots, this.nextId, ++this.visits, strict);
    const { outputText, changesText, isPlainJson, addedCount } = capture.run();
    this.nextId += addedCount;

    const charsMax = shownCharsMax + 2 * (outputText.length + changesText.length);
    return [
      outputText,
      changesText,
      isPlainJson ? undefined : show(output, this.entries, charsMax),
    ];
  }

  /** Creates the objects of an earlier capture, and with `applies` makes its changes too. */
  restore(outputText: string, changesText: string, applies: boolean): unknown {
    const reader = (this.reader ??= new Reader({ object: this.scope, kind: scopeKind }));
    const output = reader.readValue(outputText);
    const orphans = (this.orphans ??= new Orphans(reader));
    const firstId = reader.objects.length;
    const changes = reader.readChanges(changesText);
    this.skipped.push(applies ? [] : changes);
    if (!applies) orphans.add(changes, firstId);
    for (const change of applies ? changes : []) {
      orphans.adopt(change.id);
      const { object, kind } = reader.numbered(change.id);
      applyEdits(object, kind, change);
    }
    return output;
  }

  /** Comes between the restores where the run was recovered before: what it dropped then stays so. */
  restart(): void {
    this.orphans = undefined;
  }

  resume(): void {
    if (!this.reader) return;
    this.nextId = 0;
    for (const numbered of this.reader.objects) {
      this.know(numbered, readContent(numbered.object, numbered.kind));
    }
    this.reader = undefined;
    this.orphans = undefined;
    this.skipped = [];
  }

  /** Makes the changes that the index-th restore skipped, on what the variables hold now. */
  reapply(index: number): void {
    const changes = this.skipped[index];
    if (!this.reader || !changes) throw new Error(`There is no restore ${index} to reapply`);
    for (const change of changes) {
      const { object, kind } = this.reader.numbered(change.id);
      const held = this.variable(change.name);
      applyEdits(isObject(held) && kindOf(held) === kind ? held : object, kind, change);
    }
  }

  private variable(name: string | undefined): unknown {
    const exists = name !== undefined && Object.hasOwn(this.scope, name);
    return exists ? Reflect.get(this.scope, name) : undefined;
  }

  private know({ object, kind }: Numbered, shadow: Content): void {
    const id = this.nextId++;
    this.entries.set(object, { id, object, kind, shadow, visit: 0, isExcused: false });
  }
}

/** `ValidationError` belongs to the runtime, which a library cannot import. */
function makeHeap(scope: object, ValidationError: ErrorClass): Heap {
  addErrorClass(ValidationError);
  return new Heap(scope);
}

export default { makeHeap };
