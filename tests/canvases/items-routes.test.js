import assert from "node:assert/strict";
import { test } from "node:test";

import {
  createRoute,
  createScriptRoute,
  createWorkflow,
  publish,
  startEasel,
} from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { served } from "../support/releases.js";

const easel = await startEasel();

const UUID_V7 = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
const DEFAULT_SWITCHES_AND_STATE = {
  active: false,
  devActive: true,
  recordExecution: false,
  devRecordExecution: true,
  tracingEnabled: false,
  devTracingEnabled: false,
  headVersionNumber: null,
  prodVersionNumber: null,
  uncommitted: true,
};

const get = ({ kind, id }) => easel.call(`get_${kind}`, { [`${kind}Id`]: id });
const save = ({ kind, id }, fields) => easel.call(`save_${kind}`, { [`${kind}Id`]: id, ...fields });

function assertHolds(actual, expected) {
  assert.deepEqual(actual, { ...actual, ...expected });
}

async function namesFound(kind, search) {
  const { items } = await easel.call(`list_${kind}s`, { search });
  return items.map(({ name }) => name);
}

test("a new route gets a UUIDv7 and the defaults", async () => {
  const fields = { name: "Orders", method: "POST", path: "/orders" };
  const { id, ...rest } = await easel.call("save_route", fields);
  assert.match(id, UUID_V7);
  assert.deepEqual(rest, {});
  assertHolds(await get({ kind: "route", id }), {
    id,
    ...fields,
    timeoutSeconds: 30,
    acceptedContentTypes: ["application/json"],
    ...DEFAULT_SWITCHES_AND_STATE,
  });
});

test("a new workflow gets the defaults", async () => {
  const workflow = await createWorkflow(easel);
  assert.match(workflow.id, UUID_V7);
  assertHolds(await get(workflow), { timeoutSeconds: 300, ...DEFAULT_SWITCHES_AND_STATE });
});

test("a save changes only the fields sent, and replaces a list whole", async () => {
  const acceptedContentTypes = ["text/plain", "application/json"];
  const given = { method: "POST", timeoutSeconds: 5, devActive: false, acceptedContentTypes };
  const route = await createRoute(easel, given);
  const before = await get(route);
  const changed = { name: "訂單 🙂", acceptedContentTypes: ["multipart/form-data"] };
  assert.deepEqual(await save(route, changed), { id: route.id });
  assert.deepEqual(await get(route), { ...before, ...changed });
});

test("null takes a route's cors setting away", async () => {
  const route = await createRoute(easel, { cors: { origins: ["https://app.test"] } });
  assert.deepEqual((await get(route)).cors, { origins: ["https://app.test"] });
  await save(route, { cors: null });
  assert.equal((await get(route)).cors, undefined);
});

test("text is read as the number, switch, list or method that it spells", async () => {
  const route = await createRoute(easel, {
    name: "123",
    method: "patch",
    timeoutSeconds: "5",
    devActive: "false",
    acceptedContentTypes: '["text/plain"]',
  });
  assertHolds(await get(route), {
    name: "123",
    method: "PATCH",
    timeoutSeconds: 5,
    devActive: false,
    acceptedContentTypes: ["text/plain"],
  });
});

test("a name's length is counted in characters", async () => {
  const name = "字".repeat(255);
  assert.equal((await get(await createRoute(easel, { name }))).name, name);
});

test("paths may hold _ . ~, parameters and a final rest", async () => {
  for (const path of ["/", "/a_b/v1.2/~me", "/users/:id/posts/:post-id", "/files/*rest"]) {
    assert.equal((await get(await createRoute(easel, { path }))).path, path);
  }
});

test("a path of any other form is refused", async () => {
  const paths = ["", "users", "/users/", "/a//b", "/a b", "/a?b=1", "/users/{id}", "/訂單", "/:"];
  for (const path of [...paths, "/:id/:id", "/*rest/more", "/a/../b", "http://127.0.0.1/a"]) {
    const refusal = await easel.refused("save_route", { name: "Bad path", method: "GET", path });
    assertInvalid(refusal, "path", "Must be a valid URL path");
  }
});

for (const [kind, field, value, reason] of [
  ["route", "name", undefined, "required"],
  ["route", "method", undefined, "required"],
  ["route", "path", undefined, "required"],
  ["route", "name", "a", "2 to 255"],
  ["route", "name", "a".repeat(256), "2 to 255"],
  ["route", "method", "HEAD", "GET"],
  ["route", "timeoutSeconds", 0, "1 to"],
  ["route", "timeoutSeconds", 1.5, "1.5"],
  ["route", "acceptedContentTypes", [], "empty"],
  ["route", "acceptedContentTypes", ["xml"], "media type"],
  ["route", "active", "yes", "yes"],
  ["route", "timeout", 5, "timeoutSeconds"],
  ["workflow", "name", undefined, "required"],
  ["workflow", "name", "a", "2 to 255"],
  ["workflow", "description", "a".repeat(2001), "2000"],
  ["workflow", "timeoutSeconds", 0, "1"],
]) {
  const shown = JSON.stringify(value)?.slice(0, 14) ?? "missing";
  test(`a ${kind} whose ${field} is ${shown} is refused`, async () => {
    const valid = { name: "Refused", ...(kind === "route" && { method: "GET", path: "/refused" }) };
    const refusal = await easel.refused(`save_${kind}`, { ...valid, [field]: value });
    assertInvalid(refusal, new RegExp(`^${field}(\\[0\\])?$`), reason);
    assert.deepEqual(await namesFound(kind, "Refused"), []);
  });
}

test("a name of nothing but spaces is refused", async () => {
  assertInvalid(await easel.refused("save_workflow", { name: "   " }), "name");
});

test("a refusal names five problems at most", async () => {
  const unknown = Object.fromEntries([..."abcdefgh"].map((letter) => [`odd_${letter}`, 1]));
  const { problems, message } = await easel.refused("save_route", unknown);
  assert.equal(problems.length, 5);
  assert.equal(message.match(/odd_\w: /g).length, 5);
});

test("a workflow's timeout has no maximum", async () => {
  const timeoutSeconds = 365 * 86_400;
  assertHolds(await get(await createWorkflow(easel, { timeoutSeconds })), { timeoutSeconds });
});

test("a method and path belong to one route, whatever its parameters are called", async () => {
  await createRoute(easel, { name: "Get a book", path: "/books/:id" });
  const clash = { name: "Clash", method: "GET", path: "/books/:isbn" };
  const taken = { code: "already_exists", field: "path" };
  assertRefusal(await easel.refused("save_route", clash), taken, "Get a book");

  const other = await createRoute(easel, { ...clash, method: "PUT" });
  const before = await get(other);
  const change = { routeId: other.id, name: "Renamed", method: "GET" };
  assertRefusal(await easel.refused("save_route", change), taken);
  assert.deepEqual(await get(other), before);
});

for (const [kind, create, title] of [
  ["route", createRoute, "Route"],
  ["workflow", createWorkflow, "Workflow"],
]) {
  const idField = `${kind}Id`;

  test(`a ${kind}'s name is unique among ${kind}s only`, async () => {
    const first = await create(easel, { name: "Shared name" });
    const second = await create(easel);
    const refusal = await easel.refused(`save_${kind}`, {
      [idField]: second.id,
      name: "Shared name",
    });
    assertRefusal(refusal, { code: "already_exists", field: "name" }, "Shared name");
    await assert.rejects(create(easel, { name: "Shared name" }), new RegExp(first.id));
    assert.deepEqual(await save(first, { name: "Shared name" }), { id: first.id });
  });

  test(`recording a ${kind} in production is answered with a warning`, async () => {
    const item = await create(easel);
    assert.match((await save(item, { recordExecution: true })).warning, /production/);
    assert.equal((await save(item, { recordExecution: false })).warning, undefined);
  });

  test(`a deleted ${kind} is gone from every tool, and its name is free`, async () => {
    const { id, target } = await create(easel, { name: "Short-lived" });
    assert.deepEqual(await easel.call(`delete_${kind}`, { [idField]: id }), { deleted: id });
    for (const [tool, args] of [
      [`get_${kind}`, { [idField]: id }],
      [`save_${kind}`, { [idField]: id, name: "Back" }],
      [`delete_${kind}`, { [idField]: id }],
      ["get_canvas", { target }],
      ["list_revisions", { target }],
      ["list_versions", target],
    ]) {
      assertRefusal(await easel.refused(tool, args), "not_found", title);
    }
    assert.deepEqual(await easel.call("get_system_logs", { resourceId: id }), []);
    assert.notEqual((await create(easel, { name: "Short-lived" })).id, id);
  });

  test(`${kind}s come 50 to a page, each once`, async () => {
    const names = Array.from({ length: 51 }, (_, i) => `paged ${i}`);
    const list = (page) => easel.call(`list_${kind}s`, { search: "paged", page });
    for (const name of names.slice(0, 50)) await create(easel, { name });
    assert.equal((await list(1)).hasNext, false);

    await create(easel, { name: names[50] });
    const pages = [await list(), await list(2), await list(3)];
    const shapes = pages.map(({ items, page, hasNext }) => `${page}: ${items.length} ${hasNext}`);
    assert.deepEqual(shapes, ["1: 50 true", "2: 1 false", "3: 0 false"]);
    const listed = pages.flatMap(({ items }) => items.map(({ name }) => name));
    assert.deepEqual(listed.sort(), names.sort());
    assertInvalid(await easel.refused(`list_${kind}s`, { page: 0 }), "page");
  });
}

test("a row of a list holds the fields that tell items apart", async () => {
  const route = await createRoute(easel, { name: "Listed" });
  const workflow = await createWorkflow(easel, { name: "Listed", description: "Nightly" });
  const common = { name: "Listed", active: false, devActive: true };
  assert.deepEqual((await easel.call("list_routes", { search: "Listed" })).items, [
    { id: route.id, method: "GET", path: route.path, ...common },
  ]);
  assert.deepEqual((await easel.call("list_workflows", { search: "Listed" })).items, [
    { id: workflow.id, description: "Nightly", ...common },
  ]);
});

test("search matches part of a name in any letter case, with no wildcards", async () => {
  for (const name of ["Sale 50% off", "Sale 500 off"]) await createWorkflow(easel, { name });
  assert.deepEqual(await namesFound("workflow", "ALE 50%"), ["Sale 50% off"]);
  assert.deepEqual(await namesFound("workflow", "Sale_5"), []);
});

test("search ignores letter case outside ASCII too", async () => {
  await createWorkflow(easel, { name: "Überweisung prüfen" });
  assert.deepEqual(await namesFound("workflow", "überweisung"), ["Überweisung prüfen"]);
});

test("a deleted route stops answering in both environments", async () => {
  const route = await createScriptRoute(easel, "return 'here';");
  await publish(easel, route);
  assert.equal(await served(easel, route), "here");
  await easel.call("delete_route", { routeId: route.id });
  assert.equal(await served(easel, route), 404);
  assert.equal((await easel.fetchDev(route.path)).status, 404);
});
