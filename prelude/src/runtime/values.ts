// How values cross between C++ and scripts, and how blocks test them.
import { bytesKey, bytesOf } from "../bytes";
import { libraries } from "./libraries";

/** The engine has JSON source text access, which TypeScript's library does not describe. */
interface JsonWithSource {
  parse(
    text: string,
    reviver: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
  rawJSON(text: string): object;
}

const { parse, rawJSON } = JSON as unknown as JsonWithSource;

export function parseBigJson(text: string): unknown {
  return parse(text, (_, value, { source }) => {
    const lostDigits = typeof value === "number" && !Number.isSafeInteger(value);
    return lostDigits && /^-?\d+$/.test(source) ? BigInt(source) : value;
  });
}

export function extendBuiltIns(): void {
  Object.defineProperty(BigInt.prototype, "toJSON", {
    value(this: bigint) {
      return rawJSON(this.toString());
    },
    writable: true,
    configurable: true,
  });

  const typedArrayPrototype: object = Object.getPrototypeOf(Uint8Array.prototype);
  for (const prototype of [typedArrayPrototype, DataView.prototype]) {
    Object.defineProperty(prototype, bytesKey, {
      get(this: ArrayBufferView) {
        return new Uint8Array(this.buffer, this.byteOffset, this.byteLength);
      },
    });
  }
  Object.defineProperty(ArrayBuffer.prototype, bytesKey, {
    get(this: ArrayBuffer) {
      return new Uint8Array(this);
    },
  });
}

export function withBuffers(value: unknown): unknown {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(withBuffers);
  const bytes = bytesOf(value);
  return bytes ? libraries.buffer.Buffer.from(bytes) : value;
}

export function makeBlob(bytes: Uint8Array, type: string): object {
  return new libraries.blob.Blob([bytes], { type });
}

export function makeFile(bytes: Uint8Array, name: string, type: string): object {
  return new libraries.blob.File([bytes], name, { type });
}

/** `fields` alternates names and values. A repeated name gives a list. */
export function makeForm(fields: unknown[]): object {
  const valuesByName = new Map<unknown, unknown[]>();
  for (let index = 0; index < fields.length; index += 2) {
    const values = valuesByName.get(fields[index]) ?? [];
    values.push(fields[index + 1]);
    valuesByName.set(fields[index], values);
  }
  return Object.fromEntries(
    Array.from(valuesByName, ([name, values]) => [name, values.length > 1 ? values : values[0]]),
  );
}

export function getOwn(object: Record<string, unknown>, name: string): unknown {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

/** Empty for what is not iterable, even if it has a `length`. */
export function toArray(
  value: Partial<Iterable<unknown>> | null | undefined,
  countMax = Infinity,
): unknown[] {
  const items: unknown[] = [];
  if (typeof value?.[Symbol.iterator] !== "function") return items;
  for (const item of value as Iterable<unknown>) {
    if (items.push(item) >= countMax) break;
  }
  return items;
}

/** NaN for what is not a date. */
export function toTime(value: string | number | Date): number {
  return new Date(value).getTime();
}

/** Dates, collections and files have no own keys, yet nobody would call them all empty. */
export function isEmpty(value: unknown): boolean {
  if (value == null || value === "") return true;
  if (typeof value !== "object" || value instanceof Date) return false;
  if (value instanceof Map || value instanceof Set) return value.size === 0;
  if (Array.isArray(value)) return value.length === 0;
  return (bytesOf(value) ?? Object.keys(value)).length === 0;
}
