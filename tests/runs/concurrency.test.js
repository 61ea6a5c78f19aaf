// The `concurrency` of a workflow or a flow.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { EVERY, startEndpoints } from "../support/endpoints.js";
import { publish, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import { crashServer, flowOf, gate, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

async function startEach(item, inputs) {
  const started = [];
  for (const input of inputs) started.push(await runs.start(item, { input }));
  return started;
}

const statusesOf = (list) => Promise.all(list.map(async (run) => (await runs.get(run)).status));

for (const [kind, make] of Object.entries({ workflow: workflowOf, flow: flowOf })) {
  describe(`a ${kind}`, () => {
    test("runs no more than its limit at once, and the rest in the order they came", async () => {
      const pause = endpoint({ hold: EVERY });
      const item = await make(easel, [pause.write()], { concurrency: 2 });
      const started = await startEach(item, [1, 2, 3, 4]);
      await pause.reached(2);
      assert.deepEqual(await statusesOf(started), ["running", "running", "queued", "queued"]);
      assert.equal((await runs.get(started[2])).startedAt ?? null, null);

      pause.releaseOne();
      await pause.reached(3);
      assert.deepEqual(await statusesOf(started.slice(2)), ["running", "queued"]);
      pause.release();
      for (const run of started) await runs.until(run, "succeeded");
      assert.deepEqual(pause.values.slice(2), [3, 4]);
    });

    test("keeps its limit, and refuses one that is no whole number", async () => {
      const id = { [`${kind}Id`]: (await make(easel, [gate()], { concurrency: 3 })).id };
      for (const concurrency of [-1, 1.5, "many"]) {
        assertInvalid(await easel.refused(`save_${kind}`, { ...id, concurrency }), "concurrency");
      }
      assert.equal((await easel.call(`get_${kind}`, id)).concurrency, 3);
    });
  });
}

test("with no limit, many runs go on at once", async () => {
  const pause = endpoint({ hold: EVERY });
  const started = await startEach(await workflowOf(easel, [pause.read()]), Array(30).fill(0));
  await pause.reached(30);
  pause.release();
  for (const run of started) await runs.until(run, "succeeded");
});

const ENDINGS = {
  succeeded: (run) => runs.answer(run),
  denied: (run) => runs.answer(run, "reject"),
  cancelled: (run) => runs.cancel(run),
  failed: (run) => runs.answer(run),
};

for (const [status, end] of Object.entries(ENDINGS)) {
  test(`a waiting run holds its place until it has ${status}`, async () => {
    const last = endpoint({ fail: status === "failed" ? EVERY : [] });
    const workflow = await workflowOf(easel, [gate(), last.read()], { concurrency: 1 });
    const [first, second] = await startEach(workflow, [1, 2]);
    await runs.until(first, "waiting");
    assert.deepEqual(await statusesOf([second]), ["queued"]);
    await end(first);
    await runs.until(first, status);
    await runs.until(second, "waiting");
  });
}

test("a queued run that is cancelled never starts, and frees no place", async () => {
  const effect = endpoint();
  const workflow = await workflowOf(easel, [effect.write(), gate()], { concurrency: 1 });
  const [first, second, third] = await startEach(workflow, [1, 2, 3]);
  await runs.cancel(second);
  await runs.until(first, "waiting");
  assert.deepEqual(await statusesOf([second, third]), ["cancelled", "queued"]);
  await runs.answer(first);
  await runs.until(third, "waiting");
  assert.deepEqual(effect.values, [1, 3]);
});

test("a full workflow holds up neither another nor its other environment", async () => {
  const full = await workflowOf(easel, [gate()], { concurrency: 1 });
  await publish(easel, full);
  const [, queued] = await startEach(full, [1, 2]);
  await runs.startUntil(await workflowOf(easel, [], { concurrency: 1 }), "succeeded");
  await runs.startUntil(full, "waiting", { env: "production" });
  assert.deepEqual(await statusesOf([queued]), ["queued"]);
});

test("a retry waits its turn too", async () => {
  const workflow = await workflowOf(easel, [gate()], { concurrency: 1 });
  const [first, second] = await startEach(workflow, [1, 2]);
  await runs.cancel(first);
  await runs.until(second, "waiting");
  assert.equal((await runs.retry(first, "original")).status, "queued");
});

test("the limit and the order outlast a crash", async () => {
  const effect = endpoint();
  const workflow = await workflowOf(easel, [effect.write(), gate()], { concurrency: 1 });
  const started = await startEach(workflow, [1, 2, 3]);
  await runs.until(started[0], "waiting");
  await crashServer(easel);
  assert.deepEqual(await statusesOf(started), ["waiting", "queued", "queued"]);
  for (const run of started) await runs.answer(run);
  assert.deepEqual(effect.values, [1, 2, 3]);
});
