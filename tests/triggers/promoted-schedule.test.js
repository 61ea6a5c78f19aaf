// A schedule whose workflow is promoted between its ticks, on a clock that the test moves.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { fakeClock } from "../support/fake-clock.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { rewrite } from "../support/releases.js";
import { addTrigger, Runs, workflowOf } from "../support/runs.js";

const HOURLY = { type: "schedule", schedule: "0 * * * *", timezone: "UTC" };
const IN_PRODUCTION = { active: true, devActive: false };

test("each tick starts one run, on the newest version, until the trigger is deleted", async (t) => {
  const { env, jumpTo } = fakeClock();
  jumpTo("2027-06-01T00:30Z");
  const easel = await startEasel({ env, workers: 2 });
  t.after(() => easel.stop());
  const runs = new Runs(easel);

  async function scheduled() {
    const workflow = await workflowOf(easel, [returns("'version 0'")]);
    await publish(easel, workflow);
    const trigger = await addTrigger(easel, workflow, { ...HOURLY, ...IN_PRODUCTION });
    return { workflow, trigger };
  }
  const { workflow, trigger } = await scheduled();
  // It shows that a tick has come, also when the other must not fire.
  const witness = await scheduled();

  async function promote(...versions) {
    for (const version of versions) {
      await rewrite(easel, workflow, `return 'version ${version}';`);
      await publish(easel, workflow);
    }
    await rewrite(easel, workflow, "return 'a draft';");
  }

  const hourOf = ({ createdAt }) => createdAt.slice(11, 13);
  async function tick(hour, ...dueWorkflows) {
    jumpTo(`2027-06-01T${hour}:00Z`);
    for (const due of dueWorkflows) {
      const isOfTick = (run) => hourOf(run) === hour;
      await runs.ended(await eventually(async () => (await runs.of(due)).find(isOfTick) ?? false));
    }
  }

  await tick("01", workflow, witness.workflow);
  await promote(1);
  await tick("02", workflow, witness.workflow);
  await promote(2, 3, 4, 5);
  await tick("03", workflow, witness.workflow);
  await easel.call("delete_trigger", trigger);
  await tick("04", witness.workflow);

  const summaryOf = async (run) => [hourOf(run), run.env, await runs.output(run)];
  assert.deepEqual(await Promise.all((await runs.of(workflow)).reverse().map(summaryOf)), [
    ["01", "production", "version 0"],
    ["02", "production", "version 1"],
    ["03", "production", "version 5"],
  ]);
});
