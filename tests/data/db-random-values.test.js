// The database's own client stores random values of each type. Easel reads them, writes them back,
// filters by them, sorts and pages, and the database says whether all of that came out right.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block, respond, returns, routeOf } from "../support/chains.js";
import {
  addSqliteFiles,
  asc,
  causeOf,
  desc,
  idsOf,
  js,
  startDatabases,
  where,
} from "../support/databases.js";
import { script } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { seededRandom } from "../support/random-kills.js";

const SEED = process.env.SEED ?? 1;
const RANDOM_VALUES = 4;
const PAGE_ROWS = 4;

const { easel, pg, pooled } = await startDatabases({
  alone: true,
  timezone: "Europe/Amsterdam",
  env: { TZ: "America/Los_Angeles" },
});
const sqlite = await addSqliteFiles(easel);

// Random values.

const below = seededRandom(SEED);
const pick = (list) => list[below(list.length)];
const several = (count, make) => Array.from({ length: count }, () => make());
const upTo = (most, make) => several(below(most + 1), make);
const padded = (number, length = 2) => String(number).padStart(length, "0");
const digits = (count) => several(count, () => below(10)).join("");
const hex = (bytes) => several(bytes, () => padded(below(256).toString(16))).join("");
const sign = () => pick(["", "-"]);
const whole = (most) => `${sign()}${1 + below(9)}${digits(below(most))}`;
const decimal = (before, after) => `${whole(before)}.${digits(after)}`;
const float = (exponentMax) => `${decimal(1, 16)}e${sign()}${below(exponentMax)}`;
const day = () => `${1800 + below(400)}-${padded(1 + below(12))}-${padded(1 + below(28))}`;
const clock = () => `${padded(below(24))}:${padded(below(60))}:${padded(below(60))}`;
// SQLite's own functions would round a larger one up to the next second.
const fraction = () => `.${padded(below(999_000), 6)}`;
const zone = () => `${pick(["+", "-"])}${padded(below(13))}:${pick(["00", "30", "45"])}`;
const timestamp = () => `${day()} ${clock()}${fraction()}`;
const point = () => `(${float(3)},${float(3)})`;
const uuid = () => [4, 2, 2, 2, 6].map(hex).join("-");

const PIECES = [..."aZ0 ,;'\"\\{}()[]%_$?\t\r\né漢🎨\u0301\u00a0\u2028\ufeff\x01", "NULL", "$1"];
const text = () => upTo(6, () => pick(PIECES)).join("");
const ODD_TEXTS = ["", " a ", "NULL", "007", "[1]", "js: return 1", "2027-01-29T10:00:00.000Z"];

function jsonValue(depth) {
  const scalars = [text, () => below(2000) / 8 - 100, () => pick([true, false, null])];
  return depth === 0 ? pick(scalars)() : pick([...scalars, () => jsonDocument(depth - 1)])();
}

function jsonDocument(depth = 2) {
  const members = upTo(3, () => jsonValue(depth));
  return pick([members, Object.fromEntries(members.map((member) => [`k${text()}`, member]))]);
}

// The kinds of value. `type` is the column's, and `values` are SQL. `key(v)` is SQL by which the
// database compares the column `v`, and `form(v)` is what a copy must keep of it.

const quoted = (value) => `'${value.replaceAll("'", "''")}'`;

/** `edges`, and what `random` gives, are text as the database reads it. */
function kind(type, edges, random, options = {}) {
  const texts = [...edges, ...(random ? several(RANDOM_VALUES, random) : [])];
  return { name: type, type, values: texts.map(options.toSql ?? quoted), ...options };
}

const AS_SQL = { toSql: String };
// dbQuery binds text as it stands, and on SQLite it cannot know the column that a value is for.
const BY_BLOCKS = { ways: ["insert", "bulk", "update"] };
const UNORDERED = { isOrdered: false };
const INT64_EDGES = ["-9223372036854775808", "9223372036854775807", "9007199254740993", "0"];
const FLOAT_EDGES = ["NaN", "Infinity", "-Infinity", "0", "0.1", "1e20"];
const TIME_EDGES = ["infinity", "-infinity", "0044-03-15 12:00:00.000001 BC", "0001-01-01 00:00"];
const LATEST_TIME = "294276-12-30 23:59:59.999999";

function jsonKinds(type, options) {
  const documents = () => JSON.stringify(jsonDocument());
  const odd = ["{}", "[]", '{"__proto__":{"a":1}}', '{"type":"Buffer","data":[1]}', "[null]"];
  const scalars = ["true", "false", "5", "-1.5", '"5"', '"true"', '"null"', '""'];
  const holdingJson = ['"[1,2]"', '"{}"', String.raw`"{\"a\":1}"`];
  const named = (name, ...values) => kind(type, ...values, { ...options, name: `${type} ${name}` });
  return [
    named("documents", odd, documents),
    {
      ...named("scalars", scalars, () => JSON.stringify(`x${text()}`)),
      ...(type === "JSON" && BY_BLOCKS),
    },
    { ...named("strings that hold JSON", holdingJson, undefined), ...BY_BLOCKS },
    named("long integers", ["[9007199254740993]"], () => `{"n":${whole(1)}${digits(25)}}`),
  ];
}

const POSTGRES_TYPES = `
  CREATE TYPE mood AS ENUM ('sad', 'NULL', 'a, "b"', '', 'glad');
  CREATE TYPE parcel AS (n integer, label text, sent timestamptz, moods mood[]);
  CREATE TYPE floatrange AS RANGE (subtype = float8);
  CREATE DOMAIN quantity AS bigint CHECK (VALUE <> 13);
  CREATE DOMAIN moment AS timestamptz;
  CREATE DOMAIN digest AS bytea;
  CREATE DOMAIN document AS jsonb;
  CREATE DOMAIN temper AS mood;
  CREATE DOMAIN tags AS text[];`;

const MOODS = ["sad", "NULL", 'a, "b"', "", "glad"];
const AS_JSONB = { form: (v) => `to_jsonb(${v})`, isJson: true };
const inHex = () => `\\x${hex(below(6))}`;
const instant = () => timestamp() + zone();
const parcel = () => `ROW(${whole(5)}, ${quoted(text())}, '${instant()}', '{sad,glad}')::parcel`;

const POSTGRES_SCALARS = [
  kind("boolean", ["t", "f"]),
  kind("smallint", ["-32768", "32767"], () => whole(4)),
  kind("integer", ["-2147483648", "2147483647"], () => whole(9)),
  kind("bigint", INT64_EDGES, () => whole(18)),
  kind("oid", ["0", "4294967295"]),
  kind("real", [...FLOAT_EDGES, "1e-45"], () => float(37)),
  kind("double precision", [...FLOAT_EDGES, "5e-324", "9007199254740994"], () => float(300)),
  kind("numeric", ["NaN", "Infinity", "1.50", "1.5", "1e-30"], () => decimal(30, 20)),
  kind("numeric(10,2)", ["0", "1000", "59.97"], () => decimal(8, 2)),
  kind("money", ["-92233720368547758.08", "1000"], () => decimal(12, 2)),
  kind("text", ODD_TEXTS, text),
  kind("varchar(30)", [], text),
  kind("character(30)", [""], text),
  kind('"char"', ["a", ",", "\\"]),
  kind("name", [], text),
  kind("bytea", ["", "\\x00", "\\x5c7830"], inHex),
  kind("uuid", [], uuid),
  kind("date", ["infinity", "-infinity", "0044-03-15 BC", "12345-01-01"], day),
  kind("time", ["24:00", "00:00"], () => clock() + fraction()),
  kind("timetz", [], () => clock() + fraction() + zone()),
  kind("timestamp", [...TIME_EDGES, LATEST_TIME], timestamp),
  kind("timestamptz", ["1969-12-31 23:59:59.999999Z", "1900-01-01 00:00Z"], instant),
  kind("timestamptz", [...TIME_EDGES, LATEST_TIME, "12345-01-01 00:00Z"], undefined, {
    name: "timestamptz at its ends",
  }),
  kind("interval", ["0", "1 mon", "30 days", "-1 day +00:00:00.000001"], () => {
    return `${whole(3)} mons ${whole(3)} days ${sign()}${clock()}${fraction()}`;
  }),
  kind("bit(8)", [], () => padded(below(256).toString(2), 8)),
  kind("varbit", ["", "0", "00"], () => below(2 ** 30).toString(2)),
  kind("inet", ["::1", "::ffff:192.0.2.1/120"], () => `192.0.2.${below(256)}/${1 + below(32)}`),
  kind("cidr", ["2001:db8::/32"], () => `10.${below(256)}.0.0/16`),
  kind("macaddr", [], () => hex(6)),
  kind("pg_lsn", [], () => `${hex(2)}/${hex(4)}`),
  kind("tsvector", ["", "a:1A 'b c':2", "'it''s'"]),
  kind("int4range", ["empty", "(,)"], () => `[${-below(99)},${below(99)}]`),
  kind("numrange", [], () => `(-${digits(20)}.5,${digits(3)}.50]`),
  kind("tstzrange", ["[-infinity,infinity]"], () => `["${instant()}",)`),
  kind("floatrange", [], () => `[${float(9)},)`),
  kind("int4multirange", ["{}"], () => `{[1,${2 + below(9)}),[20,${21 + below(9)})}`),
  kind("mood", MOODS),
  kind("parcel", ["ROW(0, '', 'epoch', '{}')::parcel"], parcel, AS_SQL),
  kind("parcel", ["ROW(NULL, '', NULL, '{}')::parcel"], undefined, {
    ...AS_SQL,
    ...UNORDERED,
    name: "parcel with nulls",
  }),
  kind("quantity", INT64_EDGES),
  kind("moment", [], instant),
  kind("digest", [""], inHex),
  kind("temper", MOODS, undefined, { key: (v) => `${v}::mood` }),
  kind("tags", ["{}", '{a,"b,c",NULL}', '{"{}"}']),
  kind("document", ['"text"', "5", "[1]", '{"a":null}'], undefined, AS_JSONB),
  kind("point", ["(NaN,-0)"], point, UNORDERED),
  kind("line", [], () => `{1,${float(3)},${float(3)}}`, UNORDERED),
  kind("lseg", [], () => `[${point()},${point()}]`, UNORDERED),
  kind("box", [], () => `${point()},${point()}`, UNORDERED),
  kind("path", [], () => `[${several(3, point)}]`, UNORDERED),
  kind("polygon", [], () => `(${several(3, point)})`, UNORDERED),
  kind("circle", [], () => `<${point()},${below(99)}>`, UNORDERED),
  kind("xml", ["<a b='1'>é &amp; \"</a>", "text"], undefined, UNORDERED),
  kind("jsonpath", ['$.a[*] ? (@ == "x")'], undefined, UNORDERED),
  ...jsonKinds("jsonb", AS_JSONB),
  ...jsonKinds("json", { ...AS_JSONB, ...UNORDERED }),
];

/** Arrays of a kind's values: all of them, none, a null, and several dimensions. */
function arraysOf({ name, type, values, isJson, isOrdered, form }) {
  const list = (members) => `ARRAY[${members}]`;
  const member = (value) => `(${value})::${type}`;
  const pair = () => list(several(2, () => member(pick(values))));
  const arrays = ["'{}'", list(values.map(member)), list([member("NULL"), member(pick(values))])];
  // As a list, a row of JSON values or of arrays would look like one value.
  if (!isJson && type !== "tags") {
    arrays.push(list(several(2, pair)), list([list(several(2, pair))]));
  }
  return { name: `arrays of ${name}`, type: `${type}[]`, values: arrays, isOrdered, form };
}

const POSTGRES_KINDS = [
  ...POSTGRES_SCALARS,
  ...POSTGRES_SCALARS.filter(({ hasArrays = true }) => hasArrays).map(arraysOf),
];

/** SQL for the microseconds since 1970 of a time in any spelling. */
const sqliteInstant = (v) => `
  CASE typeof(${v})
    WHEN 'real' THEN unixepoch(${v}) * 1000000
    WHEN 'integer' THEN ${v} * iif(${v} > 1e11, 1000, 1000000)
    ELSE unixepoch(${v}) * 1000000 +
         iif(substr(${v}, 20, 1) = '.', CAST(round(substr(${v}, 20) * 1e6) AS INTEGER), 0)
  END`;

/** Times of one day, so that their spelling would decide their order as text. */
function sqliteTimes(type) {
  const date = `${1990 + below(60)}-06-15`;
  const values = [
    `'${date}'`,
    `'${date} ${clock()}'`,
    `'${date}T${clock()}${fraction()}Z'`,
    `'${date} ${clock()}${fraction()}${zone()}'`,
    `'${date}T${clock()}${zone()}'`,
    `'${date} 12:00:00.000001'`,
    `'${date}T12:00:00.000002'`,
    `unixepoch('${date} ${clock()}')`,
    `unixepoch('${date} ${clock()}') * 1000 + ${below(1000)}`,
    `julianday('${date} ${clock()}')`,
  ];
  return { name: type, type, values, key: sqliteInstant, form: sqliteInstant };
}

const blob = () => `x'${hex(below(6))}'`;
// The sqlite3 program would drop a carriage return at the end of a line.
const AS_BYTES = { toSql: (value) => `CAST(x'${Buffer.from(value).toString("hex")}' AS TEXT)` };

const SQLITE_KINDS = [
  kind("BOOLEAN", ["TRUE", "FALSE"], undefined, AS_SQL),
  kind("INTEGER", INT64_EDGES, () => whole(18), AS_SQL),
  kind("UNSIGNED BIG INT", INT64_EDGES, undefined, AS_SQL),
  kind("REAL", ["-0.0", "0.1", "3", "1e20", "5e-324"], () => float(300), AS_SQL),
  kind("REAL", ["9e999", "-9e999", "1"], undefined, {
    ...AS_SQL,
    ...BY_BLOCKS,
    name: "infinite REAL",
  }),
  kind("NUMERIC", [...INT64_EDGES, "1e-7", "1e30"], () => decimal(7, 7), AS_SQL),
  kind("DECIMAL(10,2)", ["0", "1000", "59.97"], () => decimal(8, 2), AS_SQL),

  kind("TEXT", ODD_TEXTS, text, AS_BYTES),
  kind("TEXT", ["a\0b", "a\0c", "a"], undefined, { ...AS_BYTES, name: "TEXT with a NUL" }),
  kind("VARCHAR(30) COLLATE NOCASE", ["a", "A", "b", "Z"], text, AS_BYTES),
  kind("UUID", [], uuid),
  kind("BLOB", ["x''", "x'00'", "x'5b315d'"], blob, AS_SQL),
  kind("", ["1", "1.5", "'1'", "'a'", "x'31'", "9007199254740993"], undefined, {
    ...AS_SQL,
    name: "a column with no type",
  }),
  kind("TIME", ["00:00"], () => clock() + fraction()),
  ...["DATE", "DATETIME", "TIMESTAMP", "TIMESTAMPTZ"].map(sqliteTimes),
  kind("TEXT[]", ["[]", '[["a"],[null]]'], () => JSON.stringify(upTo(3, text))),
  ...jsonKinds("JSON", {}),
];

// What Easel does with a table of such values. The request's body is the table's name.

const TABLE = js("getRequestBody().table");
const tableFor = (way) => js(`getRequestBody().table + "_${way}"`);
const forEachRow = (...executor) => block("foreachloop", { useParam: true }, { executor });
const SAME_ROW = { useParam: true, conditions: [where("id", "eq", js("input.id"))] };

/** Ways to write the rows back, each into a table of its own. */
const WRITES = {
  insert: (db) => forEachRow(db.block("insert", tableFor("insert"), { useParam: true })),
  bulk: (db) => db.block("insertbulk", tableFor("bulk"), { useParam: true }),
  update: (db) => forEachRow(db.block("update", tableFor("update"), SAME_ROW)),
  query: (db) =>
    db.native(`
      const sql = "INSERT INTO " + getRequestBody().table + "_query VALUES ($1, $2)";
      for (const { id, v } of input) await dbQuery(sql, [id, v]);`),
};

/** What each operator compares with, as code and as SQL. */
const FILTERS = {
  eq: ["row.v", (found, row) => `${found} = ${row}`],
  gt: ["row.v", (found, row) => `${found} > ${row}`],
  in: ["[row.v, rows[0].v]", (found, row, first) => `${found} IN (${row}, ${first})`],
};

const SORTS = { asc: [asc("v"), asc("id")], desc: [desc("v"), asc("id")] };

/** Makes a route, and returns a function from a request's body to the reply's, or to the error. */
async function callerOf(chain) {
  const fields = { method: "POST", devRecordExecution: false };
  const { id } = await routeOf(easel, [...chain, respond()], fields);
  return async (request) => {
    const call = await easel.call("call_route", { routeId: id, body: JSON.stringify(request) });
    if (call.status !== 200)
      throw new Error(call.error ? causeOf(call.error) : JSON.stringify(call.body));
    return call.body;
  };
}

async function allPages(page, table) {
  const ids = [];
  let after;
  do {
    const { rows, nextCursor } = await page({ table, after });
    ids.push(...idsOf(rows));
    after = nextCursor;
  } while (after !== null && new Set(ids).size === ids.length);
  return ids;
}

/** Gives `writes` and `reads`: by name, functions from a table to lines of text. */
async function trialsOn(db) {
  const readAll = db.block("getall", TABLE);
  const [writes, reads] = [{}, {}];
  for (const [way, write] of Object.entries(WRITES)) {
    const call = await callerOf([readAll, write(db), returns("[]")]);
    writes[way] = (table) => call({ table });
  }
  for (const [operator, [code]] of Object.entries(FILTERS)) {
    const conditions = [where("v", operator, js(code))];
    const call = await callerOf([
      readAll,
      script("rows = input; found = []; return rows.filter(({ v }) => v !== null);"),
      forEachRow(
        script("row = input"),
        db.block("getall", TABLE, { conditions, columns: ["id"] }),
        script("for (const { id } of input) found.push(row.id + '|' + id);"),
      ),
      returns("found"),
    ]);
    reads[operator] = (table) => call({ table });
  }
  for (const [direction, sort] of Object.entries(SORTS)) {
    const data = { sort, columns: ["id"] };
    const paging = { paging: "cursor", limit: PAGE_ROWS, after: js("input.after") };
    const sorted = await callerOf([db.block("getall", TABLE, data)]);
    const page = await callerOf([db.block("getall", TABLE, { ...data, ...paging })]);
    reads[direction] = async (table) => idsOf(await sorted({ table })).map(String);
    reads[`${direction} pages`] = async (table) => (await allPages(page, table)).map(String);
  }
  return { writes, reads };
}

// What the database says.

function creation({ table, type, values }) {
  // A tie and a null, for sorting and paging.
  const rows = [...values, values[0], "NULL"].map((value, index) => `(${index + 1}, ${value})`);
  const tables = [table, ...Object.keys(WRITES).map((way) => `${table}_${way}`)];
  return `
    ${tables.map((name) => `CREATE TABLE ${name} (id integer PRIMARY KEY, v ${type});`).join("\n")}
    ${rows.map((row) => `INSERT INTO ${table} VALUES ${row};`).join("\n")}
    INSERT INTO ${table}_update SELECT id, (SELECT v FROM ${table} WHERE id = 1) FROM ${table};`;
}

const DIALECTS = {
  PostgreSQL: { form: (v) => `${v}::text`, show: (v) => `to_json(${v}::text)` },
  SQLite: { form: (v) => `(${v} COLLATE BINARY)`, show: (v) => `json_quote(quote(${v}))` },
};

/** Queries whose rows start with a trial's name. For a write, each row is a copy that differs. */
function questionsAbout(db, { table, key = (v) => v, form, isOrdered = true }) {
  const { show, form: usualForm } = DIALECTS[db.variant];
  const [original, copy] = ["a.v", "b.v"].map(form ?? usualForm);
  const writes = Object.keys(WRITES).map(
    (way) => `
      SELECT '${way}', ${show("a.v")}, 'became', ${show("b.v")}
      FROM ${table} a LEFT JOIN ${table}_${way} b ON a.id = b.id
      WHERE b.id IS NULL OR ${original} IS DISTINCT FROM ${copy}`,
  );
  const filters = Object.entries(FILTERS).map(
    ([operator, [, holds]]) => `
      SELECT '${operator}', a.id, b.id FROM ${table} a, ${table} b, ${table} c
      WHERE c.id = 1 AND a.v IS NOT NULL AND ${holds(key("b.v"), key("a.v"), key("c.v"))}
      ORDER BY 2, 3`,
  );
  const sorts = [
    ["asc", "NULLS LAST"],
    ["desc", "DESC NULLS FIRST"],
  ].flatMap(([direction, order]) =>
    [direction, `${direction} pages`].map(
      (name) => `SELECT '${name}', id FROM ${table} ORDER BY ${key("v")} ${order}, id`,
    ),
  );
  return isOrdered ? [...writes, ...filters, ...sorts] : writes;
}

async function judge(db, { writes, reads }, kindOfValue) {
  const { table, values, isOrdered = true, ways = Object.keys(writes) } = kindOfValue;
  const results = {};
  for (const [name, trial] of Object.entries(isOrdered ? { ...writes, ...reads } : writes)) {
    if (name in writes && !ways.includes(name)) continue;
    results[name] = await trial(table).catch((error) => error);
  }

  const answers = await db.development.sql(`${questionsAbout(db, kindOfValue).join(";")};`);
  const faults = Object.entries(results).flatMap(([name, result]) => {
    if (result instanceof Error) return `${name} failed: ${result.message}`;
    const lines = answers.split("\n").filter((line) => line.startsWith(`${name}|`));
    const [got, said] = [result, lines.map((line) => line.slice(name.length + 1))].map(String);
    if (got === said) return [];
    return name in writes ? `${name}: ${said}` : `${name} gave ${got}, but should give ${said}`;
  });
  assert.ok(faults.length === 0, `${faults.join("\n")}\nThe values: ${values.join(", ")}`);
}

for (const [db, setup, kinds] of [
  [sqlite, "", SQLITE_KINDS],
  [pg, POSTGRES_TYPES, POSTGRES_KINDS],
  [pooled, POSTGRES_TYPES, POSTGRES_KINDS],
]) {
  const stored = kinds.map((each) => ({ ...each, table: uniqueName("values") }));
  await db.development.sql(`BEGIN; ${setup} ${stored.map(creation).join("\n")} COMMIT;`);
  const trials = await trialsOn(db);
  for (const each of stored) {
    test(`values stay themselves: ${each.name} (${db.label}, SEED=${SEED})`, () =>
      judge(db, trials, each));
  }
}
