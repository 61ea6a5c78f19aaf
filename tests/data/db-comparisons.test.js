// The blocks that compare take a database's values as their types: decimal text, BigInts and Dates.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block, named, respond, returns, routeOf } from "../support/chains.js";
import { js, startDatabases } from "../support/databases.js";
import { publish, script } from "../support/index.js";
import { addConfig } from "../support/project-values.js";

const { easel, testBoth, run, output } = await startDatabases();

const answer = (code) => [returns(code), respond()];
const decide = (lhs, operator, rhs) =>
  block(
    "if",
    { conditions: [{ lhs, operator, rhs }] },
    { success: answer("true"), failure: answer("false") },
  );

testBoth("two decimals of a row are ordered as numbers", async (db) => {
  const table = await db.table("credit NUMERIC(10,2), total NUMERIC(10,2)", "VALUES (1000, 59.97)");
  const read = db.block("getsingle", table);
  assert.equal((await run([read, decide(js("input.credit"), "gt", js("input.total"))])).body, true);

  const { keyName } = await addConfig(easel, "200");
  const limit = js(`getConfig("${keyName}")`);
  assert.equal((await run([read, decide(js("input.credit"), "gt", limit)])).body, true);
  assert.equal((await run([read, decide(js("input.total"), "lt", "200")])).body, true);
});

const HOLDING = {
  greater: ["neq", "gt", "gte"],
  equal: ["eq", "gte", "lte"],
  // Two texts are equal only if they are spelt alike.
  "level with": ["neq", "gte", "lte"],
};
const MIRRORED = { eq: "eq", neq: "neq", gt: "lt", gte: "lte", lt: "gt", lte: "gte" };
const OPERATORS = Object.keys(MIRRORED);

// Both sides are code.
const PAIRS = [
  ['"1000.00"', "greater", '"59.97"'],
  ['"10"', "greater", '"9"'],
  ['"-9.5"', "greater", '"-10"'],
  ['"-1"', "greater", '"-2"'],
  ['"0.5"', "greater", '"-0.75"'],
  ['"010"', "greater", '"9"'],
  ['"100000000000000000000.02"', "greater", '"100000000000000000000.01"'],
  ['"100000000000000000000"', "greater", '"99999999999999999999.99"'],
  ['"9007199254740993"', "greater", "9007199254740992"],
  ['"0.10000000000000000001"', "greater", "0.1"],
  ['"9007199254740993.5"', "greater", "9007199254740993n"],
  ["10n", "greater", '"9.50"'],
  ["1e21", "greater", '"999999999999999999999"'],
  ["Infinity", "greater", '"1000.00"'],
  ['"59.97"', "equal", "59.97"],
  ['"0.10"', "equal", "0.1"],
  ['"0.0000001"', "equal", "1e-7"],
  ['"9007199254740993.00"', "equal", "9007199254740993n"],
  ['"12.50"', "equal", '"12.50"'],
  ['"10.0"', "level with", '"10.00"'],
  ['"007"', "level with", '"7"'],
  ['"-0.00"', "level with", '"0"'],
  ['"b"', "greater", '"a10"'],
  ['"9 apples"', "greater", '"10 apples"'],
  ['"2027-01-29"', "greater", '"2027-01-28"'],
  ["new Date(1000)", "greater", "new Date(999)"],
  ["new Date(1000)", "equal", "new Date(1000)"],
  ["new Date('2027-01-29T12:00:00Z')", "equal", '"2027-01-29T21:00:00+09:00"'],
  ["new Date('2027-01-29T12:00:00Z')", "greater", '"2027-01-29T06:00:00Z"'],
];

/** Blocks that add the operator to the variable `held` if it holds between `left` and `right`. */
const TESTERS = {
  if: (conditions, note) => [
    block(
      "forloop",
      { start: 0, end: 1 },
      { executor: [block("if", { conditions }, { success: [script(note)] })] },
    ),
  ],
  while: (conditions, note) => [
    script("rounds = 0"),
    block(
      "while",
      { conditions: [{ operator: "js", js: "return rounds === 0" }, ...conditions] },
      { executor: [script(`rounds += 1; ${note}`)] },
    ),
  ],
  arrayops: (filterConditions, note) => [
    script("list = [1]"),
    block("arrayops", { operation: "filter", datasource: "list", filterConditions }),
    script(`if (list.length > 0) ${note}`),
  ],
};

// Each pair, and then each the other way round.
const CASES = PAIRS.flatMap(([left, relation, right]) => [
  { left, right, held: HOLDING[relation] },
  { left: right, right: left, held: HOLDING[relation].map((operator) => MIRRORED[operator]) },
]);
const lineOf = ({ left, right }, held) => `${left} ${[...held].sort().join(",")} ${right}`;

for (const [type, tester] of Object.entries(TESTERS)) {
  test(`${type} orders decimal text exactly and Dates as instants`, async () => {
    const executor = [
      script("[left, right] = input; all.push((held = []));"),
      ...OPERATORS.flatMap((operator) =>
        tester([{ lhs: js("left"), operator, rhs: js("right") }], `held.push("${operator}")`),
      ),
    ];
    const pairs = CASES.map(({ left, right }) => `[${left}, ${right}]`);
    const route = await routeOf(easel, [
      script(`all = []; left = right = held = null; return [${pairs}];`),
      block("foreachloop", { useParam: true }, { executor }),
      ...answer("all"),
    ]);
    await publish(easel, route);

    // Production runs neighbouring blocks together, and development one by one.
    for (const reply of [await easel.fetch(route.path), await easel.fetchDev(route.path)]) {
      const all = await reply.json();
      assert.equal(reply.status, 200, JSON.stringify(all));
      assert.deepEqual(
        CASES.map((each, index) => lineOf(each, all[index])),
        CASES.map((each) => lineOf(each, each.held)),
      );
    }
  });
}

// The value as code, and the matches, of which the second is right.
for (const [name, value, first, second] of [
  ["a Date", "new Date(1000)", js("new Date(999)"), js("new Date(1000)")],
  ["a BigInt", "9007199254740993n", "9007199254740992", "9007199254740993"],
  ["a NUMERIC", "'12.50'", "12", "12.50"],
]) {
  test(`switch finds the case of ${name}`, async () => {
    const data = { useValue: true, value: `return ${value}`, matches: { first, second } };
    const cases = ["first", "second"].map((ref) => [named(ref, returns(`"${ref}"`)), respond()]);
    assert.equal((await run([block("switch", data, { case: cases })])).body, "second");
  });
}

testBoth("a DATE comes before the later hours of its day", async (db) => {
  const table = await db.table("id INTEGER PRIMARY KEY, due DATE", "VALUES (1, '2026-01-31')");
  const noon = js("new Date('2026-01-31T12:00:00Z')");
  const count = (operator) =>
    output([
      db.block("count", table, { conditions: [{ attribute: "due", operator, value: noon }] }),
    ]);
  assert.deepEqual([await count("lt"), await count("gte")], [1, 0]);
});

testBoth("NaN is neither compared nor stored, and nor is a Map", async (db) => {
  const table = await db.table(
    "id INTEGER PRIMARY KEY, v NUMERIC(10,2), doc JSONB",
    "(id, v) VALUES (1, 9)",
  );
  const inserting = (row) =>
    db.block("insert", table, { data: { source: "raw", value: { id: 2, ...row } } });
  const conditions = [{ attribute: "v", operator: "lt", value: js("Number(undefined)") }];
  for (const [step, cause] of [
    [db.block("delete", table, { conditions }), /NaN/],
    [inserting({ v: js("undefined * 2") }), /NaN/],
    [inserting({ doc: js("new Map([['a', 1]])") }), /Map/],
  ]) {
    assert.match((await run([step, respond()])).error.message, cause);
  }
  assert.equal(await output([db.block("count", table)]), 1);
});

testBoth("a filter keeps the rows whose decimal passes a bound", async (db) => {
  const table = await db.table(
    "id INTEGER PRIMARY KEY, v NUMERIC(10,2)",
    "VALUES (1, 9), (2, 100)",
  );
  const filterConditions = [{ lhs: js("input.v"), operator: "gte", rhs: "20.00" }];
  const kept = await output([
    db.block("getall", table),
    script("rows = input"),
    block("arrayops", { operation: "filter", datasource: "rows", filterConditions }),
  ]);
  assert.deepEqual(kept, [{ id: 2, v: "100.00" }]);
});
