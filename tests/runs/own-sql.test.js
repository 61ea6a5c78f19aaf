// A run's own SQL gives what it gives on a route, and attempts and crashes repeat none of it.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { chainRunner } from "../support/chains.js";
import { addSqliteFiles, startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { startEasel } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { crashServer, Runs, workflowOf } from "../support/runs.js";

const { easel, pg, testBoth, testPostgres } = await startDatabases();
const endpoint = await startEndpoints();

// A cluster has no SQLite, so that has a server of its own.
const single = await startEasel({ alone: true });
after(() => single.stop());
const sqlite = await addSqliteFiles(single);

const serverOf = (db) => (db === sqlite ? single : easel);
const runsOn = (db) => new Runs(serverOf(db));
const runs = new Runs(easel);

const queries = (...statements) =>
  statements.map((sql) => `await dbQuery(${JSON.stringify(sql)});`).join("\n");
const scriptOf = (db, code) => workflowOf(serverOf(db), [db.native(code)]);
const start = async (db, code) => runsOn(db).start(await scriptOf(db, code));
const withAttempts = async (db, code) => runsOn(db).trigger(await scriptOf(db, code));
const outputOfRun = async (db, code) => runsOn(db).output(await start(db, code));

/** Kills the server between two parts of a script, and gives the run's output. */
async function outputAcrossKill(db, first, second) {
  const pause = endpoint({ hold: [1] });
  const run = await start(db, `${first} await httpClient.get("${pause.url}"); ${second}`);
  await pause.reached();
  await runsOn(db).flushed();
  await crashServer(serverOf(db));
  return runsOn(db).output(run);
}

/** Runs `code` and then fails, in the first two attempts. The third must succeed. */
async function failTwiceAfter(db, code) {
  const flaky = endpoint({ fail: [1, 2] });
  const run = await withAttempts(db, `${code} await httpClient.get("${flaky.url}");`);
  assert.equal((await runsOn(db).until(run, "succeeded")).attempt, 3);
}

const WAYS = {
  "on a route": (first, second) => chainRunner(single).output([sqlite.native(first + second)]),
  "in a run": (first, second) => outputOfRun(sqlite, first + second),
  "across a kill": (first, second) => outputAcrossKill(sqlite, first, second),
};

for (const [way, outputOf] of Object.entries(WAYS)) {
  test(`last_insert_rowid() and changes() tell of the script's insert, ${way}`, async () => {
    const table = await sqlite.table("id INTEGER PRIMARY KEY, n INTEGER", "VALUES (500, 0)");
    const rows = await outputOf(
      queries(`INSERT INTO ${table} (n) VALUES (1), (2), (3)`),
      `return await dbQuery("SELECT last_insert_rowid() AS id, changes() AS count");`,
    );
    assert.deepEqual(rows, [{ id: 503, count: 3 }]);
    assert.deepEqual(await sqlite.values(table), [500, 501, 502, 503]);
  });

  test(`changes() is 0 after an update that matches no row, ${way}`, async () => {
    const table = await sqlite.table("id INTEGER");
    const rows = await outputOf(
      queries(`INSERT INTO ${table} VALUES (1)`, `UPDATE ${table} SET id = 2 WHERE id = -1`),
      `return await dbQuery("SELECT changes() AS count");`,
    );
    assert.deepEqual(rows, [{ count: 0 }]);
  });

  test(`a SQLite savepoint outside a transaction takes back what follows it, ${way}`, async () => {
    const table = await sqlite.table("id INTEGER");
    const insert = (id) => `INSERT INTO ${table} VALUES (${id})`;
    await outputOf(
      queries("SAVEPOINT a", insert(1), "ROLLBACK TO a", insert(2)),
      `${queries("RELEASE a")} return 1;`,
    );
    assert.deepEqual(await sqlite.values(table), [2]);
  });
}

test("what a released SQLite savepoint has committed is not made again", async () => {
  const table = await sqlite.table("id INTEGER");
  await failTwiceAfter(
    sqlite,
    queries("SAVEPOINT a", `INSERT INTO ${table} VALUES (1)`, "RELEASE a"),
  );
  assert.deepEqual(await sqlite.values(table), [1]);
});

for (const end of ["END", "COMMIT"]) {
  testBoth(`one query that holds BEGIN, an insert and ${end} is made once`, async (db) => {
    const table = await db.table("id INTEGER");
    await failTwiceAfter(db, queries(`BEGIN; INSERT INTO ${table} VALUES (1); ${end};`));
    assert.deepEqual(await db.values(table), [1]);
  });
}

testPostgres("COMMIT AND CHAIN is refused, and commits nothing", async (db) => {
  const table = await db.table("id INTEGER");
  const code = queries("BEGIN", `INSERT INTO ${table} VALUES (1)`, "COMMIT AND CHAIN", "ROLLBACK");
  const failed = await runs.failure(await withAttempts(db, code), "AND CHAIN");
  assert.ok(!failed.inDoubt, failed.error);
  assert.deepEqual(await db.values(table), []);
});

testPostgres("an insert into a foreign table is made once", async (db) => {
  const { port, database, username, password } = db.development.config;
  const table = await db.table("id INTEGER");
  await db.sql(
    "CREATE EXTENSION postgres_fdw",
    `CREATE SERVER itself FOREIGN DATA WRAPPER postgres_fdw
      OPTIONS (host '127.0.0.1', port '${port}', dbname '${database}')`,
    `CREATE USER MAPPING FOR CURRENT_USER SERVER itself
      OPTIONS (user '${username}', password '${password}')`,
    `CREATE FOREIGN TABLE remote (id INTEGER) SERVER itself OPTIONS (table_name '${table}')`,
  );
  await failTwiceAfter(db, queries("INSERT INTO remote VALUES (1)"));
  assert.deepEqual(await db.values(table), [1]);
});

test("two SETs in one query both hold after a kill", async () => {
  const [schema, table] = [uniqueName("tenant"), await pg.table("id INTEGER")];
  await pg.sql(`CREATE SCHEMA ${schema}`, `CREATE TABLE ${schema}.${table} (id INTEGER)`);
  const rows = await outputAcrossKill(
    pg,
    queries(`SET search_path = ${schema}; SET timezone = 'Asia/Tokyo'`),
    `${queries(`INSERT INTO ${table} VALUES (9)`)} return await dbQuery("SHOW timezone");`,
  );
  assert.deepEqual(rows, [{ TimeZone: "Asia/Tokyo" }]);
  assert.deepEqual([await pg.values(`${schema}.${table}`), await pg.values(table)], [[9], []]);
});

testBoth("the next attempt asks a transaction again that only read", async (db) => {
  const table = await db.table("id INTEGER");
  const pause = endpoint({ hold: [1] });
  const run = await withAttempts(
    db,
    `await dbQuery("BEGIN");
    const rows = await dbQuery("SELECT id FROM ${table}");
    await dbQuery("COMMIT");
    await httpClient.get("${pause.url}");
    if (rows.length === 0) throw new Error("nothing yet");
    return rows;`,
  );
  await pause.reached();
  await db.sql(`INSERT INTO ${table} VALUES (1)`);
  pause.release();
  const ended = await runs.until(run, "succeeded");
  assert.deepEqual([ended.attempt, ended.output], [2, [{ id: 1 }]]);
});

testPostgres("a procedure that commits and then raises is in doubt", async (db) => {
  const table = await db.table("id INTEGER");
  await db.sql(`CREATE PROCEDURE pay() LANGUAGE plpgsql AS $$
    BEGIN INSERT INTO ${table} VALUES (1); COMMIT; RAISE EXCEPTION 'too late'; END $$`);
  const run = await runs.inDoubt(await withAttempts(db, queries("CALL pay()")));
  assertMentions(run.error, "too late");
  assert.deepEqual([run.attempt, await db.values(table)], [1, [1]]);
});

test("a SQLite transaction that only read commits after another connection's write", async () => {
  const table = await sqlite.table("id INTEGER", "VALUES (1)");
  const pause = endpoint({ hold: [1] });
  const code = `await dbQuery("BEGIN");
    const rows = await dbQuery("SELECT id FROM ${table}");
    await httpClient.get("${pause.url}");
    await dbQuery("COMMIT");
    return rows;`;
  const run = await start(sqlite, code);
  await pause.reached();
  await sqlite.sql(`INSERT INTO ${table} VALUES (2)`);
  pause.release();
  assert.deepEqual(await runsOn(sqlite).output(run), [{ id: 1 }]);
});

test("easel_commits holds nothing readable of a deleted row", async () => {
  const email = "ann@example.com";
  const table = await sqlite.table("email TEXT", `VALUES ('${email}')`);
  const code = `return await dbQuery("DELETE FROM ${table} RETURNING email");`;
  assert.deepEqual(await outputOfRun(sqlite, code), [{ email }]);

  const marks = await sqlite.sql("SELECT * FROM easel_commits");
  assert.notDeepEqual(marks, []);
  for (const value of marks.flatMap(Object.values)) {
    for (const encoding of ["utf8", "base64", "hex"]) {
      const bytes = Buffer.from(value?.data ?? String(value), encoding);
      assert.ok(!bytes.includes(email), `The row can be read as ${encoding}`);
    }
  }
});
