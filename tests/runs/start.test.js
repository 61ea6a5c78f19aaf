// start_run, and the record that a run leaves.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { block, customBlockOf, respond, returns, throws } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { createScriptRoute, editCanvas, publish, script, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { rewrite } from "../support/releases.js";
import {
  crashServer,
  flowOf,
  gate,
  graphOf,
  hasEnded,
  Runs,
  stepOf,
  stepsOf,
  workflowOf,
} from "../support/runs.js";

const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;
const UNKNOWN_ID = "01900000-0000-7000-8000-000000000000";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const echo = await workflowOf(easel, [returns("{ got: input }")]);
const route = await createScriptRoute(easel, "return 1;");

test("a workflow's run records what ran, when, and with what result", async () => {
  const chain = [returns("input + 1"), returns("{ doubled: input * 2 }")];
  const workflow = await workflowOf(easel, chain, { name: "Arithmetic" });
  const run = await runs.start(workflow, { input: 20, waitSeconds: 20 });

  assert.match(run.id, UUID_V7);
  assert.deepEqual([run.status, run.output], ["succeeded", { doubled: 42 }]);
  assert.deepEqual(run.target, { ...workflow.target, name: "Arithmetic" });
  assert.deepEqual([run.env, run.attempt, run.stepCount], ["development", 1, run.steps.length]);
  assert.equal(run.error ?? run.retry_of ?? null, null);
  const [created, started, ended] = [run.createdAt, run.startedAt, run.endedAt].map(Date.parse);
  assert.ok(created <= started && started <= ended, JSON.stringify(run));

  assert.deepEqual(
    stepsOf(run).map(({ key, type, status, params, result }) => [
      key,
      type,
      status,
      params,
      result,
    ]),
    [
      ["jsrunner_1", "jsrunner", "succeeded", chain[0].data, 21],
      ["jsrunner_2", "jsrunner", "succeeded", chain[1].data, { doubled: 42 }],
    ],
  );
  for (const step of run.steps) assert.ok(step.duration_ms >= 0, JSON.stringify(step));
  assert.deepEqual(await runs.get(run), run);
});

test("a step's params are its data as written, not as evaluated", async () => {
  const data = { key: "total", value: "js: return input * 2" };
  const workflow = await workflowOf(easel, [block("setvar", data)]);
  const { params, result } = stepOf(
    await runs.startUntil(workflow, "succeeded", { input: 4 }),
    "setvar_1",
  );
  assert.deepEqual([params, result], [data, 8]);
});

for (const input of [null, 0, false, "", "5", "js: return 1", [1, [2]], { "é 🎨": "a\0b" }]) {
  test(`the input ${JSON.stringify(input)} arrives as it is`, async () => {
    assert.deepEqual(await runs.output(await runs.start(echo, { input })), { got: input });
  });
}

test("a big integer keeps its digits from the input to the output", async () => {
  const reply = await easel.fetchAdmin("/api/tools/start_run", {
    method: "POST",
    token: easel.adminToken,
    headers: { "content-type": "application/json" },
    body: `{"target":${JSON.stringify(echo.target)},"input":9007199254740993,"waitSeconds":20}`,
  });
  assert.match(await reply.text(), /"output":\s*{"got":\s*9007199254740993}/);
});

test("a workflow has no character cap on its results", async () => {
  const run = await runs.startUntil(await workflowOf(easel, [returns("input")]), "succeeded", {
    input: "é".repeat(9000),
  });
  assert.equal(run.output, "é".repeat(9000));
  assert.equal(stepOf(run, "jsrunner_1").result, run.output);
});

test("a script sees what started it, and no request", async () => {
  const seen = `[trigger.kind, trigger.source, trigger.data.map(({ data }) => data),
    trigger.meta.size, getRequestBody(), getHeader("authorization"), httpRequestMethod]`;
  const run = await runs.start(await workflowOf(easel, [returns(seen)]), { input: { n: 1 } });
  assert.deepEqual(await runs.output(run), [
    "trigger",
    "internal",
    [{ n: 1 }],
    1,
    { n: 1 },
    "",
    "",
  ]);
});

test("a saved flow and an unsaved graph run alike, and only the flow has an id", async () => {
  const blocks = [returns("input + 1"), returns("input * 2")];
  const flow = await flowOf(easel, blocks, { name: "Saved" });
  const saved = await runs.startUntil(flow, "succeeded", { input: 1 });
  const unsaved = await runs.startUntil({}, "succeeded", { graph: graphOf(blocks), input: 1 });
  assert.deepEqual([saved.output, unsaved.output], [4, 4]);
  assert.deepEqual(saved.target, { ...flow.target, name: "Saved" });
  assert.deepEqual([unsaved.target.kind, unsaved.target.id], ["flow", null]);
});

describe("waitSeconds", () => {
  test("left out or used up, it leaves the run going", async () => {
    const pause = endpoint({ hold: EVERY });
    const workflow = await workflowOf(easel, [pause.read(), returns("'done'")]);
    const started = [await runs.start(workflow), await runs.start(workflow, { waitSeconds: 1 })];
    assert.deepEqual(started.filter(hasEnded), []);

    await pause.reached(2);
    const running = await runs.get(started[0], { waitSeconds: 1 });
    assert.deepEqual([running.status, running.endedAt ?? null], ["running", null]);
    const awaited = started.map((run) => runs.get(run, { waitSeconds: 60 }));
    pause.release();
    for (const run of await Promise.all(awaited)) assert.equal(run.output, "done");
  });

  test("it returns once the run is waiting", async () => {
    const run = await runs.start(await workflowOf(easel, [gate()]), { waitSeconds: 60 });
    assert.equal(run.status, "waiting");
    assert.equal((await runs.get(run, { waitSeconds: 60 })).status, "waiting");
  });
});

describe("a failure", () => {
  const failing = [returns("'kept'"), throws("out of stock"), returns("'never'")];

  test("names the block and the cause, and keeps the earlier results", async () => {
    const started = await runs.start(await workflowOf(easel, failing));
    const run = await runs.failure(started, "jsrunner_2", "out of stock");
    assert.deepEqual(
      stepsOf(run).map(({ status }) => status),
      ["succeeded", "failed"],
    );
    assert.equal(stepOf(run, "jsrunner_1").result, "kept");
    assertMentions(stepOf(run, "jsrunner_2").error, "out of stock");
    assert.equal(run.attempt, 1);
  });

  test("is made good by an error chain that reaches a response", async () => {
    const workflow = await workflowOf(easel, failing, { onError: [respond("500")] });
    assertMentions(await runs.output(await runs.start(workflow)), "out of stock");
  });

  test("stands if the error chain ends otherwise", async () => {
    const alert = endpoint();
    const workflow = await workflowOf(easel, failing, { onError: [alert.write()] });
    await runs.failure(await runs.start(workflow), "out of stock");
    assert.deepEqual(alert.values, ["Error: out of stock"]);
  });
});

describe("a run keeps its snapshot", () => {
  test("when the workflow and its custom block are edited", async () => {
    const inner = await customBlockOf(easel, [returns("input + ' old block'")]);
    const workflow = await workflowOf(easel, [gate(), returns("'old canvas'"), block(inner.type)]);
    const before = await runs.startUntil(workflow, "waiting");
    await rewrite(easel, inner, "return input + ' new block';");
    await editCanvas(easel, workflow, [update("jsrunner_1", { value: "return 'new canvas';" })]);
    const after = await runs.start(workflow);

    for (const run of [before, after]) await runs.answer(run);
    assert.equal(await runs.output(before), "old canvas old block");
    assert.equal(await runs.output(after), "new canvas new block");
  });

  test("when another version is promoted", async () => {
    const workflow = await workflowOf(easel, [gate(), returns("'first'")]);
    await publish(easel, workflow);
    const run = await runs.startUntil(workflow, "waiting", { env: "production" });
    await rewrite(easel, workflow, "return 'second';");
    await publish(easel, workflow);
    await runs.answer(run);
    assert.equal(await runs.output(run), "first");
  });
});

describe("start_run refuses", () => {
  const graph = graphOf([script("")]);
  const { target } = echo;
  const cycle = graphOf(
    [script(""), script("")],
    [
      [1, 2],
      [2, 1],
    ],
  );
  const invalid = (field) => ({ code: "invalid", field });
  const REFUSALS = [
    ["neither a target nor a graph", {}, "invalid", "target", "graph"],
    ["both a target and a graph", { target, graph }, "invalid", "target", "graph"],
    ["an unknown workflow", { target: { kind: "workflow", id: UNKNOWN_ID } }, "not_found"],
    ["an unknown flow", { target: { kind: "flow", id: UNKNOWN_ID } }, "not_found"],
    ["a route", { target: route.target }, invalid("target.kind"), "workflow", "flow"],
    ["an unknown environment", { target, env: "staging" }, invalid("env"), "production"],
    ["a negative wait", { target, waitSeconds: -1 }, invalid("waitSeconds")],
    [
      "a graph with a syntax error",
      { graph: graphOf([script("return (")]) },
      { ...invalid("value"), block: "n1" },
    ],
    ["a graph with a cycle", { graph: cycle }, "invalid", /cycle/i, "n1", "n2"],
    ["an unsaved graph in production", { graph, env: "production" }, invalid("env"), /production/],
  ];

  for (const [name, args, expected, ...parts] of REFUSALS) {
    test(name, async () => {
      const newest = async () => (await easel.call("list_runs")).items[0]?.id;
      const before = await newest();
      assertRefusal(await easel.refused("start_run", args), expected, ...parts);
      assert.equal(await newest(), before);
    });
  }

  test("a target that is switched off, or not promoted", async () => {
    const workflow = await workflowOf(easel, [script("")], { active: true, devActive: false });
    const refusal = (env) => easel.refused("start_run", { target: workflow.target, env });
    assertRefusal(await refusal("development"), "conflict", /active|switched off/i);
    assertRefusal(await refusal("production"), "conflict", /promote/i);

    await publish(easel, workflow);
    await easel.call("save_workflow", { workflowId: workflow.id, active: false });
    assertRefusal(await refusal("production"), "conflict", /active|switched off/i);
    assert.deepEqual(await runs.of(workflow), []);
  });
});

describe("an idempotency key", () => {
  test("gives one run to many calls at once, and to later ones", async () => {
    const effect = endpoint();
    const workflow = await workflowOf(easel, [effect.write()]);
    const start = () => runs.start(workflow, { idempotencyKey: "order 7", input: 7 });
    const [first, ...others] = await Promise.all(Array.from({ length: 20 }, start));
    for (const other of others) assert.equal(other.id, first.id);

    await runs.until(first, "succeeded");
    await crashServer(easel);
    const later = await start();
    assert.deepEqual([later.id, later.status, later.output], [first.id, "succeeded", 7]);
    assert.deepEqual(effect.values, [7]);
  });

  test("does not start a failed run again", async () => {
    const workflow = await workflowOf(easel, [throws("no")]);
    const failed = await runs.startUntil(workflow, "failed", { idempotencyKey: "once" });
    assert.equal((await runs.start(workflow, { idempotencyKey: "once" })).id, failed.id);
  });

  test("works for an unsaved graph", async () => {
    const args = { graph: graphOf([script("")]), idempotencyKey: "unsaved" };
    assert.equal((await runs.start({}, args)).id, (await runs.start({}, args)).id);
  });

  test("joins no run of another key, target or environment", async () => {
    const [one, other] = [await workflowOf(easel, []), await workflowOf(easel, [])];
    await publish(easel, one);
    const started = [
      await runs.start(one, { idempotencyKey: "a" }),
      await runs.start(one, { idempotencyKey: "A" }),
      await runs.start(one, { idempotencyKey: "a", env: "production" }),
      await runs.start(other, { idempotencyKey: "a" }),
      await runs.start(one),
      await runs.start(one),
    ];
    assert.equal(new Set(started.map(({ id }) => id)).size, started.length);
  });
});
