// An attempt or a resume knows a finished write by its request, whatever round it now comes in.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { editCanvas, script } from "../support/index.js";
import { ascending, forEach, parallel, range, retry, Runs, workflowOf } from "../support/runs.js";

const { easel, testBoth } = await startDatabases();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const IDS = [1, 2, 3, 4, 5, 6];

/** Six rows to send, with the chain that sends those that are pending and marks each. */
async function outbox(db, effect) {
  const rows = IDS.map((id) => `(${id}, 0)`);
  const table = await db.table("id INTEGER, marks INTEGER", `VALUES ${rows}`);
  const pending = `SELECT id FROM ${table} WHERE marks = 0 ORDER BY id`;
  const mark = `UPDATE ${table} SET marks = marks + 1 WHERE id = $1`;
  const reading = `(await dbQuery("${pending}")).map(({ id }) => id)`;
  const round = [effect.write(), db.native(`await dbQuery("${mark}", [input]);`)];
  return {
    chain: [db.native(`return ${reading};`), forEach(round)],
    inOneScript: db.native(`for (const id of ${reading}) {
      await httpClient.post("${effect.url}", { value: id });
      await dbQuery("${mark}", [id]);
    }`),
    marks: () => db.values(table, "marks"),
  };
}

const SHAPES = {
  "in a loop": (db, { chain }) => chain,
  "in a transaction": (db, { chain }) => [db.transaction({ executor: chain })],
};

for (const [shape, chainOf] of Object.entries(SHAPES)) {
  testBoth(`a second attempt sends each pending row once, ${shape}`, async (db) => {
    const effect = endpoint({ fail: [4] });
    const rows = await outbox(db, effect);
    // This read fails in the first attempt alone, so the second takes another way to the rows.
    const executor = [endpoint({ fail: [1, 2] }).read()];
    const handled = parallel([retry({ executor, failure: [returns("'handled'")] }, 1)]);
    const workflow = await workflowOf(easel, [handled, ...chainOf(db, rows)]);

    const run = await runs.until(await runs.trigger(workflow), "succeeded");
    assert.equal(run.attempt, 2);
    assert.deepEqual(effect.values, [1, 2, 3, 4, 4, 5, 6]);
    assert.deepEqual(await rows.marks(), [1, 1, 1, 1, 1, 1]);
  });
}

testBoth("a script that sends and marks rows leaves no sent row unmarked", async (db) => {
  const effect = endpoint({ fail: [4] });
  const { inOneScript, marks } = await outbox(db, effect);
  const workflow = await workflowOf(easel, [inOneScript]);
  const run = await runs.ended(await runs.trigger(workflow));
  // The second attempt may refuse the shorter list, if it does so before it writes.
  if (run.status !== "succeeded") {
    assertMentions(run.error, "db_native_1", "rerun");
    await runs.startUntil(workflow, "succeeded");
  }
  assert.deepEqual(effect.values, [1, 2, 3, 4, 4, 5, 6]);
  assert.deepEqual(await marks(), [1, 1, 1, 1, 1, 1]);
});

/** Sends each item of `before` until call `failAt` fails, and resumes with the list `after`. */
async function resumeWithList(before, failAt, after, args = {}) {
  const effect = endpoint({ fail: [failAt] });
  const listing = (list) => returns(JSON.stringify(list));
  const workflow = await workflowOf(easel, [listing(before), forEach([effect.post()])]);
  const failed = await runs.startUntil(workflow, "failed");
  await editCanvas(easel, workflow, [update("jsrunner_1", listing(after).data)]);
  const callsBefore = effect.count;
  const run = await runs.ended(await runs.retry(failed, "resume", args));
  return { run, sent: effect.values.slice(callsBefore) };
}

test("an item that is added in front is sent or refused, and never skipped", async () => {
  const { run, sent } = await resumeWithList(["a", "b"], 2, ["z", "a", "b"]);
  if (run.status === "succeeded") return assert.deepEqual(sent, ["z", "b"]);
  assert.deepEqual(sent, []);
  assert.match(run.error, /httprequest_1.*rerun/s);
  for (const item of ["a", "z"]) assert.match(run.error, new RegExp(`value\\W+${item}\\W`));
});

test("items that come in another order are each sent once", async () => {
  const { run, sent } = await resumeWithList(["a", "b", "c"], 3, ["b", "a", "c", "d"]);
  assert.deepEqual([run.status, sent], ["succeeded", ["c", "d"]]);
});

test("equal items are counted, so that one write never stands for two", async () => {
  const { run, sent } = await resumeWithList(["a", "a", "a"], 2, ["a", "a", "a"]);
  assert.deepEqual([run.status, sent], ["succeeded", ["a", "a"]]);
});

test("an item in another form stops the run before any write, and both are shown", async () => {
  const { run, sent } = await resumeWithList(["ann", "bob"], 2, ["ANN", "BOB"]);
  assert.deepEqual([run.status, sent], ["failed", []]);
  assertMentions(run.error, "httprequest_1", "ann", "ANN", "rerun");
});

test("rerun makes all of a block's writes again", async () => {
  const rerun = ["httprequest_1"];
  const { run, sent } = await resumeWithList(["a", "b"], 2, ["z", "a", "b"], { rerun });
  assert.deepEqual([run.status, sent], ["succeeded", ["z", "a", "b"]]);
});

test("rounds side by side are each sent once, across attempts", async () => {
  const effect = endpoint({ fail: [2, 7, 15] });
  const list = returns(JSON.stringify(range(20)));
  const rounds = forEach([effect.post(), returns("input.status")], {
    concurrency: 4,
    collect: true,
  });
  const output = await runs.output(await runs.trigger(await workflowOf(easel, [list, rounds])));
  assert.deepEqual(output, Array(20).fill(200));
  const accepted = effect.values.filter((_, index) => ![2, 7, 15].includes(index + 1));
  assert.deepEqual(ascending(accepted), range(20));
});

// Each step fails a retry block's first try, and lets the second pass.
const FAILING_ONCE = {
  "a read": () => endpoint({ fail: [1] }).read(),
  "a variable": () => script(`if ((tries += 1) < 2) throw new Error("not yet");`),
};

for (const [cause, stepOf] of Object.entries(FAILING_ONCE)) {
  test(`an attempt repeats no write of a retry block that passed after failing on ${cause}`, async () => {
    const [effect, flaky] = [endpoint(), endpoint({ fail: [1, 2] })];
    const retried = parallel([retry({ executor: [effect.post("1"), stepOf()] })]);
    const workflow = await workflowOf(easel, [script("tries = 0;"), retried, flaky.read()]);
    const run = await runs.until(await runs.trigger(workflow), "succeeded");
    assert.deepEqual([run.attempt, effect.count], [3, 2]);
  });
}
