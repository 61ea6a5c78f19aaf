// A Redis trigger beside other programs: the entries that they abandon, delete and trim.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { redisQueue } from "../support/brokers.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, startEasel } from "../support/index.js";
import { readRedisStream } from "../support/queue-readers.js";
import { gate, Runs, workflowOf } from "../support/runs.js";
import { startRedis } from "../support/services.js";

const GROUP = "workers";
const HOUR_MS = 3_600_000;

const [easel, redis] = await Promise.all([startEasel(), startRedis()]);
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Makes a queue whose entries have all been taken by `consumer`, and gives it with their ids. */
async function takenBy(consumer, ids) {
  const queue = await redisQueue(easel, redis);
  await queue.send(...ids);
  await redis.command("XGROUP", "CREATE", queue.stream, GROUP, 0);
  await redis.command("XREADGROUP", "GROUP", GROUP, consumer, "STREAMS", queue.stream, ">");
  const entryIds = (await readRedisStream(redis, queue.stream)).map(({ id }) => id);
  return { queue, entryIds };
}

const pendingIn = async ({ stream }) => parseInt(await redis.command("XPENDING", stream, GROUP));

describe("pending entries", { concurrency: true }, () => {
  for (const count of [10, 2500]) {
    test(`an abandoned one is claimed from behind ${count} that are in hand`, async () => {
      const { queue, entryIds } = await takenBy("other", [...Array(count).fill("held"), "left"]);
      await redis.command(
        "XCLAIM",
        queue.stream,
        GROUP,
        "gone",
        0,
        entryIds.at(-1),
        "IDLE",
        HOUR_MS,
      );
      const effect = endpoint();
      const source = { consumerGroup: GROUP, claimIdleMs: HOUR_MS / 2 };
      await queue.listenLive(await workflowOf(easel, [effect.write("input.id")]), { source });
      await effect.reached();
      await eventually(async () => (await pendingIn(queue)) === count);
      assert.deepEqual(effect.values, ["left"]);
    });
  }

  test("one that was deleted holds up none behind it", async () => {
    const { queue, entryIds } = await takenBy("me", ["deleted", "kept"]);
    await redis.command("XDEL", queue.stream, entryIds[0]);
    const effect = endpoint();
    const source = { consumerGroup: GROUP, consumer: "me", claimIdleMs: 1000 };
    await queue.listenLive(await workflowOf(easel, [effect.write("input.id")]), { source });
    await eventually(async () => (await pendingIn(queue)) === 0);
    assert.deepEqual(effect.values, ["kept"]);
  });
});

describe("lag is true or unknown", { concurrency: true }, () => {
  // The trigger has taken the first of five entries, and each change leaves two that it has not.
  const CHANGES = {
    "XDEL of unread entries": (stream, ids) => ["XDEL", stream, ids[2], ids[3]],
    "XDEL of the newest entries": (stream, ids) => ["XDEL", stream, ids[3], ids[4]],
    "XTRIM of unread entries": (stream) => ["XTRIM", stream, "MAXLEN", 2],
  };

  for (const [name, commandFor] of Object.entries(CHANGES)) {
    test(`after ${name}`, async () => {
      const queue = await redisQueue(easel, redis);
      await queue.send(..."abcde");
      const effect = endpoint();
      const chain = [gate(), effect.write("await trigger.connection.lag()"), gate()];
      const workflow = await workflowOf(easel, chain);
      const { triggerId } = await queue.listen(workflow);
      const run = await runs.until(await runs.firstOf(workflow), "waiting");

      const ids = (await readRedisStream(redis, queue.stream)).map(({ id }) => id);
      await redis.command(...commandFor(queue.stream, ids));
      await runs.answer(run);
      await effect.reached();
      assert.ok([2, null].includes(effect.values[0]), `The lag is ${effect.values[0]}`);

      const reply = await easel.fetchAdmin("/metrics", { token: easel.adminToken });
      assert.equal(reply.status, 200);
      const line = new RegExp(`^easel_queue_lag\\{.*${triggerId}.*\\} (.*)$`, "m");
      assert.equal(line.exec(await reply.text())?.[1] ?? "2", "2");
    });
  }
});
