import { joinBytes } from "../../bytes";
import type { Bytes } from "../../host";
import { host } from "../../linked";
import { encode, toAlgorithm, toBytes } from "./arguments";

/** Copies bytes, because the caller may reuse its buffer before it asks for the digest. */
function snapshot(data: Bytes): Bytes {
  return typeof data === "string" ? data : new Uint8Array(data);
}

function join(parts: Bytes[]): Bytes {
  if (parts.length <= 1) return parts[0] ?? "";
  return joinBytes(parts.map((part) => (typeof part === "string" ? host.encodeUtf8(part) : part)));
}

/** Serves as Node's `Hash` and `Hmac`. It buffers the input, since the host digests in one call. */
class Hash {
  readonly #compute: (data: Bytes) => Uint8Array;
  #parts: Bytes[] | undefined;

  constructor(compute: (data: Bytes) => Uint8Array, parts: Bytes[] = []) {
    this.#compute = compute;
    this.#parts = parts;
  }

  update(data: unknown, encoding?: string): this {
    this.#openParts().push(snapshot(toBytes(data, "data", encoding)));
    return this;
  }

  copy(): Hash {
    return new Hash(this.#compute, [...this.#openParts()]);
  }

  digest(encoding?: string): Uint8Array | string {
    const data = join(this.#openParts());
    this.#parts = undefined;
    return encode(this.#compute(data), encoding);
  }

  #openParts(): Bytes[] {
    if (!this.#parts) throw new Error("Digest already called");
    return this.#parts;
  }
}

export function createHash(algorithm: unknown): Hash {
  const name = toAlgorithm(algorithm);
  return new Hash((data) => host.digest(name, data));
}

export function createHmac(
  algorithm: unknown,
  key: unknown,
  options?: { encoding?: string },
): Hash {
  const name = toAlgorithm(algorithm);
  const secret = snapshot(toBytes(key, "key", options?.encoding));
  return new Hash((data) => host.hmac(name, secret, data));
}

export function hash(algorithm: unknown, data: unknown, encoding = "hex"): Uint8Array | string {
  return encode(host.digest(toAlgorithm(algorithm), toBytes(data, "data")), encoding);
}

export function timingSafeEqual(left: unknown, right: unknown): boolean {
  const [first, second] = [toBytes(left, "buf1"), toBytes(right, "buf2")];
  if (typeof first === "string" || typeof second === "string") {
    throw new TypeError("timingSafeEqual compares bytes. Wrap text in Buffer.from().");
  }
  if (first.length !== second.length) {
    throw new RangeError("Input buffers must have the same byte length");
  }
  return host.timingSafeEqual(first, second);
}

/** The one method of Web Crypto's `subtle` that Easel has. */
export const subtle = Object.freeze({
  async digest(algorithm: string | { name: string }, data: unknown): Promise<ArrayBuffer> {
    const name = toAlgorithm(typeof algorithm === "object" ? algorithm.name : algorithm);
    return new Uint8Array(host.digest(name.replace(/^sha-/, "sha"), toBytes(data, "data"))).buffer;
  },
});
