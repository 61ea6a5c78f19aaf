// Times compare as times however they are spelt, and keep their microseconds.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, returns, savedAs } from "../support/chains.js";
import {
  addSqliteFiles,
  asc,
  causeOf,
  desc,
  idsOf,
  js,
  raw,
  relate,
  startDatabases,
  where,
} from "../support/databases.js";
import { crashServer, gate, Runs, workflowOf } from "../support/runs.js";

const { easel, main, pg, testBoth, testPostgres, onBoth, run, output, failure } =
  await startDatabases({
    alone: true,
    timezone: "Asia/Tokyo",
    env: { TZ: "America/Los_Angeles" },
  });
const other = await addSqliteFiles(easel);

const date = (text) => js(`new Date("${text}")`);
const idsIn = async (db, table, data) => idsOf(await output([db.block("getall", table, data)]));
const matching = (db, table, ...conditions) => idsIn(db, table, { conditions });

// Noon in UTC on 29 January 2027, as other programs write it.
const NOON = [
  "'2027-01-29 12:00:00'",
  "'2027-01-29T12:00:00'",
  "'2027-01-29 12:00'",
  "'2027-01-29T12:00:00Z'",
  "'2027-01-29 12:00:00.000000'",
  "'2027-01-29 21:00:00+09:00'",
  "'2027-01-28T23:30:00.000-12:30'",
  "unixepoch('2027-01-29 12:00:00')",
  "unixepoch('2027-01-29 12:00:00') * 1000",
  "julianday('2027-01-29 12:00:00')",
];
const AT_NOON = NOON.map((_, index) => index + 1);
const [MORNING, EVENING] = [100, 0];

/** Another program makes a table with each spelling of noon, an earlier row and a later one. */
async function tableOfTimes(type) {
  const table = `"${type}"`;
  const rows = NOON.map((sql, index) => `(${index + 1}, ${sql})`);
  await other.development.sql(`
    DROP TABLE IF EXISTS ${table};
    CREATE TABLE ${table} (id INTEGER PRIMARY KEY, at ${type});
    INSERT INTO ${table} VALUES
      ${rows}, (${MORNING}, '2027-01-29T03:00:00Z'), (${EVENING}, '2027-01-29 18:00:00')`);
  return type;
}

for (const type of [
  "DATETIME",
  "datetime(6)",
  "TIMESTAMP",
  "timestamp without time zone",
  "TIMESTAMPTZ",
  "TIMESTAMP WITH TIME ZONE",
  "DATE",
]) {
  test(`a delete by a SQLite ${type} removes only the earlier rows`, async () => {
    const table = await tableOfTimes(type);
    const conditions = [where("at", "lt", date("2027-01-29T06:00:00Z"))];
    const { affected } = await output([other.block("delete", table, { conditions })]);
    assert.deepEqual(idsOf(affected), [MORNING]);
  });

  test(`a SQLite ${type} is filtered and sorted as a time, in any spelling`, async () => {
    const table = await tableOfTimes(type);
    const noon = date("2027-01-29T12:00:00Z");
    for (const [condition, ids] of [
      [where("at", "eq", noon), AT_NOON],
      [where("at", "eq", "2027-01-29 12:00:00"), AT_NOON],
      [where("at", "eq", "2027-01-29T13:00:00+01:00"), AT_NOON],
      [where("at", "neq", noon), [EVENING, MORNING]],
      [where("at", "gt", noon), [EVENING]],
      [where("at", "lt", "2027-01-29"), []],
      [where("at", "in", js("[new Date('2027-01-29T12:00:00Z')]")), AT_NOON],
      [where("at", "not_in", ["2027-01-29T12:00:00Z"]), [EVENING, MORNING]],
      [where("at", "between", ["2027-01-29 11:00", "2027-01-29T13:00:00Z"]), AT_NOON],
    ]) {
      assert.deepEqual([condition, await matching(other, table, condition)], [condition, ids]);
    }
    const sorted = await idsIn(other, table, { sort: [asc("at")] });
    assert.deepEqual(sorted, [MORNING, ...AT_NOON, EVENING]);
  });
}

test("a joined SQLite table's times compare and sort as times", async () => {
  const table = await tableOfTimes("DATETIME");
  await other.development.sql(`
    CREATE TABLE alarms (id INTEGER PRIMARY KEY, rings TIMESTAMP);
    INSERT INTO alarms VALUES (1, '2027-01-29T14:00:00+02:00')`);
  const joined = (on, data) =>
    idsIn(other, "alarms", {
      joins: [{ table, alias: "times", on: [on] }],
      columns: ["times.id"],
      sort: [asc("times.id")],
      ...data,
    });
  const always = where("alarms.id", "eq", 1);

  assert.deepEqual(await joined(relate("alarms.rings", "eq", "times.at")), AT_NOON);
  assert.deepEqual(await joined(relate("times.at", "gt", "alarms.rings")), [EVENING]);
  for (const name of ["times.at", "at"]) {
    const conditions = [where(name, "lt", date("2027-01-29T06:00:00Z"))];
    assert.deepEqual(await joined(always, { conditions }), [MORNING]);
  }
  const sort = [desc("times.at"), asc("times.id")];
  assert.deepEqual(await joined(always, { sort }), [EVENING, ...AT_NOON, MORNING]);
});

test("a SQLite DATE matches its day, and is not after a later hour of it", async () => {
  const table = await main.table("id INTEGER PRIMARY KEY, day DATE", "VALUES (1, '2027-01-29')");
  for (const [operator, value, ids] of [
    ["eq", "2027-01-29", [1]],
    ["eq", date("2027-01-29T00:00:00Z"), [1]],
    ["lt", date("2027-01-29T00:00:00Z"), []],
    ["gt", date("2027-01-29T06:00:00Z"), []],
  ]) {
    assert.deepEqual(await matching(main, table, where("day", operator, value)), ids);
  }
});

test("on SQLite only a type with a zone reads as a Date, from any spelling", async () => {
  const instants = returns("input.map(({ at }) => (at instanceof Date ? at.toISOString() : null))");
  const conditions = [where("id", "in", AT_NOON)];
  const read = async (type) =>
    output([other.block("getall", await tableOfTimes(type), { conditions }), instants]);
  for (const type of ["TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE"]) {
    assert.deepEqual(await read(type), Array(NOON.length).fill("2027-01-29T12:00:00.000Z"));
  }
  assert.deepEqual(await read("DATETIME"), Array(NOON.length).fill(null));
});

testBoth("a bound that is no time fails a delete, and removes nothing", async (db) => {
  const table = await db.table("id INTEGER, at TIMESTAMP", "VALUES (1, '2027-01-29 12:00:00')");
  const conditions = [where("at", "lt", "last week")];
  assertMentions(causeOf(await failure([db.block("delete", table, { conditions })])), "last week");
  assert.deepEqual(await db.values(table), [1]);
});

const PRECISE = "2027-01-29T10:00:00.123456Z";

await onBoth((db) =>
  db.sql(
    "CREATE TABLE events (id INTEGER PRIMARY KEY, at TIMESTAMPTZ)",
    `INSERT INTO events VALUES
       (1, '2027-01-29T10:00:00.123Z'), (2, '2027-01-29T10:00:00.123455Z'),
       (3, '${PRECISE}'), (4, '${PRECISE}'), (5, '2027-01-29 19:00:00.123456+09:00')`,
  ),
);

const newest = (db) => db.block("getsingle", "events", { sort: [desc("at"), desc("id")] });
const eventsWhere = (db, condition) => db.block("getall", "events", { conditions: [condition] });

// A condition on the newest row's time, and the rows that it matches.
const BY_NEWEST = {
  gt: [where("at", "gt", js("input.at")), []],
  eq: [where("at", "eq", js("input.at")), [3, 4, 5]],
  lt: [where("at", "lt", js("input.at")), [1, 2]],
  in: [where("at", "in", js("[input.at]")), [3, 4, 5]],
  between: [where("at", "between", js("[input.at, input.at]")), [3, 4, 5]],
  "its JSON": [where("at", "eq", js("JSON.parse(JSON.stringify(input)).at")), [3, 4, 5]],
  "a copy of the row": [where("at", "eq", js("({ ...input }).at")), [3, 4, 5]],
};

for (const [name, [condition, ids]] of Object.entries(BY_NEWEST)) {
  testBoth(`a time that was read filters to the microsecond by ${name}`, async (db) => {
    assert.deepEqual(idsOf(await output([newest(db), eventsWhere(db, condition)])), ids);
  });
}

testPostgres("a time that was read keeps its microseconds in your own SQL", async (db) => {
  const query = db.native("return dbQuery('SELECT id FROM events WHERE at > $1', [input.at])");
  assert.deepEqual(await output([newest(db), query]), []);
  assert.deepEqual(await output([newest(db), eventsWhere(db, raw("at > {{ input.at }}"))]), []);
});

testBoth("a reply shows microseconds only where a time has them", async (db) => {
  const rows = await output([db.block("getall", "events")]);
  assert.deepEqual([rows[0].at, rows[4].at], ["2027-01-29T10:00:00.123Z", PRECISE]);
  const seen = returns("[input.at instanceof Date, input.at.getTime(), input.at]");
  assert.deepEqual(await output([newest(db), seen]), [true, Date.parse(PRECISE), PRECISE]);
});

testBoth("a time that a script has changed is written as it now is", async (db) => {
  const table = await db.table("at TIMESTAMPTZ");
  const change = returns("(input.at.setTime(0), { at: input.at })");
  const stored = await output([newest(db), change, db.block("insert", table, { useParam: true })]);
  assert.deepEqual(stored, { at: "1970-01-01T00:00:00.000Z" });
});

testBoth("writing back a time that was read changes no row", async (db) => {
  const table = await db.table(
    "id INTEGER PRIMARY KEY, at TIMESTAMPTZ",
    `VALUES (1, '${PRECISE}')`,
  );
  const update = db.block("update", table, { useParam: true, allRows: true });
  assert.equal((await output([db.block("getsingle", table), update])).count, 0);
  assertMentions((await db.values(table, "CAST(at AS TEXT)"))[0], ".123456");
});

testBoth("two times that were read compare to the microsecond in a condition", async (db) => {
  const conditions = [{ lhs: js("input[2].at"), operator: "gt", rhs: js("input[1].at") }];
  const branches = { success: [respond("200")], failure: [respond("409")] };
  const chain = [db.block("getall", "events"), block("if", { conditions }, branches)];
  assert.equal((await run(chain)).status, 200);
});

test("a time keeps its microseconds across a gate and a restart", async () => {
  const runs = new Runs(easel);
  const waiting = [];
  for (const db of [main, pg]) {
    const workflow = await workflowOf(easel, [
      savedAs("row", newest(db)),
      returns("(kept = { deep: [input.at] })"),
      gate(),
      savedAs("later", eventsWhere(db, where("at", "gt", js("outputs.row.at")))),
      eventsWhere(db, where("at", "eq", js("kept.deep[0]"))),
      returns("{ later: outputs.later, same: input.map(({ id }) => id), at: outputs.row.at }"),
    ]);
    waiting.push(await runs.startUntil(workflow, "waiting"));
  }
  await crashServer(easel);
  for (const each of waiting) {
    await runs.answer(each);
    assert.deepEqual(await runs.output(each), { later: [], same: [3, 4, 5], at: PRECISE });
  }
});
