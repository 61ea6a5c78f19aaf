// Whether heavy work in development, or a silent store, holds up anything else in the supervisor.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

import { update } from "../../tests/support/canvas-ops.js";
import { block } from "../../tests/support/chains.js";
import { startCluster } from "../../tests/support/cluster.js";
import {
  createScriptRoute,
  createWorkflow,
  publish,
  startEasel,
} from "../../tests/support/index.js";
import { loop, workflowOf } from "../../tests/support/runs.js";
import { onRealDisk } from "../disk.js";
import { outputOf } from "../long-runs.js";
import { pinToCore } from "../machine.js";
import { probeDuring } from "../repeat.js";
import { median, resultTable } from "../report.js";
import { countUp, runStarter } from "../run-load.js";

const SCRIPT_BYTES = 1_000_000;
const RUN_BYTES = 100_000_000;
const RUN_ROUNDS = 100_000;
const STEP_CHARS = RUN_BYTES / RUN_ROUNDS;
const PAUSE_MS = 5000;
const QUIET_MS = 1000;

const HEALTH_FIGURES = [{ key: "healthMs", label: "Longest /healthz, ms", decimals: 1 }];
const FIGURES = [
  { key: "workMs", label: "The work itself, ms", decimals: 0 },
  ...HEALTH_FIGURES,
  { key: "delayMs", label: "Longest delay of a production run, ms", decimals: 1 },
];

const healthProbe = (easel) => async () => {
  assert.deepEqual(await (await easel.fetchAdmin("/healthz")).json(), { status: "ok" });
};

/** Returns only the size of the reply, since parsing it would hold up the probes. */
async function callAndDiscard(easel, tool, args) {
  const headers = { authorization: `Bearer ${easel.adminToken}` };
  const sent = request(`${easel.adminUrl}/api/tools/${tool}`, { method: "POST", headers });
  const [response] = await once(sent.end(JSON.stringify(args)), "response");
  assert.equal(response.statusCode, 200);
  let bytes = 0;
  for await (const chunk of response) bytes += chunk.length;
  return bytes;
}

async function largeSave(easel) {
  const { target } = await createScriptRoute(easel, "return 1;");
  // Development's worker then runs, and has to be given the script too.
  await easel.call("call_route", { routeId: target.id });
  let code = "";
  for (let index = 0; code.length < SCRIPT_BYTES; index += 1) {
    code += `function price${index}(order) { return order.count * ${index} + input.fee; } `;
  }
  const { revision } = await easel.call("get_canvas", { target, compact: true });
  const ops = [update("jsrunner_1", { value: `${code} return 1;` })];
  return () => callAndDiscard(easel, "edit_canvas", { target, revision, ops });
}

async function largeRead(easel) {
  // A large run may leave out the results that were only computed, so each step also reads.
  const js = `
    const [{ round }] = await dbQuery("SELECT $1 AS round", [input]);
    return String(round).padEnd(${STEP_CHARS}, " lorem ipsum");`;
  const filled = block("db_native", { connection: "main", js });
  const { target } = await workflowOf(easel, [loop(RUN_ROUNDS, [filled])]);
  const { id: runId } = await easel.call("start_run", { target });
  await outputOf(easel, { id: runId });

  // The pages are parsed now, so that the timed reading need only compare their sizes.
  const pages = [];
  let steps = 0;
  for (let stepsOffset = 0; stepsOffset !== undefined;) {
    const args = { runId, stepsOffset };
    const page = await easel.call("get_run", args);
    pages.push({ args, bytes: await callAndDiscard(easel, "get_run", args) });
    steps += page.steps.filter(({ type }) => type === "db_native").length;
    stepsOffset = page.nextStepsOffset;
  }
  assert.equal(steps, RUN_ROUNDS);
  const total = pages.reduce((sum, { bytes }) => sum + bytes, 0);
  assert.ok(total > RUN_BYTES, `The run's pages have only ${total} bytes.`);
  return async () => {
    for (const { args, bytes } of pages) {
      assert.equal(await callAndDiscard(easel, "get_run", args), bytes);
    }
  };
}

const HEAVY_WORK = { "A 1 MB save": largeSave, "All pages of a 100 MB run": largeRead };

async function measureHeavyWork(prepare, settings) {
  const easel = await onRealDisk(startEasel);
  pinToCore(easel.pid, settings.serverCore);
  const workflow = await createWorkflow(easel, { blocks: [countUp()] });
  await publish(easel, workflow);
  const startRun = runStarter(easel, workflow);
  const runProbe = async () => assert.equal((await startRun()).status, "succeeded");
  const doWork = await prepare(easel);

  const quiet = sleep(QUIET_MS);
  const [, usualTimes] = await Promise.all(
    [healthProbe(easel), runProbe].map((probe) => probeDuring(quiet, probe)),
  );
  const started = performance.now();
  const work = doWork().then(() => performance.now() - started);
  const [healthTimes, runTimes] = await Promise.all(
    [healthProbe(easel), runProbe].map((probe) => probeDuring(work, probe)),
  );
  await easel.stop();
  return {
    workMs: await work,
    healthMs: Math.max(...healthTimes),
    delayMs: Math.max(...runTimes) - median(usualTimes),
  };
}

async function measurePause(settings) {
  const cluster = await startCluster({ nodes: 1 });
  const [easel] = cluster.nodes;
  pinToCore(easel.pid, settings.serverCore);
  const workflow = await createWorkflow(easel, { blocks: [countUp()] });
  await publish(easel, workflow);

  cluster.postgres.freeze();
  // A read, an edit and a run, which all wait for the store.
  const waiting = Promise.allSettled([
    easel.call("list_routes"),
    createScriptRoute(easel, "return 1;"),
    runStarter(easel, workflow)(),
  ]);
  const pause = sleep(PAUSE_MS).then(() => cluster.postgres.thaw());
  const times = await probeDuring(pause, healthProbe(easel));
  await waiting;
  await cluster.stop();
  return { healthMs: Math.max(...times) };
}

async function report(settings) {
  const results = new Map(Object.keys(HEAVY_WORK).map((name) => [name, []]));
  const pauses = [];
  for (let round = 1; round <= settings.rounds; round += 1) {
    console.error(`stalls: round ${round} of ${settings.rounds}`);
    for (const [name, prepare] of Object.entries(HEAVY_WORK)) {
      results.get(name).push(await measureHeavyWork(prepare, settings));
    }
    pauses.push(await measurePause(settings));
  }
  const paused = new Map([["A paused PostgreSQL", pauses]]);
  return `${resultTable(results, FIGURES)}\n\n${resultTable(paused, HEALTH_FIGURES)}`;
}

export default { description: "what heavy work and a silent store hold up", report };
