import assert from "node:assert/strict";
import { test } from "node:test";

import { addScript, assertMentions, readCanvas, remove } from "../support/canvas-ops.js";
import { block, returns } from "../support/chains.js";
import {
  createRoute,
  createScriptRoute,
  editCanvas,
  publish,
  startEasel,
} from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { commit, drafted, rewrite, served } from "../support/releases.js";
import { flowOf, graphOf } from "../support/runs.js";

const easel = await startEasel();
const agent = easel.agentToken;

const checkOut = ({ target }, { versionId }, args = {}) =>
  easel.call("checkout_version", { ...target, versionId, ...args }, agent);
const refusal = ({ target }, { versionId }) =>
  easel.refused("checkout_version", { ...target, versionId }, agent);
const versionsOf = ({ target }) => easel.call("list_versions", target);
const saveRoute = ({ id }, fields) => easel.call("save_route", { routeId: id, ...fields });
const getRoute = ({ id }) => easel.call("get_route", { routeId: id });
const stateOf = (route) =>
  Promise.all([getRoute(route), versionsOf(route), readCanvas(easel, route)]);

test("a checkout brings back the canvas and settings, and leaves production and names", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const canvas = await readCanvas(easel, route, { layout: true });
  const first = await commit(easel, route);
  await rewrite(easel, route, "return 2;");
  await saveRoute(route, { name: "Renamed", path: "/moved", timeoutSeconds: 5 });
  await publish(easel, route);

  const { revision, ...result } = await checkOut(route, first);
  assert.deepEqual(result, { checkedOut: 1 });
  assert.deepEqual(await readCanvas(easel, route, { layout: true }), { ...canvas, revision });
  const { name, path, timeoutSeconds, headVersionNumber, prodVersionNumber, uncommitted } =
    await getRoute(route);
  assert.deepEqual([name, path, timeoutSeconds], ["Renamed", route.path, 30]);
  assert.deepEqual([headVersionNumber, prodVersionNumber, uncommitted], [1, 2, false]);
  assert.equal(await (await easel.fetchDev(route.path)).json(), 1);
  assert.equal(await served(easel, { path: "/moved" }), 2);

  await rewrite(easel, route, "return 3;");
  const { versionNumber, parentVersionId } = await commit(easel, route);
  assert.deepEqual([versionNumber, parentVersionId], [3, first.versionId]);
});

test("uncommitted work is committed first, and can be checked out again", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const first = await commit(easel, route);
  await rewrite(easel, route, "return 'unsaved';");
  assert.equal((await checkOut(route, first)).savedVersion, 2);
  const [saved] = (await versionsOf(route)).versions;
  assert.equal(saved.title, "Saved before checking out v1");

  await rewrite(easel, route, "return 'more';");
  await checkOut(route, saved, { title: "An idea" });
  assert.equal((await versionsOf(route)).versions[0].title, "An idea");
  assert.equal(await drafted(easel, route), "unsaved");
});

test("blocks keep their keys, and a later block's key is not given out again", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const first = await commit(easel, route);
  await editCanvas(easel, route, [remove("jsrunner_1"), addScript("second")]);
  await checkOut(route, first);
  assert.equal(await drafted(easel, route), 1);
  assert.deepEqual((await editCanvas(easel, route, [addScript("third")])).refs, {
    third: "jsrunner_3",
  });
});

test("an edit of the revision before the checkout is refused", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const first = await commit(easel, route);
  const { revision } = await rewrite(easel, route, "return 2;");
  await checkOut(route, first);
  const edit = { target: route.target, revision, ops: [addScript("late")] };
  assertRefusal(await easel.refused("edit_canvas", edit), "stale_revision");
});

test("a path that is now taken, or another's version, is refused and commits nothing", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const first = await commit(easel, route);
  await saveRoute(route, { path: `${route.path}/aside` });
  const rival = await createRoute(easel, { name: "Rival", path: route.path });
  const before = await stateOf(route);
  assertRefusal(
    await refusal(route, first),
    { code: "already_exists", field: "path" },
    "Rival",
    `GET ${route.path}`,
  );
  assertRefusal(await refusal(route, await commit(easel, rival)), "not_found", "Version");
  assert.deepEqual(await stateOf(route), before);
});

test("a deleted middleware is dropped, with a warning", async () => {
  const [kept, gone] = [
    await easel.call("save_middleware", { name: "Kept" }),
    await easel.call("save_middleware", { name: "Gone" }),
  ];
  const route = await createScriptRoute(easel, "return 1;", {
    middlewares: { before: [gone.id, kept.id] },
  });
  const first = await commit(easel, route);
  await saveRoute(route, { middlewares: { before: [] } });
  await easel.call("delete_middleware", { middlewareId: gone.id });

  assertMentions((await checkOut(route, first)).warnings[0], "1 middleware", "deleted");
  const { middlewares, uncommitted } = await getRoute(route);
  assert.deepEqual([middlewares.before, uncommitted], [[{ id: kept.id, name: "Kept" }], true]);
  assert.equal(await drafted(easel, route), 1);
});

test("a version with errors is checked out, with a warning for each", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  await rewrite(easel, route, "return (", { validate: false });
  const broken = await commit(easel, route);
  await rewrite(easel, route, "return 2;");
  assertMentions((await checkOut(route, broken)).warnings[0], "jsrunner_1");
});

test("a flow is checked out too", async () => {
  const flow = await flowOf(easel, [returns("'old'")]);
  const first = await commit(easel, flow);
  await easel.call("save_flow", { flowId: flow.id, graph: graphOf([returns("'new'")]) });
  await checkOut(flow, first);
  assert.equal(
    (await easel.call("start_run", { target: flow.target, waitSeconds: 20 })).output,
    "old",
  );
});

test("a creator cannot bring a host block back", async () => {
  const route = await createRoute(easel, { blocks: [block("shell", { cmd: "printf ran" })] });
  const hosted = await commit(easel, route);
  await editCanvas(easel, route, [remove("shell_1")]);
  const before = await stateOf(route);
  assertRefusal(await refusal(route, hosted), "forbidden", "--host");
  assert.deepEqual(await stateOf(route), before);
});
