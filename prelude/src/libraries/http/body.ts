import { bytesOf, mediaTypeOf } from "../../bytes";
import type { Bytes } from "../../host";
import { host, library } from "../../linked";
import { tagOf } from "../../tag";
import type { Blob } from "../blob";
import { decodeAs } from "./charset";
import { encodeMultipart, FormData } from "./form-data";
import type { Headers } from "./headers";

export const formType = "application/x-www-form-urlencoded";
export const multipartType = "multipart/form-data";

export function isPlainData(value: unknown): value is object {
  return Array.isArray(value) || tagOf(value) === "Object";
}

export function refuseBody(value: unknown): never {
  const kind = typeof value === "function" ? "function" : tagOf(value);
  throw new TypeError(
    `A body cannot be made of this ${kind}. Give a list, a plain object, text or bytes.`,
  );
}

function encode(value: unknown): { content: Bytes; type?: string } {
  const bytes = bytesOf(value);
  if (bytes) return { content: new Uint8Array(bytes), type: mediaTypeOf(value) };
  if (value instanceof FormData) return encodeMultipart(value);
  if (tagOf(value) === "URLSearchParams") {
    return { content: String(value), type: `${formType};charset=UTF-8` };
  }
  const content = String(value);
  if (typeof value === "object" && content === `[object ${tagOf(value)}]`) {
    throw new TypeError("An object cannot be a body as it is. Use JSON.stringify().");
  }
  return { content, type: "text/plain;charset=UTF-8" };
}

/** Returns the content to send, and sets `content-type` in `headers` if they have none. */
export function encodeBody(value: unknown, headers: Headers): Bytes | undefined {
  if (value == null) return undefined;
  const { content, type } = encode(value);
  // A multipart type is useless without the boundary, which the caller cannot know.
  const lacksBoundary = value instanceof FormData && headers.get("content-type") === multipartType;
  if (type && (lacksBoundary || !headers.has("content-type"))) headers.set("content-type", type);
  return content;
}

/** Lets `fetch` and `clone` see a body without using it up. */
export const peek = Symbol("peek");

/** The base class of `Request` and `Response`. The whole body is in memory, so it has no stream. */
export class Body {
  readonly #content: Bytes | undefined;
  readonly #headers: Headers;
  #used = false;

  constructor(content: Bytes | undefined, headers: Headers) {
    this.#content = content;
    this.#headers = headers;
  }

  get headers(): Headers {
    return this.#headers;
  }

  get bodyUsed(): boolean {
    return this.#used;
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(this.#take());
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return new Uint8Array(this.#take()).buffer;
  }

  async blob(): Promise<Blob> {
    const { Blob } = library("blob");
    return new Blob([this.#take()], { type: this.#headers.get("content-type") });
  }

  async text(): Promise<string> {
    // A body that was given as text is UTF-8, whatever its header says.
    const type = typeof this.#content === "string" ? null : this.#headers.get("content-type");
    return decodeAs(type, this.#take());
  }

  async json(): Promise<unknown> {
    return host.parseJson(await this.text());
  }

  [peek](): Bytes | undefined {
    if (this.#used) throw new TypeError("The body has already been read");
    return this.#content;
  }

  #take(): Uint8Array {
    const content = this[peek]();
    this.#used = content !== undefined;
    return typeof content === "object" ? content : host.encodeUtf8(content ?? "");
  }
}
