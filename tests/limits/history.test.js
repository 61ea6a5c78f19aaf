// What a run leaves behind must go with it. runs/history.test.js has the runs themselves.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DAY, fakeClock } from "../support/fake-clock.js";
import { eventually, script, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { gate, Runs, workflowOf } from "../support/runs.js";

test("after history_days a run is deleted with its gate's record, and a waiting one is kept", async (t) => {
  const { env, jump } = fakeClock();
  const easel = await startEasel({ env });
  t.after(() => easel.stop());
  const runs = new Runs(easel);
  const workflow = await workflowOf(easel, [gate({ timeout: 100 * DAY })]);
  const [ended, waiting] = [await runs.start(workflow), await runs.start(workflow)];
  await runs.answer(ended);
  await runs.until(ended, "succeeded");
  await runs.question(waiting);
  assert.equal((await runs.approvals(ended, "approved")).length, 1);

  jump(31 * DAY);
  await runs.startUntil(await workflowOf(easel, [script("")]), "succeeded");
  assertRefusal(await eventually(() => easel.refused("get_run", { runId: ended.id })), "not_found");
  assert.deepEqual(await runs.approvals(ended, "approved"), []);
  await runs.answer(waiting);
  await runs.until(waiting, "succeeded");
});
