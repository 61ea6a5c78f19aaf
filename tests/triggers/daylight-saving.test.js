// Schedules on a server that lives through the two nights of 2027 when clocks change in Paris.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { fakeClock } from "../support/fake-clock.js";
import { eventually, script, startEasel } from "../support/index.js";
import { addTrigger, Runs, workflowOf } from "../support/runs.js";

// The clocks change at 01:00 UTC. Each night has the UTC times of the quarter hours around that,
// the one at which 02:30 must fire, and when that is due next.
const NIGHTS = [
  ["2027-03-28", ["00:45", "01:00", "01:15", "01:30"], "01:00", "2027-03-29T00:30:00.000Z"],
  [
    "2027-10-31",
    ["00:30", "00:45", "01:00", "01:15", "01:30"],
    "00:30",
    "2027-11-01T01:30:00.000Z",
  ],
];

describe("in Europe/Paris", { concurrency: true }, () => {
  for (const [day, quarters, once, nextAt] of NIGHTS) {
    test(`on ${day}, 02:30 fires once, and no quarter hour is missed`, async (t) => {
      const { env, jumpTo } = fakeClock();
      jumpTo(new Date(Date.parse(`${day}T${quarters[0]}Z`) - 10 * 60_000).toISOString());
      const easel = await startEasel({ env });
      t.after(() => easel.stop());

      async function scheduled(schedule) {
        const workflow = await workflowOf(easel, [script("")]);
        const fields = { type: "schedule", schedule, timezone: "Europe/Paris" };
        const trigger = await addTrigger(easel, workflow, fields);
        const firedAt = async () =>
          (await new Runs(easel).of(workflow))
            .map(({ createdAt }) => createdAt.slice(11, 16))
            .reverse();
        return { trigger, firedAt };
      }
      const [daily, quarterly] = [await scheduled("30 2 * * *"), await scheduled("*/15 * * * *")];

      for (const quarter of quarters) {
        jumpTo(`${day}T${quarter}Z`);
        await eventually(async () => (await quarterly.firedAt()).includes(quarter));
      }
      assert.deepEqual([await quarterly.firedAt(), await daily.firedAt()], [quarters, [once]]);
      assert.equal((await easel.call("get_trigger", daily.trigger)).nextAt.development, nextAt);
    });
  }
});
