import { AbortSignal } from "./abort";
import { Body, encodeBody, peek } from "./body";
import { Headers, type HeadersInit } from "./headers";

export interface RequestInit {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  redirect?: string;
  signal?: AbortSignal | null;
  /** This option is not in the Fetch standard. */
  timeoutMs?: number;
}

const redirectModes = ["follow", "manual", "error"];

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly redirect: string;
  readonly signal: AbortSignal;
  readonly timeoutMs: number | undefined;

  constructor(target: unknown, init?: RequestInit | null) {
    const original = target instanceof Request ? target : undefined;
    const headers = new Headers(init?.headers ?? original?.headers);
    super(encodeBody(init?.body, headers) ?? original?.[peek](), headers);
    this.url = original?.url ?? String(target);
    this.method = String(init?.method ?? original?.method ?? "GET").toUpperCase();
    this.redirect = init?.redirect ?? original?.redirect ?? "follow";
    this.signal = init?.signal ?? original?.signal ?? new AbortSignal();
    this.timeoutMs = init?.timeoutMs ?? original?.timeoutMs;

    if (!/^[A-Z-]+$/.test(this.method)) {
      throw new TypeError(`"${this.method}" is not an HTTP method`);
    }
    if (this[peek]() !== undefined && (this.method === "GET" || this.method === "HEAD")) {
      throw new TypeError(`A ${this.method} request cannot have a body`);
    }
    if (!redirectModes.includes(this.redirect)) {
      throw new TypeError(`redirect must be one of: ${redirectModes.join(", ")}`);
    }
  }

  clone(): Request {
    return new Request(this);
  }

  get [Symbol.toStringTag](): string {
    return "Request";
  }
}
