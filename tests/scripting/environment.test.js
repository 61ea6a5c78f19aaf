import assert from "node:assert/strict";
import {
  createHash,
  createHmac,
  generateKeyPairSync,
  pbkdf2Sync,
  scryptSync,
  verify,
} from "node:crypto";
import { after, test } from "node:test";

import { assertReply, block, chainRunner, returns } from "../support/chains.js";
import { createScriptRoute, script, startEasel } from "../support/index.js";

const easel = await startEasel({ env: { SHOP_PASSWORD: "canary" } });
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);

const hex = (bytes) => bytes.toString("hex");

// Each row is a name, the scripts of a chain, and its output.
const SCRIPTS = [
  [
    "declared names are local",
    [
      "const a = 1; let b = 2; var c = 3; function d() {}",
      "return [a, b, c, d].map((x) => typeof x)",
    ],
    Array(4).fill("undefined"),
  ],
  [
    "an undeclared name is a variable, however it is assigned",
    [
      "a = 1; [b, { c }] = [2, { c: 3 }]; for (d of [4]); globalThis.e = 5; 總額 = 6",
      "return [a, b, c, d, e, 總額]",
    ],
    [1, 2, 3, 4, 5, 6],
  ],
  ["a local hides a variable", ["a = 1", "let a = 2; a++", "return a"], 1],
  [
    "a function in a variable serves later scripts",
    ["rate = 2; scale = (n) => n * rate", "rate = 3; return scale(2)"],
    6,
  ],
  ["a helper can be replaced", ["logger = 'mine'", "return logger"], "mine"],
  ["a script is not strict", ["Object.freeze({ a: 1 }).a = 2; return 010"], 8],
  [
    "a returned promise is awaited",
    ["return Promise.resolve(1).then((n) => n + 1)", "return input + 1"],
    3,
  ],
  [
    "modern syntax works",
    [
      "class A { static #n = 2; static get n() { return A.#n } }\r\nfor await (const n of [A.n]) return [n, 1].toSorted().at(-1) ?? 0",
    ],
    2,
  ],
  [
    "other products' names are undefined",
    ["return [vars, cfg, data, query, body, libs, require, params].filter((x) => x !== undefined)"],
    [],
  ],
  [
    "a route has no reply yet",
    ["return [getResponseBody(), getResponseStatus(), abortSignal.aborted]"],
    [null, null, false],
  ],
  [
    "trigger describes the route",
    ["return [trigger.kind, trigger.source, trigger.reply]"],
    ["route", "http", "sync"],
  ],
  [
    "a ValidationError has a payload",
    [
      "const e = new ValidationError([1]); return [e instanceof Error, e.name, e.message, e.payload]",
    ],
    [true, "ValidationError", "Validation failed", [1]],
  ],
  [
    "text helpers work",
    [
      "return [Buffer.from('é').toString('base64'), atob(btoa('a')), new TextDecoder('big5').decode(Uint8Array.of(0xa4, 0xa4)), new TextEncoder().encode('€').length]",
    ],
    ["w6k=", "a", "中", 3],
  ],
  [
    "URLs parse",
    [
      "const url = new URL('../b?x=1', 'http://shop.test/a/c'); url.searchParams.set('y', 'é'); return url.href",
    ],
    "http://shop.test/b?x=1&y=%C3%A9",
  ],
  [
    "structuredClone copies",
    ["const a = { at: new Date(5) }; const b = structuredClone(a); return [a.at !== b.at, +b.at]"],
    [true, 5],
  ],
  ["Intl formats", ["return new Intl.NumberFormat('de-DE').format(1234.5)"], "1.234,5"],
  [
    "timers fire in order, unless cleared",
    [
      "const log = []; clearTimeout(setTimeout(() => log.push(0))); setTimeout((n) => log.push(n), 1, 1); await new Promise((resolve) => setTimeout(resolve, 5)); return log",
    ],
    [1],
  ],
  [
    "a rejection that nobody awaits fails nothing",
    ["Promise.reject(new Error('unheard')); await 0; return 1"],
    1,
  ],
  [
    "every form of import works",
    [
      `import crypto, { createHash as hash } from "node:crypto";\nimport * as buffer from "buffer";\nimport "dayjs";\nimport type { Gone } from "nowhere";\nreturn [crypto.createHash === hash, buffer.Buffer === Buffer]`,
    ],
    [true, true],
  ],
  [
    "an import serves the whole canvas, and hides a variable",
    [
      "globalThis._ = 1; return _.uniq([1, 1, 2])",
      `import _ from "underscore";\nreturn _.last(input)`,
    ],
    2,
  ],
  [
    "dayjs works",
    [`import dayjs from "dayjs";\nreturn dayjs("2024-01-31").add(1, "month").format("YYYY-MM-DD")`],
    "2024-02-29",
  ],
  [
    "zod works",
    [
      `import { z } from "zod";\nreturn z.object({ n: z.number() }).safeParse({ n: "1" }).error.issues[0].path`,
    ],
    ["n"],
  ],
  [
    "crypto agrees with Node",
    [
      `import { createHash, createHmac, pbkdf2Sync, scryptSync } from "crypto";
    return [createHash("sha256").update("é").digest(), createHmac("sha1", "k").update("é").digest(), pbkdf2Sync("p", "s", 10, 8, "sha512"), scryptSync("p", "s", 8)].map((bytes) => bytes.toString("hex"))`,
    ],
    [
      createHash("sha256").update("é").digest(),
      createHmac("sha1", "k").update("é").digest(),
      pbkdf2Sync("p", "s", 10, 8, "sha512"),
      scryptSync("p", "s", 8),
    ].map(hex),
  ],
  [
    "random values differ",
    [
      `import { randomBytes, timingSafeEqual } from "crypto";\nreturn [timingSafeEqual(randomBytes(16), randomBytes(16)), crypto.randomUUID() === crypto.randomUUID()]`,
    ],
    [false, false],
  ],
  [
    "jwt signs and verifies",
    [
      `const token = jwt.sign({ sub: "é" }, "key", { expiresIn: "15m" }); const { exp, iat } = jwt.decode(token); return [jwt.verify(token, "key").payload.sub, exp - iat, jwt.verify(token, "other")]`,
    ],
    ["é", 900, { success: false, payload: null, reason: "invalid signature" }],
  ],
  [
    "a reply is JSON as JavaScript writes it",
    [
      "return { at: new Date(0), no: undefined, nan: NaN, sum: 0.1 + 0.2, big: 12n, text: 'a\\0😀' }",
    ],
    { at: "1970-01-01T00:00:00.000Z", nan: null, sum: 0.1 + 0.2, big: 12, text: "a\0😀" },
  ],
];

for (const [name, codes, expected] of SCRIPTS) {
  test(name, async () => assert.deepEqual(await output(codes.map(script)), expected));
}

test("the request helpers read the request", async () => {
  const reader = returns(
    `[getQueryParam("q"), getRouteParam("id"), getHeader("x-A"), getCookie("c"), getHeader("none"), getRequestBody(), new TextDecoder().decode(getRawBody()), httpRequestMethod, httpRequestRoute]`,
  );
  const request = {
    path: "/read/:id",
    params: { id: 7 },
    query: { q: "é" },
    headers: { "X-a": "1", Cookie: "c=2" },
    body: ["ü"],
  };
  assert.deepEqual(await output([reader], request), [
    "é",
    "7",
    "1",
    "2",
    "",
    ["ü"],
    '["ü"]',
    "POST",
    "/read/7",
  ]);
});

test("setHeader and setCookie reach the reply", async () => {
  const route = await createScriptRoute(
    easel,
    `setHeader("X-N", 1); setCookie("a", { value: "b", httpOnly: true, expiry: new Date(0) })`,
  );
  const { headers } = await easel.fetchDev(route.path);
  assert.equal(headers.get("x-n"), "1");
  assert.deepEqual(
    new Set(headers.get("set-cookie").split("; ")),
    new Set([
      "a=b",
      "Path=/",
      "Expires=Thu, 01 Jan 1970 00:00:00 GMT",
      "HttpOnly",
      "SameSite=Strict",
    ]),
  );
});

for (const [algorithm, type, options] of [
  ["RS256", "rsa", { modulusLength: 2048 }],
  ["ES256", "ec", { namedCurve: "P-256" }],
]) {
  test(`a token signed with ${algorithm} verifies here and in Node`, async () => {
    const { privateKey, publicKey } = generateKeyPairSync(type, options);
    const body = [
      privateKey.export({ type: "pkcs8", format: "pem" }),
      publicKey.export({ type: "spki", format: "pem" }),
    ];
    const code = `const token = jwt.sign({}, input[0], { algorithm: "${algorithm}" }); return [token, jwt.verify(token, input[1]).success]`;
    const [token, success] = await output([script(code)], { body });
    const [head, payload, signature] = token.split(".");
    const key = { key: publicKey, dsaEncoding: "ieee-p1363" };
    assert.ok(success);
    assert.ok(
      verify("sha256", Buffer.from(`${head}.${payload}`), key, Buffer.from(signature, "base64url")),
    );
  });
}

test("a ValidationError from a block answers 400 with its payload", async () => {
  const call = await run([script("throw new ValidationError([{ field: 'sku' }])")]);
  assertReply(call, 400, { message: "Validation failed", errors: [{ field: "sku" }] });
});

test("a value that JSON cannot hold fails the run with the reason", async () => {
  assert.match(
    (await failure([script("const a = {}; a.self = a; return a")])).message,
    /cyclic|circular/i,
  );
});

test("one name bound to two modules is refused", async () => {
  const chain = [script(`import lib from "dayjs";`), script(`import lib from "underscore";`)];
  await assert.rejects(run(chain), /lib.*dayjs|dayjs.*lib/);
});

const PLACES = {
  "a script": script,
  "a js: field": (code) => block("setvar", { key: "a", value: `js:${code}` }),
};

for (const [place, blockOf] of Object.entries(PLACES)) {
  test(`${place} has no environment to read`, async () => {
    assert.equal(
      await output([
        blockOf(
          "return process?.env?.SHOP_PASSWORD ?? globalThis.process ?? Bun ?? Deno ?? 'none'",
        ),
      ]),
      "none",
    );
  });

  test(`${place} has no module for files`, async () => {
    await assert.rejects(run([blockOf(`import fs from "node:fs";`)]), /node:fs.*dayjs/);
    assert.match((await failure([blockOf(`return require("fs")`)])).message, /require/);
  });

  test(`${place} cannot fetch a file`, async () => {
    const { message, detail } = await failure([
      blockOf(`await fetch("file://${easel.data}/server.json")`),
    ]);
    assert.match(`${message}: ${detail}`, /http/);
  });
}
