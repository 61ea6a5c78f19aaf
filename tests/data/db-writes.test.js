import assert from "node:assert/strict";

import { assertMentions } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import {
  causeOf,
  computed,
  given,
  idsOf,
  js,
  startDatabases,
  where,
} from "../support/databases.js";

const { testBoth, output, failure } = await startDatabases();

const COLUMNS =
  "id SERIAL PRIMARY KEY, sku TEXT NOT NULL UNIQUE, name TEXT DEFAULT 'new', stock INTEGER";
const newStock = (db) =>
  db.table(COLUMNS, "(sku, name, stock) VALUES ('a', 'Ant', 5), ('b', 'Bee', NULL)");
const lineOf = ({ sku, name, stock }) => `${sku} ${name} ${stock}`;
const linesIn = async (db, table) =>
  (await db.sql(`SELECT * FROM ${table} ORDER BY sku`)).map(lineOf);

const ANT = "a Ant 5";
const BEE = "b Bee null";
const inc = (value) => ({ op: "inc", value });
const dec = (value) => ({ op: "dec", value });
const bySku = (sku) => ({ conditions: [where("sku", "eq", sku)] });
const upsert = (fields) => ({ onConflict: { target: ["sku"], action: "update", ...fields } });
const IGNORE = upsert({ action: "ignore" });

/** Writes a block's output with each row as a line. */
function inLines(result) {
  if (result === null) return null;
  if (Array.isArray(result)) return result.map(lineOf);
  return "affected" in result
    ? { ...result, affected: inLines(result.affected).sort() }
    : lineOf(result);
}

const changed = (...affected) => ({ count: affected.length, affected });

// The block, its data, its output, and the table afterwards.
const WRITES = {
  "an insert gives the stored row with its defaults": [
    "insert",
    given({ sku: "c" }),
    "c new null",
    [ANT, BEE, "c new null"],
  ],
  "js: works in any value": [
    "insert",
    given({ sku: js("'c'"), stock: js("2 * 3") }),
    "c new 6",
    [ANT, BEE, "c new 6"],
  ],
  "code may give the whole row": [
    "insert",
    computed("{ sku: 'c', stock: '7' }"),
    "c new 7",
    [ANT, BEE, "c new 7"],
  ],
  "null overrides a default, and undefined does not": [
    "insertbulk",
    computed("[{ sku: 'c', name: null }, { sku: 'd', name: undefined }]"),
    ["c null null", "d new null"],
    [ANT, BEE, "c null null", "d new null"],
  ],
  "bulk rows may differ in their columns and their order": [
    "insertbulk",
    given([
      { sku: "e", stock: 1 },
      { name: "Cat", sku: "c" },
      { stock: 2, sku: "d" },
    ]),
    ["e new 1", "c Cat null", "d new 2"],
    [ANT, BEE, "c Cat null", "d new 2", "e new 1"],
  ],
  "an empty bulk insert gives an empty list": ["insertbulk", computed("[]"), [], [ANT, BEE]],

  "an upsert updates the columns that it was given": [
    "insert",
    { ...given({ sku: "a", stock: 9 }), ...upsert() },
    "a Ant 9",
    ["a Ant 9", BEE],
  ],
  "an upsert inserts a new key": [
    "insert",
    { ...given({ sku: "c" }), ...upsert() },
    "c new null",
    [ANT, BEE, "c new null"],
  ],
  "an upsert updates only the listed columns": [
    "insert",
    { ...given({ sku: "a", name: "Ape", stock: 9 }), ...upsert({ update: ["name"] }) },
    "a Ape 5",
    ["a Ape 5", BEE],
  ],
  "an upsert of the key alone gives the row": [
    "insert",
    { ...given({ sku: "a" }), ...upsert() },
    ANT,
    [ANT, BEE],
  ],
  "an ignored conflict gives null": [
    "insert",
    { ...given({ sku: "a", stock: 9 }), ...IGNORE },
    null,
    [ANT, BEE],
  ],
  "a bulk insert leaves out the rows that it ignored": [
    "insertbulk",
    { ...given([{ sku: "a" }, { sku: "c" }]), ...IGNORE },
    ["c new null"],
    [ANT, BEE, "c new null"],
  ],
  "an upsert's counter adds to a row, and starts a new one from 0": [
    "insertbulk",
    {
      ...given([
        { sku: "a", stock: dec(2) },
        { sku: "c", stock: dec(2) },
      ]),
      ...upsert(),
    },
    ["a Ant 3", "c new -2"],
    ["a Ant 3", BEE, "c new -2"],
  ],

  "an update gives the rows with their new values": [
    "update",
    { ...bySku("a"), ...given({ name: "Ape", stock: null }) },
    changed("a Ape null"),
    ["a Ape null", BEE],
  ],
  "an update leaves out rows that held the values": [
    "update",
    { ...given({ stock: 5 }), allRows: true },
    changed("b Bee 5"),
    [ANT, "b Bee 5"],
  ],
  "null over null is no change": [
    "update",
    { ...bySku("b"), ...given({ stock: null }) },
    changed(),
    [ANT, BEE],
  ],
  "another letter case is a change": [
    "update",
    { ...bySku("a"), ...given({ name: "ANT" }) },
    changed("a ANT 5"),
    ["a ANT 5", BEE],
  ],
  "an update with no match changes nothing": [
    "update",
    { ...bySku("z"), ...given({ stock: 1 }) },
    changed(),
    [ANT, BEE],
  ],
  "an update leaves an undefined column alone": [
    "update",
    { ...bySku("a"), ...computed("{ name: undefined, stock: 6 }") },
    changed("a Ant 6"),
    ["a Ant 6", BEE],
  ],
  "a counter adds": [
    "update",
    { ...bySku("a"), ...given({ stock: inc(2) }) },
    changed("a Ant 7"),
    ["a Ant 7", BEE],
  ],
  "a counter subtracts a computed amount": [
    "update",
    { ...bySku("a"), ...given({ stock: dec(js("1 + 2")) }) },
    changed("a Ant 2"),
    ["a Ant 2", BEE],
  ],
  "adding 0 is no change": [
    "update",
    { ...bySku("a"), ...given({ stock: inc(0) }) },
    changed(),
    [ANT, BEE],
  ],

  "a delete gives the removed rows": ["delete", bySku("a"), changed(ANT), [BEE]],
  "a delete with no match removes nothing": ["delete", bySku("z"), changed(), [ANT, BEE]],
  "allRows empties a table": ["delete", { allRows: true }, changed(ANT, BEE), []],
};

for (const [name, [type, data, expected, lines]] of Object.entries(WRITES)) {
  testBoth(name, async (db) => {
    const table = await newStock(db);
    assert.deepEqual(inLines(await output([db.block(type, table, data)])), expected);
    assert.deepEqual(await linesIn(db, table), lines);
  });
}

const FROM_INPUT = { useParam: true };

// The block, its data, its input, and what the error mentions.
const FAILURES = {
  "a list for one row": ["insert", FROM_INPUT, [{ sku: "c" }], "object"],
  "no body for a row": ["insert", FROM_INPUT, undefined, "object"],
  "one row for a bulk insert": ["insertbulk", FROM_INPUT, { sku: "c" }, /list|array/],
  "a number among bulk rows": ["insertbulk", FROM_INPUT, [{ sku: "c" }, 7], "object"],
  "a repeated unique value": ["insert", FROM_INPUT, { sku: "a" }, /unique/i, "sku"],
  "a missing required column": ["insert", FROM_INPUT, { name: "x" }, /not.null/i, "sku"],
  "an unknown column": ["insert", FROM_INPUT, { sku: "c", colour: 1 }, "colour"],
  "SQL in a key": [
    "update",
    { ...FROM_INPUT, ...bySku("a") },
    { "name\" = 'x', \"stock": 1 },
    "column",
  ],
  "a word for an integer": ["insert", FROM_INPUT, { sku: "c", stock: "many" }, "many"],
  "a fraction for an integer": ["insert", FROM_INPUT, { sku: "c", stock: 1.5 }, "1.5"],
  "a counter that a caller sent": [
    "update",
    { ...FROM_INPUT, ...bySku("a") },
    { stock: inc(100) },
    /integer|counter/,
  ],
  "a counter that a caller sent for one value": [
    "update",
    { ...given({ stock: js("input.stock") }), ...bySku("a") },
    { stock: inc(100) },
    /integer|counter/,
  ],
  "text as a counter's amount": [
    "update",
    { ...given({ stock: inc(js("input")) }), ...bySku("a") },
    "2",
    "number",
  ],
  "an upsert without its key": ["insert", { ...FROM_INPUT, ...upsert() }, { name: "x" }, "sku"],
  "an upsert on a column that is not unique": [
    "insert",
    { ...FROM_INPUT, ...upsert({ target: ["name"] }) },
    { sku: "c", name: "Ant" },
    /unique/i,
  ],
};

for (const [name, [type, data, body, ...parts]] of Object.entries(FAILURES)) {
  testBoth(`${name} fails and writes nothing`, async (db) => {
    const table = await newStock(db);
    assertMentions(causeOf(await failure([db.block(type, table, data)], { body })), ...parts);
    assert.deepEqual(await linesIn(db, table), [ANT, BEE]);
  });
}

testBoth("useParam stores the input, and never runs it", async (db) => {
  const body = { sku: "js: return 1", name: "'); DROP TABLE x; -- {{ 1 }} $1" };
  const row = await output([db.block("insert", await newStock(db), FROM_INPUT)], { body });
  assert.deepEqual(row, { id: 3, ...body, stock: null });
});

testBoth("a row with no columns takes every default", async (db) => {
  const table = await db.table("id SERIAL PRIMARY KEY, done BOOLEAN DEFAULT FALSE");
  assert.deepEqual(await output([db.block("insert", table, given({}))]), { id: 1, done: false });
});

testBoth("a generated column comes back", async (db) => {
  const table = await db.table("n INTEGER, twice INTEGER GENERATED ALWAYS AS (n * 2) STORED");
  assert.deepEqual(await output([db.block("insert", table, given({ n: 4 }))]), { n: 4, twice: 8 });
});

testBoth("without a primary key, an update reports every match", async (db) => {
  const table = await db.table("n INTEGER", "VALUES (1), (2)");
  const update = db.block("update", table, { ...given({ n: 2 }), allRows: true });
  assert.deepEqual(await output([update]), changed({ n: 2 }, { n: 2 }));
});

testBoth("foreign keys hold, and cascade", async (db) => {
  const parents = await newStock(db);
  const children = await db.table(
    `id INTEGER REFERENCES ${parents} ON DELETE CASCADE`,
    "VALUES (1), (2)",
  );
  assertMentions(
    causeOf(await failure([db.block("insert", children, given({ id: 9 }))])),
    /foreign key/i,
  );
  await output([db.block("delete", parents, bySku("a"))]);
  assert.deepEqual(await db.values(children), [2]);
});

const manyRows = (count) =>
  `Array.from({ length: ${count} }, (_, i) => ({ sku: "s" + i, name: "n", stock: i }))`;

testBoth(
  "a bulk insert takes more values than one statement can, and keeps their order",
  async (db) => {
    const insert = db.block("insertbulk", await db.table(COLUMNS), computed(manyRows(25_000)));
    const check = returns(
      "[input.length, input.every((row, i) => row.stock === i && row.id === i + 1)]",
    );
    assert.deepEqual(await output([insert, check]), [25_000, true]);
  },
);

testBoth("a bulk insert that fails on its last row keeps none", async (db) => {
  const table = await newStock(db);
  const insert = db.block("insertbulk", table, computed(`[...${manyRows(3000)}, { sku: "a" }]`));
  assertMentions(causeOf(await failure([insert])), /unique/i);
  assert.deepEqual(idsOf(await db.sql(`SELECT id FROM ${table} ORDER BY id`)), [1, 2]);
});

testBoth("counters from parallel runs all count", async (db) => {
  const table = await newStock(db);
  const count = db.block("insert", table, { ...given({ sku: "c", stock: inc(1) }), ...upsert() });
  await Promise.all(Array.from({ length: 12 }, () => output([count])));
  assert.deepEqual(await linesIn(db, table), [ANT, BEE, "c new 12"]);
});
