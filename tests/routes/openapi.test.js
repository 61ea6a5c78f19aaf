import assert from "node:assert/strict";
import { test } from "node:test";

import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";

import { assertMentions } from "../support/canvas-ops.js";
import { createScriptRoute, publish, startEasel } from "../support/index.js";
import { listOf, node, object, optional } from "../support/schema-nodes.js";

const easel = await startEasel();
const ajv = new Ajv({ strictTypes: false, validateFormats: false });
const newRoute = (fields) => createScriptRoute(easel, "return input;", fields);
const jsonSchemaOf = ({ content }) => content["application/json"].schema;

/** Fetches the document, and checks it and each schema in it. */
async function described(query = "?env=development", token = easel.agentToken) {
  const reply = await easel.fetchAdmin(`/openapi.json${query}`, { token });
  assert.equal(reply.status, 200);
  assertMentions(reply.headers.get("content-type"), "application/json");
  const text = await reply.text();
  const validator = new Validator();
  assert.deepEqual(await validator.validate(JSON.parse(text)), { valid: true });
  assert.equal(validator.version, "3.1");

  const document = validator.resolveRefs();
  const operations = Object.values(document.paths ?? {}).flatMap(Object.values);
  for (const { parameters = [], requestBody = {}, responses = {} } of operations) {
    const contents = [requestBody, ...Object.values(responses)].map(({ content }) => content ?? {});
    for (const { schema = {} } of [...parameters, ...contents.flatMap(Object.values)]) {
      ajv.compile(schema);
    }
  }
  const ids = operations.map(({ operationId }) => operationId).filter(Boolean);
  assert.equal(new Set(ids).size, ids.length, `Repeated operation ids: ${ids}`);
  return document;
}

test("a server without routes has a valid document, which points at the routes' port", async () => {
  const { paths, servers } = await described("");
  assert.deepEqual(paths, {});
  assert.equal(new URL(servers[0].url).origin, easel.routesUrl);
});

test("the document needs a token, and is not on the public port", async () => {
  assert.equal((await easel.fetchAdmin("/openapi.json")).status, 401);
  assert.equal((await easel.fetchAdmin("/openapi.json", { token: "wrong" })).status, 401);
  assert.equal((await easel.fetch("/openapi.json")).status, 404);
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  await described("", token);
  const misspelt = await easel.fetchAdmin("/openapi.json?env=dev", { token });
  assert.equal(misspelt.status, 400);
  assertMentions(await misspelt.text(), "development");
});

test("production shows what is live, and development the drafts", async () => {
  const [live, off] = [await newRoute({ path: "/live" }), await newRoute({ path: "/off" })];
  await newRoute({ path: "/draft" });
  for (const route of [live, off]) await publish(easel, route);
  await easel.call("save_route", { routeId: off.id, active: false, devActive: false });
  await easel.call("save_route", { routeId: live.id, path: "/moved" });

  assert.deepEqual(Object.keys((await described("")).paths), ["/live"]);
  assert.deepEqual(Object.keys((await described("?env=production")).paths), ["/live"]);
  assert.deepEqual(Object.keys((await described()).paths).sort(), ["/draft", "/moved"]);
});

test("an operation has its name, parameters, body and responses", async () => {
  await newRoute({
    name: "Change a café",
    description: 'Says "hello"\non two lines',
    method: "PATCH",
    path: "/cafes/:id",
    paramsSchema: object({ id: node("int", { min: 1 }) }),
    querySchema: object({ size: optional(node("int"), 20), tag: listOf(node("str")) }),
    bodySchema: object({ email: node("str", { format: "email" }), note: optional(node("str")) }),
    responseSchemas: { 201: object({ id: node("int") }), 404: object({ message: node("str") }) },
  });
  const operation = (await described()).paths["/cafes/{id}"].patch;
  assert.deepEqual(
    [operation.summary, operation.description],
    ["Change a café", 'Says "hello"\non two lines'],
  );

  const parameters = Object.fromEntries(
    operation.parameters.map((each) => [each.name, [each.in, each.required ?? false, each.schema]]),
  );
  assert.deepEqual(parameters, {
    id: ["path", true, { type: "integer", minimum: 1 }],
    size: ["query", false, { type: "integer", default: 20 }],
    tag: ["query", true, { type: "array", items: { type: "string" } }],
  });
  const body = jsonSchemaOf(operation.requestBody);
  assert.deepEqual([operation.requestBody.required, body.required], [true, ["email"]]);
  assert.equal(body.properties.email.format, "email");
  assert.deepEqual(jsonSchemaOf(operation.responses[201]).required, ["id"]);
  assert.deepEqual(jsonSchemaOf(operation.responses[404]).required, ["message"]);

  const refusal = await (await easel.fetchDev("/cafes/1", { method: "PATCH", json: {} })).json();
  assert.ok(ajv.validate(jsonSchemaOf(operation.responses[400]), refusal), ajv.errorsText());
});

test("path parameters without a schema are declared, the rest of a path too", async () => {
  await newRoute({ path: "/files/:owner/*rest" });
  const { parameters, requestBody } = (await described()).paths["/files/{owner}/{rest}"].get;
  assert.deepEqual(
    parameters.map(({ name }) => name),
    ["owner", "rest"],
  );
  assert.equal(requestBody, undefined);
});

test("paths that differ only in their parameters' names are one path", async () => {
  await newRoute({ name: "Twin a-b", path: "/twins/:id" });
  await newRoute({ name: "Twin a b", path: "/twins/:key", method: "DELETE" });
  const twins = Object.entries((await described()).paths).filter(([path]) =>
    path.startsWith("/twins"),
  );
  assert.equal(twins.length, 1);
  const [[path, { get, delete: removal }]] = twins;
  for (const { parameters } of [get, removal]) assert.equal(path, `/twins/{${parameters[0].name}}`);
});

test("every accepted content type is listed, and validators' code is not", async () => {
  const acceptedContentTypes = ["multipart/form-data", "application/json"];
  const bodySchema = object({
    photo: node("file", { maxSize: 10, mimeTypes: ["image/png"] }),
    code: node("js", {}, { js: "return input === 'private code';" }),
  });
  await newRoute({ method: "POST", path: "/uploads", acceptedContentTypes, bodySchema });
  const document = await described();
  const { content } = document.paths["/uploads"].post.requestBody;
  assert.deepEqual(Object.keys(content).sort(), acceptedContentTypes.sort());
  assert.doesNotMatch(JSON.stringify(document), /private code/);
});

test("the described body accepts exactly what the route accepts", async () => {
  const fields = {
    length: [node("str", { minLength: 2, maxLength: 3 }), "a", "ab", "🎨🎨🎨", "abcd", 12, null],
    pattern: [node("str", { regex: "^a+$" }), "aa", "ab"],
    ends: [node("str", { startsWith: "a.", endsWith: "$" }), "a.b$", "axb$", "a.b"],
    inside: [node("str", { contains: "(x-", notContains: "*" }), "a(x-", "x", "(x-*"],
    whole: [node("int", { min: 0, max: "5" }), 0, 5, 6, -1, 1.5, "1"],
    fraction: [node("float", { max: 1.5 }), 1.5, 1.6],
    flag: [node("bool"), false, 0],
    choice: [node("enum", { values: ["a", 2] }), "a", 2, "2"],
    list: [listOf(node("int"), { minItems: 1, maxItems: 2 }), [], [1], ["a"], [1, 2, 3]],
    nested: [object({ zip: node("str") }), { zip: "a", more: 1 }, {}, []],
  };
  const nodes = Object.entries(fields).map(([key, [first]]) => [key, optional(first)]);
  const { path } = await newRoute({
    method: "POST",
    bodySchema: object(Object.fromEntries(nodes)),
  });
  const accepts = ajv.compile(jsonSchemaOf((await described()).paths[path].post.requestBody));
  for (const [key, [, ...values]] of Object.entries(fields)) {
    for (const json of values.map((value) => ({ [key]: value }))) {
      assert.equal(accepts(json), (await easel.fetchDev(path, { json })).ok, JSON.stringify(json));
    }
  }
});

test("the examples are described validly", async () => {
  const server = await startEasel({ examples: true });
  const document = await (
    await server.fetchAdmin("/openapi.json?env=development", { token: server.agentToken })
  ).json();
  await server.stop();
  assert.ok(document.paths["/example/shop/orders"].post.responses[409]);
  assert.deepEqual(await new Validator().validate(document), { valid: true });
});

test("a token for one project sees only its routes", async () => {
  const { id: projectId } = await easel.call("create_project", { name: "second" });
  await newRoute({ projectId, path: "/second" });
  const { token } = await easel.call("create_token", { name: "second", role: "viewer", projectId });
  assert.deepEqual(Object.keys((await described("?env=development", token)).paths), ["/second"]);
});
