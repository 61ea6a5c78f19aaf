import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  addScript,
  assertMentions,
  connect,
  disconnect,
  move,
  remove,
  update,
} from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  editCanvas,
  publish,
  startEasel,
} from "../support/index.js";
import { commit, rewrite } from "../support/releases.js";
import { flowOf, graphOf } from "../support/runs.js";
import { node, object } from "../support/schema-nodes.js";

const easel = await startEasel();

const diff = async ({ target }, args = {}) =>
  (await easel.call("diff_versions", { ...target, ...args })).changes;
const saveRoute = ({ id }, fields) => easel.call("save_route", { routeId: id, ...fields });
const inShort = (changes) => changes.map(({ change, key }) => `${change} ${key}`);
const linesChanged = (place) => ({
  change: "script_changed",
  key: "jsrunner_1",
  field: "value",
  ...place,
});

/** What these ops change in an item. */
async function diffOfEdit(item, ops, options) {
  const { versionNumber } = await commit(easel, item);
  await editCanvas(easel, item, ops, options);
  return diff(item, { from: versionNumber });
}

test("positions, a note's size and what no version holds are no change", async () => {
  const route = await createRoute(easel, { ops: [add("note", "sticky_note", { notes: "Why" })] });
  await saveRoute(route, { name: "Renamed", description: "New", active: true });
  const ops = [
    move("response_1", 900, 900),
    update("sticky_note_1", { size: { width: 300, height: 300 } }),
    disconnect("entrypoint_1", "response_1"),
    connect("entrypoint_1", "response_1"),
  ];
  assert.deepEqual(await diffOfEdit(route, ops), []);
});

test("a block that is put in or taken out comes with its edges", async () => {
  const route = await createRoute(easel);
  const changes = await diffOfEdit(route, [
    disconnect("entrypoint_1", "response_1"),
    addScript("new", "return 1;", "entrypoint_1"),
    connect("new", "response_1"),
  ]);
  assert.deepEqual(inShort(changes), [
    "block_added jsrunner_1",
    "edge_removed entrypoint_1",
    "edge_added entrypoint_1",
    "edge_added jsrunner_1",
  ]);
  assert.deepEqual(changes[0].after, { type: "jsrunner", data: { value: "return 1;" } });
  assert.match(changes[1].before, /entrypoint_1.*response_1/);
  assert.deepEqual(
    changes.slice(2).map(({ to }) => to),
    ["jsrunner_1", "response_1"],
  );

  const removal = await diffOfEdit(route, [remove("jsrunner_1")]);
  assert.deepEqual(inShort(removal), [
    "block_removed jsrunner_1",
    "edge_removed entrypoint_1",
    "edge_removed jsrunner_1",
  ]);
  assert.deepEqual(removal[0].before, changes[0].after);
});

test("settings are compared, with middlewares by name", async () => {
  const route = await createRoute(easel, {
    method: "POST",
    bodySchema: object({ n: node("int") }),
  });
  await publish(easel, route);
  const { id } = await easel.call("save_middleware", { name: "Log in" });
  await saveRoute(route, {
    path: "/moved",
    timeoutSeconds: 5,
    bodySchema: object({ n: node("str") }),
    middlewares: { before: [id] },
  });
  const changes = await diff(route);
  assert.ok(changes.every(({ change }) => change === "setting_changed"));
  assert.deepEqual(
    Object.fromEntries(changes.map(({ field, before, after }) => [field, [before, after]])),
    {
      path: [route.path, "/moved"],
      timeoutSeconds: [30, 5],
      "bodySchema.properties[0].dataType": ["int", "str"],
      middlewares: [null, { before: ["Log in"], after: [] }],
    },
  );
});

test("custom blocks, middlewares and flows have diffs too", async () => {
  const custom = await createCustomBlock(easel, { usage: "middleware" });
  assert.deepEqual(inShort(await diffOfEdit(custom, [addScript("new")])), [
    "block_added jsrunner_1",
  ]);

  const { id } = await easel.call("save_middleware", { name: "Chain" });
  const middleware = { kind: "middleware", id, target: { kind: "middleware", id } };
  await commit(easel, middleware);
  await easel.call("save_middleware", { middlewareId: id, blocks: [custom.id] });
  assert.deepEqual(await diff(middleware, { from: 1 }), [
    { change: "setting_changed", field: "blocks", before: [], after: [custom.type] },
  ]);

  const flow = await flowOf(easel, [returns(1), returns(2)]);
  await commit(easel, flow);
  await easel.call("save_flow", { flowId: flow.id, graph: graphOf([returns(1), returns(3)]) });
  assert.deepEqual(inShort(await diff(flow, { from: 1 })), ["script_changed n2"]);
});

test("either side is a version's id or number, production or the working copy", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  assertMentions(inShort(await diff(route)).join(), "block_added jsrunner_1");
  const first = await publish(easel, route);
  await rewrite(easel, route, "return 2;");
  await commit(easel, route);
  await rewrite(easel, route, "return 3;");

  for (const [args, from, to] of [
    [{}, 1, 3],
    [{ from: first.versionId, to: 2 }, 1, 2],
    [{ from: "v2", to: "1" }, 2, 1],
    [{ from: "working", to: "production" }, 3, 1],
  ]) {
    assert.deepEqual(await diff(route, args), [
      linesChanged({ line: 1, before: `return ${from};`, after: `return ${to};` }),
    ]);
  }
  const foreign = await commit(easel, await createRoute(easel));
  for (const to of [9, "latest", foreign.versionId]) {
    assertMentions(
      await easel.refusal("diff_versions", { ...route.target, to }),
      "Version not found",
      "to takes",
    );
  }
});
