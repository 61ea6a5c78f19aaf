import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, routeOf } from "../support/chains.js";
import { causeOf, given, js, startDatabases, where } from "../support/databases.js";
import { eventually, publish, script } from "../support/index.js";
import { startHold } from "../support/live-routes.js";

const { easel, postgres, pg, testBoth, onBoth, failure } = await startDatabases({ workers: 2 });

await onBoth((db) =>
  db.migrate(`
    CREATE TABLE products (id INTEGER PRIMARY KEY, stock INTEGER NOT NULL);
    CREATE TABLE orders (product INTEGER NOT NULL, buyer INTEGER NOT NULL);
    INSERT INTO products VALUES (1, 1), (2, 1), (3, 0);
  `),
);

async function live(chain) {
  const route = await routeOf(easel, chain, { method: "POST" });
  await publish(easel, route);
  return async (json = {}) => {
    const reply = await easel.fetch(route.path, { json });
    return { status: reply.status, body: await reply.json() };
  };
}

const ask = async (db, sql) =>
  (await (await live([db.native(`return dbQuery("${sql}")`), respond()]))()).body;
const product = (id) => where("id", "eq", id);
const order = (db, id) =>
  db.block("insert", "orders", given({ product: id, buyer: js("getRequestBody().buyer") }));
const onlyIf = (expression, success) =>
  block(
    "if",
    { conditions: [{ lhs: js(expression), operator: "gt", rhs: 0 }] },
    { success, failure: [block("db_rollback")] },
  );

// Each gives the transaction's chain and its settings.
const WAYS_TO_SELL = {
  "a guarded counter": (db, id) => [
    [
      order(db, id),
      db.block("update", "products", {
        ...given({ stock: { op: "dec", value: 1 } }),
        conditions: [product(id), where("stock", "gt", 0)],
      }),
      onlyIf("input.count", [script("return 'sold'")]),
    ],
  ],
  "a serializable read and write": (db, id) => [
    [
      db.block("getsingle", "products", { conditions: [product(id)] }),
      onlyIf("input.stock", [
        db.block("update", "products", {
          ...given({ stock: js("input.stock - 1") }),
          conditions: [product(id)],
        }),
        order(db, id),
      ]),
    ],
    { isolation: "serializable", retries: 5 },
  ],
};

for (const [index, [name, way]] of Object.entries(WAYS_TO_SELL).entries()) {
  testBoth(`50 orders at once for the last item sell one, by ${name}`, async (db) => {
    const id = index + 1;
    const [executor, settings] = way(db, id);
    const buy = await live([db.transaction({ executor, success: [respond("201")] }, settings)]);
    const replies = await Promise.all(Array.from({ length: 50 }, (_, buyer) => buy({ buyer })));

    const statuses = replies.map(({ status }) => status);
    assert.deepEqual([...statuses].sort(), [201, ...Array(49).fill(409)]);
    const sold = await ask(
      db,
      `SELECT buyer, stock FROM orders JOIN products ON id = product WHERE id = ${id}`,
    );
    assert.deepEqual(sold, [{ buyer: statuses.indexOf(201), stock: 0 }]);
  });
}

testBoth("plain writes from two workers all land, and survive a crash", async (db) => {
  const restock = await live([
    db.block("update", "products", {
      ...given({ stock: { op: "inc", value: 1 } }),
      conditions: [product(3)],
    }),
    respond(),
  ]);
  const replies = await Promise.all(Array.from({ length: 60 }, () => restock()));
  assert.deepEqual(new Set(replies.map(({ status }) => status)), new Set([200]));
  await easel.kill();
  await easel.restart();
  assert.deepEqual(await ask(db, "SELECT stock FROM products WHERE id = 3"), [{ stock: 60 }]);
});

for (const [id, [ending, name]] of [
  ["stop", "is shut down"],
  ["kill", "crashes"],
].entries()) {
  test(`when PostgreSQL ${name} under load, requests fail cleanly and recover unaided`, async () => {
    const executor = [order(pg, 10 + id), order(pg, 10 + id)];
    const buyTwo = await live([pg.transaction({ executor, success: [respond()] })]);
    await pg.sql("SELECT 1"); // development's worker starts at its first call
    const workers = easel.workerPids();
    const replies = [];
    let buyers = 0;
    let isDone = false;
    async function keepBuying() {
      while (!isDone) {
        const buyer = (buyers += 1);
        replies.push({ buyer, ...(await buyTwo({ buyer })) });
      }
    }
    const lastTwenty = (status) =>
      eventually(
        () => replies.length >= 20 && replies.slice(-20).every((reply) => reply.status === status),
      );

    const callers = Promise.all(Array.from({ length: 6 }, keepBuying));
    try {
      await lastTwenty(200);
      await postgres[ending]();
      await lastTwenty(500);
      assertMentions(causeOf(await failure([pg.block("count", "orders")])), /connect/i);
      await postgres.start();
      await lastTwenty(200);
    } finally {
      isDone = true;
      await callers;
      await postgres.start();
    }

    const counts = await pg.production.sql(
      `SELECT buyer, count(*) FROM orders WHERE product = ${10 + id} GROUP BY 1`,
    );
    const stored = new Map(counts.split("\n").map((line) => line.split("|").map(Number)));
    assert.deepEqual(new Set(stored.values()), new Set([2]));
    for (const { buyer, status, body } of replies) {
      if (status === 200) assert.ok(stored.has(buyer), `The order of buyer ${buyer} was lost.`);
      else assert.deepEqual([status, body.error], [500, "Internal server error"]);
    }
    assert.deepEqual(easel.workerPids(), workers);
  });
}

test("after a restart of PostgreSQL in a quiet moment, no request fails", async () => {
  const count = await live([pg.block("count", "products"), respond()]);
  const burst = () => Promise.all(Array.from({ length: 20 }, () => count()));
  await burst();
  await postgres.stop();
  await postgres.start();
  assert.deepEqual(await burst(), Array(20).fill({ status: 200, body: 3 }));
});

test("a transaction that loses its connection does not go on with a new one", async () => {
  const hold = await startHold();
  const executor = [order(pg, 20), script(hold.pause), order(pg, 20)];
  const buy = await live([pg.transaction({ executor, success: [respond()] }, { retries: 3 })]);
  const reply = buy({ buyer: 1 });
  await hold.reached();
  await postgres.stop();
  await postgres.start();
  hold.release();
  assert.equal((await reply).status, 500);
  assert.equal(await pg.production.sql("SELECT count(*) FROM orders WHERE product = 20"), "0");
});
