import assert from "node:assert/strict";

import { assertMentions } from "../support/canvas-ops.js";
import { respond, returns, routeOf } from "../support/chains.js";
import {
  asc,
  causeOf,
  column,
  desc,
  idsOf,
  js,
  or,
  startDatabases,
  testOn,
  where,
} from "../support/databases.js";
import { publish } from "../support/index.js";

const { easel, main, pg, testBoth, onBoth, output, failure } = await startDatabases();

await onBoth((db) =>
  db.sql(
    "CREATE TABLE numbers (id INTEGER PRIMARY KEY)",
    `WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 1200)
     INSERT INTO numbers SELECT n FROM counted`,
    `CREATE TABLE posts (
       id INTEGER PRIMARY KEY, score INTEGER, title TEXT, price NUMERIC(10,2), at TIMESTAMPTZ,
       pinned BOOLEAN, big BIGINT, ratio DOUBLE PRECISION, meta JSONB
     )`,
    `INSERT INTO posts VALUES
       (6, NULL, 'é', 9.90, '2024-01-01T00:00:00.001Z', TRUE, 9007199254740993, 0.1, '{"n": 10}'),
       (1, 5, 'b', 10.00, NULL, FALSE, 9007199254740992, 0.30000000000000004, '{"n": 9}'),
       (2, NULL, NULL, 9.90, '2024-01-01T00:00:00.002Z', NULL, 9007199254740994, 0.3, '{}'),
       (3, 5, '', NULL, '2024-01-01T00:00:00.001Z', TRUE, NULL, NULL, '{"n": 9}'),
       (4, 10, '"a''', 100.00, '2023-01-01T00:00:00.000Z', FALSE, -1, 0.1, NULL),
       (5, 5, NULL, 2.50, NULL, TRUE, 9007199254740993, 1e300, '{"n": 100}'),
       (7, NULL, 'b', 2.50, '2025-01-01T00:00:00.000Z', NULL, 0, -2.5, '{"n": null}')`,
  ),
);

// The paging fields, then the first id and the number of rows.
const SLICES = {
  "without a limit, all rows come": [{}, 1, 1200],
  "an offset alone gives all the rest": [{ offset: 50 }, 51, 1150],
  "limit and offset cut a page": [{ limit: 3, offset: 10 }, 11, 3],
  "limit and offset take numeric text": [{ limit: "3", offset: js("'10'") }, 11, 3],
  "a limit may pass 1,000": [{ limit: 1100 }, 1, 1100],
  "a limit of -1 is none": [{ limit: -1, offset: 50 }, 51, 1150],
  "a limit of null is none": [{ limit: null }, 1, 1200],
  "empty text is the default": [{ limit: js("''"), offset: js("''") }, 1, 1200],
  "undefined is the default": [{ limit: js("undefined"), offset: js("undefined") }, 1, 1200],
  "an offset of null is 0": [{ limit: 2, offset: js("null") }, 1, 2],
  "an offset past the end gives nothing": [{ offset: 5000 }, undefined, 0],
};

for (const [name, [data, first, length]] of Object.entries(SLICES)) {
  testBoth(name, async (db) => {
    // call_route would cut a body of so many rows.
    const summary = returns("{ first: input[0]?.id, length: input.length }");
    const page = await output([db.block("getall", "numbers", data), summary]);
    assert.deepEqual([page.first, page.length], [first, length]);
  });
}

testBoth(
  "without a limit, a cursor's page has 1,000 rows and says that more follow",
  async (db) => {
    const page = (after) => db.block("getall", "numbers", { paging: "cursor", after });
    const first = returns("(sizes = [input.rows.length], input)");
    const second = returns("[...sizes, input.rows.length, input.nextCursor]");
    const chain = [page(), first, page(js("input.nextCursor")), second];
    assert.deepEqual(await output(chain), [1000, 200, null]);
  },
);

testOn([main, pg], "rows beyond the limit on a result fail by its name", async (db) => {
  // The first 1,000 rows fit.
  const text = db.variant === "SQLite" ? "hex(zeroblob(60000))" : "repeat('0', 120000)";
  await db.sql(`CREATE VIEW heavy AS SELECT id, ${text} AS text FROM numbers`);
  const error = await failure([db.block("getall", "heavy"), returns("input.length"), respond()]);
  assertMentions(causeOf(error), "query_result_bytes_max");
});

for (const [field, values] of Object.entries({
  limit: [0, -2, 1.5, "ten", true],
  offset: [-1, "1; --"],
})) {
  testBoth(`a bad ${field} fails and is named`, async (db) => {
    const read = db.block("getall", "numbers", { [field]: js("input.value") });
    for (const value of values) {
      assertMentions(causeOf(await failure([read], { body: { value } })), field);
    }
  });
}

/** Makes a route that pages by cursor, and returns a function from a cursor to its call. */
async function pager(db, table, data) {
  const read = db.block("getall", table, {
    paging: "cursor",
    limit: 2,
    after: js("input.after"),
    ...data,
  });
  const { id } = await routeOf(easel, [read, respond()], { method: "POST" });
  return (after) => easel.call("call_route", { routeId: id, body: JSON.stringify({ after }) });
}

async function allPages(page) {
  const pages = [];
  let after;
  do {
    const { body, error } = await page(after);
    assert.equal(error, undefined);
    pages.push(body.rows);
    assert.ok(pages.length <= 10, "The pages never end.");
    after = body.nextCursor;
  } while (after !== null);
  return pages;
}

const WALKS = {
  "the primary key": [[], [1, 2, 3, 4, 5, 6, 7]],
  "ties and nulls, going up": [[asc("score")], [1, 3, 5, 4, 2, 6, 7]],
  "ties and nulls, going down": [
    [desc("score"), asc("id")],
    [2, 6, 7, 4, 1, 3, 5],
  ],
  "two columns in opposite directions": [
    [asc("score"), desc("title")],
    [5, 1, 3, 4, 2, 6, 7],
  ],
  "text with quotes and accents": [[asc("title")], [3, 4, 1, 7, 6, 2, 5]],
  decimals: [[asc("price")], [5, 7, 2, 6, 1, 4, 3]],
  instants: [[asc("at")], [4, 3, 6, 2, 7, 1, 5]],
  booleans: [[asc("pinned")], [1, 4, 3, 5, 6, 2, 7]],
  "integers beyond 2^53": [[asc("big")], [4, 7, 1, 5, 6, 2, 3]],
  "fractions that nearly tie": [[asc("ratio")], [7, 4, 6, 2, 1, 5, 3]],
  "a JSON path": [[asc("meta.n")], [1, 3, 6, 5, 2, 4, 7]],
};

for (const [name, [sort, ids]] of Object.entries(WALKS)) {
  testBoth(`a cursor gives each row once when sorted by ${name}`, async (db) => {
    const pages = await allPages(await pager(db, "posts", { sort, limit: 1, columns: ["id"] }));
    assert.deepEqual(
      pages,
      ids.map((id) => [{ id }]),
    );
  });
}

testBoth(
  "a cursor keeps to the conditions, ignores the offset, and ends on a full page",
  async (db) => {
    const conditions = [where("id", "lt", 3), or(where("id", "gt", 5))];
    const pages = await allPages(await pager(db, "posts", { conditions, offset: 1 }));
    assert.deepEqual(pages.map(idsOf), [
      [1, 2],
      [6, 7],
    ]);
  },
);

testBoth("a cursor pages through a join", async (db) => {
  const on = [{ attribute: column("posts.score"), operator: "eq", value: column("numbers.id") }];
  const data = {
    joins: [{ table: "numbers", on }],
    columns: ["posts.id"],
    sort: [asc("numbers.id")],
  };
  assert.deepEqual((await allPages(await pager(db, "posts", data))).map(idsOf), [
    [1, 3],
    [5, 4],
  ]);
});

testBoth("nothing to page gives no rows and no cursor", async (db) => {
  const page = await pager(db, "posts", { conditions: [where("id", "eq", 0)] });
  for (const start of [undefined, null, ""]) {
    assert.deepEqual((await page(start)).body, { rows: [], nextCursor: null });
  }
});

testBoth("a cursor fits in a URL, and holds its place while rows come and go", async (db) => {
  const table = await db.table("id INTEGER PRIMARY KEY", "VALUES (10), (20), (30), (40)");
  const page = await pager(db, table);
  const { nextCursor } = (await page()).body;
  assert.equal(encodeURIComponent(nextCursor), nextCursor);
  await db.sql(`DELETE FROM ${table} WHERE id <= 20`, `INSERT INTO ${table} VALUES (5), (25)`);
  assert.deepEqual(idsOf((await page(nextCursor)).body.rows), [25, 30]);
});

testBoth("a key of two columns breaks ties", async (db) => {
  const table = await db.table(
    "id INTEGER, n INTEGER, PRIMARY KEY (n, id)",
    "VALUES (1, 2), (3, 1), (2, 1)",
  );
  assert.deepEqual(
    (await allPages(await pager(db, table, { limit: 1 }))).flatMap(idsOf),
    [2, 3, 1],
  );
});

testBoth("without a primary key, a cursor needs keys", async (db) => {
  const table = await db.table("id INTEGER", "VALUES (3), (1), (2)");
  assertMentions(causeOf((await (await pager(db, table))()).error), "primary key", "keys");
  const pages = await allPages(await pager(db, table, { keys: ["id"] }));
  assert.deepEqual(pages.map(idsOf), [[1, 2], [3]]);
});

function assertBadCursor({ status, body }) {
  assert.equal(status, 400);
  assertMentions(JSON.stringify(body), /cursor/i);
}

testBoth("a cursor that is malformed, cut short or from another sort answers 400", async (db) => {
  const up = await pager(db, "posts", { sort: [asc("score")] });
  const down = await pager(db, "posts", { sort: [desc("score")] });
  const { nextCursor } = (await up()).body;
  for (const after of ["nonsense", 2, nextCursor.slice(0, -5), nextCursor]) {
    assertBadCursor(await down(after));
  }
});

testBoth("a cursor from another table, or one that is no text, answers 400", async (db) => {
  const { nextCursor } = (await (await pager(db, "numbers"))()).body;
  const page = await pager(db, "posts");
  for (const after of [nextCursor, "%00\0é", { id: 1 }, [1], true]) {
    assertBadCursor(await page(after));
  }
});

testBoth("a cursor whose values were changed never answers 500", async (db) => {
  const page = await pager(db, "posts", { sort: [asc("at")] });
  const decoded = Buffer.from((await page()).body.nextCursor, "base64url").toString();
  for (const changed of [
    decoded.replace("2024", "soon"),
    decoded.replace("2024", "\\u0000"),
    decoded.replace(/,[^,]*$/, ',"x"]'),
    decoded.replace(/,[^,]*$/, "]"),
  ]) {
    assert.notEqual(changed, decoded);
    const { status, error } = await page(Buffer.from(changed).toString("base64url"));
    assert.ok([200, 400].includes(status), `${changed}: ${JSON.stringify(error)}`);
  }
});

testBoth("the public is told that its cursor is bad", async (db) => {
  await db.migrate("CREATE TABLE feed (id INTEGER PRIMARY KEY)");
  const after = js("getQueryParam('after')");
  const route = await routeOf(easel, [
    db.block("getall", "feed", { paging: "cursor", after }),
    respond(),
  ]);
  await publish(easel, route);
  const reply = await easel.fetch(`${route.path}?after=nonsense`);
  assertBadCursor({ status: reply.status, body: await reply.json() });
});
