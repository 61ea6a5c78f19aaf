import assert from "node:assert/strict";
import { test } from "node:test";

import { canvasOf, contentOf, DECLARATIONS, targetsOf } from "../../test/canvases.js";
import { anyCanvas, asSaved } from "../../test/random-edits.js";
import { load, property } from "../../test/support.js";

const { parseSubgraph, paste, serializeSubgraph, subgraphOf, renamer } = await load(
  "model/clipboard",
  "model/keys",
);

const CORNER = { x: 0, y: 800 };

const copyAll = (canvas) => serializeSubgraph(subgraphOf(canvas, canvas.blocks));
const pasted = (canvas, text) => paste(canvas, parseSubgraph(text), CORNER, DECLARATIONS);
const dataOf = (blocks) => blocks.map(({ data }) => data);

/** Returns only the copies, with keys numbered from 5. */
function duplicateOf(canvas) {
  return asSaved(pasted({ ...canvas, blocks: [], edges: [] }, copyAll(canvas)).canvas, 5);
}

property("a copy of all blocks has the same edges and layout", [anyCanvas], (canvas) => {
  const fitting = canvas.blocks.filter(({ type }) => type !== "forloop");
  const original = subgraphOf(canvas, fitting);
  if (original.blocks.length === 0) return;
  const { canvas: copy, added } = pasted(
    canvasOf([], {}, canvas.kind),
    serializeSubgraph(original),
  );
  const oldKeys = new Map(added.map(({ key }, at) => [key, original.blocks[at].key]));
  assert.deepEqual(targetsOf(renamer(oldKeys, DECLARATIONS)(copy)), targetsOf(original));

  const layoutOf = (blocks) =>
    blocks.map(({ type, position: { x, y } }) => [
      type,
      x - blocks[0].position.x,
      y - blocks[0].position.y,
    ]);
  assert.deepEqual(layoutOf(added), layoutOf(original.blocks));
  assert.equal(Math.min(...added.map(({ position }) => position.y)), CORNER.y);
});

test("a copy of a switch names the copies of its branches", () => {
  const casesOf = (key) => ({ conditions: { [key]: "yes" }, order: [key], defaultCase: key });
  const canvas = canvasOf(["switch_1 -> setvar_1"], { switch_1: casesOf("setvar_1") });
  assert.deepEqual(dataOf(duplicateOf(canvas).blocks), [casesOf("setvar_6"), {}]);
});

test("templates name the copies in a flow, and are plain text elsewhere", () => {
  const valueFor = (key) => ({
    list: [`{{ ${key} }} of {{${key}.all}}, {{jsrunner_10}}, jsrunner_1`],
  });
  const data = { setvar_1: { value: valueFor("jsrunner_1") } };
  const copiedValue = (kind) =>
    duplicateOf(canvasOf(["jsrunner_1 -> setvar_1"], data, kind)).blocks[1].data.value;
  assert.deepEqual(copiedValue("flow"), valueFor("jsrunner_5"));
  assert.deepEqual(copiedValue("route"), valueFor("jsrunner_1"));
});

test("a copy keeps big integers, and a null that is a value", () => {
  const data = { setvar_1: { value: 9007199254740993n }, setvar_2: { value: null } };
  const { blocks } = duplicateOf(canvasOf(["setvar_1", "setvar_2"], data));
  assert.deepEqual(dataOf(blocks), Object.values(data));
});

test("copies get names that no other block has", () => {
  const named = (...names) => {
    const keys = names.map((_, at) => `jsrunner_${at}`);
    return canvasOf(
      keys,
      Object.fromEntries(keys.map((key, at) => [key, { blockName: names[at] }])),
    );
  };
  const { canvas } = pasted(named("Count"), copyAll(named("Count", "Count 2", "Sum")));
  const names = canvas.blocks.map(({ data }) => data.blockName);
  assert.deepEqual(names, ["Count", "Count 2", "Count 2 2", "Sum"]);
});

test("a paste leaves out the blocks that the canvas cannot hold, with their edges", () => {
  const text = copyAll(canvasOf(["jsrunner_1 -> forloop_1"]));
  const { canvas, added, leftOut } = pasted(canvasOf([], {}, "flow"), text);
  assert.deepEqual(
    [added, leftOut].map((blocks) => blocks.map(({ type }) => type)),
    [["jsrunner"], ["forloop"]],
  );
  assert.deepEqual(canvas.edges, []);
});

test("a flow file is pasted without the edges that the server would refuse", () => {
  const nodes = [
    { id: "a", type: "jsrunner", label: "First" },
    { id: "b", type: "jsrunner" },
  ];
  const edges = [
    { from: "a", to: "b" },
    { from: "b", to: "a" },
    { from: "a", to: "gone" },
    { from: "a", handle: "failure", to: "b" },
  ];
  const { canvas } = pasted(canvasOf([], {}, "flow"), JSON.stringify({ nodes, edges }));
  assert.deepEqual(contentOf(asSaved(canvas, 1)), {
    blocks: {
      jsrunner_1: { type: "jsrunner", data: { blockName: "First" }, position: CORNER },
      jsrunner_2: { type: "jsrunner", data: {}, position: { x: 304, y: 800 } },
    },
    targets: { "jsrunner_1.source": ["jsrunner_2"] },
  });
});

test("other text holds no blocks", () => {
  for (const text of ["", "a shopping list", "[]", "null", '{"nodes": 1}', '{"nodes": [1]}']) {
    assert.equal(parseSubgraph(text), undefined);
  }
});
