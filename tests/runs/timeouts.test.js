// A workflow's timeoutSeconds, and the time that does not count towards it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { respond, returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import { gate, loop, retry, Runs, wait, workflowOf } from "../support/runs.js";

const TIMEOUT = { timeoutSeconds: 3 };
const PAST_TIMEOUT_MS = 3500;

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const work = (ms) => script(`await new Promise((resolve) => setTimeout(resolve, ${ms}));`);

test("a timeout drops the run's request, and passes a retry and the error chain", async () => {
  const [pause, never] = [endpoint({ hold: EVERY }), endpoint()];
  const chain = [retry({ executor: [pause.read()], failure: [never.write()] })];
  const onError = [never.write(), respond()];
  const run = await runs.start(await workflowOf(easel, chain, { timeoutSeconds: 1, onError }));
  await runs.failure(run, "timeoutSeconds");
  await pause.dropped();
  assert.deepEqual([pause.count, never.count], [1, 0]);
});

for (const [name, overdue] of [
  ["a script that never settles", script("await new Promise(() => {});")],
  ["a loop of blocks", loop(1e15, [work(1)])],
]) {
  test(`${name} ends at the timeout`, async () => {
    const workflow = await workflowOf(easel, [overdue], { timeoutSeconds: 1 });
    await runs.failure(await runs.start(workflow), "timeoutSeconds");
  });
}

describe("the time that counts", { concurrency: true }, () => {
  test("leaves out a gate", async () => {
    const run = await runs.start(await workflowOf(easel, [gate(), work(1)], TIMEOUT));
    await runs.question(run);
    await sleep(PAST_TIMEOUT_MS);
    await runs.answer(run);
    await runs.until(run, "succeeded");
  });

  test("leaves out a wait", async () => {
    await runs.startUntil(await workflowOf(easel, [wait(4), work(1)], TIMEOUT), "succeeded");
  });

  test("leaves out the queue", async () => {
    const workflow = await workflowOf(easel, [gate(), work(1)], { ...TIMEOUT, concurrency: 1 });
    const started = [await runs.startUntil(workflow, "waiting"), await runs.start(workflow)];
    await sleep(PAST_TIMEOUT_MS);
    for (const run of started) {
      await runs.answer(run);
      await runs.until(run, "succeeded");
    }
  });

  test("adds up across a gate", async () => {
    const run = await runs.start(
      await workflowOf(easel, [work(1000), gate(), work(2500)], TIMEOUT),
    );
    await runs.answer(run);
    await runs.failure(run, "timeoutSeconds");
  });
});

test("downtime does not count", async () => {
  const pause = endpoint({ hold: [1] });
  const run = await runs.start(await workflowOf(easel, [pause.read(), returns("1")], TIMEOUT));
  await pause.reached();
  await easel.kill();
  await sleep(PAST_TIMEOUT_MS);
  await easel.restart();
  assert.equal(await runs.output(run), 1);
});

test("a timeout of years does not wrap round", async () => {
  const workflow = await workflowOf(easel, [work(50)], { timeoutSeconds: 2 ** 31 - 1 });
  await runs.startUntil(workflow, "succeeded");
});

test("an AbortSignal.timeout that is no longer needed does not hold up the run's end", async () => {
  const code = `await fetch("${endpoint().url}", { signal: AbortSignal.timeout(50_000) });`;
  await runs.startUntil(await workflowOf(easel, [script(code)]), "succeeded");
});
