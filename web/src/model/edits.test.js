import assert from "node:assert/strict";
import { test } from "node:test";

import { blockOf, canvasOf, DECLARATIONS, edge, targetsOf } from "../../test/canvases.js";
import { anyCanvas, anyEdits, applyEdits } from "../../test/random-edits.js";
import { load, property } from "../../test/support.js";

const { connect, connectionError, downstreamOf, upstreamOf, removeBlocks, splice, updateBlock } =
  await load("model/edits", "model/wiring");

const connected = (canvas, text) => connect(canvas, edge(text), DECLARATIONS);
const spliced = (canvas, key, text) => splice(canvas, key, edge(text), DECLARATIONS);

property("no edit changes a canvas in place", [anyCanvas, anyEdits], (canvas, edits) => {
  const copy = structuredClone(canvas);
  applyEdits(canvas, edits);
  assert.deepEqual(canvas, copy);
});

test("removing blocks takes their edges, and leaves the start", () => {
  const canvas = canvasOf(["entrypoint_1 -> jsrunner_1", "jsrunner_1 -> response_1"]);
  assert.deepEqual(removeBlocks(canvas, canvas.blocks), canvasOf(["entrypoint_1"]));
});

test("null unsets a field, and other empty values stay", () => {
  const canvas = canvasOf(["setvar_1"], { setvar_1: { key: "k", value: null } });
  const { data } = updateBlock(canvas, "setvar_1", { key: null, a: "", b: 0, c: false }).blocks[0];
  assert.deepEqual(data, { value: null, a: "", b: 0, c: false });
});

for (const [kind, outlet, targets] of [
  ["route", "if_1.success", ["response_2"]],
  ["route", "switch_1.case", ["response_1", "response_2"]],
  ["flow", "if_1.success", ["response_1", "response_2"]],
]) {
  test(`in a ${kind}, a second edge from ${outlet} leaves ${targets.join(" and ")}`, () => {
    const canvas = canvasOf([`${outlet} -> response_1`, "response_2"], {}, kind);
    assert.deepEqual(targetsOf(connected(canvas, `${outlet} -> response_2`)), {
      [outlet]: targets,
    });
  });
}

test("an edge into a start, a note or a missing block, or one that closes a loop, is refused", () => {
  const canvas = canvasOf([
    "entrypoint_1 -> jsrunner_1",
    "jsrunner_1 -> jsrunner_2",
    "jsrunner_2 -> setvar_1",
    "sticky_note_1",
  ]);
  for (const [to, reason] of [
    ["entrypoint_1", /starts its own chain/],
    ["sticky_note_1", /sticky note/],
    ["response_9", /no longer/],
    ["jsrunner_1", /loop/],
    ["setvar_1", /loop/],
  ]) {
    assert.match(connectionError(canvas, "setvar_1", to), reason);
    assert.equal(connected(canvas, `setvar_1 -> ${to}`), canvas);
  }
  assert.equal(connectionError(canvas, "entrypoint_1", "setvar_1"), undefined);
});

test("the blocks before and after one are listed once, nearest first", () => {
  const { edges } = canvasOf([
    "if_1 -> setvar_1",
    "if_1.failure -> setvar_2",
    "setvar_1 -> response_1",
    "setvar_2 -> response_1",
  ]);
  assert.deepEqual(
    [...downstreamOf(edges, "if_1")],
    ["if_1", "setvar_1", "setvar_2", "response_1"],
  );
  assert.deepEqual(
    [...upstreamOf(edges, "response_1")],
    ["response_1", "setvar_1", "setvar_2", "if_1"],
  );
});

test("a block that is spliced into a switch's branch takes over its case and its place", () => {
  const casesOf = (key) => ({
    conditions: { [key]: "a" },
    order: [key],
    defaultCase: "response_2",
  });
  const lines = ["switch_1 -> response_1", "switch_1 -> response_2", "jsrunner_1"];
  const before = canvasOf(lines, { switch_1: casesOf("response_1") });
  const canvas = spliced(before, "jsrunner_1", "switch_1 -> response_1");
  assert.deepEqual(blockOf(canvas, "switch_1").data, casesOf("jsrunner_1"));
  assert.deepEqual(targetsOf(canvas), {
    "switch_1.case": ["jsrunner_1", "response_2"],
    "jsrunner_1.source": ["response_1"],
  });
});

test("a splice leaves a null value in the block before it", () => {
  const data = { key: "k", value: null };
  const before = canvasOf(["setvar_1 -> response_1", "jsrunner_1"], { setvar_1: data });
  const canvas = spliced(before, "jsrunner_1", "setvar_1 -> response_1");
  assert.deepEqual(blockOf(canvas, "setvar_1").data, data);
});

test("a loop is spliced in by the handle after its body, and pushes what follows aside", () => {
  const before = canvasOf(["forloop_1", "entrypoint_1 -> jsrunner_1", "jsrunner_1 -> response_1"]);
  const canvas = spliced(before, "forloop_1", "entrypoint_1 -> jsrunner_1");
  assert.deepEqual(targetsOf(canvas)["forloop_1.source"], ["jsrunner_1"]);
  assert.deepEqual(
    canvas.blocks.map(({ position }) => position.x),
    [608, 304, 912, 1216],
  );
});

test("a block with no handle cannot be spliced in", () => {
  const canvas = canvasOf(["entrypoint_1 -> jsrunner_1", "response_1"]);
  assert.equal(spliced(canvas, "response_1", "entrypoint_1 -> jsrunner_1"), canvas);
});
