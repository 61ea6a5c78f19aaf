import { bytesOf } from "../../bytes";
import type { Bytes } from "../../host";
import { tagOf } from "../../tag";

/** These commands take key-value pairs from this index on, or one object or Map in their place. */
const pairsStartByCommand = new Map([
  ["mset", 0],
  ["msetnx", 0],
  ["hset", 1],
  ["hmset", 1],
]);

function entriesOf(value: unknown): unknown[][] | undefined {
  if (value instanceof Map) return [...value];
  return tagOf(value) === "Object" ? Object.entries(value as object) : undefined;
}

function spreadPairs(command: string, args: unknown[]): unknown[] {
  const start = pairsStartByCommand.get(command.toLowerCase());
  const entries = start === args.length - 1 ? entriesOf(args[start]) : undefined;
  return entries ? [...args.slice(0, start), ...entries.flat()] : args;
}

function encode(command: string, value: unknown): Bytes {
  const refusal = (what: string) => new TypeError(`${command} cannot take ${what} as an argument`);
  if (value == null) throw refusal(String(value));
  if (typeof value === "function" || typeof value === "symbol") throw refusal(`a ${typeof value}`);
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw refusal("an invalid date");
    return value.toISOString();
  }
  return bytesOf(value) ?? JSON.stringify(value);
}

/** Spreads arrays one level deep, as ioredis does. */
export function encodeArguments(command: string, args: unknown[]): Bytes[] {
  // `flat` would drop the holes of an array, and so shift the arguments after them.
  const flattened = args.flatMap((arg) => (Array.isArray(arg) ? [...arg] : [arg]));
  return spreadPairs(command, flattened).map((value) => encode(command, value));
}
