// Runs that need a certain node.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, returns } from "../support/chains.js";
import { readNodeName, startMarkedCluster } from "../support/cluster-nodes.js";
import { publish, startEasel } from "../support/index.js";
import { flowOf, gate, Runs, workflowOf } from "../support/runs.js";

const cluster = await startMarkedCluster({ nodes: 2 });
after(() => cluster.stop());
const [one] = cluster.nodes;
const runs = new Runs(one);

const WHERE = readNodeName();
const inlines = ({ id }) => block("pipeline", { pipeline_id: id });

/** The nodes on which several runs of an item, all started at once, gave their output. */
async function placesOf(item, args) {
  const started = await Promise.all(Array.from({ length: 8 }, () => runs.start(item, args)));
  return [...new Set(await Promise.all(started.map((run) => runs.output(run))))];
}

for (const [kind, make] of Object.entries({ workflow: workflowOf, flow: flowOf })) {
  test(`a ${kind} with a label runs only on such a node, whatever the letter case`, async () => {
    assert.deepEqual(await placesOf(await make(one, [WHERE], { nodeLabel: "NODE2" })), ["node2"]);
  });
}

test("a run goes back to such a node after a gate", async () => {
  const workflow = await workflowOf(one, [gate(), WHERE], { nodeLabel: "node2" });
  for (let round = 0; round < 4; round += 1) {
    const run = await runs.startUntil(workflow, "waiting");
    await runs.answer(run);
    assert.equal(await runs.output(run), "node2");
  }
});

test("production keeps the label of its version", async () => {
  const workflow = await workflowOf(one, [WHERE], { nodeLabel: "node2" });
  await publish(one, workflow);
  await one.call("save_workflow", { workflowId: workflow.id, nodeLabel: "node1" });
  assert.deepEqual(await placesOf(workflow, { env: "production" }), ["node2"]);
  assert.deepEqual(await placesOf(workflow), ["node1"]);
});

test("an inlined flow passes its label on, and two different ones are refused", async () => {
  const inner = await flowOf(one, [WHERE], { nodeLabel: "node2" });
  assert.deepEqual(await placesOf(await flowOf(one, [inlines(inner), WHERE])), ["node2"]);

  const torn = async () => runs.start(await flowOf(one, [inlines(inner)], { nodeLabel: "node1" }));
  await assert.rejects(torn, /answered 4.*(node1.*node2|node2.*node1)/);
});

test("a label that no node could have is refused", async () => {
  for (const nodeLabel of ["two words", "a.b", "x".repeat(65)]) {
    assertMentions(await one.refusal("save_workflow", { name: "odd", nodeLabel }), "nodeLabel");
  }
});

test("a run stays queued, with a warning, until a node with its label joins", async () => {
  const shell = block("shell", { cmd: 'printf %s "$CARD"' });
  const run = await runs.start(await flowOf(one, [shell], { nodeLabel: "gpu" }));
  assertMentions(run.warning, "gpu");
  const plain = await runs.start(await workflowOf(one, [WHERE]));
  assert.equal(plain.warning, undefined);
  await runs.until(plain, "succeeded");
  assert.equal((await runs.get(run)).status, "queued");

  await cluster.addNode({ clusterSettings: { labels: ["GPU"] }, env: { CARD: "the big one" } });
  assertMentions(await runs.output(run), "the big one");
});

test("a run whose label no node has holds up none that need another", async () => {
  const workflow = await workflowOf(one, [WHERE], { nodeLabel: "ndoe2", concurrency: 1 });
  const stuck = await runs.start(workflow);
  await one.call("save_workflow", { workflowId: workflow.id, nodeLabel: "node2" });
  assert.equal(await runs.output(await runs.start(workflow)), "node2");
  assert.equal((await runs.get(stuck)).status, "queued");
});

test("a single server ignores a label", async (t) => {
  const single = await startEasel({ alone: true });
  t.after(() => single.stop());
  const workflow = await workflowOf(single, [returns("'here'")], { nodeLabel: "gpu" });
  const run = await new Runs(single).start(workflow, { waitSeconds: 25 });
  assert.deepEqual([run.output, run.warning], ["here", undefined]);
});
