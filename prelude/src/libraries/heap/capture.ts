// One capture: writes the output, then what has changed in every known object within reach.
import { findDifference, readContent, replaceRest, unchanged } from "./content";
import type { Content, Entries, Entry } from "./content";
import { diff } from "./diff";
import { isObject } from "./format";
import { describeUnreadable, explain, Refusal, type Roots } from "./refusal";
import { Writer } from "./write";

interface Update {
  entry: Entry;
  start: number;
  rest: Content;
}

interface Captured {
  outputText: string;
  changesText: string;
  isPlainJson: boolean;
  addedCount: number;
}

export class Capture {
  private readonly writer: Writer;
  /** A queue, since known objects can form a chain of any length. */
  private readonly reached: Entry[] = [];
  /** Held back until nothing can fail. */
  private readonly updates: Update[] = [];
  private variableNames?: Map<unknown, unknown>;

  constructor(
    private readonly entries: Entries,
    private readonly roots: Roots,
    firstId: number,
    private readonly visit: number,
    private readonly strict: boolean,
  ) {
    this.writer = new Writer(entries, firstId, visit, strict, (known) => this.reach(known));
  }

  run(): Captured {
    try {
      const captured = this.write();
      for (const { entry, start, rest } of this.updates) replaceRest(entry.shadow, start, rest);
      return captured;
    } catch (error) {
      const thrown = error instanceof Refusal ? explain(error, this.roots, this.entries) : error;
      for (const { object } of this.writer.added) this.entries.delete(object);
      throw thrown;
    }
  }

  private write(): Captured {
    const { scope, output, input, params } = this.roots;
    // The scope goes first, so that a change which names a variable finds it assigned.
    this.reachAll([scope, input, params]);
    const outputText = this.writer.write(output);
    const isPlainJson = !this.writer.hasMarker;

    const changes: string[] = [];
    for (const entry of this.reached) {
      const update = this.compare(entry);
      if (!update) continue;
      this.updates.push(update);
      const edits = this.writer.writeEdits(entry, diff(entry, update.start, update.rest));
      if (edits) changes.push(`{"id":${entry.id}${this.writeName(entry)}${edits}}`);
    }
    const changesText = changes.length > 0 ? `[${changes.join()}]` : "";
    return { outputText, changesText, isPlainJson, addedCount: this.writer.added.length };
  }

  private reach(entry: Entry): void {
    if (entry.visit === this.visit) return;
    entry.visit = this.visit;
    this.reached.push(entry);
  }

  private reachAll(values: unknown[], count = Infinity): void {
    const end = Math.min(count, values.length);
    for (let index = 0; index < end; index++) {
      const value = values[index];
      const entry = isObject(value) && this.entries.get(value);
      if (entry) this.reach(entry);
    }
  }

  /** Also queues the known objects that this one holds now. */
  private compare(entry: Entry): Update | undefined {
    const update = this.findUpdate(entry);
    this.reachAll(entry.shadow.keys, update?.start);
    this.reachAll(entry.shadow.values, update?.start);
    if (update) {
      this.reachAll(update.rest.keys);
      this.reachAll(update.rest.values);
    }
    return update;
  }

  private findUpdate(entry: Entry): Update | undefined {
    try {
      const start = findDifference(entry);
      if (start === unchanged) return undefined;
      return { entry, start, rest: readContent(entry.object, entry.kind, start) };
    } catch (error) {
      if (this.strict && !entry.isExcused) {
        throw new Refusal(entry.object, [], describeUnreadable(error));
      }
      entry.isExcused = true;
      return undefined;
    }
  }

  private writeName({ object }: Entry): string {
    this.variableNames ??= this.nameVariables();
    const name = this.variableNames.get(object);
    return name === undefined ? "" : `,"name":${JSON.stringify(name)}`;
  }

  /** Of several names for one object, one that it had before this step is best. */
  private nameVariables(): Map<unknown, unknown> {
    const scope = this.reached[0] as Entry;
    const before = new Map(scope.shadow.keys.map((name, at) => [name, scope.shadow.values[at]]));
    const { keys, values } = readContent(scope.object, scope.kind);
    const names = new Map<unknown, unknown>();
    values.forEach((value, at) => {
      const best = names.get(value);
      const isBetter = before.get(keys[at]) === value && before.get(best) !== value;
      if (best === undefined || isBetter) names.set(value, keys[at]);
    });
    return names;
  }
}
