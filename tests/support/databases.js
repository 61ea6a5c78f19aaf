// Runs the same test on the embedded SQLite and on PostgreSQL.

import { after, test } from "node:test";

import { block, chainRunner, respond, routeOf } from "./chains.js";
import { startEasel } from "./easel.js";
import { uniqueName } from "./names.js";
import { findIntegration } from "./project-values.js";
import { startPostgres } from "./services.js";

// Stand for the two types that the databases spell differently.
const SPELLINGS = {
  SQLite: { SERIAL: "INTEGER", BLOB: "BLOB" },
  PostgreSQL: { SERIAL: "SERIAL", BLOB: "BYTEA" },
};

export const column = (value) => ({ kind: "column", value });
export const literal = (value) => ({ kind: "literal", value });
export const js = (expression) => `js: return ${expression}`;

/** A condition on a column. `value` is a literal, and is left out if undefined. */
export function where(name, operator, value) {
  return { attribute: column(name), operator, value: value === undefined ? value : literal(value) };
}

export const raw = (text) => ({ operator: "raw", raw: text });
export const group = (...conditions) => ({ group: conditions });
export const or = (condition) => ({ ...condition, chain: "or" });
export const asc = (attribute) => ({ attribute, direction: "asc" });
export const desc = (attribute) => ({ attribute, direction: "desc" });
export const idsOf = (rows) => rows.map(({ id }) => id);

/** A block's `data` payload: a value as it is written, or code that returns one. */
export const given = (value) => ({ data: { source: "raw", value } });
export const computed = (code) => ({ data: { source: "js", value: `return ${code};` } });

/** SQL that gives the `name` of each table in a server's `main`. */
export const listTables = ({ clusterSettings }) =>
  clusterSettings
    ? "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1"
    : "SELECT name FROM sqlite_master";

/** The whole text of call_route's error. */
export const causeOf = ({ message, detail = "" }) => `${message}: ${detail}`;

/** One integration: its blocks, and SQL on its development database. */
class Database {
  #easel;
  #postgres;
  #sqlRoute;

  constructor(easel, postgres, fields) {
    this.#easel = easel;
    this.#postgres = postgres;
    Object.assign(this, fields);
  }

  /** Adds another integration of this variant, on empty databases. */
  another(settings) {
    return addDatabase(
      this.#easel,
      this.variant === "SQLite" ? undefined : this.#postgres,
      settings,
    );
  }

  /** `type` comes without its `db_`. */
  block(type, tableName, data = {}, branches = {}) {
    return block(`db_${type}`, { connection: this.connection, tableName, ...data }, branches);
  }

  native(code) {
    return block("db_native", { connection: this.connection, js: code });
  }

  transaction(branches, data = {}) {
    return block("db_transaction", { connection: this.connection, ...data }, branches);
  }

  spell(sql) {
    return sql.replace(/SERIAL|BLOB/g, (type) => SPELLINGS[this.variant][type]);
  }

  /** Runs statements in turn, and gives the rows of the last. */
  async sql(...statements) {
    const code = "let rows; for (const sql of input) rows = await dbQuery(sql); return rows;";
    this.#sqlRoute ??= routeOf(this.#easel, [this.native(code), respond()], { method: "POST" });
    const body = JSON.stringify(statements.map((sql) => this.spell(sql)));
    const call = await this.#easel.call("call_route", { routeId: (await this.#sqlRoute).id, body });
    if (call.error) throw new Error(causeOf(call.error));
    return call.body;
  }

  /** Makes a table, and gives its new name. `rows` is what follows the name in an INSERT. */
  async table(columns, rows) {
    const name = uniqueName("table");
    const inserts = rows ? [`INSERT INTO ${name} ${rows}`] : [];
    await this.sql(`CREATE TABLE ${name} (${columns})`, ...inserts);
    return name;
  }

  /** Gives one column of a table, sorted. */
  async values(table, name = "id") {
    const rows = await this.sql(`SELECT ${name} AS value FROM ${table} ORDER BY 1`);
    return rows.map(({ value }) => value);
  }

  migrate(sql, name = uniqueName("migration")) {
    return this.#easel.call("save_migration", { integrationId: this.id, name, sql });
  }
}

/** On PostgreSQL, the result's `development` and `production` reach the databases through psql. */
async function addDatabase(easel, postgres, settings = {}) {
  const variant = postgres ? "PostgreSQL" : "SQLite";
  const development = await postgres?.createDatabase();
  const production = await postgres?.createDatabase();
  const { id } = await easel.call("save_integration", {
    name: uniqueName("store"),
    group: "database",
    variant,
    config: { ...production?.config, ...settings },
    devConfig: { ...development?.config, ...settings },
  });
  return new Database(easel, postgres, { variant, id, connection: id, development, production });
}

/**
 * Starts Easel, with the options of `startEasel`, and PostgreSQL. Beside `chainRunner`'s functions:
 *
 * - `main` is that integration: SQLite, or in a cluster the shared PostgreSQL database
 * - `pg` is an integration on `postgres`, the server
 * - `testBoth(name, (db, t) => ...)` adds a test for each of the two
 * - `onBoth(db => ...)` prepares them
 */
export async function startDatabases({ timezone, ...options } = {}) {
  const [easel, postgres] = await Promise.all([startEasel(options), startPostgres({ timezone })]);
  after(() => easel.stop());

  const { id, variant } = await findIntegration(easel, "main");
  const main = new Database(easel, postgres, { variant, id, connection: "main" });
  const pg = await addDatabase(easel, postgres);

  function testBoth(name, body) {
    test(`${name} (${easel.clusterSettings ? "shared" : main.variant})`, (t) => body(main, t));
    test(`${name} (${pg.variant})`, (t) => body(pg, t));
  }
  async function onBoth(prepare) {
    for (const db of [main, pg]) await prepare(db);
  }
  return { easel, postgres, main, pg, testBoth, onBoth, ...chainRunner(easel) };
}
