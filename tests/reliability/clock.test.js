// The time of day jumps, as when someone sets the clock or a machine wakes.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { block, chainRunner, returns } from "../support/chains.js";
import { DAY, fakeClock, HOUR } from "../support/fake-clock.js";
import { eventually, script, startEasel } from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";
import { embeddedReader } from "../support/queue-readers.js";
import { watchProcesses } from "../support/resources.js";
import { addTrigger, gate, Runs, wait, workflowOf } from "../support/runs.js";

const YEAR = 365 * DAY;

async function startOwn(t, options) {
  const { env, jump } = fakeClock();
  const easel = await startEasel({ env, ...options });
  t.after(() => easel.stop());
  const runs = new Runs(easel);

  /** Gives a function that counts the schedule's runs. */
  async function scheduled(schedule, fields) {
    const workflow = await workflowOf(easel, [script("")]);
    await addTrigger(easel, workflow, { type: "schedule", schedule, ...fields });
    return async () => (await runs.of(workflow)).length;
  }
  return { easel, runs, jump, scheduled };
}

async function twoMore(count) {
  const enough = (await count()) + 2;
  await eventually(async () => (await count()) >= enough);
}

describe("when the clock jumps", { concurrency: 4 }, () => {
  for (const [where, seconds] of [
    ["a day ahead", DAY],
    ["a day back", -DAY],
  ]) {
    test(`a jump ${where} times out no request and no run, and costs no worker`, async (t) => {
      const { easel, runs, jump } = await startOwn(t);
      const hold = await startHold();
      const code = `${hold.pause} await new Promise((wake) => setTimeout(wake, 1200)); return Date.now();`;
      const reply = easel.fetch((await liveScript(easel, code)).path);
      const run = await runs.start(await workflowOf(easel, [script(code)]));
      await hold.reached(2);
      const assertUnharmed = watchProcesses(easel);

      jump(seconds);
      hold.release();
      for (const seen of [await (await reply).json(), await runs.output(run)]) {
        assert.equal(Math.round((seen - Date.now()) / 1000 / DAY), seconds / DAY);
      }
      assertUnharmed();
    });
  }

  test("a jump ahead ends the waits and gates that it passes, and no others", async (t) => {
    const { easel, runs, jump } = await startOwn(t);
    const start = async (step) =>
      runs.startUntil(await workflowOf(easel, [step, returns("'on'")]), "waiting");
    const [shortWait, longWait] = [await start(wait(HOUR)), await start(wait(2 * DAY))];
    const [shortGate, longGate] = [
      await start(gate({ timeout: HOUR })),
      await start(gate({ timeout: 2 * DAY })),
    ];

    jump(DAY);
    assert.equal(await runs.output(shortWait), "on");
    await runs.until(shortGate, "denied");
    assert.equal((await runs.get(longWait)).status, "waiting");
    await runs.answer(longGate);
    assert.equal(await runs.output(longGate), "on");
  });

  test("a jump ahead brings no flood of missed ticks", async (t) => {
    const { jump, scheduled } = await startOwn(t);
    const often = await scheduled("* * * * * *");
    const nextMonth = `0 0 1 ${((new Date().getUTCMonth() + 2) % 12) + 1} *`;
    const [dropped, caughtUp] = [
      await scheduled(nextMonth),
      await scheduled(nextMonth, { catchUp: true }),
    ];

    jump(5 * YEAR);
    await eventually(async () => (await caughtUp()) > 0);
    await twoMore(often);
    assert.deepEqual([await dropped(), await caughtUp()], [0, 1]);
    assert.ok((await often()) < 50);
  });

  for (const schedule of ["* * * * * *", "@every 1s"]) {
    test(`"${schedule}" goes on once a clock that was a week ahead is put right`, async (t) => {
      const { jump, scheduled } = await startOwn(t);
      const count = await scheduled(schedule);
      jump(7 * DAY);
      await twoMore(count);
      jump(-7 * DAY);
      await twoMore(count);
    });
  }

  test("a schedule goes on if such a clock is put right while the server is down", async (t) => {
    const { easel, jump, scheduled } = await startOwn(t);
    jump(7 * DAY);
    const count = await scheduled("* * * * * *");
    await easel.stop();
    jump(-7 * DAY);
    await easel.restart();
    await twoMore(count);
  });

  test("a small step back does not repeat a daily job", async (t) => {
    const { jump, scheduled } = await startOwn(t);
    const due = new Date(Date.now() + HOUR * 1000);
    const daily = await scheduled(
      `${due.getUTCSeconds()} ${due.getUTCMinutes()} ${due.getUTCHours()} * * *`,
    );
    jump(HOUR);
    await eventually(async () => (await daily()) === 1);

    jump(-HOUR);
    await twoMore(await scheduled("@every 1s"));
    jump(HOUR);
    await twoMore(await scheduled("@every 1s"));
    assert.equal(await daily(), 1);
  });

  test("after 30 days, an embedded queue drops the messages that every group has read", async (t) => {
    const { easel, runs, jump } = await startOwn(t, { alone: true });
    const read = await embeddedReader(easel);
    const kept = async () => (await read("orders")).map(({ text }) => text);
    const sending = block("queue_send", {
      connection: "events",
      destination: "orders",
      useParam: true,
    });
    const send = (body) => chainRunner(easel).run([sending], { body });
    const source = { stream: "orders", fromBeginning: true };
    const [eager, paused] = [
      await workflowOf(easel, [script("")]),
      await workflowOf(easel, [script("")]),
    ];
    await addTrigger(easel, eager, { type: "embedded", source });
    const trigger = await addTrigger(easel, paused, { type: "embedded", source });

    await send("read by both");
    await runs.until(await runs.firstOf(paused), "succeeded");
    await easel.call("save_trigger", { ...trigger, devActive: false });
    await send("read by one");
    jump(31 * DAY);
    await send("new");
    await eventually(async () => assert.deepEqual(await kept(), ["read by one", "new"]));

    await easel.call("save_trigger", { ...trigger, devActive: true });
    await eventually(async () => assert.deepEqual(await kept(), ["new"]));
  });
});
