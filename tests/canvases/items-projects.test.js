import assert from "node:assert/strict";
import { test } from "node:test";

import { add, assertMentions, refusedEdit } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  publish,
  rawRequest,
  requestHead,
  script,
  startEasel,
} from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { commit, drafted, promote, served } from "../support/releases.js";

const easel = await startEasel();
const atFirstStart = await easel.call("list_projects");
const foundWithoutId = await easel.call("get_project");
const home = foundWithoutId.id;

const createProject = async (name, more) =>
  (await easel.call("create_project", { name, ...more })).id;

async function servedAt(host, { path }) {
  const head = requestHead(`GET ${path} HTTP/1.1`, `Host: ${host}`);
  const { status, text } = await rawRequest(easel.routesUrl, head);
  return status === 200 ? JSON.parse(text) : status;
}

test("a first start makes one project, which needs no id", () => {
  assert.deepEqual(atFirstStart, { items: [foundWithoutId], page: 1, hasNext: false });
  assert.deepEqual([foundWithoutId.name, foundWithoutId.slug], ["default", "default"]);
});

test("a project is created, read and changed field by field", async () => {
  const projectId = await createProject("My Shop (EU)", { description: "Sells things" });
  const expected = { id: projectId, name: "My Shop (EU)", description: "Sells things" };
  const read = () => easel.call("get_project", { projectId });
  assert.deepEqual(await read(), { ...expected, slug: "my-shop-eu" });

  const changed = { ...expected, name: "Shop", slug: "shop" };
  const answer = await easel.call("update_project", { projectId, name: "Shop" });
  assert.deepEqual(answer, { ...changed, hidden: false });
  assert.deepEqual(await read(), changed);
});

test("a project named outside ASCII still has a slug", async () => {
  const projectId = await createProject("訂單系統");
  assert.notEqual((await easel.call("get_project", { projectId })).slug, "");
});

test("with several projects, a call must say which one it means", async () => {
  await createProject("One more");
  const refusal = await easel.refused("list_routes");
  assertInvalid(refusal, "projectId", "list_projects");
  assertRefusal(await easel.refused("list_routes", { projectId: "nope" }), "not_found");
  assert.match(await easel.call("get_block_schemas"), /jsrunner/);
});

test("a bad name, description or subdomain is refused", async () => {
  for (const [field, value] of [
    ["name", ""],
    ["name", "a".repeat(51)],
    ["description", "a".repeat(1001)],
    ["subdomain", "shop.example"],
    ["subdomain", "my shop"],
    ["subdomain", "a".repeat(64)],
  ]) {
    const refusal = await easel.refused("create_project", { name: "Refused", [field]: value });
    assertInvalid(refusal, field);
  }
});

test("a name or a subdomain belongs to one project", async () => {
  await createProject("Taken", { subdomain: "taken" });
  for (const [field, fields] of [
    ["name", { name: "Taken" }],
    ["subdomain", { name: "Free", subdomain: "taken" }],
  ]) {
    const taken = { code: "already_exists", field };
    assertRefusal(await easel.refused("create_project", fields), taken);
    assertRefusal(await easel.refused("update_project", { projectId: home, ...fields }), taken);
  }
});

test("a hidden project is listed only for an admin", async () => {
  const projectId = await createProject("Hidden");
  await easel.call("update_project", { projectId, hidden: true });
  const isListed = async (token) =>
    (await easel.call("list_projects", {}, token)).items.some(({ id }) => id === projectId);
  assert.equal(await isListed(easel.adminToken), true);
  assert.equal(await isListed(easel.agentToken), false);
});

test("two projects may use the same names and paths, and each runs its own", async () => {
  const routes = new Map();
  for (const projectId of [await createProject("Left"), await createProject("Right")]) {
    const blocks = [script(`return "${projectId}";`)];
    const { type } = await createCustomBlock(easel, { projectId, name: "twin", blocks });
    const fields = { projectId, name: "Twin", path: "/twin", blocks: [{ type }] };
    routes.set(projectId, await createRoute(easel, fields));
  }
  for (const [projectId, route] of routes) {
    assert.equal(await drafted(easel, route), projectId);
    const ids = (await easel.call("list_routes", { projectId })).items.map(({ id }) => id);
    assert.deepEqual(ids, [route.id]);
  }
});

test("another project's custom block cannot be used", async () => {
  const { type } = await createCustomBlock(easel, { projectId: await createProject("Owner") });
  const route = await createRoute(easel, { projectId: home });
  assertMentions(await refusedEdit(easel, route, [add("x", type)]), "Unknown block type");
});

test("projects on the bare host cannot both serve one path", async () => {
  const path = "/contested";
  const first = await createScriptRoute(easel, "return 'first';", { projectId: home, path });
  await publish(easel, first);
  const projectId = await createProject("Rival");
  const second = await createScriptRoute(easel, "return 2;", { projectId, path, active: true });
  const { status, failed } = await promote(easel, second, await commit(easel, second));
  assert.deepEqual([status, failed[0].gate], ["failed", "path"]);
  assert.equal(await served(easel, first), "first");
});

test("a project with a subdomain answers only on that host", async () => {
  const projectId = await createProject("Store", { subdomain: "store" });
  const path = "/who";
  const own = await createScriptRoute(easel, "return 'store';", { projectId, path });
  await publish(easel, own);
  assert.equal(await servedAt("easel.test", own), 404);

  await publish(easel, await createScriptRoute(easel, "return 'bare';", { projectId: home, path }));
  assert.equal(await servedAt("Store.easel.test:8080", own), "store");
  assert.equal(await servedAt("easel.test", own), "bare");

  const refusal = await easel.refused("update_project", { projectId, subdomain: "" });
  assertRefusal(refusal, { code: "already_exists", field: "subdomain" }, "GET /who");
  await easel.call("update_project", { projectId, subdomain: "outlet" });
  assert.equal(await servedAt("outlet.easel.test", own), "store");
});

test("projects come 50 to a page", async () => {
  const existing = (await easel.call("list_projects")).items.length;
  for (let count = existing; count < 51; count++) await createProject(`Paged ${count}`);
  const first = await easel.call("list_projects");
  const second = await easel.call("list_projects", { page: 2 });
  assert.deepEqual([first.items.length, first.hasNext], [50, true]);
  assert.deepEqual([second.items.length, second.hasNext], [1, false]);
});
