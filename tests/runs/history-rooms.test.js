// Each environment's history has its own room, and keys and runs in doubt outlast it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { LOST, startEndpoints } from "../support/endpoints.js";
import { eventually, publish, script, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { Runs, workflowOf } from "../support/runs.js";

const HISTORY_MB = 2;

const easel = await startEasel({ toml: `[limits]\nhistory_mb = ${HISTORY_MB}\n` });
const runs = new Runs(easel);
const endpoint = await startEndpoints();

async function published(chain) {
  const workflow = await workflowOf(easel, chain);
  await publish(easel, workflow);
  return workflow;
}

// Random, so that no compression can make it small.
const bulky = await published([
  script(`import { randomBytes } from "crypto"; return randomBytes(450_000).toString("base64");`),
  returns("input.length"),
]);

/** Fills an environment's history twice over, and waits until its first run of that has gone. */
async function flood(env) {
  const first = await runs.startUntil(bulky, "succeeded", { env });
  for (let count = 0; count < 4 * HISTORY_MB; count += 1) {
    await runs.startUntil(bulky, "succeeded", { env });
  }
  await eventually(async () => {
    assertRefusal(await easel.refused("get_run", { runId: first.id }), "not_found");
  });
}

for (const [flooded, env] of [
  ["development", "production"],
  ["production", "development"],
]) {
  test(`large runs in ${flooded} push out nothing of ${env}`, async () => {
    const run = await runs.startUntil(await published([returns("'kept'")]), "succeeded", { env });
    await flood(flooded);
    assert.deepEqual(await runs.get(run), run);
  });

  test(`a run in doubt in ${env} stays until it is settled, and no longer`, async () => {
    const effect = endpoint({ answers: { 1: LOST } });
    const run = await runs.inDoubt(await runs.start(await published([effect.post("1")]), { env }));
    await flood(env);
    assert.deepEqual(await runs.get(run), run);
    await runs.resolve([run], "done");
    await runs.until(run, "succeeded");
    await flood(env);
    assertRefusal(await easel.refused("get_run", { runId: run.id }), "not_found");
    assert.equal(effect.count, 1);
  });
}

test("a used idempotencyKey outlasts its run's history, and a restart", async () => {
  const effect = endpoint();
  const workflow = await published([effect.write("1")]);
  const args = { env: "production", idempotencyKey: "order 7" };
  const first = await runs.startUntil(workflow, "succeeded", args);
  await flood("production");
  await easel.restart();

  const { id, status, pruned, steps } = await runs.start(workflow, args);
  assert.deepEqual([id, status, pruned, steps], [first.id, "succeeded", true, []]);
  // With no journal to go by, a resume would make the write again.
  await easel.refused("retry_run", { runId: id, mode: "resume" });
  assert.equal(effect.count, 1);
});

test("a resumed run keeps what it took over, once the run before it has gone", async () => {
  const [effect, lost] = [endpoint(), endpoint({ fail: [1], answers: { 2: LOST } })];
  const failed = await runs.startUntil(
    await published([effect.write("1"), lost.post("1")]),
    "failed",
  );
  const resumed = await runs.inDoubt(await runs.retry(failed, "resume"));
  await flood("development");
  await runs.resolve([resumed], "not_done");
  await runs.until(resumed, "succeeded");
  assert.deepEqual([effect.count, lost.count], [1, 3]);
});
