import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { createScriptRoute, publish, startEasel } from "../support/index.js";
import {
  addConfig,
  addIntegration,
  addSecret,
  ask,
  assertHides,
  decide,
  filesHolding,
} from "../support/project-values.js";
import { served } from "../support/releases.js";
import { startRedis } from "../support/services.js";

const KEY = "0123456789abcdef".repeat(4);
const OTHER_KEY = "fedcba9876543210".repeat(4);
const SECRET = "canary/9+x-at-rest";

const [easel, redis] = await Promise.all([startEasel(), startRedis({ password: SECRET })]);

const assertStoredNowhere = (secret) => assert.deepEqual(filesHolding(easel, secret), []);

async function liveReader(server, { keyName }) {
  const route = await createScriptRoute(server, `return getConfig("${keyName}");`);
  await publish(server, route);
  return route;
}

/** Returns what the server printed as it refused to start. */
async function refusedStart(server, env) {
  const before = server.log.length;
  await assert.rejects(server.restart({ env }), /ended with code [1-9]/);
  return server.log.slice(before);
}

test("the search for secrets does find a value that is stored plain", async () => {
  await createScriptRoute(easel, "return 'nothing to hide here';");
  assert.notDeepEqual(filesHolding(easel, "nothing to hide here"), []);
});

test("no file holds a secret, and it is still there after a restart", async () => {
  const key = await addSecret(easel, `${SECRET}-live`, { devValue: `${SECRET}-draft` });
  await addSecret(easel, SECRET, { encodingType: "hex" });
  const route = await liveReader(easel, key);
  assertStoredNowhere(SECRET);
  await easel.restart();
  assertStoredNowhere(SECRET);
  assert.equal(await served(easel, route), `${SECRET}-live`);
});

test("no file holds a connection's password, in whichever setting it came", async () => {
  const address = `127.0.0.1:${redis.port}`;
  const escaped = encodeURIComponent(SECRET);
  const { id } = await addIntegration(easel, "kv", "Redis", redis.config);
  for (const [group, variant, config] of [
    ["queue", "Redis", { url: redis.url }],
    ["database", "PostgreSQL", { url: `postgres://u:${escaped}@${address}/d` }],
    ["queue", "NATS", { servers: `nats://u:${escaped}@${address}` }],
    ["queue", "NATS", { servers: address, token: SECRET }],
    ["queue", "NATS", { servers: address, user: "u", pass: SECRET }],
  ]) {
    await addIntegration(easel, group, variant, config);
  }
  assertStoredNowhere(SECRET);
  await easel.restart();
  const tested = await easel.call("test_integration_connection", { integrationId: id });
  assert.deepEqual(tested, { success: true });
});

test("no file holds a secret that waits for approval, even across a restart", async () => {
  const key = await addSecret(easel, "the old secret");
  const route = await liveReader(easel, key);
  const request = await ask(easel, "save_app_config", { appConfigId: key.id, value: SECRET });
  await ask(easel, "save_app_config", { keyName: "ASKED", value: SECRET, isEncrypted: true });
  const store = { name: "asked", group: "kv", variant: "Redis", config: redis.config };
  await ask(easel, "save_integration", store);
  assertStoredNowhere(SECRET);
  assertHides(await easel.call("list_approvals"), SECRET);

  await easel.restart();
  await decide(easel, request);
  assert.equal(await served(easel, route), SECRET);
  assertStoredNowhere(SECRET);
});

test("a plain value that is made a secret leaves no copy behind", async () => {
  const secret = "typed in plain by mistake";
  const key = await addConfig(easel, secret);
  await easel.call("save_app_config", { appConfigId: key.id, isEncrypted: true });
  assert.equal(await served(easel, await liveReader(easel, key)), secret);
  await easel.restart();
  assertStoredNowhere(secret);
});

test("no file holds a secret that a failed run threw", async () => {
  const { keyName } = await addSecret(easel, SECRET);
  const route = await createScriptRoute(easel, `throw new Error(getConfig("${keyName}"));`);
  await publish(easel, route);
  assert.equal(await served(easel, route), 500);
  await easel.call("call_route", { routeId: route.id });
  await easel.restart();
  assertStoredNowhere(SECRET);
});

test("the key file is private, and may move into the environment", async (t) => {
  const server = await startEasel();
  t.after(() => server.stop());
  const route = await liveReader(server, await addSecret(server, SECRET));
  const file = join(server.data, "secret.key");
  assert.equal(statSync(file).mode & 0o777, 0o600);

  const key = readFileSync(file, "utf8").trim();
  renameSync(file, `${file}.away`);
  assertMentions(await refusedStart(server, {}), "secret.key", "EASEL_SECRET_KEY");
  assert.equal(existsSync(file), false, "A new key would hide that the old one is lost");
  await server.restart({ env: { EASEL_SECRET_KEY: key } });
  assert.equal(await served(server, route), SECRET);

  writeFileSync(file, `${key}\r\n`, { mode: 0o600 });
  await server.restart({ env: {} });
  assert.equal(await served(server, route), SECRET);
});

test("a key from the environment is never stored, and no other opens the data", async (t) => {
  const server = await startEasel({ env: { EASEL_SECRET_KEY: KEY } });
  t.after(() => server.stop());
  const route = await liveReader(server, await addSecret(server, SECRET));
  assert.equal(existsSync(join(server.data, "secret.key")), false);
  assert.deepEqual(filesHolding(server, KEY), []);
  for (const pid of server.workerPids()) {
    assert.ok(!readFileSync(`/proc/${pid}/environ`).includes(KEY), "A worker has the key");
  }

  assertMentions(await refusedStart(server, { EASEL_SECRET_KEY: OTHER_KEY }), "EASEL_SECRET_KEY");
  assertMentions(await refusedStart(server, {}), "EASEL_SECRET_KEY");
  for (const malformed of [KEY.slice(2), "z".repeat(64)]) {
    assertMentions(await refusedStart(server, { EASEL_SECRET_KEY: malformed }), "64 hex");
  }
  assertHides(server.log, KEY.slice(2), OTHER_KEY);

  await server.restart({ env: { EASEL_SECRET_KEY: KEY.toUpperCase() } });
  assert.equal(await served(server, route), SECRET);
});
