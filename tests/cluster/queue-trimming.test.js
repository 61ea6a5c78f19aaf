// A cluster's built-in queue is a JetStream stream, which `maxLen` trims.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { block, chainRunner } from "../support/chains.js";
import { startCluster } from "../support/cluster.js";
import { askJetStream, natsConsumers, natsStreamLength } from "../support/queue-readers.js";
import { addTrigger, gate, Runs, workflowOf } from "../support/runs.js";

const cluster = await startCluster({ nodes: 1 });
after(() => cluster.stop());
const { nats, nodes } = cluster;
const [easel] = nodes;
const { run } = chainRunner(easel);

async function send(destination, maxLen) {
  const data = { connection: "events", destination, options: { maxLen } };
  assert.equal((await run([block("queue_send", data)])).status, 200);
}

test("trimming leaves a message in hand unacknowledged, so that a crash cannot lose it", async () => {
  const runs = new Runs(easel);
  const workflow = await workflowOf(easel, [gate()]);
  await addTrigger(easel, workflow, { type: "embedded", source: { stream: "orders" } });
  await send("orders", 5);
  await runs.until(await runs.firstOf(workflow), "waiting");
  await Promise.all(Array.from({ length: 8 }, () => send("others", 3)));
  await send("orders", 5);

  const { streams } = await askJetStream(nats, "STREAM.NAMES");
  const stream = streams.find((name) => name.endsWith("_dev"));
  const [consumer] = await natsConsumers(nats, stream);
  assert.equal(consumer.num_ack_pending, 1);
  assert.equal(await natsStreamLength(nats, stream), 2 + 3);
});
