import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { block, respond, routeOf } from "../support/chains.js";
import { publish, startEasel } from "../support/index.js";
import { addIntegration, findIntegration } from "../support/project-values.js";
import { embeddedReader } from "../support/queue-readers.js";

const easel = await startEasel({ workers: 2, alone: true });

async function liveRoute(chain) {
  const route = await routeOf(easel, chain, { method: "POST" });
  await publish(easel, route);
  const answer = async (reply) => {
    assert.equal(reply.status, 200);
    return reply.json();
  };
  return {
    production: (json) => easel.fetch(route.path, { json }).then(answer),
    development: (json) => easel.fetchDev(route.path, { json }).then(answer),
  };
}

function counterOn(connection) {
  const data = { connection, operation: "incr", key: "js: return input" };
  return liveRoute([block("kv_operations", data), respond()]);
}

const count = await counterOn("cache");
const sendData = {
  connection: "events",
  destination: "js: return input",
  payload: { source: "raw", value: "m" },
};
const send = await liveRoute([block("queue_send", sendData, { success: [respond()] })]);
const manyAtOnce = (length, call) => Promise.all(Array.from({ length }, call));

test("a first start makes a database, a key-value store and a queue", async () => {
  const settings = { hasProdConfig: true, hasDevConfig: true, syncDev: false };
  for (const [name, group, variant] of [
    ["main", "database", "SQLite"],
    ["cache", "kv", "Embedded"],
    ["events", "queue", "Embedded"],
  ]) {
    const { id, ...listed } = await findIntegration(easel, name);
    assert.deepEqual(listed, { name, group, variant, ...settings });
    const tested = await easel.call("test_integration_connection", { integrationId: id });
    assert.deepEqual(tested, { success: true });
  }
});

test("all workers count on the same key, and lose no step", async () => {
  const counts = await manyAtOnce(100, () => count.production("shared"));
  assert.deepEqual(new Set(counts), new Set(counts.map((_, index) => index + 1)));
});

test("all workers append to the same stream", async () => {
  const receipts = await manyAtOnce(50, () => send.production("shared"));
  const stored = await (await embeddedReader(easel, "production"))("shared");
  const ids = (entries) => entries.map(({ id }) => id).sort();
  assert.equal(stored.length, 50);
  assert.deepEqual(ids(receipts), ids(stored));
});

test("each environment has its own data, and kv_get reads development's", async () => {
  await manyAtOnce(3, () => count.production("apart"));
  assert.equal(await count.development("apart"), 1);
  const { id } = await findIntegration(easel, "cache");
  const found = await easel.call("kv_get", { integrationId: id, key: "apart" }, easel.agentToken);
  assert.equal(found.value, "1");
  for (const env of ["development", "production"]) {
    assert.ok(existsSync(join(easel.data, "integrations", env, `${id}.db`)), env);
  }

  await send.development("apart");
  assert.deepEqual(await (await embeddedReader(easel, "production"))("apart"), []);
  assert.equal((await (await embeddedReader(easel, "development"))("apart")).length, 1);
});

test("a second store is separate, and keeps its data under a new name", async () => {
  const { id } = await addIntegration(easel, "kv", "Embedded", {});
  const second = await counterOn(id);
  await count.production("own");
  assert.equal(await second.production("own"), 1);
  await easel.call("save_integration", { integrationId: id, name: "renamed" });
  assert.equal(await second.production("own"), 2);
});

for (const end of ["stop", "kill"]) {
  test(`keys and messages are still there after a ${end}`, async () => {
    await count.production(end);
    await count.development(end);
    const first = await send.production(end);
    await easel[end]();
    await easel.restart();

    assert.deepEqual([await count.production(end), await count.development(end)], [2, 2]);
    const second = await send.production(end);
    const stored = await (await embeddedReader(easel, "production"))(end);
    assert.deepEqual(
      stored.map(({ id }) => id),
      [first.id, second.id],
    );
  });
}

test("another project has a cache of its own", async () => {
  const { id: firstCache } = await findIntegration(easel, "cache");
  await count.development("private");
  const { id: projectId } = await easel.call("create_project", { name: "second" });
  const callOn = async (connection) => {
    const get = block("kv_operations", {
      connection: "js: return input",
      operation: "get",
      key: "private",
    });
    const route = await routeOf(easel, [get, respond()], { projectId, method: "POST" });
    return easel.call("call_route", { routeId: route.id, body: JSON.stringify(connection) });
  };
  const byName = await callOn("cache");
  assert.deepEqual([byName.status, byName.body], [200, null]);
  assert.equal((await callOn(firstCache)).status, 500);
});
