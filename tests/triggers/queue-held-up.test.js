// A queue trigger says so for as long as it cannot read or settle.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { natsQueue, redisQueue } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { gate, Runs, workflowOf } from "../support/runs.js";
import { startNats, startRedis } from "../support/services.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Waits until both tools show the trigger as held up in just these environments. */
function untilHeldUp(trigger, environments) {
  return eventually(async () => {
    const read = await easel.call("get_trigger", trigger);
    const { items } = await easel.call("list_triggers", { search: read.name });
    const listed = items.find(({ id }) => id === trigger.triggerId);
    for (const { heldUp } of [read, listed]) {
      assert.deepEqual(Object.keys(heldUp ?? {}).sort(), environments);
    }
    return read.heldUp;
  });
}

describe("heldUp", { concurrency: true }, () => {
  for (const [name, start, newQueue] of [
    ["Redis", startRedis, redisQueue],
    ["NATS", startNats, natsQueue],
  ]) {
    test(`shows in each environment while ${name} is down, and goes with no message`, async () => {
      const broker = await start();
      const [queue, workflow] = [await newQueue(easel, broker), await workflowOf(easel, [gate()])];
      await publish(easel, workflow);
      const trigger = await queue.listen(workflow, { active: true });
      await untilHeldUp(trigger, []);

      await broker.stop();
      const heldUp = await untilHeldUp(trigger, ["development", "production"]);
      for (const text of Object.values(heldUp)) assertMentions(text, name);
      await broker.start();
      await untilHeldUp(trigger, []);
    });

    test(`shows while ${name} is away for an acknowledgement, which then follows`, async () => {
      const [broker, effect] = [await start(), endpoint()];
      const queue = await newQueue(easel, broker);
      const workflow = await workflowOf(easel, [effect.write("input.id"), gate()]);
      const trigger = await queue.listen(workflow);
      await queue.send("a", "b");
      const run = await runs.until(await runs.firstOf(workflow), "waiting");

      await broker.stop();
      await runs.answer(run);
      await untilHeldUp(trigger, ["development"]);
      await broker.start();
      await effect.reached(2);
      await untilHeldUp(trigger, []);
      assert.deepEqual(effect.values, ["a", "b"]);
    });
  }

  for (const command of ["xreadgroup", "xack"]) {
    test(`names the command ${command} while the Redis user may not run it`, async () => {
      const [redis, effect] = [await startRedis(), endpoint()];
      await redis.command("ACL", "SETUSER", "app", "on", ">secret", "~*", "+@all", `-${command}`);
      const config = { ...redis.config, username: "app", password: "secret" };
      const queue = await redisQueue(easel, redis, { config });
      await queue.send("a", "b");
      const trigger = await queue.listen(await workflowOf(easel, [effect.write("input.id")]));
      assertMentions((await untilHeldUp(trigger, ["development"])).development, command);

      await redis.command("ACL", "SETUSER", "app", `+${command}`);
      await effect.reached(2);
      await untilHeldUp(trigger, []);
      assert.deepEqual(effect.values, ["a", "b"]);
    });
  }

  test("goes when the trigger is switched off", async () => {
    const redis = await startRedis();
    const trigger = await (
      await redisQueue(easel, redis)
    ).listen(await workflowOf(easel, [gate()]));
    await redis.stop();
    await untilHeldUp(trigger, ["development"]);
    await easel.call("save_trigger", { ...trigger, devActive: false });
    await untilHeldUp(trigger, []);
  });
});
