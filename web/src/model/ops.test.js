import assert from "node:assert/strict";
import { test } from "node:test";

import { blockOf, canvasOf, contentOf, DECLARATIONS, edge } from "../../test/canvases.js";
import { FakeServer } from "../../test/fake-server.js";
import { anyCanvas, anyEdits, applyEdits } from "../../test/random-edits.js";
import { load, property } from "../../test/support.js";

const { opsBetween, differ, removeBlocks, updateBlock, dropEchoedDefaults, unsetValueOf } =
  await load("model/ops", "model/edits", "model/unset-fields");

property(
  "the ops turn the saved canvas into the edited one",
  [anyCanvas, anyEdits],
  (saved, edits) => {
    const edited = applyEdits(saved, edits);
    const stored = new FakeServer(saved).apply(opsBetween(saved, edited));
    assert.deepEqual(contentOf(stored), contentOf(edited));
  },
);

property("saved edits can be reverted", [anyCanvas, anyEdits, anyEdits], (start, ...batches) => {
  const server = new FakeServer(start);
  const lastSaved = new Map();
  let saved = start;
  function save(canvas) {
    for (const block of saved.blocks) lastSaved.set(block.key, block);
    server.apply(opsBetween(saved, canvas, lastSaved));
    saved = canvas;
  }
  for (const edits of batches) save(applyEdits(saved, edits));
  save(start);
  assert.deepEqual(contentOf(server.canvas), contentOf(start));
});

property("a canvas does not differ from a copy of it", [anyCanvas], (canvas) => {
  assert.equal(differ(canvas, structuredClone(canvas)), false);
});

test("only the fields that changed are sent, so that others' fields are left alone", () => {
  const data = { jsrunner_1: { value: "1", blockName: "A", blockDescription: "B" } };
  const saved = canvasOf(["jsrunner_1"], data);
  const edited = updateBlock(saved, "jsrunner_1", { value: "2", blockName: null });
  assert.deepEqual(opsBetween(saved, edited), [
    { op: "update_block", id: "jsrunner_1", data: { value: "2", blockName: null } },
  ]);
});

test("a new order of an object's members is saved, since headers and columns show in it", () => {
  const withValue = (value) => canvasOf(["setvar_1"], { setvar_1: { value } });
  assert.equal(differ(withValue({ a: 1, b: 2 }), withValue({ b: 2, a: 1 })), true);
});

test("the edges of a removed block need no ops of their own", () => {
  const saved = canvasOf(["entrypoint_1 -> jsrunner_1", "jsrunner_1 -> response_1"]);
  const edited = removeBlocks(saved, [blockOf(saved, "jsrunner_1")]);
  assert.deepEqual(opsBetween(saved, edited), [{ op: "remove_block", id: "jsrunner_1" }]);
});

test("a block that comes back is restored, and the branches after it are connected again", () => {
  const whole = canvasOf([
    "switch_1 -> jsrunner_1",
    "switch_1 -> jsrunner_2",
    "switch_1 -> jsrunner_3",
  ]);
  const block = blockOf(whole, "jsrunner_2");
  assert.deepEqual(opsBetween(removeBlocks(whole, [block]), whole, new Map([[block.key, block]])), [
    { op: "disconnect", ...edge("switch_1 -> jsrunner_3") },
    { op: "restore_block", id: "jsrunner_2" },
    { op: "connect", ...edge("switch_1 -> jsrunner_2") },
    { op: "connect", ...edge("switch_1 -> jsrunner_3") },
  ]);
});

test("a field that takes null is unset by its default, which is then not read as an edit", () => {
  const withData = (data) => canvasOf(["setvar_1"], { setvar_1: data });
  const unset = withData({});
  const unsetValue = (type, field) => unsetValueOf(DECLARATIONS, type, field);
  const [{ data }] = opsBetween(withData({ key: "k", value: 1 }), unset, new Map(), unsetValue);
  assert.deepEqual(data, { key: null, value: "" });

  assert.deepEqual(dropEchoedDefaults(unset, withData({ value: "" }), DECLARATIONS), unset);
  const edited = withData({ value: 2 });
  assert.deepEqual(dropEchoedDefaults(unset, edited, DECLARATIONS), edited);
});
