import type { Bytes } from "../../host";
import { Body, encodeBody, peek } from "./body";
import { Headers, type HeadersInit } from "./headers";

interface ResponseInit {
  status?: number;
  statusText?: string;
  headers?: HeadersInit;
}

/** The body and URL of a response from the network. `Response` takes these without encoding. */
export class Received {
  constructor(
    readonly content: Bytes | undefined,
    readonly url: string,
    readonly redirected: boolean,
  ) {}
}

export class Response extends Body {
  // These fields are private, as in browsers, so that the URL is left out of JSON. It may hold an
  // API key.
  readonly #status: number;
  readonly #statusText: string;
  readonly #received: Received | undefined;

  static json(data: unknown, init?: ResponseInit): Response {
    const headers = new Headers(init?.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(JSON.stringify(data), { ...init, headers });
  }

  constructor(body?: unknown, init?: ResponseInit) {
    const received = body instanceof Received ? body : undefined;
    const headers = new Headers(init?.headers);
    super(received ? received.content : encodeBody(body, headers), headers);
    this.#status = Number(init?.status ?? 200);
    this.#statusText = String(init?.statusText ?? "");
    this.#received = received;
  }

  get status(): number {
    return this.#status;
  }

  get statusText(): string {
    return this.#statusText;
  }

  get ok(): boolean {
    return this.#status >= 200 && this.#status < 300;
  }

  get url(): string {
    return this.#received?.url ?? "";
  }

  get redirected(): boolean {
    return this.#received?.redirected ?? false;
  }

  clone(): Response {
    return new Response(new Received(this[peek](), this.url, this.redirected), this);
  }

  get [Symbol.toStringTag](): string {
    return "Response";
  }
}
