import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  addIf,
  addScript,
  assertMentions,
  connect,
  move,
  readBlock,
  readCanvas,
  refusalOfEdit,
  UNWIRE,
} from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createWorkflow,
  editCanvas,
  script,
  startEasel,
} from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const easel = await startEasel();

const lines = (count) => Array.from({ length: count }, (_, i) => `// line ${i}`).join("\n");

async function positionsOn(item) {
  const { blocks } = await readCanvas(easel, item, { layout: true });
  return Object.fromEntries(blocks.map(({ key, position }) => [key, position]));
}

function assertNoneOverlap(positions) {
  const entries = Object.entries(positions);
  for (const [index, [key, { x, y }]] of entries.entries()) {
    for (const [otherKey, other] of entries.slice(index + 1)) {
      const isApart = Math.abs(x - other.x) >= 200 || Math.abs(y - other.y) >= 80;
      assert.ok(isApart, `${key} covers ${otherKey}`);
    }
  }
}

test("a new route is an entrypoint wired to a response, and an error handler", async () => {
  assert.deepEqual(await readCanvas(easel, await createRoute(easel)), {
    revision: 0,
    blocks: [
      { key: "entrypoint_1", type: "entrypoint", data: {} },
      { key: "response_1", type: "response", data: { httpCode: "200" } },
      { key: "error_handler_1", type: "error_handler", data: {} },
    ],
    edges: ["entrypoint_1 → response_1"],
  });
});

test("a new workflow or custom block has just an entrypoint and an error handler", async () => {
  for (const item of [await createWorkflow(easel), await createCustomBlock(easel)]) {
    const { revision, blocks, edges } = await readCanvas(easel, item);
    const keys = blocks.map(({ key }) => key);
    assert.deepEqual([revision, keys, edges], [0, ["entrypoint_1", "error_handler_1"], []]);
  }
});

test("an edge shows its handle only where the block has several", async () => {
  const ops = [
    UNWIRE,
    addIf("check", "entrypoint_1"),
    add("loop", "foreachloop", { values: [1] }, "check.success"),
    add("pick", "switch", {}, "loop"),
    connect("pick", "response_1"),
  ];
  const { edges } = await readCanvas(easel, await createRoute(easel, { ops }));
  assert.deepEqual(edges, [
    "entrypoint_1 → if_1",
    "if_1.success → foreachloop_1",
    "foreachloop_1.source → switch_1",
    "switch_1 → response_1",
  ]);
});

test("compact gives a note and a summary, with the same edges and revision", async () => {
  const hash = { value: lines(24), blockName: "Hash it", blockDescription: "Parks the hash" };
  const route = await createRoute(easel, {
    blocks: [
      { type: "jsrunner", data: hash },
      { type: "response", data: { httpCode: "js: return 201" } },
    ],
  });
  const { revision, edges } = await readCanvas(easel, route);
  assert.deepEqual(await readCanvas(easel, route, { compact: true }), {
    revision,
    edges,
    blocks: [
      { key: "entrypoint_1", type: "entrypoint" },
      { key: "response_1", type: "response", summary: "httpCode=js: 1 line" },
      { key: "error_handler_1", type: "error_handler" },
      {
        key: "jsrunner_1",
        type: "jsrunner",
        note: "Parks the hash",
        summary: 'blockName="Hash it"; value=code: 24 lines',
      },
    ],
  });
});

test("a summary is one line of at most 200 whole characters", async () => {
  const long = "訂單🙂\n".repeat(60);
  const data = { blockName: long, name: long, value: long, domain: long, path: long };
  const route = await createRoute(easel, { blocks: [{ type: "httpsetcookie", data }] });
  const { summary } = (await readCanvas(easel, route, { compact: true })).blocks.at(-1);
  assert.ok([...summary].length <= 200, `${[...summary].length} characters`);
  assert.match(summary, /^blockName="訂單🙂/);
  assert.doesNotMatch(summary, /[\n\ufffd]/);
});

test("blocks gives the full data of those blocks, and the edges that touch them", async () => {
  const blocks = ["return 1;", "return 2;", "return 3;"].map(script);
  const route = await createRoute(easel, { blocks });
  for (const compact of [false, true]) {
    assert.deepEqual(await readCanvas(easel, route, { blocks: ["jsrunner_2"], compact }), {
      revision: 1,
      blocks: [{ key: "jsrunner_2", type: "jsrunner", data: { value: "return 2;" } }],
      edges: ["jsrunner_1 → jsrunner_2", "jsrunner_2 → jsrunner_3"],
    });
  }
});

test("an unknown key in blocks is refused with the keys on the canvas", async () => {
  const { target } = await createRoute(easel);
  const message = await easel.refusal("get_canvas", { target, blocks: ["response_1", "reply"] });
  assertMentions(message, '"reply"', "entrypoint_1", "response_1", "error_handler_1");
});

test("a target of the wrong kind or with an unknown id is not found", async () => {
  const { id } = await createRoute(easel);
  const refusal = (target) => easel.refused("get_canvas", { target });
  assertRefusal(await refusal({ kind: "workflow", id }), "not_found");
  assertRefusal(await refusal({ kind: "route", id: "nope" }), "not_found");
  assertInvalid(await refusal({ kind: "page", id }), "target.kind", "route");
});

test("data comes back exactly as it was written", async () => {
  const value = { text: 'é "訂單" 🙂 \\ \0\r\n\t', list: [1.5, -0.001, null, 2 ** 53 - 1], z: {} };
  const data = { key: "kept", value };
  const route = await createRoute(easel, { blocks: [{ type: "setvar", data }] });
  assert.deepEqual((await readBlock(easel, route, "setvar_1")).data, data);
});

for (const [name, blockDescription, note] of [
  ["a block's description moves out of data into note", "Why it is here", "Why it is here"],
  ["the placeholder description shows no note", "Description", undefined],
  ["a blank description shows no note", " \n", undefined],
]) {
  test(name, async () => {
    const data = { value: "return 1;", blockDescription };
    const route = await createRoute(easel, { blocks: [{ type: "jsrunner", data }] });
    const block = await readBlock(easel, route, "jsrunner_1");
    assert.equal(block.note, note);
    assert.deepEqual(block.data, { value: "return 1;" });
  });
}

test("a note is cut at 400 characters, but whole for the editor", async () => {
  const blockDescription = "字".repeat(1000);
  const route = await createRoute(easel, {
    blocks: [{ type: "response", data: { blockDescription } }],
  });
  assert.match((await readBlock(easel, route, "response_1")).note, /^字{397,400}(…|\.\.\.)?$/);
  const forEditor = await readBlock(easel, route, "response_1", { layout: true });
  assert.equal(forEditor.note, blockDescription);
});

test("a sticky note's text is its note, and it needs no edge", async () => {
  const notes = "passwords: salt:hash, pbkdf2 sha256 100k";
  const route = await createRoute(easel, { ops: [add("rule", "sticky_note", { notes })] });
  assert.deepEqual(route.issues, []);
  for (const compact of [false, true]) {
    assert.equal((await readCanvas(easel, route, { compact })).blocks.at(-1).note, notes);
  }
});

test("text put in a sticky note's description can be read back", async () => {
  const ops = [add("rule", "sticky_note", { blockDescription: "Prices are in cents." })];
  const block = await readBlock(easel, await createRoute(easel, { ops }), "sticky_note_1");
  assertMentions(JSON.stringify(block), "Prices are in cents.");
});

test("a given position is kept, and move_block changes only that", async () => {
  const ops = [{ ...addScript("far"), position: { x: -40.5, y: 900 } }];
  const route = await createRoute(easel, { ops });
  const before = await positionsOn(route);
  assert.deepEqual(before.jsrunner_1, { x: -40.5, y: 900 });

  const { changes } = await editCanvas(easel, route, [move("jsrunner_1", 7, -8)]);
  assert.deepEqual(changes, ["moved jsrunner_1"]);
  assert.deepEqual(await positionsOn(route), { ...before, jsrunner_1: { x: 7, y: -8 } });
});

test("a position that is incomplete, not a number or out of reach is refused", async () => {
  const route = await createRoute(easel);
  for (const [x, y] of [[1], [1, "top"], [1, 1e300]]) {
    assertInvalid(
      await refusalOfEdit(easel, route, [move("response_1", x, y)]),
      "ops[0].position.y",
    );
  }
});

const BRANCHES = [
  UNWIRE,
  addIf("check", "entrypoint_1"),
  addScript("yes", "return 1;", "check.success"),
  addScript("no", "return 2;", "check.failure"),
  connect("yes", "response_1"),
  connect("no", "response_1"),
  addScript("recover", "return input;", "error_handler_1"),
  add("rule", "sticky_note", { notes: "A rule" }),
];

test("new blocks are placed in free space after their source, and move only what follows", async () => {
  const route = await createRoute(easel);
  const before = await positionsOn(route);
  await editCanvas(easel, route, BRANCHES);
  const after = await positionsOn(route);
  assertNoneOverlap(after);
  assert.deepEqual({ ...after, ...before, response_1: after.response_1 }, after);
  assert.ok(after.response_1.x > Math.max(after.jsrunner_1.x, after.jsrunner_2.x));
  assert.equal(after.response_1.y, before.response_1.y);
  assert.ok(after.if_1.x > after.entrypoint_1.x);
  assert.ok(after.jsrunner_1.x > after.if_1.x && after.jsrunner_2.x > after.if_1.x);
});

test("auto_layout untangles the canvas, so that every edge runs left to right", async () => {
  const route = await createRoute(easel, { ops: BRANCHES });
  const keys = Object.keys(await positionsOn(route));
  const pileUp = keys.map((key) => move(key, 5, 5));
  await editCanvas(easel, route, pileUp);

  await editCanvas(easel, route, [], { auto_layout: true });
  const positions = await positionsOn(route);
  assertNoneOverlap(positions);
  for (const edge of (await readCanvas(easel, route)).edges) {
    const [, from, to] = /^(\w+)\S* → (\w+)$/.exec(edge);
    assert.ok(positions[from].x < positions[to].x, edge);
  }

  await editCanvas(easel, route, [], { auto_layout: true });
  assert.deepEqual(await positionsOn(route), positions);
});
