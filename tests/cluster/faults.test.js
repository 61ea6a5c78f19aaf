// Three nodes take runs while, in turn, a node is killed, a node is paused, NATS restarts and
// PostgreSQL restarts. Each run reads from a mock, and then posts to it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import {
  allBut,
  leaderAmong,
  nameOf,
  pause,
  readNodeName,
  startMarkedCluster,
  untilState,
} from "../support/cluster-nodes.js";
import { suiteServices } from "../support/cluster-store.js";
import { eventually, script, sendJson, startMock } from "../support/index.js";
import { hasEnded, Runs, workflowOf } from "../support/runs.js";

const RUNS_PER_FAULT = suiteServices() ? 250 : 60;
const RUNS_MAX = 8;
const CALLERS = 6;
// So many of each node's runs are kept in their read, and as many in their write, until the fault.
const PINNED = 2;
const OUTAGE_MS = 1500;
const PATIENT = { timeoutMs: 90_000 };

const cluster = await startMarkedCluster({ clusterSettings: { runs_max: RUNS_MAX } });
after(() => cluster.stop());
const { nodes, nats, postgres } = cluster;

/** The service that runs call. A call is `{kind, runId, node, answer}`. */
class Service {
  calls = [];
  held = [];
  shouldHold = () => false;

  receive({ method, query }, response) {
    const kind = method === "POST" ? "write" : "read";
    const answer = () => sendJson(response, {});
    const call = { kind, runId: query.get("run"), node: query.get("node"), answer };
    this.calls.push(call);
    if (this.shouldHold(call)) this.held.push(call);
    else answer();
  }

  /** From now on holds only the calls that `shouldHold`, and answers the rest. */
  holdOnly(shouldHold) {
    this.shouldHold = shouldHold;
    for (const call of this.held.splice(0)) {
      if (shouldHold(call)) this.held.push(call);
      else call.answer();
    }
  }

  writesOf(runId) {
    return this.calls.filter((call) => call.kind === "write" && call.runId === runId).length;
  }
}

const service = new Service();
const mock = await startMock((request, response) => service.receive(request, response));
const URL_CODE = `"${mock.url}/?run=" + trigger.id + "&node=" + input`;
const WRITE_KEY = "jsrunner_2";
const workflow = await workflowOf(nodes[0], [
  readNodeName(),
  script(`await httpClient.get(${URL_CODE});`),
  readNodeName(),
  script(`await httpClient.post(${URL_CODE}, {});`),
]);

const accepted = [];
let reachable = nodes;
let callsMade = 0;
let keysMade = 0;

const nextRuns = () => new Runs(reachable[callsMade++ % reachable.length]);

/** Starts runs as careful callers do: one that gets no answer asks again, with the same key. */
async function startRuns(count) {
  const keys = Array.from({ length: count }, () => `key${++keysMade}`);
  async function caller() {
    while (keys.length > 0) {
      const idempotencyKey = keys.shift();
      const run = await eventually(() => nextRuns().start(workflow, { idempotencyKey }), PATIENT);
      accepted.push(run.id);
    }
  }
  await Promise.all(Array.from({ length: CALLERS }, caller));
}

function untilEnded(id) {
  return eventually(async () => {
    const run = await nextRuns().get({ id }, { waitSeconds: 5 });
    assert.ok(hasEnded(run), `The run ${id} is still ${run.status}`);
    return run;
  }, PATIENT);
}

/** Fills every node, and then lets all its runs go on but the pinned ones. Gives their calls. */
async function pinRuns(count) {
  service.holdOnly(() => true);
  await startRuns(count);
  await eventually(() => assert.equal(service.held.length, nodes.length * RUNS_MAX));

  const pins = new Map();
  for (const node of nodes) {
    const own = service.held.filter((call) => call.node === nameOf(node));
    for (const { runId } of own.slice(0, PINNED)) pins.set(runId, "read");
    for (const { runId } of own.slice(PINNED, 2 * PINNED)) pins.set(runId, "write");
  }
  service.holdOnly(({ runId, kind }) => pins.get(runId) === kind);
  await eventually(() => assert.equal(service.held.length, pins.size));
  return [...service.held];
}

/**
 * Takes a batch of runs across a fault, and checks each. `strike` causes the fault, and `mend` ends
 * it. Only runs that `victims` had in hand meanwhile may be in doubt. Gives the pinned calls of the
 * victims, each with its `run`.
 */
async function runAcross(t, { victims, strike, mend }) {
  const [firstRun, firstCall] = [accepted.length, service.calls.length];
  const isOnVictim = (call) => victims.some((node) => nameOf(node) === call.node);
  const pinned = (await pinRuns(RUNS_PER_FAULT / 2)).filter(isOnVictim);

  const starting = startRuns(RUNS_PER_FAULT / 2);
  await eventually(() => accepted.length > firstRun + RUNS_PER_FAULT / 2 + CALLERS);
  await strike();
  service.holdOnly(() => false);
  await mend(pinned);
  const exposed = service.calls
    .slice(firstCall)
    .filter(isOnVictim)
    .map(({ runId }) => runId);
  await starting;

  const ended = new Map();
  for (const id of accepted.slice(firstRun)) ended.set(id, await untilEnded(id));

  const inDoubt = [...ended.values()].filter(({ status }) => status !== "succeeded");
  for (const { id, status, error, steps } of inDoubt) {
    const doubted = steps.filter((step) => step.status === "in_doubt").map(({ key }) => key);
    assert.deepEqual([status, doubted], ["failed", [WRITE_KEY]], `The run ${id}: ${error}`);
    assert.ok(exposed.includes(id), `The run ${id} is in doubt, and no fault hit it`);
  }
  assert.ok(inDoubt.length <= victims.length * RUNS_MAX, `${inDoubt.length} runs are in doubt`);
  t.diagnostic(`${ended.size} runs, ${inDoubt.length} in doubt`);
  return pinned.map((call) => ({ ...call, run: ended.get(call.runId) }));
}

/** Ends or pauses the leader, and brings it back once its runs have been taken over. */
async function runAcrossLossOfNode(t, lose) {
  const victim = await leaderAmong(nodes);
  let bringBack;
  const pinned = await runAcross(t, {
    victims: [victim],
    async strike() {
      reachable = allBut(nodes, victim);
      bringBack = await lose(victim);
    },
    async mend(calls) {
      try {
        for (const { runId } of calls) await untilEnded(runId);
      } finally {
        await bringBack();
      }
      await untilState(reachable[0], victim, "ready");
      reachable = nodes;
    },
  });
  for (const { kind, run } of pinned) {
    assert.equal(run.status, kind === "read" ? "succeeded" : "failed", `Lost in its ${kind}`);
  }
}

async function restartSoon(server) {
  await sleep(OUTAGE_MS);
  await server.start();
}

test("runs outlast a node that is killed", (t) =>
  runAcrossLossOfNode(t, async (node) => {
    await node.kill();
    return () => node.restart();
  }));

test("runs outlast a node that is paused and resumed", (t) => runAcrossLossOfNode(t, pause));

test("runs outlast a restart of NATS, and none is in doubt", (t) =>
  runAcross(t, { victims: [], strike: () => nats.kill(), mend: () => restartSoon(nats) }));

test("runs outlast a restart of PostgreSQL", async (t) => {
  const fault = { strike: () => postgres.kill(), mend: () => restartSoon(postgres) };
  const pinned = await runAcross(t, { victims: nodes, ...fault });
  for (const { run } of pinned.filter(({ kind }) => kind === "read")) {
    assert.equal(run.status, "succeeded", run.error);
  }
});

test(`each of ${4 * RUNS_PER_FAULT} runs ended once, and no effect happened twice`, async () => {
  const listed = [];
  for (let page = 1; ; page += 1) {
    const items = await nextRuns().of(workflow, { page });
    if (items.length === 0) break;
    listed.push(...items);
  }
  assert.equal(new Set(accepted).size, 4 * RUNS_PER_FAULT);
  assert.deepEqual(listed.map(({ id }) => id).sort(), [...accepted].sort());
  for (const { id, status } of listed) {
    const allowed = { succeeded: [1], failed: [0, 1] }[status] ?? [];
    const writes = service.writesOf(id);
    assert.ok(allowed.includes(writes), `The run ${id} is ${status}, after ${writes} writes`);
  }
});
