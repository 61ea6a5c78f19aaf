// How each kind of queue delivers its messages: one by one, in batches, and to whom.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { startBrokers } from "../support/brokers.js";
import { block, respond, returns, routeOf } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { publish, startEasel } from "../support/index.js";
import { flowOf, Runs, workflowOf } from "../support/runs.js";

// Long enough for a delivery that should not happen to show.
const QUIET_MS = 500;
const BATCH_IDS = "trigger.data.map(({ data }) => data.id)";

const easel = await startEasel({ peers: 1 });
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const { queues } = await startBrokers(easel);

/** Adds a trigger whose runs each send `expression` to the endpoint that is returned. */
async function report(queue, expression, fields = {}, options = {}) {
  const effect = endpoint(options);
  const trigger = await queue.listen(await workflowOf(easel, [effect.write(expression)]), fields);
  return Object.assign(effect, { trigger });
}

async function assertGets(effect, values) {
  await effect.reached(values.length);
  assert.deepEqual(effect.values, values);
}

for (const [type, newQueue] of Object.entries(queues)) {
  describe(type, { concurrency: true }, () => {
    test("each message makes a run, in order, and equal ones are not merged", async () => {
      const queue = await newQueue();
      await queue.send("a", "b");
      const effect = await report(queue, "input");
      await queue.send("b", "Zoë 🎨");
      await assertGets(effect, [{ id: "a" }, { id: "b" }, { id: "b" }, { id: "Zoë 🎨" }]);
    });

    test("a body is parsed if it is JSON, and a Redis entry is an object of texts", async () => {
      const queue = await newQueue();
      await queue.sendEach([{ n: 1 }, "not {json", "js: return 1"]);
      const expected =
        type === "redis"
          ? [{ n: "1" }, { data: "not {json" }, { data: "js: return 1" }]
          : [{ n: 1 }, "not {json", "js: return 1"];
      await assertGets(await report(queue, "input"), expected);
    });

    test("a script sees where its message came from", async () => {
      const queue = await newQueue();
      const effect = await report(
        queue,
        "[trigger.kind, trigger.source, trigger.meta, trigger.data]",
      );
      await queue.send("a");
      await effect.reached();
      const [kind, source, meta, [event]] = effect.values[0];
      assert.deepEqual([kind, source, meta.size, meta.attempt], ["trigger", type, 1, 1]);
      assert.deepEqual([event.data, event.meta.source], [{ id: "a" }, type]);
      assert.ok(event.meta.id && meta.batchId, JSON.stringify(effect.values));
      assert.ok(new Date(event.meta.receivedAt) <= new Date(), event.meta.receivedAt);
    });

    test("without fromBeginning, it reads all that is sent after the save, and no more", async () => {
      const queue = await newQueue();
      await queue.send("before");
      const effect = await report(queue, "input.id", { source: { fromBeginning: undefined } });
      await queue.send("after");
      await assertGets(effect, ["after"]);
    });

    test("it starts a flow", async () => {
      const [queue, flow] = [await newQueue(), await flowOf(easel, [returns("input.id + '!'")])];
      await queue.listen(flow);
      await queue.send("a");
      assert.equal(await runs.output(await runs.firstOf(flow)), "a!");
    });

    test("a batch closes at batchSize or maxWaitMs, and one message is no list", async () => {
      const queue = await newQueue();
      await queue.send(..."abcde");
      const fields = { batchSize: 2, maxWaitMs: 1000 };
      await assertGets(await report(queue, "[input, trigger.meta.size]", fields), [
        [[{ id: "a" }, { id: "b" }], 2],
        [[{ id: "c" }, { id: "d" }], 2],
        [{ id: "e" }, 1],
      ]);
    });

    test("a batch waits for its messages", async () => {
      const queue = await newQueue();
      const effect = await report(queue, BATCH_IDS, { batchSize: 2, maxWaitMs: 300_000 });
      await queue.send("a");
      await sleep(QUIET_MS);
      await queue.send("b");
      await assertGets(effect, [["a", "b"]]);
    });

    test("a batch closes at maxBytes, and a larger message still gets through", async () => {
      const queue = await newQueue();
      const sizes = { a: 600, b: 600, c: 600, d: 5000 };
      await queue.sendEach(
        Object.entries(sizes).map(([id, size]) => ({ id, pad: id.repeat(size) })),
      );
      const fields = { batchSize: 10, maxBytes: 1024, maxWaitMs: 1000 };
      const effect = await report(queue, BATCH_IDS, fields);
      while (effect.values.flat().length < 4) await effect.reached(effect.count + 1);
      assert.deepEqual(effect.values.flat(), [..."abcd"]);
      for (const batch of effect.values) assert.ok(batch.length <= 2, `${batch}`);
    });

    for (const concurrency of [1, 3]) {
      test(`with concurrency ${concurrency}, no more batches run at once`, async () => {
        const queue = await newQueue();
        await queue.send(..."abcde");
        const effect = await report(queue, "input.id", { concurrency }, { hold: EVERY });
        await effect.reached(concurrency);
        await sleep(QUIET_MS);
        assert.equal(effect.count, concurrency);
        effect.release();
        await effect.reached(5);
        assert.deepEqual(effect.values.sort(), [..."abcde"]);
      });
    }

    test("two triggers on a stream each get every message", async () => {
      const queue = await newQueue();
      const effects = [await report(queue, "input.id"), await report(queue, "input.id")];
      await queue.send("a", "b");
      for (const effect of effects) await assertGets(effect, ["a", "b"]);
    });

    test("messages wait while the trigger or its workflow is off", async () => {
      const [queue, effect] = [await newQueue(), endpoint()];
      const workflow = await workflowOf(easel, [effect.write("input.id")]);
      const trigger = await queue.listen(workflow);
      for (const [tool, id] of [
        ["save_trigger", trigger],
        ["save_workflow", { workflowId: workflow.id }],
      ]) {
        const before = effect.count;
        await easel.call(tool, { ...id, devActive: false });
        await queue.send(tool);
        await sleep(QUIET_MS);
        assert.equal(effect.count, before);
        await easel.call(tool, { ...id, devActive: true });
        await effect.reached(before + 1);
      }
      assert.deepEqual(effect.values, ["save_trigger", "save_workflow"]);
    });

    test("a deleted trigger reads no more", async () => {
      const queue = await newQueue();
      const [deleted, witness] = [await report(queue, "input.id"), await report(queue, "input.id")];
      await easel.call("delete_trigger", deleted.trigger);
      await queue.send("a");
      await assertGets(witness, ["a"]);
      await sleep(QUIET_MS);
      assert.equal(deleted.count, 0);
    });

    test("development takes no message from production", async () => {
      const [queue, effect] = [await newQueue(), endpoint()];
      const workflow = await workflowOf(easel, [effect.write("input.id")]);
      await publish(easel, workflow);
      await queue.listen(workflow, { active: true });
      const data = { connection: queue.integrationId ?? "events", destination: queue.stream };
      const send = block("queue_send", { ...data, useParam: true }, { success: [respond()] });
      const route = await routeOf(easel, [send], { method: "POST" });
      await publish(easel, route);
      const json = [..."abcdef"].map((id) => ({ id }));
      assert.equal((await easel.fetch(route.path, { json })).status, 200);

      // Each environment has its own embedded queue, but here they share the other brokers.
      await effect.reached(type === "embedded" ? 6 : 12);
      const countIn = async (wanted) =>
        (await runs.of(workflow)).filter(({ env }) => env === wanted).length;
      assert.equal(await countIn("production"), 6);
      assert.equal(await countIn("development"), type === "embedded" ? 0 : 6);
    });
  });
}
