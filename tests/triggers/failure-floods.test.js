// A flood of failures makes a few reports, whose counts stand for all of them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { routeOf, throws } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { fakeClock, MINUTE } from "../support/fake-clock.js";
import { eventually, startEasel } from "../support/index.js";
import { addTrigger, range, Runs, workflowOf } from "../support/runs.js";

const endpoint = await startEndpoints();

/** Starts a server whose failures are reported to `chat`. It is alone, since its clock jumps. */
async function startOwn(t) {
  const { env, jump } = fakeClock({ isMonotonicToo: true, isLazy: true });
  // So that no jump passes for a worker that has stopped.
  const easel = await startEasel({ alone: true, env, toml: "[limits]\nscript_cpu_ms = 3600000\n" });
  t.after(() => easel.stop());
  const [runs, chat] = [new Runs(easel), endpoint()];
  const alarm = await workflowOf(easel, [chat.write()]);
  await addTrigger(easel, alarm, { type: "failure" });

  async function fail(times) {
    const workflow = await workflowOf(easel, [throws("broken")]);
    await Promise.all(range(times).map(() => runs.startUntil(workflow, "failed")));
    return workflow;
  }

  /** Waits for these reports, which are all that have been started. */
  async function assertReported(count) {
    await chat.reached(count);
    assert.equal((await runs.of(alarm)).length, count);
  }

  /** Ends the minute, and waits until the reports stand for so many failures. */
  function untilCounted(total) {
    jump(MINUTE + 1);
    return eventually(async () => {
      // A call wakes the server, which then sees the time.
      await easel.call("whoami");
      assert.equal(
        chat.values.reduce((sum, { count }) => sum + count, 0),
        total,
      );
    });
  }
  return { easel, chat, fail, assertReported, untilCounted };
}

test("one item's flood gets five reports and a count, and hides no other item", async (t) => {
  const { chat, fail, assertReported, untilCounted } = await startOwn(t);
  const flooding = await fail(30);
  await assertReported(5);
  const other = await fail(1);
  await assertReported(6);
  assert.equal(chat.values[5].target.id, other.id);

  await untilCounted(31);
  assert.deepEqual(
    chat.values.slice(6).map(({ target, count }) => [target.id, count]),
    [[flooding.id, 25]],
  );
  await fail(1);
  await assertReported(8);
});

test("many items' failures get ten reports, and ten more at the minute's end", async (t) => {
  const { fail, assertReported, untilCounted } = await startOwn(t);
  for (let items = 0; items < 25; items += 1) await fail(1);
  await assertReported(10);
  await untilCounted(25);
  await assertReported(20);
});

test("a route that fails 200 times is counted in a few reports", async (t) => {
  const { easel, chat, untilCounted } = await startOwn(t);
  const route = await routeOf(easel, [throws("broken")]);
  for (let count = 0; count < 200; count += 1) await (await easel.fetchDev(route.path)).text();
  // Routes' failures are stored in turn, so those are in once a later one is.
  const last = await routeOf(easel, [throws("broken")]);
  await easel.fetchDev(last.path);
  await eventually(() => chat.values.some(({ target }) => target.id === last.id));
  await untilCounted(201);
  assert.ok(chat.count <= 7, `${chat.count} reports`);
});
