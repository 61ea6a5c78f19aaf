// A resume makes each write once, under the same key, after an edit that moved its block.

import assert from "node:assert/strict";
import { test } from "node:test";

import { add, connect, disconnect, remove, update } from "../support/canvas-ops.js";
import { block, returns, withData } from "../support/chains.js";
import { startDatabases } from "../support/databases.js";
import { LOST, startEndpoints } from "../support/endpoints.js";
import { editCanvas, script } from "../support/index.js";
import { forEach, repeatable, Runs, workflowOf } from "../support/runs.js";

const { easel, testBoth } = await startDatabases();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const IDS = [1, 2, 3, 4];
const KEYED = { idempotencyHeader: "Idempotency-Key" };
const RETRY = block("retry", { retryType: "none", maxRetries: 2 });
const ROUND = { from: "foreachloop_1", handle: "executor" };

/** The ops that put `outer` around the chain that starts at `key`, which follows `from`. */
const wrap = (key, outer, { from, handle } = ROUND) => [
  disconnect(from, key, handle),
  { op: "add_block", ref: "outer", ...outer, branches: undefined, connect_from: { from, handle } },
  connect("outer", key, "executor"),
];

/** Runs a chain on IDS until it fails, and resumes it after the edit. */
async function resumeAfter(chain, ops) {
  const workflow = await workflowOf(easel, chain);
  const failed = await runs.startUntil(workflow, "failed", { input: IDS });
  await editCanvas(easel, workflow, ops);
  return runs.retry(failed, "resume");
}

const keyedScript = ({ url }) =>
  repeatable(
    script(`const headers = { "Idempotency-Key": getIdempotencyKey() };
      await httpClient.post("${url}", { value: input }, headers);`),
  );

const KEYED_WRITES = {
  httprequest_1: (effect) => effect.post("input", KEYED),
  jsrunner_1: keyedScript,
};
const FAILURES = { "a refusal": { status: 422 }, "a lost reply": LOST };

for (const [key, writeOf] of Object.entries(KEYED_WRITES)) {
  for (const [failure, answer] of Object.entries(FAILURES)) {
    test(`${key} keeps its writes and keys in a new retry block, after ${failure}`, async () => {
      const effect = endpoint({ answers: { 3: answer } });
      const run = await resumeAfter([forEach([writeOf(effect)])], wrap(key, RETRY));
      await runs.until(run, "succeeded");
      assert.deepEqual(effect.values, [1, 2, 3, 3, 4]);
      assert.equal(effect.keys[3], effect.keys[2]);
      assert.equal(new Set(effect.keys).size, IDS.length);
    });
  }

  test(`${key} outside any loop is not sent again in a new retry block`, async () => {
    const [effect, flaky] = [endpoint(), endpoint({ fail: [1] })];
    const ops = wrap(key, RETRY, { from: "entrypoint_1" });
    await runs.until(await resumeAfter([writeOf(effect), flaky.read()], ops), "succeeded");
    assert.deepEqual([effect.count, flaky.count], [1, 2]);
  });
}

/** A table, and the two blocks that insert a round's id into it. */
async function ledger(db) {
  const table = await db.table("id INTEGER");
  return {
    table,
    row: returns("{ id: input }"),
    insert: db.block("insert", table, { useParam: true }),
  };
}

testBoth("a committed transaction is not made again in a new retry block", async (db) => {
  const { table, row, insert } = await ledger(db);
  const success = [endpoint({ fail: [3] }).read()];
  const chain = [forEach([db.transaction({ executor: [row, insert], success })])];
  await runs.until(await resumeAfter(chain, wrap("db_transaction_1", RETRY)), "succeeded");
  assert.deepEqual(await db.values(table), IDS);
});

testBoth("an insert is not made again in a new transaction", async (db) => {
  const { table, row, insert } = await ledger(db);
  const chain = [forEach([row, insert, endpoint({ fail: [3] }).read()])];
  await runs.until(await resumeAfter(chain, wrap("jsrunner_1", db.transaction())), "succeeded");
  assert.deepEqual(await db.values(table), IDS);
});

// The third round fails twice: after its insert, and then in the transaction that has the insert.
testBoth("a new transaction that rolls back does not take an earlier insert back", async (db) => {
  const { table, row, insert } = await ledger(db);
  const chain = [forEach([row, insert, endpoint({ fail: [3, 4] }).read()])];
  const rolledBack = await resumeAfter(chain, wrap("jsrunner_1", db.transaction()));
  await runs.failure(rolledBack, "500");
  assert.deepEqual(await db.values(table), [1, 2, 3]);
  await runs.until(await runs.retry(rolledBack, "resume"), "succeeded");
  assert.deepEqual(await db.values(table), IDS);
});

testBoth(
  "an earlier insert is not made again when a retry block repeats its new transaction",
  async (db) => {
    const { table, row, insert } = await ledger(db);
    const workflow = await workflowOf(easel, [
      forEach([row, insert, endpoint({ fail: [3, 4] }).read()]),
    ]);
    const failed = await runs.startUntil(workflow, "failed", { input: IDS });
    await editCanvas(easel, workflow, wrap("jsrunner_1", db.transaction()));
    await editCanvas(easel, workflow, wrap("db_transaction_1", RETRY));
    await runs.until(await runs.retry(failed, "resume"), "succeeded");
    assert.deepEqual(await db.values(table), IDS);
  },
);

for (const [kind, data] of Object.entries({ plain: {}, keyed: KEYED })) {
  test(`a ${kind} POST that is deleted and added again keeps its writes`, async () => {
    const effect = endpoint({ fail: [3] });
    const post = effect.post("input", data);
    const ops = [
      remove("httprequest_1"),
      add("again", post.type, post.data, "foreachloop_1.executor"),
    ];
    await runs.until(await resumeAfter([forEach([post])], ops), "succeeded");
    assert.deepEqual(effect.values, [1, 2, 3, 3, 4]);
  });
}

const HOLDS = block("if", { conditions: [{ lhs: 1, operator: "eq", rhs: 1 }] });
const MOVES = {
  "another loop": [
    disconnect("entrypoint_1", "foreachloop_1"),
    remove("foreachloop_1"),
    add("other", "foreachloop", { useParam: true }, "entrypoint_1"),
    connect("other", "httprequest_1", "executor"),
  ],
  "an inner loop": [
    disconnect("foreachloop_1", "httprequest_1", "executor"),
    add("list", "jsrunner", returns("[input]").data, "foreachloop_1.executor"),
    add("inner", "foreachloop", { useParam: true }, "list"),
    connect("inner", "httprequest_1", "executor"),
  ],
  "a condition's branch": [
    disconnect("foreachloop_1", "httprequest_1", "executor"),
    add("branch", HOLDS.type, HOLDS.data, "foreachloop_1.executor"),
    connect("branch", "httprequest_1", "success"),
  ],
  "a parallel branch": [
    disconnect("foreachloop_1", "httprequest_1", "executor"),
    add("branch", "orchestrator", {}, "foreachloop_1.executor"),
    connect("branch", "httprequest_1", "orchestrate"),
  ],
};

for (const [place, ops] of Object.entries(MOVES)) {
  test(`a POST that moves into ${place} keeps its writes`, async () => {
    const effect = endpoint({ fail: [3] });
    await runs.until(await resumeAfter([forEach([effect.post()])], ops), "succeeded");
    assert.deepEqual(effect.values, [1, 2, 3, 3, 4]);
  });

  test(`a POST that moves into ${place} with another body is refused before any write`, async () => {
    const effect = endpoint({ fail: [3] });
    const changed = update("httprequest_1", effect.post("`#${input}`").data);
    const run = await resumeAfter([forEach([effect.post()])], [...ops, changed]);
    await runs.failure(run, "httprequest_1", "rerun");
    assert.deepEqual(effect.values, [1, 2, 3]);
  });
}

test("a POST that gains an idempotency key keeps the writes that had none", async () => {
  const effect = endpoint({ fail: [3] });
  const ops = [update("httprequest_1", withData(effect.post(), KEYED).data)];
  await runs.until(await resumeAfter([forEach([effect.post()])], ops), "succeeded");
  assert.deepEqual(effect.values, [1, 2, 3, 3, 4]);
  assert.deepEqual(effect.keys.map(Boolean), [false, false, false, true, true]);
  assert.notEqual(effect.keys[3], effect.keys[4]);
});
