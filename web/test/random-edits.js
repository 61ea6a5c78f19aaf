// Random edits, made through the same functions as a user's, and random canvases built from them.

import fc from "fast-check";

import { canvasOf, DECLARATIONS, handlesOf } from "./canvases.js";
import { load } from "./support.js";

const model = await load("model/edits", "model/keys", "model/clipboard");

const TYPES = ["jsrunner", "setvar", "if", "switch", "forloop", "response", "sticky_note"];

// An edit picks blocks and edges by index, so that it applies to any canvas.
const index = fc.nat(11);
const pick = (list, at) => list[at % list.length];
const position = fc.tuple(fc.nat(3), fc.nat(3)).map(([x, y]) => ({ x: x * 304, y: y * 144 }));
const field = fc.constantFrom("blockName", "blockDescription", "saveAsVariable");
const text = fc.constantFrom("a", "b", "c", "{{ jsrunner_1 }}");
const data = fc.dictionary(field, text, { noNullPrototype: true });
const type = fc.constantFrom(...TYPES);

function connect(canvas, from, handleAt, to) {
  const block = pick(canvas.blocks, from);
  const handle = pick(handlesOf(block.type), handleAt)?.name;
  const edge = { from: block.key, handle, to: pick(canvas.blocks, to).key };
  return handle ? model.connect(canvas, edge, DECLARATIONS) : canvas;
}

function splice(canvas, type, at) {
  if (canvas.edges.length === 0) return canvas;
  const block = model.draftBlock(type, {}, { x: 0, y: 0 });
  const added = model.addBlocks(canvas, [block]);
  return model.splice(added, block.key, pick(canvas.edges, at), DECLARATIONS);
}

function duplicate(canvas, indexes, corner) {
  const blocks = [...new Set(indexes.map((at) => pick(canvas.blocks, at)))];
  return model.paste(canvas, model.subgraphOf(canvas, blocks), corner, DECLARATIONS).canvas;
}

/** Each kind of edit: the arbitraries of its arguments, and how it is applied. */
const EDITS = {
  add: [
    [type, data, position],
    (canvas, ...of) => model.addBlocks(canvas, [model.draftBlock(...of)]),
  ],
  remove: [[index], (canvas, at) => model.removeBlocks(canvas, [pick(canvas.blocks, at)])],
  update: [
    [index, field, fc.option(text, { freq: 3 })],
    (canvas, at, name, value) =>
      model.updateBlock(canvas, pick(canvas.blocks, at).key, { [name]: value }),
  ],
  move: [
    [index, position],
    (canvas, at, to) => model.moveBlocks(canvas, new Map([[pick(canvas.blocks, at).key, to]])),
  ],
  connect: [[index, index, index], connect],
  disconnect: [
    [index],
    (canvas, at) =>
      canvas.edges.length ? model.disconnect(canvas, [pick(canvas.edges, at)]) : canvas,
  ],
  splice: [[type, index], splice],
  duplicate: [[fc.array(index, { minLength: 1, maxLength: 3 }), position], duplicate],
};

const anyEdit = fc.oneof(
  ...Object.entries(EDITS).map(([name, [parts]]) => fc.tuple(fc.constant(name), ...parts)),
);

export const anyEdits = fc.array(anyEdit, { maxLength: 10 });

export const applyEdit = (canvas, [name, ...parts]) => EDITS[name][1](canvas, ...parts);
export const applyEdits = (canvas, edits) => edits.reduce(applyEdit, canvas);

/** Returns the canvas as it would be fetched, with keys numbered from `first` for its new blocks. */
export function asSaved(canvas, first) {
  const drafts = canvas.blocks.filter(model.isDraft);
  const renames = new Map(drafts.map(({ key, type }, at) => [key, `${type}_${first + at}`]));
  const { blocks, edges } = model.renamer(renames, DECLARATIONS)(canvas);
  const fetched = blocks.map(({ key, type, data, position }) => ({ key, type, data, position }));
  return structuredClone({ kind: canvas.kind, blocks: fetched, edges });
}

const START = [
  "entrypoint_1 -> switch_1",
  "switch_1 -> jsrunner_1",
  "switch_1 -> setvar_1",
  "switch_1 -> response_1",
];
const START_DATA = {
  switch_1: { conditions: { jsrunner_1: "a", setvar_1: "b" }, defaultCase: "response_1" },
  jsrunner_1: { blockName: "a", blockDescription: "b" },
};

export const anyCanvas = fc
  .tuple(fc.constantFrom("route", "flow"), anyEdits)
  .map(([kind, edits]) => asSaved(applyEdits(canvasOf(START, START_DATA, kind), edits), 10));
