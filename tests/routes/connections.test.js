import assert from "node:assert/strict";
import { test } from "node:test";

import { connectRaw, rawRequest, requestHead, startEasel } from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";

const MIB = 1024 * 1024;
const HOST = "Host: localhost";
const CHUNKED = "Transfer-Encoding: chunked";

const easel = await startEasel({ toml: "[limits]\nbody_mb = 1\n" });
const hold = await startHold();
await liveScript(easel, 'return getRouteParam("word");', { path: "/say/:word" });
await liveScript(easel, "return { got: input };", { method: "POST", path: "/echo" });
await liveScript(easel, `${hold.pause} return "held";`, { path: "/held" });
await liveScript(easel, "return new Uint8Array(16 * 1024 * 1024).fill(7);", { path: "/large" });

const get = (path, ...headers) => requestHead(`GET ${path} HTTP/1.1`, HOST, ...headers);
const post = (...headers) =>
  requestHead("POST /echo HTTP/1.1", HOST, "Content-Type: application/json", ...headers);

async function open(t, firstBytes) {
  const connection = await connectRaw(easel.routesUrl);
  t.after(() => connection.destroy());
  connection.write(firstBytes);
  return connection;
}

async function nextJson(connection) {
  return JSON.parse((await connection.readResponse()).text);
}

test("a connection stays open across answers and refusals", async (t) => {
  const connection = await open(t, "");
  for (const [request, status] of [
    [get("/say/one"), 200],
    [get("/nowhere"), 404],
    [get("/echo"), 405],
    [`${post("Content-Length: 2")}{x`, 400],
    [`${get("/say/ignored-body", "Content-Length: 3")}abc`, 200],
    [`${post("Content-Length: 2")}{}\r\n`, 200],
    [get("/say/two"), 200],
  ]) {
    connection.write(request);
    assert.equal((await connection.readResponse()).status, status, request);
  }
});

test("a reply has a date and a length in bytes", async () => {
  const { statusLine, headers, text } = await rawRequest(easel.routesUrl, get("/say/%C3%A9"));
  assert.equal(statusLine, "HTTP/1.1 200 OK");
  assert.match(headers.get("date"), /^\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT$/);
  assert.deepEqual([text, headers.get("content-length")], ['"é"', "4"]);
});

for (const [what, request] of [
  ["Connection: close", get("/say/bye", "Connection: close")],
  ["HTTP/1.0", requestHead("GET /say/bye HTTP/1.0")],
]) {
  test(`${what} closes the connection after the reply`, async (t) => {
    const connection = await open(t, request);
    assert.equal(await nextJson(connection), "bye");
    assert.equal((await connection.closed()).length, 0);
  });
}

test("HTTP/1.0 may ask to keep the connection", async (t) => {
  const request = requestHead("GET /say/again HTTP/1.0", "Connection: Keep-Alive");
  const connection = await open(t, request);
  assert.equal((await connection.readResponse()).headers.get("connection"), "keep-alive");
  connection.write(request);
  assert.equal(await nextJson(connection), "again");
});

test("pipelined requests are answered in order, even behind a slow one", async (t) => {
  const words = Array.from({ length: 1000 }, (_, index) => `w${index}`);
  const connection = await open(t, get("/held") + words.map((w) => get(`/say/${w}`)).join(""));
  await hold.reached();
  hold.release();
  for (const word of ["held", ...words]) assert.equal(await nextJson(connection), word);
});

test("a caller that closes its sending half still gets the reply", async (t) => {
  const connection = await open(t, get("/held"));
  connection.end();
  await hold.reached();
  hold.release();
  assert.equal(await nextJson(connection), "held");
});

test("a chunked request may arrive a byte at a time", async (t) => {
  const connection = await open(t, "");
  for (const byte of Buffer.from(`${post(CHUNKED)}4;note=x\r\n"é"\r\n0\r\nX-Sum: 1\r\n\r\n`)) {
    connection.write(Buffer.of(byte));
    // A whole exchange on another connection lets the one worker read that byte alone.
    await rawRequest(easel.routesUrl, get("/say/meanwhile"));
  }
  assert.deepEqual(await nextJson(connection), { got: "é" });
});

test("chunks are joined, and a request may follow their trailers", async (t) => {
  const chunks = '5\r\n{"a":\r\nA\r\n"12345678"\r\n1\r\n}\r\n0\r\nX-Sum: 1\r\n\r\n';
  const connection = await open(t, post(CHUNKED) + chunks + get("/say/next"));
  assert.deepEqual(await nextJson(connection), { got: { a: "12345678" } });
  assert.equal(await nextJson(connection), "next");
});

test("Expect: 100-continue is answered before the body is sent", async (t) => {
  const connection = await open(t, post("Content-Length: 3", "Expect: 100-Continue"));
  assert.equal((await connection.readResponse()).status, 100);
  connection.write("[1]");
  assert.deepEqual(await nextJson(connection), { got: [1] });
});

test("HEAD gives the headers of GET and no body", async (t) => {
  const head = (path) => requestHead(`HEAD ${path} HTTP/1.1`, HOST);
  const connection = await open(t, head("/say/hello") + head("/nowhere") + get("/say/hello"));
  const found = await connection.readResponse({ head: true });
  assert.equal((await connection.readResponse({ head: true })).status, 404);
  const whole = await connection.readResponse();
  assert.deepEqual([found.status, whole.text], [200, '"hello"']);
  for (const name of ["content-length", "content-type"]) {
    assert.equal(found.headers.get(name), whole.headers.get(name));
  }
});

test("a whole URL as the target is routed by its path", async () => {
  const { text } = await rawRequest(easel.routesUrl, get(`${easel.routesUrl}/say/proxy?a=1`));
  assert.equal(text, '"proxy"');
});

const TOO_LARGE = /^Request body exceeds the 1024KB limit$/;
const MALFORMED = /^Malformed HTTP request: /;
const overLimit = `Content-Length: ${MIB + 1}`;
const halfChunk = `${(MIB / 2).toString(16)}\r\n${" ".repeat(MIB / 2)}\r\n`;

for (const [what, request, status, message] of [
  ["a length over the limit", post(overLimit) + " ".repeat(MIB + 1), 413, TOO_LARGE],
  ["such a length with Expect", post(overLimit, "Expect: 100-continue"), 413, TOO_LARGE],
  ["chunks that add up to more", post(CHUNKED) + halfChunk.repeat(3), 413, TOO_LARGE],
  ["an overlong header", get("/say/x", `Cookie: ${"a".repeat(40_000)}`), 431, /32KB/],
  ["many headers", get("/say/x", ...Array(4000).fill("X-Padding: 12345678")), 431, /32KB/],
  ["text that is not HTTP", "hello there\r\n\r\n", 400, MALFORMED],
  ["a space in the path", get("/say/two words"), 400, MALFORMED],
  ["a header with no colon", get("/say/x", "Accept"), 400, MALFORMED],
  ["a negative length", post("Content-Length: -1"), 400, MALFORMED],
  ["two lengths", `${post("Content-Length: 1", "Content-Length: 2")}12`, 400, MALFORMED],
  ["a length and chunks", `${post("Content-Length: 5", CHUNKED)}0\r\n\r\n`, 400, MALFORMED],
  ["a chunk size that is no number", `${post(CHUNKED)}zz\r\n`, 400, MALFORMED],
  ["an unknown transfer coding", post("Transfer-Encoding: compress"), 400, MALFORMED],
]) {
  test(`${what} gets ${status}, and the connection closes`, async (t) => {
    const connection = await open(t, request);
    const reply = await connection.readResponse();
    assert.equal(reply.status, status);
    assert.match(JSON.parse(reply.text).message, message);
    assert.equal((await connection.closed()).length, 0);
  });
}

test("an HTTP/1.1 request needs exactly one Host", async () => {
  for (const hosts of [[], [HOST, "Host: shop.localhost"]]) {
    const { status } = await rawRequest(
      easel.routesUrl,
      requestHead("GET /say/x HTTP/1.1", ...hosts),
    );
    assert.equal(status, 400);
  }
});

test("a body of exactly the limit is taken", async () => {
  const request = post(`Content-Length: ${MIB}`) + "1".padEnd(MIB);
  assert.equal((await rawRequest(easel.routesUrl, request)).text, '{"got":1}');
});

test("a reply far larger than the socket's buffer arrives whole", async () => {
  const bytes = Buffer.from(await (await easel.fetch("/large")).arrayBuffer());
  assert.ok(bytes.equals(Buffer.alloc(16 * MIB, 7)));
});

test("callers that stall or hang up at any point disturb nobody else", async (t) => {
  const workers = easel.workerPids();
  const stages = ["", "GET /sa", `${post("Content-Length: 9")}[1`, get("/held"), get("/large")];
  const connections = await Promise.all(stages.map((bytes) => open(t, bytes)));
  await hold.reached();
  assert.equal(await (await easel.fetch("/say/during")).json(), "during");

  for (const connection of connections) connection.destroy();
  hold.release();
  assert.equal(await (await easel.fetch("/say/after")).json(), "after");
  assert.deepEqual(easel.workerPids(), workers);
});
