// A saved URL whose connection fails: the cause is told, and the URL's password shows nowhere.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { block, routeOf } from "../support/chains.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { addIntegration, assertHides, filesHolding } from "../support/project-values.js";
import { Runs, workflowOf } from "../support/runs.js";
import { startNats, startPostgres, startRedis } from "../support/services.js";

// It is in no app config, so only the URL makes it a secret.
const SECRET = "canary/9+x";
const ACCOUNT = `easel:${encodeURIComponent(SECRET)}`;

const [easel, postgres, redis, nats, stopped] = await Promise.all([
  startEasel(),
  startPostgres(),
  startRedis({ password: "another-password" }),
  startNats({ token: "another-token" }),
  startRedis(),
]);
// Its port is closed from now on, and no other test can take it.
await stopped.stop();
after(() => Promise.all([easel, postgres, redis, nats].map((server) => server.stop())));
const runs = new Runs(easel);

const KINDS = [
  {
    group: "database",
    variant: "PostgreSQL",
    server: postgres,
    configAt: (port) => ({
      source: "url",
      url: `postgres://${ACCOUNT}@127.0.0.1:${port}/postgres`,
    }),
    use: (connection) => block("db_native", { connection, js: "return dbQuery('SELECT 1');" }),
    refusal: /password authentication failed/,
    absence: /connection refused/i,
  },
  {
    group: "kv",
    variant: "Redis",
    server: redis,
    configAt: (port) => ({ source: "url", url: `redis://${ACCOUNT}@127.0.0.1:${port}` }),
    use: (connection) => block("kv_operations", { connection, operation: "get", key: "note" }),
    refusal: /WRONGPASS/,
    absence: /connection refused/i,
  },
  {
    group: "queue",
    variant: "NATS",
    server: nats,
    configAt: (port) => ({ servers: `nats://${ACCOUNT}@127.0.0.1:${port}` }),
    use: (connection) => block("queue_send", { connection, destination: "orders" }),
    refusal: /authorization/i,
    absence: /no server available/i,
  },
];

function assertTellsOnly(cause, value) {
  assert.match(JSON.stringify(value), cause);
  assertHides(value, SECRET);
}

async function checkTools(integrationId, cause) {
  const tried = await easel.call("test_integration_connection", { integrationId });
  assert.equal(tried.success, false);
  assertTellsOnly(cause, tried);
  assertHides(await easel.call("list_integrations"), SECRET);
  for (const env of ["development", "production"]) {
    assertHides(await easel.call("get_integration", { integrationId, env }), SECRET);
  }
}

async function checkRoute(step, cause) {
  const route = await routeOf(easel, [step]);
  assertTellsOnly(cause, await easel.call("call_route", { routeId: route.id }));
  await publish(easel, route);
  const reply = await easel.fetch(route.path, { method: route.method });
  assert.equal(reply.status, 500);
  assertHides(await reply.text(), SECRET);
}

async function checkHistory(step, cause) {
  const workflow = await workflowOf(easel, [step]);
  await publish(easel, workflow);
  for (const env of ["development", "production"]) {
    const run = await runs.startUntil(workflow, "failed", { env });
    assertTellsOnly(cause, run);
    for (const file of ["steps.json", "flow_snapshot.json"]) {
      const path = `/api/runs/${run.id}/${file}`;
      const reply = await easel.fetchAdmin(path, { token: easel.adminToken });
      assert.equal(reply.status, 200);
      assertHides(await reply.text(), SECRET);
    }
    await eventually(() => easel.log.includes(run.id));
    assertHides(await easel.call("get_system_logs", { env }), SECRET);
  }
  assertHides(await runs.of(workflow), SECRET);
}

for (const { group, variant, server, configAt, use, refusal, absence } of KINDS) {
  describe(`the password in a ${variant} URL shows in no error, history, tool, log or file`, () => {
    for (const [failure, port, cause] of [
      ["the server refuses it", server.port, refusal],
      ["the port is closed", stopped.port, absence],
    ]) {
      test(`when ${failure}`, async () => {
        const { id } = await addIntegration(easel, group, variant, configAt(port));
        await checkTools(id, cause);
        await checkRoute(use(id), cause);
        await checkHistory(use(id), cause);
        assertHides(easel.log + easel.stdout, SECRET);
        assert.deepEqual(filesHolding(easel, SECRET), []);
      });
    }
  });
}
