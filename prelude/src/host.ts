/** Names one run. The host checks it at each call, and throws once that run has ended. */
export type RunId = number;

/** Names the database, store or broker that one block of a run works with. */
export type PortId = number;

export type LogLevel = "info" | "warn" | "error";

export interface CookieOptions {
  value: string;
  domain?: string;
  path?: string;
  /** Milliseconds since the epoch. Without it the cookie ends with the browser's session. */
  expiresMs?: number;
  httpOnly?: boolean;
  secure?: boolean;
  /** `Strict` (also when empty), `Lax` or `None`, in any letter case. */
  samesite?: string;
}

export interface OutboundRequest {
  method: string;
  url: string;
  headers: [string, string][];
  timeoutMs?: number;
  /** With `false`, a redirect is the answer. */
  followRedirects?: boolean;
}

export interface ReplyHead {
  status: number;
  statusText: string;
  /** Where the answer came from, after redirects. */
  url: string;
  redirected: boolean;
  /** Names are in lower case. */
  headers: [string, string][];
}

/** Gets the reason for a network failure, or else the answer with its body inflated. */
export type FetchCallback = (
  failure: string | undefined,
  head: ReplyHead,
  body: Uint8Array,
) => void;

/** Text stands for its UTF-8 bytes. */
export type Bytes = Uint8Array | string;

/** All that the C++ side hands to the engine. A function that fails throws an `Error`. */
export interface Host {
  /** `""` when absent, and a list when the name is repeated. */
  queryParam(run: RunId, name: string): string | string[];
  routeParam(run: RunId, name: string): string;
  header(run: RunId, name: string): string;
  cookie(run: RunId, name: string): string;
  method(run: RunId): string;
  path(run: RunId): string;
  body(run: RunId): unknown;
  rawBody(run: RunId): Uint8Array;
  /** Both are `null`, except in a middleware after the route. */
  replyStatus(run: RunId): number | null;
  replyBody(run: RunId): unknown;
  /** Has a `port` if a queue started the run. */
  trigger(run: RunId): { port?: PortId };
  config(run: RunId, key: string): string | number | boolean | undefined;
  setHeader(run: RunId, name: string, value: string): void;
  setCookie(run: RunId, name: string, options: CookieOptions): void;
  log(run: RunId, level: LogLevel, text: string): void;

  /**
   * The starters return a number for `cancel`. A cancelled callback is never called. What a timer's
   * callback throws fails the script that is waiting, or else is logged.
   */
  startTimer(run: RunId, delayMs: number, callback: () => void): number;
  startFetch(
    run: RunId,
    request: OutboundRequest,
    body: Bytes | undefined,
    callback: FetchCallback,
  ): number;
  startRequest(
    run: RunId,
    port: PortId,
    method: string,
    args: unknown[],
    callback: (failure: string | undefined, result: unknown) => void,
  ): number;
  cancel(run: RunId, operation: number): void;
  /** Ends a script call for which `invoke` returned `pending`. Ignored once the run has ended. */
  settle(run: RunId, call: number, succeeded: boolean, resultOrError: unknown): void;

  /** Evaluates the built file `<name>.js`, each time it is asked, and returns its value. */
  loadBundle(name: string): unknown;
  /** As `JSON.parse`, but an integer beyond 2^53 is a `BigInt` and an error gives the position. */
  parseJson(text: string): unknown;
  /** An answer's body as `httprequest` gives it: null, parsed JSON, text or bytes. */
  decodeBody(body: Uint8Array, contentType: string): unknown;
  encodeUtf8(text: string): Uint8Array;
  /** Keeps a byte order mark. Throws on an unknown charset, and with `fatal` on bad bytes. */
  decodeText(bytes: Uint8Array, charset: string, fatal: boolean): string;

  /** Algorithms have OpenSSL's names, such as `sha256`. */
  digest(algorithm: string, data: Bytes): Uint8Array;
  hmac(algorithm: string, key: Bytes, data: Bytes): Uint8Array;
  pbkdf2(
    algorithm: string,
    password: Bytes,
    salt: Bytes,
    rounds: number,
    length: number,
  ): Uint8Array;
  scrypt(
    password: Bytes,
    salt: Bytes,
    length: number,
    cost: number,
    blockSize: number,
    parallelism: number,
  ): Uint8Array;
  randomBytes(length: number): Uint8Array;
  timingSafeEqual(left: Bytes, right: Bytes): boolean;
  /** `algorithm` is RS256 to RS512 or ES256 to ES512, and must suit the PEM key. Signatures are in JWS form. */
  sign(algorithm: string, privateKey: string, data: Bytes): Uint8Array;
  verify(algorithm: string, publicKey: string, data: Bytes, signature: Uint8Array): boolean;
}
