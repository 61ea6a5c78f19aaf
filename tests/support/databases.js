// Runs the same test on the embedded SQLite and on PostgreSQL, directly and through PgBouncer.

import { join } from "node:path";
import { after, test } from "node:test";

import { block, chainRunner, respond, routeOf } from "./chains.js";
import { temporaryFolder } from "./cleanup.js";
import { startEasel } from "./easel.js";
import { uniqueName } from "./names.js";
import { startPgBouncer } from "./pgbouncer.js";
import { findIntegration } from "./project-values.js";
import { startPostgres } from "./services.js";
import { sqlite } from "./stores.js";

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

/** A condition between two columns. */
export function relate(left, operator, right) {
  return { attribute: column(left), operator, value: column(right) };
}

export const raw = (text) => ({ operator: "raw", raw: text });
export const group = (...conditions) => ({ group: conditions });
export const or = (condition) => ({ ...condition, chain: "or" });
export const optional = (condition) => ({ ...condition, optional: true });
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
  #servers;
  #sqlRoute;

  /** `servers` holds `postgres` unless this is SQLite, and `pooler` if that stands between. */
  constructor(easel, servers, fields) {
    this.#easel = easel;
    this.#servers = servers;
    Object.assign(this, fields);
  }

  /** Adds another integration of this variant, on empty databases. */
  another(settings) {
    return addDatabase(this.#easel, this.#servers, settings);
  }

  /** Adds a PostgreSQL integration on this one's databases, by URLs that end in `query`. */
  async byUrl(query = "", settings = {}) {
    const { variant, development, production } = this;
    const configOf = (database) => {
      const { url } = this.#servers.pooler?.through(database) ?? database;
      return { url: url + query, ...settings };
    };
    const fields = { variant, development, production };
    return saveDatabase(this.#easel, this.#servers, fields, configOf);
  }

  /** This database, for blocks that reach it through the integration `connection`. */
  under(connection) {
    return new Database(this.#easel, this.#servers, { ...this, connection });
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

async function saveDatabase(easel, servers, fields, configOf) {
  const { id } = await easel.call("save_integration", {
    name: uniqueName("store"),
    group: "database",
    variant: fields.variant,
    config: configOf(fields.production),
    devConfig: configOf(fields.development),
  });
  const isPooled = servers.pooler !== undefined;
  const label = isPooled ? "PgBouncer" : fields.variant;
  return new Database(easel, servers, { ...fields, id, connection: id, isPooled, label });
}

/** On PostgreSQL, the result's `development` and `production` reach the databases through psql. */
async function addDatabase(easel, servers, settings = {}) {
  const { postgres, pooler } = servers;
  const fields = {
    variant: postgres ? "PostgreSQL" : "SQLite",
    development: await postgres?.createDatabase(),
    production: await postgres?.createDatabase(),
  };
  const configOf = (database) => ({
    ...(pooler?.through(database) ?? database)?.config,
    ...settings,
  });
  return saveDatabase(easel, servers, fields, configOf);
}

/** A SQLite file that another program shares, as `sql` does through the sqlite3 program. */
export function sqliteFile() {
  const path = join(temporaryFolder(), "other.db");
  return { config: { path }, sql: (text) => sqlite(path, `.timeout 10000\n${text}`) };
}

/** Adds an integration whose `development` and `production` are each a `sqliteFile`. */
export function addSqliteFiles(easel) {
  const fields = { variant: "SQLite", development: sqliteFile(), production: sqliteFile() };
  return saveDatabase(easel, {}, fields, ({ config }) => config);
}

/** Adds a test for each of the databases. */
export function testOn(databases, name, body) {
  for (const db of databases) test(`${name} (${db.label})`, (t) => body(db, t));
}

/**
 * Starts Easel, with the options of `startEasel`, PostgreSQL and PgBouncer. Beside `chainRunner`'s
 * functions:
 *
 * - `main` is that integration: SQLite, or in a cluster the shared PostgreSQL database
 * - `pg` is an integration on `postgres`, the server
 * - `pooled` is another, with databases of its own, through `pooler`
 * - `testBoth(name, (db, t) => ...)` adds a test for each of the three
 * - `testPostgres` does so for `pg` and `pooled`
 * - `onBoth(db => ...)` prepares the three
 */
export async function startDatabases({ timezone, ...options } = {}) {
  const [easel, postgres] = await Promise.all([startEasel(options), startPostgres({ timezone })]);
  after(() => easel.stop());
  const pooler = await startPgBouncer(postgres);

  const { id, variant } = await findIntegration(easel, "main");
  const label = easel.clusterSettings ? "shared" : variant;
  const servers = variant === "SQLite" ? {} : { postgres };
  const main = new Database(easel, servers, { variant, id, connection: "main", label });
  const pg = await addDatabase(easel, { postgres });
  const pooled = await addDatabase(easel, { postgres, pooler });

  const all = [main, pg, pooled];
  const testBoth = (name, body) => testOn(all, name, body);
  const testPostgres = (name, body) => testOn([pg, pooled], name, body);
  async function onBoth(prepare) {
    for (const db of all) await prepare(db);
  }
  const databases = { postgres, pooler, main, pg, pooled };
  return { easel, ...databases, testBoth, testPostgres, onBoth, ...chainRunner(easel) };
}
