// Makes routes, workflows and custom blocks through the tools, as the admin.
//
// Each create function takes the fields of its save tool, and:
// - `blocks`: a chain of `{type, data?, ref?, handle?}` that starts at the entrypoint. `handle` is
//   the one by which the chain leaves that block.
// - `ops`: raw ops, applied after the chain in the same edit.
// It returns `{kind, id, target, keys, issues}`, where `keys` maps each ref to its block's key.

import { uniqueName } from "./names.js";

/** A block that runs `code`. */
export function script(code) {
  return { type: "jsrunner", data: { value: code } };
}

/** Applies ops at the current revision. `options` holds `token` and more edit_canvas arguments. */
export async function editCanvas(easel, { kind, id }, ops, { token, ...options } = {}) {
  const target = { kind, id };
  const { revision } = await easel.call("get_canvas", { target, compact: true }, token);
  return easel.call("edit_canvas", { target, revision, ops, ...options }, token);
}

/** Returns the ops that add a chain, and the `{from, handle}` at which it ends. */
function addChain(blocks) {
  let end = { from: "entrypoint_1" };
  const ops = blocks.map(({ type, data = {}, ref = uniqueName("link"), handle }) => {
    const op = { op: "add_block", ref, type, data, connect_from: end };
    end = { from: ref, handle };
    return op;
  });
  return { ops, end };
}

/** Puts a chain between a new route's two ends. A last `response` block describes response_1. */
function insertChain(blocks) {
  if (blocks.at(-1)?.type === "response") {
    const update = { op: "update_block", id: "response_1", data: blocks.at(-1).data };
    return [...insertChain(blocks.slice(0, -1)), ...(update.data ? [update] : [])];
  }
  if (blocks.length === 0) return [];
  const { ops, end } = addChain(blocks);
  return [
    { op: "disconnect", from: "entrypoint_1", to: "response_1" },
    ...ops,
    { op: "connect", ...end, to: "response_1" },
  ];
}

async function create(easel, kind, fields, ops) {
  const { id } = await easel.call(`save_${kind}`, fields);
  const target = { kind, id };
  const { refs = {}, issues = [] } = ops.length > 0 ? await editCanvas(easel, target, ops) : {};
  return { kind, id, target, keys: refs, issues };
}

/** The route answers GET at a path of its own by default. The result also has `path`. */
export async function createRoute(easel, { blocks = [], ops = [], ...given } = {}) {
  const name = uniqueName("route");
  const fields = { name, method: "GET", path: `/${name}`, ...given };
  const route = await create(easel, "route", fields, [...insertChain(blocks), ...ops]);
  return { ...route, path: fields.path };
}

/** A route that replies with what `code` returns. */
export function createScriptRoute(easel, code, fields = {}) {
  return createRoute(easel, { ...fields, blocks: [script(code)] });
}

export function createWorkflow(easel, { blocks = [], ops = [], ...given } = {}) {
  const fields = { name: uniqueName("workflow"), ...given };
  return create(easel, "workflow", fields, [...addChain(blocks).ops, ...ops]);
}

/** The result also has `type`, by which other canvases add this block. */
export async function createCustomBlock(easel, { blocks = [], ops = [], ...given } = {}) {
  const name = given.name ?? uniqueName("block");
  const fields = { name, label: name, ...given };
  const block = await create(easel, "custom_block", fields, [...addChain(blocks).ops, ...ops]);
  return { ...block, type: `user_defined.project.${name}` };
}

/** A first start leaves the example shop switched off in production. */
export async function openShop(easel) {
  for (const { id } of (await easel.call("list_routes", { search: "Example shop" })).items)
    await easel.call("save_route", { routeId: id, active: true });
}

/** Commits the working copy and makes it live. Returns the deployment, with its `versionId`. */
export async function publish(easel, { kind, id }) {
  const { versionId } = await easel.call("commit_version", { kind, id, title: "Publish" });
  if (kind !== "custom_block") {
    await easel.call(`save_${kind}`, { [`${kind}Id`]: id, active: true });
  }
  const deployment = await easel.call("promote_version", { kind, id, versionId });
  if (deployment.status !== "live") {
    throw new Error(`The ${kind} did not go live: ${JSON.stringify(deployment)}`);
  }
  return { ...deployment, versionId };
}
