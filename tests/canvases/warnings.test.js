import assert from "node:assert/strict";
import { test } from "node:test";

import { add, addIf, addScript, connect, remove, UNWIRE } from "../support/canvas-ops.js";
import { assertOneWarning } from "../support/checker.js";
import {
  createCustomBlock,
  createRoute,
  createWorkflow,
  editCanvas,
  script,
  startEasel,
} from "../support/index.js";
import { commit, drafted, promote } from "../support/releases.js";

const easel = await startEasel();

const setTo = (value) => ({ type: "setvar", data: { key: "kept", value } });
const chain = (...blocks) => ({ blocks });
const wired = (...ops) => ({ ops: [UNWIRE, ...ops] });

// src/model/canvas/validate_test.cc has the warnings that need nothing but the canvas.
test("a warning does not stop a save", async () => {
  const { issues, revision } = await editCanvas(easel, await createRoute(easel), [addScript("a")]);
  assertOneWarning(issues, "jsrunner_1", "not connected");
  assert.equal(revision, 1);
});

test("a workflow or custom block may end open, but a loose block is still named", async () => {
  for (const create of [createWorkflow, createCustomBlock]) {
    const item = await create(easel, { ops: [addIf("check", "entrypoint_1")] });
    assert.deepEqual(item.issues, []);
    const { issues } = await editCanvas(easel, item, [addScript("loose")]);
    assertOneWarning(issues, "jsrunner_1", "not connected");
  }
});

test("a route that is not connected answers NO RESULT, and can still go live", async () => {
  const route = await createRoute(easel, wired());
  assert.deepEqual(route.issues.map(({ block }) => block).sort(), ["entrypoint_1", "response_1"]);
  assert.equal(await drafted(easel, route), "NO RESULT");
  assert.equal((await promote(easel, route, await commit(easel, route))).status, "live");
});

test("removing a block that another names warns, and the rest still runs", async () => {
  const route = await createRoute(
    easel,
    wired(
      add("all", "orchestrator", { order: ["b", "a"] }, "entrypoint_1"),
      addScript("a", "return 1;", "all.orchestrate"),
      addScript("b", "return 2;", "all.orchestrate"),
      connect("all", "response_1"),
    ),
  );
  const { issues } = await editCanvas(easel, route, [remove("jsrunner_2")]);
  assertOneWarning(issues, "orchestrator_1", "jsrunner_2", "removed");
  assert.deepEqual(await drafted(easel, route), [1]);
});

const inputParams = [{ type: "text_input", name: "to", label: "To" }];

test("a custom block's canvas is warned of a parameter that it does not declare", async () => {
  const blocks = [setTo("param:to"), script("return params.to;"), setTo("param:cc")];
  const { issues } = await createCustomBlock(easel, { inputParams, blocks });
  assertOneWarning(issues, "setvar_2", '"cc"', "inputParams");
});

test("param: draws a warning in a field where it stays text", async () => {
  const data = { conditions: [{ lhs: "param:to", operator: "is_empty" }] };
  const { issues } = await createCustomBlock(easel, {
    inputParams,
    blocks: [{ type: "if", data }],
  });
  assertOneWarning(issues, "if_1", "js: return params.to");
});

test("a caller is warned of a parameter that the custom block does not declare", async () => {
  const { type } = await createCustomBlock(easel, { name: "mail", inputParams });
  const { issues } = await createRoute(easel, chain({ type, data: { to: "a", too: "b" } }));
  assertOneWarning(issues, "custom_mail_1", ".too", "inputParams");
});

test("a variable that a custom block sets is known to its caller", async () => {
  const { type } = await createCustomBlock(easel, chain(script("session = 1;")));
  const { issues } = await createRoute(easel, chain({ type }, script("return session;")));
  assert.deepEqual(issues, []);
});
