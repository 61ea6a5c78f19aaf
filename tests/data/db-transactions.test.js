import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  assertReply,
  block,
  customBlockOf,
  respond,
  returns,
  savedAs,
  throws,
} from "../support/chains.js";
import { causeOf, given, js, startDatabases, where } from "../support/databases.js";
import { startHeldMock } from "../support/held-mock.js";
import { script } from "../support/index.js";
import { assertFailed, HANDLED, ledgerMaker } from "../support/ledger.js";

const { easel, main, pg, testBoth, run, failure } = await startDatabases();
const mock = await startHeldMock();

const ledger = ledgerMaker(run);

const FOREVER = script("await new Promise(() => {})");
const rollback = (message) => block("db_rollback", { message });
const parallel = (...chains) => block("orchestrator", {}, { orchestrate: chains });
const loop = (end, executor) => block("forloop", { start: 0, end }, { executor });
const holdAt = (path) => block("httprequest", { url: mock.url + path });
const callTo = async (chain) => block((await customBlockOf(easel, chain)).type);

testBoth(
  "the chain gets the input and sees its own writes, and success gets its output",
  async (db) => {
    const { add, count, attempt, holds } = await ledger(db);
    assertReply(await attempt([add(js("input")), add(8), count], {}, { body: 7 }), 200, 2);
    await holds(7, 8);
  },
);

testBoth("saveAsVariable keeps the output after a commit", async (db) => {
  const { add } = await ledger(db);
  const branches = { executor: [add(1)], success: [returns("outputs.row.id"), respond()] };
  assertReply(await run([savedAs("row", db.transaction(branches))]), 200, 1);
});

testBoth("a throw undoes every kind of write", async (db) => {
  const { table, add, attempt, holds } = await ledger(db);
  await db.sql(`INSERT INTO ${table} VALUES (1), (2)`);
  const call = await attempt([
    add(3),
    db.block("insertbulk", table, given([{ id: 4 }, { id: 5 }])),
    db.block("update", table, { ...given({ id: 6 }), conditions: [where("id", "eq", 1)] }),
    db.block("delete", table, { conditions: [where("id", "eq", 2)] }),
    db.native(`await dbQuery("INSERT INTO ${table} VALUES (7)")`),
    throws("no stock"),
  ]);
  assertFailed(call, "error", "no stock");
  await holds(1, 2);
});

testBoth("a block takes part whether it gives the connection's name or its id", async (db) => {
  const { table, attempt, holds } = await ledger(db);
  const { name } = (await easel.call("list_integrations")).find(({ id }) => id === db.id);
  const addVia = (connection, id) => db.block("insert", table, { connection, ...given({ id }) });
  assertFailed(await attempt([addVia(name, 1), addVia(db.id, 2), rollback()]), "rollback");
  await holds();
});

testBoth("a failed statement gives its real cause to failure", async (db) => {
  const { add, attempt, holds } = await ledger(db);
  assertFailed(await attempt([add(1), add(1)]), "error", /unique/i);
  await holds();
});

testBoth("a failed statement dooms the transaction, even if the code catches it", async (db) => {
  const { table, add, attempt, holds } = await ledger(db);
  const swallow = db.native(`await dbQuery("INSERT INTO ${table} VALUES (1)").catch(() => {})`);
  assertFailed(await attempt([add(1), swallow]), "error", /unique/i);
  assertFailed(await attempt([add(1), swallow, add(2)]), "error", /unique/i);
  await holds();
});

testBoth("a commit that fails goes to failure, and no reply claims success", async (db) => {
  const { table, attempt } = await ledger(db);
  const lines = await db.table(`id INTEGER REFERENCES ${table} DEFERRABLE INITIALLY DEFERRED`);
  const orphan = db.block("insert", lines, given({ id: 1 }));
  assertFailed(await attempt([orphan]), "error", /foreign key/i);
  assertFailed(await attempt([orphan, respond("201")]), "error", /foreign key/i);
  assert.deepEqual(await db.values(lines), []);
});

testBoth("db_rollback gives its message to failure", async (db) => {
  const { add, attempt, holds } = await ledger(db);
  for (const [message, text] of [
    [undefined, "transaction rolled back"],
    [js("input.id"), "1"],
  ]) {
    assertReply(await attempt([add(1), rollback(message)]), 422, {
      reason: "rollback",
      message: text,
    });
  }
  await holds();
});

testBoth("with failure unwired, a rollback answers 409 and an error is thrown", async (db) => {
  const { add, holds } = await ledger(db);
  const ending = (last) => [db.transaction({ executor: [add(1), last], success: [respond()] })];
  assertReply(await run(ending(rollback("sold out"))), 409, {
    reason: "rollback",
    message: "sold out",
  });
  assertMentions(causeOf(await failure(ending(throws("broken")))), "broken");
  await holds();
});

testBoth("an error after the commit undoes nothing, and does not go to failure", async (db) => {
  const { add, holds } = await ledger(db);
  await failure([
    db.transaction({ ...HANDLED, executor: [add(1)], success: [add(2), throws("late")] }),
  ]);
  await holds(1, 2);
});

testBoth("the failure chain and the error chain write outside the transaction", async (db) => {
  const { add, holds } = await ledger(db);
  await run([db.transaction({ executor: [add(1), rollback()], failure: [add(2), respond()] })]);
  await run([db.transaction({ executor: [add(3), throws("no")] })], {
    onError: [add(4), respond()],
  });
  await holds(2, 4);
});

for (const [status, ids] of [
  [201, [1]],
  [399, [1]],
  [400, []],
  [503, []],
]) {
  testBoth(
    `a ${status} response inside ${ids.length > 0 ? "commits" : "rolls back"}`,
    async (db) => {
      const { add, attempt, holds } = await ledger(db);
      assertReply(await attempt([add(1), respond(String(status))]), status, { id: 1 });
      await holds(...ids);
    },
  );
}

const WRAPPERS = {
  "a loop": (chain) => loop(3, chain),
  "a custom block": callTo,
  "a parallel branch": (chain) => parallel(chain, [returns("1")]),
  "a branch that is settled": (chain) =>
    block("orchestrator", { onError: "settle" }, { orchestrate: [chain] }),
  "a retry": (chain) => block("retry", {}, { executor: chain, failure: [respond("418")] }),
};

for (const [name, wrap] of Object.entries(WRAPPERS)) {
  testBoth(`a write inside ${name} takes part, and a rollback unwinds from there`, async (db) => {
    const { add, attempt, holds } = await ledger(db);
    assertFailed(
      await attempt([add(1), await wrap([add(2), rollback("deep")])]),
      "rollback",
      "deep",
    );
    await holds();
  });
}

testBoth("parallel branches, loops and custom blocks commit together", async (db) => {
  const { add, count, attempt, holds } = await ledger(db);
  const branches = parallel(
    [add(10), add(11)],
    [loop(2, [add(js("input"))])],
    [await callTo([add(12)])],
  );
  assertReply(await attempt([branches, count]), 200, 5);
  await holds(0, 1, 10, 11, 12);
});

testBoth("a branch that loses a race does not spoil the transaction", async (db) => {
  const { add, count, attempt, holds } = await ledger(db);
  const race = parallel([loop(1000, [count])], [count, respond("201")]);
  assert.equal((await attempt([add(1), race])).status, 201);
  await holds(1);
});

testBoth("parallel branches each have a transaction of their own", async (db) => {
  const { add, holds } = await ledger(db);
  const branch = (...executor) => [
    db.transaction({ executor, failure: [returns("'undone'")], success: [returns("'done'")] }),
  ];
  const call = await run([
    parallel(branch(add(1), rollback()), branch(add(2)), [add(3)]),
    respond(),
  ]);
  assertReply(call, 200, ["undone", "done", { id: 3 }]);
  await holds(2, 3);
});

testBoth("each round of a loop may have its own transaction", async (db) => {
  const { add, holds } = await ledger(db);
  const executor = [add(js("input")), script("if (input.id === 1) throw new Error('odd')")];
  await run([loop(3, [db.transaction({ executor, failure: [returns("0")] })])]);
  await holds(0, 2);
});

testBoth(
  "others read on while a transaction is open, and see its writes only after it",
  async (db) => {
    const { add, attempt, holds } = await ledger(db);
    const call = attempt([add(1), holdAt(`/open/${db.id}`)]);
    const held = await mock.arrival(`/open/${db.id}`);
    await holds();
    held.release();
    assert.equal((await call).status, 200);
    await holds(1);
  },
);

testBoth("a timeout rolls back, and goes to failure or is thrown", async (db) => {
  const { add, attempt, holds } = await ledger(db);
  const message = "transaction timed out after 200ms";
  assertReply(await attempt([add(1), FOREVER], { timeoutMs: "200" }), 422, {
    reason: "timeout",
    message,
  });
  const unwired = db.transaction({ executor: [add(1), FOREVER] }, { timeoutMs: 200 });
  assertMentions(causeOf(await failure([unwired])), message);
  assert.equal((await attempt([add(2)])).status, 200);
  await holds(2);
});

testBoth("code that outlives a timeout can write no more", async (db) => {
  const { table, holds } = await ledger(db);
  const linger = db.native(`
    late = new Promise((resolve) => (wake = resolve)).then(() => dbQuery("INSERT INTO ${table} VALUES (1)"));
    await late;`);
  const rouse = script("wake(); return late.then(() => 'wrote', () => 'refused');");
  const transaction = db.transaction(
    { executor: [linger], failure: [rouse, respond()] },
    { timeoutMs: 1000 },
  );
  assertReply(await run([transaction]), 200, "refused");
  await holds();
});

testBoth("every isolation level is taken, and blank settings are unset", async (db) => {
  const { add, attempt, holds } = await ledger(db);
  const levels = ["read_committed", "repeatable_read", "serializable", "default", "", null];
  for (const [id, isolation] of levels.entries()) {
    assertReply(await attempt([add(id)], { isolation, timeoutMs: "", retries: null }), 200, { id });
  }
  await holds(0, 1, 2, 3, 4, 5);
});

testBoth("an ordinary error is not retried", async (db) => {
  const { add } = await ledger(db);
  const branches = {
    executor: [script("tries += 1"), add(1), add(1)],
    failure: [returns("tries"), respond()],
  };
  assertReply(await run([script("tries = 0"), db.transaction(branches, { retries: 3 })]), 200, 1);
});

testBoth(
  "a transaction on the same connection fails when it comes through a custom block",
  async (db) => {
    const { add, attempt, holds } = await ledger(db);
    const inner = await callTo([
      db.transaction({ executor: [add(2)] }, { connection: js(`"${db.id}"`) }),
    ]);
    assertFailed(
      await attempt([add(1), inner]),
      "error",
      "nested transactions on the same connection are not supported",
    );
    await holds();
  },
);

test("transactions on two connections nest, and each ends by itself", async () => {
  const [outer, inner] = [await ledger(main), await ledger(pg)];
  const commits = pg.transaction({
    executor: [inner.add(1), outer.add(1)],
    success: [inner.add(2), rollback()],
  });
  assertFailed(await outer.attempt([commits]), "rollback");
  const undoes = pg.transaction({
    executor: [inner.add(3), outer.add(3), rollback()],
    failure: [outer.add(4)],
  });
  assertReply(await outer.attempt([undoes]), 200, { id: 4 });
  await inner.holds(1, 2);
  await outer.holds(3, 4);
});

test("db_rollback outside a transaction fails", async () => {
  assertMentions(
    causeOf(await failure([rollback()])),
    "rollback block ran outside a database transaction",
  );
});
