// A small catalogue of blocks, and canvases written as text.

const TEXT = { kind: "text" };
const KEY = { kind: "block_key" };
const ALL_KINDS = ["route", "workflow", "custom_block", "flow"];

const handle = (name, rest) => ({ name, takesSeveralEdges: false, wrapsChain: false, ...rest });

function declare(type, handles, fields = {}, kinds = ALL_KINDS) {
  const declared = Object.entries(fields).map(([name, field]) => ({ name, ...field }));
  return { type, kinds, handles, fields: declared };
}

export const DECLARATIONS = {
  blocks: [
    declare("entrypoint", [handle("source")]),
    declare("jsrunner", [handle("source")], { value: { shape: TEXT } }),
    declare("setvar", [handle("source")], {
      key: { shape: TEXT },
      value: { shape: { kind: "any", takesNull: true }, default: "" },
    }),
    declare("if", [handle("success"), handle("failure")]),
    declare("switch", [handle("case", { takesSeveralEdges: true })], {
      conditions: { shape: { kind: "map", parts: [KEY, TEXT] } },
      order: { shape: { kind: "list", parts: [KEY] } },
      defaultCase: { shape: KEY },
    }),
    declare("forloop", [handle("executor", { wrapsChain: true }), handle("source")], {}, ["route"]),
    declare("response", []),
    declare("sticky_note", []),
  ],
};

export function handlesOf(type) {
  return DECLARATIONS.blocks.find((block) => block.type === type).handles;
}

const typeOf = (key) => key.replace(/_\d+$/, "");

/** Reads "if_1.failure -> response_1". The handle defaults to the block's first. */
export function edge(text) {
  const [outlet, to] = text.split(" -> ");
  const [from, name = handlesOf(typeOf(from))[0].name] = outlet.split(".");
  return { from, handle: name, to };
}

/** Makes a canvas from edges and lone keys. A key gives its block's type, and `data` is by key. */
export function canvasOf(lines, data = {}, kind = "route") {
  const edges = lines.filter((line) => line.includes("->")).map(edge);
  const keys = new Set(lines.flatMap((line) => line.replace(/\.\w+/, "").split(" -> ")));
  const blocks = [...keys].map((key, index) => ({
    key,
    type: typeOf(key),
    data: data[key] ?? {},
    position: { x: index * 304, y: 0 },
  }));
  return { kind, blocks, edges };
}

export const blockOf = (canvas, key) => canvas.blocks.find((block) => block.key === key);

/** All that the server stores of a canvas. Only the edges of one handle have an order. */
export function contentOf({ blocks, edges }) {
  const targets = {};
  for (const { from, handle, to } of edges) (targets[`${from}.${handle}`] ??= []).push(to);
  const entries = blocks.map(({ key, type, data, position }) => [key, { type, data, position }]);
  return { blocks: Object.fromEntries(entries), targets };
}

export const targetsOf = (canvas) => contentOf(canvas).targets;
