// Live progress on GET /api/events.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns, throws } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { inTime, publish, script, startEasel } from "../support/index.js";
import { listenToEvents } from "../support/live-events.js";
import { assertHides } from "../support/project-values.js";
import { rewrite } from "../support/releases.js";
import { flowOf, gate, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const { name: adminName } = await easel.call("whoami");
const { id: home } = await easel.call("get_project");

const listen = (t, token) => listenToEvents(t, easel, token);

test("the stream needs a token, and takes none from the query", async () => {
  for (const [path, token] of [
    ["/api/events"],
    ["/api/events", "not-a-token"],
    [`/api/events?token=${easel.adminToken}`],
  ]) {
    assert.equal((await easel.fetchAdmin(path, { token })).status, 401);
  }
});

test("steps are told while the run goes on, and its end comes last", async (t) => {
  const stream = await listen(t);
  const pause = endpoint({ hold: EVERY });
  const flow = await flowOf(easel, [returns("1"), pause.read()]);
  const { id: runId } = await runs.start(flow);
  await stream.seen({ type: "run", runId, status: "running" });
  await stream.seen({ type: "step", runId, key: "n1", status: "succeeded" });
  await stream.seen({ type: "step", runId, key: "n2", status: "running" });
  assert.deepEqual(stream.matching({ runId, key: "n2", status: "succeeded" }), []);

  pause.release();
  const end = await stream.seen({ type: "run", runId, status: "succeeded" });
  assert.deepEqual([end.target.kind, end.target.id], ["flow", flow.id]);
  assert.equal(stream.matching({ runId, key: "n2", status: "succeeded" }).length, 1);
  assert.equal(stream.matching({ runId }).at(-1), end);
  assert.equal((await runs.get({ id: runId })).status, "succeeded");
});

test("a failure and a cancellation are told", async (t) => {
  const stream = await listen(t);
  const failing = await runs.start(await workflowOf(easel, [throws("no")]));
  await stream.seen({ type: "step", runId: failing.id, key: "jsrunner_1", status: "failed" });
  await stream.seen({ type: "run", runId: failing.id, status: "failed" });

  const waiting = await runs.startUntil(await workflowOf(easel, [gate()]), "waiting");
  await runs.cancel(waiting);
  await stream.seen({ type: "run", runId: waiting.id, status: "cancelled" });
});

test("a gate is told once it can be answered, and then who answered", async (t) => {
  const stream = await listen(t);
  const run = await runs.start(await workflowOf(easel, [gate()]));
  await stream.seen({ type: "approval", runId: run.id, status: "pending" });
  assert.equal((await runs.approvals(run)).length, 1);
  await stream.seen({ type: "run", runId: run.id, status: "waiting" });

  await runs.answer(run, "reject");
  await stream.seen({ type: "approval", runId: run.id, status: "rejected", by: adminName });
  await stream.seen({ type: "run", runId: run.id, status: "denied" });
});

test("an edit is told to every listener, after another has hung up too", async (t) => {
  const workflow = await workflowOf(easel, [script("")]);
  const [gone, ...staying] = [await listen(t), await listen(t), await listen(t, easel.agentToken)];
  gone.hangUp();
  const { revision } = await rewrite(easel, workflow, "return 2;");
  for (const stream of staying) {
    const { target } = await stream.seen({ type: "canvas", revision, by: adminName });
    assert.deepEqual([target.kind, target.id], ["workflow", workflow.id]);
  }
});

test("a creator's stream holds no value of a production run", async (t) => {
  const stream = await listen(t, easel.agentToken);
  const chain = [returns("input"), gate({ message: "js: return input" })];
  const workflow = await workflowOf(easel, chain);
  await publish(easel, workflow);
  const run = await runs.start(workflow, { env: "production", input: "a customer's address" });
  await runs.answer(run);
  await stream.seen({ type: "run", runId: run.id, status: "succeeded" });
  assertHides(stream.events, "a customer's address");
});

test("a revoked token's stream ends", async (t) => {
  const { token } = await easel.call("create_token", { name: "brief", role: "viewer" });
  const stream = await listen(t, token);
  await easel.call("revoke_token", { name: "brief" });
  const run = await runs.startUntil(await workflowOf(easel, []), "succeeded");
  await inTime("the stream to end", stream.closed);
  assert.deepEqual(stream.matching({ runId: run.id }), []);
});

test("a token for one project hears nothing of another", async (t) => {
  const { id: away } = await easel.call("create_project", { name: "Away" });
  const { token } = await easel.call("create_token", {
    name: "away",
    role: "admin",
    projectId: away,
  });
  const stream = await listen(t, token);
  const atHome = await workflowOf(easel, [gate()], { projectId: home });
  const hidden = await runs.startUntil(atHome, "waiting");
  const own = await runs.start(await workflowOf(easel, [], { projectId: away }));
  await stream.seen({ type: "run", runId: own.id, status: "succeeded" });
  assertHides(stream.events, hidden.id, atHome.id);
});

test("an open stream does not hold up a shutdown", async (t) => {
  const stream = await listen(t);
  assert.deepEqual(await easel.stop(), { code: 0, signal: null });
  await inTime("the stream to end", stream.closed);
});
