// The names that a script may use without defining them. The compiler warns about any other, and
// the types make the runtime supply exactly these.

/** The language's own globals, taken from the engine. */
export const standardNames = `
  AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView Date Error
  EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array
  Int32Array Int8Array Intl Iterator JSON Map Math NaN Number Object Promise Proxy RangeError
  ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError Uint16Array
  Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet decodeURI decodeURIComponent
  encodeURI encodeURIComponent escape eval isFinite isNaN parseFloat parseInt undefined unescape`
  .trim()
  .split(/\s+/);

/** Easel supplies these, and they are the same for every run. */
export const sharedNames = [
  "AbortController",
  "Blob",
  "Buffer",
  "DOMException",
  "File",
  "FormData",
  "Headers",
  "Request",
  "Response",
  "TextDecoder",
  "TextEncoder",
  "URL",
  "URLSearchParams",
  "ValidationError",
  "atob",
  "btoa",
  "crypto",
  "jwt",
  "structuredClone",
] as const;

/** Easel supplies these, and each is bound to the run that reads it. */
export const helperNames = [
  "AbortSignal",
  "abortSignal",
  "clearInterval",
  "clearTimeout",
  "console",
  "fetch",
  "getConfig",
  "getCookie",
  "getError",
  "getHeader",
  "getIdempotencyKey",
  "getQueryParam",
  "getRawBody",
  "getRequestBody",
  "getResponseBody",
  "getResponseStatus",
  "getRouteParam",
  "globalThis",
  "httpClient",
  "httpRequestMethod",
  "httpRequestRoute",
  "logger",
  "queueMicrotask",
  "setCookie",
  "setHeader",
  "setInterval",
  "setTimeout",
  "trigger",
] as const;

/** Each is supplied inside one kind of block, and is a variable like any other elsewhere. */
export const blockLocalNames = ["client", "dbQuery", "kv"] as const;

/** These are supplied to the scripts of a test suite, and are ordinary variables elsewhere. */
export const testNames = ["easel", "fluxify", "output", "t"] as const;

export type BlockLocalName = (typeof blockLocalNames)[number];
export type SharedName = (typeof sharedNames)[number];
export type HelperName = (typeof helperNames)[number];
