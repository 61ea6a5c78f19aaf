import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, routeOf } from "../support/chains.js";
import { createScriptRoute, publish, startEasel, startMock } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import { listOf, node, object, optional } from "../support/schema-nodes.js";

const FORM = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data";
const JSON_HEADERS = { "content-type": "application/json" };

const easel = await startEasel();

async function request(path, options) {
  const reply = await easel.fetchDev(path, options);
  return { status: reply.status, body: await reply.json() };
}

const post = ({ path }, body, headers) => request(path, { method: "POST", body, headers });
const change = ({ id }, fields) => easel.call("save_route", { routeId: id, ...fields });

function bodyRoute(bodySchema, acceptedContentTypes, code = "return input;") {
  return createScriptRoute(easel, code, { method: "POST", bodySchema, acceptedContentTypes });
}

function multipart(entries) {
  const form = new FormData();
  for (const entry of entries) form.append(...entry);
  return form;
}

// Each way in which text arrives. It gives a function that sends `v=...` and returns the reply.
const TEXT_SOURCES = {
  "a query": async (schema) => {
    const route = await createScriptRoute(easel, "return [getQueryParam('v')];", {
      querySchema: schema,
    });
    return (text) => request(`${route.path}?${text}`);
  },
  "a form": async (schema) => {
    const route = await bodyRoute(schema, [FORM], "return [input.v];");
    return (text) => post(route, text, { "content-type": FORM });
  },
  "a multipart form": async (schema) => {
    const route = await bodyRoute(schema, [MULTIPART], "return [input.v];");
    return (text) => post(route, multipart(new URLSearchParams(`other=1&${text}`)));
  },
};

// A node, what each text becomes, and the texts that fail.
const CONVERSIONS = [
  [
    node("int", { max: 10 }),
    { "v=7": 7, "v=-3": -3, "v=007": 7 },
    ["v=11", "v=1.5", "v=7x", "v=", "v=1&v=2", "w=1"],
  ],
  [node("float"), { "v=1.5": 1.5, "v=1e3": 1000 }, ["v=NaN", "v=Infinity", "v=1,5", "v="]],
  [node("bool"), { "v=true": true, "v=false": false }, ["v=maybe"]],
  [node("str"), { "v=007": "007", "v=true": "true", "v=": "", "v=Zo%C3%AB": "Zoë" }, ["w=1"]],
  [node("enum", { values: ["a", 2] }), { "v=a": "a", "v=2": 2 }, ["v=b"]],
  [listOf(node("str")), { "v=a&v=b": ["a", "b"], "v=a": ["a"], "v=a,b": ["a,b"] }, ["w=1"]],
  [listOf(node("int")), { "v=1&v=2": [1, 2], "v=1": [1] }, ["v=1&v=x"]],
  [optional(node("int"), 20), { "w=1": 20, "v=0": 0, "v=": 20 }, ["v=x"]],
];

for (const [source, makeSender] of Object.entries(TEXT_SOURCES)) {
  test(`the text of ${source} is converted before it is checked`, async () => {
    for (const [v, converted, failing] of CONVERSIONS) {
      const send = await makeSender(object({ v }));
      for (const [text, value] of Object.entries(converted)) {
        assert.deepEqual([text, await send(text)], [text, { status: 200, body: [value] }]);
      }
      for (const text of failing)
        assert.equal((await send(text)).status, 400, `${v.dataType} ${text}`);
    }
  });
}

test("blocks see converted parameters, and undeclared ones stay text", async () => {
  const items = [
    { name: "id", source: "path" },
    { name: "size", source: "query" },
    { name: "other", source: "query" },
    { name: "absent", source: "query" },
  ];
  await routeOf(easel, [block("httpgetparam", { mode: "multiple", items }), respond()], {
    path: "/typed/:id",
    paramsSchema: object({ id: node("int") }),
    querySchema: object({ size: optional(node("int"), 5), absent: optional(node("int")) }),
  });
  assert.deepEqual((await request("/typed/42?other=1")).body, [42, 5, "1", ""]);
});

test("the body is checked first, then the query, then the path, before any block", async () => {
  const mock = await startMock();
  const schema = object({ n: node("int") });
  const schemas = { bodySchema: schema, querySchema: schema, paramsSchema: schema };
  const notify = block("httprequest", { method: "GET", url: mock.url });
  const fields = { method: "POST", path: "/ordered/:n", onError: [notify, respond()], ...schemas };
  await routeOf(easel, [notify, respond()], fields);
  for (const [path, n, part] of [
    ["/ordered/x?n=x", "x", "Body"],
    ["/ordered/x?n=x", 1, "Query"],
    ["/ordered/x?n=1", 1, "Path parameters"],
  ]) {
    const { status, body } = await request(path, { json: { n } });
    assert.deepEqual([status, body.message], [400, `${part} validation failed`]);
  }
  assert.equal(mock.requests.length, 0);
  assert.equal((await request("/ordered/1?n=1", { json: { n: 1 } })).status, 200);
});

test("paramsSchema must name exactly the path's parameters", async () => {
  const paramsSchema = object({ id: node("int") });
  for (const [path, mentioned] of [
    ["/exact", "no parameters"],
    ["/exact/:key", /\b(id|key)\b/],
    ["/exact/:id/:part", "part"],
  ]) {
    const fields = { name: path, method: "GET", path, paramsSchema };
    assertInvalid(await easel.refused("save_route", fields), "paramsSchema", mentioned);
  }
  const route = await createScriptRoute(easel, "return 1;", { path: "/moved/:id", paramsSchema });
  const move = { routeId: route.id, path: "/moved/:key" };
  assertInvalid(await easel.refused("save_route", move), "paramsSchema");
});

test("an empty body is null, unless the schema needs one", async () => {
  const schema = object({ a: node("int") });
  const needed = await bodyRoute(schema);
  for (const reply of [await post(needed, "", JSON_HEADERS), await post(needed)]) {
    assert.deepEqual([reply.status, reply.body.message], [400, "Body validation failed"]);
  }
  const mayLack = await bodyRoute(optional(schema));
  assert.deepEqual(await post(mayLack, "", JSON_HEADERS), { status: 200, body: null });
  const malformed = await post(needed, '{"a":1x}', JSON_HEADERS);
  assert.equal(malformed.status, 400);
  assertMentions(malformed.body.message, "Malformed", /\b[67]\b/);
});

test("one route converts a form, and is strict with JSON", async () => {
  const route = await bodyRoute(object({ n: node("int") }), ["application/json", FORM]);
  assert.deepEqual((await post(route, "n=7", { "content-type": FORM })).body, { n: 7 });
  assert.equal((await post(route, '{"n":"7"}', JSON_HEADERS)).status, 400);
});

test("an upload is checked by size and type, and a lone one makes a list", async () => {
  const file = node("file", { minSize: 2, maxSize: 4, mimeTypes: "image/png, image/jpeg" });
  const code = "return Promise.all(input.photos.map(async (f) => [f.name, await f.text()]));";
  const route = await bodyRoute(
    object({ photos: listOf(file, { maxItems: 2 }) }),
    [MULTIPART],
    code,
  );
  const photo = (text, type = "image/png") => ["photos", new Blob([text], { type }), "a.png"];
  const upload = (...entries) => post(route, multipart(entries));

  assert.deepEqual((await upload(photo("ab"))).body, [["a.png", "ab"]]);
  assert.equal((await upload(photo("abcd"), photo("éé", "image/jpeg"))).body.length, 2);
  for (const entries of [
    [photo("a")],
    [photo("ééé")],
    [photo("ab", "text/plain")],
    [["photos", "abc"]],
    [photo("ab"), photo("ab"), photo("ab")],
  ]) {
    assert.equal((await upload(...entries)).status, 400);
  }
});

test("a raw body is checked as a blob, and a plain one as text", async () => {
  const bytes = "application/octet-stream";
  const blob = node("blob", { maxSize: 3, mimeTypes: [bytes] });
  const blobRoute = await bodyRoute(blob, [bytes], "return input.size;");
  assert.equal((await post(blobRoute, "abc", { "content-type": bytes })).body, 3);
  assert.equal((await post(blobRoute, "abcd", { "content-type": bytes })).status, 400);

  const textRoute = await bodyRoute(node("str", { maxLength: 3 }), ["text/plain"]);
  assert.equal((await post(textRoute, "Zoë")).body, "Zoë");
  assert.equal((await post(textRoute, "Zoë!")).status, 400);
});

test("a body of any accepted type is checked as a blob or as text", async () => {
  const blob = node("blob", { maxSize: 3, mimeTypes: ["image/png"] });
  const imageRoute = await bodyRoute(blob, ["image/*"], "return input.size;");
  const csvRoute = await bodyRoute(node("str", { startsWith: "id," }), ["text/csv"]);
  for (const [route, type, body, status] of [
    [imageRoute, "image/png", "abc", 200],
    [imageRoute, "image/png", "abcd", 400],
    [imageRoute, "image/gif", "abc", 400],
    [csvRoute, "text/csv", "id,name", 200],
    [csvRoute, "text/csv", "name", 400],
  ]) {
    assert.equal((await post(route, body, { "content-type": type })).status, status, body);
  }
});

test("getRawBody gives the bytes as they came, without defaults", async () => {
  const code = "return [getRequestBody(), new TextDecoder().decode(getRawBody())];";
  const route = await bodyRoute(object({ n: optional(node("int"), 1) }), undefined, code);
  assert.deepEqual((await post(route, "{ }", JSON_HEADERS)).body, [{ n: 1 }, "{ }"]);
});

test("a schema belongs to the version, and null removes it", async () => {
  const bodySchema = object({ n: node("int") });
  const route = await bodyRoute(bodySchema);
  const { versionId } = await publish(easel, route);
  await change(route, { bodySchema: null });
  assert.equal((await easel.call("get_route", { routeId: route.id })).uncommitted, true);
  assert.equal((await request(route.path, { json: {} })).status, 200);
  assert.equal((await easel.fetch(route.path, { json: {} })).status, 400);

  const { settings } = await easel.call("get_version", { ...route.target, versionId });
  await change(route, { bodySchema: settings.bodySchema });
  const call = await easel.call("call_route", { routeId: route.id, body: {} });
  assert.deepEqual([call.status, call.body.message], [400, "Body validation failed"]);
});

test("response schemas are kept by status, and never change a reply", async () => {
  const responseSchemas = {
    200: object({ id: node("int") }),
    404: object({ message: node("str") }),
  };
  const route = await createScriptRoute(easel, "return { id: 'x', more: 1 };", { responseSchemas });
  const saved = await easel.call("get_route", { routeId: route.id });
  assert.deepEqual(Object.keys(saved.responseSchemas), ["200", "404"]);
  assert.deepEqual(await request(route.path), { status: 200, body: { id: "x", more: 1 } });

  for (const wrong of [{ ok: node("str") }, { 99: node("str") }, { 200: node("string") }]) {
    const fields = { routeId: route.id, responseSchemas: wrong };
    assertInvalid(await easel.refused("save_route", fields), /^responseSchemas\b/);
  }
});
