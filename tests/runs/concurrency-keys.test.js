// concurrency and startsPerMinute hold for each concurrencyKey apart.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { returns } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { publish, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import {
  ascending,
  crashServer,
  flowOf,
  forEach,
  gate,
  Runs,
  starting,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

async function startEach(item, keys) {
  const started = [];
  for (const [input, concurrencyKey] of keys.entries()) {
    started.push(await runs.start(item, { input, concurrencyKey }));
  }
  return started;
}

/** Waits for the runs that are to be waiting, and then checks the others. */
async function assertStatuses(started, statuses) {
  for (const [index, run] of started.entries()) {
    if (statuses[index] !== "queued") await runs.until(run, statuses[index]);
  }
  const now = await Promise.all(started.map((run) => runs.get(run)));
  assert.deepEqual(
    now.map(({ status }) => status),
    statuses,
  );
}

/** The seconds from the first run's acceptance until each later run is to start, in tens. */
async function delaysOf([first, ...later]) {
  const delayOf = async (run) => {
    const { wakeAt } = await runs.until(run, "waiting");
    return 10 * Math.round((Date.parse(wakeAt) - Date.parse(first.createdAt)) / 10_000);
  };
  return Promise.all(later.map(delayOf));
}

for (const [kind, make] of Object.entries({ workflow: workflowOf, flow: flowOf })) {
  describe(`a ${kind}`, () => {
    test("has its concurrency for each key, and for the runs with none", async () => {
      const item = await make(easel, [gate()], { concurrency: 1 });
      const started = await startEach(item, ["ann", "ann", "bob", "bob", undefined, undefined]);
      await assertStatuses(started, [
        "waiting",
        "queued",
        "waiting",
        "queued",
        "waiting",
        "queued",
      ]);
      await runs.answer(started[2]);
      await assertStatuses(started, [
        "waiting",
        "queued",
        "succeeded",
        "waiting",
        "waiting",
        "queued",
      ]);
    });

    test("spaces the starts of each key evenly", async () => {
      const item = await make(easel, [returns("input")], { startsPerMinute: 2 });
      const started = await startEach(item, ["ann", "ann", "ann", "bob", "bob"]);
      for (const first of [started[0], started[3]]) await runs.until(first, "succeeded");
      assert.deepEqual(await delaysOf(started.slice(0, 3)), [30, 60]);
      assert.deepEqual(await delaysOf(started.slice(3)), [30]);
    });

    test("keeps its rate, and refuses one that makes no sense", async () => {
      const id = { [`${kind}Id`]: (await make(easel, [gate()], { startsPerMinute: 6 })).id };
      for (const startsPerMinute of [-1, 1.5, 60_001]) {
        assertInvalid(
          await easel.refused(`save_${kind}`, { ...id, startsPerMinute }),
          "startsPerMinute",
        );
      }
      assert.equal((await easel.call(`get_${kind}`, id)).startsPerMinute, 6);
    });
  });
}

test("each key's runs start in order, across a crash", async () => {
  const effect = endpoint();
  const workflow = await workflowOf(easel, [effect.write(), gate()], { concurrency: 1 });
  const started = await startEach(workflow, ["ann", "bob", "ann", "bob", "ann"]);
  await assertStatuses(started, ["waiting", "waiting", "queued", "queued", "queued"]);
  await crashServer(easel);
  for (const index of [0, 2, 4, 1, 3]) await runs.answer(started[index]);
  assert.deepEqual(effect.values.slice(2), [2, 4, 3]);
});

test("trigger_workflow gives a key, and a number is the same key as its text", async () => {
  const child = await workflowOf(easel, [gate()], { concurrency: 1 });
  const rounds = forEach([starting(child, { concurrencyKey: "js: return input" })]);
  await runs.startUntil(await workflowOf(easel, [rounds]), "succeeded", { input: [7, "7", 8] });
  await assertStatuses((await runs.of(child)).reverse(), ["waiting", "queued", "waiting"]);
});

test("a retry keeps its run's key", async () => {
  const workflow = await workflowOf(easel, [gate()], { concurrency: 1 });
  const [first, second] = await startEach(workflow, ["ann", "ann"]);
  await runs.cancel(first);
  await assertStatuses([second, await runs.retry(first, "original")], ["waiting", "queued"]);
});

test("runs that wait for their start do start, and no sooner", async () => {
  const workflow = await workflowOf(easel, [], { startsPerMinute: 200 });
  const started = await startEach(workflow, Array(4).fill("ann"));
  const delays = [];
  for (const run of started) {
    const { startedAt } = await runs.until(run, "succeeded");
    delays.push(Date.parse(startedAt) - Date.parse(started[0].createdAt));
  }
  assert.ok(
    ascending(delays).every((delay, index) => delay >= index * 300),
    `${delays}`,
  );
});

test("with a rate and a concurrency, a newcomer passes no run that is queued", async () => {
  const effect = endpoint({ hold: [1] });
  const limits = { startsPerMinute: 100, concurrency: 1 };
  const workflow = await workflowOf(easel, [effect.write()], limits);
  const started = await startEach(workflow, Array(3).fill(undefined));
  await effect.reached();
  effect.release();
  await runs.until(started[0], "succeeded");
  await runs.start(workflow, { input: 3 });
  await effect.reached(4);
  assert.deepEqual(effect.values, [0, 1, 2, 3]);
});

test("a rate outlasts a crash, and each environment has its own", async () => {
  const workflow = await workflowOf(easel, [], { startsPerMinute: 1 });
  await publish(easel, workflow);
  const before = await startEach(workflow, [undefined, undefined]);
  await runs.until(before[1], "waiting");
  await crashServer(easel);
  assert.deepEqual(await delaysOf([...before, await runs.start(workflow)]), [60, 120]);
  await runs.startUntil(workflow, "succeeded", { env: "production" });
});
