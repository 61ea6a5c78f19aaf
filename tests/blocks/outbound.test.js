import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";

import { assertReply, block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { script, sendJson, startEasel, startMock } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);

const request = (data) => block("httprequest", data);
const answering = (status, headers, body) =>
  startMock((_, response) => response.writeHead(status, headers).end(body));
const typed = (type) => ({ "content-type": type });
const JSON_TYPE = typed("application/json");

/** Gives the request that the mock received. */
async function sent(data, body) {
  const mock = await startMock();
  await output([request({ url: mock.url, ...data })], { body });
  return mock.requests[0];
}

for (const method of ["GET", "DELETE", "POST", "PUT", "PATCH"]) {
  const hasBody = method.startsWith("P");
  test(`httprequest sends ${method} ${hasBody ? "with" : "without"} its body`, async () => {
    const received = await sent({ method, body: { a: 1 } });
    assert.deepEqual([received.method, received.text], [method, hasBody ? '{"a":1}' : ""]);
  });
}

const BODIES = [
  [
    "js: at any depth",
    { body: { a: [{ b: "js: return input.n" }], c: "é" } },
    /json/,
    '{"a":[{"b":1}],"c":"é"}',
  ],
  ["a computed body", { body: "js: return [input.n]" }, /json/, "[1]"],
  [
    "the input, unevaluated",
    { useParam: true, body: "no" },
    /json/,
    '{"n":1,"code":"js: return 2"}',
  ],
  ["text that holds JSON as JSON", { body: '{"a":1}' }, /json/, '{"a":1}'],
  ["other text as text", { body: "Grüße" }, /text\/plain/, "Grüße"],
  [
    "text under the type it is given",
    { body: "<a/>", headers: typed("text/xml") },
    /^text\/xml$/,
    "<a/>",
  ],
  [
    "an object as a form under that type",
    { body: { a: "b&é" }, headers: typed("application/x-www-form-urlencoded") },
    /urlencoded/,
    "a=b%26%C3%A9",
  ],
  ["bytes as they are", { body: "js: return Buffer.from('abc')" }, /octet-stream/, "abc"],
];

for (const [name, data, type, text] of BODIES) {
  test(`httprequest sends ${name}`, async () => {
    const received = await sent({ method: "POST", ...data }, { n: 1, code: "js: return 2" });
    assert.equal(received.text, text);
    assert.match(received.headers["content-type"], type);
  });
}

test("httprequest computes header names and values", async () => {
  const { headers } = await sent(
    { headers: { "js: return 'X-' + input": "js: return input", "X-Count": 3 } },
    "a",
  );
  assert.deepEqual([headers["x-a"], headers["x-count"]], ["a", "3"]);
});

test("httprequest outputs data, status and headers", async () => {
  const mock = await answering(201, { ...typed("application/vnd.api+json"), ETag: "v1" }, "[1]");
  const { data, status, headers } = await output([request({ url: mock.url })]);
  assert.deepEqual([data, status, headers.etag], [[1], 201, "v1"]);
});

test("httprequest fails outside 2xx, and keeps the answer for the author alone", async () => {
  const mock = await answering(404, JSON_TYPE, '{"why":"no such order"}');
  const call = await run([request({ url: mock.url })], { onError: [respond("502")] });
  assertReply(call, 502, "Error: http request failed");
  assert.match(call.error.detail, /404.*no such order/s);
});

test("a big integer keeps its digits through a script, a request and the reply", async () => {
  const text = '{"id":9007199254740993}';
  const mock = await answering(200, JSON_TYPE, text);
  const chain = [
    returns("{ ...input }"),
    request({ url: mock.url, method: "POST", useParam: true }),
    returns("{ ...input.data }"),
    respond(),
  ];
  const route = await routeOf(easel, chain, { method: "POST" });
  const reply = await easel.fetchDev(route.path, {
    method: "POST",
    headers: JSON_TYPE,
    body: text,
  });
  assert.deepEqual([mock.requests[0].text, await reply.text()], [text, text]);
});

// Each gives a chain whose output is the data of the answer to a GET.
const CLIENTS = {
  httprequest: (url, options) => [
    request({ url: `js: return ${JSON.stringify(url)}`, ...options }),
    returns("input.data"),
  ],
  httpClient: (url, { headers, timeoutMs } = {}) => [
    returns(
      `(await httpClient.get(...${JSON.stringify([url, headers ?? {}, { timeoutMs }])})).data`,
    ),
  ],
  fetch: (url, options = {}) => [
    script(`
    const reply = await fetch(...${JSON.stringify([url, options])});
    if (reply.status === 204) return null;
    return reply.headers.get("content-type").includes("json") ? reply.json() : reply.text();`),
  ],
};

const LONG = Array.from({ length: 5000 }, (_, i) => i);
const ZIPPED = gzipSync(JSON.stringify(LONG));
const HALF = ZIPPED.subarray(0, ZIPPED.length / 2);
const GZIP = { ...JSON_TYPE, "content-encoding": "gzip" };

const ANSWERS = [
  ["UTF-8 text", 200, typed("text/plain"), "héllo 😀", "héllo 😀"],
  ["a declared charset", 200, typed("text/plain; charset=ISO-8859-15"), Buffer.of(0xa4), "€"],
  [
    "JSON in a declared charset",
    200,
    typed('application/json; charset="latin1"'),
    Buffer.from('["Zoë"]', "latin1"),
    ["Zoë"],
  ],
  ["JSON after a BOM", 200, JSON_TYPE, '\uFEFF{"a":1}', { a: 1 }],
  ["gzip", 200, GZIP, gzipSync("[1]"), [1]],
  ["deflate", 200, { ...JSON_TYPE, "content-encoding": "deflate" }, deflateSync("[1]"), [1]],
  ["a 204 as null", 204, JSON_TYPE, undefined, null],
];

const BROKEN_ANSWERS = [
  ["half a gzip stream", (response) => response.writeHead(200, GZIP).end(HALF), /inflate|gzip/],
  [
    "a close halfway",
    (response) =>
      response
        .writeHead(200, { ...GZIP, "content-length": ZIPPED.length })
        .write(HALF, () => response.destroy()),
    /closed|missing|remaining/,
  ],
  ["a close without an answer", (response) => response.destroy(), /empty reply|reset/i],
];

const redirecting = await startMock(({ path, query }, response) => {
  const left = Number(path.slice(1));
  if (left === 0) return sendJson(response, ["arrived"]);
  response.writeHead(302, { location: query.get("to") ?? `/${left - 1}` }).end();
});

for (const [client, get] of Object.entries(CLIENTS)) {
  const reasonOf = async (...args) => {
    const { message, detail } = await failure(get(...args));
    return `${message}: ${detail}`;
  };

  for (const [name, status, headers, body, data] of ANSWERS) {
    test(`${client} reads ${name}`, async () => {
      assert.deepEqual(await output(get((await answering(status, headers, body)).url)), data);
    });
  }

  for (const [name, answer, reason] of BROKEN_ANSWERS) {
    test(`${client} fails clearly on ${name}`, async () => {
      assert.match(
        await reasonOf((await startMock((_, response) => answer(response))).url),
        reason,
      );
    });
  }

  test(`${client} follows five redirects, and not six`, async () => {
    assert.deepEqual(await output(get(`${redirecting.url}/5`)), ["arrived"]);
    assert.match(await reasonOf(`${redirecting.url}/6`), /5 redirects/);
  });

  test(`${client} drops credentials when a redirect leaves the origin`, async () => {
    const other = await startMock();
    const headers = { Authorization: "Bearer a", Cookie: "a=1", "X-Trace": "t" };
    await output(
      get(`${redirecting.url}/2?to=${encodeURIComponent(`/1?to=${other.url}`)}`, { headers }),
    );
    const seenBy = ({ requests }) =>
      ["authorization", "cookie", "x-trace"].map((name) => requests.at(-1).headers[name]);
    assert.deepEqual(seenBy(redirecting), ["Bearer a", "a=1", "t"]);
    assert.deepEqual(seenBy(other), [undefined, undefined, "t"]);
  });

  test(`${client} gives up after timeoutMs`, async () => {
    const silent = await startMock(() => {});
    assert.match(await reasonOf(silent.url, { timeoutMs: 50 }), /timed out after 50 ?ms/);
  });

  test(`${client} takes absolute URLs only`, async () => {
    assert.match(await reasonOf("/orders"), /absolute/i);
  });

  test(`${client} encodes spaces and accents in a URL`, async () => {
    const mock = await startMock();
    await output(get(`${mock.url}/my café?q=a é&ids[]=1#part`));
    const [{ path, query }] = mock.requests;
    assert.deepEqual([path, ...query], ["/my%20caf%C3%A9", ["q", "a é"], ["ids[]", "1"]]);
  });
}

for (const [status, method, text] of [
  [302, "GET", ""],
  [303, "GET", ""],
  [307, "POST", "[1]"],
  [308, "POST", "[1]"],
]) {
  test(`after a ${status}, a POST goes on as ${method}`, async () => {
    const target = await startMock();
    const first = await answering(status, { location: target.url });
    await output([request({ url: first.url, method: "POST", body: [1] })]);
    assert.deepEqual([target.requests[0].method, target.requests[0].text], [method, text]);
  });
}

test("httpClient rejects outside 2xx with the answer, where fetch resolves", async () => {
  const { url } = await answering(422, JSON_TYPE, '{"field":"sku"}');
  const code = `
    const { response } = await httpClient.put("${url}", { a: 1 }).catch((error) => error);
    const reply = await fetch("${url}", { method: "DELETE" });
    return [response.status, response.data, reply.ok, await reply.json()];`;
  assert.deepEqual(await output([script(code)]), [422, { field: "sku" }, false, { field: "sku" }]);
});

test("a binary answer passes through to the caller unchanged", async () => {
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, i) => i % 256));
  const { url } = await answering(200, typed("image/png"), bytes);
  const route = await routeOf(easel, [request({ url }), returns("input.data"), respond()]);
  assert.ok(bytes.equals(Buffer.from(await (await easel.fetchDev(route.path)).arrayBuffer())));
});
