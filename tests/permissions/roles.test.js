import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, remove } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createScriptRoute,
  createWorkflow,
  eventually,
  publish,
  startEasel,
} from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { commit, promote, served } from "../support/releases.js";

const easel = await startEasel();
const creator = easel.agentToken;

const { id: home } = await easel.call("get_project");
const route = await createScriptRoute(easel, "return 'home';");
const workflow = await createWorkflow(easel);
const block = await createCustomBlock(easel);
const { versionId, deploymentId } = await publish(easel, route);
const { approvalId } = await easel.call("delete_route", { routeId: route.id }, creator);
const { id: away } = await easel.call("create_project", { name: "Away" });

async function makeToken(name, role, projectId) {
  return (await easel.call("create_token", { name, role, projectId })).token;
}

const viewer = await makeToken("viewer", "viewer");
const awayCreator = await makeToken("away creator", "creator", away);
const awayAdmin = await makeToken("away admin", "admin", away);

const { target } = route;
const inHome = { projectId: home };

// Each call is about something in the home project.
const READS = {
  get_project: inHome,
  get_block_schemas: inHome,
  get_system_logs: inHome,
  list_routes: inHome,
  list_workflows: inHome,
  list_custom_blocks: inHome,
  list_approvals: inHome,
  get_route: { routeId: route.id },
  get_workflow: { workflowId: workflow.id },
  get_custom_block: { customBlockId: block.id },
  get_canvas: { target },
  list_revisions: { target },
  list_versions: target,
  get_version: { ...target, versionId },
  get_deployment: { deploymentId },
};
const CREATOR_CALLS = {
  save_route: { routeId: route.id, name: "Renamed" },
  save_workflow: { ...inHome, name: "New" },
  save_custom_block: { customBlockId: block.id, label: "New" },
  delete_route: { routeId: route.id },
  delete_workflow: { workflowId: workflow.id },
  delete_custom_block: { customBlockId: block.id },
  edit_canvas: { target, revision: 1, ops: [remove("jsrunner_1")] },
  restore_revision: { target, revision: 0 },
  call_route: { routeId: route.id },
  commit_version: { ...workflow.target, title: "First" },
  promote_version: { ...target, versionId },
  rollback_version: { ...target, versionId },
};
const ADMIN_CALLS = {
  update_project: { ...inHome, name: "Renamed" },
  decide_approval: { approvalId, decision: "approve" },
  create_token: { ...inHome, name: "Raised", role: "admin" },
};
const TOKEN_CALLS = { list_tokens: {}, revoke_token: { name: "viewer" } };

function readEverything(token) {
  return Promise.all(Object.entries(READS).map(([tool, args]) => easel.call(tool, args, token)));
}

async function assertAllRefused(calls, token, code, ...parts) {
  const before = await readEverything();
  for (const [tool, args] of Object.entries(calls)) {
    assertRefusal({ tool, ...(await easel.refused(tool, args, token)) }, code, ...parts);
  }
  assert.deepEqual(await readEverything(), before);
}

test("whoami gives the token's role in each project that it sees", async () => {
  for (const [token, isSystemAdmin, role, projects] of [
    [easel.adminToken, true, "project_admin", [home, away]],
    [creator, false, "creator", [home, away]],
    [viewer, false, "viewer", [home, away]],
    [awayAdmin, false, "project_admin", [away]],
  ]) {
    const me = await easel.call("whoami", {}, token);
    assert.equal(me.isSystemAdmin, isSystemAdmin);
    const acl = projects.map((projectId) => ({ projectId, role }));
    assert.deepEqual(me.acl, acl);
  }
});

test("a viewer reads all that an admin reads of canvases and versions", async () => {
  assert.deepEqual(await readEverything(viewer), await readEverything());
});

test("a viewer changes and runs nothing", async () => {
  const calls = { ...CREATOR_CALLS, create_project: { name: "New" } };
  await assertAllRefused(
    calls,
    viewer,
    "forbidden",
    /^You need the Creator role in this project\.$/,
  );
  assert.equal((await easel.fetchDev(route.path, { token: viewer })).status, 401);
});

test("only an admin decides approvals, changes projects and manages tokens", async () => {
  for (const token of [viewer, creator]) {
    const calls = { ...ADMIN_CALLS, ...TOKEN_CALLS };
    await assertAllRefused(
      calls,
      token,
      "forbidden",
      /^You need the Admin role in this project\.$/,
    );
  }
});

test("to a token for one project, nothing of another exists", async () => {
  await assertAllRefused({ ...READS, ...CREATOR_CALLS }, awayCreator, "not_found");
  await assertAllRefused({ ...READS, ...CREATOR_CALLS, ...ADMIN_CALLS }, awayAdmin, "not_found");
  assert.equal((await easel.fetchDev(route.path, { token: awayCreator })).status, 404);

  const ids = async (tool) => (await easel.call(tool, {}, awayAdmin)).items.map(({ id }) => id);
  assert.deepEqual(await ids("list_projects"), [away]);
  assert.ok(!(await ids("list_approvals")).includes(approvalId));
  assert.ok(!(await easel.call("get_block_schemas", {}, awayAdmin)).includes(block.type));
});

test("tokens for one project build, approve and serve in it without naming it", async () => {
  const fields = { name: "Away", method: "GET", path: "/away", active: true };
  const { id } = await easel.call("save_route", fields, awayCreator);
  assert.equal((await easel.call("get_route", { routeId: id })).projectId, away);
  assert.equal((await easel.fetchDev("/away", { token: awayCreator })).status, 200);

  const item = { kind: "route", id };
  const version = await commit(easel, item, "First", awayCreator);
  const request = await promote(easel, item, version, awayCreator);
  assert.equal(await served(easel, fields), 404);
  const decision = { approvalId: request.approvalId, decision: "approve" };
  await easel.call("decide_approval", decision, awayAdmin);
  assert.equal(await served(easel, fields), null);
});

test("an admin of one project cannot take another's live path, or learn its route's name", async () => {
  const rival = await createScriptRoute(easel, "return 'away';", {
    projectId: away,
    path: route.path,
    active: true,
  });
  const { status, failed } = await promote(easel, rival, await commit(easel, rival), awayAdmin);
  assert.equal(status, "failed");
  assertMentions(failed[0].message, "another project");
  assert.equal(await served(easel, route), "home");
});

test("an admin of one project makes, sees and revokes tokens for it alone", async () => {
  const made = await easel.call("create_token", { name: "deputy", role: "admin" }, awayAdmin);
  const { acl } = await easel.call("whoami", {}, made.token);
  assert.deepEqual(acl, [{ projectId: away, role: "project_admin" }]);

  const names = (await easel.call("list_tokens", {}, awayAdmin)).map(({ name }) => name);
  assert.deepEqual(names.sort(), ["away admin", "away creator", "deputy"]);
  assertRefusal(await easel.refused("revoke_token", { name: "viewer" }, awayAdmin), "not_found");

  await easel.call("revoke_token", { name: "deputy" }, awayAdmin);
  const reply = await easel.fetchAdmin("/api/tools/whoami", { json: {}, token: made.token });
  assert.equal(reply.status, 401);
});

test("a token for one project cannot create another", async () => {
  for (const token of [awayCreator, awayAdmin]) {
    for (const fields of [{ name: "More" }, { name: "More", subdomain: "more" }]) {
      assertRefusal(
        await easel.refused("create_project", fields, token),
        "forbidden",
        "one project",
      );
    }
  }
});

test("below admin, the logs of production's failures hold none of its data", async () => {
  const code = "throw new Error('Declined', { cause: input.card });";
  const failing = await createScriptRoute(easel, code, { ...inHome, method: "POST" });
  await publish(easel, failing);
  const card = "card-of-a-customer";
  assert.equal((await easel.fetch(failing.path, { json: { card } })).status, 500);

  const filter = { ...inHome, env: "production", type: "runtime", resourceId: failing.id };
  const logs = async (token) => JSON.stringify(await easel.call("get_system_logs", filter, token));
  await eventually(async () => assertMentions(await logs(), "Declined", card));
  for (const token of [viewer, creator]) {
    const text = await logs(token);
    assertMentions(text, "Error on line 1", "jsrunner_1");
    assert.ok(!text.includes(card) && !text.includes("Declined"), text);
  }
});

test("a creator makes a project freely, but one with a subdomain waits for approval", async () => {
  const names = async () => (await easel.call("list_projects")).items.map(({ name }) => name);
  await easel.call("create_project", { name: "Plain" }, creator);
  const request = await easel.call("create_project", { name: "Api", subdomain: "api" }, creator);
  assert.deepEqual(await names(), ["default", "Away", "Plain"]);

  const decision = { approvalId: request.approvalId, decision: "approve" };
  assertRefusal(await easel.refused("decide_approval", decision, awayAdmin), "not_found");
  await easel.call("decide_approval", decision);
  assert.deepEqual(await names(), ["default", "Away", "Plain", "Api"]);
});
