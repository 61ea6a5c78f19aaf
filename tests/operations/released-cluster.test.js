// The backup of a cluster of the release 4556600 opens whole, and its runs go on.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { after, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { sendJson, startMock } from "../support/index.js";
import { decide } from "../support/project-values.js";
import {
  assertLoopGoesOn,
  assertSameReplies,
  assertUpgradedRoutes,
  lapsingApprovals,
} from "../support/released-checks.js";
import { releasedCluster as released, startReleasedCluster } from "../support/released.js";
import { served } from "../support/releases.js";
import { Runs } from "../support/runs.js";

const cluster = await startReleasedCluster(2);
after(() => cluster.stop());
const [first, second] = cluster.nodes;

test("each tool gives the reply that the release did", () => assertSameReplies(first, released));

test("every node serves the live versions, with their settings, rows and keys", async () => {
  const signature = createHmac("sha256", "fixture-production-1").update("text").digest("hex");
  for (const node of cluster.nodes) {
    const get = (path) => served(node, { path });
    assert.equal(await get("/greetings/you"), "Hello, you!");
    assert.equal((await get("/settings")).signature, signature);
    const [{ name, details }] = await get("/products");
    assert.deepEqual([name, details], ["Thé", { sizes: [5, 9] }]);
    assert.equal((await get("/cache")).hits, "41");
    await assertUpgradedRoutes((path, options) => node.fetch(path, options));
  }
});

test("a run that waits inside a loop keeps what its scripts drew, and repeats nothing", async () => {
  const supplier = await startMock((_, response) => sendJson(response, { ticket: "new" }));
  await first.call("save_app_config", {
    appConfigId: released.config.supplier,
    value: supplier.url,
  });
  await assertLoopGoesOn(second, supplier, released);
});

test("runs at gates, and one behind them, come to their ends", async () => {
  const runs = new Runs(second);
  for (const [name, output] of [
    ["atGate", "first"],
    ["queued", "second"],
    ["inFlow", "Draft for May, sent"],
    ["fromQueue", { id: 1 }],
    ["census", { listed: 3, counted: 3 }],
    ["censusFlow", 3],
  ]) {
    const run = { id: released.runs[name] };
    await runs.answer(run);
    assert.deepEqual(await runs.output(run), output, name);
  }
});

test("a pending approval can be given, unless the upgrade has changed what it showed", async () => {
  const { status } = await decide(first, { approvalId: released.approvals.products });
  assert.equal(status, "approved");
  assert.deepEqual(await served(first, { path: "/products" }), [{ name: "Thé" }]);

  for (const approvalId of lapsingApprovals(released)) {
    const refusal = await first.refusal("decide_approval", { approvalId, decision: "approve" });
    assertMentions(refusal, "lapsed");
  }
});
