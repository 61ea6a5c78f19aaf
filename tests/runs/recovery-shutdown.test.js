// An orderly shutdown lets the steps in flight finish, so it leaves nothing in doubt.

import assert from "node:assert/strict";
import { test } from "node:test";

import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { signalIfThere } from "../support/proc.js";
import { flowOf, gate, loop, Runs, wait, workflowOf } from "../support/runs.js";

const CLEAN_EXIT = { code: 0, signal: null };

const endpoint = await startEndpoints();

async function startOwn(t) {
  const easel = await startEasel();
  t.after(() => easel.stop());
  const shutdownBegun = () => eventually(() => /Finishing the/.test(easel.log));
  return { easel, runs: new Runs(easel), shutdownBegun };
}

for (const [signal, reachesWorkers] of [
  ["SIGTERM", false],
  ["SIGTERM", true],
  ["SIGINT", true],
]) {
  const whom = reachesWorkers ? "every process" : "the supervisor";
  test(`${signal} to ${whom} lets effects finish, and the runs go on afterwards`, async (t) => {
    const { easel, runs, shutdownBegun } = await startOwn(t);
    const [held, later] = [endpoint({ hold: EVERY }), endpoint()];
    const workflow = await workflowOf(easel, [held.write(), later.write()]);
    await publish(easel, workflow);
    const started = [
      await runs.start(workflow, { input: "draft" }),
      await runs.start(workflow, { input: "live", env: "production" }),
      await runs.start(await flowOf(easel, [held.write(), later.write()]), { input: "flow" }),
    ];
    await held.reached(3);

    const workers = easel.workerPids();
    const stopped = easel.stop(signal);
    // An idle worker may already have left, at the supervisor's word.
    if (reachesWorkers) for (const pid of workers) signalIfThere(pid, signal);
    await shutdownBegun();
    held.release();
    assert.deepEqual(await stopped, CLEAN_EXIT);

    await easel.restart();
    for (const run of started) await runs.until(run, "succeeded");
    for (const { values } of [held, later]) {
      assert.deepEqual(values.sort(), ["draft", "flow", "live"]);
    }
  });
}

test("a shutdown waits for no run's end, and a loop of effects loses and repeats none", async (t) => {
  const { easel, runs } = await startOwn(t);
  const effect = endpoint();
  const endless = await runs.start(await workflowOf(easel, [loop(1e9, [effect.write()])]));
  const gated = await runs.startUntil(await workflowOf(easel, [gate()]), "waiting");
  const timed = await runs.startUntil(await workflowOf(easel, [wait(3600)]), "waiting");

  for (let restarts = 0; restarts < 4; restarts += 1) {
    await effect.reached(effect.count + 5);
    assert.deepEqual(await easel.stop(), CLEAN_EXIT);
    await easel.restart();
  }
  await effect.reached(effect.count + 5);
  await runs.cancel(endless);
  await runs.until(endless, "cancelled");
  assert.deepEqual(effect.values, [...effect.values.keys()]);
  for (const run of [gated, timed]) assert.equal((await runs.get(run)).status, "waiting");
});

test("a second signal stops at once, and leaves the open effect in doubt", async (t) => {
  const { easel, runs, shutdownBegun } = await startOwn(t);
  const held = endpoint({ hold: [1] });
  const run = await runs.start(await workflowOf(easel, [held.write("1")]));
  await held.reached();
  const stopped = easel.stop();
  await shutdownBegun();
  await Promise.all([stopped, easel.stop()]);

  await easel.restart();
  await runs.failure(run, /doubt/);
  assert.equal(held.count, 1);
});
