import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  addScript,
  connect,
  disconnect,
  move,
  remove,
  update,
} from "../support/canvas-ops.js";
import { returns, withData } from "../support/chains.js";
import { assertOneWarning, at, issuesOf } from "../support/checker.js";
import { createRoute, editCanvas, startEasel } from "../support/index.js";

const easel = await startEasel();

const NOTE = "The id is parked here for the response";
const noted = (blockDescription, more = {}) =>
  withData(returns("input"), { blockDescription, ...more });
const sticky = (notes) => add("note", "sticky_note", { notes });
const SKIP_FIRST = [remove("jsrunner_1"), connect("entrypoint_1", "jsrunner_2")];

test("a note that names a removed block is warned of until it is rewritten", async () => {
  const route = await createRoute(easel, {
    blocks: [returns("input"), returns("input")],
    ops: [sticky("Passwords are hashed.\nSee jsrunner_1.")],
  });
  assert.deepEqual(route.issues, []);

  const { issues } = await editCanvas(easel, route, SKIP_FIRST);
  assertOneWarning(issues, at("sticky_note_1", "notes", 2), "jsrunner_1", "removed", "Rewrite");
  assert.deepEqual(await issuesOf(easel, route), issues);

  await editCanvas(easel, route, [update("sticky_note_1", { notes: "See jsrunner_2." })]);
  assert.deepEqual(await issuesOf(easel, route), []);
});

test("a note may name the removed block by its name", async () => {
  const blocks = [
    noted("", { blockName: "Hash it" }),
    returns("input"),
    noted("Needs Hash it first"),
  ];
  const { issues } = await editCanvas(easel, await createRoute(easel, { blocks }), SKIP_FIRST);
  assertOneWarning(issues, at("jsrunner_3", "blockDescription"), "Hash it", "removed");
});

test("an edit that changes a noted block is reminded of the note, once", async () => {
  const route = await createRoute(easel, { blocks: [noted(NOTE)] });
  assert.deepEqual(route.issues, []);
  const { issues } = await editCanvas(easel, route, [update("jsrunner_1", { value: "return 2;" })]);
  assertOneWarning(issues, "jsrunner_1", "changed jsrunner_1", "Reread", NOTE);
  assert.deepEqual(await issuesOf(easel, route), []);
});

test("so is an edit that rewires it", async () => {
  const route = await createRoute(easel, { blocks: [noted(NOTE)] });
  const { issues } = await editCanvas(easel, route, [
    disconnect("jsrunner_1", "response_1"),
    addScript("next", "return input;", "jsrunner_1"),
    connect("next", "response_1"),
  ]);
  assertOneWarning(issues, "jsrunner_1", "rewired jsrunner_1", NOTE);
});

test("so is an edit of a block that a sticky note names", async () => {
  const route = await createRoute(easel, {
    blocks: [returns("1")],
    ops: [sticky("jsrunner_1 gives 1")],
  });
  const { issues } = await editCanvas(easel, route, [update("jsrunner_1", { value: "return 2;" })]);
  assertOneWarning(issues, "sticky_note_1", "changed jsrunner_1", "gives 1");
});

test("an edit that leaves a note true, or rewrites it, gets no reminder", async () => {
  const route = await createRoute(easel, {
    blocks: [noted(NOTE), noted("Description")],
    ops: [sticky("Sets address_2 and sha_256, as jsrunner_9 will")],
  });
  assert.deepEqual(route.issues, []);
  for (const ops of [
    [move("jsrunner_1", 500, 500)],
    [update("jsrunner_1", { blockName: "Park the id" })],
    [update("jsrunner_1", { value: "return input;" })],
    [disconnect("jsrunner_1", "jsrunner_2"), connect("jsrunner_1", "jsrunner_2")],
    [update("jsrunner_2", { value: "return 2;" })],
    [update("jsrunner_1", { value: "return 2;", blockDescription: "Nothing is parked now" })],
  ]) {
    assert.deepEqual((await editCanvas(easel, route, ops)).issues, [], JSON.stringify(ops));
  }
});
