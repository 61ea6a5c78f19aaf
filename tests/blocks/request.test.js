import assert from "node:assert/strict";
import { after, test } from "node:test";

import { block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { output, failure } = chainRunner(easel);

const multiple = (type, items) => block(type, { mode: "multiple", items });

const REQUEST = {
  body: { wanted: "q" },
  query: { q: "a b&c=é", tag: ["x", "y"] },
  headers: { "X-Tenant": "Acme", Cookie: "theme=dark; name=Zo%C3%AB; token=a=b" },
};

const READS = [
  ["the body, wherever it stands", block("httpgetrequestbody"), REQUEST.body],
  ["a query parameter", block("httpgetparam", { name: "q", source: "query" }), "a b&c=é"],
  ["a repeated parameter", block("httpgetparam", { name: "tag", source: "query" }), ["x", "y"]],
  ["an absent parameter", block("httpgetparam", { name: "q", source: "path" }), ""],
  [
    "a computed name",
    block("httpgetparam", { name: "js: return input", source: "query" }),
    "a b&c=é",
  ],
  ["a header in any case", block("httpgetheader", { name: "x-TENANT" }), "Acme"],
  ["an absent header", block("httpgetheader", { name: "constructor" }), ""],
  [
    "several headers",
    multiple("httpgetheader", [{ name: "none" }, { name: "js: return 'X-Tenant'" }]),
    ["", "Acme"],
  ],
  ["a cookie", block("httpgetcookie", { name: "js: return 'theme'" }), "dark"],
  [
    "several cookies",
    multiple("httpgetcookie", [{ name: "name" }, { name: "token" }, { name: "Theme" }]),
    ["Zoë", "a=b", ""],
  ],
];

for (const [name, reader, expected] of READS) {
  test(`${reader.type} reads ${name}`, async () => {
    assert.deepEqual(await output([returns("input.wanted"), reader], REQUEST), expected);
  });
}

test("httpgetparam keeps path and query apart", async () => {
  const reader = multiple("httpgetparam", [
    { name: "id", source: "path" },
    { name: "id", source: "query" },
  ]);
  const request = { path: "/things/:id", params: { id: "é 1" }, query: { id: "2" } };
  assert.deepEqual(await output([reader], request), ["é 1", "2"]);
});

/** Gives the reply's headers, having checked that the blocks passed their input. */
async function headersAfter(...blocks) {
  const route = await routeOf(easel, [returns("{ n: 7 }"), ...blocks, respond()]);
  const reply = await easel.fetchDev(route.path);
  assert.deepEqual(await reply.json(), { n: 7 });
  return reply.headers;
}

test("httpsetheader replaces a header of the same name, in any case", async () => {
  const headers = await headersAfter(
    block("httpsetheader", { name: "X-Count", value: "first" }),
    block("httpsetheader", { name: "js: return 'x-count'", value: "js: return input.n" }),
  );
  assert.equal(headers.get("x-count"), "7");
});

test("httpsetheader sets several headers", async () => {
  const headers = await headersAfter(
    multiple("httpsetheader", [
      { name: "X-A", value: true },
      { name: "X-B", value: "js: return input.n" },
    ]),
  );
  assert.deepEqual([headers.get("x-a"), headers.get("x-b")], ["true", "7"]);
});

const EXPIRES = "Expires=Wed, 01 May 2030 08:00:00 GMT";
const DEFAULTS = ["Path=/", "SameSite=Strict"];

const COOKIES = [
  ["has strict defaults", {}, ["id=1", ...DEFAULTS]],
  ["takes blanks as unset", { expiry: "", domain: "", samesite: "" }, ["id=1", ...DEFAULTS]],
  ["takes a zoned expiry", { expiry: "2030-05-01T10:00:00+02:00" }, ["id=1", EXPIRES, ...DEFAULTS]],
  [
    "takes a Date",
    { expiry: "js: return new Date('2030-05-01T08:00:00Z')" },
    ["id=1", EXPIRES, ...DEFAULTS],
  ],
  ["encodes its value", { value: "é; Path=/x" }, ["id=%C3%A9%3B%20Path%3D%2Fx", ...DEFAULTS]],
  [
    "sets every attribute",
    {
      name: "js: return 'n'",
      value: "js: return input.n",
      domain: "js: return 'shop.test'",
      path: "js: return '/cart'",
      httpOnly: true,
      secure: true,
      samesite: "None",
    },
    ["n=7", "Domain=shop.test", "Path=/cart", "HttpOnly", "Secure", "SameSite=None"],
  ],
];

for (const [name, data, parts] of COOKIES) {
  test(`httpsetcookie ${name}`, async () => {
    const headers = await headersAfter(block("httpsetcookie", { name: "id", value: 1, ...data }));
    assert.deepEqual(new Set(headers.get("set-cookie").split("; ")), new Set(parts));
  });
}

test("httpsetcookie keeps earlier cookies", async () => {
  const cookies = ["a", "b"].map((name) => block("httpsetcookie", { name, value: "1" }));
  assert.match((await headersAfter(...cookies)).get("set-cookie"), /^a=1;.*, b=1;/);
});

const FAILURES = [
  ["httpsetheader", "a line break", { name: "X-Note", value: "js: return 'a\\r\\nb'" }, /X-Note/],
  ["httpsetheader", "a name with a space", { name: "js: return 'X Note'", value: "a" }, /X Note/],
  ["httpsetcookie", "a name with a space", { name: "js: return 'my id'", value: "a" }, /my id/],
  [
    "httpsetcookie",
    "an unreadable expiry",
    { name: "a", value: "a", expiry: "js: return 'soon'" },
    /expiry.*soon/,
  ],
];

for (const [type, name, data, message] of FAILURES) {
  test(`${type} fails on ${name}`, async () =>
    assert.match((await failure([block(type, data)])).message, message));
}
