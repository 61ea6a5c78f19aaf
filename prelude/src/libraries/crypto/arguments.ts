import { bytesOf } from "../../bytes";
import type { Bytes } from "../../host";
import { library } from "../../linked";

export const { Buffer, asBuffer } = library("buffer");

export type Callback<Result> = (error: null, result: Result) => void;

const int32Max = 2 ** 31 - 1;

/** A UTF-8 string is returned unchanged, because the host accepts strings as bytes. */
export function toBytes(value: unknown, name: string, encoding?: string): Bytes {
  if (typeof value === "string") {
    return encoding && Buffer.isEncoding(encoding) ? Buffer.from(value, encoding) : value;
  }
  const bytes = bytesOf(value);
  if (bytes) return bytes;
  const given = value === null ? "null" : typeof value;
  throw new TypeError(`The "${name}" argument must be a string or bytes, but is ${given}`);
}

export function toInteger(value: unknown, name: string, min = 0, max = int32Max): number {
  if (typeof value !== "number") throw new TypeError(`The "${name}" argument must be a number`);
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new RangeError(`"${name}" must be an integer from ${min} to ${max}, but is ${value}`);
  }
  return value;
}

export function toAlgorithm(value: unknown): string {
  if (typeof value === "string") return value.toLowerCase();
  throw new TypeError('The algorithm must be a name such as "sha256"');
}

export function encode(bytes: Uint8Array, encoding?: string): Uint8Array | string {
  const buffer = asBuffer(bytes);
  return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
}

/** Serves Node's callback forms. The work is already done, and only the callback is deferred. */
export function deferCallback<Result>(
  callback: Callback<Result> | undefined,
  result: Result,
): undefined {
  if (typeof callback !== "function") {
    throw new TypeError('The "callback" argument must be a function. Or use the Sync form.');
  }
  void Promise.resolve().then(() => callback(null, result));
}
