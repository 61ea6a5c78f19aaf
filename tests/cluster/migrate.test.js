// `easel cluster migrate`, which moves a single server's data into a cluster.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { createClusterStore, startClusterServices } from "../support/cluster-store.js";
import { given } from "../support/databases.js";
import { joinEasel } from "../support/easel.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel, temporaryFolder } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { addIntegration, addSecret } from "../support/project-values.js";
import { served } from "../support/releases.js";
import { addTrigger, gate, Runs, workflowOf } from "../support/runs.js";
import { fingerprintOf } from "../support/stores.js";

const services = await startClusterServices();
const endpoint = await startEndpoints();

const QUERY = block("db_native", { connection: "main", js: "return dbQuery(input);" });
const COMMAND = block("kv_raw", {
  connection: "cache",
  js: "return kv[input[0]](...input.slice(1));",
});
const SEND = block(
  "queue_send",
  { connection: "events", destination: "orders", useParam: true },
  { success: [respond()] },
);

// The table that refers to the other comes first by name, so the order of copying matters.
const tablesWith = (bytes) => `
  CREATE TABLE writers (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
  CREATE TABLE books (id INTEGER PRIMARY KEY, writer INTEGER NOT NULL REFERENCES writers,
    cover ${bytes}, facts JSONB, is_out BOOLEAN, price NUMERIC(8,2), out_at TIMESTAMPTZ, big BIGINT);
  INSERT INTO writers VALUES (1, 'Seeded');`;
const BOOK = {
  writer: 7,
  cover: "js: return Buffer.from([0, 255, 92, 10])",
  facts: { tags: ["Zoë 🎨", null], pages: 12 },
  is_out: true,
  price: "12.50",
  out_at: "js: return new Date('2031-02-03T04:05:06.789Z')",
  big: "js: return 2n ** 60n + 1n",
};
const READ_BOOKS = `return (await dbQuery("SELECT * FROM books ORDER BY id"))
  .map((book) => ({ ...book, big: String(book.big) }));`;

const insert = (tableName, row) =>
  block("db_insert", { connection: "main", tableName, ...given(row) });
const migration = (easel, name, sql, integrationId = "main") =>
  easel.call("save_migration", { integrationId, name, sql });

/** Gives a function that posts a value to a chain in production, on the server given. */
async function live(easel, chain) {
  const route = await routeOf(easel, chain, { method: "POST" });
  await publish(easel, route);
  return async (server, json = {}) => (await server.fetch(route.path, { json })).json();
}

async function pointAtEmptyCluster(easel) {
  easel.configure({ clusterSettings: (await createClusterStore(services)).settings });
}

/** Runs the command, checks that it changed no file, and gives what it printed. */
async function migrate(easel, expectedCode) {
  // A -shm file holds no data, and SQLite's readers write to it too.
  const files = Object.entries(fingerprintOf(easel.data));
  const before = Object.fromEntries(files.filter(([name]) => !name.endsWith("-shm")));
  const { code, stdout, stderr } = await easel.cli(["cluster", "migrate"]);
  assert.equal(code, expectedCode, stdout + stderr);
  const now = fingerprintOf(easel.data);
  assert.deepEqual(now, { ...now, ...before });
  return stdout + stderr;
}

async function startSingle(t) {
  const easel = await startEasel({ alone: true });
  t.after(() => easel.stop());
  return easel;
}

async function fillSingleServer(easel) {
  const runs = new Runs(easel);
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const { keyName } = await addSecret(easel, "a live secret");
  const secretRoute = await liveScript(easel, `return getConfig("${keyName}");`);

  await migration(easel, "Books", { sqlite: tablesWith("BLOB"), postgresql: tablesWith("BYTEA") });
  const sql = await live(easel, [QUERY, respond()]);
  await sql(easel, "INSERT INTO writers VALUES (7, 'Ada')");
  const addBooks = [
    insert("books", BOOK),
    insert("books", { writer: 1, is_out: false }),
    respond(),
  ];
  await (
    await live(easel, addBooks)
  )(easel);
  const books = await live(easel, [
    block("db_native", { connection: "main", js: READ_BOOKS }),
    respond(),
  ]);
  await chainRunner(easel).output([QUERY], { body: "UPDATE writers SET name = 'Drafted'" });

  const kv = await live(easel, [COMMAND, respond()]);
  await kv(easel, ["set", "count", 41]);
  await kv(easel, ["setex", "session", 3600, "Zoë\0"]);

  const send = await live(easel, [SEND]);
  const handled = endpoint();
  const handler = await workflowOf(easel, [handled.write()]);
  await publish(easel, handler);
  const source = { stream: "orders", fromBeginning: true };
  const on = { active: true, devActive: false };
  const trigger = await addTrigger(easel, handler, { type: "embedded", source, ...on });
  await send(easel, "read before");
  await runs.until(await runs.firstOf(handler), "succeeded");
  await easel.call("save_trigger", { ...trigger, active: false });
  for (const text of ["unread 1", "unread 2"]) await send(easel, text);

  const effect = endpoint();
  const gated = await workflowOf(easel, [effect.write("kept = input"), gate(), returns("kept")]);
  const waiting = await runs.startUntil(gated, "waiting", { input: "from before" });
  const ended = await runs.startUntil(await workflowOf(easel, [returns("'done'")]), "succeeded");
  return {
    ...{ token, secretRoute, sql, books, kv, send, handled, trigger, effect, waiting, ended },
    booksBefore: await books(easel),
    exported: await easel.call("export_project"),
  };
}

describe("a server's data, moved into a cluster", () => {
  let first, second, had;
  after(() => Promise.all([first?.stop(), second?.stop()]));

  test("leaves the original files as they were, and starts two nodes", async () => {
    first = await startEasel({ alone: true });
    had = await fillSingleServer(first);
    await first.stop();
    await pointAtEmptyCluster(first);
    await migrate(first, 0);
    await first.restart();
    second = await joinEasel(first, { clusterSettings: first.clusterSettings });
    assert.equal((await second.call("list_nodes")).nodes.length, 2);
  });

  test("has its project, tokens, secrets and history", async () => {
    assert.deepEqual(await second.call("export_project"), had.exported);
    assert.equal((await second.call("whoami", {}, had.token)).name, "reader");
    assert.equal(await served(second, had.secretRoute), "a live secret");
    assert.deepEqual(await new Runs(second).get(had.ended), had.ended);
  });

  test("goes on with a run that waited at a gate", async () => {
    await new Runs(second).answer(had.waiting);
    assert.equal(await new Runs(second).output(had.waiting), "from before");
    assert.equal(had.effect.count, 1);
  });

  test("has main's rows with their types, in each environment", async () => {
    assert.deepEqual(had.booksBefore[0].cover.data, [0, 255, 92, 10]);
    assert.deepEqual(await had.books(second), had.booksBefore);
    const body = "SELECT name FROM writers ORDER BY id";
    assert.deepEqual(await had.sql(second, body), [{ name: "Seeded" }, { name: "Ada" }]);
    assert.deepEqual(await chainRunner(second).output([QUERY], { body }), [{ name: "Drafted" }]);
  });

  test("goes on counting ids, keeps foreign keys, and applies no migration again", async () => {
    const add = await live(second, [insert("writers", { name: "Grace" }), respond()]);
    assert.deepEqual(await add(second), { id: 8, name: "Grace" });
    const { detail } = await chainRunner(second).failure([insert("books", { writer: 99 })]);
    assertMentions(detail, "foreign key");
  });

  test("has the cache's keys, with their time to live", async () => {
    assert.equal(await had.kv(second, ["incr", "count"]), 42);
    assert.equal(await had.kv(second, ["ttl", "count"]), -1);
    assert.equal(await had.kv(second, ["get", "session"]), "Zoë\0");
    const seconds = await had.kv(second, ["ttl", "session"]);
    assert.ok(seconds > 3000 && seconds <= 3600, `${seconds} seconds are left`);
  });

  test("delivers the unread messages once, and no others", async () => {
    await second.call("save_trigger", { ...had.trigger, active: true });
    await had.send(second, "sent after");
    await eventually(() => had.handled.values.includes("sent after"));
    assert.deepEqual(had.handled.values, ["read before", "unread 1", "unread 2", "sent after"]);
  });

  test("is not moved in a second time", async () => {
    await Promise.all([first.stop(), second.stop()]);
    assertMentions(await migrate(first, 1), "already holds");
  });

  test("is left alone when the same files are moved into another cluster beside it", async () => {
    const { clusterSettings } = first;
    await pointAtEmptyCluster(first);
    await migrate(first, 0);
    await first.restart({ clusterSettings });
    assert.equal(await had.kv(first, ["get", "count"]), "42");
    assert.equal((await had.sql(first, "SELECT id FROM writers WHERE name = 'Grace'")).length, 1);
  });

  test("still serves as a single server, with nothing of what the cluster did", async () => {
    await first.restart({ clusterSettings: undefined, toml: "" });
    assert.equal(await had.kv(first, ["get", "count"]), "41");
    assert.equal((await new Runs(first).get(had.waiting)).status, "waiting");
  });
});

test("a folder with no [cluster], or whose server runs, is refused", async (t) => {
  const easel = await startSingle(t);
  await easel.stop();
  assertMentions(await migrate(easel, 1), "[cluster]");

  await easel.restart();
  await pointAtEmptyCluster(easel);
  const { code, stderr } = await easel.cli(["cluster", "migrate"]);
  assert.equal(code, 1);
  assertMentions(stderr, /running/);
});

test("all that has no PostgreSQL form is listed, and moves once that is mended", async (t) => {
  const easel = await startSingle(t);
  const forms = {
    Pets: "CREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('Rex')",
    Toys: "CREATE TABLE toys (name TEXT)",
  };
  for (const [name, sqlite] of Object.entries(forms)) await migration(easel, name, { sqlite });
  const path = join(temporaryFolder(), "own.db");
  const own = await addIntegration(easel, "database", "SQLite", { path });
  await easel.stop();
  await pointAtEmptyCluster(easel);
  const { clusterSettings } = easel;
  assertMentions(await migrate(easel, 1), "default/main: Pets", "default/main: Toys", own.name);

  await easel.restart({ clusterSettings: undefined, toml: "" });
  for (const [name, sql] of Object.entries(forms)) {
    await migration(easel, name, { sqlite: sql, postgresql: sql });
  }
  await easel.call("delete_integration", { integrationId: own.id });
  // What a crash leaves in SQLite's logs moves too.
  await easel.kill();
  easel.configure({ clusterSettings });
  await migrate(easel, 0);
  await easel.restart();
  const pets = await chainRunner(easel).output([QUERY], { body: "SELECT * FROM pets" });
  assert.deepEqual(pets, [{ name: "Rex" }]);
});

test("a migration that fails on PostgreSQL is named", async (t) => {
  const easel = await startSingle(t);
  await migration(easel, "Counted", "CREATE TABLE counted (id INTEGER PRIMARY KEY AUTOINCREMENT)");
  await easel.stop();
  await pointAtEmptyCluster(easel);
  assertMentions(await migrate(easel, 1), "Counted", "AUTOINCREMENT");
  await assert.rejects(easel.restart(), /easel cluster migrate/);
});

test("a table that no migration made is named, and the move can be tried again", async (t) => {
  const easel = await startSingle(t);
  const query = (body) => chainRunner(easel).output([QUERY], { body });
  await migration(easel, "Pets", "CREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('Rex')");
  await query("CREATE TABLE by_hand (id INTEGER)");
  await easel.stop();
  await pointAtEmptyCluster(easel);
  const { clusterSettings } = easel;
  assertMentions(await migrate(easel, 1), "by_hand");

  await easel.restart({ clusterSettings: undefined, toml: "" });
  await query("DROP TABLE by_hand");
  await easel.stop();
  easel.configure({ clusterSettings });
  await migrate(easel, 0);
  await easel.restart();
  assert.deepEqual(await query("SELECT * FROM pets"), [{ name: "Rex" }]);
});
