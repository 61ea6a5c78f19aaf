import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { eventually, publish, script, sendJson, startEasel, startMock } from "../support/index.js";
import {
  addConfig,
  addIntegration,
  addSecret,
  assertHides,
  findIntegration,
} from "../support/project-values.js";
import { startRedis } from "../support/services.js";

const SECRET = "canary/9+x";
const PASSWORD = "pa55/w+rd:of&redis";

const [easel, redis] = await Promise.all([startEasel(), startRedis({ password: PASSWORD })]);
const mock = await startMock(({ url, headers }, response) =>
  sendJson(response, { url, headers }, 403),
);
const { run, output } = chainRunner(easel);
await addSecret(easel, SECRET, { keyName: "CANARY" });

const withSecret = (code) => script(`const secret = getConfig("CANARY"); ${code}`);

/** Waits for the route's failure to be logged in both environments, and returns those logs. */
function failureLogs({ id: resourceId }) {
  const logsOf = (env) =>
    eventually(async () => {
      const logs = await easel.call("get_system_logs", { env, type: "runtime", resourceId });
      return logs.length > 0 && logs;
    });
  return Promise.all(["development", "production"].map(logsOf));
}

const FAILURES = {
  "a thrown error": withSecret("throw new Error(`refused ${secret}`);"),
  "a thrown object": withSecret("throw { secret };"),
  "an error's cause": withSecret("throw new Error('outer', { cause: new Error(secret) });"),
  "a URL": block("httprequest", {
    method: "GET",
    url: `js: return "${mock.url}/?key=" + encodeURIComponent(getConfig("CANARY"))`,
  }),
  "a Basic header": withSecret(`
    const authorization = "Basic " + btoa("user:" + secret);
    const { response } = await httpClient.get("${mock.url}", { authorization }).catch((e) => e);
    throw new Error(JSON.stringify(response.data));`),
  "a database's error": block("db_native", {
    connection: "main",
    js: `return dbQuery('SELECT * FROM "' + getConfig("CANARY") + '"');`,
  }),
};

for (const [name, step] of Object.entries(FAILURES)) {
  test(`a secret in ${name} shows in no result and no log`, async () => {
    const route = await routeOf(easel, [step, respond()]);
    await publish(easel, route);
    const call = await easel.call("call_route", { routeId: route.id });
    assert.equal(call.status, 500);
    assertHides(call, SECRET);
    assertHides(await (await easel.fetch(route.path)).text(), SECRET);
    assertHides(await failureLogs(route), SECRET);
    assertHides(easel.log + easel.stdout, SECRET);
  });
}

const SHOWN = {
  "as it is": "`before ${secret} after`",
  "as a key": "({ [secret]: 1 })",
  "deep inside": "({ a: [{ b: secret }] })",
  "in a query": "String(new URLSearchParams({ key: secret }))",
  "in base64, at any alignment": "['', 'a', 'ab'].map((start) => btoa(start + secret + '!'))",
};

for (const [name, expression] of Object.entries(SHOWN)) {
  test(`a secret ${name} is masked in the body, the trace and the logs`, async () => {
    const code = `const shown = ${expression}; console.log("${name}:", shown); return shown;`;
    const call = await run([withSecret(code), block("consolelog"), respond()]);
    assert.equal(call.status, 200);
    for (const part of [call.body, call.trace, call.logs])
      assertMentions(JSON.stringify(part), "***");
    assertHides(call, SECRET);
    await eventually(() => (easel.log + easel.stdout).includes(`${name}:`));
    assertHides(easel.log + easel.stdout, SECRET);
  });
}

test("masking keeps the text around a secret, and covers reply headers", async () => {
  const call = await run([
    withSecret("setHeader('x-key', secret); return `<${secret}>`;"),
    respond(),
  ]);
  assert.match(call.body, /^<\*+>$/);
  assertHides(call, SECRET);
});

test("a cut never leaves the start of a secret in view", async () => {
  for (const limit of [240, 8000, 10_000]) {
    const text = `"x".repeat(${limit - 8}) + secret.repeat(3)`;
    for (const code of [`console.log(${text}); return ${text};`, `throw new Error(${text});`]) {
      const call = await run([withSecret(code), respond()]);
      assert.doesNotMatch(JSON.stringify(call), /xcan/, `${limit}: ${code}`.slice(0, 60));
    }
  }
});

test("a secret with quotes, line breaks and accents is masked inside JSON too", async () => {
  const { keyName } = await addSecret(easel, 'first-half"é\\\nsecond-half');
  const code = `const v = getConfig("${keyName}"); console.log({ v }); return [v, JSON.stringify([v])];`;
  assert.doesNotMatch(JSON.stringify(await run([script(code), respond()])), /-half/);
});

test("masking leaves a JSON body whole, whatever a secret looks like", async () => {
  await addSecret(easel, "null");
  await addSecret(easel, 907_315, { dataType: "number" });
  const body = await output([returns("[null, 'null', 907315, 19073150]")]);
  assert.deepEqual(body, [null, "********", "********", 19_073_150]);

  const { keyName } = await addSecret(easel, '{"account": "inner-part"}');
  const code = `setHeader("content-type", "application/json"); return getConfig("${keyName}");`;
  assert.deepEqual(await output([script(code)]), { "********": "********" });
});

test("the real value reaches other servers and the route's own callers", async () => {
  const code = `await fetch("${mock.url}/real", { headers: { key: secret } }); return secret;`;
  const route = await routeOf(easel, [withSecret(code), respond()]);
  await publish(easel, route);
  assert.equal(await (await easel.fetch(route.path)).json(), SECRET);
  assert.equal(mock.requests.at(-1).headers.key, SECRET);
});

test("a value that is no secret is not masked", async () => {
  const { keyName } = await addConfig(easel, "plain for all to see");
  assert.equal(await output([returns(`getConfig("${keyName}")`)]), "plain for all to see");
});

test("a tool is no way to check a guess at a production secret", async () => {
  await addSecret(easel, "only-in-production", { devValue: "for drafts" });
  const route = await routeOf(easel, [returns("'only-in-production'"), respond()]);
  const call = await easel.call("call_route", { routeId: route.id }, easel.agentToken);
  assert.equal(call.body, "only-in-production");
});

test("kv_get masks a secret that a route stored", async () => {
  const data = { operation: "set", key: "kept", value: "js: return { key: getConfig('CANARY') }" };
  await output([block("kv_operations", { connection: "cache", ...data })]);
  const { id: integrationId } = await findIntegration(easel, "cache");
  assert.match(
    (await easel.call("kv_get", { integrationId, key: "kept" })).value,
    /^{"key":"\*+"}$/,
  );
});

test("no tool shows a connection's password", async () => {
  const address = `127.0.0.1:${redis.port}`;
  const escaped = encodeURIComponent(PASSWORD);
  for (const [group, variant, config] of [
    ["kv", "Redis", redis.config],
    ["kv", "Redis", { url: redis.url }],
    ["database", "PostgreSQL", { url: `postgres://u:${escaped}@${address}/d` }],
    ["database", "PostgreSQL", { url: `postgres://u@${address}/d?password=${escaped}` }],
    ["queue", "NATS", { servers: `nats://u:${escaped}@${address}` }],
    ["queue", "NATS", { servers: `nats://${escaped}@${address}` }],
    ["queue", "NATS", { servers: address, token: PASSWORD }],
    ["queue", "NATS", { servers: address, user: "u", pass: PASSWORD }],
    ["queue", "NATS", { servers: address, creds: PASSWORD }],
  ]) {
    const { id: integrationId } = await addIntegration(easel, group, variant, config);
    for (const env of ["development", "production"]) {
      assertHides(await easel.call("get_integration", { integrationId, env }), PASSWORD);
    }
    await easel.call("delete_integration", { integrationId });
  }
});

test("a refusal of a connection string does not repeat its password", async () => {
  const password = "never-stored-pass";
  for (const [group, variant, url] of [
    ["kv", "Redis", `redis://:${password}@127.0.0.1:port`],
    ["database", "PostgreSQL", `postgres://u:${password}@[::1/d`],
    ["database", "PostgreSQL", `postgres://u:${password}%zz@127.0.0.1:${redis.port}/d`],
  ]) {
    const args = { name: "malformed", group, variant, config: { url } };
    assertHides(await easel.refusal("save_integration", args), password);
  }
});

test("a connection's password is masked when its server repeats it", async () => {
  for (const config of [redis.config, { url: redis.url }]) {
    const { id } = await addIntegration(easel, "kv", "Redis", config);
    const js = "return kv.config('GET', 'requirepass');";
    const route = await routeOf(easel, [block("kv_raw", { connection: id, js }), respond()]);
    const call = await easel.call("call_route", { routeId: route.id });
    assertMentions(JSON.stringify(call.body), "requirepass");
    assertHides(call, PASSWORD);
    await easel.call("delete_route", { routeId: route.id });
    await easel.call("delete_integration", { integrationId: id });
  }
});
