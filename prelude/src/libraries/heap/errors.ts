// An error comes back as the nearest of these classes, with its name, message and fields.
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

const standardFields = ["name", "message", "stack", "cause", "errors"];

export function addErrorClass(errorClass: ErrorClass): void {
  errorClasses.add(errorClass);
}

function classOf(error: Error): { name: string; prototype: Error } {
  return [...errorClasses].find((errorClass) => error instanceof errorClass) ?? Error;
}

export function isEnumerable(object: object, name: string): boolean {
  return Object.prototype.propertyIsEnumerable.call(object, name);
}

function fieldNames(error: Error): string[] {
  const { prototype } = classOf(error);
  const fromSubclass = (["name", "message"] as const).filter(
    (name) => !Object.hasOwn(error, name) && error[name] !== prototype[name],
  );
  const own = Object.getOwnPropertyNames(error).filter(
    (name) => standardFields.includes(name) || isEnumerable(error, name),
  );
  return [...fromSubclass, ...own];
}

export const errorKind: Kind = {
  name: "Error",
  shape: "fields",
  fieldNames,
  argumentsOf(error: Error) {
    const hidden = fieldNames(error).filter((name) => !isEnumerable(error, name));
    return [classOf(error).name, ...hidden];
  },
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
