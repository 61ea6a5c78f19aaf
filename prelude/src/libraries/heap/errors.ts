// An error was written as the nearest of these classes, with its name, message and fields.
import type { Kind } from "./format";

export type ErrorClass = new (argument: never[]) => Error;

const errorClasses = new Set<unknown>([
  AggregateError,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
]) as Set<ErrorClass>;

export function addErrorClass(errorClass: ErrorClass): void {
  errorClasses.add(errorClass);
}

export const errorKind: Kind = {
  name: "Error",
  shape: "fields",
  /** `hidden` names the fields that are not enumerable. */
  create(className: string, ...hidden: string[]) {
    const Class = [...errorClasses].find(({ name }) => name === className);
    const error = Class ? new Class([]) : new Error();
    for (const name of Object.getOwnPropertyNames(error)) Reflect.deleteProperty(error, name);
    for (const name of hidden) {
      Object.defineProperty(error, name, { writable: true, configurable: true });
    }
    return error;
  },
};
