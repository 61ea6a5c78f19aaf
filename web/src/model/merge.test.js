import assert from "node:assert/strict";
import { test } from "node:test";

import {
  blockOf,
  canvasOf,
  contentOf,
  DECLARATIONS,
  edge,
  targetsOf,
} from "../../test/canvases.js";
import { FakeServer } from "../../test/fake-server.js";
import { anyCanvas, anyEdits, applyEdits, asSaved } from "../../test/random-edits.js";
import { load, property } from "../../test/support.js";

const {
  merge,
  opsBetween,
  inferSaveOutcome,
  addBlocks,
  draftBlock,
  removeBlocks,
  splice,
  updateBlock,
} = await load("model/merge", "model/ops", "model/lost-save", "model/edits", "model/keys");

const merged = (sides) => merge(sides, DECLARATIONS);

function sidesOf(base, myEdits, theirEdits) {
  return {
    base,
    mine: applyEdits(base, myEdits),
    theirs: asSaved(applyEdits(base, theirEdits), 100),
  };
}

/** Lists `[key, field, value]` for each field that differs from `base` on a block of `canvas`. */
function changedFields(base, canvas) {
  return canvas.blocks.flatMap(({ key, data }) => {
    const old = blockOf(base, key)?.data ?? {};
    return Object.keys({ ...old, ...data })
      .filter((field) => JSON.stringify(old[field]) !== JSON.stringify(data[field]))
      .map((field) => [key, field, data[field]]);
  });
}

property("with no local change, a merge gives theirs", [anyCanvas, anyEdits], (base, edits) => {
  const sides = sidesOf(base, [], edits);
  const { canvas, conflicts } = merged(sides);
  assert.deepEqual(contentOf(canvas), contentOf(sides.theirs));
  assert.deepEqual(conflicts, []);
});

property("with no remote change, a merge gives mine", [anyCanvas, anyEdits], (base, edits) => {
  const sides = sidesOf(base, edits, []);
  const { canvas, conflicts } = merged(sides);
  assert.deepEqual(contentOf(canvas), contentOf(sides.mine));
  assert.deepEqual(conflicts, []);
});

property("the same change on both sides is no conflict", [anyCanvas, anyEdits], (base, edits) => {
  const mine = asSaved(applyEdits(base, edits), 100);
  const { canvas, conflicts } = merged({ base, mine, theirs: structuredClone(mine) });
  assert.deepEqual(contentOf(canvas), contentOf(mine));
  assert.deepEqual(conflicts, []);
});

const TWO_SIDES = [anyCanvas, anyEdits, anyEdits];

property("every field that I changed keeps my value", TWO_SIDES, (...parts) => {
  const sides = sidesOf(...parts);
  const { canvas } = merged(sides);
  for (const [key, field, value] of changedFields(sides.base, sides.mine)) {
    assert.deepEqual(blockOf(canvas, key).data[field], value);
  }
});

property("a field that they changed is taken, or else is a conflict", TWO_SIDES, (...parts) => {
  const { base, mine, theirs } = sidesOf(...parts);
  const { canvas, conflicts } = merged({ base, mine, theirs });
  const myChanges = changedFields(base, mine);
  for (const [key, field, value] of changedFields(base, theirs)) {
    const isRemovedByMe = blockOf(base, key) && !blockOf(mine, key);
    if (isRemovedByMe) continue;
    const conflict = conflicts.find((each) => each.key === key && each.field === field);
    if (conflict) {
      assert.ok(myChanges.some((change) => change[0] === key && change[1] === field));
      assert.deepEqual(conflict.theirs, value ?? null);
    } else {
      assert.deepEqual(blockOf(canvas, key).data[field], value);
    }
  }
});

property("the server accepts whatever a merge gives", TWO_SIDES, (...parts) => {
  const sides = sidesOf(...parts);
  const { canvas } = merged(sides);
  const server = new FakeServer(sides.theirs);
  const lastSaved = new Map(sides.base.blocks.map((block) => [block.key, block]));
  server.removed = structuredClone(lastSaved);
  const stored = server.apply(opsBetween(sides.theirs, canvas, lastSaved));
  assert.deepEqual(contentOf(stored), contentOf(canvas));
});

const SCRIPT = canvasOf(["jsrunner_1 -> response_1"], { jsrunner_1: { value: "1" } });
const withScript = (patch) => updateBlock(SCRIPT, "jsrunner_1", patch);
const WITHOUT_SCRIPT = removeBlocks(SCRIPT, [blockOf(SCRIPT, "jsrunner_1")]);

test("changes to two fields of one block both survive", () => {
  const sides = { mine: withScript({ blockName: "Mine" }), theirs: withScript({ value: "2" }) };
  const { canvas, conflicts } = merged({ base: SCRIPT, ...sides });
  assert.deepEqual(blockOf(canvas, "jsrunner_1").data, { value: "2", blockName: "Mine" });
  assert.deepEqual(conflicts, []);
});

test("a field that is being typed in keeps its text, though that is saved already", () => {
  const sides = { base: SCRIPT, mine: SCRIPT, isBeingTyped: (_, field) => field === "value" };
  const { canvas, conflicts } = merged({ ...sides, theirs: withScript({ value: "2" }) });
  assert.deepEqual(blockOf(canvas, "jsrunner_1").data, { value: "1" });
  assert.deepEqual(conflicts, [{ key: "jsrunner_1", field: "value", theirs: "2" }]);
  assert.ok(blockOf(merged({ ...sides, theirs: WITHOUT_SCRIPT }).canvas, "jsrunner_1"));
});

test("a block that they removed stays only if I changed its data", () => {
  const scriptAfter = (mine) =>
    blockOf(merged({ base: SCRIPT, mine, theirs: WITHOUT_SCRIPT }).canvas, "jsrunner_1");
  assert.equal(scriptAfter(SCRIPT), undefined);
  assert.equal(scriptAfter(withScript({ blockName: "Wanted" })).data.blockName, "Wanted");
});

test("a block whose key a flow file gave to another type gets none of the old block's data", () => {
  const replacement = { ...blockOf(SCRIPT, "jsrunner_1"), type: "setvar", data: { key: "k" } };
  const theirs = addBlocks(WITHOUT_SCRIPT, [replacement]);
  const { canvas } = merged({ base: SCRIPT, mine: SCRIPT, theirs });
  assert.deepEqual(blockOf(canvas, "jsrunner_1"), replacement);
});

test("where two edges want one handle, or would close a loop, mine stays", () => {
  const base = canvasOf(["entrypoint_1", "jsrunner_1", "jsrunner_2", "setvar_1", "response_1"]);
  const withEdges = (...lines) => ({ ...base, edges: lines.map(edge) });
  const mine = withEdges("entrypoint_1 -> jsrunner_1", "jsrunner_1 -> jsrunner_2");
  const theirs = withEdges(
    "entrypoint_1 -> response_1",
    "jsrunner_2 -> jsrunner_1",
    "setvar_1 -> response_1",
  );
  assert.deepEqual(targetsOf(merged({ base, mine, theirs }).canvas), {
    "entrypoint_1.source": ["jsrunner_1"],
    "jsrunner_1.source": ["jsrunner_2"],
    "setvar_1.source": ["response_1"],
  });
});

test("a block that I spliced into the first branch stays first when they add a branch", () => {
  const base = canvasOf([
    "switch_1 -> jsrunner_1",
    "switch_1 -> jsrunner_2",
    "jsrunner_3",
    "setvar_1",
  ]);
  const mine = splice(base, "setvar_1", edge("switch_1 -> jsrunner_1"), DECLARATIONS);
  const theirs = addBlocks(base, [], [edge("switch_1 -> jsrunner_3")]);
  assert.deepEqual(targetsOf(merged({ base, mine, theirs }).canvas)["switch_1.case"], [
    "setvar_1",
    "jsrunner_2",
    "jsrunner_3",
  ]);
});

property(
  "a save with no reply is known to have arrived or not",
  [anyCanvas, anyEdits],
  (base, edits) => {
    const sent = applyEdits(base, edits);
    const outcome = (current) => inferSaveOutcome({ base, sent, current }, DECLARATIONS);
    assert.equal(outcome(base).hasArrived, opsBetween(base, sent).length === 0);
    assert.equal(outcome(asSaved(sent, 100)).hasArrived, true);
  },
);

test("the new blocks of a save with no reply get the keys that the server gave them", () => {
  const draft = draftBlock("setvar", {}, { x: 8, y: 8 });
  const theirs = { key: "setvar_1", type: "setvar", data: {}, position: { x: 0, y: 400 } };
  const sent = addBlocks(SCRIPT, [draft]);
  const current = addBlocks(SCRIPT, [
    theirs,
    { ...theirs, key: "setvar_2", position: draft.position },
  ]);
  assert.deepEqual(inferSaveOutcome({ base: SCRIPT, sent, current }, DECLARATIONS), {
    renames: new Map([[draft.key, "setvar_2"]]),
    hasArrived: true,
  });
});
