// Short ways to write ops, and to check what an edit did.

import assert from "node:assert/strict";

/** `from` is a key or a ref, with any handle after a dot. */
export function add(ref, type, data = {}, from = undefined) {
  return { op: "add_block", ref, type, data, connect_from: from && { from } };
}

export function addScript(ref, code = "return input;", from = undefined) {
  return add(ref, "jsrunner", { value: code }, from);
}

export function addIf(ref, from = undefined) {
  return add(ref, "if", { conditions: [{ lhs: 1, operator: "eq", rhs: 1 }] }, from);
}

export const update = (id, data) => ({ op: "update_block", id, data });
export const remove = (id) => ({ op: "remove_block", id });
export const restore = (id) => ({ op: "restore_block", id });
export const move = (id, x, y) => ({ op: "move_block", id, position: { x, y } });
export const connect = (from, to, handle) => ({ op: "connect", from, to, handle });
export const disconnect = (from, to, handle) => ({ op: "disconnect", from, to, handle });

/** Takes out the edge with which a new route starts. */
export const UNWIRE = disconnect("entrypoint_1", "response_1");

export function readCanvas(easel, { target }, options = {}) {
  return easel.call("get_canvas", { target, ...options });
}

export async function readBlock(easel, item, key, options = {}) {
  return (await readCanvas(easel, item, { blocks: [key], ...options })).blocks[0];
}

/** Returns `{code, block, field, ...}` of a refused edit, having checked that nothing changed. */
export async function refusalOfEdit(easel, item, ops, options = {}) {
  const before = await readCanvas(easel, item, { layout: true });
  const edit = { target: item.target, revision: before.revision, ops, ...options };
  const refusal = await easel.refused("edit_canvas", edit);
  assert.deepEqual(await readCanvas(easel, item, { layout: true }), before);
  return refusal;
}

/** Returns only the text of that refusal. */
export async function refusedEdit(easel, item, ops, options = {}) {
  return (await refusalOfEdit(easel, item, ops, options)).error;
}

/** Checks that `text` holds each part, which is a string or a pattern. */
export function assertMentions(text, ...parts) {
  for (const part of parts) {
    const isThere = typeof part === "string" ? text.includes(part) : part.test(text);
    assert.ok(isThere, `Expected ${part} in: ${text}`);
  }
}
