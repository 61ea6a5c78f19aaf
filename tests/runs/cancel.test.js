import assert from "node:assert/strict";
import { test } from "node:test";

import { block, chainRunner, respond, returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import {
  callTo,
  crashServer,
  flowOf,
  gate,
  loop,
  parallel,
  retry,
  Runs,
  stepOf,
  wait,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

async function cancel(run) {
  assert.equal((await runs.cancel(run)).id, run.id);
  return runs.until(run, "cancelled");
}

// Each puts a pause, and what must never follow it, in another place.
const PLACES = {
  "a chain": (pause, never) => [pause, never],
  "a loop": (pause, never) => [loop(3, [pause, never])],
  "a retry": (pause, never) => [retry({ executor: [pause], success: [never], failure: [never] })],
  "a branch that settles": (pause, never) => [
    block("orchestrator", { onError: "settle" }, { orchestrate: [pause] }),
    never,
  ],
  "a custom block": async (pause, never) => [await callTo(easel, [pause, never]), never],
};

for (const [place, chainOf] of Object.entries(PLACES)) {
  test(`cancelling in ${place} drops the request, and nothing else runs`, async () => {
    const [pause, never] = [endpoint({ hold: EVERY }), endpoint()];
    const chain = [returns("'kept'"), ...(await chainOf(pause.read(), never.write()))];
    const run = await runs.start(
      await workflowOf(easel, chain, { onError: [never.write(), respond()] }),
    );
    await pause.reached();

    const cancelled = await cancel(run);
    await pause.dropped();
    assert.ok(Date.parse(cancelled.endedAt) >= Date.parse(cancelled.startedAt));
    assert.equal(stepOf(cancelled, "jsrunner_1").result, "kept");
    assert.deepEqual(
      cancelled.steps.filter(({ status }) => status === "running"),
      [],
    );
    assert.deepEqual([pause.count, never.count], [1, 0]);
  });
}

test("a script that catches the cancellation can make no further request", async () => {
  const [pause, never] = [endpoint({ hold: EVERY }), endpoint()];
  const stubborn = script(`
    await fetch("${pause.url}").catch(() => {});
    await httpClient.post("${never.url}", {});`);
  const run = await runs.start(await workflowOf(easel, [stubborn]));
  await pause.reached();
  await cancel(run);
  await runs.startUntil(await workflowOf(easel, [endpoint().write()]), "succeeded");
  assert.equal(never.count, 0);
});

test("a loop that does no I/O can be cancelled", async () => {
  const begun = endpoint();
  const run = await runs.start(await workflowOf(easel, [begun.read(), loop(1e15, [script("")])]));
  await begun.reached();
  await cancel(run);
});

test("a flow's running nodes all stop, and another run of it goes on", async () => {
  const [pause, last] = [endpoint({ hold: EVERY }), endpoint()];
  const edges = [
    [1, 3],
    [2, 3],
  ];
  const flow = await flowOf(easel, [pause.read(), pause.read(), last.write()], { edges });
  const doomed = await runs.start(flow, { input: "doomed" });
  const spared = await runs.start(flow, { input: "spared" });
  await pause.reached(4);
  await cancel(doomed);
  pause.release();
  await runs.until(spared, "succeeded");
  assert.deepEqual(last.values, [{ n1: "spared", n2: "spared" }]);
});

test("a cancelled run's gates can no longer be answered", async () => {
  const never = endpoint();
  const workflow = await workflowOf(easel, [parallel([gate()], [gate()]), never.write()]);
  const run = await runs.startUntil(workflow, "waiting");
  const asked = await runs.approvals(run);
  assert.equal(asked.length, 2);

  await cancel(run);
  assert.deepEqual(await runs.approvals(run), []);
  for (const { id: approvalId } of asked) {
    const refusal = await easel.refused("decide_approval", { approvalId, decision: "approve" });
    assertRefusal(refusal, "already_decided");
  }
  assert.deepEqual([(await runs.get(run)).status, never.count], ["cancelled", 0]);
});

test("a run in a long wait can be cancelled", async () => {
  await cancel(await runs.startUntil(await workflowOf(easel, [wait(3600)]), "waiting"));
});

test("cancelling undoes an open transaction", async () => {
  const native = (sql) =>
    block("db_native", { connection: "main", js: `return dbQuery("${sql}")` });
  const { output } = chainRunner(easel);
  await output([native("CREATE TABLE kept (id INTEGER)")]);
  const pause = endpoint({ hold: EVERY });
  const executor = [native("INSERT INTO kept VALUES (1)"), pause.read()];
  const transaction = block("db_transaction", { connection: "main" }, { executor });
  const run = await runs.start(await workflowOf(easel, [transaction]));
  await pause.reached();

  await cancel(run);
  const rows = await output([native("INSERT INTO kept VALUES (2)"), native("SELECT id FROM kept")]);
  assert.deepEqual(rows, [{ id: 2 }]);
});

test("a cancellation that was acknowledged outlasts a crash", async () => {
  const pause = endpoint({ hold: [1] });
  const run = await runs.start(await workflowOf(easel, [pause.read()]));
  await pause.reached();
  await runs.cancel(run);
  await crashServer(easel);
  await runs.until(run, "cancelled");
  assert.equal(pause.count, 1);
});

test("cancelling a run that has ended changes nothing", async () => {
  const run = await runs.startUntil(await workflowOf(easel, [returns("1")]), "succeeded");
  const json = { runId: run.id };
  const reply = await easel.fetchAdmin("/api/tools/cancel_run", { json, token: easel.adminToken });
  assert.ok(reply.status < 500);
  assert.match(await reply.text(), /succeeded|ended/);
  assert.deepEqual(await runs.get(run), run);
});
