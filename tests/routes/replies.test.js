import assert from "node:assert/strict";
import { once } from "node:events";
import { get as httpGet } from "node:http";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";

import {
  connectRaw,
  createRoute,
  createScriptRoute,
  eventually,
  inTime,
  publish,
  rawRequest,
  requestHead,
  script,
  startEasel,
  startMock,
} from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";

const easel = await startEasel();

const head = (path, ...headers) =>
  requestHead(`GET ${path} HTTP/1.1`, "Host: localhost", ...headers);
const get = (path, ...headers) => rawRequest(easel.routesUrl, head(path, ...headers));

async function replyOf(code, ...headers) {
  return get((await liveScript(easel, code)).path, ...headers);
}

const typed = (type, value) => `setHeader("content-type", "${type}"); return ${value};`;

for (const [code, type, body] of [
  ['return { n: "Zoë 😀" };', "application/json", '{"n":"Zoë 😀"}'],
  ['return "<b>text</b>";', "application/json", '"<b>text</b>"'],
  ['return "";', "application/json", '""'],
  ["return 0;", "application/json", "0"],
  ["return false;", "application/json", "false"],
  ["return null;", "application/json", "null"],
  ["return;", "application/json", "null"],
  ["return { httpCode: 404, body: 1 };", "application/json", '{"httpCode":404,"body":1}'],
  [typed("text/html", '"<p>é</p>"'), "text/html", "<p>é</p>"],
  [typed("text/csv", '"\\uFEFFa,b\\r\\n"'), "text/csv", "\uFEFFa,b\r\n"],
  [typed("application/problem+json", "{ a: 1 }"), "application/problem+json", '{"a":1}'],
  [typed("image/png", "Buffer.from([137, 0, 255])"), "image/png", [137, 0, 255]],
  ["return new Uint8Array([1, 255, 0, 4]).subarray(1, 3);", "application/octet-stream", [255, 0]],
  ["return new Uint8Array([255]).buffer;", "application/octet-stream", [255]],
  ['return new Blob(["é"], { type: "text/markdown" });', "text/markdown", "é"],
  ['return new Response("é");', "text/plain", "é"],
  ["return Response.json({ a: 1 });", "application/json", '{"a":1}'],
  [typed("text/csv", 'new Response("a,b")'), "text/csv", "a,b"],
]) {
  test(`${code} goes out as ${type}`, async () => {
    const reply = await replyOf(code);
    assert.equal(reply.status, 200);
    assert.equal(reply.headers.get("content-type").split(";")[0], type);
    assert.deepEqual(reply.body, Buffer.from(body));
  });
}

for (const [type, bytes] of [
  ["application/json", Buffer.from('{ "id": 9007199254740993, "price": 1.0 }')],
  ["text/html; charset=ISO-8859-1", Buffer.from("<p>é</p>", "latin1")],
  ["image/png", Buffer.of(137, 0, 255)],
  ["text/plain", Buffer.alloc(0)],
]) {
  test(`a fetched Response of ${type} goes out with its body and type alone`, async () => {
    const headers = { "content-type": type, "content-encoding": "gzip", "set-cookie": "up=1" };
    const { url } = await startMock((_, out) => out.writeHead(200, headers).end(gzipSync(bytes)));
    const reply = await replyOf(`return await fetch("${url}/?key=private");`);
    assert.deepEqual([reply.status, reply.body], [200, bytes], reply.text);
    assert.equal(reply.headers.get("content-type").toLowerCase(), type.toLowerCase());
    for (const name of ["content-encoding", "set-cookie"]) assert.ok(!reply.headers.has(name));
  });
}

for (const [code, named] of [
  ["return (function* () { yield 1; })();", /generator|iterator/i],
  ["return (async function* () { yield 1; })();", /generator|iterator/i],
  ["return [1].values();", /iterator/i],
  ['return "a".matchAll(/a/g);', /iterator/i],
  ['return new Map([["a", 1]]);', /Map/],
  ["return new Set([1]);", /Set/],
  ["return () => 1;", /function/i],
  ["return function* () { yield 1; };", /function/i],
  ['const reply = new Response("a"); await reply.text(); return reply;', /already.*read/i],
]) {
  test(`${code} fails, and names what cannot be a body`, async () => {
    const route = await createScriptRoute(easel, code);
    const { status, body, error } = await easel.call("call_route", { routeId: route.id });
    assert.equal(status, 500, `It answered ${JSON.stringify(body)}`);
    assert.match(`${error.message} ${error.detail}`, named);
  });
}

for (const code of [
  'return new URLSearchParams({ a: "kept" });',
  'return new Headers({ a: "kept" });',
  'const form = new FormData(); form.set("a", "kept"); return form;',
]) {
  test(`${code} goes out with its content, or fails`, async () => {
    const { status, text } = await replyOf(code);
    if (status !== 500) assert.match(text, /kept/);
  });
}

test("any status from 200 to 599 is sent, and 204 and 304 have no body", async (t) => {
  const status = { type: "response", data: { httpCode: 'js: return getQueryParam("code")' } };
  const route = await createRoute(easel, { blocks: [script("return [1];"), status] });
  await publish(easel, route);
  const connection = await connectRaw(easel.routesUrl);
  t.after(() => connection.destroy());

  for (const code of [201, 204, 299, 304, 404, 599]) {
    connection.write(head(`${route.path}?code=${code}`));
    const reply = await connection.readResponse();
    assert.deepEqual([reply.status, reply.text], [code, [204, 304].includes(code) ? "" : "[1]"]);
  }
});

test("a canvas cannot break the framing of its reply", async () => {
  const { headers, text } = await replyOf(`
    setHeader("Content-Length", "1");
    setHeader("Transfer-Encoding", "chunked");
    return "whole";`);
  assert.deepEqual([text, headers.get("transfer-encoding")], ['"whole"', null]);
});

test("a caller's line break never starts a header", async () => {
  const { path } = await liveScript(easel, 'setHeader("x-name", getQueryParam("name")); return 1;');
  const { status, headers } = await get(`${path}?name=a%0D%0Ax-added:%201`);
  assert.deepEqual([status, headers.get("x-added")], [500, null]);
});

test("request headers are read in any case, and repeated ones are joined", async () => {
  const { text } = await replyOf('return getHeader("X-TAG");', "x-tag:  a ", "X-Tag: b");
  assert.equal(text, '"a, b"');
});

test("a caller cannot detach a run", async () => {
  const { status, text } = await replyOf("return 1;", "x-easel-reply: async");
  assert.deepEqual([status, text], [200, "1"]);
});

test("each cookie gets a header of its own, with its attributes", async () => {
  const code = `
    setCookie("plain", { value: "1" });
    setCookie("session", { value: "abc", domain: "example.com", path: "/app", httpOnly: true,
      secure: true, samesite: "Lax", expiry: "2031-02-03T04:05:06Z" });`;
  const { path } = await liveScript(easel, code);
  // Node 18's Headers would join them.
  const [reply] = await inTime("a reply", once(httpGet(easel.routesUrl + path), "response"));
  assert.deepEqual(reply.resume().headers["set-cookie"], [
    "plain=1; Path=/; SameSite=Strict",
    "session=abc; Domain=example.com; Path=/app; Expires=Mon, 03 Feb 2031 04:05:06 GMT; " +
      "HttpOnly; Secure; SameSite=Lax",
  ]);
});

test("a cookie comes back as it was set, whatever it holds", async () => {
  const value = 'Zoë; a=b, "c" 100% +\r\n';
  const { path } = await liveScript(
    easel,
    `setCookie("note", { value: ${JSON.stringify(value)} }); return getCookie("note");`,
  );
  const [pair] = (await get(path)).headers.get("set-cookie").split(";");
  for (const [cookies, expected] of [
    [`keynote=1; ${pair}; z=2`, value],
    ["a=1;note=YQ+/==", "YQ+/=="],
    ['note="quoted"', "quoted"],
    ["Note=1; junk", ""],
  ]) {
    assert.equal(JSON.parse((await get(path, `Cookie: ${cookies}`)).text), expected);
  }
});

test("a long reply is compressed only for a caller that accepts gzip", async () => {
  const { path } = await liveScript(easel, 'return "é".repeat(5000);');
  for (const [accepted, isCompressed] of [
    ["gzip", true],
    ["br, GZIP;q=0.5, deflate", true],
    ["gzip;q=0", false],
    ["gzip; q=0.0, identity", false],
    ["br", false],
    ["", false],
  ]) {
    const { headers, body } = await get(path, `Accept-Encoding: ${accepted}`);
    assert.equal(headers.get("content-encoding"), isCompressed ? "gzip" : null, accepted);
    assert.match(headers.get("vary"), /Accept-Encoding/);
    assert.equal(JSON.parse(isCompressed ? gunzipSync(body) : body), "é".repeat(5000));
  }
});

test("short replies and images are not compressed", async () => {
  for (const code of ["return 1;", typed("image/png", "new Uint8Array(9000)")]) {
    const { headers } = await replyOf(code, "Accept-Encoding: gzip");
    assert.equal(headers.get("content-encoding"), null);
  }
});

test("a failure shows the caller only an id, under which the logs have the cause", async () => {
  const route = await liveScript(
    easel,
    'setCookie("session", { value: "1" }); throw new Error("the ledger is locked");',
  );
  const { status, headers, text } = await get(route.path);
  const { id, ...rest } = JSON.parse(text);
  assert.deepEqual([status, rest], [500, { error: "Internal server error" }]);
  assert.equal(headers.get("set-cookie"), null);

  await eventually(async () => {
    const filter = { env: "production", type: "runtime", resourceId: route.id };
    const [entry] = await easel.call("get_system_logs", filter);
    assert.equal(entry.detail.runId, id);
    assert.match(entry.message, /the ledger is locked/);
    assert.match(easel.log, new RegExp(id));
  });
});

test("a run that passes its timeout gets 504, and its own request is cancelled", async () => {
  const hold = await startHold();
  const { path } = await liveScript(easel, `${hold.pause} return 1;`, { timeoutSeconds: 1 });
  const { status, text } = await get(path);
  assert.equal(status, 504);
  assert.match(JSON.parse(text).message, /timeoutSeconds/);
  await eventually(() => hold.held.every((response) => response.destroyed));
});
