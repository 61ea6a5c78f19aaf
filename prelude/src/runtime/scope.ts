import type { RunId } from "../host";
import { helperNames, sharedNames, standardNames } from "../names";
import { helpers, sharedGlobals } from "./helpers";

export const runKey = Symbol("run");

/** The global object of one run. It holds the run's variables, and inherits the supplied names. */
export interface Scope {
  [runKey]: RunId;
  [key: symbol]: unknown;
}

/** Assigning to a supplied name makes a variable, which hides it from that run alone. */
function supply(prototype: object, name: string, get: (this: Scope) => unknown): void {
  Object.defineProperty(prototype, name, {
    get,
    set(this: Scope, value: unknown) {
      const variable = { value, writable: true, enumerable: true, configurable: true };
      Object.defineProperty(this, name, variable);
    },
  });
}

/**
 * The prototype inherits nothing, so that `constructor` and `__proto__` are names like any other.
 */
export function makeScopePrototype(): object {
  const prototype: object = Object.create(null);
  for (const name of standardNames) {
    const value: unknown = Reflect.get(globalThis, name);
    supply(prototype, name, () => value);
  }
  for (const name of sharedNames) {
    supply(prototype, name, sharedGlobals[name]);
  }
  for (const name of helperNames) {
    const make = helpers[name];
    supply(prototype, name, function () {
      return make(this[runKey], this);
    });
  }
  return Object.freeze(prototype);
}
