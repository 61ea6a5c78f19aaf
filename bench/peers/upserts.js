// The upserts workload written by hand, for Bun. It prints its time in ms, and the table's totals.

import { Database } from "bun:sqlite";
import pg from "pg";

const { database, contactsUrl, pages, concurrency, setUpSql, totalsSql } = JSON.parse(
  process.argv[2],
);

const UPSERT = `
  INSERT INTO contacts (id, name, email, notes) VALUES ($1, $2, $3, $4)
  ON CONFLICT (id) DO UPDATE
    SET name = excluded.name, email = excluded.email, notes = excluded.notes
  RETURNING *`;

function openSqlite() {
  const file = new Database(database);
  file.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  file.run(setUpSql);
  const upsert = file.prepare(UPSERT);
  return { upsert: (values) => upsert.get(...values), totals: () => file.query(totalsSql).get() };
}

async function openPostgres() {
  const pool = new pg.Pool({ connectionString: database, max: 10, allowExitOnIdle: true });
  await pool.query(setUpSql);
  return {
    upsert: (values) => pool.query({ name: "upsert", text: UPSERT, values }),
    totals: async () => (await pool.query(totalsSql)).rows[0],
  };
}

const { upsert, totals } = database.startsWith("postgres:") ? await openPostgres() : openSqlite();

async function upsertEach(contacts) {
  for (const { id, name, email, notes } of contacts) await upsert([id, name, email, notes]);
}

const started = performance.now();
for (let page = 0; page < pages; page += 1) {
  // The loops share one iterator, so each contact goes to one of them.
  const contacts = (await (await fetch(`${contactsUrl}/?page=${page}`)).json()).values();
  await Promise.all(Array.from({ length: concurrency }, () => upsertEach(contacts)));
}
console.log(JSON.stringify({ elapsedMs: performance.now() - started, totals: await totals() }));
