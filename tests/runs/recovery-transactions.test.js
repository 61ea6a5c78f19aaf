// A db_transaction that a crash interrupts restarts whole, unless it has committed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { add, assertMentions, refusedEdit } from "../support/canvas-ops.js";
import { block, returns } from "../support/chains.js";
import { given, startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, script } from "../support/index.js";
import {
  callTo,
  crashServer,
  crashWorkers,
  gate,
  loop,
  Runs,
  workflowOf,
} from "../support/runs.js";

const { easel, main, pg, testBoth } = await startDatabases();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** A table with no key, so that a row written twice would show. */
async function tableOn(db) {
  const table = await db.table("id INTEGER");
  return {
    table,
    insert: (id) => db.block("insert", table, given({ id })),
    holds: async (...ids) => assert.deepEqual(await db.values(table), ids),
  };
}

for (const [victim, crash] of Object.entries({ server: crashServer, workers: crashWorkers })) {
  testBoth(`an open transaction restarts whole after SIGKILL of the ${victim}`, async (db) => {
    const { insert, holds } = await tableOn(db);
    const pause = endpoint({ hold: [1] });
    const executor = [insert(2), script("count += 1;"), pause.read(), insert(3)];
    const transaction = db.transaction({ executor, success: [returns("count")] });
    const chain = [insert(1), script("count = 0;"), transaction];
    const run = await runs.start(await workflowOf(easel, chain));
    await pause.reached();
    await eventually(async () => {
      const { steps } = await runs.get(run);
      assert.equal(steps.find(({ key }) => key === "db_insert_1").status, "succeeded");
    });
    await runs.recorded(run, endpoint());

    await crash(easel);
    assert.equal(await runs.output(run), 1);
    await holds(1, 2, 3);
  });
}

testBoth("a committed transaction is not run again, nor one that was rolled back", async (db) => {
  const { insert, holds } = await tableOn(db);
  const [read, effect, pause] = [endpoint(), endpoint(), endpoint({ hold: [1] })];
  const undone = db.transaction({
    executor: [insert(9), read.read(), block("db_rollback")],
    failure: [effect.write("input.reason"), pause.read()],
  });
  const chain = [loop(2, [db.transaction({ executor: [insert("js: return input")] })]), undone];
  const run = await runs.start(await workflowOf(easel, chain));
  await pause.reached();
  await runs.recorded(run, effect);

  await crashServer(easel);
  await runs.until(run, "succeeded");
  assert.deepEqual([read.count, effect.values], [1, ["rollback"]]);
  await holds(0, 1);
});

testBoth("an open transaction restarts, and keeps the write that it made outside", async (db) => {
  const { insert, holds } = await tableOn(db);
  const [effect, pause, never] = [endpoint(), endpoint({ hold: [1] }), endpoint()];
  const executor = [insert(1), effect.write("1"), pause.read()];
  const chain = [db.transaction({ executor, failure: [never.read()] })];
  const run = await runs.start(await workflowOf(easel, chain));
  await pause.reached();
  await runs.recorded(run, effect);

  await crashServer(easel);
  await runs.until(run, "succeeded");
  assert.deepEqual([effect.count, never.count], [1, 0]);
  await holds(1);
});

test("a transaction that had sent its COMMIT goes on once the database has decided", async () => {
  const { table, insert } = await tableOn(pg);
  // A deferred trigger runs inside COMMIT, and keeps it open until the table `go` has a row.
  await pg.development.sql(`
    CREATE TABLE go (id INTEGER);
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      FOR tick IN 1..1500 LOOP
        EXIT WHEN EXISTS (SELECT FROM go);
        PERFORM pg_sleep(0.02);
      END LOOP;
      RETURN NULL;
    END $$;
    CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON ${table} INITIALLY DEFERRED
      FOR EACH ROW EXECUTE FUNCTION stall();`);
  const run = await runs.start(
    await workflowOf(easel, [pg.transaction({ executor: [insert(1)] })]),
  );
  const stalled = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
  await eventually(async () => (await pg.development.sql(stalled)) === "1");

  await crashServer(easel);
  await pg.development.sql("INSERT INTO go VALUES (1)");
  await runs.until(run, "succeeded");
  assert.deepEqual(await pg.values(table), [1]);
});

testBoth("resume runs a failed transaction whole, since none of its writes stayed", async (db) => {
  const { insert, holds } = await tableOn(db);
  const executor = [insert(1), endpoint({ fail: [1] }).read(), insert(2)];
  const workflow = await workflowOf(easel, [db.transaction({ executor })]);
  const failed = await runs.startUntil(workflow, "failed");
  await runs.until(await runs.retry(failed, "resume"), "succeeded");
  await holds(1, 2);
});

for (const [type, data] of [
  ["gate", { message: "Go on?" }],
  ["wait", { seconds: 1 }],
]) {
  test(`a ${type} inside a transaction is refused when it is saved`, async () => {
    const ops = [
      add("open", "db_transaction", { connection: "main" }, "entrypoint_1"),
      add("inside", type, data, "open.executor"),
    ];
    assertMentions(await refusedEdit(easel, await workflowOf(easel, []), ops), type, /transaction/);
  });
}

test("a gate in a custom block cannot hold a transaction open either", async () => {
  const chain = [main.transaction({ executor: [await callTo(easel, [gate()])] })];
  const attempt = async () =>
    (await runs.startUntil(await workflowOf(easel, chain), "failed")).error;
  const outcome = await attempt().catch(({ message }) => message);
  assertMentions(outcome, /gate/, /transaction/);
  assert.deepEqual((await easel.call("list_approvals")).items, []);
});

test("a transaction that starts again reads what is there now", async () => {
  const { table, insert, holds } = await tableOn(pg);
  const pause = endpoint({ hold: [1] });
  const nextId = pg.native(`return (await dbQuery("SELECT id FROM ${table}")).length + 1;`);
  const executor = [nextId, pause.read(), insert("js: return input")];
  const run = await runs.start(await workflowOf(easel, [pg.transaction({ executor })]));
  await pause.reached();
  await runs.flushed();
  await easel.kill();
  await pg.development.sql(`INSERT INTO ${table} VALUES (1)`);
  await easel.restart();
  await runs.until(run, "succeeded");
  await holds(1, 2);
});
