// Queue triggers when Easel is killed, when the broker is, and when the stream is deleted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { natsQueue, startBrokers } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { createNatsStream, deleteNatsStream, natsStreamLength } from "../support/queue-readers.js";
import { crashServer, gate, Runs, workflowOf } from "../support/runs.js";

const CLAIM_IDLE_MS = 1000;
const SOON_AGAIN = { claimIdleMs: CLAIM_IDLE_MS };

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const { redis, nats, queues } = await startBrokers(easel);

const forEachType = (check) => Promise.all(Object.keys(queues).map(check));

async function finishAll(workflow) {
  for (const run of await runs.of(workflow)) await runs.until(run, "succeeded");
}

test("a message that comes again after a crash joins its run", async () => {
  const consumers = await forEachType(async (type) => {
    const [queue, effect] = [await queues[type](), endpoint()];
    const workflow = await workflowOf(easel, [effect.write("input.id"), gate()]);
    // With room for a second run, which must not come.
    await queue.listen(workflow, { concurrency: 2, source: SOON_AGAIN });
    await queue.send("a");
    const run = await runs.until(await runs.firstOf(workflow), "waiting");
    return { type, queue, effect, workflow, run };
  });
  await crashServer(easel);
  await sleep(CLAIM_IDLE_MS * 2.5);

  for (const { type, queue, effect, workflow, run } of consumers) {
    assert.equal((await runs.of(workflow)).length, 1, type);
    await runs.answer(run);
    await runs.until(run, "succeeded");
    await queue.send("b");
    await effect.reached(2);
    assert.deepEqual(effect.values, ["a", "b"], type);
  }
});

test("a crash in the middle of a backlog loses no message and repeats none", async () => {
  const ids = [..."abcdefgh"];
  const consumers = await forEachType(async (type) => {
    const [queue, pause, effect] = [await queues[type](), endpoint({ hold: [4] }), endpoint()];
    await queue.send(...ids);
    const workflow = await workflowOf(easel, [pause.read(), effect.write("input.id")]);
    await queue.listen(workflow, { source: SOON_AGAIN });
    await pause.reached(4);
    return { type, effect, workflow };
  });
  await crashServer(easel);

  for (const { type, effect, workflow } of consumers) {
    await effect.reached(ids.length);
    await finishAll(workflow);
    assert.deepEqual(effect.values, ids, type);
  }
});

test("a run in doubt is not tried again, and the next message goes on", async () => {
  const consumers = await forEachType(async (type) => {
    const [queue, effect] = [await queues[type](), endpoint({ hold: [1] })];
    const workflow = await workflowOf(easel, [effect.write("input.id")]);
    await queue.send("a");
    await queue.listen(workflow, { retryDelayMs: 0, source: SOON_AGAIN });
    await effect.reached();
    return { type, queue, effect, run: await runs.firstOf(workflow) };
  });
  await crashServer(easel);

  for (const { type, queue, effect, run } of consumers) {
    assert.equal((await runs.failure(run, /doubt/)).attempt, 1, type);
    await queue.send("b");
    await effect.reached(2);
    assert.deepEqual(effect.values, ["a", "b"], type);
  }
});

// Each makes a queue whose `unsettled()` counts what the broker has had no acknowledgement for.
const WATCHED = {
  async redis() {
    const queue = await queues.redis();
    const pending = () => redis.command("XPENDING", queue.stream, "watched");
    return { ...queue, unsettled: async () => Number.parseInt(await pending()) };
  },
  async nats() {
    // Such a stream drops a message once it is acknowledged.
    const queue = await natsQueue(easel, nats, { retention: "workqueue" });
    return { ...queue, unsettled: () => natsStreamLength(nats, queue.stream) };
  },
};

for (const [type, newQueue] of Object.entries(WATCHED)) {
  test(`${type} gets its acknowledgement only once the run has succeeded`, async () => {
    const [queue, workflow] = [await newQueue(), await workflowOf(easel, [gate()])];
    await queue.listenLive(workflow, { source: { consumerGroup: "watched" } });
    await queue.send("a");
    const run = await runs.until(await runs.firstOf(workflow), "waiting");
    assert.equal(await queue.unsettled(), 1);
    await runs.answer(run);
    await eventually(async () => (await queue.unsettled()) === 0);
  });
}

test("Redis messages that another consumer abandoned are claimed", async () => {
  const [queue, effect] = [await queues.redis(), endpoint()];
  await queue.send("abandoned");
  await redis.command("XGROUP", "CREATE", queue.stream, "shared", 0);
  await redis.command("XREADGROUP", "GROUP", "shared", "gone", "STREAMS", queue.stream, ">");
  const source = { consumerGroup: "shared", claimIdleMs: CLAIM_IDLE_MS };
  await queue.listenLive(await workflowOf(easel, [effect.write("input.id")]), { source });
  await effect.reached();
  assert.deepEqual(effect.values, ["abandoned"]);
});

test("a NATS stream that does not exist is refused", async () => {
  const { integrationId } = await queues.nats();
  const source = { stream: "missing" };
  const args = { name: "No stream", type: "nats", integrationId, source, devActive: true };
  assertMentions(await easel.refusal("save_trigger", args), "missing");
  assert.deepEqual((await easel.call("list_triggers", { search: args.name })).items, []);
});

const SOURCES = {
  redis: {
    broker: redis,
    remove: (stream) => redis.command("DEL", stream),
    restore: (stream) => redis.command("XADD", stream, "MAXLEN", 0, "*", "made", "empty"),
  },
  nats: {
    broker: nats,
    remove: (stream) => deleteNatsStream(nats, stream),
    restore: (stream) => createNatsStream(nats, stream),
  },
};

for (const [type, { remove, restore }] of Object.entries(SOURCES)) {
  test(`when a ${type} stream vanishes, its trigger is off until it is enabled again`, async () => {
    const [queue, effect] = [await queues[type](), endpoint()];
    const workflow = await workflowOf(easel, [effect.write("input.id")]);
    await publish(easel, workflow);
    const trigger = await queue.listen(workflow, { active: true });
    await queue.send("before");
    await effect.reached(2);
    await finishAll(workflow);

    await remove(queue.stream);
    await eventually(async () => {
      const { active, devActive, disabledReason } = await easel.call("get_trigger", trigger);
      assert.deepEqual([active, devActive], [false, false]);
      assertMentions(disabledReason, queue.stream);
    });

    await restore(queue.stream);
    await easel.call("save_trigger", { ...trigger, devActive: true });
    assert.equal((await easel.call("get_trigger", trigger)).disabledReason ?? null, null);
    await queue.send("after");
    await effect.reached(3);
    assert.deepEqual(effect.values, ["before", "before", "after"]);
  });
}

for (const [type, { broker }] of Object.entries(SOURCES)) {
  test(`while ${type} is down no trigger is saved, and the old ones outlast it`, async () => {
    const [queue, effect] = [await queues[type](), endpoint()];
    const workflow = await workflowOf(easel, [effect.write("input.id")]);
    const trigger = await queue.listen(workflow);
    await queue.send("before");
    await runs.until(await runs.firstOf(workflow), "succeeded");

    await broker.stop();
    await assert.rejects(queue.listen(workflow), /save_trigger answered 4\d\d.*(connect|reach)/is);
    assert.equal((await easel.call("list_triggers", { workflowId: workflow.id })).items.length, 1);

    await broker.start();
    await eventually(async () => {
      const { integrationId } = queue;
      return (await easel.call("test_integration_connection", { integrationId })).success;
    });
    await queue.send("after");
    await effect.reached(2);
    assert.deepEqual(effect.values, ["before", "after"]);
    assert.equal((await easel.call("get_trigger", trigger)).devActive, true);
  });
}
