import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, returns, routeOf } from "../support/chains.js";
import { asc, causeOf, given, js, startDatabases, testOn, where } from "../support/databases.js";
import { eventually, publish, script } from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";

const { easel, main, pg, testBoth, testPostgres, onBoth, run, output, failure } =
  await startDatabases();
await onBoth((db) => db.migrate("CREATE TABLE notes (id INTEGER PRIMARY KEY, n INTEGER)"));

// Takes minutes on either database, unless it is stopped.
const ENDLESS = {
  SQLite:
    "WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 1e10) SELECT count(*) FROM c",
  PostgreSQL: "SELECT pg_sleep(300)",
};
const endlessQuery = (db) => db.native(`return dbQuery("${ENDLESS[db.variant]}")`);
const BY_ID = { conditions: [where("id", "eq", 1)] };

/** Waits until PostgreSQL has no query running and no transaction open in that database. */
function allIdle(database) {
  const busy = `SELECT query FROM pg_stat_activity WHERE datname = current_database()
                AND backend_type = 'client backend' AND state <> 'idle' AND pid <> pg_backend_pid()`;
  return database && eventually(async () => assert.equal(await database.sql(busy), ""));
}

const OPERATIONS = {
  getall: ["get all"],
  getsingle: ["get single"],
  exists: ["get single"],
  count: ["count"],
  insert: ["insert", given({ id: 1 })],
  insertbulk: ["insert bulk", given([{ id: 1 }])],
  update: ["update", { ...BY_ID, ...given({ n: 1 }) }],
  delete: ["delete", BY_ID],
};

for (const [type, [operation, data]] of Object.entries(OPERATIONS)) {
  testBoth(`db_${type} on a wrong table fails with the real cause`, async (db) => {
    const error = await failure([db.block(type, "ntoes", data)]);
    assert.equal(error.block.key, `db_${type}_1`);
    assert.equal(error.message, `failed to execute ${operation} db block`);
    assertMentions(error.detail, "ntoes");
  });
}

testBoth("a wrong column fails wherever it stands", async (db) => {
  for (const data of [
    { columns: ["nope"] },
    { sort: [asc("nope")] },
    { paging: "cursor", keys: ["nope"] },
  ]) {
    assertMentions(causeOf(await failure([db.block("getall", "notes", data)])), "nope");
  }
});

testBoth("SQL in a table's name stays a name", async (db) => {
  const count = db.block("count", js("input"));
  for (const body of ["notes; DROP TABLE notes", 'notes" --', "notes\0"])
    await failure([count], { body });
  assert.equal(await output([count], { body: "notes" }), 0);
});

test("a connection that is unknown, or no database, is named", async () => {
  const count = main.block("count", "notes", { connection: js("input") });
  assertMentions(causeOf(await failure([count], { body: "mian" })), "mian");
  assertMentions(causeOf(await failure([count], { body: "cache" })), "cache", "database");
});

testBoth("the public gets a plain 500, and the log has the cause under its id", async (db) => {
  const route = await routeOf(easel, [
    db.block("getall", "notes", { columns: [`no_${db.variant}`] }),
    respond(),
  ]);
  await publish(easel, route);
  const reply = await easel.fetch(route.path);
  const body = await reply.json();
  assert.deepEqual([reply.status, body], [500, { error: "Internal server error", id: body.id }]);
  await eventually(() =>
    easel.log
      .split("\n")
      .some((line) => line.includes(body.id) && line.includes(`no_${db.variant}`)),
  );
});

testBoth(
  "a query past queryTimeoutMs fails and is stopped, and its connection is replaced",
  async (first) => {
    const db = await first.another({ queryTimeoutMs: 1000, maxConnections: 1 });
    assertMentions(causeOf(await failure([endlessQuery(db)])), /time/, "1000");
    await eventually(async () => assert.deepEqual(await db.sql("SELECT 1 AS n"), [{ n: 1 }]));
    await allIdle(db.development);
  },
);

testBoth("a slow query holds up neither other routes nor other queries", async (db) => {
  const other = await liveScript(easel, "return 'quick';");
  const hold = await startHold();
  const slow = [endlessQuery(db)];
  let hasEnded = false;
  const race = block("orchestrator", {}, { orchestrate: [slow, [script(hold.pause), respond()]] });
  const call = run([race]).finally(() => (hasEnded = true));
  await hold.reached();

  assert.equal((await easel.fetch(other.path)).status, 200);
  const table = await db.table("id INTEGER", "VALUES (1)");
  assert.deepEqual(await db.values(table), [1]);
  assert.equal(hasEnded, false);
  hold.release();
  assert.equal((await call).status, 200);
  await allIdle(db.development);
});

/** A live route that inserts a row in a transaction, and goes on with `rest`. */
async function openTransactionRoute(db, id, rest, fields) {
  const executor = [db.block("insert", "notes", given({ id })), ...rest];
  const route = await routeOf(easel, [db.transaction({ executor, success: [respond()] })], fields);
  await publish(easel, route);
  return route;
}

/** Inserting the same key waits for any transaction that holds it, and fails if that committed. */
async function assertUndone(db, id) {
  await allIdle(db.production);
  const again = await openTransactionRoute(db, id, []);
  assert.equal((await easel.fetch(again.path)).status, 200);
}

const STALLS = {
  "in a script": () => script("await new Promise(() => {})"),
  "in a query": endlessQuery,
};

for (const [id, [name, stall]] of Object.entries(STALLS).entries()) {
  testBoth(`a request that times out ${name} leaves no open transaction`, async (db) => {
    const route = await openTransactionRoute(db, id, [stall(db)], { timeoutSeconds: 1 });
    assert.equal((await easel.fetch(route.path)).status, 504);
    await assertUndone(db, id);
  });
}

testBoth("a caller that hangs up leaves no open transaction, and no half of one", async (db) => {
  const hold = await startHold();
  const route = await openTransactionRoute(db, 10, [
    script(hold.pause),
    db.block("insert", "notes", given({ id: 11 })),
  ]);
  const caller = new AbortController();
  const reply = easel.fetch(route.path, { signal: caller.signal });
  await hold.reached();
  caller.abort();
  await assert.rejects(reply);
  hold.release();

  await allIdle(db.production);
  const count = db.block("count", "notes", { conditions: [where("id", "in", [10, 11])] });
  const check = await openTransactionRoute(db, 12, [count]);
  assert.ok([0, 2].includes(await (await easel.fetch(check.path)).json()));
});

testBoth("a worker that dies leaves no open transaction", async (db) => {
  const hold = await startHold();
  const route = await openTransactionRoute(db, 20, [script(hold.pause)]);
  const reply = easel.fetch(route.path).catch(() => {});
  await hold.reached();
  const killed = easel.workerPids();
  for (const pid of killed) process.kill(pid, "SIGKILL");
  await reply;
  await eventually(
    () => easel.workerPids().filter((pid) => !killed.includes(pid)).length === killed.length,
  );
  await eventually(() => output([returns("1")]));
  await assertUndone(db, 20);
});

testBoth("runs queue for a pool of one connection", async (first) => {
  const db = await first.another({ maxConnections: 1 });
  const table = await db.table("id SERIAL PRIMARY KEY");
  const executor = [db.block("insert", table, given({})), db.block("count", table)];
  const { id } = await routeOf(easel, [db.transaction({ executor, success: [respond()] })]);
  const calls = await Promise.all(
    Array.from({ length: 8 }, () => easel.call("call_route", { routeId: id })),
  );
  assert.deepEqual(calls.map(({ body }) => body).sort(), [1, 2, 3, 4, 5, 6, 7, 8]);
});

/** Each database's own record of how often it ran the prepared statements that read `counted`. */
const RUNS_OF_EACH_STATEMENT = {
  SQLite: `SELECT run AS runs FROM sqlite_stmt WHERE sql LIKE '%FROM "coun' || 'ted"%'`,
  PostgreSQL: `SELECT generic_plans + custom_plans AS runs FROM pg_prepared_statements
               WHERE statement LIKE '%FROM "coun' || 'ted"%'`,
};

testOn([main, pg], "a statement is prepared once, whatever its values", async (first) => {
  const db = await first.another({ maxConnections: 1 });
  await db.sql("CREATE TABLE counted (id INTEGER PRIMARY KEY, name TEXT)");
  const conditions = [
    where("name", "eq", js("'n' + input")),
    where("id", "in", js("Array(input + 1).fill(1)")),
  ];
  const read = db.block("getall", "counted", { conditions, offset: js("input + 1") });
  await output([block("forloop", { start: 0, end: 20 }, { executor: [read] })]);
  assert.deepEqual(await db.sql(RUNS_OF_EACH_STATEMENT[db.variant]), [{ runs: 20 }]);
});

testBoth("more different statements than a connection keeps all run", async (db) => {
  const code = `let sum = 0;
    for (let i = 0; i < 700; i += 1) sum += (await dbQuery("SELECT " + (i % 350) + " AS n"))[0].n;
    return sum;`;
  assert.equal(await output([db.native(code)]), 349 * 350);
});

testPostgres("a statement outlives a change that another client makes to its table", async (db) => {
  const table = await db.table("id INTEGER PRIMARY KEY", "VALUES (1)");
  const read = db.block("getsingle", table, BY_ID);
  const inTransaction = [db.transaction({ executor: [read], success: [respond()] })];
  assert.deepEqual(await output([read]), { id: 1 });
  await db.development.sql(`ALTER TABLE ${table} ADD a INTEGER`);
  assert.deepEqual(await output([read]), { id: 1, a: null });
  await db.development.sql(`ALTER TABLE ${table} ADD b INTEGER`);
  assert.deepEqual((await run(inTransaction)).body, { id: 1, a: null, b: null });
});
