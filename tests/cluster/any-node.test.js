// What is done on one node holds on all of them.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertMentions, readCanvas, update } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { readNodeName, startMarkedCluster } from "../support/cluster-nodes.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { createScriptRoute, eventually, publish } from "../support/index.js";
import { listenToEvents } from "../support/live-events.js";
import { liveScript } from "../support/live-routes.js";
import { addSecret } from "../support/project-values.js";
import { drafted, rewrite, served } from "../support/releases.js";
import { flowOf, gate, parallel, Runs, workflowOf } from "../support/runs.js";

const cluster = await startMarkedCluster();
after(() => cluster.stop());
const { nodes } = cluster;
const [one, two, three] = nodes;
const [runsOnOne, runsOnTwo, runsOnThree] = nodes.map((node) => new Runs(node));
const endpoint = await startEndpoints();

async function untilAllServe(route, expected) {
  for (const node of nodes) {
    await eventually(async () => assert.deepEqual(await served(node, route), expected));
  }
}

const post = (node, tool, json, token = node.adminToken) =>
  node.fetchAdmin(`/api/tools/${tool}`, { json, token });

async function assertChangesSpread() {
  const secret = await addSecret(one, "first secret");
  const route = await createScriptRoute(one, "return 'first';");
  assert.equal(await drafted(two, route), "first");
  await rewrite(two, route, `return getConfig("${secret.keyName}").length;`);
  assert.equal(await (await three.fetchDev(route.path)).json(), "first secret".length);

  await publish(three, route);
  await untilAllServe(route, "first secret".length);
  await two.call("save_app_config", { appConfigId: secret.id, value: "second" });
  await untilAllServe(route, "second".length);
  await one.call("delete_route", { routeId: route.id });
  await untilAllServe(route, 404);

  const { token } = await one.call("create_token", { name: secret.keyName, role: "viewer" });
  for (const node of nodes) await node.call("whoami", {}, token);
  await two.call("revoke_token", { name: secret.keyName });
  for (const node of nodes) assert.equal((await post(node, "whoami", {}, token)).status, 401);
}

test("an edit, a promotion, a setting and a revoked token reach every node", assertChangesSpread);

test("of edits to one revision on different nodes, one is taken", async () => {
  const route = await createScriptRoute(one, "return 0;");
  const { revision } = await readCanvas(one, route);
  const replies = await Promise.all(
    nodes.map((node, index) => {
      const ops = [update("jsrunner_1", { value: `return ${index};` })];
      return post(node, "edit_canvas", { target: route.target, revision, ops });
    }),
  );
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 409, 409]);
  assert.equal(
    await drafted(one, route),
    replies.findIndex(({ ok }) => ok),
  );
});

test("a node tells of edits, runs, steps and gates on the others, each once", async (t) => {
  const stream = await listenToEvents(t, one);
  const route = await createScriptRoute(two, "return 1;");
  await eventually(() => stream.events.some(({ target }) => target?.id === route.id));

  const pause = endpoint({ hold: EVERY });
  const flow = await flowOf(two, [returns("1"), pause.read(), gate()], { nodeLabel: "node3" });
  const { id: runId } = await runsOnTwo.start(flow);
  await stream.seen({ type: "run", runId, status: "running" });
  await stream.seen({ type: "step", runId, key: "n2", status: "running" });
  pause.release();
  await stream.seen({ type: "approval", runId, status: "pending" });
  await runsOnTwo.answer({ id: runId });
  await stream.seen({ type: "run", runId, status: "succeeded" });
  assert.equal(stream.matching({ runId, key: "n2", status: "succeeded" }).length, 1);
  assert.equal(stream.matching({ type: "run", runId, status: "succeeded" }).length, 1);
});

test("a caller that waits on one node gets the end of a run on another", async () => {
  const workflow = await workflowOf(one, [readNodeName()], { nodeLabel: "node2" });
  const { status, output } = await runsOnOne.start(workflow, { waitSeconds: 25 });
  assert.deepEqual([status, output], ["succeeded", "node2"]);
});

test("a sign-in link of one node works on another, and only once", async () => {
  const link = new URL((await one.cli(["open"])).stdout.trim());
  const json = { code: link.hash.replace("#code=", "") };
  const reply = await two.fetchAdmin("/api/sign-in", { json });
  assert.deepEqual(await reply.json(), { token: one.adminToken });
  for (const node of nodes) {
    assert.equal((await node.fetchAdmin("/api/sign-in", { json })).status, 401);
  }
});

test("each node shows the traffic of all", async () => {
  const route = await liveScript(one, "return 'up';");
  await untilAllServe(route, "up");
  for (const node of [two, three, three]) await served(node, route);
  for (const node of nodes) {
    await eventually(async () => {
      const { routes } = await node.call("get_route_traffic", { routeId: route.id });
      assert.equal(routes[0].requests, 6);
    });
  }
});

test("a run is cancelled from another node", async () => {
  const [pause, effect] = [endpoint({ hold: EVERY }), endpoint()];
  const workflow = await workflowOf(one, [pause.read(), effect.write("1")], { nodeLabel: "node2" });
  const run = await runsOnOne.start(workflow);
  await pause.reached();
  await runsOnThree.cancel(run);
  await pause.dropped();
  await runsOnOne.until(run, "cancelled");
  assert.equal(effect.count, 0);
});

test("a gate's answer reaches a run that is still busy on another node", async () => {
  const [pause, effect] = [endpoint({ hold: EVERY }), endpoint()];
  const branches = parallel([gate(), readNodeName(), effect.write()], [pause.read()]);
  const run = await runsOnOne.start(await workflowOf(one, [branches], { nodeLabel: "node2" }));
  await pause.reached();
  await runsOnThree.answer(run);
  await effect.reached();
  pause.release();
  await runsOnOne.until(run, "succeeded");
  assert.deepEqual([effect.values, pause.count], [["node2"], 1]);
});

test("simultaneous answers to one gate on different nodes have one winner", async () => {
  const effect = endpoint();
  const workflow = await workflowOf(one, [gate(), effect.write("trigger.id")]);
  const approved = [];
  for (let round = 0; round < 10; round += 1) {
    const run = await runsOnOne.startUntil(workflow, "waiting");
    const { id: approvalId } = await runsOnTwo.question(run);
    const decisions = nodes.map((_, index) => ((index + round) % 2 ? "approve" : "reject"));
    const replies = await Promise.all(
      nodes.map((node, index) =>
        post(node, "decide_approval", { approvalId, decision: decisions[index] }),
      ),
    );

    const losers = replies.filter(({ ok }) => !ok);
    assert.equal(losers.length, nodes.length - 1);
    for (const loser of losers) assertMentions((await loser.json()).error, /already/);
    const isApproved = decisions[replies.findIndex(({ ok }) => ok)] === "approve";
    await runsOnThree.until(run, isApproved ? "succeeded" : "denied");
    if (isApproved) approved.push(run.id);
  }
  assert.deepEqual(effect.values, approved);
});

test("one idempotency key on several nodes at once starts one run", async () => {
  const workflow = await workflowOf(one, [returns("1")]);
  const starting = nodes.map((node) => new Runs(node).start(workflow, { idempotencyKey: "once" }));
  const ids = (await Promise.all(starting)).map(({ id }) => id);
  assert.equal(new Set(ids).size, 1);
  assert.equal((await runsOnOne.of(workflow)).length, 1);
});

test("a concurrency of 1 holds across nodes, and keeps the order", async () => {
  const effect = endpoint({ hold: [1] });
  const chain = [effect.write("`start ${input}`"), effect.write("`end ${input}`")];
  const workflow = await workflowOf(one, chain, { concurrency: 1 });
  const inputs = [...Array(9).keys()];
  const started = [];
  for (const input of inputs) {
    started.push(await new Runs(nodes[input % nodes.length]).start(workflow, { input }));
  }
  await effect.reached();
  assert.equal((await runsOnTwo.of(workflow, { status: "queued" })).length, inputs.length - 1);

  effect.release();
  for (const run of started) await runsOnOne.until(run, "succeeded");
  assert.deepEqual(
    effect.values,
    inputs.flatMap((input) => [`start ${input}`, `end ${input}`]),
  );
});

test("a node that was stopped serves what changed meanwhile", async () => {
  const route = await liveScript(one, "return 'old';");
  await three.stop();
  await rewrite(one, route, "return 'new';");
  await publish(one, route);
  await three.restart();
  assert.equal(await served(three, route), "new");
});

test("changes reach every node while NATS is down", async () => {
  await cluster.nats.stop();
  await assertChangesSpread();
});
