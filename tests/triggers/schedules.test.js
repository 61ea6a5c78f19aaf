// Schedules that fire, on the real clock.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { returns, throws } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, publish, script, startEasel } from "../support/index.js";
import { rewrite } from "../support/releases.js";
import { addTrigger, crashServer, flowOf, Runs, workflowOf } from "../support/runs.js";

const EACH_SECOND = "* * * * * *";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Adds a schedule that is switched off again when the test ends. */
async function schedule(t, item, fields = {}) {
  const all = { type: "schedule", schedule: EACH_SECOND, ...fields };
  const trigger = await addTrigger(easel, item, all);
  t.after(() => easel.call("save_trigger", { ...trigger, active: false, devActive: false }));
  return trigger;
}

/** Waits until a schedule of its own has fired so often, which shows that others had their turn. */
async function ticksPass(count) {
  const clock = endpoint();
  const fields = { type: "schedule", schedule: EACH_SECOND };
  const trigger = await addTrigger(easel, await workflowOf(easel, [clock.read()]), fields);
  await clock.reached(count);
  await easel.call("delete_trigger", trigger);
}

const countOf = async (item) => (await runs.of(item)).length;
const inSeconds = (seconds) => new Date((Math.ceil(Date.now() / 1000) + seconds) * 1000);
const at = (time) => `@at ${time.toISOString().replace(".000", "")}`;

describe("a schedule", { concurrency: true }, () => {
  test("gives each run its payload, and says what started it", async (t) => {
    const effect = endpoint();
    const seen = effect.write("[input, trigger.source, trigger.data.map(({ data }) => data)]");
    await schedule(t, await workflowOf(easel, [seen]), {
      schedule: "@every 1s",
      payload: { n: 1 },
    });
    await effect.reached(2);
    const expected = [{ n: 1 }, "schedule", [{ n: 1 }]];
    assert.deepEqual(effect.values.slice(0, 2), [expected, expected]);
  });

  test("starts a flow", async (t) => {
    const flow = await flowOf(easel, [returns("input + 1")]);
    await schedule(t, flow, { payload: 1 });
    assert.equal(await runs.output(await runs.firstOf(flow)), 2);
  });

  test("with @at fires once and not early, and never for a time gone by", async (t) => {
    const [soon, past] = [await workflowOf(easel, []), await workflowOf(easel, [])];
    const due = inSeconds(3);
    await schedule(t, soon, { schedule: at(due) });
    await schedule(t, past, { schedule: at(inSeconds(-60)), catchUp: true });
    const run = await runs.until(await runs.firstOf(soon), "succeeded");
    assert.ok(new Date(run.startedAt) >= due, run.startedAt);
    await ticksPass(2);
    assert.deepEqual([await countOf(soon), await countOf(past)], [1, 0]);
  });

  test("fires only where it and its workflow are both on", async (t) => {
    const cases = [
      [{ devActive: false }, {}, []],
      [{}, { devActive: false }, []],
      [{}, {}, ["development"]],
      [{ active: true, devActive: false }, {}, ["production"]],
      [{ active: true, devActive: false }, { active: false }, []],
      [{ active: true }, {}, ["development", "production"]],
    ];
    const check = async ([triggerSwitches, workflowSwitches, envs]) => {
      const workflow = await workflowOf(easel, []);
      await publish(easel, workflow);
      await easel.call("save_workflow", { workflowId: workflow.id, ...workflowSwitches });
      await schedule(t, workflow, triggerSwitches);
      await ticksPass(3);
      const fired = new Set((await runs.of(workflow)).map(({ env }) => env));
      assert.deepEqual(
        [...fired].sort(),
        envs,
        JSON.stringify([triggerSwitches, workflowSwitches]),
      );
    };
    await Promise.all(cases.map(check));
  });

  test("runs no draft in production", async (t) => {
    const workflow = await workflowOf(easel, [], { active: true });
    await schedule(t, workflow, { active: true, devActive: false });
    await ticksPass(3);
    assert.equal(await countOf(workflow), 0);
  });

  test("goes on after a failed run, which is not retried", async (t) => {
    const workflow = await workflowOf(easel, [throws("no")]);
    await schedule(t, workflow);
    assert.equal((await runs.failure(await runs.firstOf(workflow), "no")).attempt, 1);
    await eventually(async () => (await countOf(workflow)) > 1);
  });

  test("lets runs overlap by default", async (t) => {
    const pause = endpoint({ hold: EVERY });
    const workflow = await workflowOf(easel, [pause.read()]);
    await schedule(t, workflow);
    await pause.reached(2);
    assert.ok((await runs.of(workflow, { status: "running" })).length >= 2);
    pause.release();
  });

  test("with overlap: skip drops the ticks that come during a run", async (t) => {
    const pause = endpoint({ hold: EVERY });
    const workflow = await workflowOf(easel, [pause.read()]);
    await schedule(t, workflow, { overlap: "skip" });
    await pause.reached();
    await ticksPass(3);
    assert.equal(await countOf(workflow), 1);
    pause.release();
    await pause.reached(2);
  });

  test("with overlap: queue keeps them, and starts one at a time", async (t) => {
    const pause = endpoint({ hold: EVERY });
    const workflow = await workflowOf(easel, [pause.read()]);
    const trigger = await schedule(t, workflow, { overlap: "queue" });
    await pause.reached();
    await ticksPass(3);
    await easel.call("save_trigger", { ...trigger, devActive: false });
    assert.equal(pause.count, 1);
    assert.ok((await runs.of(workflow, { status: "queued" })).length > 0);
    pause.release();
    await pause.reached(2);
  });
});

test("five promotions leave one run a tick, on the newest version, and a deletion none", async () => {
  const workflow = await workflowOf(easel, [returns("0")]);
  await publish(easel, workflow);
  const fields = { type: "schedule", schedule: EACH_SECOND, active: true, devActive: false };
  const since = Date.now();
  const trigger = await addTrigger(easel, workflow, fields);
  for (let version = 1; version <= 5; version += 1) {
    await rewrite(easel, workflow, `return ${version};`);
    await publish(easel, workflow);
  }
  await rewrite(easel, workflow, "return 'a draft';");
  const second = await easel.cli(["serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"]);
  assert.equal(second.code, 1);
  assert.match(second.stderr, /already running/);

  const earlier = await countOf(workflow);
  await eventually(async () => (await countOf(workflow)) >= earlier + 3);
  await easel.call("delete_trigger", trigger);
  const ticks = Math.floor(Date.now() / 1000) - Math.floor(since / 1000);
  const fired = await runs.of(workflow);
  assert.ok(fired.length <= ticks, `${fired.length} runs in ${ticks} ticks`);
  for (const run of fired.slice(0, 3)) assert.equal(await runs.output(run), 5);

  await ticksPass(2);
  assert.equal(await countOf(workflow), fired.length);
});

test("downtime drops missed ticks, but for one with catchUp, and an @at", async (t) => {
  const items = [];
  for (let count = 0; count < 3; count += 1) items.push(await workflowOf(easel, [script("")]));
  const first = inSeconds(3);
  const last = new Date(first.getTime() + 1000);
  const twice = `${first.getUTCSeconds()},${last.getUTCSeconds()} * * * * *`;
  await schedule(t, items[0], { schedule: twice });
  await schedule(t, items[1], { schedule: twice, catchUp: true });
  await schedule(t, items[2], { schedule: at(first) });
  await easel.kill();
  // Long enough after both that neither is merely late.
  await sleep(last - Date.now() + 2000);
  await easel.restart();

  for (const item of items.slice(1)) await runs.until(await runs.firstOf(item), "succeeded");
  await crashServer(easel);
  await ticksPass(2);
  assert.deepEqual(await Promise.all(items.map(countOf)), [0, 1, 1]);
});
