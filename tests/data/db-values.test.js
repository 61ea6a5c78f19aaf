import assert from "node:assert/strict";

import { assertMentions } from "../support/canvas-ops.js";
import { respond, returns, routeOf } from "../support/chains.js";
import { causeOf, computed, desc, given, js, startDatabases, where } from "../support/databases.js";
import { script } from "../support/index.js";
import { uniqueName } from "../support/names.js";

const zones = { timezone: "Asia/Tokyo", env: { TZ: "America/Los_Angeles" } };
const { easel, testBoth, testPostgres, run, output, failure } = await startDatabases(zones);

// Writes `input.v` with its type, as a script sees it.
const SHOW = script(`
  const { v } = input;
  if (v instanceof Date) return "Date " + v.toISOString();
  if (v instanceof Uint8Array) return "bytes " + Buffer.from(v).toString("hex");
  return typeof v === "bigint" ? v + "n" : JSON.stringify(v);
`);

// The column's type, the value written as code, and what reading it shows, if that differs.
const VALUES = [
  ["INTEGER", "0"],
  ["INTEGER", "'-42'", "-42"],
  ["INTEGER", "null"],
  ["BIGINT", "9007199254740991"],
  ["BIGINT", "9007199254740993n"],
  ["BIGINT", "-9223372036854775808n"],
  ["BIGINT", "'9007199254740993'", "9007199254740993n"],
  ["DOUBLE PRECISION", "0.1 + 0.2", "0.30000000000000004"],
  ["DOUBLE PRECISION", "1e+300"],
  ["DOUBLE PRECISION", "3"],
  ["NUMERIC", '"1234567890123456789"'],
  ["NUMERIC(10,2)", '"19.90"'],
  ["NUMERIC(10,2)", "20", '"20.00"'],
  ["NUMERIC(10,2)", "1.005", '"1.01"'],
  ["NUMERIC(15,2)", '"1234567890123.91"'],
  ["NUMERIC(20,2)", '"123456789012345678.00"'],
  ["BOOLEAN", "true"],
  ["BOOLEAN", "false"],
  ["BOOLEAN", "'false'", "false"],
  ["TEXT", '""'],
  ["TEXT", '"007"'],
  ["TEXT", "7", '"7"'],
  ["TEXT", "true", '"true"'],
  ["TEXT", String.raw`"Zoë 漢字 🎨 \\ \" ' \r\n\t"`],
  ["TEXT", '"[1,2]"'],
  ["TEXT", '"2024-01-01T00:00:00.000Z"'],
  ["TEXT", "new Date(0)", '"1970-01-01T00:00:00.000Z"'],
  ["UUID", '"12345678-1234-4234-8234-123456789012"'],
  ["DATE", '"2024-03-10"'],
  ["TIMESTAMP", '"2024-03-10 02:30:00"'],
  ["TIMESTAMP", '"infinity"'],
  ["TIMESTAMPTZ", '"infinity"'],
  ["TIMESTAMPTZ", "new Date('2024-03-10T10:30:00.123Z')", "Date 2024-03-10T10:30:00.123Z"],
  ["TIMESTAMPTZ", "'2024-03-10T09:00:00+05:30'", "Date 2024-03-10T03:30:00.000Z"],
  ["TIMESTAMPTZ", "new Date('1850-01-01T00:00:00Z')", "Date 1850-01-01T00:00:00.000Z"],
  ["BLOB", "Buffer.from([0, 255, 92, 39])", "bytes 00ff5c27"],
  ["BLOB", "new Uint8Array(0)", "bytes "],
  ["JSONB", "[1,2]"],
  ["JSONB", "[]"],
  ["JSONB", '{"a":{"b":[null,"é",false]}}'],
  ["JSONB", '"plain text"'],
  ["JSONB", "5"],
  ["JSONB", "false"],
  ["JSON", '{"z":1,"a":2}'],
  ["TEXT[]", "[]"],
  ["TEXT[]", String.raw`["a, b","","NULL",null,"{\"\\}"]`],
  ["INTEGER[]", "[[1,2],[3,4]]"],
  ["JSONB[]", '[{"a":1}]'],
  ["JSONB[]", '[[1],"x"]'],
];

for (const [type, code, shown = code] of VALUES) {
  testBoth(`${type} keeps ${code} when it is written, read and copied`, async (db) => {
    const table = await db.table(`id INTEGER PRIMARY KEY, v ${type}`);
    const insert = db.block("insert", table, computed(`{ id: 1, v: ${code} }`));
    assert.equal(await output([insert, SHOW]), shown);

    const read = (id) => db.block("getsingle", table, { conditions: [where("id", "eq", id)] });
    const copy = db.block("insert", table, given({ id: 2, v: js("input.v") }));
    assert.equal(await output([read(1), copy, read(2), SHOW]), shown);
  });
}

testBoth("a decimal of 20 digits is kept or refused, and never rounded", async (db) => {
  const v = "123456789012345678.91";
  const table = await db.table("v NUMERIC(20,2)");
  const insert = db.block("insert", table, given({ v }));
  if (db.variant === "SQLite") {
    assertMentions(causeOf(await failure([insert])), v, "15 digits");
    assert.deepEqual(await db.values(table, "v"), []);
  } else {
    await output([
      insert,
      db.block("getsingle", table),
      db.block("insert", table, { useParam: true }),
    ]);
    assert.deepEqual(await db.values(table, "v"), [v, v]);
  }
});

testBoth("writing the same values again changes no row, whatever their types", async (db) => {
  const table = await db.table(
    "id INTEGER PRIMARY KEY, a JSON, b JSONB, c TEXT[], d NUMERIC(10,2), e TIMESTAMPTZ, f BOOLEAN, g BLOB",
  );
  const row = computed(
    "{ id: 1, a: {x: 1}, b: [1], c: ['x'], d: 19.9, e: new Date(0), f: true, g: Buffer.from('x') }",
  );
  const chain = [
    db.block("insert", table, row),
    db.block("update", table, { ...row, allRows: true }),
  ];
  assert.equal((await output(chain)).count, 0);
});

testBoth("a counter on a decimal stays exact", async (db) => {
  const table = await db.table("id INTEGER PRIMARY KEY, v NUMERIC(10,2)", "VALUES (1, 0.10)");
  const add = db.block("update", table, {
    ...given({ v: { op: "inc", value: 0.2 } }),
    allRows: true,
  });
  const count = db.block("count", table, { conditions: [where("v", "eq", "0.30")] });
  assert.equal(await output([add, count]), 1);
});

testBoth("a default of the current time is a Date that compares as one", async (db) => {
  const table = await db.table("id INTEGER, v TIMESTAMPTZ DEFAULT CURRENT_TIMESTAMP");
  const conditions = [
    where("v", "between", js("[new Date(+input.v - 1000), new Date(+input.v + 1000)]")),
  ];
  const chain = [
    db.block("insert", table, given({ id: 1 })),
    db.block("count", table, { conditions }),
  ];
  assert.equal(await output(chain), 1);
});

testBoth("a big integer keeps its digits from the request to the reply", async (db) => {
  const table = await db.table("id BIGINT PRIMARY KEY, meta JSONB");
  const chain = [db.block("insert", table, { useParam: true }), respond()];
  const { path } = await routeOf(easel, chain, { method: "POST" });
  const body = '{"id":9007199254740993,"meta":[9007199254740995]}';
  const headers = { "content-type": "application/json" };
  assert.equal(await (await easel.fetchDev(path, { method: "POST", headers, body })).text(), body);
});

testBoth("a value of 5 MB goes in and out", async (db) => {
  const table = await db.table("v TEXT");
  const insert = db.block("insert", table, computed("{ v: 'é'.repeat(2.5e6) }"));
  const check = returns("input.v === 'é'.repeat(2.5e6)");
  assert.equal(await output([insert, db.block("getsingle", table), check]), true);
});

testBoth(
  "names with spaces, capitals, keywords and quotes work, and keep their case",
  async (db) => {
    await db.sql(`CREATE TABLE "Order Items" (
    "Unit Price" INTEGER, "userId" INTEGER PRIMARY KEY, "order" TEXT, "名前 ""a""" TEXT, "No." TEXT)`);
    const rows = [1, 2, 3].map((n) => ({
      "Unit Price": n * 10,
      userId: n,
      order: `o${n}`,
      '名前 "a"': "x",
      "No.": "y",
    }));
    const conditions = [
      where("Unit Price", "gt", 10),
      where("order", "neq", ""),
      where("No.", "eq", "y"),
    ];
    const on = (type, data) => output([db.block(type, "Order Items", data)]);

    assert.deepEqual(await on("insertbulk", given(rows)), rows);
    assert.deepEqual(await on("getall", { conditions, sort: [desc("Unit Price")] }), [
      rows[2],
      rows[1],
    ]);
    const columns = ["Unit Price", "Order Items.userId AS User Id"];
    const first = await on("getsingle", { columns, sort: [desc("order")] });
    assert.deepEqual(first, { "Unit Price": 30, "User Id": 3 });
    assert.equal((await on("update", { conditions, ...given({ order: "z" }) })).count, 2);
    assert.equal((await on("delete", { conditions })).count, 2);
  },
);

for (const [type, value] of [
  ["BOOLEAN", "perhaps"],
  ["NUMERIC(10,2)", "1,50"],
  ["TIMESTAMPTZ", "soon"],
]) {
  testBoth(`${type} refuses ${value}`, async (db) => {
    const table = await db.table(`v ${type}`);
    assertMentions(causeOf(await failure([db.block("insert", table, given({ v: value }))])), value);
    assert.deepEqual(await db.values(table, "v"), []);
  });
}

testPostgres("what PostgreSQL holds is what was sent, as another client sees it", async (db) => {
  const table = await db.table("a numeric, b date, c timestamp, d timestamptz, e jsonb, f text[]");
  const read = db.native(`return (await dbQuery(\`SELECT 1234567890123456789::numeric AS a,
    date '2024-03-10' AS b, timestamp '2024-03-10 02:30' AS c, timestamptz '2024-03-10 02:30Z' AS d,
    '[1,2]'::jsonb AS e, '{}'::text[] AS f\`))[0]`);
  await output([read, db.block("insert", table, { useParam: true })]);
  assert.equal(
    await db.development.sql(`SELECT *, jsonb_typeof(e) FROM ${table}`),
    "1234567890123456789|2024-03-10|2024-03-10 02:30:00|2024-03-10 11:30:00+09|[1, 2]|{}|array",
  );
});

testPostgres("a PostgreSQL enum filters, sorts and updates", async (db) => {
  await db.sql("CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad')");
  const table = await db.table("id INTEGER PRIMARY KEY, v mood", "VALUES (1, 'glad'), (2, 'sad')");
  const update = db.block("update", table, {
    ...given({ v: "fine" }),
    conditions: [where("v", "in", ["sad"])],
  });
  const rows = await output([update, db.block("getall", table, { sort: [desc("v")] })]);
  assert.deepEqual(rows, [
    { id: 1, v: "glad" },
    { id: 2, v: "fine" },
  ]);
});

testPostgres("a PostgreSQL database's own date style changes nothing", async (first) => {
  const db = await first.another();
  await db.development.sql(`ALTER DATABASE ${db.development.name} SET datestyle = 'German';
                            ALTER DATABASE ${db.development.name} SET bytea_output = 'escape'`);
  const [row] = await db.sql(
    "SELECT date '2024-03-10' AS day, timestamptz '2024-03-10 02:30Z' AS at, 'ab'::bytea AS bytes",
  );
  assert.deepEqual(row, {
    day: "2024-03-10",
    at: "2024-03-10T02:30:00.000Z",
    bytes: { type: "Buffer", data: [97, 98] },
  });
});

// What must be made first, an array as SQL, and the list that a script gets.
const ARRAYS = {
  enums: [
    "CREATE TYPE role AS ENUM ('admin', 'billing_admin', 'viewer', 'a, \"b\"')",
    `'{billing_admin,viewer,"a, \\"b\\"",NULL}'::role[]`,
    ["billing_admin", "viewer", 'a, "b"', null],
  ],
  "a domain's values": ["CREATE DOMAIN age AS integer", "'{9,10}'::age[]", [9, 10]],
  "a domain's own": ["CREATE DOMAIN tags AS text[]", "'{a,b}'::tags", ["a", "b"]],
  "a domain of arrays": [
    "CREATE DOMAIN flags AS boolean[]",
    "ARRAY['{t}'::flags, '{f,t}'::flags]",
    [[true], [false, true]],
  ],
  ranges: [undefined, "ARRAY[int4range(1, 5), 'empty']", ["[1,5)", "empty"]],
  points: [undefined, "ARRAY[point(1, 2)]", ["(1,2)"]],
  "boxes, which a semicolon separates": [
    undefined,
    "ARRAY[box '(1,1),(0,0)', box '(3,3),(2,2)']",
    ["(1,1),(0,0)", "(3,3),(2,2)"],
  ],
  bits: [undefined, "ARRAY[B'01', B'10']", ["01", "10"]],
  "hardware addresses": [undefined, "ARRAY[macaddr '08:00:2b:01:02:03']", ["08:00:2b:01:02:03"]],
};

for (const [name, [setup, sql, list]] of Object.entries(ARRAYS)) {
  testPostgres(`an array of ${name} is a list, and can be written back`, async (db) => {
    await db.sql("SELECT 1"); // the connection is older than the type
    const table = uniqueName("arrays");
    await db.development.sql(`${setup ?? ""}; CREATE TABLE ${table} AS SELECT ${sql} AS v`);
    const read = db.block("getsingle", table);
    assert.deepEqual(await output([read]), { v: list });
    assert.deepEqual(await db.sql(`SELECT ${sql} AS v`), [{ v: list }]);

    assert.deepEqual(await output([read, db.block("insert", table, { useParam: true })]), {
      v: list,
    });
    const copies = `SELECT count(*), count(DISTINCT v::text) FROM ${table}`;
    assert.equal(await db.development.sql(copies), "2|1");
  });
}

testPostgres("a list of enums includes only its own members, also in a transaction", async (db) => {
  const code = `
    await dbQuery("CREATE TYPE duty AS ENUM ('admin', 'billing_admin', 'viewer')");
    const [{ duties }] = await dbQuery("SELECT '{billing_admin,viewer}'::duty[] AS duties");
    return [duties.includes("admin"), duties.includes("viewer")];`;
  const transaction = db.transaction({ executor: [db.native(code)], success: [respond()] });
  assert.deepEqual((await run([transaction])).body, [false, true]);
});

const BYTES = "[Buffer.from([1, 2]), null, new Uint8Array([255, 0, 92, 34]), Buffer.alloc(0)]";

testPostgres("a list of Buffers is stored as those bytes", async (db) => {
  const table = await db.table("id INTEGER PRIMARY KEY, v BYTEA[]", "VALUES (1, NULL)");
  await output([
    db.block("update", table, { ...computed(`{ v: ${BYTES} }`), allRows: true }),
    db.block("insert", table, computed(`{ id: 2, v: ${BYTES} }`)),
    db.block("insertbulk", table, computed(`[{ id: 3, v: ${BYTES} }]`)),
    db.native(`await dbQuery("INSERT INTO ${table} VALUES (4, $1)", [${BYTES}])`),
  ]);
  const expected = String.raw`ARRAY['\x0102', NULL, '\xff005c22', '']::bytea[]`;
  assert.equal(
    await db.development.sql(`SELECT count(*) FROM ${table} WHERE v = ${expected}`),
    "4",
  );
});

testBoth("a list of Buffers comes back as Buffers", async (db) => {
  const table = await db.table("v BYTEA[]");
  const insert = db.block("insert", table, computed(`{ v: ${BYTES} }`));
  const inHex = returns("input.v.map((bytes) => bytes && bytes.toString('hex'))");
  const read = await output([insert, db.block("getsingle", table), inHex]);
  assert.deepEqual(read, ["0102", null, "ff005c22", ""]);
});

testBoth("in takes a list of Buffers", async (db) => {
  const table = await db.table("v BLOB");
  const rows = computed("[{ v: Buffer.from([255, 0]) }, { v: Buffer.from([1]) }]");
  const conditions = [where("v", "in", js("[Buffer.from([255, 0]), Buffer.from([2])]"))];
  const chain = [db.block("insertbulk", table, rows), db.block("count", table, { conditions })];
  assert.equal(await output(chain), 1);
});
