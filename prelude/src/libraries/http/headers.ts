import { Entries } from "./entries";

export type HeadersInit = Iterable<readonly unknown[]> | Record<string, unknown> | null;

const namePattern = /^[!#$%&'*+.^`|~\w-]+$/;

function toName(name: unknown): string {
  const text = String(name);
  if (!namePattern.test(text)) throw new TypeError(`"${text}" is not a valid header name`);
  return text.toLowerCase();
}

/** The message leaves out the value, which may be a credential. */
function toValue(name: unknown, value: unknown): string {
  const text = String(value).trim();
  if (/[\0\r\n]/.test(text)) {
    throw new TypeError(`The value of the header "${String(name)}" has a line break or a NUL`);
  }
  return text;
}

export class Headers extends Entries<string> {
  readonly #valuesByName = new Map<string, string[]>();

  constructor(init?: HeadersInit) {
    super();
    if (init == null) return;
    if (typeof init !== "object")
      throw new TypeError("Headers must be an object or a list of pairs");
    const pairs = Symbol.iterator in init ? (init as Iterable<unknown[]>) : Object.entries(init);
    for (const pair of pairs) {
      if (pair.length !== 2) throw new TypeError("Each header must be a [name, value] pair");
      this.append(pair[0], pair[1]);
    }
  }

  append(name: unknown, value: unknown): void {
    const key = toName(name);
    this.#valuesByName.set(key, [...(this.#valuesByName.get(key) ?? []), toValue(name, value)]);
  }

  set(name: unknown, value: unknown): void {
    this.#valuesByName.set(toName(name), [toValue(name, value)]);
  }

  get(name: unknown): string | null {
    const key = toName(name);
    return this.#valuesByName.get(key)?.join(key === "cookie" ? "; " : ", ") ?? null;
  }

  getSetCookie(): string[] {
    return [...(this.#valuesByName.get("set-cookie") ?? [])];
  }

  has(name: unknown): boolean {
    return this.#valuesByName.has(toName(name));
  }

  delete(name: unknown): void {
    this.#valuesByName.delete(toName(name));
  }

  *entries(): IterableIterator<[string, string]> {
    for (const name of [...this.#valuesByName.keys()].sort()) {
      const values = name === "set-cookie" ? this.getSetCookie() : [this.get(name) ?? ""];
      for (const value of values) yield [name, value];
    }
  }

  get [Symbol.toStringTag](): string {
    return "Headers";
  }
}
