// Dead letters are never lost and block nothing, and they can be listed and sent again.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { natsQueue, startBrokers } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, routeOf } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, script, startEasel } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { createNatsStream, readNatsStream } from "../support/queue-readers.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { crashServer, workflowOf } from "../support/runs.js";

const NATS_PAYLOAD_BYTES_MAX = 1024 * 1024;

const easel = await startEasel();
const endpoint = await startEndpoints();
const { nats, redis, queues } = await startBrokers(easel);

const NEW_QUEUES = {
  ...queues,
  "nats with no dlqSubject": () => natsQueue(easel, nats),
  "nats with no stream for its dlqSubject": () =>
    natsQueue(easel, nats, { settings: { dlqSubject: "nowhere" } }),
};

/**
 * Adds a trigger whose runs report `{id, start, headers}` to `seen`. Those in `fail` then fail. They
 * report by a read, since a run that has written is resumed and its messages are not sent again.
 */
async function failing(queue, fail, { listen = queue.listen, ...fields } = {}) {
  const seen = endpoint();
  const workflow = await workflowOf(easel, [
    script(`
      const start = JSON.stringify(input).slice(0, 1000);
      const value = { id: input.id, start, headers: trigger.data[0].meta.headers };
      const query = new URLSearchParams({ value: JSON.stringify(value) });
      const { data } = await httpClient.get("${seen.url}?" + query);
      if (${JSON.stringify(fail)}.includes(data.call)) throw new Error("cannot be handled");`),
  ]);
  const trigger = await listen(workflow, { maxAttempts: 1, ...fields });
  const seenIds = () => seen.values.map(({ id }) => id);
  return { trigger, seen, seenIds };
}

/** Waits until the trigger lists the dead letters of these ids, and gives them in that order. */
function untilListed(args, ids) {
  return eventually(async () => {
    const { items } = await easel.call("list_dead_letters", args);
    assert.deepEqual(items.map(({ data }) => data.id).sort(), ids);
    return ids.map((id) => items.find(({ data }) => data.id === id));
  });
}

const resend = (args) => easel.call("resend_dead_letters", args);

for (const [name, newQueue] of Object.entries(NEW_QUEUES)) {
  describe(name, { concurrency: true }, () => {
    test("later messages run, and a dead letter is listed with its error", async () => {
      const queue = await newQueue();
      const { trigger, seen, seenIds } = await failing(queue, [1]);
      await queue.send("bad", "good");
      await seen.reached(2);
      assert.deepEqual(seenIds(), ["bad", "good"]);

      const [{ id, at, error, data }] = await untilListed(trigger, ["bad"]);
      assert.deepEqual(data, { id: "bad" });
      assertMentions(error, "cannot be handled");
      assert.ok(id && new Date(at) <= new Date(), JSON.stringify({ id, at }));
      assert.equal((await easel.call("get_trigger", trigger)).heldUp?.development, undefined);
    });

    test("dead letters are sent again, by id or all, and each only once", async () => {
      const queue = await newQueue();
      const { trigger, seen, seenIds } = await failing(queue, [1, 2, 3]);
      await queue.send("a", "b", "c");
      const [, second] = await untilListed(trigger, ["a", "b", "c"]);
      assert.equal(
        (await easel.call("list_dead_letters", { ...trigger, limit: 2 })).items.length,
        2,
      );

      assert.deepEqual(await resend({ ...trigger, ids: [] }), { resent: 0 });
      assert.deepEqual(await resend({ ...trigger, ids: [second.id] }), { resent: 1 });
      await untilListed(trigger, ["a", "c"]);
      assert.deepEqual(await resend(trigger), { resent: 2 });
      assert.deepEqual(await resend(trigger), { resent: 0 });
      await seen.reached(6);
      assert.deepEqual(seenIds(), [..."abcbac"]);
      // It comes as it did the first time, with no trace of its failure.
      assert.deepEqual(seen.values[3], seen.values[1]);
      await untilListed(trigger, []);
    });

    test("a message that fails again is one dead letter again", async () => {
      const queue = await newQueue();
      const { trigger, seen } = await failing(queue, [1, 2]);
      await queue.send("bad");
      await untilListed(trigger, ["bad"]);
      await resend(trigger);
      await seen.reached(2);
      const [{ data }] = await untilListed(trigger, ["bad"]);
      assert.deepEqual(data, { id: "bad" });
    });
  });
}

describe("dead letters that share a place", { concurrency: true }, () => {
  const SHARING = {
    embedded: [queues.embedded, { source: { dlqStream: "rejects" } }],
    redis: [queues.redis, { source: { dlqStream: "rejects" } }],
    nats: [() => natsQueue(easel, nats, { settings: { dlqSubject: "rejects" } }), {}],
  };

  for (const [type, [newQueue, fields]] of Object.entries(SHARING)) {
    test(`${type}: a trigger lists and sends again only those of its own stream`, async () => {
      if (type === "nats") await createNatsStream(nats, "rejects");
      const [orders, mails] = [await newQueue(), await newQueue()];
      const [ofOrders, ofMails] = [
        await failing(orders, [1], fields),
        await failing(mails, [1], fields),
      ];
      await orders.send("order");
      await mails.send("mail");
      await untilListed(ofMails.trigger, ["mail"]);
      await untilListed(ofOrders.trigger, ["order"]);

      assert.deepEqual(await resend(ofOrders.trigger), { resent: 1 });
      await ofOrders.seen.reached(2);
      assert.deepEqual([ofOrders.seenIds(), ofMails.seenIds()], [["order", "order"], ["mail"]]);
      await untilListed(ofMails.trigger, ["mail"]);
    });
  }
});

describe("a dead letter that its broker would refuse", { concurrency: true }, () => {
  const BAD = JSON.stringify({ id: "bad" });
  const padded = (bytes) => JSON.stringify({ id: "bad", pad: "x".repeat(bytes - 21) });

  async function withDeadLetterStream(config) {
    const dlqSubject = uniqueName("dead");
    await createNatsStream(nats, dlqSubject, config);
    return natsQueue(easel, nats, { settings: { dlqSubject }, allow_rollup_hdrs: true });
  }

  for (const [name, config, body, headersFor = () => []] of [
    ["Nats-Expected-Stream", {}, BAD, ({ stream }) => [`Nats-Expected-Stream: ${stream}`]],
    ["Nats-Rollup", {}, BAD, () => ["Nats-Rollup: sub"]],
    ["a header whose name HTTP would not take", {}, BAD, () => ["trace/id: 7"]],
    ["nearly max_payload bytes", {}, padded(NATS_PAYLOAD_BYTES_MAX - 10)],
    ["more bytes than the dead letters' stream takes", { max_msg_size: 100 }, padded(200)],
    ["no room in the dead letters' stream", { max_bytes: 100, discard: "new" }, padded(200)],
  ]) {
    test(`with ${name}, it is kept and later messages run`, async () => {
      const queue = await withDeadLetterStream(config);
      const { trigger, seen, seenIds } = await failing(queue, [1]);
      await queue.publish("orders", body, headersFor(queue));
      await queue.send("good");
      await seen.reached(2);

      assert.deepEqual(await resend(trigger), { resent: 1 });
      await seen.reached(3);
      assert.deepEqual(seenIds(), ["bad", "good", "bad"]);
      const again = await readNatsStream(nats, queue.stream, queue.subject("orders"));
      assert.ok(again.at(-1).seq === 3 && again.at(-1).text === body);
    });
  }

  test("the conditions of its first publication keep it out of neither stream", async () => {
    const queue = await queues.nats();
    const { trigger, seen, seenIds } = await failing(queue, [1, 2]);
    await queue.publish("first", JSON.stringify({ id: "a" }), ["Nats-Msg-Id: a"]);
    await queue.publish("second", JSON.stringify({ id: "b" }), [
      "Nats-Msg-Id: b",
      "Nats-Expected-Last-Msg-Id: a",
      "Nats-Expected-Last-Sequence: 1",
      "Nats-Expected-Last-Subject-Sequence: 0",
    ]);
    await eventually(async () => assert.equal((await queue.deadLetters()).length, 2));
    await untilListed(trigger, ["a", "b"]);
    await resend(trigger);
    await seen.reached(4);
    assert.deepEqual(seenIds(), [..."abab"]);
    assert.deepEqual(await queue.deadLetters(), []);
  });

  test("the rest of its batch is not stored twice", async () => {
    const queue = await withDeadLetterStream({ max_msg_size: 1000 });
    await queue.sendEach([{ id: "a" }, { id: "b", pad: "x".repeat(2000) }, { id: "c" }]);
    const { trigger, seen } = await failing(queue, [1], { batchSize: 3, maxWaitMs: 1000 });
    await seen.reached();
    await queue.send("d", "e", "f");
    await seen.reached(2);
    await untilListed(trigger, ["a", "b", "c"]);
  });

  test("on Redis, a key of another type in its place is no silent stop", async () => {
    const queue = await queues.redis();
    await redis.command("SET", `${queue.stream}:dlq`, "in the way");
    const { trigger, seen } = await failing(queue, [1]);
    await queue.send("bad", "good");
    await eventually(async () => {
      const { heldUp } = await easel.call("get_trigger", trigger);
      return seen.count === 2 || /WRONGTYPE/.test(heldUp?.development);
    });
    await redis.command("DEL", `${queue.stream}:dlq`);
    await seen.reached(2);
    await untilListed(trigger, ["bad"]);
  });
});

test("a dead letter that cannot be sent again stays", async () => {
  const queue = await natsQueue(easel, nats, { max_msgs: 1, discard: "new" });
  const { trigger } = await failing(queue, [1]);
  await queue.send("bad");
  await untilListed(trigger, ["bad"]);
  await assert.rejects(resend(trigger), /maximum messages/);
  await untilListed(trigger, ["bad"]);
});

for (const name of ["embedded", "nats with no dlqSubject"]) {
  test(`${name}: production's dead letters are apart, and need an admin`, async () => {
    const queue = await NEW_QUEUES[name]();
    const { trigger, seen } = await failing(queue, [1], { listen: queue.listenLive });
    const data = { connection: queue.integrationId ?? "events", destination: queue.stream };
    const sending = block("queue_send", { ...data, useParam: true }, { success: [respond()] });
    const route = await routeOf(easel, [sending], { method: "POST" });
    await publish(easel, route);
    await easel.fetch(route.path, { json: { id: "customer" } });

    const live = { ...trigger, env: "production" };
    await untilListed(live, ["customer"]);
    for (const tool of ["list_dead_letters", "resend_dead_letters"]) {
      assertRefusal(await easel.refused(tool, live, easel.agentToken), "forbidden");
    }
    assert.deepEqual((await easel.call("list_dead_letters", trigger, easel.agentToken)).items, []);
    assert.deepEqual(await resend(trigger), { resent: 0 });
    assert.deepEqual(await resend(live), { resent: 1 });
    await seen.reached(2);
  });
}

test("a trigger that reads no queue has no dead letters to ask for", async () => {
  const schedule = { name: "Nightly", type: "schedule", schedule: "@daily" };
  const { id: triggerId } = await easel.call("save_trigger", schedule);
  for (const tool of ["list_dead_letters", "resend_dead_letters"]) {
    assertInvalid(await easel.refused(tool, { triggerId }), "triggerId", /queue/i);
  }
});

test("a dead letter from a work queue outlasts a crash, and its trigger being off", async () => {
  const queue = await natsQueue(easel, nats, { retention: "workqueue" });
  const { trigger, seen, seenIds } = await failing(queue, [1]);
  await queue.publish("orders", JSON.stringify({ id: "bad" }));
  const stored = () => readNatsStream(nats, queue.stream, queue.subject("orders"));
  await eventually(async () => (await stored()).length === 0);
  await easel.call("save_trigger", { ...trigger, devActive: false });
  await crashServer(easel);

  await untilListed(trigger, ["bad"]);
  assert.deepEqual(await resend(trigger), { resent: 1 });
  assert.equal((await stored()).length, 1);
  await easel.call("save_trigger", { ...trigger, devActive: true });
  await seen.reached(2);
  assert.deepEqual(seenIds(), ["bad", "bad"]);
});
