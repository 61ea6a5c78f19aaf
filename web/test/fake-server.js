// Applies ops by the rules of src/canvas/edit.cc, and throws where that would refuse them.

import assert from "node:assert/strict";

import { blockOf, handlesOf } from "./canvases.js";

const isSameEdge = (left) => (right) =>
  left.from === right.from && left.handle === right.handle && left.to === right.to;

function assertNoCycle(edges) {
  let left = edges;
  while (left.length > 0) {
    const inner = left.filter(({ from }) => left.some(({ to }) => to === from));
    assert.ok(inner.length < left.length, "the canvas has a cycle");
    left = inner;
  }
}

/** A new block keeps its `ref` as its key, so that the result can be compared with what was sent. */
export class FakeServer {
  removed = new Map();

  constructor(canvas) {
    this.canvas = structuredClone(canvas);
  }

  apply(ops) {
    for (const { op, ...rest } of structuredClone(ops)) this[op](rest);
    assertNoCycle(this.canvas.edges);
    return this.canvas;
  }

  find(key) {
    return blockOf(this.canvas, key) ?? assert.fail(`there is no block ${key}`);
  }

  add_block({ ref, type, data, position }) {
    assert.ok(!blockOf(this.canvas, ref), `${ref} is in use`);
    this.canvas.blocks.push({ key: ref, type, data, position });
  }

  update_block({ id, data }) {
    const block = this.find(id);
    for (const [name, value] of Object.entries(data)) {
      if (value === null) delete block.data[name];
      else block.data[name] = value;
    }
  }

  move_block({ id, position }) {
    this.find(id).position = position;
  }

  remove_block({ id }) {
    const { canvas } = this;
    assert.notEqual(this.find(id).type, "entrypoint");
    this.removed.set(id, this.find(id));
    canvas.blocks = canvas.blocks.filter(({ key }) => key !== id);
    canvas.edges = canvas.edges.filter(({ from, to }) => from !== id && to !== id);
  }

  restore_block({ id }) {
    assert.ok(this.removed.has(id) && !blockOf(this.canvas, id), `${id} was not removed`);
    this.canvas.blocks.push(this.removed.get(id));
  }

  connect(edge) {
    const { kind, edges } = this.canvas;
    const handle = handlesOf(this.find(edge.from).type).find(({ name }) => name === edge.handle);
    const siblings = edges.filter(
      ({ from, handle }) => from === edge.from && handle === edge.handle,
    );
    assert.ok(handle, `${edge.from} has no handle ${edge.handle}`);
    assert.doesNotMatch(this.find(edge.to).type, /entrypoint|sticky_note/);
    assert.ok(!siblings.some(isSameEdge(edge)), "the edge exists");
    assert.ok(kind === "flow" || handle.takesSeveralEdges || !siblings[0], "the handle is taken");
    edges.push(edge);
  }

  disconnect(edge) {
    const at = this.canvas.edges.findIndex(isSameEdge(edge));
    assert.ok(at >= 0, "there is no such edge");
    this.canvas.edges.splice(at, 1);
  }
}
