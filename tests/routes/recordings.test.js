import assert from "node:assert/strict";
import { after, test } from "node:test";

import { block, respond, returns, routeOf, throws } from "../support/chains.js";
import {
  createCustomBlock,
  createScriptRoute,
  createWorkflow,
  editCanvas,
  eventually,
  publish,
  script,
  startEasel,
} from "../support/index.js";
import { addSecret, filesHolding } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { loop } from "../support/runs.js";

const easel = await startEasel();
after(() => easel.stop());

/** Calls a draft, and returns its recording in full. */
async function record(route, request = {}, options = { full: true }) {
  const { runId } = await easel.call("call_route", { routeId: route.id, ...request });
  return easel.call("get_recording", { runId, ...options });
}

async function listed(route, filter = {}, server = easel) {
  return (await server.call("list_recordings", { targetId: route.id, ...filter })).items;
}

test("a recording has the request, the reply, and each block's input, output and handle", async () => {
  const condition = { conditions: [{ lhs: "js: return input.n", operator: "gt", rhs: 1 }] };
  const route = await routeOf(
    easel,
    [returns("{ n: input.n + 1 }"), block("if", condition, { success: [respond("201")] })],
    { method: "POST", path: "/orders/:id" },
  );
  const recording = await record(route, {
    params: { id: "7" },
    query: { a: "b" },
    headers: { "x-note": "hello" },
    body: { n: 1 },
  });

  assert.deepEqual(
    [recording.env, recording.outcome, recording.statusCode, recording.spanCount, recording.path],
    ["development", "success", 201, 4, "/orders/7"],
  );
  assert.deepEqual(
    recording.spans.map((span) => [span.seq, span.blockKey, span.branch, span.input, span.output]),
    [
      [1, "entrypoint_1", "source", { n: 1 }, { n: 1 }],
      [2, "jsrunner_1", "source", { n: 1 }, { n: 2 }],
      [3, "if_1", "success", { n: 2 }, { n: 2 }],
      [4, "response_2", "source", { n: 2 }, { n: 2 }],
    ],
  );
  const { request, response } = recording.metadata;
  assert.deepEqual(
    [request.params, request.query, request.body],
    [{ id: "7" }, { a: "b" }, { n: 1 }],
  );
  assert.equal(request.headers["x-note"], "hello");
  assert.deepEqual(response.body, { n: 2 });
});

test("values come only with full, or for the one span of spanSeq", async () => {
  const route = await createScriptRoute(easel, "return 'the value';");
  const brief = await record(route, {}, {});
  assert.doesNotMatch(JSON.stringify(brief), /the value/);

  const { spans } = await easel.call("get_recording", { runId: brief.id, spanSeq: 2 });
  assert.deepEqual(
    spans.map(({ seq, output }) => [seq, output]),
    [[2, "the value"]],
  );
  assertRefusal(
    await easel.refused("get_recording", { runId: brief.id, spanSeq: 4 }),
    "not_found",
    "last is 3",
  );
});

test("an input is recorded as it was before the block changed it", async () => {
  const route = await createScriptRoute(easel, "input.list.push(2); return input;", {
    method: "POST",
  });
  const { spans, metadata } = await record(route, { body: { list: [1] } });
  assert.deepEqual([spans[1].input, spans[1].output], [{ list: [1] }, { list: [1, 2] }]);
  assert.deepEqual(metadata.request.body, { list: [1] });
});

test("spans nest inside loops and custom blocks, and name the runs that they start", async () => {
  const inner = await createCustomBlock(easel, { blocks: [script("return 1;")] });
  const workflow = await createWorkflow(easel);
  const route = await routeOf(easel, [
    loop(2, [block(inner.type)]),
    block("trigger_workflow", { workflowId: workflow.id }),
  ]);
  const { spans, childRuns } = await record(route);

  assert.deepEqual(
    spans.map(({ parentSeq, canvas }) => [parentSeq, canvas === inner.id]),
    [
      [null, false],
      [null, false],
      [2, false],
      [3, true],
      [3, true],
      [2, false],
      [6, true],
      [6, true],
      [null, false],
    ],
  );
  assert.match(spans[7].path, /^forloop_1\[1\]\/.*\/jsrunner_1$/);
  const [run] = (await easel.call("list_runs", { target: workflow.target })).items;
  assert.deepEqual(childRuns, [{ id: run.id, parentSeq: 9 }]);
});

test("a failure is on its span, and a step that the timeout ends is cancelled", async () => {
  const failed = await record(await routeOf(easel, [throws("no stock")]));
  assert.deepEqual([failed.outcome, failed.spans[1].outcome], ["failure", "failure"]);
  assert.match(failed.spans[1].error, /no stock/);
  assert.match(failed.metadata.error, /no stock/);

  const stuck = await createScriptRoute(easel, "await new Promise(() => {});", {
    timeoutSeconds: 1,
  });
  const late = await record(stuck);
  assert.deepEqual([late.statusCode, late.spans[1].outcome], [504, "cancelled"]);
});

test("a recording is cut at its limits, and the request is not", async () => {
  const long = await record(await createScriptRoute(easel, "return 'é'.repeat(20000);"));
  assert.deepEqual(
    [long.truncated, long.spans[0].truncated, long.spans[1].truncated],
    [true, false, true],
  );
  assert.equal(long.spans[1].output, `"${"é".repeat(8190)}…`);

  const many = await record(await routeOf(easel, [loop(1500, [returns("1")]), returns("'end'")]));
  assert.deepEqual(
    [many.truncated, many.spans.length, many.metadata.response.body],
    [true, 1000, "end"],
  );

  const large = await record(await routeOf(easel, [loop(200, [returns("'x'.repeat(5000)")])]));
  assert.deepEqual([large.spans.length, large.spans.at(-1).truncated], [202, true]);
  assert.ok(JSON.stringify(large).length < 400_000);
});

test("a value that is not JSON, or nests too deep, spoils no other", async () => {
  const { spans } = await record(
    await routeOf(easel, [
      script("const ring = {}; ring.ring = ring; return ring;"),
      script("let deep = []; for (let i = 0; i < 500; i++) deep = [deep]; return deep;"),
      returns("new Uint8Array(3)"),
      returns("[Buffer.alloc(3)]"),
      returns("'fine'"),
    ]),
  );
  assert.deepEqual(
    spans.slice(1).map(({ output }) => output.slice(0, 10)),
    ["(not JSON)", "[".repeat(10), "(3 bytes)", ["(3 bytes)"], "fine"],
  );
});

test("a long integer keeps its digits", async () => {
  const { id } = await record(await createScriptRoute(easel, "return { id: 9007199254740993n };"));
  const reply = await easel.fetchAdmin("/api/tools/get_recording", {
    token: easel.adminToken,
    json: { runId: id, full: true },
  });
  assert.match(await reply.text(), /"output":\{"id":9007199254740993\}/);
});

test("the snapshot is the canvas that ran, whatever was edited since", async () => {
  const route = await createScriptRoute(easel, "return 'then';");
  const { id } = await record(route);
  await editCanvas(easel, route, [
    { op: "update_block", id: "jsrunner_1", data: { value: "return 2;" } },
  ]);
  const { snapshot } = await easel.call("get_recording", { runId: id, snapshot: true });
  assert.equal(
    snapshot.blocks.find(({ key }) => key === "jsrunner_1").data.value,
    "return 'then';",
  );
});

test("each environment follows its own switch, at once", async () => {
  const route = await createScriptRoute(easel, "return 1;", { devRecordExecution: false });
  await publish(easel, route);
  await easel.fetch(route.path);
  await easel.fetchDev(route.path);
  await easel.call("save_route", {
    routeId: route.id,
    recordExecution: true,
    devRecordExecution: true,
  });
  assert.deepEqual(await listed(route), []);

  await easel.fetch(route.path);
  await easel.fetchDev(route.path);
  await eventually(async () => (await listed(route)).length === 2);
  const [live] = await listed(route, { env: "production" });
  assert.equal((await easel.call("get_recording", { runId: live.id })).metadata.versionNumber, 1);
});

test("the list is newest first, and filters by outcome and time", async () => {
  const route = await createScriptRoute(easel, "if (getQueryParam('bad')) throw 1; return 1;");
  const good = await record(route);
  await eventually(() => Date.now() > Date.parse(good.startedAt));
  const bad = await record(route, { query: { bad: "1" } });
  const ids = async (filter) => (await listed(route, filter)).map(({ id }) => id);

  assert.deepEqual(await ids({ kind: "route" }), [bad.id, good.id]);
  assert.deepEqual(await ids({ outcome: "success" }), [good.id]);
  assert.deepEqual(await ids({ from: bad.startedAt }), [bad.id]);
  assert.deepEqual(await ids({ to: good.startedAt }), [good.id]);
  assertInvalid(await easel.refused("list_recordings", { from: "yesterday" }), "from", "ISO");
  assertInvalid(await easel.refused("list_recordings", { kind: "workflow" }), "kind", "list_runs");
});

test("below admin, production shows no value, and another project's token sees nothing", async () => {
  const route = await createScriptRoute(easel, "throw new Error(getRouteParam('who'));", {
    path: "/people/:who",
    recordExecution: true,
  });
  await publish(easel, route);
  const { id: runId } = await (await easel.fetch("/people/private-name")).json();
  const asAdmin = await eventually(() => easel.call("get_recording", { runId, full: true }));
  assert.match(asAdmin.spans[1].error, /private-name/);

  for (const args of [{ full: true }, { spanSeq: 2 }]) {
    const asAgent = await easel.call("get_recording", { runId, ...args }, easel.agentToken);
    assert.equal(asAgent.spans.at(-1).outcome, "failure");
    assert.doesNotMatch(JSON.stringify(asAgent), /private-name/);
  }

  const other = await startEasel();
  const mine = await createScriptRoute(other, "return 1;");
  const called = await other.call("call_route", { routeId: mine.id });
  const { id: projectId } = await other.call("create_project", { name: "Other" });
  const { token } = await other.call("create_token", {
    name: "stranger",
    role: "admin",
    projectId,
  });
  assertRefusal(await other.refused("get_recording", { runId: called.runId }, token), "not_found");
  assert.deepEqual((await other.call("list_recordings", {}, token)).items, []);
  await other.stop();
});

test("secrets are masked, and no file holds a caller's data in the clear", async () => {
  const { keyName } = await addSecret(easel, "hush-hush-4711");
  const route = await createScriptRoute(easel, `return [getConfig("${keyName}"), input];`, {
    method: "POST",
  });
  const recording = await record(route, { body: { card: "caller-data-0815" } });
  assert.deepEqual(recording.spans[1].output, ["********", { card: "caller-data-0815" }]);
  assert.doesNotMatch(JSON.stringify(recording), /hush-hush/);
  assert.deepEqual(filesHolding(easel, "caller-data-0815"), []);
});

test("recordings outlast a restart, make room for newer ones, and go with their route", async (t) => {
  const small = await startEasel({ toml: "[limits]\nhistory_mb = 1\n" });
  t.after(() => small.stop());
  const route = await routeOf(small, [loop(40, [returns("'x'.repeat(5000)")])]);
  const ids = [];
  for (let count = 0; count < 10; count += 1) {
    ids.unshift((await small.call("call_route", { routeId: route.id })).runId);
  }
  await small.restart();

  const kept = (await listed(route, {}, small)).map(({ id }) => id);
  assert.ok(kept.length > 1 && kept.length < 7, `${kept.length} were kept`);
  assert.deepEqual(kept, ids.slice(0, kept.length));
  await small.call("delete_route", { routeId: route.id });
  assert.deepEqual((await small.call("list_recordings")).items, []);
});
