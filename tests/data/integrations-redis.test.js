// Redis as it is run in production: with replicas that take over, as a Cluster, and with users.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { redisQueue } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, routeOf } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, startEasel } from "../support/index.js";
import { addIntegration } from "../support/project-values.js";
import { workflowOf } from "../support/runs.js";
import { startAlias, startRedis, startRedisCluster, startRedisPair } from "../support/services.js";

const HOST = "127.0.0.1";
// As hosted servers have it. This takes away INFO and ROLE, among others.
const USUAL_RIGHTS = ["~*", "+@all", "-@dangerous"];

const [easel, redis] = await Promise.all([startEasel(), startRedis()]);
const { output } = chainRunner(easel);
const endpoint = await startEndpoints();

const tryOut = (config, group = "kv") =>
  easel.call("test_integration_connection", { group, variant: "Redis", config });

async function rawOutput(config, js) {
  const { id } = await addIntegration(easel, "kv", "Redis", config);
  return output([block("kv_raw", { connection: id, js })]);
}

/** After `failOver`, `config` leads to the former replica. The old primary closes nothing. */
async function startWithFailover() {
  const { primary, replica } = await startRedisPair();
  const alias = await startAlias(primary);
  async function failOver() {
    const offsetOf = async (server) =>
      /master_repl_offset:(\d+)/.exec(await server.command("INFO", "replication"))[1];
    await eventually(async () => (await offsetOf(primary)) === (await offsetOf(replica)));
    await replica.command("REPLICAOF", "NO", "ONE");
    alias.pointAt(replica);
    await primary.command("REPLICAOF", HOST, replica.port);
  }
  return { primary, replica, failOver, config: { host: alias.host, port: alias.port } };
}

describe("after a failover", { concurrency: true }, () => {
  const raw = (js) => (connection) => [block("kv_raw", { connection, js }), respond()];
  const WRITES = {
    "a command": ["kv", raw("return kv.incr('written');"), "GET"],
    "a Lua script": [
      "kv",
      raw(`return kv.eval("return redis.call('INCR', 'written')", 0);`),
      "GET",
    ],
    "a send": [
      "queue",
      (connection) => [
        block("queue_send", { connection, destination: "written" }, { success: [respond()] }),
      ],
      "XLEN",
    ],
  };

  for (const [name, [group, chainOn, counting]] of Object.entries(WRITES)) {
    test(`${name} reaches the new primary, at the latest when it is tried again`, async () => {
      const { replica, failOver, config } = await startWithFailover();
      const route = await routeOf(
        easel,
        chainOn((await addIntegration(easel, group, "Redis", config)).id),
      );
      const write = async () => (await easel.fetchDev(route.path)).status;
      // At once, so that several connections are left over.
      const before = await Promise.all([write(), write(), write(), write()]);

      await failOver();
      const first = await write();
      const later = [await write(), await write(), await write()];
      assert.deepEqual(later, [200, 200, 200]);
      const confirmed = [...before, first, ...later].filter((status) => status === 200);
      assert.equal(await replica.command(counting, "written"), String(confirmed.length));
    });
  }

  test("a trigger that was waiting for a message stays on, and reads from the new one", async () => {
    const { primary, replica, failOver, config } = await startWithFailover();
    const [queue, effect] = [await redisQueue(easel, primary, { config }), endpoint()];
    const trigger = await queue.listen(await workflowOf(easel, [effect.write("input.id")]));
    await eventually(async () =>
      /blocked_clients:1/.test(await primary.command("INFO", "clients")),
    );

    await failOver();
    await replica.command("XADD", queue.stream, "*", "id", "after");
    await effect.reached().finally(async () => {
      const { devActive, disabledReason } = await easel.call("get_trigger", trigger);
      assert.ok(devActive, disabledReason);
    });
    assert.deepEqual(effect.values, ["after"]);
  });
});

describe("the connection test", { concurrency: true }, () => {
  /** Gives the settings of the server's default user, and of one with fewer rights. */
  async function usersOf(server) {
    await server.command("ACL", "SETUSER", "app", "on", ">secret", ...USUAL_RIGHTS);
    return [server.config, { ...server.config, username: "app", password: "secret" }];
  }

  async function assertFails(server, cause) {
    for (const config of await usersOf(server)) {
      for (const group of ["kv", "queue"]) {
        const { success, error } = await tryOut(config, group);
        assert.equal(success, false, JSON.stringify(config));
        assertMentions(error, cause);
      }
    }
  }

  test("fails on a replica, and passes on its primary without writing to it", async () => {
    const { primary, replica } = await startRedisPair();
    await assertFails(replica, /replica/i);
    for (const config of await usersOf(primary)) {
      assert.deepEqual(await tryOut(config), { success: true });
    }
    assert.equal(await primary.command("DBSIZE"), "0");
  });

  test("fails on a Redis Cluster, by name", async () => {
    await assertFails(await startRedisCluster(), "Cluster");
  });
});

describe("users", { concurrency: true }, () => {
  const loginsOf = (username) => [
    { url: `redis://${encodeURIComponent(username)}@${HOST}:${redis.port}` },
    { url: `redis://${encodeURIComponent(username)}:@${HOST}:${redis.port}/1` },
    { ...redis.config, username },
    { ...redis.config, username, password: "" },
  ];

  test("one with no password is that user, with no more than its rights", async () => {
    await redis.command("ACL", "SETUSER", "read@only", "on", "nopass", "~*", "+@all", "-@write");
    const js = "return [await kv.acl('whoami'), await kv.set('k', 1).catch((e) => e.message)];";
    for (const config of loginsOf("read@only")) {
      const [user, refusal] = await rawOutput(config, js);
      assert.equal(user, "read@only");
      assertMentions(refusal, "NOPERM");
    }
  });

  test("one that is unknown, or lacks its password, does not become the default user", async () => {
    await redis.command("ACL", "SETUSER", "guarded", "on", ">secret", ...USUAL_RIGHTS);
    for (const config of ["nobody", "guarded"].flatMap(loginsOf)) {
      const { success, error } = await tryOut(config);
      assert.equal(success, false, JSON.stringify(config));
      assertMentions(error, "WRONGPASS");
    }
  });

  test("the default user may be named, with no password", async () => {
    for (const config of loginsOf("default")) {
      assert.deepEqual(await tryOut(config), { success: true });
    }
  });
});
