import assert from "node:assert/strict";
import { test } from "node:test";

import { startCluster } from "../support/cluster.js";
import { createScriptRoute } from "../support/index.js";
import { commit } from "../support/releases.js";

const ROUNDS = 150;

test("a gate that another node flips during a promotion lets nothing go live unapproved", async (t) => {
  const cluster = await startCluster({ nodes: 2 });
  t.after(() => cluster.stop());
  const [promoter, flipper] = cluster.nodes;
  const token = promoter.agentToken;
  const route = await createScriptRoute(promoter, 'return getConfig("FLAG");');
  const json = { ...route.target, versionId: (await commit(promoter, route)).versionId };

  // The gate fails while the key has only a devValue, and passes while there is no such key.
  let isDone = false;
  async function flip() {
    while (!isDone) {
      const { id } = await flipper.call("save_app_config", { keyName: "FLAG", devValue: 1 }, token);
      await flipper.call("delete_app_config", { appConfigId: id }, token);
    }
  }
  const flipping = flip();

  const outcomes = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    const reply = await promoter.fetchAdmin("/api/tools/promote_version", { json, token });
    outcomes.add((await reply.json()).status);
  }
  isDone = true;
  await flipping;

  assert.ok(outcomes.has("failed") && outcomes.has("awaiting_approval"), [...outcomes].join());
  assert.equal((await promoter.call("get_route", { routeId: route.id })).prodVersionNumber, null);
});
