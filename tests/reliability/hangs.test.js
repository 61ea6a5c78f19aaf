// A database or a broker that hangs: its connections stay open, and nothing answers.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { block, respond, routeOf } from "../support/chains.js";
import { times } from "../support/crowd.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { addIntegration } from "../support/project-values.js";
import { startProxy } from "../support/proxy.js";
import { createNatsStream, natsStreamLength } from "../support/queue-readers.js";
import { watchProcesses } from "../support/resources.js";
import { addTrigger, workflowOf } from "../support/runs.js";
import { startNats, startPostgres, startRedis } from "../support/services.js";

const TIMEOUT_MS = 1000;
// More than a pool has connections.
const CALLERS = 12;
// A trigger's reader tries each of its dead connections in turn.
const READER_RECOVERY_MS_MAX = 60_000;

const endpoint = await startEndpoints();

const sending = (connection) => [
  block("queue_send", { connection, destination: "load" }, { success: [respond()] }),
];

// How to start each server, reach it at a port, write to it, and count what it holds.
const USES = {
  PostgreSQL: {
    async start() {
      const postgres = await startPostgres();
      await postgres.sql("CREATE TABLE load (id SERIAL)");
      return postgres;
    },
    integration: ({ config }, port) => [
      "database",
      "PostgreSQL",
      { ...config, port, queryTimeoutMs: TIMEOUT_MS },
    ],
    chain: (connection) => [
      block("db_native", { connection, js: 'return dbQuery("INSERT INTO load DEFAULT VALUES");' }),
      respond(),
    ],
    count: (postgres) => postgres.sql("SELECT count(*) FROM load"),
  },
  "Redis as a store": {
    start: startRedis,
    integration: ({ config }, port) => ["kv", "Redis", { ...config, port }],
    chain: (connection) => [
      block("kv_operations", { connection, operation: "incr", key: "load" }),
      respond(),
    ],
    count: (redis) => redis.command("GET", "load"),
  },
  "Redis as a queue": {
    start: startRedis,
    integration: ({ config }, port) => [
      "queue",
      "Redis",
      { ...config, port, sendTimeoutMs: TIMEOUT_MS },
    ],
    chain: sending,
    count: (redis) => redis.command("XLEN", "load"),
    trigger: "redis",
    isSettled: async (redis) =>
      /^pending\n0$/m.test(await redis.command("XINFO", "GROUPS", "load")),
  },
  NATS: {
    async start() {
      const nats = await startNats();
      await createNatsStream(nats, "load");
      return nats;
    },
    integration: (_, port) => [
      "queue",
      "NATS",
      { servers: `nats://127.0.0.1:${port}`, sendTimeoutMs: TIMEOUT_MS },
    ],
    chain: sending,
    count: (nats) => natsStreamLength(nats, "load"),
    trigger: "nats",
  },
};

const HANGS = {
  "is frozen": async (server) => ({
    port: server.port,
    begin: () => server.freeze(),
    end: () => server.thaw(),
  }),
  async "is behind a network that drops its connections' packets"(server) {
    const { port, goSilent, mend } = await startProxy(server.port);
    return { port, begin: goSilent, end: mend };
  },
};

describe("a server that hangs", { concurrency: true }, () => {
  for (const [name, use] of Object.entries(USES)) {
    for (const [how, prepareHang] of Object.entries(HANGS)) {
      test(`while ${name} ${how}, only its callers fail, and they recover unaided`, async (t) => {
        const [easel, server] = await Promise.all([startEasel(), use.start()]);
        t.after(() => easel.stop());
        const hang = await prepareHang(server);
        const { id } = await addIntegration(easel, ...use.integration(server, hang.port));
        const route = await routeOf(easel, use.chain(id), { timeoutSeconds: 2 });
        await publish(easel, route);
        const bystander = await liveScript(easel, "return 'up';");
        const effect = endpoint();
        if (use.trigger) {
          // What was handed to a connection that went silent comes again after claimIdleMs.
          const source = { stream: "load", fromBeginning: true, claimIdleMs: TIMEOUT_MS };
          const fields = { type: use.trigger, integrationId: id, source };
          await addTrigger(easel, await workflowOf(easel, [effect.write()]), fields);
        }

        let acknowledged = 0;
        async function call() {
          const reply = await easel.fetch(route.path);
          await reply.text();
          acknowledged += reply.ok ? 1 : 0;
          return reply.status;
        }
        const callTogether = () => Promise.all(times(CALLERS, call));
        const allSucceed = () =>
          eventually(async () => (await callTogether()).every((status) => status === 200));
        await allSucceed();
        if (use.trigger) await effect.reached(acknowledged);
        // An acknowledgement that the hang catches would be given up only after kv_wait_max.
        if (use.isSettled) await eventually(() => use.isSettled(server));
        const assertUnharmed = watchProcesses(easel);

        hang.begin();
        const hung = callTogether();
        assert.equal((await easel.fetch(bystander.path)).status, 200);
        await easel.call("list_runs");
        for (const status of await hung) assert.ok([500, 504].includes(status), `${status}`);

        hang.end();
        await allSucceed();
        const stored = Number(await use.count(server));
        assert.ok(stored >= acknowledged, `${stored} of ${acknowledged} writes are there`);
        if (use.trigger)
          await eventually(() => effect.count >= stored, { timeoutMs: READER_RECOVERY_MS_MAX });
        assertUnharmed();
      });
    }
  }
});
