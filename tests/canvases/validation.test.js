import assert from "node:assert/strict";
import { test } from "node:test";

import { add, addScript, assertMentions, refusedEdit, update } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  script,
  startEasel,
} from "../support/index.js";

const easel = await startEasel();
const route = await createScriptRoute(easel, "return 1;");

// src/model/canvas/validate_test.cc has each kind of error.
test("an error refuses the save, naming the block, its ref and the field", async () => {
  const message = await refusedEdit(easel, route, [add("mine", "response", { httpcode: "200" })]);
  assertMentions(message, "response_2.httpcode", '"mine"', 'Did you mean "httpCode"');
});

test("update_block is checked as add_block is", async () => {
  for (const [data, field] of [
    [{ saveAsVariable: { enabled: true, nmae: "user" } }, "jsrunner_1.saveAsVariable.nmae"],
    [{ value: { code: "return 2;" } }, "jsrunner_1.value"],
    [{ value: null }, "jsrunner_1.value"],
  ]) {
    assertMentions(await refusedEdit(easel, route, [update("jsrunner_1", data)]), field);
  }
});

test("the errors of all written blocks come in one answer", async () => {
  const ops = [addScript("a", "return ("), update("response_1", { httpCode: "99" })];
  assertMentions(await refusedEdit(easel, route, ops), "jsrunner_2.value", "response_1.httpCode");
});

test("one name cannot be imported from two modules", async () => {
  const importer = await createScriptRoute(easel, "import lib from 'dayjs';\nreturn typeof lib;");
  const ops = [addScript("other", "import lib from 'underscore';\nreturn typeof lib;")];
  assertMentions(await refusedEdit(easel, importer, ops), '"lib"', "dayjs", "underscore");
});

test("only a custom block made for flows can sit on a canvas", async () => {
  for (const usage of ["middleware", "test"]) {
    const { type } = await createCustomBlock(easel, { usage });
    assertMentions(await refusedEdit(easel, route, [add("x", type)]), type, usage);
  }
});

test("an unknown way to invoke a custom block is refused", async () => {
  const { type } = await createCustomBlock(easel, { blocks: [script("return 1;")] });
  const message = await refusedEdit(easel, route, [add("x", type, { invoke: "later" })]);
  assertMentions(message, ".invoke", "sync", "async");
});

test("fields that are stored but ignored are accepted", async () => {
  const { issues } = await createRoute(easel, {
    blocks: [{ type: "forloop", data: { start: 0, end: 1, block: "anything" } }],
    ops: [update("error_handler_1", { next: "" })],
  });
  assert.deepEqual(issues, []);
});
