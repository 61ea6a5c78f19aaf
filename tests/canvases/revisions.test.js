import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  addScript,
  assertMentions,
  connect,
  move,
  readBlock,
  readCanvas,
  refusalOfEdit,
  remove,
  restore,
  update,
} from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  editCanvas,
  script,
  startEasel,
} from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { commit, drafted, promote, rewrite } from "../support/releases.js";

const easel = await startEasel();

const restoreRevision = ({ target }, revision) =>
  easel.call("restore_revision", { target, revision });

async function keyOfNewResponse(item) {
  return (await editCanvas(easel, item, [add("new", "response")])).refs.new;
}

test("an edit at any revision but the newest is refused", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  for (const revision of [0, 2]) {
    const refusal = await refusalOfEdit(easel, route, [remove("jsrunner_1")], { revision });
    assertRefusal(refusal, "stale_revision", "Canvas changed since you read it", "get_canvas");
  }
});

test("of many edits at one revision, exactly one is saved", async () => {
  const route = await createRoute(easel);
  const edit = { target: route.target, revision: 0, ops: [addScript("x")] };
  const attempts = Array.from({ length: 8 }, () => easel.call("edit_canvas", edit));
  const results = await Promise.allSettled(attempts);
  assert.equal(results.filter(({ status }) => status === "fulfilled").length, 1);
  const { revision, blocks } = await readCanvas(easel, route);
  assert.deepEqual([revision, blocks.length], [1, 4]);
});

test("empty ops check the canvas and save nothing", async () => {
  const route = await createRoute(easel, { ops: [addScript("loose")] });
  assert.equal(route.issues.length, 1);
  assert.deepEqual(await editCanvas(easel, route, []), { revision: 1, issues: route.issues });
  assert.equal((await easel.call("list_revisions", { target: route.target })).items.length, 2);
});

test("a key is not reused after its block is removed", async () => {
  const route = await createRoute(easel);
  assert.equal(await keyOfNewResponse(route), "response_2");
  await editCanvas(easel, route, [remove("response_2")]);
  assert.equal(await keyOfNewResponse(route), "response_3");
  await editCanvas(easel, route, [add("brief", "response"), remove("brief")]);
  assert.equal(await keyOfNewResponse(route), "response_5");
});

test("a key is not reused after an earlier revision is restored", async () => {
  const route = await createRoute(easel, { ops: [add("second", "response")] });
  await restoreRevision(route, 0);
  assert.equal(await keyOfNewResponse(route), "response_3");
});

test("a refused call spends no key", async () => {
  const route = await createRoute(easel);
  assertInvalid(await refusalOfEdit(easel, route, [add("x", "response"), remove("nothing")]), {
    block: "nothing",
    field: "ops[1]",
  });
  assert.equal(await keyOfNewResponse(route), "response_2");
});

test("restore_block brings back a block as it last was, under its key", async () => {
  const route = await createScriptRoute(easel, "return 'first';");
  await editCanvas(easel, route, [
    update("jsrunner_1", { value: "return 'last';", blockDescription: "Why" }),
    move("jsrunner_1", 11, 22),
  ]);
  const before = await readBlock(easel, route, "jsrunner_1", { layout: true });
  await editCanvas(easel, route, [remove("jsrunner_1")]);
  await editCanvas(easel, route, [move("response_1", 1, 1)]);

  const { changes } = await editCanvas(easel, route, [
    restore("jsrunner_1"),
    connect("entrypoint_1", "jsrunner_1"),
    connect("jsrunner_1", "response_1"),
  ]);
  assert.equal(changes[0], "restored jsrunner_1");
  assert.deepEqual(await readBlock(easel, route, "jsrunner_1", { layout: true }), before);
  assert.equal(await drafted(easel, route), "last");
});

test("restore_block undoes a removal in the same call", async () => {
  const route = await createRoute(easel);
  await editCanvas(easel, route, [addScript("x", "return 5;"), remove("x"), restore("x")]);
  assert.deepEqual((await readBlock(easel, route, "jsrunner_1")).data, { value: "return 5;" });
});

test("restore_block refuses a block that is there, or that never was", async () => {
  const route = await createRoute(easel);
  assertInvalid(
    await refusalOfEdit(easel, route, [restore("response_1")]),
    { block: "response_1" },
    "is on the canvas",
  );
  assertInvalid(
    await refusalOfEdit(easel, route, [restore("response_2")]),
    { block: "response_2" },
    "no block",
  );
});

test("revisions are listed newest first, with their author, time and changes", async () => {
  const route = await createRoute(easel);
  const token = easel.agentToken;
  const { changes } = await editCanvas(easel, route, [addScript("x")], { token });
  const { items, page, hasNext } = await easel.call("list_revisions", { target: route.target });
  const agent = await easel.call("whoami", {}, token);
  assert.deepEqual([items.length, page, hasNext], [2, 1, false]);
  assert.deepEqual(items[0], { revision: 1, at: items[0].at, by: agent.name, changes });
  assert.equal(new Date(items[0].at).toISOString(), items[0].at);
  assert.equal(items[1].revision, 0);
});

test("every revision is kept, 50 to a page", async () => {
  const { target } = await createRoute(easel);
  for (let revision = 0; revision < 50; revision++) {
    await easel.call("edit_canvas", { target, revision, ops: [move("response_1", revision, 0)] });
  }
  const first = await easel.call("list_revisions", { target });
  const second = await easel.call("list_revisions", { target, page: 2 });
  assert.deepEqual([first.items.length, first.items[0].revision, first.hasNext], [50, 50, true]);
  assert.deepEqual([second.items.length, second.items[0].revision, second.hasNext], [1, 0, false]);
});

test("a restored revision is a new one, so the restoring can be undone too", async () => {
  const route = await createScriptRoute(easel, "return 'first';");
  const first = await readCanvas(easel, route, { layout: true });
  await editCanvas(easel, route, [
    update("jsrunner_1", { value: "return 'second';" }),
    move("jsrunner_1", 1, 1),
  ]);

  assert.deepEqual(await restoreRevision(route, 1), { revision: 3 });
  assert.deepEqual(await readCanvas(easel, route, { layout: true }), { ...first, revision: 3 });
  assert.equal(await drafted(easel, route), "first");

  await restoreRevision(route, 2);
  assert.equal(await drafted(easel, route), "second");
});

test("a revision that never was cannot be restored", async () => {
  const { target } = await createRoute(easel);
  assertRefusal(await easel.refused("restore_revision", { target, revision: 1 }), "not_found");
  const refusal = await easel.refused("restore_revision", { target, revision: -1 });
  assertInvalid(refusal, "revision");
});

test("without validation, broken code is stored while the last good plan runs", async () => {
  const route = await createScriptRoute(easel, "return 'good';");
  const answer = await rewrite(easel, route, "return (", { validate: false });
  assert.deepEqual(answer, { revision: 2, changes: ["updated jsrunner_1 (value)"] });
  assert.equal((await readBlock(easel, route, "jsrunner_1")).data.value, "return (");

  const { body, warning } = await easel.call("call_route", { routeId: route.id });
  assert.equal(body, "good");
  assertMentions(warning, "Revision 2", "revision 1");

  await rewrite(easel, route, "return 'mended';");
  const mended = await easel.call("call_route", { routeId: route.id });
  assert.deepEqual([mended.body, mended.warning], ["mended", undefined]);
});

test("an error on a block that the call did not write is reported, and saves", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  await rewrite(easel, route, "return (", { validate: false });
  const { revision, issues } = await editCanvas(easel, route, [
    update("response_1", { httpCode: "201" }),
    move("jsrunner_1", 5, 500),
  ]);
  assert.equal(revision, 3);
  const found = issues.map(({ severity, block }) => [severity, block]);
  assert.deepEqual(found, [["error", "jsrunner_1"]]);
  assertInvalid(
    await refusalOfEdit(easel, route, [update("jsrunner_1", { blockName: "Still broken" })]),
    { block: "jsrunner_1", field: "value" },
  );
});

const ODD_DATA = [
  ["jsrunner", { value: { code: 1 }, blockName: 5, blockDescription: [], saveAsVariable: "yes" }],
  ["if", { conditions: [null, 3, { group: "x" }] }],
  ["switch", { order: "a", conditions: [], matches: 1, defaultCase: {} }],
  ["setvar", { mode: "multiple", items: "none" }],
  ["sticky_note", { notes: 5, size: [] }],
  ["response", { httpCode: [] }],
];

test("data of any wrong shape can be stored, read and checked, but not promoted", async () => {
  const route = await createScriptRoute(easel, "return 'good';");
  const ops = ODD_DATA.map(([type, data]) => add(`odd ${type}`, type, data));
  const { refs } = await editCanvas(easel, route, ops, { validate: false });
  assert.equal((await readCanvas(easel, route, { compact: true })).blocks.length, 10);

  const { issues } = await editCanvas(easel, route, []);
  const broken = issues.filter(({ severity }) => severity === "error").map(({ block }) => block);
  assert.deepEqual(new Set(broken), new Set(Object.values(refs)));
  assert.equal(await drafted(easel, route), "good");
  assert.equal((await promote(easel, route, await commit(easel, route))).status, "failed");
});

test("each item has one compile entry in the logs, the same in both environments", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const entries = (env) =>
    easel.call("get_system_logs", { env, type: "compile", resourceId: route.id });

  await rewrite(easel, route, "return (", { validate: false });
  const [failed, ...others] = await entries("development");
  assert.deepEqual([failed.level, failed.resourceType, others], ["error", "route", []]);
  assertMentions(failed.message, "jsrunner_1.value");
  assert.deepEqual(await entries("production"), [failed]);

  await rewrite(easel, route, "return 2;");
  const levels = (await entries("development")).map(({ level }) => level);
  assert.deepEqual(levels, ["info"]);
});

test("a draft that lacked a custom block runs once that block exists again", async () => {
  const block = await createCustomBlock(easel, { name: "comes_back" });
  const route = await createRoute(easel, { blocks: [{ type: block.type }] });
  await restoreRevision(route, 0);
  await easel.call("delete_custom_block", { customBlockId: block.id });
  const { issues } = await restoreRevision(route, 1);
  assertMentions(issues[0].message, block.type);

  await createCustomBlock(easel, { name: "comes_back", blocks: [script("return 'back';")] });
  assert.deepEqual((await editCanvas(easel, route, [])).issues, []);
  const { body, warning } = await easel.call("call_route", { routeId: route.id });
  assert.deepEqual([body, warning], ["back", undefined]);
});

test("revisions, spent keys and the last good plan outlast a crash", async () => {
  const route = await createScriptRoute(easel, "return 'good';");
  await keyOfNewResponse(route);
  await editCanvas(easel, route, [remove("response_2")]);
  await rewrite(easel, route, "return (", { validate: false });
  const before = await readCanvas(easel, route, { layout: true });

  await easel.kill();
  await easel.restart();
  assert.deepEqual(await readCanvas(easel, route, { layout: true }), before);
  assert.equal(await drafted(easel, route), "good");
  assert.equal(await keyOfNewResponse(route), "response_3");
  const { changes } = await editCanvas(easel, route, [restore("response_2")]);
  assert.deepEqual(changes, ["restored response_2"]);
});
