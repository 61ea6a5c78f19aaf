// Turns values and edits into the journal's text, and numbers the objects that are new.
import { readContent, unreadable, type Content, type Entries, type Entry } from "./content";
import { depthMax, hole, isObject, type Edits, type Kind } from "./format";
import { arrayKind, kindOf, objectKind } from "./kinds";
import { describeClass, describeUnreadable, Refusal, tooDeep, unkeepable } from "./refusal";

/** JSON.parse moves integer keys to the front, and only a proxy can have them elsewhere. */
function canStandInline(names: string[]): boolean {
  if (names.includes("$")) return false;
  if (!names.some((name) => name.charAt(0) <= "9")) return true;
  const parsed = Object.keys(Object.fromEntries(names.map((name) => [name, 0])));
  return parsed.every((name, index) => name === names[index]);
}

/** Serves one capture. */
export class Writer {
  /** Already in `entries`, from which a capture that fails must take them out. */
  readonly added: Entry[] = [];
  hasMarker = false;
  /** The object whose edits are being written. Without one, it is the output. */
  private holder?: Entry;
  /** The keys that lead from there to the value being written. */
  private readonly path: unknown[] = [];

  constructor(
    private readonly entries: Entries,
    private readonly firstId: number,
    private readonly visit: number,
    private readonly strict: boolean,
    private readonly reach: (known: Entry) => void,
  ) {}

  write(value: unknown): string {
    switch (typeof value) {
      case "string":
      case "boolean":
        return JSON.stringify(value);
      case "number":
        if (Object.is(value, -0)) return this.marker("-0");
        return Number.isFinite(value) ? String(value) : this.marker(String(value));
      case "undefined":
        return this.marker("undefined");
      case "bigint":
        return this.marker("BigInt", `,"new":["${value}"]`);
      case "function":
        return this.refuse(value, unkeepable("a function"));
      case "symbol":
        if (value === hole) return this.marker("hole");
        return this.refuse(
          value,
          value === unreadable ? describeUnreadable() : unkeepable("a symbol"),
        );
      default:
        return isObject(value) ? this.writeObject(value) : "null";
    }
  }

  /** Gives the members of a `Change` that hold the edits, each after a comma. */
  writeEdits(holder: Entry, edits: Edits): string {
    this.holder = holder;
    const { set, append, splice, state, bytes } = edits;
    let text = "";
    if (edits.delete?.length) text += `,"delete":${this.writeItems(edits.delete)}`;
    if (set?.length) text += `,"set":${this.writePairs(set)}`;
    if (append?.length) {
      const start = holder.kind.shape === "list" ? holder.shadow.values.length : undefined;
      text += `,"append":${this.writeItems(append, start)}`;
    }
    if (splice) {
      const insert = this.writeItems(splice.insert, splice.at);
      text += `,"splice":{"at":${splice.at},"remove":${splice.remove},"insert":${insert}}`;
    }
    if (state) text += `,"state":${this.writeItems(state)}`;
    if (bytes) text += `,"bytes":${JSON.stringify(bytes)}`;
    return text;
  }

  private marker(name: string | number, members = ""): string {
    this.hasMarker = true;
    return `{"$":${JSON.stringify(name)}${members}}`;
  }

  private writeObject(object: object): string {
    const known = this.entries.get(object);
    if (known) {
      this.reach(known);
      return this.marker(known.id);
    }

    const parts = takeApart(object);
    if (typeof parts === "string") return this.refuse(object, parts);
    const { kind, args, shadow } = parts;
    const depth = this.path.length + (this.holder ? 0 : 1);
    const nests = kind.shape !== "state" && kind.shape !== "bytes";
    if (nests && depth > depthMax) return this.refuse(object, tooDeep);

    const id = this.firstId + this.added.length;
    const entry = { id, object, kind, shadow, visit: this.visit, isExcused: false };
    this.entries.set(object, entry);
    this.added.push(entry);

    if (kind === arrayKind) return this.writeItems(shadow.values, 0);
    if (kind === objectKind && canStandInline(shadow.keys as string[])) {
      return this.writeFields(shadow);
    }
    const creation = args ? `,"new":${this.writeItems(args)}` : "";
    return this.marker(kind.name, creation + this.writeContent(kind, shadow));
  }

  private writeContent({ shape }: Kind, { keys, values }: Content): string {
    if (shape === "bytes") return "";
    if (shape === "state") return `,"has":${this.writeItems(values)}`;
    if (shape === "set") return `,"has":${this.writeItems(keys)}`;
    return `,"has":${this.writePairs(keys.flatMap((key, index) => [key, values[index]]))}`;
  }

  private writeAt(key: unknown, value: unknown): string {
    this.path.push(key);
    const text = this.write(value);
    this.path.pop();
    return text;
  }

  private writeFields({ keys, values }: Content): string {
    const fields = keys.map((key, at) => `${JSON.stringify(key)}:${this.writeAt(key, values[at])}`);
    return `{${fields.join()}}`;
  }

  /** `start` is the index of the first item, if they have indexes. */
  private writeItems(items: unknown[], start?: number): string {
    const texts = items.map((item, at) =>
      this.writeAt(start === undefined ? item : start + at, item),
    );
    return `[${texts.join()}]`;
  }

  private writePairs(pairs: unknown[]): string {
    return `[${pairs.map((item, at) => this.writeAt(pairs[at - (at % 2)], item)).join()}]`;
  }

  private refuse(value: unknown, problem: string): string {
    if (this.strict && !this.hasOnlyMoved(value)) {
      throw new Refusal(this.holder?.object, this.path, problem);
    }
    return this.marker("undefined");
  }

  /** What an earlier capture let pass is written again when its neighbours move. */
  private hasOnlyMoved(value: unknown): boolean {
    if (!this.holder || this.path.length !== 1) return false;
    const { keys, values } = this.holder.shadow;
    if (this.holder.kind.shape === "list") return values.includes(value);
    const index = keys.indexOf(this.path[0]);
    return index >= 0 && (keys[index] === value || values[index] === value);
  }
}

/** Gives the problem instead, if there is one. */
function takeApart(object: object): { kind: Kind; args?: unknown[]; shadow: Content } | string {
  try {
    const kind = kindOf(object);
    if (!kind) return unkeepable(describeClass(object));
    return { kind, shadow: readContent(object, kind), args: kind.argumentsOf?.(object) };
  } catch (error) {
    return describeUnreadable(error);
  }
}
