import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { respond, routeOf } from "../support/chains.js";
import { addSqliteFiles, given, sqliteFile, startDatabases } from "../support/databases.js";
import { publish } from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const { easel, main: sqlite, pg, testBoth, output } = await startDatabases({ alone: true });

const listed = ({ id }) => easel.call("list_migrations", { integrationId: id });
const namesIn = async (db) => (await listed(db)).map(({ name }) => name);
const refused = ({ id }, sql, name = "bad") =>
  easel.refused("save_migration", { integrationId: id, name, sql });
const tablesIn = async ({ id }) =>
  (await easel.call("get_integration_schema_details", { integrationId: id })).tables;

testBoth(
  "an agent's migration runs in development at once, and is listed in order",
  async (first) => {
    const db = await first.another();
    const fields = {
      integrationId: db.id,
      name: "zebras",
      sql: "CREATE TABLE zebras (id INTEGER)",
    };
    const { id } = await easel.call("save_migration", fields, easel.agentToken);
    await db.migrate("INSERT INTO zebras VALUES (1)", "a first zebra");
    assert.deepEqual(await db.values("zebras"), [1]);
    assert.deepEqual(await namesIn(db), ["zebras", "a first zebra"]);
    assert.equal((await listed(db))[0].id, id);
  },
);

testBoth("a script may have a BOM, CRLF, comments, and semicolons in text", async (db) => {
  const lines = [
    "\uFEFF-- Notes; the first table",
    "CREATE TABLE notes (text TEXT);;",
    "/* one; */ INSERT INTO notes VALUES ('a;b $1 $$ é');",
    "SELECT 1;",
    "-- the end",
  ];
  await db.migrate(lines.join("\r\n"));
  assert.deepEqual(await db.values("notes", "text"), ["a;b $1 $$ é"]);
});

testBoth("each database takes its own text, triggers included", async (db) => {
  const tables = "CREATE TABLE sources (id INTEGER); CREATE TABLE copies (id INTEGER);";
  await db.migrate({
    sqlite: `${tables} CREATE TRIGGER copy AFTER INSERT ON sources BEGIN INSERT INTO copies VALUES (new.id); END;`,
    postgresql: `${tables}
      CREATE FUNCTION copy_row() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO copies VALUES (new.id); RETURN new; END $$;
      CREATE TRIGGER copy AFTER INSERT ON sources FOR EACH ROW EXECUTE FUNCTION copy_row();`,
  });
  await output([db.block("insert", "sources", given({ id: 4 }))]);
  assert.deepEqual(await db.values("copies"), [4]);
});

// The SQL, and what the refusal mentions.
const BAD = {
  "a statement that fails": [
    "CREATE TABLE a (id INTEGER); INSERT INTO nowhere VALUES (1)",
    "nowhere",
  ],
  "a syntax error": ["CREATE TABLE a (id INTEGER); CREAT TABLE b (id INTEGER)", "CREAT"],
  "a COMMIT halfway": [
    "CREATE TABLE a (id INTEGER); COMMIT; INSERT INTO nowhere VALUES (1)",
    /transaction/i,
  ],
  "a broken foreign key": [
    "CREATE TABLE a (id INTEGER PRIMARY KEY); CREATE TABLE b (id INTEGER REFERENCES a); INSERT INTO b VALUES (1)",
    /foreign key|refer/,
  ],
  "blank SQL": [" \n", "has nothing"],
};

for (const [name, [sql, ...parts]] of Object.entries(BAD)) {
  testBoth(`a migration with ${name} is refused, and leaves nothing`, async (first) => {
    const db = await first.another();
    assertInvalid(await refused(db, sql), "sql", ...parts);
    assert.deepEqual([await tablesIn(db), await namesIn(db)], [[], []]);
  });
}

test("text for the other database alone is refused", async () => {
  assertInvalid(await refused(sqlite, { postgresql: "SELECT 1" }), "sql", "sqlite");
  assertInvalid(await refused(pg, { sqlite: "SELECT 1" }), "sql", "postgresql");
});

testBoth("a name is used once, so a repeated call runs nothing twice", async (db) => {
  const table = await db.table("id INTEGER");
  const fields = { integrationId: db.id, name: "seed", sql: `INSERT INTO ${table} VALUES (1)` };
  await Promise.allSettled([
    easel.call("save_migration", fields),
    easel.call("save_migration", fields),
  ]);
  assertRefusal(
    await refused(db, `INSERT INTO ${table} VALUES (2)`, "seed"),
    { code: "already_exists", field: "name" },
    "seed",
  );
  assert.deepEqual(await db.values(table), [1]);
});

testBoth("blocks see a changed table at once", async (db) => {
  const table = await db.table("id INTEGER PRIMARY KEY");
  const insert = db.block("insert", table, { useParam: true });
  const read = db.block("getall", table);
  await output([insert, read], { body: { id: 1 } });
  await db.migrate(`ALTER TABLE ${table} ADD meta JSONB`);
  const rows = await output([insert, read], { body: { id: 2, meta: "text" } });
  assert.deepEqual(rows, [
    { id: 1, meta: null },
    { id: 2, meta: "text" },
  ]);
});

test("rebuilding a SQLite table keeps the rows that refer to it", async () => {
  await sqlite.migrate(`
    CREATE TABLE parents (id INTEGER PRIMARY KEY);
    CREATE TABLE children (id INTEGER REFERENCES parents ON DELETE CASCADE);
    INSERT INTO parents VALUES (1); INSERT INTO children VALUES (1);`);
  await sqlite.migrate(`
    CREATE TABLE rebuilt (id INTEGER PRIMARY KEY CHECK (id > 0));
    INSERT INTO rebuilt SELECT * FROM parents;
    DROP TABLE parents;
    ALTER TABLE rebuilt RENAME TO parents;`);
  assert.deepEqual(await sqlite.values("children"), [1]);
  await sqlite.sql("DELETE FROM parents");
  assert.deepEqual(await sqlite.values("children"), []);
});

test("an integration that is no database is refused", async () => {
  const cache = (await easel.call("list_integrations")).find(({ name }) => name === "cache");
  assertInvalid(await refused(cache, "SELECT 1"), "integrationId", "database");
});

test("an integration whose development is production, or is missing, is refused", async () => {
  const db = await pg.another();
  await easel.call("save_integration", { integrationId: db.id, devConfig: null });
  assertMentions((await refused(db, "CREATE TABLE a (id INTEGER)")).message, /development/);
  await easel.call("save_integration", { integrationId: db.id, syncDev: true });
  assertRefusal(await refused(db, "CREATE TABLE a (id INTEGER)"), "conflict", "syncDev");
  assert.equal(await db.production.sql("SELECT to_regclass('a')"), "");
});

test("each SQLite file says for itself which migrations it has had", async () => {
  const db = await addSqliteFiles(easel);
  await db.migrate("CREATE TABLE notes (id INTEGER)");
  await publish(easel, await routeOf(easel, [db.block("count", "notes"), respond()]));
  for (const [{ config }, expected] of [
    [sqliteFile(), false],
    [db.production, true],
  ]) {
    await easel.call("save_integration", { integrationId: db.id, config });
    assert.equal((await listed(db))[0].inProduction, expected);
  }
});
