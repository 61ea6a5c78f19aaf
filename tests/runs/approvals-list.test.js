// What list_approvals shows of the gates of runs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startEasel } from "../support/index.js";
import { gate, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);

test("a context that is an object or a list shows as JSON", async () => {
  const workflow = await workflowOf(easel, [gate({ context: "js: return input" })]);
  for (const input of [{ total: 5, to: { name: "Ann" } }, [1, { id: 2 }]]) {
    const { context } = await runs.question(await runs.start(workflow, { input }));
    assert.deepEqual(JSON.parse(context), input);
  }
});

test("the status settled lists every approval that is no longer pending", async () => {
  const workflow = await workflowOf(easel, [gate()]);
  const ask = () => runs.startUntil(workflow, "waiting");
  const [approved, rejected, lapsed] = [await ask(), await ask(), await ask()];
  const pending = await ask();
  await runs.answer(approved);
  await runs.answer(rejected, "reject");
  await runs.cancel(lapsed);
  const expired = await runs.startUntil(await workflowOf(easel, [gate({ timeout: 1 })]), "denied");

  for (const [status, run] of Object.entries({ approved, rejected, lapsed, expired })) {
    assert.deepEqual(
      (await runs.approvals(run, "settled")).map((each) => each.status),
      [status],
    );
  }
  assert.equal((await runs.approvals(pending)).length, 1);
  assert.deepEqual(await runs.approvals(pending, "settled"), []);
});
