// Sending dead letters again repeats no write that their run has made.

import assert from "node:assert/strict";
import { test } from "node:test";

import { queueOf } from "../support/brokers.js";
import { returns } from "../support/chains.js";
import { given, startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { assertRefusal } from "../support/refusals.js";
import { crashServer, forEach, range, Runs, workflowOf } from "../support/runs.js";

const BATCH = range(50);

const { easel, testBoth } = await startDatabases();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Has one batch read by a workflow that takes each message's id through `round`. */
async function readBatch(round) {
  const queue = queueOf(easel, "embedded", uniqueName("stream"));
  await queue.send(...BATCH);
  const ids = returns("trigger.data.map(({ data }) => data.id)");
  const workflow = await workflowOf(easel, [ids, forEach(round)]);
  const trigger = await queue.listen(workflow, { batchSize: BATCH.length, maxAttempts: 1 });
  return { workflow, trigger, run: await runs.firstOf(workflow) };
}

function untilDeadLetters(trigger, count) {
  return eventually(async () => {
    const { items } = await easel.call("list_dead_letters", { ...trigger, limit: 1000 });
    assert.equal(items.length, count);
  });
}

testBoth("a batch of inserts that a crash interrupts leaves no dead letter", async (db) => {
  const [table, pause] = [await db.table("id INTEGER"), endpoint({ hold: [20] })];
  const insert = db.block("insert", table, given({ id: "js: return input" }));
  const { trigger, run } = await readBatch([pause.read(), insert]);
  await pause.reached(20);
  await crashServer(easel);
  await runs.until(run, "succeeded");
  assert.deepEqual(await db.values(table), BATCH);
  await untilDeadLetters(trigger, 0);
});

test("a batch that failed midway goes on where it was, as often as it is sent again", async () => {
  const effect = endpoint({ fail: [20, 31] });
  const { workflow, trigger, run } = await readBatch([effect.post()]);
  await runs.failure(run);
  for (const status of ["failed", "succeeded"]) {
    await untilDeadLetters(trigger, BATCH.length);
    await easel.call("resend_dead_letters", trigger);
    await runs.until((await runs.of(workflow))[0], status);
  }
  await untilDeadLetters(trigger, 0);
  assert.deepEqual(
    effect.values.filter((_, index) => ![20, 31].includes(index + 1)),
    BATCH,
  );
});

test("sending a batch again twice at once resumes it once", async () => {
  const effect = endpoint({ fail: [20], hold: [21] });
  const { workflow, trigger } = await readBatch([effect.post()]);
  await untilDeadLetters(trigger, BATCH.length);
  await Promise.all(range(2).map(() => easel.call("resend_dead_letters", trigger)));
  effect.release();
  await untilDeadLetters(trigger, 0);
  assert.deepEqual([(await runs.of(workflow)).length, effect.count], [2, BATCH.length + 1]);
});

test("a batch in doubt is not sent again, and goes on once it is settled", async () => {
  const effect = endpoint({ hold: [20] });
  const { workflow, trigger, run } = await readBatch([effect.post()]);
  await effect.reached(20);
  await crashServer(easel);
  await runs.inDoubt(run);
  await untilDeadLetters(trigger, BATCH.length);
  assertRefusal(
    await easel.refused("resend_dead_letters", trigger),
    "conflict",
    run.id,
    "resolve_step",
  );

  await runs.resolve([run], "done");
  await runs.until(run, "succeeded");
  await untilDeadLetters(trigger, 0);
  assert.deepEqual([effect.values, (await runs.of(workflow)).length], [BATCH, 1]);
});
