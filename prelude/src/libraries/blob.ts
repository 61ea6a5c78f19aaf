import { bytesKey, bytesOf, joinBytes, mediaTypeKey } from "../bytes";
import { host } from "../linked";

interface BlobOptions {
  type?: unknown;
  lastModified?: unknown;
}

/** As in browsers, a type that is not valid in a header becomes empty. */
function normalizeType(type: unknown): string {
  const text = String(type ?? "");
  return /^[ -~]*$/.test(text) ? text.toLowerCase() : "";
}

export class Blob {
  readonly #bytes: Uint8Array<ArrayBuffer>;
  readonly #type: string;

  constructor(parts: Iterable<unknown> = [], options?: BlobOptions) {
    if (typeof parts !== "object") throw new TypeError("The parts of a Blob must be in an array");
    const toBytes = (part: unknown) => bytesOf(part) ?? host.encodeUtf8(String(part));
    this.#bytes = joinBytes([...parts].map(toBytes));
    this.#type = normalizeType(options?.type);
  }

  get size(): number {
    return this.#bytes.length;
  }

  get type(): string {
    return this.#type;
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async bytes(): Promise<Uint8Array> {
    return this.#bytes.slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return this.#bytes.slice().buffer;
  }

  async text(): Promise<string> {
    return host.decodeText(this.#bytes, "utf-8", false).replace(/^\uFEFF/, "");
  }

  /**
   * Browsers have no such method. Without it, an upload would show as `{}` in traces and replies.
   */
  toJSON(): object {
    return { type: this.type, size: this.size };
  }

  get [bytesKey](): Uint8Array {
    return this.#bytes;
  }

  get [mediaTypeKey](): string {
    return this.#type;
  }

  get [Symbol.toStringTag](): string {
    return "Blob";
  }
}

export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(parts: Iterable<unknown>, name: unknown, options?: BlobOptions) {
    if (name === undefined) throw new TypeError("A File needs its parts and a name");
    super(parts, options);
    this.#name = String(name);
    this.#lastModified = Number(options?.lastModified ?? Date.now());
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }

  override toJSON(): object {
    return { name: this.name, ...super.toJSON() };
  }

  override get [Symbol.toStringTag](): string {
    return "File";
  }
}

export default { Blob, File };
