import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { createCatalogue } from "../support/catalogue.js";
import { causeOf, startDatabases } from "../support/databases.js";
import { script, temporaryFolder } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";

const {
  easel,
  main: sqlite,
  testBoth,
  onBoth,
  output,
  failure,
} = await startDatabases({ alone: true });
await onBoth(createCatalogue);

const query = (db, sql, values = "undefined") =>
  db.native(`return await dbQuery(${JSON.stringify(sql)}, ${values});`);

// The SQL, its values as code, and its rows.
const QUERIES = {
  "five odd values stay five, unchanged": [
    "SELECT $1 AS a, $2 AS b, $3 AS c, $4 AS d, $5 AS e",
    '["a, b", "", 0, false, null]',
    [{ a: "a, b", b: "", c: 0, d: false, e: null }],
  ],
  "placeholders may repeat, in any order": [
    "SELECT id FROM items WHERE id > $2 AND id < $1 AND id <> $2",
    "[3, 1]",
    [{ id: 2 }],
  ],
  "a placeholder in quotes is text": [
    "SELECT '$1' AS a, name FROM items WHERE id = $1",
    "[1]",
    [{ a: "$1", name: "Apple" }],
  ],
  "a boolean and a Date bind": [
    "SELECT id FROM items WHERE active = $1 AND added > $2",
    "[true, new Date('2024-03-01')]",
    [{ id: 4 }],
  ],
  "columns keep their types": [
    "SELECT price, active, meta FROM items WHERE id = 4",
    "[]",
    [{ price: "100.00", active: true, meta: { size: "large" } }],
  ],
  "a count is a number": ["SELECT count(*) AS n FROM items", undefined, [{ n: 5 }]],
  "comments and a last semicolon are fine": [
    "-- first\nSELECT 1 AS n; -- done\n",
    undefined,
    [{ n: 1 }],
  ],
  "without values, several statements run, and the last gives the rows": [
    "SELECT 1 AS n; SELECT 2 AS n",
    undefined,
    [{ n: 2 }],
  ],
  "a write gives no rows": ["UPDATE items SET stock = stock WHERE id = 1", undefined, []],
  "RETURNING gives typed rows": [
    "UPDATE items SET stock = stock WHERE id = 1 RETURNING price, active",
    undefined,
    [{ price: "9.90", active: true }],
  ],
};

for (const [name, [sql, values, rows]] of Object.entries(QUERIES)) {
  testBoth(name, async (db) => assert.deepEqual(await output([query(db, sql, values)]), rows));
}

// The SQL, its values as code, and what the error mentions.
const FAILURES = {
  "bad SQL": ["SELEC 1", undefined, "SELEC"],
  "too few values": ["SELECT id FROM items WHERE id IN ($1, $2)", "[1]", /2/],
  "too many values": ["SELECT id FROM items WHERE id = $1", "[1, 2]", /2/],
  "values that are no list": ["SELECT id FROM items WHERE id = $1", "1", /list|array/],
  "a second statement beside values": [
    "SELECT $1; DELETE FROM items",
    "[1]",
    /one statement|multiple commands/,
  ],
};

for (const [name, [sql, values, ...parts]] of Object.entries(FAILURES)) {
  testBoth(`${name} fails the block`, async (db) => {
    assertMentions(causeOf(await failure([query(db, sql, values)])), ...parts);
    assert.equal((await db.values("items")).length, 5);
  });
}

testBoth("the code reads its input, and runs queries side by side", async (db) => {
  const code = `
    const find = async (id) => (await dbQuery("SELECT name FROM items WHERE id = $1", [id]))[0].name;
    return Promise.all(input.map(find));`;
  assert.deepEqual(await output([db.native(code)], { body: [3, 1] }), ["Éclair", "Apple"]);
});

testBoth("the code may catch a failed query and go on", async (db) => {
  const code = `
    const problem = await dbQuery("SELECT * FROM nowhere").catch((error) => error.message);
    return [problem.includes("nowhere"), await dbQuery("SELECT 1 AS n")];`;
  assert.deepEqual(await output([db.native(code)]), [true, [{ n: 1 }]]);
});

testBoth("a transaction that the code leaves open reaches no later run", async (db) => {
  const table = await db.table("id INTEGER");
  const code = `await dbQuery("BEGIN"); await dbQuery("INSERT INTO ${table} VALUES (1)"); throw new Error("oops");`;
  await failure([db.native(code)]);
  await db.sql(`INSERT INTO ${table} VALUES (2)`);
  assert.deepEqual(await db.values(table), [2]);
});

testBoth("the code may begin and commit by hand", async (db) => {
  const table = await db.table("id INTEGER");
  await db.sql("BEGIN", `INSERT INTO ${table} VALUES (1)`, "ROLLBACK");
  await db.sql("BEGIN", `INSERT INTO ${table} VALUES (2)`, "COMMIT");
  assert.deepEqual(await db.values(table), [2]);
});

testBoth("a write that was never committed does not pass for done", async (db) => {
  const table = await db.table("id INTEGER");
  const code = `await dbQuery("BEGIN"); await dbQuery("INSERT INTO ${table} VALUES (1)"); return "saved";`;
  assertMentions(causeOf(await failure([db.native(code)])), /transaction/);
});

test("dbQuery belongs to db_native alone", async () => {
  const error = await failure([query(sqlite, "SELECT 1"), script("return dbQuery('SELECT 1')")]);
  assertMentions(causeOf(error), "dbQuery");
});

for (const statement of [
  "ATTACH DATABASE 'FILE' AS other",
  "attach /* ! */ 'FILE' as other",
  "VACUUM INTO 'FILE'",
]) {
  test(`SQLite refuses ${statement}, in a query and in a migration`, async () => {
    const folder = temporaryFolder();
    const sql = statement.replace("FILE", join(folder, "other.db"));
    assertMentions(causeOf(await failure([query(sqlite, sql)])), /ATTACH|VACUUM/);
    const migration = { integrationId: sqlite.id, name: "copy", sql };
    assertInvalid(await easel.refused("save_migration", migration), "sql", /ATTACH|VACUUM/);
    assert.deepEqual(readdirSync(folder), []);
  });
}

test("SQLite loads no extension", async () => {
  const path = join(temporaryFolder(), "none.so");
  const error = await failure([query(sqlite, `SELECT load_extension('${path}')`)]);
  assertMentions(causeOf(error), /not authorized|no such function|not allowed/);
});
