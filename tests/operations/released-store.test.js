// A data folder and a backup of the release 4556600 open whole.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { after, describe, test } from "node:test";

import { assertHides, decide } from "../support/project-values.js";
import { assertRefusal } from "../support/refusals.js";
import {
  assertSameReplies,
  assertUpgradedRoutes,
  lapsingApprovals,
} from "../support/released-checks.js";
import { released, releasedData, restoredBackup, startReleased } from "../support/released.js";
import { served } from "../support/releases.js";

for (const [name, open] of [
  ["the data folder", releasedData],
  ["the backup", restoredBackup],
]) {
  test(`${name} gives each tool's reply as the release did`, async (t) => {
    const easel = await startReleased(await open());
    t.after(() => easel.stop());
    await assertSameReplies(easel, released);
  });
}

describe("on the data folder", async () => {
  const easel = await startReleased(await releasedData());
  after(() => easel.stop());
  const { projectId, tokens } = released;
  const get = (path) => served(easel, { path });

  test("production serves its live versions, with its settings, rows and keys", async () => {
    assert.equal(await get("/greetings/you"), "Hello, you!");
    assert.deepEqual(await get("/settings"), {
      currency: "EUR",
      pageSize: 50,
      isOpen: true,
      signature: createHmac("sha256", "fixture-production-1").update("text").digest("hex"),
    });
    const [{ name, price, sold_out, details, tags }] = await get("/products");
    assert.deepEqual(
      [name, Number(price), sold_out, details, tags],
      ["Thé", 12.5, true, { sizes: [5, 9] }, ["hot", "a,b"]],
    );
    const { hits, session } = await get("/cache");
    assert.deepEqual([hits, session], ["41", "open"]);
  });

  test("its tokens keep their roles", async () => {
    assert.equal((await easel.call("whoami", {}, tokens.reader)).role, "viewer");
    assert.equal((await easel.call("whoami", {}, tokens.outlet)).acl.length, 1);
    assertRefusal(await easel.refused("whoami", {}, tokens.revoked), "unauthorized");
  });

  test("its canvases and schemas are upgraded where their intent is plain", () =>
    assertUpgradedRoutes((path, options) => easel.fetch(path, options)));

  test("no draft differs from its version through the upgrade", async () => {
    const { items } = await easel.call("list_routes", { projectId, versions: true });
    const changed = items.filter(({ uncommitted }) => uncommitted).map(({ name }) => name);
    assert.deepEqual(changed.sort(), ["Greeting", "Unfinished"]);
  });

  test("today's defaults hold for its routes", async () => {
    assert.equal(await get("/numbers"), 1500);
    for (const path of ["/arrived", "/departed"])
      assert.deepEqual(await get(`${path}?before=2027-01-29T06:00:00Z`), [{ id: 2 }]);
    const signUp = await easel.fetch("/sign-up", { json: { name: "d", admin: true } });
    assert.equal(signUp.status, 400);
  });

  test("the callers' data that it had stored reaches no lower role", async () => {
    const production = { projectId, env: "production" };
    const shown = [];
    for (const token of [tokens.reader, tokens.builder]) {
      const call = (tool, args) => easel.call(tool, args, token);
      shown.push(await call("get_run", { runId: released.runs.badCard }));
      shown.push(await call("list_runs", production), await call("get_system_logs", production));
    }
    for (const { id } of (await easel.call("list_recordings", { projectId })).items)
      shown.push(await easel.call("get_recording", { runId: id, full: true }, tokens.builder));
    for (const { id } of await easel.call("list_test_suites", { projectId }))
      shown.push(await easel.call("get_test_suite", { testSuiteId: id }, tokens.reader));
    assertHides(
      shown,
      "fixture-bearer-5",
      "fixture-cookie-6",
      "fixture-password-7",
      "fixture-card-8",
    );
  });

  test("its pending approvals can be given", async () => {
    for (const name of ["currency", "products"]) {
      const { status } = await decide(easel, { approvalId: released.approvals[name] });
      assert.equal(status, "approved", name);
    }
    assert.equal((await get("/settings")).currency, "CHF");
    assert.deepEqual(await get("/products"), [{ name: "Thé" }]);
  });

  test("an approval lapses if the upgrade has changed what it showed", async () => {
    for (const approvalId of lapsingApprovals(released)) {
      const refusal = await easel.refused("decide_approval", { approvalId, decision: "approve" });
      assertRefusal(refusal, "already_decided", "lapsed");
    }
  });
});
