// One more approval, suite or test run than may be is refused, until there is room again.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { times } from "../support/crowd.js";
import { createScriptRoute, eventually, startEasel } from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";
import { assertRefusal } from "../support/refusals.js";
import { commit, rewrite, served } from "../support/releases.js";
import { Suites } from "../support/suites.js";

const PENDING_APPROVALS_MAX = 500;
const SUITES_PER_TARGET_MAX = 500;
const JOBS_MAX = 64;
const CALLS_AT_ONCE = 10;

const easel = await startEasel();
const suites = new Suites(easel);

async function callTimes(count, call) {
  const results = [];
  while (results.length < count) {
    const wave = Math.min(CALLS_AT_ONCE, count - results.length);
    results.push(...(await Promise.all(times(wave, (index) => call(results.length + index)))));
  }
  return results;
}

test("a change past pending_approvals_max is refused until one is decided", async () => {
  const route = await liveScript(easel, "return 'live';");
  // The same change would get the same approval, so each has its own description.
  const change = (description) => ({ routeId: route.id, active: false, description });
  const ask = (description) => easel.call("save_route", change(description), easel.agentToken);
  const requests = await callTimes(PENDING_APPROVALS_MAX, (index) => ask(`Change ${index}`));
  assert.equal(new Set(requests.map(({ approvalId }) => approvalId)).size, PENDING_APPROVALS_MAX);

  const refusal = await easel.refused("save_route", change("One more"), easel.agentToken);
  assertRefusal(refusal, "conflict", "500 changes", "pending_approvals_max");
  assert.equal(await served(easel, route), "live");

  const [{ approvalId }] = requests;
  assert.equal((await ask("Change 0")).approvalId, approvalId);
  await easel.call("decide_approval", { approvalId, decision: "reject" });
  assert.equal((await ask("One more")).status, "awaiting_approval");
});

test("a suite past suites_per_target_max is refused until one is deleted", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const [first, second] = await callTimes(SUITES_PER_TARGET_MAX, () => suites.save(route));
  assertRefusal(await suites.refused(route), "conflict", "500 suites", "suites_per_target_max");

  await suites.update(first, { name: "Renamed" });
  assert.equal((await suites.get(first)).name, "Renamed");
  await suites.passes(await createScriptRoute(easel, "return 2;"));

  await suites.delete(second);
  await suites.passes(route);
  assert.equal((await suites.of(route)).length, SUITES_PER_TARGET_MAX);
});

test("a test run or a promotion past jobs_max is refused until others end", async () => {
  const route = await liveScript(easel, "return 'old';");
  await rewrite(easel, route, "return 'new';");
  const quick = await suites.save(route);
  const promotion = { ...route.target, versionId: (await commit(easel, route)).versionId };

  const hold = await startHold();
  const slowRoute = await createScriptRoute(easel, hold.pause, { timeoutSeconds: 300 });
  const slow = await callTimes(JOBS_MAX, () => suites.save(slowRoute));
  await callTimes(JOBS_MAX, (index) => suites.run(slow[index], { waitSeconds: 0 }));

  for (const [tool, json] of [
    ["run_test_suite", { testSuiteId: quick.id }],
    ["promote_version", promotion],
  ]) {
    const reply = await easel.fetchAdmin(`/api/tools/${tool}`, { json, token: easel.adminToken });
    const text = await reply.text();
    assert.equal(reply.status, 503, text);
    assertMentions(text, "64 test runs", "jobs_max");
  }
  assert.equal(await served(easel, route), "old");

  await eventually(async () => {
    hold.release();
    return (await suites.of(slowRoute)).every(({ lastRun }) => lastRun.status === "passed");
  });
  await suites.passed(quick);
  await easel.call("promote_version", promotion);
  assert.equal(await served(easel, route), "new");
});
