// What ties a request to its caller and to the log: its id, its address, and the log's format.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { eventually, rawRequest, requestHead, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { addSecret } from "../support/project-values.js";

const ID = /^[\w-]{8,}$/;

const [direct, proxied] = await Promise.all([
  startEasel(),
  startEasel({
    toml: `[server]\ntrusted_proxies = ["127.0.0.1/32", "10.0.0.0/8", "fd00::/8"]\n[log]\nformat = "json"`,
  }),
]);
after(() => Promise.all([direct.stop(), proxied.stop()]));

const ECHO = `return { id: getHeader("x-request-id"), address: getHeader("x-real-ip") };`;
for (const easel of [direct, proxied]) await liveScript(easel, ECHO, { path: "/echo" });

/** Sends these header lines, and gives what the script saw, and the reply's id. */
async function echo(easel, ...lines) {
  const head = requestHead("GET /echo HTTP/1.1", "Host: localhost", ...lines);
  const { text, headers } = await rawRequest(easel.routesUrl, head);
  return { ...JSON.parse(text), replyId: headers.get("x-request-id") };
}

test("each request gets an id of its own, which its script and its caller both see", async () => {
  const replies = await Promise.all(Array.from({ length: 20 }, () => echo(direct)));
  for (const { id, replyId } of replies) {
    assert.match(id, ID);
    assert.equal(replyId, id);
  }
  assert.equal(new Set(replies.map(({ id }) => id)).size, replies.length);
});

test("refusals, drafts and the admin port's replies have an id too", async () => {
  for (const reply of [
    await direct.fetch("/nowhere"),
    await direct.fetch("/echo", { method: "DELETE" }),
    await direct.fetchDev("/echo"),
    await direct.fetchAdmin("/healthz"),
    await direct.fetchAdmin("/api/tools/whoami", { json: {} }),
  ]) {
    assert.match(reply.headers.get("x-request-id") ?? "", ID, `${reply.status} ${reply.url}`);
  }
});

test("a caller's id is kept if it is well formed, and else replaced", async () => {
  for (const given of ["3f2b8c1e-7d4a-4c55-9a0e-0b1c2d3e4f50", "abc_123.XYZ"]) {
    const { id, replyId } = await echo(direct, `X-Request-Id: ${given}`);
    assert.deepEqual([id, replyId], [given, given]);
  }
  for (const given of ["", "two words", '"quoted"', "<b>", "é", "x".repeat(1000)]) {
    const { id, replyId } = await echo(direct, `X-Request-Id: ${given}`);
    assert.match(id, /^[\w-]{8,64}$/);
    assert.equal(replyId, id);
  }
});

test("a failure is found by its request's id, in both logs", async () => {
  const { path } = await liveScript(direct, "throw new Error('Out of paint');");
  const reply = await direct.fetch(path, { headers: { "x-request-id": "order-4711" } });
  assert.deepEqual([reply.status, reply.headers.get("x-request-id")], [500, "order-4711"]);
  await eventually(() =>
    assert.match(direct.log, /order-4711.*Out of paint|Out of paint.*order-4711/),
  );
  await eventually(async () => {
    const [entry] = await direct.call("get_system_logs", { env: "production", type: "runtime" });
    assert.match(JSON.stringify(entry), /order-4711/);
  });
});

test("with no trusted proxy, no header changes the caller's address", async () => {
  const claims = [
    "X-Forwarded-For: 203.0.113.7",
    "X-Real-IP: 203.0.113.8",
    "x-real-ip: 203.0.113.9",
  ];
  assert.equal((await echo(direct, ...claims)).address, "127.0.0.1");
  const draft = await direct.fetchDev("/echo", { headers: { "x-real-ip": "203.0.113.8" } });
  assert.equal((await draft.json()).address, "127.0.0.1");
});

for (const [what, forwarded, address] of [
  ["the proxy's own, if it names no caller", [], "127.0.0.1"],
  ["the one that the proxy names", ["203.0.113.7"], "203.0.113.7"],
  ["not one that the caller claims", ["198.51.100.1, 203.0.113.7"], "203.0.113.7"],
  [
    "found past other trusted proxies",
    ["198.51.100.1, 203.0.113.7,10.1.2.3, fd00::1"],
    "203.0.113.7",
  ],
  ["found across repeated headers", ["198.51.100.1", "203.0.113.7", "10.1.2.3"], "203.0.113.7"],
  ["the first, if all are trusted", ["10.0.0.1, 10.0.0.2"], "10.0.0.1"],
  ["IPv6 too", ["2001:db8::7"], "2001:db8::7"],
  ["never text that is no address", ["203.0.113.7, <unknown>"], "127.0.0.1"],
]) {
  test(`behind a trusted proxy, the address is ${what}`, async () => {
    const lines = forwarded.map((each) => `X-Forwarded-For: ${each}`);
    assert.equal((await echo(proxied, "X-Real-IP: 192.0.2.1", ...lines)).address, address);
  });
}

test("a JSON log is one object on each line, whatever a script writes", async () => {
  const { keyName } = await addSecret(proxied, "live-s3cret");
  const awkward = 'say "hi"\n{"level":"error"}\t\\ é \u001b[31m';
  const code = `console.warn(${JSON.stringify(awkward)}, "\\ud800", getConfig("${keyName}"));
    throw new Error("Out of paint");`;
  const { path } = await liveScript(proxied, code);
  await proxied.fetch(path, { headers: { "x-request-id": "order-4712" } });
  await proxied.fetchDev(path);
  await proxied.stop();

  const entries = proxied.log
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const { time, level, message } of entries) {
    assert.equal(new Date(time).toISOString(), time);
    assert.ok(["info", "warn", "error"].includes(level), level);
    assert.equal(typeof message, "string");
  }
  const written = entries.filter(({ message }) => message.includes('say "hi"'));
  assert.deepEqual(
    written.map(({ level }) => level),
    ["warn", "warn"],
  );
  assert.match(written[0].message, /é.*\*{8}/s);
  assert.ok(
    entries.some(
      (entry) => entry.level === "error" && JSON.stringify(entry).includes("order-4712"),
    ),
  );
  assert.doesNotMatch(proxied.log, /live-s3cret/);
});

for (const [toml, reason] of [
  ['[server]\ntrusted_proxies = ["nginx"]', /trusted_proxies.*nginx|nginx.*trusted_proxies/],
  ['[server]\ntrusted_proxies = ["10.0.0.0/33"]', /10\.0\.0\.0\/33/],
  ['[log]\nformat = "xml"', /log\.format.*json/],
]) {
  test(`${toml.split("\n")[1]} stops the start, and is named`, () =>
    assert.rejects(startEasel({ toml }), reason));
}
