import { bytesOf } from "../bytes";
import { tagOf } from "../tag";

const depthMax = 16;

/** An object is written once for each path to it, so without a limit the text could be huge. */
const valuesMax = 10_000;

/** Writes plain data as JSON, and a short description of any other value. */
class Formatter {
  private readonly ancestors: object[] = [];
  private valuesLeft = valuesMax;

  format(value: unknown): string {
    this.valuesLeft--;
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "function") return `[Function ${value.name || "anonymous"}]`;
    if (typeof value !== "object" || value === null) return String(value);
    if (this.ancestors.includes(value)) return "[Circular]";
    if (this.ancestors.length === depthMax) return `[${tagOf(value)}]`;

    this.ancestors.push(value);
    try {
      return this.formatObject(value);
    } catch {
      return "[Unreadable]";
    } finally {
      this.ancestors.pop();
    }
  }

  private formatObject(value: object): string {
    if (Array.isArray(value)) return `[${this.join(value, (item) => this.format(item))}]`;
    if (value instanceof Error) {
      const cause = value.cause === undefined ? "" : ` (cause: ${this.format(value.cause)})`;
      return `${String(value)}${cause}`;
    }
    if (value instanceof RegExp) return String(value);

    const bytes = bytesOf(value);
    if (bytes) return `[${tagOf(value)} of ${bytes.length} bytes]`;
    if ("toJSON" in value && typeof value.toJSON === "function") return this.format(value.toJSON());
    if (value instanceof Promise) return "[Promise]";
    if ("entries" in value && Symbol.iterator in value) {
      return `${tagOf(value)} ${this.format(Array.from(value as Iterable<unknown>))}`;
    }
    const formatField = (key: string) =>
      `${JSON.stringify(key)}:${this.format(Reflect.get(value, key))}`;
    return `{${this.join(Object.keys(value), formatField)}}`;
  }

  private join<Item>(items: Item[], formatItem: (item: Item) => string): string {
    const parts: string[] = [];
    for (const item of items) {
      if (this.valuesLeft <= 0) {
        parts.push(`... ${items.length - parts.length} more`);
        break;
      }
      parts.push(formatItem(item));
    }
    return parts.join(",");
  }
}

/** Formats any value for the log, and never throws. */
export function formatLog(value: unknown): string {
  return typeof value === "string" ? value : new Formatter().format(value);
}
