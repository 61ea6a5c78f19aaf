// A step's idempotency key stays the same until a person asks for the write to be made again.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { update } from "../support/canvas-ops.js";
import { chainRunner, returns } from "../support/chains.js";
import { LOST, startEndpoints } from "../support/endpoints.js";
import { editCanvas, script, startEasel } from "../support/index.js";
import {
  callTo,
  crashServer,
  forEach,
  loop,
  repeatable,
  retry,
  Runs,
  workflowOf,
} from "../support/runs.js";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Numbers an endpoint's keys by their first use, so `[0, 0, 1]` is a repeat and then a new key. */
function patternOf({ keys }) {
  for (const key of keys) assert.match(key, UUID);
  return keys.map((key) => [...new Set(keys)].indexOf(key));
}

const withHeader = (effect) => effect.post("input", { idempotencyHeader: "Idempotency-Key" });
const byScript = ({ url }) =>
  repeatable(
    script(`const headers = { "Idempotency-Key": getIdempotencyKey() };
      await httpClient.post("${url}", { value: input }, headers);`),
  );

for (const [name, keyed, blockKey] of [
  ["idempotencyHeader", withHeader, "httprequest_1"],
  ["getIdempotencyKey", byScript, "jsrunner_1"],
]) {
  describe(name, () => {
    test("differs between runs, blocks, rounds and calls of a custom block", async () => {
      const effect = endpoint();
      const inner = await callTo(easel, [keyed(effect)]);
      const chain = [keyed(effect), loop(2, [keyed(effect)]), inner, inner];
      const workflow = await workflowOf(easel, chain);
      const first = await runs.startUntil(workflow, "succeeded");
      await runs.startUntil(workflow, "succeeded");
      await runs.until(await runs.retry(first, "original"), "succeeded");
      assert.equal(new Set(patternOf(effect)).size, 15);
    });

    test("is the same after a crash, which leaves no doubt", async () => {
      const effect = endpoint({ hold: [2] });
      const run = await runs.start(await workflowOf(easel, [loop(3, [keyed(effect)])]));
      await effect.reached(2);
      await crashServer(easel);
      await runs.until(run, "succeeded");
      assert.deepEqual(
        [effect.values, patternOf(effect)],
        [
          [0, 1, 1, 2],
          [0, 1, 1, 2],
        ],
      );
    });

    test("is the same in each attempt, after a lost reply and a 504 too", async () => {
      const effect = endpoint({ answers: { 1: LOST, 2: { status: 504 } }, fail: [3] });
      const run = await runs.trigger(await workflowOf(easel, [keyed(effect)]));
      assert.equal((await runs.until(run, "succeeded")).attempt, 4);
      assert.deepEqual(patternOf(effect), [0, 0, 0, 0]);
    });

    test("is the same in each try of a retry block", async () => {
      const effect = endpoint({ answers: { 1: LOST }, fail: [3] });
      const chain = [loop(2, [retry({ executor: [keyed(effect)] })])];
      await runs.startUntil(await workflowOf(easel, chain), "succeeded");
      assert.deepEqual(patternOf(effect), [0, 0, 1, 1]);
    });

    test("is the same in a resume of a resume, and new from a rerun on", async () => {
      const effect = endpoint({ answers: { 1: LOST }, fail: [2, 3, 4] });
      let run = await runs.startUntil(await workflowOf(easel, [keyed(effect)]), "failed");
      assert.equal(run.inDoubt, undefined);
      for (const args of [{}, {}, { rerun: [blockKey] }]) {
        run = await runs.failure(await runs.retry(run, "resume", args));
      }
      await runs.until(await runs.retry(run, "resume"), "succeeded");
      assert.deepEqual(patternOf(effect), [0, 0, 0, 1, 1]);
    });

    test("is never sent for another item, after the list has changed", async () => {
      const effect = endpoint({ answers: { 2: LOST } });
      const workflow = await workflowOf(easel, [returns("['a', 'b']"), forEach([keyed(effect)])]);
      const failed = await runs.startUntil(workflow, "failed");
      await editCanvas(easel, workflow, [update("jsrunner_1", returns("['z', 'a', 'b']").data)]);
      await runs.ended(await runs.retry(failed, "resume"));

      const pairs = new Set(effect.keys.map((key, index) => key + effect.values[index]));
      assert.equal(new Set(effect.keys).size, pairs.size, "One key went with two items");
      assert.equal(new Set(effect.values).size, pairs.size, "One item went with two keys");
    });

    test("works on a route, where each request has its own", async () => {
      const effect = endpoint({ fail: [1] });
      const chain = [retry({ executor: [keyed(effect)] })];
      for (let count = 0; count < 2; count += 1) await chainRunner(easel).run(chain);
      assert.deepEqual(patternOf(effect), [0, 0, 1]);
    });
  });
}

test("a script may have a variable of its own named getIdempotencyKey", async () => {
  const chain = [script("const getIdempotencyKey = () => 'mine'; return getIdempotencyKey();")];
  assert.equal(await runs.output(await runs.start(await workflowOf(easel, chain))), "mine");
});

test("repeatable on a loop covers the steps inside", async () => {
  const effect = endpoint({ hold: [1] });
  const run = await runs.start(await workflowOf(easel, [repeatable(loop(2, [effect.post()]))]));
  await effect.reached();
  await crashServer(easel);
  await runs.until(run, "succeeded");
  assert.deepEqual(effect.values, [0, 0, 1]);
});
