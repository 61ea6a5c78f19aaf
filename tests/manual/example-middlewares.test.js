import assert from "node:assert/strict";
import { test } from "node:test";

import { createScriptRoute, openShop, publish, startEasel } from "../support/index.js";

const [LOGIN, RATE_LIMIT] = ["Example: log-in", "Example: rate limit"];
const ALLOWANCE = 60;

const easel = await startEasel({ examples: true, workers: 2 });
await openShop(easel);

async function liveRoute(code, before) {
  const route = await createScriptRoute(easel, code, { method: "POST", middlewares: { before } });
  assert.deepEqual(route.issues, []);
  await publish(easel, route);
  return (token) =>
    easel.fetch(route.path, {
      json: { n: 1 },
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
}

async function logIn(email, via = "fetch") {
  const json = { email, password: "a long password" };
  await easel[via]("/example/shop/signup", { json });
  return (await (await easel[via]("/example/shop/login", { json })).json()).token;
}

const [ada, bob] = [await logIn("ada@example.com"), await logIn("bob@example.com")];
const claimsOf = (token) => JSON.parse(Buffer.from(token.split(".")[1], "base64url"));

test("the log-in gives the route the caller's claims and the body", async () => {
  const post = await liveRoute("return { user, input };", [LOGIN]);
  assert.deepEqual(await (await post(ada)).json(), { user: claimsOf(ada), input: { n: 1 } });
});

test("the log-in answers 401 to any other token", async () => {
  const post = await liveRoute("return 'Ran';", [LOGIN]);
  const [header, claims, signature] = ada.split(".");
  const unsigned = Buffer.from('{"alg":"none"}').toString("base64url");
  for (const token of [
    undefined,
    "nonsense",
    `${header}.${bob.split(".")[1]}.${signature}`,
    `${unsigned}.${claims}.`,
    await logIn("ada@example.com", "fetchDev"),
  ]) {
    const reply = await post(token);
    assert.deepEqual([reply.status, reply.headers.get("www-authenticate")], [401, "Bearer"]);
    assert.match((await reply.json()).message, /Bearer/);
  }
});

test("the rate limit lets each user make exactly its allowance, across workers", async () => {
  const post = await liveRoute("return input;", [LOGIN, RATE_LIMIT]);
  const replies = await Promise.all(Array.from({ length: ALLOWANCE + 5 }, () => post(ada)));
  const refused = replies.filter(({ status }) => status !== 200);
  assert.deepEqual(
    refused.map(({ status, headers }) => [status, headers.get("retry-after")]),
    Array(5).fill([429, "60"]),
  );
  assert.deepEqual(await (await post(bob)).json(), { n: 1 });
});

test("the rate limit works with no log-in, and its count expires", async () => {
  const route = await createScriptRoute(easel, "return 'Ran';", {
    middlewares: { before: [RATE_LIMIT] },
  });
  assert.equal((await easel.fetchDev(route.path)).status, 200);
  const { value, ttlSeconds } = await easel.call("kv_get", {
    integrationId: "cache",
    key: "rate:anonymous",
  });
  assert.equal(value, "1");
  assert.ok(ttlSeconds > 0 && ttlSeconds <= 60, String(ttlSeconds));
});
