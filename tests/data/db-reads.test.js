import assert from "node:assert/strict";

import { add, assertMentions, connect, UNWIRE } from "../support/canvas-ops.js";
import { createCatalogue } from "../support/catalogue.js";
import { assertReply, block, customBlockOf, respond, returns, savedAs } from "../support/chains.js";
import {
  asc,
  causeOf,
  desc,
  idsOf,
  js,
  optional,
  raw,
  relate,
  startDatabases,
  where,
} from "../support/databases.js";
import { createRoute } from "../support/index.js";

const { easel, testBoth, onBoth, run, output, failure } = await startDatabases();
await onBoth(createCatalogue);

const byId = (id) => ({ conditions: [where("items.id", "eq", id)] });
const equal = (left, right) => relate(left, "eq", right);
const ON_SHELF = equal("items.shelf_id", "shelves.id");
const shelves = (fields) => [{ table: "shelves", on: [ON_SHELF], ...fields }];

// The block, its data, and its output.
const READS = {
  "a row has every column, each of its type": [
    "getsingle",
    byId(2),
    {
      id: 2,
      name: "apple pie",
      price: "10.00",
      stock: 10,
      minimum: 10,
      tag: "cake",
      active: true,
      added: "2024-02-01T00:00:00.000Z",
      shelf_id: 10,
      meta: { size: 10, color: null, lines: [] },
    },
  ],
  "columns may be bare, qualified or renamed": [
    "getall",
    { ...byId(1), columns: ["id", "items.tag", "items.price AS cost", "active as isOn"] },
    [{ id: 1, tag: "fruit", cost: "9.90", isOn: true }],
  ],
  "no match gives an empty list": ["getall", byId(99), []],
  "no match gives null for one row": ["getsingle", byId(99), null],
  "one row is the first in the sort": [
    "getsingle",
    { columns: ["id"], sort: [desc("id")] },
    { id: 5 },
  ],
  "strict takes one match": ["getsingle", { ...byId(1), columns: ["id"], strict: true }, { id: 1 }],
  "strict takes no match": ["getsingle", { ...byId(99), strict: true }, null],
  "a count is a number": ["count", {}, 5],
  "a count of nothing is 0": ["count", byId(99), 0],
  "a count follows joins": ["count", { joins: shelves() }, 3],
  "a join gives the other table's columns": [
    "getsingle",
    { ...byId(3), joins: shelves(), columns: ["price", "shelves.*"] },
    { price: "2.50", id: 20, name: "Back", parent_id: 10 },
  ],
  "a table joins twice under aliases": [
    "getsingle",
    {
      joins: [
        { table: "shelves", alias: "s", on: [equal("items.shelf_id", "s.id")] },
        { table: "shelves", alias: "up", on: [equal("s.parent_id", "up.id")] },
      ],
      conditions: [where("up.name", "eq", "Front")],
      columns: ["items.name", "s.name AS shelf"],
    },
    { name: "Éclair", shelf: "Back" },
  ],
  "a join's conditions take values and raw fragments": [
    "count",
    {
      joins: shelves({
        on: [raw("shelves.id = items.shelf_id"), where("shelves.name", "eq", "Front")],
      }),
      conditions: [where("stock", "gt", 5)],
    },
    1,
  ],
  "a join with all its conditions skipped pairs every row": [
    "count",
    { joins: shelves({ on: [optional(where("shelves.id", "eq", js("undefined")))] }) },
    15,
  ],
  "a join takes the older form of one equality": [
    "count",
    { joins: [{ table: "shelves", attribute: "items.shelf_id = shelves.id" }] },
    3,
  ],
};

for (const [name, [type, data, expected]] of Object.entries(READS)) {
  testBoth(name, async (db) => {
    assert.deepEqual(await output([db.block(type, "items", data)]), expected);
  });
}

const PAIRS = {
  inner: "1-10 2-10 3-20",
  left: "1-10 2-10 3-20 4-null 5-null",
  right: "1-10 2-10 3-20 null-30",
  full: "1-10 2-10 3-20 4-null 5-null null-30",
  outer: "1-10 2-10 3-20 4-null 5-null null-30",
};

for (const [type, pairs] of Object.entries(PAIRS)) {
  testBoth(`a join of type ${type} keeps the rows that it should`, async (db) => {
    const data = { joins: shelves({ type }), columns: ["items.id", "shelves.id AS shelf"] };
    const rows = await output([db.block("getall", "items", data)]);
    assert.equal(rows.map(({ id, shelf }) => `${id}-${shelf}`).join(" "), pairs);
  });
}

const ORDERS = {
  "without a sort, rows come by primary key": [{}, [1, 2, 3, 4, 5]],
  "nulls come last going up, and the key breaks ties": [{ sort: [asc("stock")] }, [3, 1, 2, 4, 5]],
  "nulls come first going down": [{ sort: [desc("price")] }, [5, 4, 2, 1, 3]],
  "a second sort breaks ties": [{ sort: [asc("stock"), desc("price")] }, [3, 1, 4, 2, 5]],
  "a lone sort needs no list": [{ sort: desc("id") }, [5, 4, 3, 2, 1]],
  "a sort's column may be computed": [{ sort: [desc(js("'id'"))] }, [5, 4, 3, 2, 1]],
  "an undefined sort is skipped": [{ sort: [asc(js("undefined")), desc("id")] }, [5, 4, 3, 2, 1]],
  "a JSON path sorts numbers as numbers": [
    { sort: [desc("meta.size")], conditions: [where("id", "lt", 4)] },
    [3, 2, 1],
  ],
  "a joined column sorts": [
    { joins: shelves(), columns: ["items.id"], sort: [asc("shelves.name")] },
    [3, 1, 2],
  ],
  "a renamed column sorts by its new name": [
    { columns: ["id", "price AS cost"], sort: [asc("cost")] },
    [3, 1, 2, 4, 5],
  ],
};

for (const [name, [data, ids]] of Object.entries(ORDERS)) {
  testBoth(name, async (db) => {
    assert.deepEqual(idsOf(await output([db.block("getall", "items", data)])), ids);
  });
}

await onBoth((db) =>
  db.sql(
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, note TEXT)",
    "INSERT INTO orders VALUES (1, 'gift'), (2, 'empty')",
    "CREATE TABLE lines (id INTEGER PRIMARY KEY, order_id INTEGER, note TEXT, paid BOOLEAN)",
    "INSERT INTO lines VALUES (70, 1, 'wrap it', TRUE)",
  ),
);

const lines = (fields) => {
  const on = [equal("orders.id", `${fields?.alias ?? "lines"}.order_id`)];
  return { table: "lines", on, ...fields };
};
const ORDER = { id: 1, note: "gift", order_id: 1, paid: true };
const WITH_LINE = { ...ORDER, "lines.id": 70, "lines.note": "wrap it" };

// The data of a read of orders, and its first row.
const CLASHES = {
  "with no columns": [{ joins: [lines()] }, WITH_LINE],
  "with *": [{ joins: [lines()], columns: ["*"] }, WITH_LINE],
  "with each table's *": [{ joins: [lines()], columns: ["lines.*", "orders.*"] }, WITH_LINE],
  "under an alias": [
    { joins: [lines({ alias: "l" })] },
    { ...ORDER, "l.id": 70, "l.note": "wrap it" },
  ],
  "in a left join with no match": [
    { joins: [lines({ type: "left" })], sort: [desc("orders.id")] },
    { id: 2, note: "empty", order_id: null, paid: null, "lines.id": null, "lines.note": null },
  ],
  "in a join of a table to itself": [
    { joins: [{ table: "orders", alias: "next", on: [relate("next.id", "gt", "orders.id")] }] },
    { id: 1, note: "gift", "next.id": 2, "next.note": "empty" },
  ],
};

for (const [name, [data, row]] of Object.entries(CLASHES)) {
  testBoth(`the main table keeps its columns' names ${name}`, async (db) => {
    const read = (type, more) => output([db.block(type, "orders", { ...data, ...more })]);
    assert.deepEqual(await read("getsingle"), row);
    assert.deepEqual((await read("getall"))[0], row);
    assert.deepEqual((await read("getall", { paging: "cursor" })).rows[0], row);
    if (data.sort) return; // db_exists takes no sort, so it may give any row
    const exists = db.block("exists", "orders", data, { success: [respond()] });
    assertReply(await run([exists]), 200, row);
  });
}

testBoth("two joined tables lose no column to each other", async (db) => {
  const joins = [lines(), lines({ alias: "again" })];
  const row = await output([db.block("getsingle", "orders", { joins })]);
  assert.deepEqual([row.id, row["lines.id"], row["again.id"]], [1, 70, 70]);
  assert.equal(Object.keys(row).length, 10);
});

testBoth("two listed columns of one name are an error that names it", async (db) => {
  for (const columns of [
    ["orders.note", "lines.note"],
    ["orders.note", "lines.paid AS note"],
  ]) {
    const read = db.block("getall", "orders", { joins: [lines()], columns });
    const said = await run([read, respond()]).then(
      ({ body, error }) => (error ? causeOf(error) : assert.fail(JSON.stringify(body))),
      (refusal) => refusal.message,
    );
    assertMentions(said, "note");
  }
});

testBoth("dbQuery fails on two columns of one name, unless they agree", async (db) => {
  const from = "FROM orders JOIN lines ON order_id = orders.id";
  await assert.rejects(db.sql(`SELECT orders.note, lines.note ${from}`), /note/);
  await assert.rejects(db.sql(`SELECT * ${from}`), /\bid\b/);

  assert.deepEqual(await db.sql(`SELECT orders.id, order_id AS id ${from}`), [{ id: 1 }]);
});

testBoth("a joined column is compared as its type", async (db) => {
  const count = (condition) =>
    output([db.block("count", "orders", { joins: [lines()], conditions: [condition] })]);
  assert.equal(await count(where("lines.paid", "eq", "true")), 1);
  assert.equal(await count(where("lines.id", "gt", 69.5)), 1);
});

testBoth("strict fails on several matches", async (db) => {
  const error = await failure([db.block("getsingle", "items", { strict: true })]);
  assertMentions(causeOf(error), /more than one|several/);
});

testBoth("a blank sort fails", async (db) => {
  const error = await failure([db.block("getall", "items", { sort: [asc(js("' '"))] })]);
  assertMentions(causeOf(error), "sort");
});

testBoth(
  "db_exists gives the row on success and its input on failure, and saves either",
  async (db) => {
    const report = returns("{ input, saved: outputs.item }");
    const data = { ...byId(js("input.id")), columns: ["name"] };
    const branches = { success: [report, respond()], failure: [report, respond("404")] };
    const chain = [savedAs("item", db.block("exists", "items", data, branches))];
    const row = { name: "Apple" };
    assertReply(await run(chain, { body: { id: 1 } }), 200, { input: row, saved: row });
    assertReply(await run(chain, { body: { id: 9 } }), 404, { input: { id: 9 }, saved: null });
  },
);

testBoth("a new route is wired to db_exists in one edit", async (db) => {
  await db.sql("CREATE TABLE users (id INTEGER PRIMARY KEY)");
  const ops = [
    UNWIRE,
    add(
      "find",
      "db_exists",
      { connection: db.id, tableName: "users", conditions: [] },
      "entrypoint_1",
    ),
    {
      ...add("gone", "response", { httpCode: "404" }),
      connect_from: { from: "find", handle: "failure" },
    },
    connect("find", "response_1", "success"),
  ];
  const route = await createRoute(easel, { ops });
  assert.deepEqual(route.issues, []);
  assert.equal((await easel.call("call_route", { routeId: route.id })).status, 404);
  await db.sql("INSERT INTO users VALUES (1)");
  assertReply(await easel.call("call_route", { routeId: route.id }), 200, { id: 1 });
});

testBoth("the connection and the table may be computed", async (db) => {
  const count = db.block("count", js("input.table"), { connection: js("input.connection") });
  assert.equal(await output([count], { body: { table: "shelves", connection: db.connection } }), 3);
});

testBoth("a custom block takes its connection and values as parameters", async (db) => {
  const count = db.block("count", "items", { connection: "param:store", ...byId("param:id") });
  const inputParams = [
    { type: "integration_selector", name: "store", label: "Store", group: "database" },
    { type: "text_input", name: "id", label: "Id" },
  ];
  const { type } = await customBlockOf(easel, [count], { inputParams });
  assert.equal(await output([block(type, { store: db.id, id: "2" })]), 1);
});

testBoth("a view reads like a table", async (db) => {
  await db.sql("CREATE VIEW cheap AS SELECT id, price, active FROM items WHERE price < 5");
  const rows = await output([db.block("getall", "cheap")]);
  assert.deepEqual(rows, [{ id: 3, price: "2.50", active: false }]);
});

testBoth("a table's name may carry its schema", async (db) => {
  const name = `${db.variant === "SQLite" ? "main" : "public"}.items`;
  assert.deepEqual(idsOf(await output([db.block("getall", name, { limit: 2 })])), [1, 2]);
});
