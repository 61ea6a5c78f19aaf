import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import {
  code,
  gate,
  gives,
  graphOf,
  line,
  node,
  readText,
  startFlowServer,
} from "../support/flows.js";
import { createRoute, createWorkflow, editCanvas, publish } from "../support/index.js";

const { easel, flows, agents, home } = await startFlowServer();

const inlines = ({ id }) => node("pipeline", { pipeline_id: id });
const redraw = (flow, key, value) => editCanvas(easel, flow, [update(key, gives(value).params)]);

test("a saved flow runs within the run, on the node's input, and gives its output", async () => {
  const inner = await flows.save(line(code("return input + 1;"), code("return input * 10;")));
  const run = await flows.run(line(gives(2), inlines(inner), code("return `got ${input}`;")));
  assert.equal(run.output, "got 30");
  assert.deepEqual(
    run.steps.filter(({ path }) => path).map(({ result }) => result),
    [3, 30],
  );
  assert.deepEqual((await easel.call("list_runs", { target: inner.target })).items, []);
});

test("each flow's templates name its own nodes", async () => {
  const writes = (path) => node("writefile", { path, content: "{{n1}}" });
  const inner = await flows.save(line(gives("inner"), writes("inner.txt")));
  await flows.run(line(gives("outer"), inlines(inner), writes("outer.txt")));
  assert.deepEqual([readText(home, "inner.txt"), readText(home, "outer.txt")], ["inner", "outer"]);
});

test("a flow may be inlined twice, and may inline another", async () => {
  const double = await flows.save(code("return input * 2;"));
  const twice = await flows.save(line(inlines(double), inlines(double)));
  const graph = graphOf([gives(1), inlines(twice), inlines(double)], "n1 > n2", "n1 > n3");
  assert.deepEqual(await flows.output(graph), { n2: 4, n3: 2 });
});

test("the inlined flow is part of the snapshot", async () => {
  const inner = await flows.save(gives("old"));
  const { run, approval } = await flows.atGate(line(gate("Go?"), inlines(inner)));
  await redraw(inner, "n1", "new");
  await flows.decide(approval);
  assert.equal((await flows.ended(run)).output, "old");

  for (const [mode, output] of [
    ["original", "old"],
    ["current", "new"],
  ]) {
    const again = await flows.retry(run, mode);
    await flows.decide(await flows.question(again));
    assert.equal((await flows.ended(again)).output, output);
  }
});

test("a gate in an inlined flow holds the run, and nothing before it repeats", async () => {
  const calls = agents.expect("A draft");
  const inner = await flows.save(line(node("claude", { prompt: "Draft" }), gate("Send {{n1}}?")));
  const { run, approval } = await flows.atGate(line(inlines(inner), gives("after")));
  assertMentions(approval.message, "Send A draft?");
  await flows.decide(approval);
  assert.equal((await flows.ended(run)).output, "after");
  assert.equal(calls.length, 1);
});

test("a failure inside fails the run with its cause", async () => {
  const inner = await flows.save(code("throw new Error('deep trouble');"));
  assertMentions((await flows.failed(line(gives(1), inlines(inner)))).error, "n2", "deep trouble");
});

test("production inlines the promoted version, not the draft", async () => {
  const inner = await flows.save(gives("promoted"));
  await publish(easel, inner);
  const outer = await flows.save(inlines(inner));
  await publish(easel, outer);
  await redraw(inner, "n1", "draft");
  assert.equal(await flows.output(outer, { env: "production" }), "promoted");
});

test("an id that names no flow is an error", async () => {
  const workflow = await createWorkflow(easel);
  for (const id of ["nightly", workflow.id]) {
    assertMentions(await flows.complaint(inlines({ id })), "n1", id);
  }
});

test("flows that inline each other are an error", async () => {
  const a = await flows.save(gives(1));
  const b = await flows.save(inlines(a));
  const error = await flows.complaint(inlines(b), { flowId: a.id, name: a.name });
  assertMentions(error, /cycle|itself|depth/i);
});

for (const [kind, create] of [
  ["workflow", createWorkflow],
  ["route", createRoute],
]) {
  test(`pipeline is refused on a ${kind}`, async () => {
    const blocks = [{ type: "pipeline", data: inlines(await flows.save(gives(1))).params }];
    await assert.rejects(create(easel, { blocks }), /answered 4.*pipeline.*flow/);
  });
}
