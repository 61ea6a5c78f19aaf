import type { RunId } from "../host";
import { host } from "../linked";
import type { HelperName, SharedName } from "../names";
import { toCookieOptions } from "./cookie";
import { ValidationError } from "./errors";
import { libraries } from "./libraries";
import { makeConsole, makeLogger } from "./logging";
import type { Scope } from "./scope";
import { makeTimers } from "./timers";

/** Runs at each read of a name. Its result stays bound to that run, wherever it is passed. */
type Helper<Value = unknown> = (run: RunId, scope: Scope) => Value;

/** Keeps the value under a symbol, where it is not taken for one of the run's variables. */
function oncePerRun<Value>(make: Helper<Value>): Helper<Value> {
  const key = Symbol();
  return (run, scope) => (scope[key] ??= make(run, scope)) as Value;
}

/** Makes a member give a step that is kept what it gave in the attempt that first ran it. */
function keepAcrossAttempts(holder: Record<string, unknown>, name: string): void {
  const present = holder[name];
  Object.defineProperty(holder, name, {
    get: () => host.runFact(name, present),
    set: (value: unknown) => Object.defineProperty(holder, name, { value, writable: true }),
  });
}

function makeTrigger(run: RunId): object {
  const trigger = host.trigger(run);
  if (trigger.meta) {
    keepAcrossAttempts(trigger, "id");
    keepAcrossAttempts(trigger.meta, "batchId");
    keepAcrossAttempts(trigger.meta, "attempt");
  }
  if (typeof trigger.port !== "number") return trigger;
  const connection = libraries.connections.makeConnection(run, trigger.port);
  delete trigger.port;
  // The property is not enumerable, so that the trigger can be turned into JSON.
  return Object.defineProperty(trigger, "connection", { value: connection });
}

const timers = oncePerRun(makeTimers);
const abortController = oncePerRun(() => new libraries.http.AbortController());

export const helpers: Record<HelperName, Helper> = {
  globalThis: (_, scope) => scope,

  getQueryParam: (run) => (name: unknown) => host.queryParam(run, String(name)),
  getRouteParam: (run) => (name: unknown) => host.routeParam(run, String(name)),
  getHeader: (run) => (name: unknown) => host.header(run, String(name)),
  getCookie: (run) => (name: unknown) => host.cookie(run, String(name)),
  getRequestBody: (run) => () => host.body(run),
  getRawBody: (run) => () => libraries.buffer.asBuffer(host.rawBody(run)),
  getConfig: (run) => (key: unknown) => host.config(run, String(key)),
  getError: (run) => () => host.lastError(run),
  getIdempotencyKey: (run) => () => host.idempotencyKey(run),
  httpRequestMethod: (run) => host.method(run),
  httpRequestRoute: (run) => host.path(run),
  trigger: oncePerRun(makeTrigger),

  setHeader: (run) => (name: unknown, value: unknown) => {
    host.setHeader(run, String(name), String(value));
  },
  setCookie: (run) => (name: unknown, options: unknown) => {
    host.setCookie(run, String(name), toCookieOptions(options));
  },
  getResponseBody: (run) => () => host.replyBody(run),
  getResponseStatus: (run) => () => host.replyStatus(run),

  logger: oncePerRun(makeLogger),
  console: oncePerRun(makeConsole),

  setTimeout: (run, scope) => timers(run, scope).setTimeout,
  setInterval: (run, scope) => timers(run, scope).setInterval,
  clearTimeout: (run, scope) => timers(run, scope).clear,
  clearInterval: (run, scope) => timers(run, scope).clear,
  queueMicrotask: (run, scope) => timers(run, scope).queueMicrotask,

  fetch: (run) => libraries.http.makeFetch(run),
  httpClient: oncePerRun((run) => libraries.http.makeHttpClient(run)),
  AbortSignal: oncePerRun((run) => libraries.http.makeAbortSignalClass(run)),
  abortSignal: (run, scope) => abortController(run, scope).signal,
};

export function abort(run: RunId, scope: Scope): void {
  abortController(run, scope).abort();
}

export const sharedGlobals: Record<SharedName, () => unknown> = {
  AbortController: () => libraries.http.AbortController,
  Blob: () => libraries.blob.Blob,
  Buffer: () => libraries.buffer.Buffer,
  DOMException: () => libraries.web.DOMException,
  File: () => libraries.blob.File,
  FormData: () => libraries.http.FormData,
  Headers: () => libraries.http.Headers,
  Request: () => libraries.http.Request,
  Response: () => libraries.http.Response,
  TextDecoder: () => libraries.text.TextDecoder,
  TextEncoder: () => libraries.text.TextEncoder,
  URL: () => libraries.web.URL,
  URLSearchParams: () => libraries.web.URLSearchParams,
  ValidationError: () => ValidationError,
  atob: () => libraries.web.atob,
  btoa: () => libraries.web.btoa,
  crypto: () => libraries.crypto.crypto,
  jwt: () => libraries.jwt,
  structuredClone: () => libraries.clone.structuredClone,
};
