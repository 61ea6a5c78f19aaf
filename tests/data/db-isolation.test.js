// Only PostgreSQL lets two transactions write at once.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertReply, respond, returns } from "../support/chains.js";
import { given, js, startDatabases, where } from "../support/databases.js";
import { startHeldMock } from "../support/held-mock.js";
import { script } from "../support/index.js";
import { assertFailed, ledgerMaker } from "../support/ledger.js";

const { pg, run } = await startDatabases();
const mock = await startHeldMock();
const ledger = ledgerMaker(run);

test("the isolation level reaches PostgreSQL, and lasts for that transaction only", async () => {
  const { attempt } = await ledger(pg);
  const show = pg.native(
    "return (await dbQuery('SHOW transaction_isolation'))[0].transaction_isolation",
  );
  assertReply(await attempt([show], { isolation: "serializable" }), 200, "serializable");
  assertReply(await attempt([show], { isolation: "repeatable_read" }), 200, "repeatable read");
  assertReply(await attempt([show]), 200, "read committed");
});

/** Reads a row, lets another client change it, and writes it back plus one. */
async function overtakenIncrement(retries) {
  const { table, count, attempt, holds } = await ledger(pg);
  await pg.sql(`INSERT INTO ${table} VALUES (1)`);
  const pause = script(`if (input.id === 1) await fetch("${mock.url}/${table}"); return input;`);
  const write = pg.block("update", table, { ...given({ id: js("input.id + 1") }), allRows: true });
  const executor = [pg.block("getsingle", table), pause, write, count];
  const call = attempt(executor, { isolation: "repeatable_read", retries });
  const held = await mock.arrival(`/${table}`);
  await pg.development.sql(`UPDATE ${table} SET id = 10`);
  held.release();
  return { call: await call, holds };
}

test("a serialization failure goes to failure without retries", async () => {
  const { call, holds } = await overtakenIncrement(0);
  assertFailed(call, "error", "could not serialize");
  await holds(10);
});

test("a serialization failure repeats the whole chain with retries", async () => {
  const { call, holds } = await overtakenIncrement("2");
  assert.equal(call.status, 200);
  await holds(11);
});

test("the loser of a deadlock is retried", async () => {
  const table = await pg.table("id INTEGER PRIMARY KEY, n INTEGER", "VALUES (1, 0), (2, 0)");
  const bump = (id) =>
    pg.block("update", table, {
      ...given({ n: { op: "inc", value: 1 } }),
      conditions: [where("id", "eq", id)],
    });
  const cross = (first, second) => {
    const pause = script(`if (++tries === 1) await fetch("${mock.url}/deadlock/${first}")`);
    const branches = {
      executor: [bump(first), pause, bump(second)],
      success: [returns("tries"), respond()],
    };
    return run([script("tries = 0"), pg.transaction(branches, { retries: 3 })]);
  };
  const calls = Promise.all([cross(1, 2), cross(2, 1)]);
  const held = await Promise.all([mock.arrival("/deadlock/1"), mock.arrival("/deadlock/2")]);
  for (const { release } of held) release();
  assert.ok((await calls).some(({ body }) => body > 1));
  assert.deepEqual(await pg.values(table, "n"), [2, 2]);
});
