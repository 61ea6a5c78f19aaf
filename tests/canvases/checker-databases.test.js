import assert from "node:assert/strict";
import { test } from "node:test";

import { update } from "../support/canvas-ops.js";
import { respond, returns, routeOf, savedAs } from "../support/chains.js";
import { assertOneWarning, at, issuesOf } from "../support/checker.js";
import { asc, column, given, group, js, raw, startDatabases, where } from "../support/databases.js";
import { code, Flows, line, node } from "../support/flows.js";
import { editCanvas } from "../support/index.js";

const {
  easel,
  postgres,
  pg,
  main: sqlite,
  testBoth,
  onBoth,
} = await startDatabases({ alone: true });

await onBoth((db) =>
  db.migrate(
    db.spell(`
      CREATE TABLE users (id SERIAL PRIMARY KEY, email TEXT UNIQUE, "firstName" TEXT, meta JSON,
                          seats INTEGER, doubled INTEGER GENERATED ALWAYS AS (seats * 2) STORED);
      CREATE TABLE orders (id SERIAL PRIMARY KEY, user_id INTEGER, total INTEGER);
      CREATE VIEW big_orders AS SELECT id, total AS amount FROM orders;
      INSERT INTO users (email, "firstName", meta, seats) VALUES ('a@example.com', 'Ada', '{"size": 1}', 1);
      INSERT INTO orders (user_id, total) VALUES (1, 5);`),
  ),
);

const FIRST = { conditions: [where("id", "eq", 1)] };
const query = (db, sql, values = []) =>
  db.native(`// A query\nreturn dbQuery(${JSON.stringify(sql)}, ${JSON.stringify(values)});`);
const routeWith = (chain) => routeOf(easel, [chain, respond()].flat(), { method: "POST" });

const NO_TABLE = ['no table "usres"', 'The nearest is "users"', "save_migration"];
const NO_COLUMN = ['no column "emial"', 'The nearest is "email"'];

// The blocks, the place of the warning, and what its message holds.
const WARNED = {
  "a table": [
    (db) => db.block("getall", "usres", FIRST),
    at("db_getall_1", "tableName"),
    ...NO_TABLE,
  ],
  "a joined table": [
    (db) =>
      db.block("count", "orders", {
        joins: [{ table: "usres", attribute: "orders.user_id = usres.id" }],
      }),
    at("db_count_1", "joins"),
    ...NO_TABLE,
  ],
  "a column in a group of conditions": [
    (db) =>
      db.block("delete", "users", {
        conditions: [where("id", "eq", 1), group(where("emial", "is_null"))],
      }),
    at("db_delete_1", "conditions[1].group[0].attribute"),
    'in the table "users"',
    ...NO_COLUMN,
  ],
  "a selected column": [
    (db) => db.block("getall", "users", { columns: ["id", "emial"] }),
    at("db_getall_1", "columns"),
    ...NO_COLUMN,
  ],
  "a column to sort by": [
    (db) => db.block("getall", "users", { sort: [asc("emial")] }),
    at("db_getall_1", "sort"),
    ...NO_COLUMN,
  ],
  "an inserted column": [
    (db) => db.block("insert", "users", given({ emial: js("input") })),
    at("db_insert_1", "data.value"),
    ...NO_COLUMN,
  ],
  "a column of a bulk insert": [
    (db) => db.block("insertbulk", "users", given([{ seats: 1 }, { emial: "b" }])),
    at("db_insertbulk_1", "data.value"),
    ...NO_COLUMN,
  ],
  "an updated column": [
    (db) => db.block("update", "users", { ...FIRST, ...given({ emial: "b" }) }),
    at("db_update_1", "data.value"),
    ...NO_COLUMN,
  ],
  "a conflict's column": [
    (db) =>
      db.block("insert", "users", {
        ...given({ email: "b" }),
        onConflict: { target: ["emial"], action: "ignore" },
      }),
    at("db_insert_1", "onConflict"),
    ...NO_COLUMN,
  ],
  "a table in SQL": [
    (db) => query(db, "SELECT * FROM usres;"),
    at("db_native_1", "js", 2),
    ...NO_TABLE,
  ],
  "a column in SQL with a join and values": [
    (db) =>
      query(
        db,
        "SELECT u.emial FROM users u JOIN orders o ON o.user_id = u.id WHERE o.id = $1",
        [1],
      ),
    at("db_native_1", "js", 2),
    ...NO_COLUMN,
  ],
  "a column that SQL inserts": [
    (db) => query(db, "INSERT INTO users (emial) VALUES ($1)", ["b"]),
    at("db_native_1", "js", 2),
    ...NO_COLUMN,
  ],
  "a column that SQL updates": [
    (db) => query(db, "update users\nset emial = 'b'"),
    at("db_native_1", "js", 2),
    ...NO_COLUMN,
  ],
  "a field of a row": [
    (db) => [db.block("getsingle", "users", FIRST), returns("input.emial")],
    at("jsrunner_1", "value", 1),
    "db_getsingle_1",
    'Did you mean "email"?',
  ],
  "a field of a row whose columns are all selected": [
    (db) => [
      db.block("getsingle", "users", { ...FIRST, columns: ["*"] }),
      returns("input.firstname"),
    ],
    at("jsrunner_1", "value", 1),
    'Did you mean "firstName"?',
  ],
  "a field of a list of rows": [
    (db) => [db.block("getall", "users"), returns("input.email")],
    at("jsrunner_1", "value", 1),
    "input[0].email",
  ],
  "a field of an update's result": [
    (db) => [
      db.block("update", "users", { ...FIRST, ...given({ seats: 1 }) }),
      returns("input.email"),
    ],
    at("jsrunner_1", "value", 1),
    "It has count, affected",
  ],
};

for (const [name, [blocks, place, ...parts]] of Object.entries(WARNED)) {
  testBoth(`warns of ${name} that the database lacks`, async (db) => {
    assertOneWarning((await routeWith(blocks(db))).issues, place, ...parts);
  });
}

const ON_USER = [{ attribute: column("o.user_id"), operator: "eq", value: column("users.id") }];

// Blocks that run well.
const QUIET = {
  "names in mixed case, and generated columns": (db) => [
    db.block("getsingle", "users", {
      conditions: [where("firstName", "eq", "Ada")],
      sort: asc("doubled"),
    }),
    returns("[input.firstName, input.doubled, input.meta.size]"),
  ],
  "a view": (db) => [
    db.block("getall", "big_orders", { sort: [asc("amount")] }),
    returns("input[0].amount + input.length"),
  ],
  "renamed columns": (db) => [
    db.block("getall", "users", { columns: ["email AS address", "users.id"], sort: [asc("id")] }),
    returns("input[0].address"),
  ],
  "a join": (db) => [
    db.block("getall", "users", {
      joins: [{ table: "orders", alias: "o", on: ON_USER }],
      conditions: [where("total", "gt", 1)],
    }),
    returns("input[0].total"),
  ],
  "a JSON path, a raw condition and a literal": (db) =>
    db.block("count", "users", {
      conditions: [
        where("meta.size", "eq", 1),
        raw("seats > {{ 0 }}"),
        where("email", "neq", "nobody"),
      ],
    }),
  "computed names": (db) =>
    db.block("getall", js("'users'"), { conditions: [where(js("'email'"), "is_not_null")] }),
  "a page": (db) => [
    db.block("getall", "users", { paging: "cursor" }),
    returns("[input.rows[0].email, input.nextCursor]"),
  ],
  "a counter, and the rows that it changed": (db) => [
    db.block("update", "orders", { ...FIRST, ...given({ total: { op: "inc", value: 1 } }) }),
    returns("input.count + input.affected[0].total"),
  ],
  "the input and the saved output where no row exists": (db) => [
    returns("{ wanted: 0 }"),
    savedAs(
      "user",
      db.block(
        "exists",
        "users",
        { conditions: [where("id", "eq", js("input.wanted"))] },
        {
          success: [returns("input.email"), respond()],
          failure: [returns("[input.wanted, outputs.user]"), respond()],
        },
      ),
    ),
  ],
  "SQL with a common table, aliases and values": (db) =>
    query(
      db,
      "WITH spent AS (SELECT user_id, sum(total) AS amount FROM orders GROUP BY 1) SELECT amount FROM spent WHERE user_id = $1 ORDER BY amount",
      [1],
    ),
  "SQL in upper case": (db) => query(db, "SELECT EMAIL FROM USERS"),
  "SQL that is put together": (db) =>
    db.native("const table = 'users';\nreturn dbQuery(`SELECT id FROM ${table}`);"),
  "a table that the canvas makes": (db) => [
    db.native(
      "await dbQuery('CREATE TABLE IF NOT EXISTS visits (id INTEGER)');\nreturn dbQuery('SELECT id FROM visits');",
    ),
    db.block("count", "visits"),
  ],
};

for (const [name, blocks] of Object.entries(QUIET)) {
  testBoth(`says nothing of ${name}`, async (db) => {
    const chain = [blocks(db)].flat();
    const route = await routeOf(
      easel,
      chain.at(-1).type === "db_exists" ? chain : [...chain, respond()],
    );
    assert.deepEqual(route.issues, []);
    const { status, error } = await easel.call("call_route", { routeId: route.id });
    assert.equal(status, 200, JSON.stringify(error));
  });
}

test("says nothing of the names that only one database has", async () => {
  await pg.migrate("CREATE SCHEMA audit; CREATE TABLE audit.events (id INTEGER)");
  const { issues } = await routeWith([
    sqlite.block("getall", "USERS", {
      conditions: [where("rowid", "eq", 1), where("EMAIL", "is_not_null")],
    }),
    query(sqlite, "SELECT name FROM sqlite_master"),
    pg.block("getall", "audit.events", FIRST),
    query(pg, "SELECT table_name FROM information_schema.tables"),
  ]);
  assert.deepEqual(issues, []);
});

testBoth("checking SQL does not run it", async (db) => {
  const { issues } = await routeWith([
    query(db, "DELETE FROM orders"),
    query(db, "SELECT 1; DELETE FROM orders"),
    query(db, "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone"),
  ]);
  assert.deepEqual(issues, []);
  assert.deepEqual(await db.values("orders"), [1]);
});

testBoth("the warnings follow the migrations", async (db) => {
  const route = await routeWith([
    db.block("getall", "coupons", { sort: [asc("code")] }),
    query(db, "SELECT code FROM coupons"),
  ]);
  assert.equal(route.issues.length, 2);
  await db.migrate("CREATE TABLE coupons (code TEXT)");
  assert.deepEqual(await issuesOf(easel, route), []);
  await db.migrate("ALTER TABLE coupons RENAME COLUMN code TO codes");
  assert.equal(
    (await issuesOf(easel, route)).filter(({ message }) => message.includes('"codes"')).length,
    2,
  );
});

test("a flow that is saved as a graph is checked too", async () => {
  const { issues } = await new Flows(easel).save(
    line(node("db_getall", { connection: "main", tableName: "usres" }), code("return input;")),
  );
  assertOneWarning(issues, "n1", ...NO_TABLE);
});

test("while the database is away, an edit saves and says nothing of it", async () => {
  const route = await routeWith(pg.block("getall", "users"));
  await postgres.stop();
  const { revision, issues } = await editCanvas(easel, route, [
    update("db_getall_1", { tableName: "usres" }),
  ]);
  assert.deepEqual([revision, issues], [2, []]);
});
