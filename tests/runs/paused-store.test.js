// A route that gives up on a cluster's paused store starts no run behind its caller's back.

import assert from "node:assert/strict";
import { test } from "node:test";

import { respond, routeOf } from "../support/chains.js";
import { startCluster } from "../support/cluster.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish } from "../support/index.js";
import { range, Runs, starting, workflowOf } from "../support/runs.js";

test("the start of a route that timed out is dropped, or the reply names the run", async (t) => {
  const cluster = await startCluster({ nodes: 1 });
  t.after(() => cluster.stop());
  const [easel] = cluster.nodes;
  const runs = new Runs(easel);
  const workflow = await workflowOf(easel, [(await startEndpoints())().write()]);
  const chain = [starting(workflow, { useInput: true }), respond()];
  const route = await routeOf(easel, chain, { method: "POST", timeoutSeconds: 1 });
  for (const item of [workflow, route]) await publish(easel, item);

  async function post(json) {
    const reply = await easel.fetch(route.path, { json });
    return {
      status: reply.status,
      shown: JSON.stringify([...reply.headers]) + (await reply.text()),
    };
  }

  cluster.postgres.freeze();
  const replies = await Promise.all(range(11).map(post)).finally(() => cluster.postgres.thaw());
  for (const { status } of replies) assert.ok([503, 504].includes(status), `${status}`);

  // Starts are stored in order, so the earlier ones are settled once this one is accepted.
  await eventually(async () => assert.equal((await post("afterwards")).status, 200));
  const unnamed = [];
  for (const run of await runs.of(workflow)) {
    const input = await runs.output(run);
    if (input !== "afterwards" && !replies[input].shown.includes(run.id)) unnamed.push(input);
  }
  assert.deepEqual(unnamed, []);
});
