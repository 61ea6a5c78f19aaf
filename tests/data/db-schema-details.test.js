import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { startDatabases } from "../support/databases.js";
import { assertInvalid } from "../support/refusals.js";

const { easel, pg, testBoth, onBoth } = await startDatabases();

await onBoth((db) =>
  db.migrate(`
    CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT NOT NULL, visits INTEGER DEFAULT 0);
    CREATE UNIQUE INDEX users_email ON users (email);
    CREATE TABLE "Order Items" (
      line INTEGER NOT NULL, "userId" INTEGER NOT NULL REFERENCES users, PRIMARY KEY ("userId", line)
    );
    CREATE INDEX by_line ON "Order Items" (line, "userId");
    INSERT INTO users VALUES (1, 'private@example.com', 1);
  `),
);

const TOOL = "get_integration_schema_details";
const details = (db, tables) =>
  easel.call(TOOL, { integrationId: db.id, tables }, easel.agentToken);
const index = ({ indexes }, wanted) => indexes.find(({ name }) => name === wanted);

testBoth("without tables, it lists the user's own", async (db) => {
  assert.deepEqual(await details(db), { tables: ["Order Items", "users"] });
});

testBoth("a table's details have its columns, key and indexes, and no row", async (db) => {
  const { tables } = await details(db, ["users"]);
  const [{ table, columns, primaryKey, foreignKeys }] = tables;
  assert.deepEqual([table, primaryKey, foreignKeys], ["users", ["id"], []]);
  assert.deepEqual(columns, [
    { name: "id", type: "integer", nullable: false, default: null },
    { name: "email", type: "text", nullable: false, default: null },
    { name: "visits", type: "integer", nullable: true, default: "0" },
  ]);
  assert.deepEqual(index(tables[0], "users_email"), {
    name: "users_email",
    columns: ["email"],
    unique: true,
  });
  assert.doesNotMatch(JSON.stringify(tables), /private@/);
});

testBoth("keys and indexes keep their columns' order and case", async (db) => {
  const [items, users] = (await details(db, ["Order Items", "users"])).tables;
  assert.equal(users.table, "users");
  assert.deepEqual(items.primaryKey, ["userId", "line"]);
  assert.deepEqual(items.foreignKeys, [
    { columns: ["userId"], refTable: "users", refColumns: ["id"] },
  ]);
  assert.deepEqual(index(items, "by_line"), {
    name: "by_line",
    columns: ["line", "userId"],
    unique: false,
  });
});

testBoth("an unknown table is refused, with the nearest name", async (db) => {
  assertMentions(
    await easel.refusal(TOOL, { integrationId: db.id, tables: ["usres"] }),
    "usres",
    "users",
  );
});

test("an integration that is no database is refused", async () => {
  const { id } = (await easel.call("list_integrations")).find(({ name }) => name === "cache");
  assertInvalid(await easel.refused(TOOL, { integrationId: id }), "integrationId", "database");
});

test("it describes development, with other schemas by their full names", async () => {
  const db = await pg.another();
  await db.production.sql("CREATE TABLE live_only (id integer)");
  await db.development.sql(
    "CREATE SCHEMA billing; CREATE TABLE billing.invoices (id integer PRIMARY KEY)",
  );
  assert.deepEqual(await details(db), { tables: ["billing.invoices"] });
  assert.deepEqual((await details(db, ["billing.invoices"])).tables[0].primaryKey, ["id"]);
});

test("a database that cannot be reached gives the reason", async () => {
  const db = await pg.another({ password: "not-the-password" });
  const message = await easel.refusal(TOOL, { integrationId: db.id });
  assertMentions(message, "authentication failed");
  assert.doesNotMatch(message, /not-the-password/);
});
