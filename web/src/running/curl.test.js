import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import fc from "fast-check";

import { load, property } from "../../test/support.js";

const { curlCommand, completeRequest, callArguments } = await load(
  "running/curl",
  "running/request",
);

const BASE = "https://api.test";
const JSON_TYPE = "application/json";

const routeOf = (fields) => ({
  method: "POST",
  path: "/notes",
  acceptedContentTypes: [JSON_TYPE],
  ...fields,
});

function commandFor(fields, typed, needsToken = false) {
  const route = routeOf(fields);
  return curlCommand(route, completeRequest(route, typed), {
    baseUrl: BASE,
    headers: [],
    needsToken,
  });
}

/** Returns the arguments that a real shell passes to curl, which is replaced by a function. */
function argumentsOf(command) {
  const script = `curl() { printf '%s\\0' "$@"; }\n${command}`;
  const output = execFileSync("/bin/sh", ["-c", script], { env: { EASEL_TOKEN: "t0k" } });
  return output.toString().split("\0").slice(0, -1);
}

test("the shell gives nothing that was typed a meaning, and fills in the token", () => {
  const text = `@it's "$HOME" $(echo a) \`echo b\` \\ [1-2] {c,d} ! & ; * ''\n# é`;
  const headers = [{ name: "x-note", value: "it's $HOME" }];
  assert.deepEqual(argumentsOf(commandFor({}, { text, headers }, true)), [
    ...["-X", "POST", `${BASE}/notes`],
    ...["-H", "x-easel-dev-token: t0k"],
    ...["-H", "x-note: it's $HOME"],
    ...["-H", `Content-Type: ${JSON_TYPE}`],
    ...["--data-raw", text],
  ]);
});

const anyText = fc.string({ unit: fc.constantFrom(..."aé😀 '\"/?#&=%+[]{}\\\n"), minLength: 1 });

property("the address carries any parameter and query value", [anyText, anyText], (id, value) => {
  const typed = { params: { id }, query: [{ name: "q", value }] };
  const command = commandFor({ method: "GET", path: "/notes/:id" }, typed);
  const address = command.slice("curl '".length, -1).replaceAll(`'\\''`, "'");
  const { pathname, searchParams } = new URL(address);
  assert.deepEqual(pathname.split("/").map(decodeURIComponent), ["", "notes", id]);
  assert.deepEqual([...searchParams], [["q", value]]);
  assert.doesNotMatch(address, /[[\]{}]/, "curl would expand these");
});

test("a wildcard keeps its slashes and its dots", () => {
  const command = commandFor(
    { method: "GET", path: "/files/*rest" },
    { params: { rest: "a b/../c" } },
  );
  assert.deepEqual(argumentsOf(command), [`${BASE}/files/a%20b/../c`, "--path-as-is"]);
});

test("an empty header is sent, and one with a bad name is not", () => {
  const headers = [
    { name: " x-empty ", value: "" },
    { name: "@file", value: "1" },
    { name: "", value: "2" },
  ];
  assert.deepEqual(argumentsOf(commandFor({ method: "GET" }, { headers })).slice(1), [
    "-H",
    "x-empty;",
  ]);
});

test("a form's field is never read as the name of a file", () => {
  const bodyFor = (type) =>
    argumentsOf(
      commandFor({ acceptedContentTypes: [type] }, { fields: [{ name: "a", value: "@b c" }] }),
    ).slice(-2);
  assert.deepEqual(bodyFor("multipart/form-data"), ["--form-string", "a=@b c"]);
  assert.deepEqual(bodyFor("application/x-www-form-urlencoded"), ["--data-raw", "a=%40b+c"]);
});

test("a request has the chosen media type only while the route accepts it", () => {
  const typeFor = (acceptedContentTypes, contentType) =>
    completeRequest(routeOf({ acceptedContentTypes }), { contentType }).contentType;
  assert.equal(typeFor(["text/csv", JSON_TYPE], undefined), JSON_TYPE);
  assert.equal(typeFor(["text/csv", JSON_TYPE], "text/csv"), "text/csv");
  assert.equal(typeFor(["application/xml"], "text/csv"), "application/xml");
  assert.equal(typeFor(["image/*"], undefined), "image/png");
  assert.equal(typeFor(["text/*"], "text/csv"), "text/csv");
});

test("a declared query parameter is not sent while empty, and a repeated one is a list", () => {
  const properties = [{ key: "q" }, { key: "page" }];
  const route = routeOf({ method: "GET", querySchema: { properties } });
  const query = ["a", "b"].map((value) => ({ name: "tag", value }));
  const request = completeRequest(route, { declared: { q: "pens", page: "" }, query, text: "{}" });
  assert.deepEqual(callArguments(route, request), {
    params: {},
    query: { q: ["pens"], tag: ["a", "b"] },
    headers: {},
    body: undefined,
  });
});
