// core-js has a structuredClone too, but its pure build makes Maps and Sets of its own kind.
import { library } from "../linked";
import { microsecondsOf, setMicroseconds } from "../precise-date";
import { tagOf } from "../tag";

type Constructor = new (...args: unknown[]) => object;

const standardErrors = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

function refuse(what: string): never {
  const { DOMException } = library("web");
  throw new DOMException(`${what} could not be cloned`, "DataCloneError");
}

function defineField(target: object, key: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

class Cloner {
  private readonly copies = new Map<object, object>();

  clone(value: unknown): unknown {
    if (typeof value === "function" || typeof value === "symbol") refuse(`A ${typeof value}`);
    if (typeof value !== "object" || value === null) return value;
    const known = this.copies.get(value);
    if (known) return known;

    // The copy is recorded before it is filled, because the value may contain a cycle.
    const copy = this.createCopy(value);
    this.copies.set(value, copy);
    this.fill(copy, value);
    return copy;
  }

  private createCopy(value: object): object {
    if (ArrayBuffer.isView(value)) return this.copyView(value);
    if (value instanceof Error) {
      const Kind = standardErrors.find(({ name }) => name === value.name) ?? Error;
      return Object.assign(new Kind(value.message), { stack: value.stack });
    }
    switch (tagOf(value)) {
      case "Object":
        return {};
      case "Array":
        return new Array((value as unknown[]).length);
      case "Map":
        return new Map();
      case "Set":
        return new Set();
      case "Date":
        return setMicroseconds(new Date(value as Date), microsecondsOf(value as Date));
      case "RegExp":
        return new RegExp(value as RegExp);
      case "ArrayBuffer":
        return (value as ArrayBuffer).slice(0);
      case "BigInt":
      case "Boolean":
      case "Number":
      case "String":
        return Object(value.valueOf());
      case "Blob":
      case "File":
        // These are immutable, so they need no copy.
        return value;
      default:
        return refuse(`A ${tagOf(value)}`);
    }
  }

  private copyView(view: ArrayBufferView): object {
    const View: Constructor = Reflect.get(globalThis, tagOf(view));
    const length = "length" in view ? view.length : view.byteLength;
    return new View(this.clone(view.buffer), view.byteOffset, length);
  }

  private fill(copy: object, value: object): void {
    if (value instanceof Map && copy instanceof Map) {
      for (const [key, item] of value) copy.set(this.clone(key), this.clone(item));
    } else if (value instanceof Set && copy instanceof Set) {
      for (const item of value) copy.add(this.clone(item));
    } else if (value instanceof Error) {
      if ("cause" in value) defineField(copy, "cause", this.clone(value.cause), false);
    } else if (Array.isArray(value) || tagOf(value) === "Object") {
      for (const [key, item] of Object.entries(value)) {
        defineField(copy, key, this.clone(item), true);
      }
    }
  }
}

function structuredClone(value: unknown): unknown {
  return new Cloner().clone(value);
}

export default { structuredClone };
