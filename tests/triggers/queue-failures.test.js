// What becomes of a queue's message when its run fails, or settles it by hand.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { startBrokers } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, script, startEasel } from "../support/index.js";
import { gate, Runs, workflowOf } from "../support/runs.js";

const FAIL_ON_BAD = script(`
  if (trigger.data.some(({ data }) => data.id === "bad")) throw new Error("cannot be handled");
  return input;`);

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const { queues } = await startBrokers(easel);

/** Waits until the dead letters are those of these ids. */
function assertDead(queue, ids, stream = undefined) {
  return eventually(async () => {
    const letters = await queue.deadLetters(stream);
    assert.equal(letters.length, ids.length, `${letters}`);
    for (const [index, id] of ids.entries()) assertMentions(letters[index], `"id":"${id}"`);
  });
}

for (const [type, newQueue] of Object.entries(queues)) {
  async function consume(chain, fields, ...ids) {
    const [queue, workflow] = [await newQueue(), await workflowOf(easel, chain)];
    await queue.send(...ids);
    await queue.listen(workflow, { retryDelayMs: 0, ...fields });
    return { queue, workflow, run: await runs.firstOf(workflow) };
  }

  describe(type, { concurrency: true }, () => {
    test("a failed run is tried again from the failed step, as one run", async () => {
      const [effect, flaky] = [endpoint(), endpoint({ fail: [1, 2] })];
      const chain = [effect.write("input.id"), flaky.read(), returns("trigger.meta.attempt")];
      const { queue, workflow, run } = await consume(chain, {}, "a");
      const { attempt, output } = await runs.until(run, "succeeded");
      assert.deepEqual([attempt, output, effect.values], [3, 3, ["a"]]);
      assert.equal((await runs.of(workflow)).length, 1);
      await assertDead(queue, []);
    });

    test("the delay between attempts doubles", async () => {
      const effect = endpoint({ fail: [1, 2] });
      const { run } = await consume([effect.write("Date.now()")], { retryDelayMs: 400 }, "a");
      await runs.until(run, "succeeded");
      const [first, second, third] = effect.values;
      assert.ok(second - first >= 390 && third - second >= 790, `${effect.values}`);
    });

    test("between attempts the run waits, and can be cancelled", async () => {
      const { run } = await consume([FAIL_ON_BAD], { retryDelayMs: 300_000 }, "bad");
      await runs.until(run, "waiting");
      await runs.cancel(run);
      await runs.until(run, "cancelled");
    });

    test("after the last attempt a message is a dead letter, and the next goes on", async () => {
      const effect = endpoint();
      const chain = [FAIL_ON_BAD, effect.write("input.id")];
      const { queue, run } = await consume(chain, { maxAttempts: 2 }, "bad", "good");
      assert.equal((await runs.failure(run, "cannot be handled")).attempt, 2);
      await assertDead(queue, ["bad"]);
      await effect.reached();
      assert.deepEqual(effect.values, ["good"]);
    });

    test("a batch fails whole", async () => {
      const fields = { batchSize: 3, maxWaitMs: 300_000, maxAttempts: 1 };
      const { queue, run } = await consume([FAIL_ON_BAD], fields, "a", "bad", "c");
      await runs.until(run, "failed");
      await assertDead(queue, ["a", "bad", "c"]);
    });

    test("a denial is not tried again, and does not block the queue", async () => {
      const effect = endpoint();
      const { run } = await consume([effect.write("input.id"), gate()], {}, "a", "b");
      await runs.answer(run, "reject");
      assert.equal((await runs.until(run, "denied")).attempt, 1);
      await effect.reached(2);
      assert.deepEqual(effect.values, ["a", "b"]);
    });

    test("by hand, a message comes back until it is committed", async () => {
      const seen = endpoint();
      const commitSecond = script(`
        const { data } = await httpClient.post("${seen.url}", { value: input.id });
        if (data.call > 1) await trigger.connection.commit();`);
      const fields = { commitMode: "manual", source: { claimIdleMs: 1000 } };
      const { queue } = await consume([commitSecond], fields, "a");
      await seen.reached(2);
      await queue.send("b");
      await seen.reached(3);
      assert.deepEqual(seen.values, ["a", "a", "b"]);
      await assertDead(queue, []);
    });

    test("by hand, a message can be committed after a gate", async () => {
      const chain = [gate(), script("await trigger.connection.commit(); return 'committed';")];
      const { run } = await consume(chain, { commitMode: "manual" }, "a");
      await runs.answer(run);
      assert.equal(await runs.output(run), "committed");
    });

    test("by hand, moveToDLQ makes a dead letter of a run that succeeds", async () => {
      const reject = script("await trigger.connection.moveToDLQ(new Error('not ours'));");
      const { queue, run } = await consume([reject], { commitMode: "manual" }, "a");
      await runs.until(run, "succeeded");
      await assertDead(queue, ["a"]);
    });

    test("lag falls as the queue is worked off", async () => {
      const effect = endpoint();
      await consume([effect.write("await trigger.connection.lag()")], {}, ..."abcd");
      await effect.reached(4);
      const [first, , , last] = effect.values;
      assert.ok(first >= 3 && first <= 4 && last === first - 3, `${effect.values}`);
    });

    if (type !== "nats") {
      test("dlqStream says where dead letters go", async () => {
        const dlqStream = `${type}-rejects`;
        const fields = { maxAttempts: 1, source: { dlqStream } };
        const { queue, run } = await consume([FAIL_ON_BAD], fields, "bad");
        await runs.until(run, "failed");
        await assertDead(queue, ["bad"], dlqStream);
        await assertDead(queue, []);
      });
    }
  });
}
