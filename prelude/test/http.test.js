import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { assertSameAsNode, describeFailure, runScript } from "./support/engine.js";

const routes = {
  async "/echo"(request, response) {
    const { "content-type": type, "x-key": key } = request.headers;
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify({ method: request.method, type, key, body: await text(request) }));
  },
  "/busy"(_, response) {
    response.writeHead(429, { "Retry-After": "7", "Content-Type": "text/plain" }).end("later");
  },
  "/latin"(_, response) {
    response.setHeader("Content-Type", 'application/json; Charset="ISO-8859-1"');
    response.end(Uint8Array.of(0x22, 0xe9, 0x22));
  },
  "/mislabelled"(_, response) {
    response.writeHead(500, { "Content-Type": "text/plain; charset=none" }).end("é".repeat(9000));
  },
  "/bytes": (_, response) => response.end(Uint8Array.of(0, 255)),
  "/moved": (_, response) => response.writeHead(302, { Location: "/echo" }).end(),
  "/broken": (request) => request.socket.destroy(),
  "/silent"() {},
};

const fetchScripts = [
  "const r = await fetch(`${input}/echo`); return [r.ok, r.statusText, r.redirected, await r.json()]",
  'const r = await fetch(`${input}/busy`); return [r.status, r.headers.get("Retry-After"), await r.text()]',
  'const r = await fetch(new URL("/bytes", input)); return [...new Uint8Array(await r.arrayBuffer())]',
  "const r = await fetch(`${input}/moved`); return [r.url, r.redirected]",
  'return (await fetch(`${input}/moved`, { redirect: "manual" })).status',
  'await fetch(`${input}/moved`, { redirect: "error" }) /* throws */',
  `const bodies = ["é", new URLSearchParams({ a: "b c" }), Buffer.from("x"), new Blob(["y"], { type: "a/b" })];
   const post = (body) => fetch(input + "/echo", { method: "post", headers: { "X-Key": 1 }, body });
   return Promise.all(bodies.map(async (body) => (await post(body)).json()))`,
  'return (await fetch(new Request(`${input}/echo`, { method: "PUT", body: "a" }))).json()',
  'await fetch(`${input}/echo`, { body: "a" }) /* throws */',
  'await fetch("/echo") /* throws */',
  "await fetch(`${input}/broken`) /* throws */",
  "await fetch(`${input}/echo`, { signal: AbortSignal.abort() }) /* throws */",
  "await fetch(`${input}/silent`, { signal: AbortSignal.timeout(5) }) /* throws */",
];

describe("outbound HTTP", () => {
  const server = http.createServer((request, response) => routes[request.url](request, response));
  let origin;

  before(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    origin = `http://127.0.0.1:${server.address().port}`;
  });
  after(() => {
    server.close();
    server.closeAllConnections();
  });

  const echo = (method, args) =>
    runScript(`return (await httpClient.${method}(input + "/echo", ${args})).data`, origin);

  for (const source of fetchScripts) {
    test(`as in Node: ${source.replace(/\s+/g, " ")}`, () => assertSameAsNode(source, origin));
  }

  test("a FormData body is multipart that Node can read", async () => {
    const { type, body } = await echo(
      "post",
      `(() => {
        const form = new FormData();
        form.append("note", "é");
        form.append("upload", new Blob(["abc"], { type: "text/csv" }), "a b.csv");
        return form;
      })(), { "Content-Type": "multipart/form-data" }`,
    );
    const form = await new Response(body, { headers: { "content-type": type } }).formData();
    const upload = form.get("upload");
    assert.equal(form.get("note"), "é");
    assert.deepEqual(
      [upload.name, upload.type, await upload.text()],
      ["a b.csv", "text/csv", "abc"],
    );
  });

  test("fetch decodes by the declared charset, or else as UTF-8", async () => {
    const read = (path, as) => runScript(`return (await fetch(input)).${as}()`, origin + path);
    assert.equal(await read("/latin", "text"), '"é"');
    assert.equal(await read("/latin", "json"), "é");
    assert.equal(await read("/mislabelled", "text"), "é".repeat(9000));
  });

  test("the cause of an httpClient error is the start of a long answer", async () => {
    const { cause } = await describeFailure('await httpClient.get(input + "/mislabelled")', origin);
    assert.equal(cause, "é".repeat(4000));
  });

  test("fetch refuses an object as its body", async () => {
    const source = 'await fetch(input + "/echo", { method: "POST", body: { a: 1 } })';
    await assert.rejects(runScript(source, origin), /JSON\.stringify/);
  });

  test("httpClient encodes data by its kind", async () => {
    const [json, form] = ["application/json", "application/x-www-form-urlencoded"];
    for (const [method, args, expected] of [
      ["get", '{ "X-Key": 1 }', { method: "GET", key: "1", body: "" }],
      ["delete", '{ "X-Key": undefined }', { method: "DELETE", body: "" }],
      ["post", "{ a: [1] }", { method: "POST", type: json, body: '{"a":[1]}' }],
      ["put", "'[1, 2]'", { method: "PUT", type: json, body: "[1, 2]" }],
      ["patch", '"hi"', { method: "PATCH", type: "text/plain;charset=UTF-8", body: "hi" }],
      [
        "post",
        `{ a: [1, 2], b: "c d", e: null }, { "Content-Type": "${form}" }`,
        { method: "POST", type: form, body: "a=1&a=2&b=c+d" },
      ],
    ]) {
      assert.deepEqual(await echo(method, args), expected);
    }
    await assert.rejects(echo("get", "{ headers: { a: 1 } }"), /takes the headers themselves/);
  });

  test("httpClient gives status, headers, config and bytes", async () => {
    const source = `
      const { data, status, statusText, headers, config } = await httpClient.get(input + "/bytes");
      return [data.toString("hex"), status, statusText, headers["content-length"], config.url];`;
    assert.deepEqual(await runScript(source, origin), ["00ff", 200, "OK", "2", `${origin}/bytes`]);
  });

  test("httpClient rejects on a status outside 2xx, with the answer", async () => {
    const call = 'httpClient.get(input + "/busy")';
    const response = await runScript(`return ${call}.catch((error) => error.response)`, origin);
    assert.deepEqual([response.status, response.data], [429, "later"]);
    assert.deepEqual(await describeFailure(`await ${call}`, origin), {
      message: "Request failed with status code 429",
      kind: "Error",
      cause: "later",
      retryAfter: "7",
      status: 429,
      body: '"later"',
    });
  });

  test("httpClient rejects on a network error, a timeout and a relative URL", async () => {
    const get = (args) => runScript(`await httpClient.get(${args})`, origin);
    await assert.rejects(get('input + "/broken"'), {
      name: "HttpClientError",
      response: undefined,
    });
    await assert.rejects(get('input + "/silent", {}, { timeoutMs: 5 }'), /Request failed: /);
    await assert.rejects(get('"/echo"'), /must be absolute/);
  });
});
