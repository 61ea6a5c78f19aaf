import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  addIf,
  addScript,
  assertMentions,
  connect,
  disconnect,
  readBlock,
  readCanvas,
  refusalOfEdit,
  refusedEdit,
  remove,
  UNWIRE,
  update,
} from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  createWorkflow,
  editCanvas,
  startEasel,
} from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import { drafted } from "../support/releases.js";

const easel = await startEasel();

test("ops run in order, and the answer tells what each one did", async () => {
  const route = await createRoute(easel);
  const { changes, ...answer } = await editCanvas(easel, route, [
    UNWIRE,
    addIf("check", "entrypoint_1"),
    { ...add("gone", "response"), connect_from: { from: "check", handle: "failure" } },
    connect("check", "response_1", "success"),
    update("gone", { httpCode: "404", blockName: "Gone" }),
  ]);
  assert.deepEqual(answer, {
    revision: 1,
    refs: { check: "if_1", gone: "response_2" },
    issues: [],
  });
  assert.match(changes[1], /^added if_1 .*outputs: its input/);
  assert.match(changes[3], /^added response_2 .*outputs: /);
  assert.deepEqual(
    changes.filter((line) => !line.startsWith("added")),
    [
      "disconnected entrypoint_1 → response_1",
      "connected entrypoint_1 → if_1",
      "connected if_1.failure → response_2",
      "connected if_1.success → response_1",
      "updated response_2 (httpCode, blockName)",
    ],
  );
});

test("a built-in type is matched whatever its letter case and underscores", async () => {
  const ops = [add("a", "JS_Runner", { value: "return 1;" }), add("b", "StickyNote")];
  const { keys } = await createRoute(easel, { ops });
  assert.deepEqual(keys, { a: "jsrunner_1", b: "sticky_note_1" });
});

test("a custom block's key is made from its name", async () => {
  const { type } = await createCustomBlock(easel, { name: "send_mail" });
  const route = await createRoute(easel, { ops: [add("a", type), add("b", type)] });
  assert.deepEqual(route.keys, { a: "custom_send_mail_1", b: "custom_send_mail_2" });
  assertMentions(await refusedEdit(easel, route, [add("c", "send_mail")]), type);
});

test("update_block merges one level deep, and null clears a field", async () => {
  const data = { url: "http://127.0.0.1/", method: "PUT", headers: { a: "1" }, timeoutMs: 5 };
  const route = await createRoute(easel, { blocks: [{ type: "httprequest", data }] });
  await editCanvas(easel, route, [
    update("httprequest_1", { headers: { b: "2" }, timeoutMs: null }),
  ]);
  const { timeoutMs, ...rest } = (await readBlock(easel, route, "httprequest_1")).data;
  assert.deepEqual(rest, { url: data.url, method: "PUT", headers: { b: "2" } });
  assert.equal(timeoutMs ?? null, null);
});

test("a removed block's edges go with it", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const { changes } = await editCanvas(easel, route, [remove("jsrunner_1")]);
  assert.deepEqual(changes, ["removed jsrunner_1 (+2 edges)"]);
  assert.deepEqual((await readCanvas(easel, route)).edges, []);
});

test("a handle is pointed elsewhere by a disconnect and a connect in one call", async () => {
  const route = await createScriptRoute(easel, "return 'old';");
  await editCanvas(easel, route, [
    addScript("new", "return 'new';"),
    disconnect("entrypoint_1", "jsrunner_1"),
    connect("entrypoint_1", "new"),
    connect("new", "response_1"),
  ]);
  assert.equal(await drafted(easel, route), "new");
});

test("disconnect takes out only the edge on the named handle", async () => {
  const both = ["success", "failure"].map((handle) => connect("check", "response_1", handle));
  const route = await createRoute(easel, { ops: [UNWIRE, addIf("check"), ...both] });
  const message = await refusedEdit(easel, route, [disconnect("if_1", "response_1")]);
  assertMentions(message, "success", "failure");
  await editCanvas(easel, route, [disconnect("if_1.failure", "response_1")]);
  assert.deepEqual((await readCanvas(easel, route)).edges, ["if_1.success → response_1"]);
});

test("case and orchestrate hold several edges, but not the same one twice", async () => {
  const workflow = await createWorkflow(easel, {
    ops: [
      add("pick", "switch", {}, "entrypoint_1"),
      add("all", "orchestrator", {}, "pick"),
      addScript("a", "return 1;", "pick"),
      addScript("b", "return 1;", "all.orchestrate"),
      addScript("c", "return 1;", "all.orchestrate"),
    ],
  });
  assert.equal((await readCanvas(easel, workflow)).edges.length, 5);
  const message = await refusedEdit(easel, workflow, [connect("switch_1", "jsrunner_1")]);
  assertMentions(message, "handle already goes to jsrunner_1");
});

test("refs in a block's data become keys, even of blocks that a later op adds", async () => {
  const data = { order: ["b", "a"], conditions: { a: "1" }, matches: { a: "x" }, defaultCase: "b" };
  const workflow = await createWorkflow(easel, {
    ops: [
      add("pick", "switch", data, "entrypoint_1"),
      addScript("a", "return 'a';", "pick"),
      addScript("b", "return 'b';", "pick"),
    ],
  });
  assert.deepEqual(
    workflow.issues.map(({ message }) => message),
    ["switch_1.matches has no effect unless useValue is on."],
  );
  assert.deepEqual((await readBlock(easel, workflow, "switch_1")).data, {
    order: ["jsrunner_2", "jsrunner_1"],
    conditions: { jsrunner_1: "1" },
    matches: { jsrunner_1: "x" },
    defaultCase: "jsrunner_2",
  });
});

test("a ref may hold spaces, dots and any script", async () => {
  const ops = [UNWIRE, addIf("v1.檢查 ok", "entrypoint_1")];
  ops.push(connect("v1.檢查 ok", "response_1", "success"));
  ops.push(connect("v1.檢查 ok.failure", "response_1"));
  assert.deepEqual((await createRoute(easel, { ops })).issues, []);
});

test("a ref that looks like a key does not choose the key", async () => {
  const { keys } = await createRoute(easel, { ops: [addScript("jsrunner_7")] });
  assert.deepEqual(keys, { jsrunner_7: "jsrunner_1" });
});

test("connect_from reaches the new block even if an earlier ref spells its key", async () => {
  const ops = [addScript("jsrunner_2"), addScript(undefined, "return 2;", "entrypoint_1")];
  const { edges } = await readCanvas(easel, await createWorkflow(easel, { ops }));
  assert.deepEqual(edges, ["entrypoint_1 → jsrunner_2"]);
});

test("arguments that arrive as JSON text are read as JSON", async () => {
  const { target } = await createRoute(easel);
  const answer = await easel.call("edit_canvas", {
    target: JSON.stringify(target),
    revision: "0",
    ops: JSON.stringify([update("response_1", { httpCode: "201" })]),
  });
  assert.deepEqual(answer.changes, ["updated response_1 (httpCode)"]);
});

// entrypoint_1 → if_1, if_1.success → jsrunner_1 → response_1, and loose blocks.
const fixture = await createRoute(easel, {
  ops: [
    UNWIRE,
    addIf("check", "entrypoint_1"),
    addScript("work", "return 1;", "check.success"),
    connect("work", "response_1"),
    addScript("loose"),
    add("again", "retry"),
    add("rule", "sticky_note"),
  ],
});

const REFUSED = {
  "an unknown block type": [add("x", "respnse"), 'block type "respnse"', "response"],
  "an unknown key": [update("respons_1", {}), 'no block "respons_1"', "response_1"],
  "an unknown source": [connect("x", "response_1"), 'no block "x"'],
  "an unknown destination": [connect("jsrunner_2", "x"), 'no block "x"'],
  "a ref from an earlier call": [remove("loose"), 'no block "loose"'],
  "a ref before its block is added": [[connect("jsrunner_2", "x"), addScript("x")], 'no block "x"'],
  "a block that the same call removed": [[remove("if_1"), remove("if_1")], 'no block "if_1"'],
  "a ref used twice": [[addScript("x"), addScript("x")], '"x"', "already in use"],
  "a ref that is a key on the canvas": [addScript("jsrunner_1"), "already in use"],
  "a ref that is a key of another type": [
    addScript("response_5"),
    "response_5 is a jsrunner block, not a response block",
  ],
  "a type that is not the block's": [
    { ...update("if_1", {}), type: "response" },
    /if_1 is an? if block, not a response block/,
  ],
  "a second error handler": [
    add("x", "error_handler"),
    "a canvas already has its one error_handler block",
  ],
  "a second entrypoint": [add("x", "entrypoint"), "a canvas already has its one entrypoint block"],
  "removing the entrypoint": [remove("entrypoint_1"), "entrypoint_1 cannot be removed"],
  "removing the error handler": [remove("error_handler_1"), "error_handler_1 cannot be removed"],
  "an edge into the entrypoint": [connect("jsrunner_2", "entrypoint_1"), "point at entrypoint_1"],
  "an edge into the error handler": [
    connect("jsrunner_2", "error_handler_1"),
    "point at error_handler_1",
  ],
  "an edge into a sticky note": [connect("jsrunner_2", "sticky_note_1"), "point at sticky_note_1"],
  "an edge out of a sticky note": [connect("sticky_note_1", "jsrunner_2"), "no handles"],
  "an edge out of a response": [connect("response_1", "jsrunner_2"), "response_1", "no handles"],
  "a handle that the block lacks": [
    connect("if_1", "jsrunner_2", "true"),
    'if_1 has no "true" handle. Use success or failure',
  ],
  "a branch's handle on a plain block": [
    connect("jsrunner_2.success", "response_1"),
    'jsrunner_2 has no "success" handle. Use source',
  ],
  "no handle where there is no default": [
    connect("retry_1", "jsrunner_2"),
    /retry_1 has no .* handle\. Use/,
    "executor",
    "success",
    "failure",
  ],
  "two different handles": [connect("if_1.success", "jsrunner_2", "failure"), "two handles"],
  "a second edge on a handle": [
    connect("if_1.success", "jsrunner_2"),
    /if_1.*success handle already goes to jsrunner_1/,
    "disconnect",
  ],
  "a new block on a taken handle": [
    addScript("x", "return 1;", "entrypoint_1"),
    "handle already goes to if_1",
  ],
  "a disconnect of an edge that is not there": [
    disconnect("entrypoint_1", "response_1"),
    "no edge entrypoint_1 → response_1",
    "goes to if_1",
  ],
  "an edge from a block to itself": [
    connect("jsrunner_2", "jsrunner_2"),
    "Canvas cannot contain cycles",
  ],
  "a cycle": [
    [connect("if_1.failure", "jsrunner_2"), connect("jsrunner_2", "if_1")],
    "Canvas cannot contain cycles",
    "if_1",
    "jsrunner_2",
  ],
  "a wrapped chain that leads back to its block": [
    [connect("retry_1.executor", "jsrunner_2"), connect("jsrunner_2", "retry_1")],
    "Canvas cannot contain cycles",
  ],
  "more data than a block holds": [
    addScript("x", `// ${"x".repeat(1024 * 1024)}`),
    "block_data_bytes_max",
  ],
};

function testRefused(name, ops, place, parts) {
  test(`the whole call is refused for ${name}, with or without validation`, async () => {
    const all = [update("response_1", { httpCode: "201" }), ops].flat();
    for (const validate of [true, false]) {
      assertInvalid(await refusalOfEdit(easel, fixture, all, { validate }), place, ...parts);
    }
  });
}

for (const [name, [ops, ...parts]] of Object.entries(REFUSED)) testRefused(name, ops, {}, parts);

for (const [name, op, field, ...parts] of [
  ["an unknown op", { op: "delete_block", id: "if_1" }, "op", "remove_block"],
  ["an op with no id", { op: "remove_block" }, "id", "required"],
  ["an op with an unknown field", { ...remove("if_1"), forse: true }, "forse"],
  ["a key of the caller's choosing", { ...addScript("x"), key: "jsrunner_9" }, "key"],
  ["data that is not an object", update("if_1", [1]), "data"],
]) {
  testRefused(name, op, `ops[1].${field}`, parts);
}

test("a canvas of 2000 blocks runs, and takes no more", async () => {
  const blocks = Array.from({ length: 1997 }, () => ({
    type: "jsrunner",
    data: { value: "return input + 1;" },
  }));
  const route = await createRoute(easel, { blocks });
  assert.equal(await drafted(easel, route), 1997);
  assertMentions(await refusedEdit(easel, route, [addScript("x")]), "2000", "blocks_max");
});
