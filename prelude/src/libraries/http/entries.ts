/** The iteration methods that `Headers` and `FormData` share. */
export abstract class Entries<Value> {
  abstract entries(): IterableIterator<[string, Value]>;

  [Symbol.iterator](): IterableIterator<[string, Value]> {
    return this.entries();
  }

  *keys(): IterableIterator<string> {
    for (const [name] of this) yield name;
  }

  *values(): IterableIterator<Value> {
    for (const [, value] of this) yield value;
  }

  forEach(visit: (value: Value, name: string, owner: this) => void, thisArg?: unknown): void {
    for (const [name, value] of this) visit.call(thisArg, value, name, this);
  }
}
