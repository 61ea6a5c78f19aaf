// How Easel reaches PostgreSQL: through a pooler, by a URL as other tools write it, and over TLS.

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { respond, routeOf } from "../support/chains.js";
import { causeOf, given, js, startDatabases, where } from "../support/databases.js";
import { publish, runProgram, temporaryFolder } from "../support/index.js";
import { startPgBouncer } from "../support/pgbouncer.js";
import { addIntegration } from "../support/project-values.js";

/** Makes a self-signed certificate, and gives PgBouncer's settings for offering TLS with it. */
async function tlsSettings(name) {
  const folder = temporaryFolder();
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const { code, stderr } = await runProgram("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"],
    ...["-subj", "/CN=Test", "-addext", `subjectAltName=${name}`],
    ...["-out", certificate, "-keyout", key],
  ]);
  assert.equal(code, 0, stderr);
  // Under root, PgBouncer reads them as another user.
  chmodSync(folder, 0o755);
  chmodSync(key, 0o644);
  return {
    client_tls_sslmode: "allow",
    client_tls_cert_file: certificate,
    client_tls_key_file: key,
  };
}

const { easel, postgres, pooler, pg, pooled, testPostgres, output, failure } = await startDatabases(
  {
    workers: 2,
  },
);

const ROWS = 40;
const CALLS_AT_ONCE = 4;
const byId = { conditions: [where("id", "eq", js("getQueryParam('id')"))] };
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function live(chain, method = "GET") {
  const route = await routeOf(easel, chain, { method });
  await publish(easel, route);
  return async (id) => {
    const reply = await easel.fetch(`${route.path}?id=${id}`, { method });
    return reply.status === 200 ? reply.json() : reply.status;
  };
}

/** Calls `each` with the numbers up to `count`, a few at a time, and gives the results. */
async function inWaves(count, each) {
  const results = [];
  for (let done = 0; done < count; done += CALLS_AT_ONCE) {
    results.push(...(await Promise.all(upTo(CALLS_AT_ONCE).map((next) => each(done + next)))));
  }
  return results;
}

/** A new database behind the pooler, with two tables of the same shape. */
async function shop() {
  const db = await pooled.another();
  for (const table of ["users", "carts"]) {
    await db.migrate(`
      CREATE TABLE ${table} (id integer PRIMARY KEY, name text);
      INSERT INTO ${table} SELECT n, '${table} ' || n FROM generate_series(1, ${ROWS}) AS n`);
  }
  return db;
}

test("behind a pooler a read gets its own row, and never runs another route's delete", async () => {
  const db = await shop();
  const read = await live([db.block("getsingle", "users", byId), respond()]);
  const remove = await live([db.block("delete", "carts", byId), respond()], "DELETE");

  const isDeleted = (id) => id % 2 === 0;
  const replies = await inWaves(ROWS, (id) => (isDeleted(id) ? remove(id) : read(id)));
  const expected = upTo(ROWS).map((id) =>
    isDeleted(id)
      ? { count: 1, affected: [{ id, name: `carts ${id}` }] }
      : { id, name: `users ${id}` },
  );
  assert.deepEqual(replies, expected);
  const kept = await db.production.sql("SELECT count(*), sum(id % 2) FROM carts");
  assert.equal(kept, `${ROWS / 2}|${ROWS / 2}`);
});

test("behind a pooler, scripts and transactions that run at once keep their own SQL", async () => {
  const db = await shop();
  const nameIn = (table) =>
    db.native(`
      const sql = "SELECT name FROM ${table} WHERE id = $1";
      return (await dbQuery(sql, [getQueryParam("id")]))[0].name;`);
  const rename = db.block("update", "carts", { ...byId, ...given({ name: "renamed" }) });
  const read = await live([nameIn("users"), respond()]);
  const write = await live(
    [db.transaction({ executor: [rename, nameIn("carts")], success: [respond()] })],
    "POST",
  );
  assert.deepEqual(
    await inWaves(ROWS, (id) => Promise.all([read(id), write(id)])),
    upTo(ROWS).map((id) => [`users ${id}`, "renamed"]),
  );
});

test("Easel leaves nothing on a pooler's connections for its other clients", async () => {
  const db = await shop();
  await output([db.block("getall", "users", { limit: 3 })]);
  // PgBouncer itself sets the ones that are left out, for each client.
  const leftovers = `SELECT name FROM pg_prepared_statements UNION ALL
    SELECT name FROM pg_settings
    WHERE source = 'session' AND name NOT IN ('application_name', 'client_encoding', 'DateStyle',
                                              'TimeZone', 'standard_conforming_strings')`;
  const reads = await inWaves(CALLS_AT_ONCE, () => pooler.through(db.development).sql(leftovers));
  assert.deepEqual(new Set(reads), new Set([""]));
});

for (const query of [
  "?pgbouncer=true",
  "?schema=public",
  "?connection_limit=5&pool_timeout=10",
  "?sslmode=disable&pgbouncer=true&schema=public&connection_limit=1",
]) {
  testPostgres(`a URL may end in ${query}`, async (first) => {
    const db = await first.byUrl(query);
    const table = await db.table("id INTEGER PRIMARY KEY", "VALUES (1)");
    assert.deepEqual(await output([db.block("getall", table)]), [{ id: 1 }]);
  });
}

testPostgres("a URL's schema is where blocks, SQL and migrations find tables", async (first) => {
  const plain = await first.another();
  await plain.development.sql(`
    CREATE SCHEMA "My Shop";
    CREATE TABLE public.notes (id integer PRIMARY KEY);
    INSERT INTO public.notes VALUES (1)`);
  const db = await plain.byUrl("?schema=My%20Shop");
  await db.migrate("CREATE TABLE notes (id integer PRIMARY KEY, n integer)");

  const row = { id: 2, n: 2 };
  const chain = [db.block("insert", "notes", given(row)), db.block("getall", "notes")];
  assert.deepEqual(await output(chain), [row]);
  assert.deepEqual(await db.sql("RESET search_path", "SELECT 1 AS n"), [{ n: 1 }]);
  assert.deepEqual(await db.sql("SELECT * FROM notes"), [row]);
  assert.equal(await plain.development.sql('SELECT id FROM "My Shop".notes'), "2");
  assert.deepEqual(await plain.sql("SELECT * FROM notes"), [{ id: 1 }]);
});

test("behind a pooler, what cannot run in a transaction does not run in another schema", async () => {
  const plain = await pooled.another();
  await plain.development.sql(`
    CREATE SCHEMA app;
    CREATE TABLE app.notes AS SELECT 1 AS id;
    CREATE TABLE public.notes AS SELECT 1 AS id;
    CREATE PROCEDURE app.purge() LANGUAGE plpgsql AS $$ BEGIN DELETE FROM notes; COMMIT; END $$`);
  const db = await plain.byUrl("?schema=app");
  await assert.rejects(db.sql("CALL app.purge()"), /pooler.*search_path/);
  assert.equal(await plain.development.sql("SELECT count(*) FROM public.notes"), "1");
});

test("behind a pooler, neither an early COMMIT nor one that fails leaves state", async () => {
  const db = await pooled.another();
  await db.sql("BEGIN; SET search_path = leaked; COMMIT; -- done");
  await assert.rejects(db.sql("BEGIN; SET search_path = leaked; COMMIT; SELECT 1"), /COMMIT/);
  const paths = await inWaves(CALLS_AT_ONCE, () =>
    pooler.through(db.development).sql("SHOW search_path"),
  );
  assert.doesNotMatch(paths.join(), /leaked/);

  await db.development.sql("CREATE TABLE once (n integer UNIQUE DEFERRABLE INITIALLY DEFERRED)");
  await assert.rejects(
    db.sql("SELECT pg_advisory_lock(42); INSERT INTO once VALUES (1), (1)"),
    /unique/,
  );
  assert.equal(await db.development.sql("SELECT count(*) FROM pg_locks WHERE objid = 42"), "0");
});

testPostgres("a statement goes on working once its column has another type", async (db) => {
  const table = await db.table("v TEXT");
  const inserting = db.native(
    `await dbQuery("INSERT INTO ${table} VALUES ($1)", ["7"]); return 1;`,
  );
  assert.equal(await output([inserting]), 1);
  await db.sql(`ALTER TABLE ${table} ALTER v TYPE integer USING v::integer`);
  assert.equal(await output([inserting]), 1);
});

test("a URL's unknown parameter is refused by name, without the password", async () => {
  const refusal = await pg.byUrl("?sslmod=require").then(assert.fail, ({ message }) => message);
  assertMentions(refusal, "sslmod");
  assert.ok(!refusal.includes(postgres.config.password), refusal);
});

async function tryConnecting(config) {
  const { id } = await addIntegration(easel, "database", "PostgreSQL", config);
  return easel.call("test_integration_connection", { integrationId: id });
}

async function assertRefused(config, reason) {
  const result = await tryConnecting(config);
  assert.equal(result.success, false);
  assertMentions(JSON.stringify(result), reason);
}

for (const query of ["", "?sslmode=prefer", "?sslmode=allow", "?sslmode=disable"]) {
  test(`useSSL refuses a server without TLS, also by a URL that ends in "${query}"`, async () => {
    await assertRefused({ url: postgres.url + query, useSSL: true }, /SSL|TLS/);
  });
}

test("useSSL refuses a server without TLS in a block, and with separate settings", async () => {
  await assertRefused({ ...postgres.config, useSSL: true }, /SSL|TLS/);
  const db = await pg.byUrl("", { useSSL: true });
  assertMentions(causeOf(await failure([db.native("return dbQuery('SELECT 1')")])), /SSL|TLS/);
});

test("useSSL checks the certificate, unless the URL names another mode of TLS", async () => {
  const secure = await startPgBouncer(postgres, await tlsSettings("IP:127.0.0.1"));
  const { url } = secure.through(postgres);
  await assertRefused({ url, useSSL: true }, /certificate/);
  await assertRefused({ url: `${url}?sslmode=prefer`, useSSL: true }, /certificate/);
  const unchecked = await tryConnecting({ url: `${url}?sslmode=require`, useSSL: true });
  assert.equal(unchecked.success, true, JSON.stringify(unchecked));
});

test("useSSL takes a trusted certificate only if it names the host", async () => {
  const urlOfTrusted = async (name) => {
    const settings = await tlsSettings(name);
    const { url } = (await startPgBouncer(postgres, settings)).through(postgres);
    return `${url}?sslrootcert=${settings.client_tls_cert_file}`;
  };
  const named = await tryConnecting({ url: await urlOfTrusted("IP:127.0.0.1"), useSSL: true });
  assert.equal(named.success, true, JSON.stringify(named));
  await assertRefused({ url: await urlOfTrusted("DNS:db.example"), useSSL: true }, /host name/);
});
