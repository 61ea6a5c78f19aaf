// Implements `httpClient`, whose responses and errors have the same shape as axios's.
import type { ReplyHead, RunId } from "../../host";
import { host, library } from "../../linked";
import { withStackOf } from "../../stack";
import type { AbortSignal } from "./abort";
import { isPlainData } from "./body";
import { decodeAs } from "./charset";
import { Headers, type HeadersInit } from "./headers";
import { encodeData } from "./outgoing";
import { send } from "./send";

interface CallOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
}

interface Config {
  method: string;
  url: string;
  headers: Record<string, string>;
  data: unknown;
}

interface ClientResponse {
  data: unknown;
  status: number;
  statusText: string;
  headers: Record<string, string | string[]>;
  config: Config;
}

const causeCharactersMax = 4000;
const characterBytesMax = 4;

class HttpClientError extends Error {
  override readonly name = "HttpClientError";
  readonly status: number | undefined;

  constructor(
    message: string,
    readonly config: Config,
    readonly response?: ClientResponse,
    cause?: string,
  ) {
    super(message, cause ? { cause } : undefined);
    this.status = response?.status;
  }
}

/** A header without a value is left out, so that an optional one needs no `if`. */
function toHeaders(init: HeadersInit | undefined): Headers {
  if (!isPlainData(init) || Array.isArray(init)) return new Headers(init);
  const pairs = Object.entries(init).filter(([, value]) => value != null);
  const nested = pairs.find(([, value]) => !Array.isArray(value) && isPlainData(value));
  if (nested) {
    throw new TypeError(
      `The header "${nested[0]}" is an object. httpClient takes the headers themselves, ` +
        'as in httpClient.get(url, { Accept: "text/csv" }).',
    );
  }
  return new Headers(pairs);
}

/** axios has many more options, and one such as `params` or `auth` must not be silently ignored. */
function checkOptions(options: CallOptions | undefined): void {
  const unknown = Object.keys(options ?? {}).find(
    (name) => name !== "timeoutMs" && name !== "signal",
  );
  if (unknown === undefined) return;
  throw new TypeError(`httpClient has no option "${unknown}". It has: timeoutMs, signal.`);
}

function toClientResponse(head: ReplyHead, body: Uint8Array, config: Config): ClientResponse {
  const received = new Headers(head.headers);
  const headers: ClientResponse["headers"] = Object.fromEntries(received);
  if (received.has("set-cookie")) headers["set-cookie"] = received.getSetCookie();
  const decoded = host.decodeBody(body, received.get("content-type") ?? "");
  const data = decoded instanceof Uint8Array ? library("buffer").asBuffer(decoded) : decoded;
  return { data, status: head.status, statusText: head.statusText, headers, config };
}

/** The body of an error response usually explains it, so its start becomes the error's cause. */
function startOfBody(head: ReplyHead, body: Uint8Array): string {
  const type = new Headers(head.headers).get("content-type");
  const text = decodeAs(type, body.subarray(0, causeCharactersMax * characterBytesMax));
  return [...text].slice(0, causeCharactersMax).join("");
}

export function makeHttpClient(run: RunId) {
  const withData = (method: string) => {
    return async (target: unknown, data?: unknown, init?: HeadersInit, options?: CallOptions) => {
      const callSite = new Error();
      const url = String(target);
      checkOptions(options);
      const headers = toHeaders(init);
      const content = encodeData(data, headers);
      const config = { method, url, headers: Object.fromEntries(headers), data };
      const failure = (message: string, response?: ClientResponse, cause?: string) =>
        withStackOf(callSite, new HttpClientError(message, config, response, cause));

      const outbound = { method, url, headers: [...headers], timeoutMs: options?.timeoutMs };
      const outcome = await send(run, outbound, content, options?.signal);
      if ("failure" in outcome) throw failure(`Request failed: ${outcome.failure}`);

      const response = toClientResponse(outcome.head, outcome.body, config);
      if (response.status >= 200 && response.status < 300) return response;
      const cause = startOfBody(outcome.head, outcome.body);
      throw failure(`Request failed with status code ${response.status}`, response, cause);
    };
  };
  const withoutData = (method: string) => {
    return (target: unknown, init?: HeadersInit, options?: CallOptions) =>
      withData(method)(target, undefined, init, options);
  };

  return {
    get: withoutData("GET"),
    delete: withoutData("DELETE"),
    post: withData("POST"),
    put: withData("PUT"),
    patch: withData("PATCH"),
  };
}
