import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, remove } from "../support/canvas-ops.js";
import { block } from "../support/chains.js";
import {
  createScriptRoute,
  createWorkflow,
  editCanvas,
  publish,
  script,
  startEasel,
} from "../support/index.js";
import { addSecret, ask, assertHides, decide } from "../support/project-values.js";
import { assertRefusal } from "../support/refusals.js";
import { commit, promote, rewrite, served } from "../support/releases.js";

const easel = await startEasel();
const agent = easel.agentToken;
const { id: home } = await easel.call("get_project");

const entries = async (filter = {}, token = undefined) =>
  (await easel.call("list_audit", filter, token)).items;
/** What was done to one thing, oldest first. */
const storyOf = async ({ id }) =>
  (await entries({ targetId: String(id) }))
    .map(({ actor, action }) => `${actor} ${action}`)
    .reverse();
const makeToken = (name, role, projectId) => easel.call("create_token", { name, role, projectId });

test("an edit is logged with who, when, what and its changes", async () => {
  const route = await createScriptRoute(easel, "return 1;", { name: "Prices" });
  const start = Date.now();
  await rewrite(easel, route, "return 2;", { token: agent });
  const [{ at, ...entry }] = await entries();
  assert.ok(Date.parse(at) >= start && Date.parse(at) <= Date.now(), at);
  assert.deepEqual(entry, {
    actor: "agent",
    action: "edit_canvas",
    target: { kind: "route", id: route.id, name: "Prices" },
    detail: { revision: 2, changes: ["updated jsrunner_1 (value)"] },
  });
});

test("reads, checks, refusals and callers' requests leave no entry", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  await publish(easel, route);
  const { files } = await easel.call("export_project");
  const before = await entries();

  await editCanvas(easel, route, []);
  await assert.rejects(editCanvas(easel, route, [remove("entrypoint_1")]));
  assertRefusal(
    await easel.refused("create_token", { name: "raised", role: "admin" }, agent),
    "forbidden",
  );
  await easel.call("import_project", { files, dryRun: true });
  assert.equal(await served(easel, route), 1);
  assert.deepEqual(await entries(), before);
});

test("a promotion shows who asked and who approved", async () => {
  const route = await createScriptRoute(easel, "return 1;", { active: true });
  const request = await promote(easel, route, await commit(easel, route, "First", agent), agent);
  const { approvalId } = request;
  const [asked] = await entries();
  assert.deepEqual(
    [asked.actor, asked.action, asked.detail.status],
    ["agent", "promote_version", "awaiting_approval"],
  );

  await decide(easel, request);
  const [done] = await entries({ targetId: route.id });
  assert.deepEqual(
    [done.actor, done.action, done.detail.status, done.detail.approvalId, done.detail.approvedBy],
    ["agent", "promote_version", "live", approvalId, "admin"],
  );
  const [decision] = await entries({ targetId: approvalId });
  assert.deepEqual(
    [decision.actor, decision.action, decision.detail.decision],
    ["admin", "decide_approval", "approve"],
  );
  assert.equal((await storyOf(route)).filter((line) => line.endsWith("promote_version")).length, 2);
});

test("a rejected change is logged as asked for, and not as done", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  await publish(easel, route);
  await decide(easel, await ask(easel, "delete_route", { routeId: route.id }), "reject");
  const [decision, request] = await entries();
  assert.deepEqual([decision.action, decision.detail.decision], ["decide_approval", "reject"]);
  assert.deepEqual([request.action, request.detail.status], ["delete_route", "awaiting_approval"]);
});

test("a route's story outlasts the route, and a restart", async () => {
  const route = await createScriptRoute(easel, "return 1;", { name: "Brief" });
  await easel.call("call_route", { routeId: route.id }, agent);
  const { versionId } = await publish(easel, route);
  await rewrite(easel, route, "return 2;");
  await promote(easel, route, await commit(easel, route));
  await easel.call("rollback_version", { ...route.target, versionId });
  await easel.call("checkout_version", { ...route.target, versionId });
  await easel.call("restore_revision", { target: route.target, revision: 0 });
  await easel.call("delete_route", { routeId: route.id });
  await easel.kill();
  await easel.restart();

  const byAdmin = (actions) => actions.split(" ").map((action) => `admin ${action}`);
  assert.deepEqual(await storyOf(route), [
    ...byAdmin("save_route edit_canvas"),
    "agent call_route",
    ...byAdmin(
      "commit_version save_route promote_version edit_canvas commit_version promote_version",
    ),
    ...byAdmin("rollback_version checkout_version restore_revision delete_route"),
  ]);
  assert.equal((await entries({ targetId: route.id }))[0].target.name, "Brief");
});

test("runs started by hand, and a gate's answer, are logged without their data", async () => {
  const workflow = await createWorkflow(easel, {
    blocks: [block("gate", { message: "js: return input" })],
  });
  const start = { target: workflow.target, input: "a customer's card", waitSeconds: 10 };
  const { id: runId } = await easel.call("start_run", start, agent);
  const [{ id: approvalId }] = (await easel.call("list_approvals", { runId })).items;
  await decide(easel, { approvalId }, "reject");
  await easel.call("get_run", { runId, waitSeconds: 10 });
  const retried = await easel.call("retry_run", { runId, mode: "current" }, agent);
  await easel.call("cancel_run", { runId: retried.id }, agent);
  await easel.call("run_blocks", { blocks: [script("return input;")], input: start.input }, agent);

  const latest = (await entries()).slice(0, 5).reverse();
  assert.deepEqual(
    latest.map(({ action }) => action),
    ["start_run", "decide_approval", "retry_run", "cancel_run", "run_blocks"],
  );
  assert.deepEqual([latest[0].target.id, latest[0].detail.runId], [workflow.id, runId]);
  assertHides(latest, start.input);
});

test("a change of a secret names the key and the field, and no value", async () => {
  const { id, keyName } = await addSecret(easel, "first-s3cret-value");
  await decide(
    easel,
    await ask(easel, "save_app_config", { appConfigId: id, value: "second-s3cret-value" }),
  );
  const [entry] = await entries({ targetId: String(id) });
  assert.deepEqual([entry.target.name, entry.detail.fields], [keyName, ["value"]]);

  await decide(
    easel,
    await ask(easel, "save_app_config", { keyName: "PLAIN", value: "production-only" }),
  );
  assertHides(await entries(), "first-s3cret-value", "second-s3cret-value", "production-only");
});

test("a production value that is asked for shows only to its asker and an admin", async () => {
  await ask(easel, "save_app_config", { keyName: "REGION", value: "production-region" });
  const { token } = await makeToken("onlooker", "viewer");
  assertHides(await easel.call("list_approvals", {}, token), "production-region");
  for (const reader of [agent, easel.adminToken]) {
    const [{ message }] = (await easel.call("list_approvals", {}, reader)).items;
    assertMentions(message, "production-region");
  }
});

test("tokens are logged without their secret, and only an admin sees those entries", async () => {
  const { id, token } = await makeToken("brief", "viewer");
  assert.deepEqual(await entries({ action: "create_token" }, token), []);
  await easel.call("revoke_token", { name: "brief" });
  assert.deepEqual(await storyOf({ id }), ["admin create_token", "admin revoke_token"]);
  assert.deepEqual(await entries({ targetId: id }, agent), []);
  assertHides(await entries(), token);
});

test("a token made while the server is stopped is logged too", async () => {
  await easel.stop();
  await easel.cli(["token", "create", "--name", "offline", "--role", "admin"]);
  await easel.restart();
  assert.equal((await entries({ action: "create_token" }))[0].target.name, "offline");
});

test("the log is paged, newest first, and filtered by actor and action", async () => {
  const { token } = await makeToken("busy", "creator");
  for (let number = 1; number <= 51; number++)
    await easel.call("save_workflow", { name: `Job ${number}` }, token);
  const [first, second] = await Promise.all(
    [1, 2].map((page) => easel.call("list_audit", { actor: "busy", page })),
  );
  assert.deepEqual(
    [first.items.length, first.hasNext, first.items[0].target.name],
    [50, true, "Job 51"],
  );
  assert.deepEqual(
    [second.items.map(({ target }) => target.name), second.hasNext],
    [["Job 1"], false],
  );
  assert.deepEqual(await entries({ actor: "busy", action: "save_route" }), []);
});

test("a token for one project reads only that project's entries", async () => {
  const { id: away } = await easel.call("create_project", { name: "Away" });
  const { token } = await makeToken("away", "creator", away);
  await easel.call("save_workflow", { name: "Theirs" }, token);
  assert.deepEqual(
    (await entries({}, token)).map(({ target }) => target.name),
    ["Theirs", "Away"],
  );
  assertRefusal(await easel.refused("list_audit", { projectId: home }, token), "not_found");
  assert.deepEqual(await entries({ projectId: home, actor: "away" }), []);
});
