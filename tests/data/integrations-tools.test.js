import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, remove } from "../support/canvas-ops.js";
import { block, chainRunner, respond, routeOf } from "../support/chains.js";
import { createCustomBlock, editCanvas, publish, startEasel } from "../support/index.js";
import {
  addConfig,
  addIntegration,
  addSecret,
  findIntegration,
} from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { drafted, served } from "../support/releases.js";
import { startNats, startRedis } from "../support/services.js";

const PASSWORD = "p@ss/w:rd #é";
const [easel, redis, nats] = await Promise.all([
  startEasel(),
  startRedis({ password: PASSWORD }),
  startNats({ token: "nats-test-token" }),
]);
const { failure } = chainRunner(easel);

// Each of the first Redis databases holds its own name, which shows where a route is connected.
for (const database of [0, 1, 2]) {
  const lua = "redis.call('SELECT', ARGV[1]); redis.call('SET', 'where', 'db' .. ARGV[1])";
  await redis.command("EVAL", lua, 0, database);
}
const onDatabase = (database) => ({ ...redis.config, database: String(database) });
const where = (connection) =>
  block("kv_operations", { connection, operation: "get", key: "where" });
const addRedis = (config, fields) => addIntegration(easel, "kv", "Redis", config, fields);
const change = ({ id }, fields) => easel.call("save_integration", { integrationId: id, ...fields });
const read = ({ id }, env) => easel.call("get_integration", { integrationId: id, env });
const tryOut = (args) => easel.call("test_integration_connection", args);
const bothAnswers = async (route) => [await drafted(easel, route), await served(easel, route)];

async function liveRouteOn(connection) {
  const route = await routeOf(easel, [where(connection), respond()]);
  await publish(easel, route);
  return route;
}

test("an integration is listed, read back, changed and deleted", async () => {
  const saved = await addRedis(onDatabase(1), { name: "Sessions é", devConfig: onDatabase(2) });
  const listed = {
    ...saved,
    group: "kv",
    variant: "Redis",
    hasProdConfig: true,
    hasDevConfig: true,
    syncDev: false,
  };
  assert.deepEqual(await findIntegration(easel, saved.name), listed);
  const development = await read(saved);
  assert.deepEqual([development.devConfig.database, development.config], ["2", undefined]);

  await change(saved, { name: "Logins" });
  const { name, config } = await read(saved, "production");
  assert.deepEqual([name, config.database, config.port], ["Logins", "1", redis.port]);

  const target = { integrationId: saved.id };
  assert.deepEqual(await easel.call("delete_integration", target), { deleted: saved.id });
  assertRefusal(await easel.refused("get_integration", target), "not_found");
});

test("each environment uses its own settings, and a change applies at once", async () => {
  const saved = await addRedis(onDatabase(1), { devConfig: onDatabase(2) });
  const route = await liveRouteOn(saved.name);
  assert.deepEqual(await bothAnswers(route), ["db2", "db1"]);
  await change(saved, { devConfig: onDatabase(0) });
  assert.deepEqual(await bothAnswers(route), ["db0", "db1"]);
  await change(saved, { config: onDatabase(2) });
  assert.deepEqual(await bothAnswers(route), ["db0", "db2"]);
});

test("development never falls back on production's settings without syncDev", async () => {
  const saved = await addRedis(onDatabase(1), { devConfig: onDatabase(2) });
  const route = await liveRouteOn(saved.id);
  await change(saved, { syncDev: true });
  assert.deepEqual(await bothAnswers(route), ["db1", "db1"]);

  await change(saved, { syncDev: false, devConfig: null });
  assert.equal((await findIntegration(easel, saved.name)).hasDevConfig, false);
  const { error } = await easel.call("call_route", { routeId: route.id });
  assertMentions(`${error.message} ${error.detail}`, saved.name, "development");
});

test("settings that were read can be saved back, with the password still working", async () => {
  for (const config of [redis.config, { source: "url", url: redis.url }]) {
    const saved = await addRedis(config);
    const route = await liveRouteOn(saved.id);
    await change(saved, { devConfig: (await read(saved)).devConfig });
    await change(saved, { config: (await read(saved, "production")).config });
    assert.deepEqual(await bothAnswers(route), ["db0", "db0"]);
  }
});

test("cfg: references take each environment's value, and follow its changes", async () => {
  const password = await addSecret(easel, PASSWORD);
  const port = await addConfig(easel, redis.port, { dataType: "number" });
  const database = await addConfig(easel, "1", { devValue: "2" });
  const references = Object.entries({ password, port, database });
  const settings = Object.fromEntries(
    references.map(([name, { keyName }]) => [name, `cfg:${keyName}`]),
  );
  const saved = await addRedis({ ...redis.config, ...settings });
  const route = await liveRouteOn(saved.id);
  assert.deepEqual(await bothAnswers(route), ["db2", "db1"]);
  assert.equal((await read(saved)).devConfig.password, settings.password);

  await easel.call("save_app_config", { appConfigId: database.id, value: "0" });
  assert.deepEqual(await bothAnswers(route), ["db2", "db0"]);
  assertRefusal(
    await easel.refused("delete_app_config", { appConfigId: port.id }),
    "in_use",
    saved.name,
  );
});

test("a whole URL may be a reference", async () => {
  const { keyName } = await addSecret(easel, `${redis.url}/1`);
  const { id } = await addRedis({ source: "url", url: `cfg:${keyName}` });
  assert.deepEqual(await bothAnswers(await liveRouteOn(id)), ["db1", "db1"]);
});

const local = { host: "127.0.0.1", port: redis.port };
const REFUSED = [
  ["MySQL", { group: "database", variant: "MySQL" }, "variant", "MySQL", "PostgreSQL", "SQLite"],
  ["MongoDB", { group: "database", variant: "MongoDB" }, "variant", "MongoDB", "PostgreSQL"],
  ["Memcached", { variant: "Memcached" }, "variant", "Memcached", "Redis", "Embedded"],
  ["Kafka", { group: "queue", variant: "Kafka" }, "variant", "Kafka", "NATS"],
  ["a variant of another group", { variant: "NATS" }, "variant", "NATS", "queue"],
  ["an unknown group", { group: "observability", variant: "Loki" }, {}, "database", "kv", "queue"],
  ["no host", { config: { port: redis.port } }, "config.host"],
  ["a misspelt setting", { config: { ...local, pasword: "x" } }, "config.pasword", "password"],
  ["a port out of range", { config: { ...local, port: 70_000 } }, "config.port"],
  ["a bad development setting", { devConfig: { ...local, port: "x" } }, "devConfig.port"],
  ["a URL of another kind", { config: { url: "http://127.0.0.1" } }, "config.url", "redis://"],
  [
    "a reference to nothing",
    { config: { ...local, password: "cfg:NO_SUCH" } },
    "config.password",
    "NO_SUCH",
  ],
];

test("saving refuses a name that is taken", async () => {
  const args = { name: "cache", group: "kv", variant: "Redis", config: local };
  const refusal = await easel.refused("save_integration", args);
  assertRefusal(refusal, { code: "already_exists", field: "name" }, "cache");
});

for (const [name, fields, place, ...mentioned] of REFUSED) {
  test(`saving refuses ${name}, and says why`, async () => {
    const args = { name: "refused", group: "kv", variant: "Redis", config: local, ...fields };
    assertInvalid(await easel.refused("save_integration", args), place, ...mentioned);
    assert.equal(await findIntegration(easel, "refused"), undefined);
  });
}

test("the group and the variant never change", async () => {
  const { id: integrationId } = await addRedis(redis.config);
  for (const fields of [{ group: "queue" }, { variant: "Embedded" }]) {
    const refusal = await easel.refused("save_integration", { integrationId, ...fields });
    assertInvalid(refusal, Object.keys(fields)[0]);
  }
});

test("get_integration_schema describes each variant's settings", async () => {
  for (const [group, variant, ...settings] of [
    ["database", "PostgreSQL", "host", "useSSL", "queryTimeoutMs", "maxConnections"],
    ["database", "SQLite", "path"],
    ["kv", "Redis", "url", "password", "database"],
    ["queue", "NATS", "servers", "token", "sendTimeoutMs"],
  ]) {
    const { config } = await easel.call("get_integration_schema", { group, variant });
    assertMentions(config, ...settings);
  }
  const { defaults } = await easel.call("get_integration_schema", {
    group: "queue",
    variant: "Redis",
  });
  assert.deepEqual([defaults.port, defaults.sendTimeoutMs], [6379, 30_000]);
  const unknown = { group: "queue", variant: "SQS" };
  assertInvalid(await easel.refused("get_integration_schema", unknown), "variant", "SQS", "NATS");
});

test("a connection test tries unsaved settings, and names what is wrong", async () => {
  const { keyName } = await addSecret(easel, "wrong", { devValue: PASSWORD });
  for (const [group, variant, config, cause] of [
    ["kv", "Redis", { ...redis.config, port: String(redis.port) }],
    ["kv", "Redis", { ...redis.config, password: `cfg:${keyName}` }],
    ["queue", "Redis", { source: "url", url: redis.url }],
    ["queue", "NATS", nats.config],
    ["kv", "Redis", { ...redis.config, password: "mistyped" }, /WRONGPASS/],
    ["kv", "Redis", local, /NOAUTH/],
    ["kv", "Redis", onDatabase(99), /out of range/],
    ["queue", "NATS", { ...nats.config, token: "mistyped" }, /auth/i],
    ["kv", "Redis", { host: "127.0.0.1", port: nats.port }, /./],
  ]) {
    const result = await tryOut({ group, variant, config });
    assert.equal(result.success, !cause, JSON.stringify([config, result]));
    if (cause) assertMentions(result.error, cause);
  }
});

test("a connection test of a saved integration uses development's settings", async () => {
  const saved = await addRedis(local, { devConfig: redis.config });
  assert.deepEqual(await tryOut({ integrationId: saved.id }), { success: true });
  await change(saved, { config: redis.config, devConfig: local });
  assert.equal((await tryOut({ integrationId: saved.id })).success, false);
});

test("a tool for one group refuses an integration of another", async () => {
  const { id: integrationId } = await findIntegration(easel, "events");
  assertInvalid(
    await easel.refused("kv_get", { integrationId, key: "k" }),
    "integrationId",
    "events",
  );
  assertInvalid(
    await easel.refused("get_integration_schema_details", { integrationId }),
    "integrationId",
    "events",
  );
});

test("deleting an integration in use is refused, with all its users", async () => {
  const saved = await addRedis(redis.config);
  const target = { integrationId: saved.id };
  const route = await routeOf(easel, [where(saved.id), respond()], { name: "Uses it by id" });
  const custom = await createCustomBlock(easel, { name: "by_name", blocks: [where(saved.name)] });
  assertRefusal(
    await easel.refused("delete_integration", target),
    "in_use",
    "Uses it by id",
    "by_name",
  );

  await publish(easel, route);
  for (const user of [route, custom]) await editCanvas(easel, user, [remove("kv_operations_1")]);
  assertRefusal(await easel.refused("delete_integration", target), "in_use", "Uses it by id");
  await easel.call("delete_route", { routeId: route.id });
  await easel.call("delete_integration", target);
});

test("a new name never breaks a live route that uses the old one", async () => {
  const saved = await addRedis(redis.config);
  const route = await liveRouteOn(saved.name);
  const rename = { integrationId: saved.id, name: "another name" };
  assertRefusal(
    await easel.refused("save_integration", rename),
    { code: "in_use", field: "name" },
    route.path.slice(1),
  );
  assert.equal(await served(easel, route), "db0");
});

test("a connection that does not exist is pointed out at save, and fails the run", async () => {
  const said = await routeOf(easel, [where("cahce"), respond()]).then(
    ({ issues }) => JSON.stringify(issues),
    (refusal) => refusal.message,
  );
  assertMentions(said, "cahce", "list_integrations");
  const error = await failure([where("js: return 'cahce'")]);
  assertMentions(`${error.message} ${error.detail}`, "cahce");
});
