import { host } from "../../linked";
import {
  asBuffer,
  deferCallback,
  toAlgorithm,
  toBytes,
  toInteger,
  type Callback,
} from "./arguments";

interface ScryptOptions {
  N?: number;
  cost?: number;
  r?: number;
  blockSize?: number;
  p?: number;
  parallelization?: number;
}

export function pbkdf2Sync(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  keylen: unknown,
  digest: unknown,
): Uint8Array {
  const key = host.pbkdf2(
    toAlgorithm(digest),
    toBytes(password, "password"),
    toBytes(salt, "salt"),
    toInteger(iterations, "iterations", 1),
    toInteger(keylen, "keylen"),
  );
  return asBuffer(key);
}

export function pbkdf2(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  keylen: unknown,
  digest: unknown,
  callback?: Callback<Uint8Array>,
): void {
  deferCallback(callback, pbkdf2Sync(password, salt, iterations, keylen, digest));
}

export function scryptSync(
  password: unknown,
  salt: unknown,
  keylen: unknown,
  options: ScryptOptions = {},
): Uint8Array {
  const key = host.scrypt(
    toBytes(password, "password"),
    toBytes(salt, "salt"),
    toInteger(keylen, "keylen"),
    toInteger(options.N ?? options.cost ?? 16384, "cost", 2),
    toInteger(options.r ?? options.blockSize ?? 8, "blockSize", 1),
    toInteger(options.p ?? options.parallelization ?? 1, "parallelization", 1),
  );
  return asBuffer(key);
}

export function scrypt(
  password: unknown,
  salt: unknown,
  keylen: unknown,
  options?: ScryptOptions | Callback<Uint8Array>,
  callback?: Callback<Uint8Array>,
): void {
  if (typeof options === "function") deferCallback(options, scryptSync(password, salt, keylen));
  else deferCallback(callback, scryptSync(password, salt, keylen, options));
}
