// What the server has acknowledged outlasts it: runs, gates, decisions and deadlines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { update } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { editCanvas, publish, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { crashServer, gate, loop, parallel, Runs, wait, workflowOf } from "../support/runs.js";

// The shortest wait for which a run gives up its memory.
const LONG_WAIT_SECONDS = 11;

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

test("runs at a gate, in a wait, queued and mid-loop all go on, on their own snapshots", async () => {
  const [gated, timed, looped] = [endpoint(), endpoint(), endpoint()];
  const pause = endpoint({ hold: [2] });
  const between = (effect, middle) => [effect.write(), middle, effect.write("'old end'")];
  const gating = await workflowOf(easel, between(gated, gate()), { concurrency: 1 });
  const timing = await workflowOf(easel, between(timed, wait(LONG_WAIT_SECONDS)));
  const looping = await workflowOf(easel, [
    loop(3, [looped.write(), pause.read()]),
    looped.write("'old end'"),
  ]);

  const atGate = await runs.startUntil(gating, "waiting", { input: "first" });
  const queued = await runs.startUntil(gating, "queued", { input: "second" });
  const inWait = await runs.startUntil(timing, "waiting", { input: "timed" });
  const midLoop = await runs.start(looping);
  await pause.reached(2);
  await runs.recorded(midLoop, looped);
  const asked = await runs.question(atGate);
  for (const [item, key] of [
    [gating, "jsrunner_2"],
    [timing, "jsrunner_2"],
    [looping, "jsrunner_3"],
  ]) {
    await editCanvas(easel, item, [update(key, { value: "throw new Error('the new version');" })]);
  }

  await crashServer(easel);
  assert.deepEqual(await runs.approvals(atGate), [asked]);
  await runs.answer(atGate);
  await runs.answer(queued);
  for (const run of [atGate, queued, midLoop]) await runs.until(run, "succeeded");
  const { startedAt, endedAt } = await runs.until(inWait, "succeeded");

  assert.ok(Date.parse(endedAt) - Date.parse(startedAt) >= LONG_WAIT_SECONDS * 1000 - 50);
  assert.deepEqual(gated.values, ["first", "old end", "second", "old end"]);
  assert.deepEqual(timed.values, ["timed", "old end"]);
  assert.deepEqual(looped.values, [0, 1, 2, "old end"]);
});

test("no accepted run is lost, however soon the crash comes", async () => {
  const workflow = await workflowOf(easel, [returns("input * 2")]);
  await publish(easel, workflow);
  const start = (_, input) =>
    runs.start(workflow, { input, env: input % 2 ? "production" : "development" });
  const accepted = await Promise.all(Array.from({ length: 40 }, start));
  await crashServer(easel);
  for (const [input, run] of accepted.entries()) assert.equal(await runs.output(run), input * 2);
});

for (const [decision, status] of Object.entries({ approve: "succeeded", reject: "denied" })) {
  test(`an acknowledged "${decision}" is not asked for again`, async () => {
    const run = await runs.start(await workflowOf(easel, [gate(), returns("input")]));
    await runs.answer(run, decision);
    await crashServer(easel);
    await runs.until(run, status);
    assert.deepEqual(await runs.approvals(run), []);
  });
}

test("a gate that expires during an outage denies", async () => {
  const never = endpoint();
  const run = await runs.start(await workflowOf(easel, [gate({ timeout: 2 }), never.write()]));
  const { id: approvalId, deadline } = await runs.question(run);
  await easel.kill();
  await sleep(Date.parse(deadline) - Date.now() + 100);
  await easel.restart();

  const refusal = await easel.refused("decide_approval", { approvalId, decision: "approve" });
  assertRefusal(refusal, "already_decided");
  await runs.until(run, "denied");
  assert.equal((await runs.approvals(run, "expired")).length, 1);
  assert.equal(never.count, 0);
});

test("each round of a loop asks once, with a crash at every gate", async () => {
  const effect = endpoint();
  const round = [effect.write(), gate({ message: "js: return 'Round ' + input" })];
  const run = await runs.start(await workflowOf(easel, [loop(3, round)]));
  for (const number of [0, 1, 2]) {
    const asked = await runs.question(run);
    assert.match(asked.message, new RegExp(`Round ${number}`));
    await crashServer(easel);
    assert.deepEqual(await runs.approvals(run), [asked]);
    await runs.answer(run);
  }
  await runs.until(run, "succeeded");
  assert.deepEqual(effect.values, [0, 1, 2]);
});

test("a branch beside a gate recovers while the gate stays open", async () => {
  const [pause, effect] = [endpoint({ hold: [1] }), endpoint()];
  const chain = [parallel([gate()], [pause.read(), effect.write("1"), returns("'beside'")])];
  const run = await runs.start(await workflowOf(easel, chain));
  const asked = await runs.question(run);
  await pause.reached();
  await crashServer(easel);

  await effect.reached();
  assert.deepEqual(await runs.approvals(run), [asked]);
  await runs.answer(run);
  assert.deepEqual([await runs.output(run), effect.count], [["approved", "beside"], 1]);
});
