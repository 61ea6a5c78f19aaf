// Long and deeply nested canvases, code and text. None of them may overflow a stack.

import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  assertReply,
  block,
  chainRunner,
  customBlockOf,
  respond,
  returns,
  routeOf,
} from "../support/chains.js";
import { times } from "../support/crowd.js";
import { causeOf, group, where } from "../support/databases.js";
import { ALLOW_LOOPBACK, line, node, putFile, startFlowServer } from "../support/flows.js";
import {
  createCustomBlock,
  createRoute,
  createWorkflow,
  publish,
  runEasel,
  script,
  startMock,
  temporaryFolder,
} from "../support/index.js";
import { watchProcesses } from "../support/resources.js";
import { Runs } from "../support/runs.js";
import { listOf, node as schemaOf, object } from "../support/schema-nodes.js";

// With its entrypoint, error handler and response, a canvas of this many is nearly full.
const BLOCKS = 1990;
const FAR_TOO_DEEP = 100_000;

// With time to spare, so that no other limit is met first on a slow machine.
const toml = `${ALLOW_LOOPBACK}[limits]\nscript_cpu_ms = 30000\n`;
const { easel, flows } = await startFlowServer({ toml });
const runs = new Runs(easel);
const { run, output, failure } = chainRunner(easel);
await easel.call("save_migration", {
  integrationId: "main",
  name: "Numbers",
  sql: "CREATE TABLE numbers (id INTEGER); INSERT INTO numbers VALUES (1)",
});

// Starts development's worker.
await output([returns("1")]);
let assertUnharmed;
beforeEach(() => (assertUnharmed = watchProcesses(easel)));
afterEach(() => assertUnharmed());

const ALWAYS = { lhs: 1, operator: "eq", rhs: 1 };
const PASS_ON = block("setvar", { key: "seen", value: "yes" });

function nest(depth, wrap, innermost) {
  return times(depth, () => wrap).reduce((inner, next) => next(inner), innermost);
}

/** The ops for blocks that each hang on the `handle` of the one before, and then for `last`. */
function stairs(depth, { type, data }, handle, last) {
  return [...times(depth, () => ({ type, data })), last].map((step, index) => ({
    op: "add_block",
    ref: `step${index}`,
    type: step.type,
    data: step.data,
    connect_from: index === 0 ? { from: "entrypoint_1" } : { from: `step${index - 1}`, handle },
  }));
}

test("the longest chain runs in a workflow", async () => {
  const workflow = await createWorkflow(easel, {
    ops: stairs(BLOCKS, PASS_ON, "source", returns("seen")),
  });
  assert.equal(await runs.output(await runs.start(workflow)), "yes");
});

test("the longest line of nodes runs in a flow", async () => {
  assert.equal(
    await flows.output(line(...times(BLOCKS, () => node("setvar", PASS_ON.data)))),
    "yes",
  );
});

test("the longest chain of ifs is laid out, compared, promoted and served", async () => {
  const check = block("if", { conditions: [ALWAYS] });
  const route = await routeOf(easel, [], { ops: stairs(BLOCKS, check, "success", respond("201")) });
  await easel.call("edit_canvas", {
    target: route.target,
    revision: 1,
    ops: [],
    auto_layout: true,
  });
  const { changes } = await easel.call("diff_versions", { kind: "route", id: route.id });
  assert.ok(changes.length >= BLOCKS);
  await publish(easel, route);
  assert.equal((await easel.fetch(route.path)).status, 201);
});

const CONTAINERS = [
  [block("forloop", { start: 0, end: 1 }), "executor"],
  [block("orchestrator"), "orchestrate"],
];

for (const [container, handle] of CONTAINERS) {
  test(`${container.type} blocks nest 900 deep, and fail on a limit beyond 1,000`, async () => {
    const nestOf = (depth) => ({ ops: stairs(depth, container, handle, respond("201")) });
    assert.equal((await run([], nestOf(900))).status, 201);
    assertMentions((await failure([], nestOf(1001))).message, "chain_depth_max");
  });
}

test("loops fail on the same limit in a workflow", async () => {
  const workflow = await createWorkflow(easel, { ops: stairs(1001, ...CONTAINERS[0], PASS_ON) });
  await runs.failure(await runs.start(workflow), "chain_depth_max");
});

test("the loops of nested custom blocks count together", async () => {
  let call = PASS_ON;
  for (let level = 0; level < 3; level += 1) {
    const ops = stairs(400, ...CONTAINERS[0], call);
    call = block((await createCustomBlock(easel, { ops })).type);
  }
  assertMentions(causeOf(await failure([call])), "chain_depth_max");
});

test("34 custom blocks that each call the next fail on a limit", async () => {
  let call = PASS_ON;
  for (let level = 0; level < 34; level += 1)
    call = block((await customBlockOf(easel, [call])).type);
  assertMentions(causeOf(await failure([call])), "custom_block_depth_max");
});

test("a loop over 200,000 items finishes", async () => {
  const list = returns("Array.from({ length: 200_000 }, (_, index) => index)");
  const each = block("foreachloop", { useParam: true }, { executor: [script("last = input;")] });
  assert.equal(await output([list, each, returns("last")]), 199_999);
});

test("conditions nest 100 deep, and more are refused", async () => {
  const nestOf = (depth) =>
    block("if", { conditions: [nest(depth, group, ALWAYS)] }, { success: [respond("201")] });
  assert.equal((await run([nestOf(100)])).status, 201);
  await assert.rejects(run([nestOf(1000)]), /json_depth_max/);
});

test("10,000 conditions in a row are read to the last", async () => {
  const conditions = [...times(10_000, () => ALWAYS), { ...ALWAYS, rhs: 2 }];
  assert.equal(
    (await run([block("if", { conditions }, { failure: [respond("201")] })])).status,
    201,
  );
});

test("a database's conditions nest 20 deep, and far more get an answer or an error", async () => {
  const count = (conditions) => [
    block("db_count", { connection: "main", tableName: "numbers", conditions }),
    respond(),
  ];
  const isOne = where("id", "eq", 1);
  assertReply(await run(count([nest(20, (inner) => group(isOne, inner), isOne)])), 200, 1);
  for (const conditions of [[nest(120, group, isOne)], times(5000, () => isOne)]) {
    const call = await run(count(conditions));
    if (call.error) assertMentions(causeOf(call.error), /stack|depth|deep/);
    else assertReply(call, 200, 1);
  }
});

test("a schema nests 80 deep, names the path of a mistake, and is described", async () => {
  const schemaFor = (depth) =>
    nest(depth, (inner) => object({ a: listOf(inner) }), schemaOf("int"));
  const bodyOf = (innermost) => nest(40, (inner) => ({ a: [inner] }), innermost);
  const route = await createRoute(easel, { method: "POST", bodySchema: schemaFor(40) });
  await publish(easel, route);
  assert.deepEqual(await (await easel.fetch(route.path, { json: bodyOf(1) })).json(), bodyOf(1));
  const { errors } = await (await easel.fetch(route.path, { json: bodyOf("x") })).json();
  assert.equal(errors[0].path.match(/a/g).length, 40);
  assert.ok((await easel.fetchAdmin("/openapi.json", { token: easel.adminToken })).ok);
  await assert.rejects(
    createRoute(easel, { method: "POST", bodySchema: schemaFor(500) }),
    /json_depth_max/,
  );
});

const wrapped = (open, middle, close) =>
  open.repeat(FAR_TOO_DEEP) + middle + close.repeat(FAR_TOO_DEEP);

for (const [what, code] of [
  ["brackets", `return ${wrapped("(", "1", ")")};`],
  ["blocks", wrapped("{", "return 1;", "}")],
  ["functions", `return ${wrapped("x=>", "1", "")};`],
  ["sums", `return ${wrapped("input+", "1", "")};`],
  ["groups of a pattern", `return /${wrapped("(", "a", ")")}/.test("a");`],
]) {
  test(`a script with 100,000 nested ${what} is refused, and its block is named`, async () => {
    await assert.rejects(run([script(code)]), /answered 4.*jsrunner_1.*(stack|deep)/s);
  });
}

test("a schema's pattern of 100,000 nested groups is applied", async () => {
  const bodySchema = schemaOf("str", { regex: wrapped("(?:", "a", ")") });
  for (const [body, status] of [
    ["a", 200],
    ["b", 400],
  ]) {
    assert.equal((await run([respond()], { bodySchema, body })).status, status);
  }
});

test("SQL of 100,000 nested brackets fails", async () => {
  const sql = `SELECT ${wrapped("(", "1", ")")}`;
  const query = block("db_native", { connection: "main", js: "return dbQuery(input);" });
  assertMentions(causeOf(await failure([query], { body: sql })), /stack|deep|memory exhausted/);
});

test("a template's path of 100,000 steps leads nowhere", async () => {
  const text = node("setvar", { key: "text", value: `<{{n1${wrapped("[0]", "", "")}}}>` });
  assert.equal(await flows.output(line(node("jsrunner", { value: "return [[1]];" }), text)), "<>");
});

test("a page of 100,000 nested elements is read", async () => {
  const page = `<p>First</p>${wrapped("<div>", "Inside", "</div>")}<p>Last</p>`;
  const { url } = await startMock((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(page),
  );
  assertMentions(await flows.output(node("fetch", { url })), "First", "Inside", "Last");
});

for (const [what, text] of [
  ["lists", `[kb]\nfolders = ${wrapped("[", "", "]")}`],
  ["inline tables", `kb = ${wrapped("{a=", "1", "}")}`],
  ["dotted keys", `${wrapped("a.", "a", "")} = 1`],
  ["table names", `[${wrapped("a.", "a", "")}]`],
]) {
  test(`an easel.toml of 100,000 nested ${what} stops the start, and is named`, async () => {
    const data = temporaryFolder();
    putFile(data, "easel.toml", text);
    const flags = ["--data", data, "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
    const { code, signal, stderr } = await runEasel(["serve", ...flags]);
    assert.deepEqual([code, signal], [1, null]);
    assertMentions(stderr.slice(0, 1000), "easel.toml");
  });
}
