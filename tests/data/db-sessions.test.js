// What SQL leaves on a connection lasts for its script or its transaction, and reaches no other run.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertReply, respond, routeOf } from "../support/chains.js";
import { given, startDatabases } from "../support/databases.js";
import { eventually } from "../support/index.js";

const { easel, postgres, main, pg, pooled, run, output } = await startDatabases({ alone: true });

await postgres.sql("CREATE ROLE guest");

// With one connection, the next run is sure to get the one that the last run had.
const direct = await pg.another({ maxConnections: 1 });
const behindPooler = await pooled.another({ maxConnections: 1 });
const sqlite = await main.another({ maxConnections: 1 });

for (const db of [direct, behindPooler]) {
  await db.development.sql(`
    CREATE TABLE notes (id integer PRIMARY KEY);
    INSERT INTO notes VALUES (1);
    CREATE SCHEMA tenant;
    CREATE TABLE tenant.notes (id integer PRIMARY KEY);
    INSERT INTO tenant.notes VALUES (2);
    CREATE FUNCTION enter_tenant() RETURNS text LANGUAGE sql
      AS $$ SELECT set_config('search_path', 'tenant', false) $$`);
}
await sqlite.sql("CREATE TABLE notes (id INTEGER PRIMARY KEY)", "INSERT INTO notes VALUES (1)");

// More runs than the pooler has connections to the database.
const LATER_RUNS = 4;

const NOTE = "SELECT max(id) FROM notes";
const USER_ID = "SELECT coalesce(current_setting('app.user_id', true), '')";

// The SQL that leaves something, a query that shows it, and what that gives with it and without.
const POSTGRES_STATES = {
  "a search path": ["SET search_path = tenant", NOTE, 2, 1],
  "a setting after a comment": ["/* mine */ set\nsession search_path to tenant", NOTE, 2, 1],
  "a setting among several statements": [
    "SELECT 1; SET search_path = tenant; SELECT 2",
    NOTE,
    2,
    1,
  ],
  "a setting that a function makes": ["SELECT enter_tenant()", NOTE, 2, 1],
  "a setting of set_config": ["SELECT set_config('app.user_id', '7', false)", USER_ID, "7", ""],
  "a setting of a DO block": ["DO $$ BEGIN SET app.user_id = '7'; END $$", USER_ID, "7", ""],
  "a time zone": ["SET TIME ZONE 'Asia/Tokyo'", "SHOW timezone", "Asia/Tokyo", "UTC"],
  "a read-only default": [
    "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY",
    "SHOW default_transaction_read_only",
    "on",
    "off",
  ],
  "a role": ["SET ROLE guest", "SELECT current_user", "guest", "easel"],
  "a session's user": ["SET SESSION AUTHORIZATION guest", "SELECT session_user", "guest", "easel"],
  "a temporary table": ["CREATE TEMP TABLE notes AS SELECT 3 AS id", NOTE, 3, 1],
  "an advisory lock": [
    "SELECT pg_advisory_lock(7)",
    `SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
     WHERE locktype = 'advisory' AND datname = current_database()`,
    1,
    0,
  ],
  "a prepared statement": [
    "PREPARE mine AS SELECT 1",
    "SELECT count(*) FROM pg_prepared_statements WHERE name = 'mine'",
    1,
    0,
  ],
  "a held cursor": [
    "DECLARE mine CURSOR WITH HOLD FOR SELECT 1",
    "SELECT count(*) FROM pg_cursors WHERE name = 'mine'",
    1,
    0,
  ],
  "a LISTEN": ["LISTEN news", "SELECT count(*) FROM pg_listening_channels()", 1, 0],
};

const SQLITE_STATES = {
  "a temporary table": ["CREATE TEMP TABLE notes AS SELECT 3 AS id", NOTE, 3, 1],
  "a table in the schema temp": ["CREATE TABLE temp.notes AS SELECT 3 AS id", NOTE, 3, 1],
  "a temporary view": ["CREATE TEMP VIEW notes AS SELECT 3 AS id", NOTE, 3, 1],
  "a temporary trigger": [
    "CREATE TEMP TRIGGER mute BEFORE INSERT ON main.notes BEGIN SELECT RAISE(IGNORE); END",
    "SELECT count(*) FROM sqlite_temp_schema WHERE type = 'trigger'",
    1,
    0,
  ],
};

const execute = (sql) => `await dbQuery(${JSON.stringify(sql)});`;
const giveCell = (sql) => `return Object.values((await dbQuery(${JSON.stringify(sql)}))[0])[0];`;

/** Checks that later runs, whichever connection they get, see `expected`. */
async function assertLaterRunsSee(db, query, expected) {
  const { id } = await routeOf(easel, [db.native(giveCell(query)), respond()]);
  for (let count = 0; count < LATER_RUNS; count += 1) {
    const { body, error } = await easel.call("call_route", { routeId: id });
    assert.deepEqual({ body, error }, { body: expected, error: undefined });
  }
}

/** Ends the connections, so that what a failed test left on them does not fail the next one. */
async function disconnect(db) {
  if (db.variant === "SQLite") {
    const left = await db.sql("SELECT type, name FROM sqlite_temp_schema");
    for (const { type, name } of left) await db.sql(`DROP ${type} temp.${name}`);
    return;
  }
  await db.development.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                            WHERE datname = current_database() AND pid <> pg_backend_pid()`);
  await eventually(() => db.sql("SELECT 1"));
}

function testState(db, name, body) {
  test(`${name} (${db.label})`, () =>
    body().catch(async (error) => {
      await disconnect(db).catch(() => {});
      throw error;
    }));
}

for (const [db, states] of [
  [direct, POSTGRES_STATES],
  [behindPooler, POSTGRES_STATES],
  [sqlite, SQLITE_STATES],
]) {
  for (const [name, [sql, query, withIt, withoutIt]] of Object.entries(states)) {
    testState(db, `${name} ends with its script`, async () => {
      const call = await run([db.native(execute(sql) + giveCell(query)), respond()]);
      // A pooler may give each statement another connection.
      if (!db.isPooled) assertReply(call, 200, withIt);
      await assertLaterRunsSee(db, query, withoutIt);
    });
  }

  const [sql, query, withIt, withoutIt] = Object.values(states)[0];
  const leave = db.native(execute(sql));

  testState(db, "state holds for a whole transaction, and ends with it", async () => {
    const executor = [leave, db.block("getall", "notes")];
    const call = await run([db.transaction({ executor, success: [respond()] })]);
    assertReply(call, 200, [{ id: withIt }]);
    await assertLaterRunsSee(db, query, withoutIt);
  });

  testState(db, "state ends with a script that throws", async () => {
    await run([db.native(`${execute(sql)} throw new Error("oops");`)]);
    await assertLaterRunsSee(db, query, withoutIt);
  });

  testState(db, "state ends with a script that commits by hand", async () => {
    await output([db.native(["BEGIN", sql, "COMMIT"].map(execute).join(""))]);
    await assertLaterRunsSee(db, query, withoutIt);
  });

  testState(db, "state ends with a run that times out", async () => {
    const stall = db.native(`${execute(sql)} await new Promise(() => {});`);
    assert.equal((await run([stall], { timeoutSeconds: 1 })).status, 504);
    await assertLaterRunsSee(db, query, withoutIt);
  });

  testState(db, "state ends with a migration", async () => {
    await db.migrate(sql);
    await assertLaterRunsSee(db, query, withoutIt);
  });
}

for (const db of [direct, behindPooler]) {
  testState(db, "a lock outlasts neither a rollback nor a failed statement", async () => {
    const [lock, query] = POSTGRES_STATES["an advisory lock"];
    const executor = [db.native(execute(lock) + execute("SELECT 1 / 0"))];
    await run([db.transaction({ executor })]);
    await assertLaterRunsSee(db, query, 0);
    await run([db.native(execute(`${lock}; SELECT 1 / 0`))]);
    await assertLaterRunsSee(db, query, 0);
  });

  testState(db, "a setting that a block's raw condition makes ends with the block", async () => {
    const raw = "set_config('app.user_id', '7', false) = '7'";
    await output([db.block("count", "notes", { conditions: [{ operator: "raw", raw }] })]);
    await assertLaterRunsSee(db, USER_ID, "");
  });

  testState(db, "a script's output formats do not change what later runs read", async () => {
    const formats = "SET datestyle = 'German'; SET bytea_output = 'escape'";
    await output([db.native(execute(`${formats}; SET extra_float_digits = -5`))]);
    const query = "SELECT ARRAY[date '2024-03-10'::text, 'a'::bytea::text, (1 / 3::float8)::text]";
    await assertLaterRunsSee(db, query, ["2024-03-10", "\\x61", "0.3333333333333333"]);
  });

  testState(db, "blocks still work after a script has discarded everything", async () => {
    const read = db.block("getall", "notes");
    await output([read]);
    await run([db.native(execute("DISCARD ALL"))]);
    assert.deepEqual(await output([read]), [{ id: 1 }]);
  });
}

testState(sqlite, "a pragma that puts off foreign keys ends with its script", async () => {
  const lines = await sqlite.table("id INTEGER REFERENCES notes");
  await run([sqlite.native(execute("PRAGMA defer_foreign_keys = ON"))]);
  const executor = [sqlite.block("insert", lines, given({ id: 9 })), respond("418")];
  assert.equal((await run([sqlite.transaction({ executor })])).status, 500);
});
