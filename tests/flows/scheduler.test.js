import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  at,
  code,
  gate,
  gives,
  graphOf,
  keysRun,
  line,
  node,
  startFlowServer,
  stepOf,
  WITNESS,
} from "../support/flows.js";
import { startHeldMock } from "../support/held-mock.js";
import { createCustomBlock, eventually, script } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";

const { easel, flows } = await startFlowServer();

const asks = (mock, path) => node("httprequest", { url: mock.url + path });
const when = (js) => node("if", { conditions: [{ operator: "js", js: `return ${js};` }] });
const statusesOf = (run, ...keys) => keys.map((key) => stepOf(run, key).status);
const runningIn = ({ steps }) => steps.filter(({ status }) => status === "running");
const reaches = (run, key, status) =>
  eventually(async () => stepOf(await flows.get(run), key).status === status);

test("edges decide the order, whatever the positions and the order in the file", async () => {
  const run = await flows.run(graphOf([gives(1), gives(2), gives(3)], "n3 > n2", "n2 > n1"));
  assert.deepEqual(keysRun(run), ["n3", "n2", "n1"]);
});

test("of the nodes that are ready, the highest runs first", async () => {
  const nodes = [at(300, gives(1)), at(-50.5, gives(2)), at(20, gives(3)), at(0, gives(4))];
  const run = await flows.run(graphOf(nodes, "n3 > n4"), { parallelism: 1 });
  assert.deepEqual(keysRun(run), ["n2", "n3", "n4", "n1"]);
});

for (const [parallelism, width] of [
  [undefined, 4],
  [2, 2],
  [5, 5],
]) {
  test(`with parallelism ${parallelism ?? "unset"}, ${width} nodes run at a time`, async () => {
    const mock = await startHeldMock();
    const paths = Array.from({ length: width + 2 }, (_, index) => `/${index}`);
    const graph = graphOf(paths.map((path) => asks(mock, path)));
    const run = await flows.start(graph, { parallelism });

    for (const [released, path] of paths.entries()) {
      const started = Math.min(released + width, paths.length);
      await Promise.all(paths.slice(0, started).map(mock.arrival));
      await eventually(async () => runningIn(await flows.get(run)).length === started - released);
      assert.equal(mock.requests.length, started);
      (await mock.arrival(path)).release();
    }
    await flows.ended(run);
  });
}

test("a slow node holds up only what depends on it", async () => {
  const mock = await startHeldMock();
  const nodes = [asks(mock, "/slow"), gives(2), asks(mock, "/later"), gives("joined")];
  const run = await flows.start(graphOf(nodes, "n2 > n3", "n1 > n4", "n3 > n4"));
  (await mock.arrival("/later")).release();
  await reaches(run, "n3", "succeeded");
  assert.ok(!keysRun(await flows.get(run)).includes("n4"));

  (await mock.arrival("/slow")).release();
  assert.equal((await flows.ended(run)).output, "joined");
});

// The graph, and the input that its last node gets in a run whose input is "given".
const INPUTS = {
  "the run's input at a root": [line(WITNESS), "given"],
  "the output of its one predecessor": [line(gives("a"), gives([1]), WITNESS), [1]],
  "an object by key after several": [
    graphOf([gives("a"), gives(2), WITNESS], "n1 > n3", "n2 > n3"),
    { n1: "a", n2: 2 },
  ],
};

for (const [name, [graph, input]] of Object.entries(INPUTS)) {
  test(`a block's input is ${name}`, async () => {
    assert.deepEqual(await flows.output(graph, { input: "given" }), { input });
  });
}

test("a handle fans out, and several last nodes give an object by key", async () => {
  const nodes = [gives(2), code("return input + 1;"), code("return input * 5;")];
  assert.deepEqual(await flows.output(graphOf(nodes, "n1 > n2", "n1 > n3")), { n2: 3, n3: 10 });
});

test("a branch that is not taken is skipped to its end, and is no part of the output", async () => {
  const nodes = [when("input"), gives("yes"), gives("no"), WITNESS];
  const graph = graphOf(nodes, "n1.success > n2", "n1.failure > n3", "n3 > n4");
  const run = await flows.run(graph, { input: true });
  assert.deepEqual(statusesOf(run, "n2", "n3", "n4"), ["succeeded", "skipped", "skipped"]);
  assert.equal(run.output, "yes");
});

for (const [a, b] of [
  [true, true],
  [true, false],
  [false, true],
  [false, false],
]) {
  const status = a || b ? "succeeded" : "skipped";
  test(`after two ifs that are ${a} and ${b}, their one block is ${status} once`, async () => {
    const nodes = [when("input.a"), when("input.b"), gives("ran")];
    const graph = graphOf(nodes, "n1.success > n3", "n2.success > n3");
    const { steps } = await flows.run(graph, { input: { a, b } });
    assert.deepEqual(
      steps.filter(({ key }) => key === "n3").map((step) => step.status),
      [status],
    );
  });
}

test("both sides of an if may meet again", async () => {
  const nodes = [when("input"), gives("yes"), gives("no"), gives("after")];
  const graph = graphOf(nodes, "n1.success > n2", "n1.failure > n3", "n2 > n4", "n3 > n4");
  assert.deepEqual(keysRun(await flows.run(graph, { input: false })), ["n1", "n3", "n4"]);
});

test("after a failure no node starts, and those that run finish and are recorded", async () => {
  const mock = await startHeldMock();
  const nodes = [asks(mock, "/bad"), asks(mock, "/good"), gives(3), gives(4)];
  const started = await flows.start(graphOf(nodes, "n2 > n3"), { parallelism: 2 });
  const good = await mock.arrival("/good");
  (await mock.arrival("/bad")).release({}, 503);
  await reaches(started, "n1", "failed");
  assert.equal((await flows.get(started)).status, "running");

  good.release({ worth: "keeping" });
  const run = await flows.ended(started, "failed");
  assertMentions(run.error, "n1", "503");
  assert.deepEqual(keysRun(run), ["n1", "n2"]);
  assert.deepEqual(stepOf(run, "n2").result.data, { worth: "keeping" });

  const resumed = await flows.retry(run, "resume");
  await eventually(() => mock.requests.length === 3);
  (await mock.arrival("/bad")).release();
  assert.equal(stepOf(await flows.ended(resumed), "n2").kept, true);
  assert.equal(mock.requests.filter(({ path }) => path === "/good").length, 1);
});

test("a gate is not asked while another node runs", async () => {
  const mock = await startHeldMock();
  const nodes = [asks(mock, "/slow"), gives(2), gate("Go on?")];
  const run = await flows.start(graphOf(nodes, "n2 > n3"));
  const slow = await mock.arrival("/slow");
  await reaches(run, "n2", "succeeded");
  assert.deepEqual(await flows.approvalsOf(run), []);

  slow.release();
  await flows.decide(await flows.question(run));
  await flows.ended(run);
});

test("nothing starts while a gate waits, not even a node that does not depend on it", async () => {
  const { run, approval } = await flows.atGate(graphOf([gate("Go on?"), gives(2)]));
  assert.deepEqual(keysRun(run), ["n1"]);
  await flows.decide(approval);
  assert.deepEqual(keysRun(await flows.ended(run)), ["n1", "n2"]);
});

test("two gates that are ready are asked one at a time, the higher first", async () => {
  const run = await flows.start(graphOf([at(90, gate("Lower")), at(10, gate("Higher"))]));
  for (const message of ["Higher", "Lower"]) {
    const approval = await flows.question(run);
    assertMentions(approval.message, message);
    assert.equal((await flows.approvalsOf(run)).length, 1);
    await flows.decide(approval);
  }
  await flows.ended(run);
});

test("a cycle is refused, and named without the nodes that only lead to it", async () => {
  const nodes = [gives(1), gives(2), gives(3), gives(4)];
  const graph = graphOf(nodes, "n1 > n2", "n2 > n3", "n3 > n4", "n4 > n2");
  for (const refusal of [await flows.refused(graph), await easel.refused("start_run", { graph })]) {
    assertRefusal(refusal, "invalid", /cycle/i, "n2", "n3", "n4");
    assert.doesNotMatch(refusal.message, /n1/);
  }
});

test("database blocks and custom blocks work in a flow, loops within them too", async () => {
  const sum = await createCustomBlock(easel, {
    blocks: [
      script("total = 0; return input.map((row) => row.n);"),
      { type: "foreachloop", ref: "each", data: { values: [], useParam: true } },
      script("return total;"),
    ],
    ops: [
      {
        op: "add_block",
        ref: "body",
        ...script("total += input;"),
        connect_from: { from: "each.executor" },
      },
    ],
  });
  const js = "return await dbQuery('select 2 as n union all select 5');";
  const graph = line(node("db_native", { connection: "main", js }), node(sum.type));
  assert.equal(await flows.output(graph), 7);
});

for (const [type, params] of [
  ["entrypoint", {}],
  ["error_handler", {}],
  ["forloop", { start: 0, end: 2 }],
  ["foreachloop", { values: [1] }],
  ["while", { conditions: [] }],
  ["retry", {}],
  ["orchestrator", {}],
  ["db_transaction", { connection: "main" }],
  ["response", { httpCode: "200" }],
  ["httpgetheader", { name: "host" }],
  ["httpsetheader", { name: "x-a", value: "b" }],
]) {
  test(`${type} is refused in a flow`, async () => {
    assertRefusal(await flows.refused(node(type, params)), "invalid", "n1", type, /flow/i);
  });
}
