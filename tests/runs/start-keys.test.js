// A computed key that names nothing would make unrelated starts into one run.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { startEasel } from "../support/index.js";
import { Runs, starting, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);

test("NaN as an idempotencyKey is an error, and starts nothing", async () => {
  const child = await workflowOf(easel, [returns("1")]);
  const start = starting(child, { idempotencyKey: "js: return Number(input)" });
  const parent = await workflowOf(easel, [start]);
  const run = await runs.start(parent, { input: "order 7" });
  await runs.failure(run, "trigger_workflow_1", "idempotencyKey");
  assert.deepEqual(await runs.of(child), []);

  await runs.startUntil(parent, "succeeded", { input: "7" });
  assert.equal((await runs.of(child)).length, 1);
});
