// A NATS trigger beside other programs: the subjects that it takes, and consumers that they made.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { natsQueue } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, startEasel } from "../support/index.js";
import {
  askJetStream,
  createNatsConsumer,
  natsConsumers,
  natsStreamLength,
  readNatsStream,
} from "../support/queue-readers.js";
import { gate, Runs, workflowOf } from "../support/runs.js";
import { startNats } from "../support/services.js";

const NANOSECONDS_PER_MS = 1_000_000;
const GROUP = "workers";

const [easel, nats] = await Promise.all([startEasel(), startNats()]);
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Makes a queue, and a workflow whose runs each send `expression` to `effect`. */
async function setUp(streamConfig = {}, expression = "input") {
  const [queue, effect] = [await natsQueue(easel, nats, streamConfig), endpoint()];
  const workflow = await workflowOf(easel, [effect.write(expression)]);
  const filtering = (...endings) => ({
    stream: queue.stream,
    fromBeginning: true,
    filterSubjects: endings.map(queue.subject),
  });
  /** The message "a1" goes to the subject that ends in "a". */
  async function publish(...texts) {
    for (const text of texts) await queue.publish(text[0], text);
  }
  return { queue, effect, workflow, filtering, publish };
}

/** Waits for the values, in any order, and until NATS has an acknowledgement for each delivery. */
async function assertSettles({ queue, effect }, values) {
  await effect.reached(values.length);
  await eventually(async () => {
    const consumers = await natsConsumers(nats, queue.stream);
    return consumers.every((each) => each.num_pending === 0 && each.num_ack_pending === 0);
  });
  assert.deepEqual(effect.values.toSorted(), values);
}

async function configOf({ stream }) {
  return (await askJetStream(nats, `CONSUMER.INFO.${stream}.${GROUP}`, null)).config;
}

/** Why a trigger does not read: the refusal to save it, or else what it comes to say of itself. */
async function complaintOf(saving) {
  const trigger = await saving.catch((refusal) => refusal);
  if (trigger instanceof Error) return trigger.message;
  return eventually(async () => {
    const { disabledReason, heldUp } = await easel.call("get_trigger", trigger);
    return disabledReason || heldUp?.production || false;
  });
}

describe("filterSubjects", { concurrency: true }, () => {
  test("on a work queue, the messages of other subjects stay for their own consumer", async () => {
    const made = await setUp({ retention: "workqueue" });
    const { queue, workflow, filtering, publish } = made;
    await publish("c1", "a1", "c2", "c3", "b1");
    await queue.listen(workflow, { source: filtering("a", "b") });
    await assertSettles(made, ["a1", "b1"]);

    const left = await readNatsStream(nats, queue.stream, queue.subject("c"));
    assert.deepEqual(
      left.map(({ text }) => text),
      ["c1", "c2", "c3"],
    );
    const filter = { filter_subject: queue.subject("c") };
    assert.equal((await createNatsConsumer(nats, queue.stream, "other", filter)).num_pending, 3);
  });

  test("two triggers divide a work queue between them", async () => {
    const made = await setUp({ retention: "workqueue" });
    const { queue, workflow, filtering, publish } = made;
    await queue.listen(workflow, { source: filtering("a", "b") });
    await queue.listen(workflow, { source: filtering("c", "d") });
    await publish("a1", "b1", "c1", "d1");
    await assertSettles(made, ["a1", "b1", "c1", "d1"]);
  });

  test("NATS delivers no message of another subject", async () => {
    const made = await setUp();
    const { queue, workflow, filtering, publish } = made;
    await queue.listen(workflow, { source: filtering("a", "b") });
    await publish("c1", "a1", "c2", "b1");
    await assertSettles(made, ["a1", "b1"]);
    const counts = (await natsConsumers(nats, queue.stream)).map(
      ({ delivered }) => delivered.consumer_seq,
    );
    assert.equal(
      counts.reduce((sum, count) => sum + count),
      2,
    );
  });

  for (const retention of ["limits", "workqueue"]) {
    test(`a message that two filters take runs once, with ${retention} retention`, async () => {
      const made = await setUp({ retention });
      const { queue, workflow, filtering } = made;
      await queue.listen(workflow, { source: filtering("eu.*", "eu.paid", "us.>", "us.>") });
      for (const ending of ["eu.paid", "eu.sent", "us.paid.late"]) {
        await queue.publish(ending, ending);
      }
      await assertSettles(made, ["eu.paid", "eu.sent", "us.paid.late"]);
    });

    test(`a subject is added without a loss or a repeat, with ${retention} retention`, async () => {
      const made = await setUp({ retention });
      const { queue, workflow, filtering, publish } = made;
      const trigger = await queue.listen(workflow, { source: filtering("a") });
      await publish("a1");
      await assertSettles(made, ["a1"]);

      await easel.call("save_trigger", { ...trigger, devActive: false });
      await publish("a2");
      const source = filtering("b", "a");
      await easel.call("save_trigger", { ...trigger, devActive: true, source });
      await publish("b1");
      await assertSettles(made, ["a1", "a2", "b1"]);
    });
  }

  test("filters that overlap in part run their common message once", async () => {
    const made = await setUp();
    const { queue, workflow, filtering } = made;
    await queue.listen(workflow, { source: filtering("eu.*", "*.paid") });
    for (const ending of ["eu.paid", "eu.sent", "us.paid", "us.sent"]) {
      await queue.publish(ending, ending);
    }
    await assertSettles(made, ["eu.paid", "eu.sent", "us.paid"]);
  });

  test("a subject that is taken off the list is free for another consumer", async () => {
    const made = await setUp({ retention: "workqueue" });
    const { queue, workflow, filtering, publish } = made;
    const trigger = await queue.listen(workflow, { source: filtering("a", "b", "c") });
    await easel.call("save_trigger", { ...trigger, source: filtering("a", "c") });
    await publish("b1", "a1", "c1");
    await assertSettles(made, ["a1", "c1"]);
    const filter = { filter_subject: queue.subject("b") };
    assert.equal((await createNatsConsumer(nats, queue.stream, "other", filter)).num_pending, 1);
  });

  test("on a work queue, a new subject brings the messages that have waited for it", async () => {
    const made = await setUp({ retention: "workqueue" });
    const { queue, workflow, filtering, publish } = made;
    await publish("b1", "a1");
    const trigger = await queue.listen(workflow, { source: filtering("a") });
    await assertSettles(made, ["a1"]);
    await easel.call("save_trigger", { ...trigger, source: filtering("b") });
    await assertSettles(made, ["a1", "b1"]);
  });

  test("a filter that the trigger gave to an older consumer goes with the list", async () => {
    const made = await setUp();
    const { queue, workflow, filtering, publish } = made;
    await createNatsConsumer(nats, queue.stream, GROUP);
    const source = { ...filtering("a", "b"), consumerGroup: GROUP };
    const trigger = await queue.listen(workflow, { source });
    await easel.call("save_trigger", { ...trigger, source: { ...source, filterSubjects: [] } });
    await publish("a1", "b1", "c1");
    await assertSettles(made, ["a1", "b1", "c1"]);
  });

  test("a trigger whose list is removed takes every subject from then on", async () => {
    const made = await setUp();
    const { queue, workflow, filtering, publish } = made;
    const trigger = await queue.listen(workflow, { source: filtering("a") });
    await publish("a1");
    await assertSettles(made, ["a1"]);
    const source = { stream: queue.stream, fromBeginning: true };
    await easel.call("save_trigger", { ...trigger, source });
    await publish("a2", "b1");
    await assertSettles(made, ["a1", "a2", "b1"]);
  });

  test("a backlog on one subject does not keep another waiting behind it", async () => {
    const { queue, effect, workflow, filtering, publish } = await setUp();
    await publish("b1", ...Array.from({ length: 10 }, (_, index) => `a${index}`));
    await queue.listen(workflow, { source: filtering("a", "b") });
    await effect.reached(5);
    assert.ok(effect.values.slice(0, 5).includes("b1"), `${effect.values}`);
  });

  test("lag counts the trigger's subjects alone", async () => {
    const { queue, effect, filtering, publish } = await setUp();
    const chain = [effect.write("await trigger.connection.lag()"), gate()];
    await publish("a1", "c1", "b1", "c2", "a2", "c3");
    await queue.listen(await workflowOf(easel, chain), { source: filtering("a", "b") });
    await effect.reached();
    assert.deepEqual(effect.values, [2]);
  });

  test("a dead letter on a subject of the trigger's own stream starts no run", async () => {
    const stream = "looping";
    const settings = { dlqSubject: `${stream}.dead` };
    const { queue, effect, publish } = await setUp({ stream, settings });
    const chain = [effect.write("input === 'a1' ? null.x : input")];
    const workflow = await workflowOf(easel, chain);
    const trigger = await queue.listen(workflow, { maxAttempts: 1 });
    await publish("a1", "a2");
    await effect.reached();
    await publish("a3");
    await effect.reached(2);
    assert.equal((await runs.of(workflow)).length, 3);
    assert.equal((await easel.call("list_dead_letters", trigger)).items.length, 1);
  });
});

describe("a durable consumer that exists", { concurrency: true }, () => {
  const source = { consumerGroup: GROUP };

  test("keeps its filter", async () => {
    const made = await setUp({ retention: "workqueue" });
    const { queue, workflow, publish } = made;
    await createNatsConsumer(nats, queue.stream, GROUP, { filter_subject: queue.subject("a") });
    await publish("b1", "a1");
    await queue.listenLive(workflow, { source });
    await assertSettles(made, ["a1"]);
    assert.equal((await configOf(queue)).filter_subject, queue.subject("a"));
    assert.equal(await natsStreamLength(nats, queue.stream), 1);
  });

  test("keeps all its settings where the trigger gives none", async () => {
    const { queue, workflow } = await setUp();
    const { config } = await createNatsConsumer(nats, queue.stream, GROUP, {
      filter_subject: queue.subject("a"),
      ack_wait: 7000 * NANOSECONDS_PER_MS,
      max_ack_pending: 7,
      description: "Made by hand",
    });
    await queue.listenLive(workflow, { source });
    assert.deepEqual(await configOf(queue), config);
  });

  test("gets the trigger's claimIdleMs, and each change of it", async () => {
    const { queue, workflow } = await setUp();
    const waitsFor = (ms) =>
      eventually(async () => {
        assert.equal((await configOf(queue)).ack_wait, ms * NANOSECONDS_PER_MS);
      });
    await createNatsConsumer(nats, queue.stream, GROUP);
    const trigger = await queue.listenLive(workflow, { source: { ...source, claimIdleMs: 5000 } });
    await waitsFor(5000);
    const changed = { ...source, stream: queue.stream, claimIdleMs: 9000 };
    await easel.call("save_trigger", { ...trigger, source: changed });
    await waitsFor(9000);
  });

  for (const subjects of [["a"], ["a", "b"]]) {
    test(`gets a changed claimIdleMs if the trigger made it for ${subjects}`, async () => {
      const { queue, workflow, filtering } = await setUp();
      const trigger = await queue.listen(workflow, { source: filtering(...subjects) });
      const changed = { ...filtering(...subjects), claimIdleMs: 9000 };
      await easel.call("save_trigger", { ...trigger, source: changed });
      await eventually(async () => {
        const waits = (await natsConsumers(nats, queue.stream)).map((each) => each.config.ack_wait);
        assert.deepEqual(new Set(waits), new Set([9000 * NANOSECONDS_PER_MS]));
      });
    });
  }

  for (const [name, config, cause] of [
    ["pushes", { deliver_subject: "elsewhere" }, /push/i],
    ["delivers no bodies", { headers_only: true }, /headers/i],
    // With several runs at once, a later one would acknowledge those that have not ended.
    ["takes one acknowledgement for all before it", { ack_policy: "all" }, /explicit/i],
  ]) {
    test(`is refused, and left as it is, if it ${name}`, async () => {
      const { queue, effect, workflow, publish } = await setUp();
      const before = await createNatsConsumer(nats, queue.stream, GROUP, config);
      await publish("a1");
      assertMentions(await complaintOf(queue.listenLive(workflow, { source })), cause);
      assert.deepEqual([await configOf(queue), effect.values], [before.config, []]);
    });
  }

  test("is read though it allows only short waits", async () => {
    const made = await setUp();
    const { queue, workflow, publish } = made;
    await createNatsConsumer(nats, queue.stream, GROUP, { max_expires: 500 * NANOSECONDS_PER_MS });
    await queue.listenLive(workflow, { source });
    await publish("a1");
    await assertSettles(made, ["a1"]);
  });
});

test("a message that NATS sends again after its acknowledgement starts no second run", async () => {
  const [queue, effect] = [await natsQueue(easel, nats), endpoint()];
  const workflow = await workflowOf(easel, [effect.write("input.id"), gate()]);
  const source = { claimIdleMs: 1000, consumerGroup: GROUP };
  const trigger = await queue.listen(workflow, { concurrency: 2, source });
  async function startWaitingRun(id) {
    const before = (await runs.of(workflow)).map((run) => run.id);
    await queue.publish("a", JSON.stringify({ id }));
    return eventually(async () => {
      const waiting = await runs.of(workflow, { status: "waiting" });
      return waiting.find((run) => !before.includes(run.id)) ?? false;
    });
  }
  const consumerHas = (name, count) =>
    eventually(async () => (await natsConsumers(nats, queue.stream))[0][name] === count);

  const older = await startWaitingRun("older");
  await runs.answer(await startWaitingRun("newest"));
  await consumerHas("num_ack_pending", 1);
  await easel.call("save_trigger", { ...trigger, devActive: false });
  await consumerHas("num_waiting", 0);

  // NATS 2.9 steps back by one message if a redelivery falls due for a puller that has gone.
  const pull = { batch: 2, expires: 10_000 * NANOSECONDS_PER_MS };
  await askJetStream(nats, `CONSUMER.MSG.NEXT.${queue.stream}.${GROUP}`, pull);
  await sleep(source.claimIdleMs * 1.5);

  await easel.restart();
  await easel.call("save_trigger", { ...trigger, devActive: true });
  await runs.answer(older);
  await runs.answer(await startWaitingRun("later"));
  await effect.reached(3);
  assert.deepEqual(effect.values, ["older", "newest", "later"]);
  await consumerHas("num_ack_pending", 0);
});

test("a consumer that is made anew gets every message again", async () => {
  const made = await setUp();
  const { queue, workflow, publish } = made;
  const trigger = await queue.listen(workflow, { source: { consumerGroup: GROUP } });
  await publish("a1", "a2");
  await assertSettles(made, ["a1", "a2"]);

  await easel.call("save_trigger", { ...trigger, devActive: false });
  await askJetStream(nats, `CONSUMER.DELETE.${queue.stream}.${GROUP}`, null);
  await easel.call("save_trigger", { ...trigger, devActive: true });
  await assertSettles(made, ["a1", "a1", "a2", "a2"]);
});
