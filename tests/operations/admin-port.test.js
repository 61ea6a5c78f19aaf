import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  createScriptRoute,
  editCanvas,
  publish,
  rawRequest,
  requestHead,
  startEasel,
} from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";

const easel = await startEasel({
  toml: '[server]\nadmin_hosts = ["easel.example.com"]\n[limits]\nbody_mb = 1\n',
});
const { id: projectId } = await easel.call("get_project");
const viewer = await easel.call("create_token", { name: "reader", role: "viewer" });
const draft = (code, fields) => createScriptRoute(easel, code, { projectId, ...fields });
const { path: draftPath } = await draft("return 1;");

async function callTool(name, body, options) {
  const defaults = { method: "POST", token: easel.agentToken, body };
  const reply = await easel.fetchAdmin(`/api/tools/${name}`, { ...defaults, ...options });
  return { status: reply.status, headers: reply.headers, body: await reply.json() };
}

/** Returns the distinct statuses that a tool, MCP and a draft answer with. */
async function statusesWith(...headers) {
  const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
  const tokens = [
    `Authorization: Bearer ${easel.agentToken}`,
    `x-easel-dev-token: ${easel.agentToken}`,
  ];
  const statuses = new Set();
  for (const [target, body] of [
    ["POST /api/tools/whoami", ""],
    ["POST /mcp", ping],
    [`GET /_/dev${draftPath}`, ""],
  ]) {
    const lines = [`${target} HTTP/1.1`, `Content-Length: ${body.length}`, ...tokens, ...headers];
    statuses.add((await rawRequest(easel.adminUrl, requestHead(...lines) + body)).status);
  }
  return [...statuses];
}

test("/healthz needs no token and takes any Host", async () => {
  const request = requestHead("GET /healthz HTTP/1.1", "Host: balancer.example.com");
  assert.equal((await rawRequest(easel.adminUrl, request)).status, 200);
});

test("the host of a whole URL is checked in place of the Host header", async () => {
  const statusOf = async (authority, host) => {
    const request = requestHead(
      `POST http://${authority}/api/tools/whoami HTTP/1.1`,
      `Host: ${host}`,
      `Authorization: Bearer ${easel.agentToken}`,
    );
    return (await rawRequest(easel.adminUrl, request)).status;
  };
  assert.equal(await statusOf("other.example.com", "easel.example.com"), 403);
  assert.equal(await statusOf("easel.example.com", "other.example.com"), 200);
});

test("a tool takes its arguments however the body is typed, marked or left out", async () => {
  for (const body of [undefined, "{}", "null", "\uFEFF{}\r\n", Buffer.from("{}")]) {
    assert.equal((await callTool("whoami", body)).body.role, "creator", body);
  }
});

for (const [what, name, body, status, expected, ...parts] of [
  ["a body that is not JSON", "whoami", "{a:1}", 400, "invalid", "column 2"],
  ["a body that is a list", "whoami", "[]", 400, "invalid", "object"],
  ["a body nested without end", "whoami", "[".repeat(200_000), 400, "invalid"],
  [
    "a body in Latin-1",
    "list_routes",
    Buffer.from('{"search":"é"}', "latin1"),
    400,
    "invalid",
    "UTF-8",
  ],
  ["a compressed body", "whoami", gzipSync("{}"), 400, "invalid", "not JSON"],
  ["a missing argument", "get_route", "{}", 400, { code: "invalid", field: "routeId" }],
  ["a misspelt argument", "get_route", '{"route_id":"x"}', 400, "invalid", /route_id.*routeId/],
  ["a misspelt tool", "list_route", "{}", 404, "not_found", /list_route.*list_routes/],
  ["an unknown id", "get_route", '{"routeId":"x"}', 404, "not_found", "Route"],
  ["too low a role", "list_tokens", "{}", 403, "forbidden", "Admin role"],
  ["a taken name", "create_project", '{"name":"default"}', 409, "already_exists"],
]) {
  test(`${what} gets ${status} and the cause`, async () => {
    const reply = await callTool(name, body);
    assert.equal(reply.status, status, reply.body.error);
    assertRefusal(reply.body, expected, ...parts);
  });
}

test("a body over the admin port's limit gets 413 in the form of its other errors", async () => {
  const head = requestHead(
    "POST /api/tools/whoami HTTP/1.1",
    "Host: localhost",
    `Authorization: Bearer ${easel.agentToken}`,
    "Content-Length: 100000000",
  );
  const { status, text } = await rawRequest(easel.adminUrl, head);
  assert.equal(status, 413);
  assert.match(JSON.parse(text).error ?? "", /limit/, text);
});

for (const digits of ["9007199254740993", "123456789012345678901234567890"]) {
  test(`the integer ${digits} keeps its digits through a tool`, async () => {
    const { id } = await draft("return [input.n, String(input.n)];", { method: "POST" });
    const body = `{"routeId":"${id}","body":{"n":${digits}},"debug":false}`;
    const options = { method: "POST", token: easel.agentToken, body };
    const reply = await easel.fetchAdmin("/api/tools/call_route", options);
    assert.match(await reply.text(), new RegExp(`"body":\\[${digits},"${digits}"\\]`));
  });
}

test("a GET calls no tool", async () => {
  const { status, headers } = await callTool("whoami", undefined, { method: "GET" });
  assert.deepEqual([status, headers.get("allow")], [405, "POST"]);
});

test("a token counts only as Authorization: Bearer", async () => {
  const token = easel.adminToken;
  for (const [query, headers, status] of [
    ["", { authorization: `bearer ${token}` }, 200],
    ["", {}, 401],
    ["", { authorization: "Bearer" }, 401],
    ["", { authorization: token }, 401],
    ["", { authorization: `Bearer ${token.slice(0, -1)}` }, 401],
    ["", { cookie: `token=${token}` }, 401],
    ["", { "x-easel-dev-token": token }, 401],
    [`?access_token=${token}`, {}, 401],
  ]) {
    const reply = await callTool(`whoami${query}`, "{}", { token: null, headers });
    assert.equal(reply.status, status, JSON.stringify(headers));
  }
});

for (const [headers, status] of [
  [["Host: localhost:8081"], 200],
  [["Host: [::1]:8081"], 200],
  [["Host: Easel.Example.com"], 200],
  [["Host: other.example.com"], 403],
  [["Host: localhost.example.com"], 403],
  [["Host: 127.0.0.1.example.com"], 403],
  [["Host: localhost:8081", "Origin: http://localhost:8081"], 200],
  [["Host: easel.example.com", "Origin: https://easel.example.com"], 200],
  [["Host: localhost:8081", "Origin: http://localhost:8080"], 403],
  [["Host: localhost:8081", "Origin: https://other.example.com"], 403],
  [["Host: localhost:8081", "Origin: null"], 403],
]) {
  test(`${headers.join(" with ")} gets ${status}`, async () => {
    assert.deepEqual(await statusesWith(...headers), [status]);
  });
}

test("a refused Host is told how to be allowed", async () => {
  const request = requestHead("POST /mcp HTTP/1.1", "Host: other.example.com");
  const { text } = await rawRequest(easel.adminUrl, request);
  assert.match(text, /other\.example\.com.*admin_hosts/);
});

test("a draft needs a creator's or an admin's token in its own header", async () => {
  for (const [token, status] of [
    [easel.agentToken, 200],
    [easel.adminToken, 200],
    [viewer.token, 401],
    ["wrong", 401],
  ]) {
    assert.equal((await easel.fetchDev(draftPath, { token })).status, status);
  }
  const asBearer = await easel.fetchAdmin(`/_/dev${draftPath}`, { token: easel.adminToken });
  assert.equal(asBearer.status, 401);
  assert.match((await asBearer.json()).error, /x-easel-dev-token/);
});

test("a draft sees the request without the prefix or the token", async () => {
  const code = `return [httpRequestRoute, getRouteParam("id"), getQueryParam("q"), input,
    getHeader("x-easel-dev-token"), getHeader("authorization")];`;
  await draft(code, { method: "POST", path: "/drafts/:id" });
  const options = { json: { a: 1 }, headers: { authorization: "Bearer the-app's-own" } };
  const seen = await (await easel.fetchDev("/drafts/7?q=%C3%A9", options)).json();
  assert.deepEqual(seen, ["/drafts/7", "7", "é", { a: 1 }, "", "Bearer the-app's-own"]);
});

test("bytes pass through a draft unchanged, up to the routes' own limit", async () => {
  const type = "application/octet-stream";
  const { path } = await draft("return input;", { method: "POST", acceptedContentTypes: [type] });
  const send = (body) =>
    easel.fetchDev(path, { method: "POST", headers: { "content-type": type }, body });
  const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
  assert.deepEqual(new Uint8Array(await (await send(bytes)).arrayBuffer()), bytes);
  assert.equal((await send(new Uint8Array(1024 * 1024 + 1))).status, 413);
});

test("a draft's page does not run with the admin port's origin", async () => {
  const { path } = await draft('setHeader("content-type", "text/html"); return "<p>hi</p>";');
  assert.match((await easel.fetchDev(path)).headers.get("content-security-policy"), /sandbox/);
});

test("development follows each edit and its own switch, and production neither", async () => {
  const route = await draft('return "first";');
  await publish(easel, route);
  await editCanvas(easel, route, [
    { op: "edit_code", id: "jsrunner_1", old: "first", new: "next" },
  ]);
  assert.equal(await (await easel.fetchDev(route.path)).json(), "next");
  assert.equal((await easel.fetchDev(route.path, { method: "DELETE" })).status, 405);

  await easel.call("save_route", { routeId: route.id, devActive: false });
  assert.equal((await easel.fetchDev(route.path)).status, 404);
  assert.equal(await (await easel.fetch(route.path)).json(), "first");
  assert.equal((await easel.fetchAdmin(route.path)).status, 404);
});

test("a token for one project reaches only that project's drafts", async () => {
  const other = await easel.call("create_project", { name: "Other" });
  const fields = { name: "other", role: "creator", projectId: other.id };
  const { token } = await easel.call("create_token", fields);
  assert.equal((await easel.fetchDev(draftPath, { token })).status, 404);

  await draft("return 2;", { projectId: other.id, path: draftPath });
  assert.equal(await (await easel.fetchDev(draftPath, { token })).json(), 2);
  const headers = { "x-easel-project": "Other" };
  assert.equal(await (await easel.fetchDev(draftPath, { headers })).json(), 2);
});
