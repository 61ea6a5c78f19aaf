// Implements the `Host` of host.ts with Node.
import { Buffer } from "node:buffer";
import crypto from "node:crypto";

function signingArguments(algorithm, pem, key) {
  const expected = algorithm.startsWith("RS") ? "rsa" : "ec";
  if (key.asymmetricKeyType !== expected) throw new Error(`The key does not suit ${algorithm}`);
  return [`sha${algorithm.slice(2)}`, { key: pem, dsaEncoding: "ieee-p1363" }];
}

function cryptoFunctions(toEngine) {
  return {
    digest: (algorithm, data) => toEngine(crypto.createHash(algorithm).update(data).digest()),
    hmac: (algorithm, key, data) =>
      toEngine(crypto.createHmac(algorithm, key).update(data).digest()),
    pbkdf2: (algorithm, password, salt, rounds, length) =>
      toEngine(crypto.pbkdf2Sync(password, salt, rounds, length, algorithm)),
    scrypt: (password, salt, length, N, r, p) =>
      toEngine(crypto.scryptSync(password, salt, length, { N, r, p })),
    randomBytes: (length) => toEngine(crypto.randomBytes(length)),
    timingSafeEqual: (left, right) => crypto.timingSafeEqual(Buffer.from(left), Buffer.from(right)),
    sign(algorithm, pem, data) {
      const [digest, key] = signingArguments(algorithm, pem, crypto.createPrivateKey(pem));
      return toEngine(crypto.sign(digest, Buffer.from(data), key));
    },
    verify(algorithm, pem, data, signature) {
      const [digest, key] = signingArguments(algorithm, pem, crypto.createPublicKey(pem));
      return crypto.verify(digest, Buffer.from(data), key, signature);
    },
  };
}

async function exchange({ method, url, headers, timeoutMs, followRedirects }, body, controller) {
  const timer = setTimeout(() => controller.abort(new Error("timed out")), timeoutMs ?? 30_000);
  try {
    const response = await fetch(url, {
      method,
      headers: Array.from(headers, (pair) => [...pair]),
      body: body === undefined ? undefined : Buffer.from(body),
      redirect: followRedirects === false ? "manual" : "follow",
      signal: controller.signal,
    });
    const { status, statusText } = response;
    const head = {
      status,
      statusText,
      url: response.url,
      redirected: response.redirected,
      headers: [...response.headers],
    };
    return [head, new Uint8Array(await response.arrayBuffer())];
  } finally {
    clearTimeout(timer);
  }
}

function operationFunctions(runOf, toEngine) {
  const start = (run, stop) => runOf(run).operations.push(stop) - 1;
  return {
    startTimer(run, delayMs, callback) {
      const timer = setTimeout(() => {
        try {
          callback();
        } catch (error) {
          runOf(run).uncaught.push(error.message);
        }
      }, delayMs);
      return start(run, () => clearTimeout(timer));
    },
    startFetch(run, request, body, callback) {
      const controller = new AbortController();
      let cancelled = false;
      exchange(request, body, controller).then(
        ([head, content]) => cancelled || callback(undefined, head, toEngine(content)),
        (error) => cancelled || callback((error.cause ?? error).message),
      );
      return start(run, () => {
        cancelled = true;
        controller.abort();
      });
    },
    startRequest(run, port, method, args, callback) {
      const { requests, request } = runOf(run);
      requests.push({ port, method, args });
      const timer = setTimeout(callback, 0, request.answer.failure, request.answer.result);
      return start(run, () => clearTimeout(timer));
    },
    cancel: (run, operation) => runOf(run).operations[operation](),
  };
}

/** `realm` is the engine's global object: the values that a host returns belong to it. */
export function makeHost({ realm, runOf, loadBundle }) {
  const toEngine = (bytes) => new realm.Uint8Array(bytes);
  const lookUp = (table) => (run, name) => runOf(run).request[table]?.[name] ?? "";
  return {
    ...cryptoFunctions(toEngine),
    ...operationFunctions(runOf, toEngine),
    queryParam: lookUp("query"),
    routeParam: lookUp("route"),
    header: lookUp("headers"),
    cookie: lookUp("cookies"),
    config: (run, key) => runOf(run).request.config?.[key],
    method: (run) => runOf(run).request.method,
    path: (run) => runOf(run).request.path,
    body: (run) => realm.JSON.parse(runOf(run).request.body),
    replyStatus: () => null,
    replyBody: () => null,
    rawBody: (run) => toEngine(Buffer.from(runOf(run).request.body)),
    lastError: (run) => runOf(run).request.lastError,
    idempotencyKey: (run) => runOf(run).request.idempotencyKey,
    trigger: (run) => runOf(run).request.trigger ?? { kind: "route" },
    setHeader: (run, name, value) => runOf(run).headers.push([name, value]),
    setCookie: (run, name, options) => runOf(run).cookies.push([name, { ...options }]),
    log: (run, level, text) => runOf(run).logs.push([level, text]),
    settle: (run, call, succeeded, value) => runOf(run).calls[call](succeeded, value),

    recordingFlags: new realm.Int32Array(2),
    now: Date.now,
    runFact: (name, present) => present,

    loadBundle,
    parseJson: (text) => realm.JSON.parse(text),
    decodeBody(body, contentType) {
      if (body.length === 0) return null;
      const text = Buffer.from(body).toString();
      if (contentType.includes("json")) return realm.JSON.parse(text);
      return contentType.startsWith("text/") ? text : body;
    },
    encodeUtf8: (text) => toEngine(Buffer.from(text)),
    decodeText: (bytes, charset, fatal) =>
      new TextDecoder(charset, { fatal, ignoreBOM: true }).decode(bytes),
  };
}
