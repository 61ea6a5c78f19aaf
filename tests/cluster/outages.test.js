// One fault at a time: a node, NATS or PostgreSQL. faults.test.js has them under load.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { assertMentions } from "../support/canvas-ops.js";
import { block, returns, routeOf } from "../support/chains.js";
import {
  allBut,
  busyOneAmong,
  leaderAmong,
  nameOf,
  pause,
  readNodeName,
  startMarkedCluster,
  untilState,
} from "../support/cluster-nodes.js";
import { storeOf } from "../support/cluster-store.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, inTime, publish } from "../support/index.js";
import { listenToEvents } from "../support/live-events.js";
import { liveScript } from "../support/live-routes.js";
import { startProxy } from "../support/proxy.js";
import { askJetStream } from "../support/queue-readers.js";
import { served } from "../support/releases.js";
import { gate, Runs, workflowOf } from "../support/runs.js";

const endpoint = await startEndpoints();

async function startOwn(t, options) {
  const cluster = await startMarkedCluster({ nodes: 2, ...options });
  t.after(() => cluster.stop());
  const [easel] = cluster.nodes;
  return { ...cluster, easel, runs: new Runs(easel) };
}

/** Starts a run that writes, is held in a read, and would write again. */
async function heldBetweenWrites({ nodes, easel, runs }) {
  const [before, read, later] = [endpoint(), endpoint({ hold: EVERY }), endpoint()];
  const chain = [readNodeName(), before.write(), read.read(), readNodeName(), later.write()];
  const run = await runs.start(await workflowOf(easel, chain));
  await read.reached();
  await runs.recorded(run, before);
  const holder = await busyOneAmong(nodes);
  return { run, before, read, later, holder, other: allBut(nodes, holder)[0] };
}

async function assertTakesRuns(node) {
  const workflow = await workflowOf(node, [endpoint().write("1")], { nodeLabel: nameOf(node) });
  await new Runs(node).startUntil(workflow, "succeeded");
}

async function assertAllServe(nodes, route) {
  for (const node of nodes) {
    assert.equal(await served(node, route), "up");
    assert.equal((await node.fetchAdmin("/readyz")).status, 200);
  }
}

async function liveOnAll(nodes) {
  const route = await liveScript(nodes[0], "return 'up';");
  await eventually(() => assertAllServe(nodes, route));
  return route;
}

// Most of each test is a wait for a deadline of the cluster.
describe("a cluster", { concurrency: 3 }, () => {
  test("lets a node that was paused commit nothing more of a run that was taken over", async (t) => {
    const { run, before, read, later, holder, other } = await heldBetweenWrites(await startOwn(t));
    const wake = pause(holder);
    try {
      await read.reached(2);
      await untilState(other, holder, "lost");
      // The answer waits in the paused node's socket, while the new attempt is still held.
      read.releaseOne();
    } finally {
      wake();
    }
    await untilState(other, holder, "ready");
    await assertTakesRuns(holder);
    assert.equal(later.count, 0);

    read.release();
    await new Runs(holder).until(run, "succeeded");
    assert.deepEqual([before.values, later.values], [[nameOf(holder)], [nameOf(other)]]);
  });

  test("goes on with a killed node's run on another", async (t) => {
    const { run, before, read, later, holder, other } = await heldBetweenWrites(await startOwn(t));
    await holder.kill();
    read.release();
    await new Runs(other).until(run, "succeeded");
    assert.deepEqual([before.values, later.values], [[nameOf(holder)], [nameOf(other)]]);
    await untilState(other, holder, "lost");
  });

  test("serves routes and refuses runs while the store is down, and loses nothing", async (t) => {
    const cluster = await startOwn(t);
    const { nodes, postgres, easel, runs } = cluster;
    const route = await liveOnAll(nodes);
    const refused = await workflowOf(easel, [returns("1")]);
    const waiting = await runs.startUntil(await workflowOf(easel, [gate()]), "waiting");
    const { run, before, read, later } = await heldBetweenWrites(cluster);

    await postgres.kill();
    read.release();
    for (const node of nodes) {
      const call = { json: { target: refused.target }, token: node.adminToken };
      const reply = await node.fetchAdmin("/api/tools/start_run", call);
      assert.equal(reply.status, 503, await reply.text());
      assert.match(reply.headers.get("retry-after"), /^\d+$/);
    }
    await assertAllServe(nodes, route);
    assert.equal(later.count, 0, "A write was made that the journal could not hold");

    await postgres.start();
    await runs.until(run, "succeeded");
    assert.deepEqual([before.count, later.count], [1, 1]);
    assert.deepEqual(await runs.of(refused), []);
    await runs.answer(waiting);
    await runs.until(waiting, "succeeded");
    for (const node of nodes) await eventually(() => assertTakesRuns(node));
  });

  test("closes a stream of events while the store is down, and opens a new one after", async (t) => {
    const { postgres, easel } = await startOwn(t, { nodes: 1 });
    const { closed } = await listenToEvents(t, easel);

    await postgres.kill();
    await inTime("the stream to close", closed);

    await postgres.start();
    const { seen } = await eventually(() => listenToEvents(t, easel));
    await workflowOf(easel, []);
    await seen({ type: "change" });
  });

  test("names a run that it has accepted, and stops its clock, while the store is down", async (t) => {
    const { postgres, easel, runs } = await startOwn(t, { nodes: 1 });
    const timeoutSeconds = 5;
    const [read, later] = [endpoint({ hold: EVERY }), endpoint()];
    const workflow = await workflowOf(easel, [read.read(), later.write()], { timeoutSeconds });
    const starter = await routeOf(easel, [block("trigger_workflow", { workflowId: workflow.id })]);
    await publish(easel, workflow);
    await publish(easel, starter);
    const starting = runs.start(workflow, { waitSeconds: 25 });
    await read.reached();

    await postgres.kill();
    read.release();
    const run = await starting;
    assertMentions(run.warning, "accepted");
    const reply = await easel.fetch(starter.path, { method: starter.method });
    assert.deepEqual([reply.status, reply.headers.get("retry-after")], [503, "1"]);

    await sleep(timeoutSeconds * 1000);
    await postgres.start();
    await eventually(() => runs.until(run, "succeeded"));
    assert.equal(later.count, 1);
  });

  test("serves routes while the store hangs, and is soon ready again", async (t) => {
    const { nodes, postgres } = await startOwn(t);
    const route = await liveOnAll(nodes);
    postgres.freeze();
    try {
      const refusal = nodes[0].fetchAdmin("/api/tools/whoami", {
        json: {},
        token: nodes[0].adminToken,
      });
      for (const node of nodes) assert.equal(await served(node, route), "up");
      assert.equal((await refusal).status, 503);
      await assertAllServe(nodes, route);
    } finally {
      postgres.thaw();
    }
    for (const node of nodes) await eventually(() => assertTakesRuns(node));
  });

  test("gets another leader if only that node is cut off from NATS", async (t) => {
    const cluster = await startMarkedCluster({ nodes: 0 });
    t.after(() => cluster.stop());
    const proxy = await startProxy(cluster.nats.port);
    const nats = `nats://127.0.0.1:${proxy.port}`;
    const cutOff = await cluster.addNode({ clusterSettings: { nats } });
    const other = await cluster.addNode();
    assert.equal(await leaderAmong(cluster.nodes), cutOff);
    const workflow = await workflowOf(other, [returns("1")]);

    proxy.goSilent();
    const run = await new Runs(cutOff).start(workflow);
    await new Runs(other).until(run, "succeeded");
    assert.equal(await leaderAmong(cluster.nodes), other);
    proxy.mend();
  });

  test("delivers a run that was accepted while NATS was down, though its node then died", async (t) => {
    const { nodes, nats, easel, runs } = await startOwn(t);
    const route = await liveOnAll(nodes);
    const effect = endpoint();
    const workflow = await workflowOf(easel, [readNodeName(), effect.write()], {
      nodeLabel: "node2",
    });

    await nats.stop();
    const run = await runs.start(workflow);
    await assertAllServe(nodes, route);
    await easel.kill();
    await nats.start();
    await new Runs(nodes[1]).until(run, "succeeded");
    assert.deepEqual(effect.values, ["node2"]);
  });

  test("notices a lost message, though that of a cancelled run makes up the number", async (t) => {
    const options = { nodes: 1, clusterSettings: { runs_max: 1 } };
    const { nats, easel, runs } = await startOwn(t, options);
    const unread = await workflowOf(easel, [returns("1")], { nodeLabel: "nobody" });
    for (let count = 0; count < 2; count += 1) await runs.cancel(await runs.start(unread));
    const effect = endpoint({ hold: EVERY });
    const workflow = await workflowOf(easel, [effect.write()]);
    const started = [await runs.start(workflow), await runs.start(workflow)];
    const offered = "SELECT COUNT(*) FROM easel.runs WHERE is_offered = 1 AND ended_at = 0";
    await eventually(async () => assert.equal(await storeOf(easel).sql(offered), "2"));

    const { streams } = await askJetStream(nats, "STREAM.NAMES");
    const stream = streams.find((name) => name.endsWith("_runs"));
    const filter = `${stream}.development`;
    assert.equal((await askJetStream(nats, `STREAM.PURGE.${stream}`, { filter })).purged, 2);
    effect.release();
    for (const run of started) await runs.until(run, "succeeded");
    assert.equal(effect.count, 2);
  });

  test("rebuilds the queue when NATS has lost its data", async (t) => {
    const { nats, easel, runs } = await startOwn(t, { clusterSettings: { runs_max: 1 } });
    const effect = endpoint({ hold: EVERY });
    const workflow = await workflowOf(easel, [effect.write()]);
    const inputs = [...Array(10).keys()];
    const started = [];
    for (const input of inputs) started.push(await runs.start(workflow, { input }));
    await effect.reached(2);
    assert.equal((await runs.of(workflow, { status: "queued" })).length, 8);

    await nats.loseData();
    effect.release();
    for (const run of started) await runs.until(run, "succeeded");
    assert.deepEqual(effect.values.sort(), inputs);
  });
});
