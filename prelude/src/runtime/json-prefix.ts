// Writes the start of a value's JSON for a recording, without serialising the rest of the value.
import { bytesOf } from "../bytes";

class Writer {
  text = "";
  private readonly ancestors = new Set<object>();

  constructor(private readonly lengthMax: number) {}

  write(value: unknown): void {
    const bytes = bytesOf(value);
    if (bytes) {
      this.text += `"(${bytes.length} ${bytes.length === 1 ? "byte" : "bytes"})"`;
    } else if (typeof value === "string") {
      this.text += JSON.stringify(value.slice(0, this.lengthMax));
    } else if (typeof value !== "object" || value === null || "toJSON" in value) {
      this.text += JSON.stringify(value) ?? "null";
    } else {
      if (this.ancestors.has(value)) throw new TypeError("The value contains itself");
      this.ancestors.add(value);
      if (Array.isArray(value)) this.writeList(value);
      else if (value instanceof Map || value instanceof Set) this.writeCollection(value);
      else this.writeFields(value);
      this.ancestors.delete(value);
    }
  }

  private get isFull(): boolean {
    return this.text.length > this.lengthMax;
  }

  private writeList(items: unknown[]): void {
    this.text += "[";
    for (let index = 0; index < items.length && !this.isFull; index++) {
      if (index > 0) this.text += ",";
      this.write(items[index]);
    }
    this.text += "]";
  }

  private writeCollection(collection: Map<unknown, unknown> | Set<unknown>): void {
    const items = [];
    for (const item of collection) {
      if (items.push(item) > this.lengthMax) break;
    }
    const isKeyedByText =
      collection instanceof Map &&
      items.every((pair) => typeof (pair as [unknown])[0] === "string");
    if (isKeyedByText) this.writeFields(Object.fromEntries(items as [string, unknown][]));
    else this.writeList(items);
  }

  private writeFields(object: object): void {
    let separator = "";
    this.text += "{";
    for (const key of Object.keys(object)) {
      if (this.isFull) break;
      const value: unknown = Reflect.get(object, key);
      if (value === undefined || typeof value === "function" || typeof value === "symbol") continue;
      this.text += `${separator}${JSON.stringify(key)}:`;
      this.write(value);
      separator = ",";
    }
    this.text += "}";
  }
}

const depthMax = 32;

/**
 * Subtracts an estimate of the length of the value's JSON from `budget`. The result is negative if
 * the value does not fit, and -Infinity if it is not plain data.
 */
function remainingBudget(value: unknown, budget: number, depth: number): number {
  if (typeof value === "string") return budget - value.length;
  if (typeof value !== "object" || value === null) return budget - 1;
  if (depth > depthMax) return -Infinity;
  let left = budget - 1;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && left >= 0; index++) {
      left = remainingBudget(value[index], left, depth + 1);
    }
    return left;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return -Infinity;
  for (const key in value) {
    left = remainingBudget((value as Record<string, unknown>)[key], left - key.length, depth + 1);
    if (left < 0) break;
  }
  return left;
}

/** False also where that cannot be told quickly. */
export function isJsonLonger(value: unknown, chars: number): boolean {
  const left = remainingBudget(value, chars, 0);
  return left < 0 && left > -Infinity;
}

/** Only the first `charsMax` characters of the result are sure to match the full JSON. */
export function startOfJson(value: unknown, charsMax: number): string {
  // `JSON.stringify` is many times quicker, but cannot stop early.
  if (remainingBudget(value, charsMax, 0) >= 0) return JSON.stringify(value) ?? "null";
  // A character takes up to two code units.
  const writer = new Writer(2 * charsMax);
  writer.write(value);
  return writer.text;
}

const sampledVariablesMax = 50;
const sampleCharsMax = 200;

/** The same variables give the same text. Its cost does not grow with the length of a list. */
export function sampleVariables(scope: object): string {
  const samples = Object.entries(scope)
    .slice(0, sampledVariablesMax)
    .map(([name, value]) => {
      try {
        return `${name}=${startOfJson(value, sampleCharsMax).slice(0, sampleCharsMax)}`;
      } catch {
        return name;
      }
    });
  return samples.join("\n");
}
