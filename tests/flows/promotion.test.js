import assert from "node:assert/strict";
import { test } from "node:test";

import { move, update } from "../support/canvas-ops.js";
import { gate, gives, graphOf, keysRun, line, node, startFlowServer } from "../support/flows.js";
import { createCustomBlock, editCanvas, publish, script } from "../support/index.js";
import { ask, decide } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { commit, promote } from "../support/releases.js";

const { easel, flows } = await startFlowServer();

const PRODUCTION = { env: "production" };

const redraw = (flow, key, value) => editCanvas(easel, flow, [update(key, gives(value).params)]);
const refusedStart = ({ target }, env) => easel.refused("start_run", { target, env });

async function liveFlow(what = gives("old"), fields = {}) {
  const flow = await flows.save(what, fields);
  return { ...flow, first: await publish(easel, flow) };
}

test("production runs a flow only once it is promoted and switched on", async () => {
  const flow = await flows.save(gives("old"), { active: true });
  assertRefusal(await refusedStart(flow, "production"), "conflict", /promote/i);
  await publish(easel, flow);
  const run = await flows.run(flow, PRODUCTION);
  assert.deepEqual([run.output, run.env], ["old", "production"]);

  await easel.call("save_flow", { flowId: flow.id, active: false });
  assertRefusal(await refusedStart(flow, "production"), "conflict", /active|switched/i);
  assert.equal(await flows.output(flow), "old");
});

test("development runs no flow that is switched off there", async () => {
  const flow = await flows.save(gives(1), { devActive: false });
  assertRefusal(await refusedStart(flow, "development"), "conflict", /devActive|switched/i);
});

test("an unsaved graph never runs in production", async () => {
  const args = { graph: line(gives(1)), ...PRODUCTION };
  assertInvalid(await easel.refused("start_run", args), "env", /production/i);
});

test("a draft changes development alone, until it is promoted; a rollback undoes that", async () => {
  const flow = await liveFlow();
  await redraw(flow, "n1", "new");
  const state = await easel.call("get_flow", { flowId: flow.id });
  assert.deepEqual([state.prodVersionNumber, state.uncommitted], [1, true]);
  assert.deepEqual(
    [await flows.output(flow), await flows.output(flow, PRODUCTION)],
    ["new", "old"],
  );

  await publish(easel, flow);
  assert.equal(await flows.output(flow, PRODUCTION), "new");
  await easel.call("rollback_version", { ...flow.target, versionId: flow.first.versionId });
  assert.equal(await flows.output(flow, PRODUCTION), "old");
});

test("a version holds the positions that order its nodes", async () => {
  const flow = await liveFlow(graphOf([gives(1), gives(2)]), { parallelism: 1 });
  await editCanvas(easel, flow, [move("n2", 0, -100)]);
  assert.deepEqual(keysRun(await flows.run(flow, PRODUCTION)), ["n1", "n2"]);
  await publish(easel, flow);
  assert.deepEqual(keysRun(await flows.run(flow, PRODUCTION)), ["n2", "n1"]);
});

test("a version holds clip, so that a draft's setting does not reach production", async () => {
  const flow = await liveFlow(gives("x".repeat(5000)));
  await easel.call("save_flow", { flowId: flow.id, clip: false });
  assert.equal((await flows.run(flow, PRODUCTION)).steps[0].truncated, true);
});

test("a run at a gate ends on the version with which it started", async () => {
  const flow = await liveFlow(line(gate("Go?"), gives("old")));
  const { run, approval } = await flows.atGate(flow, PRODUCTION);
  await redraw(flow, "n2", "new");
  await publish(easel, flow);
  await flows.decide(approval);
  assert.equal((await flows.ended(run)).output, "old");
});

test("a creator's promotion waits for a person", async () => {
  const flow = await liveFlow();
  await redraw(flow, "n1", "new");
  const { versionId } = await commit(easel, flow, "Say new", easel.agentToken);
  const request = await ask(easel, "promote_version", { ...flow.target, versionId });
  assert.equal(await flows.output(flow, PRODUCTION), "old");
  await decide(easel, request);
  assert.equal(await flows.output(flow, PRODUCTION), "new");
});

for (const [name, tool, args] of [
  ["switching off", "save_flow", { active: false }],
  ["deleting", "delete_flow", {}],
]) {
  test(`a creator's ${name} of a promoted flow waits for a person`, async () => {
    const flow = await liveFlow();
    const request = await ask(easel, tool, { flowId: flow.id, ...args });
    assert.equal(await flows.output(flow, PRODUCTION), "old");
    await decide(easel, request);
    await refusedStart(flow, "production");
  });
}

test("a flow goes live only after the custom block that it uses", async () => {
  const block = await createCustomBlock(easel, { blocks: [script("return 'inner';")] });
  const flow = await flows.save(node(block.type), { active: true });
  const version = await commit(easel, flow);
  const { status, failed } = await promote(easel, flow, version);
  assert.deepEqual([status, failed.map((each) => each.gate)], ["failed", ["custom_blocks"]]);

  await publish(easel, block);
  assert.equal((await promote(easel, flow, version)).status, "live");
  assert.equal(await flows.output(flow, PRODUCTION), "inner");
});

test("a flow with a half-filled node cannot be promoted", async () => {
  const flow = await liveFlow();
  await editCanvas(easel, flow, [update("n1", { value: "return (;" })], { validate: false });
  const { status, failed } = await promote(easel, flow, await commit(easel, flow));
  assert.deepEqual([status, failed[0].gate], ["failed", "compile"]);
  assert.equal(await flows.output(flow, PRODUCTION), "old");
});
