// Where a block is drawn changes no run, so a move leaves a workflow committed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { move, update } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { editCanvas, publish, startEasel } from "../support/index.js";
import { workflowOf } from "../support/runs.js";

const easel = await startEasel();

/** What the workflow and the list of its versions each say. */
async function uncommitted({ id, target }) {
  const workflow = await easel.call("get_workflow", { workflowId: id });
  return [workflow.uncommitted, (await easel.call("list_versions", target)).uncommitted];
}

test("a move alone is not uncommitted work, and a change of code is", async () => {
  const workflow = await workflowOf(easel, [returns("1")]);
  await publish(easel, workflow);
  await editCanvas(easel, workflow, [move("jsrunner_1", 800, 640)]);
  assert.deepEqual(await uncommitted(workflow), [false, false]);
  await editCanvas(easel, workflow, [update("jsrunner_1", returns("2").data)]);
  assert.deepEqual(await uncommitted(workflow), [true, true]);
});
