// A value as people see it in a trace. It reads the shadows, so no getter runs again.
import type { Entries, Entry } from "./content";
import { errorKind, isEnumerable } from "./errors";
import { depthMax, isObject } from "./format";

class Shower {
  text = "";
  private readonly ancestors = new Set<object>();

  constructor(
    private readonly entries: Entries,
    private readonly charsMax: number,
  ) {}

  show(value: unknown): void {
    if (!this.isShown(value)) this.add("null");
    else if (isObject(value)) this.showObject(this.entries.get(value) as Entry);
    else if (typeof value === "bigint") this.add(String(value));
    else this.showJson(value);
  }

  private isShown(value: unknown): boolean {
    if (isObject(value)) return this.entries.has(value);
    return value !== undefined && typeof value !== "function" && typeof value !== "symbol";
  }

  private needRoom(chars: number): void {
    if (this.text.length + chars > this.charsMax) throw new RangeError("Too long to show");
  }

  private add(text: string): void {
    this.needRoom(text.length);
    this.text += text;
  }

  private showJson(value: unknown): void {
    if (typeof value === "string") this.needRoom(value.length);
    this.add(JSON.stringify(value));
  }

  private showObject(entry: Entry): void {
    const { object, kind, shadow } = entry;
    if (kind.shape === "state") return this.showJson(object);
    if (kind.shape === "bytes")
      return this.add(`"(${(shadow.values[0] as Uint8Array).length} bytes)"`);
    if (this.ancestors.has(object)) return this.add('"[Circular]"');

    this.ancestors.add(object);
    if (this.ancestors.size > depthMax) throw new RangeError("Too deep to show");
    this.showContainer(entry);
    this.ancestors.delete(object);
  }

  private showContainer(entry: Entry): void {
    const { keys, values } = entry.shadow;
    const { shape } = entry.kind;
    if (shape === "list" || shape === "set") {
      this.showList(shape === "list" ? values : keys, (item) => this.show(item));
    } else if (shape === "fields" || keys.every((key) => typeof key === "string")) {
      this.showFields(entry);
    } else {
      this.showList(keys, (key, at) => this.showList([key, values[at]], (item) => this.show(item)));
    }
  }

  private showList(items: unknown[], showItem: (item: unknown, index: number) => void): void {
    this.add("[");
    items.forEach((item, index) => {
      if (index > 0) this.add(",");
      showItem(item, index);
    });
    this.add("]");
  }

  private showFields({ object, kind, shadow: { keys, values } }: Entry): void {
    let separator = "";
    this.add("{");
    keys.forEach((key, index) => {
      const isHidden = kind === errorKind && !isEnumerable(object, key as string);
      if (isHidden || !this.isShown(values[index])) return;
      this.add(separator);
      this.showJson(key);
      this.add(":");
      this.show(values[index]);
      separator = ",";
    });
    this.add("}");
  }
}

/** Gives null as soon as the text proves too long or too deep. */
export function show(value: unknown, entries: Entries, charsMax: number): string | null {
  const shower = new Shower(entries, charsMax);
  try {
    shower.show(value);
    return shower.text;
  } catch {
    // The capture is made by now, so not even a script's own `toJSON` may fail it.
    return null;
  }
}
