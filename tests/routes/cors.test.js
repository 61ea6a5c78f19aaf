import assert from "node:assert/strict";
import { test } from "node:test";

import { publish, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { assertInvalid } from "../support/refusals.js";

const APP = "https://app.example.com";
const CODE = 'if (input?.fail) throw new Error("failed"); return 1;';

const easel = await startEasel();
const routeWith = (cors, fields) => liveScript(easel, CODE, { method: "POST", cors, ...fields });

const closed = await routeWith(undefined);
const open = await routeWith({ origins: ["*"] });
const listed = await routeWith({
  origins: ["http://localhost:5173", APP],
  headers: ["content-type", "x-api-key"],
  credentials: true,
});

const allowed = (reply, what) => reply.headers.get(`access-control-allow-${what}`);
const post = ({ path }, origin, options) =>
  easel.fetch(path, { json: {}, headers: { origin }, ...options });

function preflight({ path }, origin, method = "POST") {
  const headers = {
    origin,
    "access-control-request-method": method,
    "access-control-request-headers": "authorization,content-type",
  };
  return easel.fetch(path, { method: "OPTIONS", headers });
}

test("a route with no cors setting allows no origin", async () => {
  for (const reply of [await preflight(closed, APP), await post(closed, APP)]) {
    assert.equal(allowed(reply, "origin"), null);
  }
});

test("* allows any origin and the headers that it asks for, without credentials", async () => {
  const asked = await preflight(open, APP);
  assert.equal(asked.status, 204);
  assert.equal(allowed(asked, "headers"), "authorization,content-type");
  for (const reply of [asked, await post(open, APP)]) {
    assert.deepEqual([allowed(reply, "origin"), allowed(reply, "credentials")], ["*", null]);
  }
});

test("a listed origin is allowed the listed headers and credentials", async () => {
  const asked = await preflight(listed, APP);
  assert.equal(allowed(asked, "methods"), "POST");
  assert.equal(allowed(asked, "headers"), "content-type, x-api-key");
  for (const reply of [asked, await post(listed, APP)]) {
    assert.deepEqual([allowed(reply, "origin"), allowed(reply, "credentials")], [APP, "true"]);
    assert.match(reply.headers.get("vary"), /Origin/);
  }
});

test("any other origin is allowed nothing", async () => {
  for (const origin of [`${APP}.test`, `${APP}:8443`, "http://app.example.com", "null"]) {
    for (const reply of [await preflight(listed, origin), await post(listed, origin)]) {
      assert.deepEqual([allowed(reply, "origin"), allowed(reply, "credentials")], [null, null]);
      assert.match(reply.headers.get("vary"), /Origin/);
    }
  }
});

for (const [status, options] of [
  [400, { body: "{" }],
  [413, { body: " ".repeat(8 * 1024 * 1024 + 1) }],
  [415, { headers: { origin: APP, "content-type": "text/xml" } }],
  [500, { json: { fail: true } }],
]) {
  test(`a page may read a ${status} reply`, async () => {
    const reply = await post(listed, APP, options);
    assert.deepEqual([reply.status, allowed(reply, "origin")], [status, APP]);
  });
}

test("a preflight is answered by the route whose method it asks about", async () => {
  const route = await routeWith({ origins: ["*"] }, { method: "GET" });
  await routeWith(undefined, { method: "DELETE", path: route.path });
  assert.equal(allowed(await preflight(route, APP, "GET"), "origin"), "*");
  assert.equal(allowed(await preflight(route, APP, "DELETE"), "origin"), null);
});

test("a preflight allows no method whose route is closed to that origin", async () => {
  // A browser remembers each listed method, and then sends it with no preflight of its own.
  const route = await routeWith({ origins: ["*"] }, { method: "PUT" });
  await routeWith(undefined, { method: "DELETE", path: route.path });
  assert.equal(allowed(await preflight(route, APP, "PUT"), "methods"), "PUT");
});

test("a change of cors reaches production only with a promotion", async () => {
  const route = await routeWith({ origins: [APP] });
  await easel.call("save_route", { routeId: route.id, cors: null });
  assert.equal(allowed(await post(route, APP), "origin"), APP);
  await publish(easel, route);
  assert.equal(allowed(await post(route, APP), "origin"), null);
});

for (const [cors, field, ...parts] of [
  [{ origins: [`${APP}/`] }, "cors.origins[0]", "trailing /"],
  [{ origins: ["app.example.com"] }, "cors.origins[0]", "https://"],
  [{ origins: ["*"], credentials: true }, "cors", "credentials"],
  [{ origins: [APP], headers: ["a, b"] }, "cors.headers[0]"],
]) {
  test(`the setting ${JSON.stringify(cors)} is refused`, async () => {
    assertInvalid(await easel.refused("save_route", { routeId: closed.id, cors }), field, ...parts);
  });
}
