// A setting of a route, a suite, an integration or another item has an effect, or its save says
// that it has none.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { createRoute, createScriptRoute, startEasel } from "../support/index.js";
import { middlewareOf } from "../support/middlewares.js";
import { uniqueName } from "../support/names.js";
import { assertInvalid } from "../support/refusals.js";
import { workflowOf } from "../support/runs.js";
import { node, object } from "../support/schema-nodes.js";
import { asJson, check, createTestBlock, statusIs, targetOf } from "../support/suites.js";

// In a cluster, nodeLabel would have an effect.
const easel = await startEasel({ alone: true });
after(() => easel.stop());

/** Makes a new item of `fields`, and gives the warnings of that save. */
async function warningsOf(tool, fields) {
  const name = uniqueName("item");
  const own = { save_route: { name, path: `/${name}` }, save_app_config: { keyName: name } };
  const { warnings = [] } = await easel.call(tool, { ...(own[tool] ?? { name }), ...fields });
  return warnings;
}

/** `quiet` draws no warning. With the `changes`, it draws one that holds each of the names. */
async function assertInert(tool, quiet, changes, ...names) {
  assert.deepEqual(await warningsOf(tool, quiet), []);
  assertMentions((await warningsOf(tool, { ...quiet, ...changes })).join("\n"), ...names);
}

describe("a route", () => {
  const bodySchema = object({ name: node("str") });

  test("warns of a body schema on a GET", () =>
    assertInert("save_route", { method: "POST", bodySchema }, { method: "GET" }, "bodySchema"));

  test("warns of its body schema when a later save makes it a GET", async () => {
    const { id: routeId } = await createRoute(easel, { method: "POST", bodySchema });
    const { warnings = [] } = await easel.call("save_route", { routeId, method: "GET" });
    assertMentions(warnings.join("\n"), "bodySchema");
  });

  test("warns of content types on a GET, unless they are the default", () =>
    assertInert(
      "save_route",
      { method: "GET", acceptedContentTypes: ["application/json"] },
      { acceptedContentTypes: ["text/plain"] },
      "acceptedContentTypes",
    ));

  test("warns of a middleware that has no blocks", async () => {
    const [working, empty] = [
      await middlewareOf(easel, [returns("input")]),
      await middlewareOf(easel),
    ];
    const quiet = { method: "GET", middlewares: { before: [working.id] } };
    await assertInert("save_route", quiet, { middlewares: { before: [empty.id] } }, empty.name);
  });
});

describe("a schema", () => {
  for (const [situation, described, name] of [
    ["a script on text", node("str", {}, { js: "return input === 'ok';" }), /\bjs\b/],
    ["a script on an object", { ...object(), js: "return input.a < input.b;" }, /\bjs\b/],
    ["properties on a list", { ...object({ id: node("int") }), dataType: "arr" }, "properties"],
    ["items on an object", { ...object(), items: node("int") }, "items"],
    ["an empty pattern, which all text fits", node("str", { regex: "" }), "regex"],
    ["an empty start, which all text has", node("str", { startsWith: "" }), "startsWith"],
  ]) {
    test(`is refused with ${situation}`, async () => {
      const path = `/${uniqueName("refused")}`;
      const fields = { name: path, method: "POST", path, bodySchema: object({ v: described }) };
      assertInvalid(
        await easel.refused("save_route", fields),
        /^bodySchema\.properties\[0\]/,
        name,
      );
    });
  }

  for (const [dataType, type, value, sent] of [
    ["int", "min", 18, 17],
    ["enum", "values", ["S", "M"], "XL"],
    ["arr", "minItems", 1, []],
  ]) {
    test(`gives a rule's own message for the type ${dataType}`, async () => {
      const rules = [{ type, value, message: "Not that" }];
      const bodySchema = object({ v: { dataType, rules } });
      const route = await createRoute(easel, { method: "POST", bodySchema });
      const { errors } = await (await easel.fetchDev(route.path, { json: { v: sent } })).json();
      assert.deepEqual(errors[0].errors, ["Not that"]);
    });
  }
});

for (const tool of ["save_workflow", "save_flow"]) {
  test(`${tool} warns of a nodeLabel on a single server`, () =>
    assertInert(tool, { nodeLabel: null }, { nodeLabel: "gpu" }, "nodeLabel"));
}

describe("a custom block", () => {
  const inputParams = [{ name: "size", type: "text_input" }];

  test("warns of parameters on a test block, which nothing sets", () =>
    assertInert("save_custom_block", { inputParams }, { usage: "test" }, "inputParams"));

  test("warns of options on a parameter that is no dropdown", () => {
    const options = [{ label: "Small", value: "S" }];
    const quiet = { inputParams: [{ name: "size", type: "dropdown", options }] };
    const changes = { inputParams: [{ ...inputParams[0], options }] };
    return assertInert("save_custom_block", quiet, changes, "options");
  });
});

// Saving connects to nothing, so none of these addresses is ever called.
describe("an integration", () => {
  const POSTGRES = { group: "database", variant: "PostgreSQL" };
  const REDIS = { group: "kv", variant: "Redis" };
  const NATS = { group: "queue", variant: "NATS" };
  const postgresUrl = { url: "postgresql://shop@db.invalid/shop", port: 5432, useSSL: false };
  const redisUrl = { url: "redis://cache.invalid", host: "" };
  const redisHost = { source: "credentials", host: "cache.invalid", url: "" };

  for (const [situation, kind, settings, name, value] of [
    ["beside a PostgreSQL URL", POSTGRES, postgresUrl, "database", "shop_dev"],
    ["beside a PostgreSQL URL", POSTGRES, postgresUrl, "password", "s3cret-word"],
    ["beside a Redis URL", REDIS, redisUrl, "database", 2],
    ["where the source is credentials", REDIS, redisHost, "url", "redis://other.invalid"],
    ["for NATS with no user", NATS, { servers: "queue.invalid" }, "pass", "s3cret-word"],
  ]) {
    test(`warns of ${name} ${situation}`, () => {
      const changes = { devConfig: { ...settings, [name]: value } };
      return assertInert("save_integration", { ...kind, devConfig: settings }, changes, name);
    });
  }

  test("warns of a devConfig under syncDev", () => {
    const quiet = { ...REDIS, config: redisHost, syncDev: true };
    const changes = { devConfig: { host: "draft.invalid" } };
    return assertInert("save_integration", quiet, changes, "devConfig", "syncDev");
  });
});

test("app config warns of a devValue under syncDev", () =>
  assertInert("save_app_config", { value: "live", syncDev: true }, { devValue: "x" }, "devValue"));

const route = await createScriptRoute(easel, "return { name: 'Ada' };");
const workflow = await workflowOf(easel, [returns("input")]);
const loader = await createTestBlock(easel, "return 1;");

describe("a suite", () => {
  const asserting = (assertion) => ({ assertions: [assertion] });
  const mocking = (...httpMocks) => ({ httpMocks });
  const standIn = { blockId: "jsrunner_1", onBefore: asJson(1) };
  const [rates, anyUrl] = [{ url: "https://rates.invalid/eur" }, { url: "*", error: "Down" }];

  // The target, fields that work, changes that have no effect, and the name in the warning.
  for (const [situation, [item, quiet, changes, name]] of Object.entries({
    "an expected value that its operator does not read": [
      route,
      asserting(check("body", "exists", "", "name")),
      asserting(check("body", "exists", "Bob", "name")),
      "expectedValue",
    ],
    "an empty text to look for, which every body contains": [
      route,
      asserting(check("body", "eq", "")),
      asserting(check("body", "contains", "")),
      "expectedValue",
    ],
    "code in an assertion of another target": [
      route,
      asserting({ ...statusIs(200), customJs: "" }),
      asserting({ ...statusIs(200), customJs: "t.expect(1).toBe(2);" }),
      "customJs",
    ],
    "a path in an assertion of the schema": [
      route,
      asserting({ target: "schema" }),
      asserting({ target: "schema", propertyPath: "name" }),
      "propertyPath",
    ],
    "an onAfter behind a hook that always skips": [
      route,
      { hooks: [standIn] },
      { hooks: [{ ...standIn, onAfter: asJson(2) }] },
      "onAfter",
    ],
    "a status on a mock that fails": [
      route,
      mocking(anyUrl),
      mocking({ ...anyUrl, status: 503 }),
      "status",
    ],
    "a mock behind one that fits every request": [
      route,
      mocking(rates, anyUrl),
      mocking(anyUrl, rates),
      "httpMocks",
    ],
    "a body for a GET": [route, { body: null }, { body: { name: "Ada" } }, "body"],
    "a parameter that the path does not have": [
      route,
      { routeParams: {} },
      { routeParams: { id: "7" } },
      "routeParams",
    ],
    "an input script under the source raw": [
      workflow,
      { input: { source: "raw", raw: 1, timeoutMs: 5000 } },
      { input: { script: "return 1;" } },
      "script",
    ],
    "a loader under the source raw": [
      workflow,
      { input: { source: "loader", loaderBlockId: loader.id } },
      { input: { loaderBlockId: loader.id } },
      "loaderBlockId",
    ],
    "a raw input under the source script": [
      workflow,
      { input: { source: "script", script: "return 1;", raw: null } },
      { input: { source: "script", script: "return 1;", raw: 2 } },
      "raw",
    ],
  })) {
    test(`warns of ${situation}`, () =>
      assertInert("save_test_suite", { ...targetOf(item), ...quiet }, changes, name));
  }
});
