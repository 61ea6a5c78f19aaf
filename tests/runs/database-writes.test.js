// A database can be asked whether it committed, so a write to one is made once, with no doubt.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { startCommitProxy } from "../support/commit-proxy.js";
import { given, startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { inTime, script, startMock } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { addIntegration } from "../support/project-values.js";
import {
  crashServer,
  crashWorkers,
  forEach,
  loop,
  parallel,
  range,
  Runs,
  waitForEvent,
  workflowOf,
} from "../support/runs.js";

const RUNS = 12;
const ROUNDS = 12;

const { easel, pg, pooled, pooler, testBoth, testPostgres } = await startDatabases();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/**
 * Kills many runs in the middle of their loops. The runs take the chains `writes` in turn, and give
 * each round an id of its own, which must then be in the table once and in the output once.
 */
async function assertOnceAcross(crash, db, table, writes) {
  const signal = await startMock();
  const midway = once(signal.server, "request");
  const nextId = script(`if (input === 5) await fetch("${signal.url}"); return first + input;`);
  const workflows = [];
  for (const write of writes) {
    const rounds = loop(ROUNDS, [nextId, ...write, script("seen.push(input);")]);
    const chain = [waitForEvent(table), script("first = trigger.data[0].data; seen = [];"), rounds];
    workflows.push(await workflowOf(easel, [...chain, returns("seen")]));
  }
  const start = (index) =>
    runs.startUntil(workflows[index % workflows.length], "waiting", { input: index * ROUNDS });
  const started = await Promise.all(range(RUNS).map(start));
  await easel.call("send_event", { key: table });
  await inTime("a run's sixth round", midway);
  await crash(easel);

  const outputs = [];
  for (const run of started) outputs.push(...(await runs.output(run)));
  assert.deepEqual(await db.values(table), range(RUNS * ROUNDS));
  assert.deepEqual(outputs, range(RUNS * ROUNDS));
}

const inserting = (table) =>
  `return (await dbQuery("INSERT INTO ${table} VALUES ($1) RETURNING id", [input]))[0].id;`;

// Each chain inserts its input as an id, and outputs the id that the database gave back.
const WRITES = {
  "an insert block": (db, table) => [
    db.block("insert", table, given({ id: "js: return input" })),
    returns("input.id"),
  ],
  "a statement": (db, table) => [db.native(inserting(table))],
  "a transaction": (db, table) => [
    parallel([db.transaction({ executor: [db.native(inserting(table))] })]),
    returns("input[0]"),
  ],
};

for (const [victim, crash] of Object.entries({ server: crashServer, workers: crashWorkers })) {
  testBoth(`inserts in loops are each made once across SIGKILL of the ${victim}`, async (db) => {
    const table = await db.table("id INTEGER");
    const writes = Object.values(WRITES).map((chainOf) => chainOf(db, table));
    await assertOnceAcross(crash, db, table, writes);
  });
}

testPostgres("a SELECT of a function that writes is made once across a crash", async (db) => {
  const [table, pay] = [await db.table("id INTEGER"), uniqueName("pay")];
  await db.sql(`CREATE FUNCTION ${pay}(INTEGER) RETURNS INTEGER LANGUAGE sql
    AS 'INSERT INTO ${table} VALUES ($1) RETURNING id'`);
  const paying = db.native(`return (await dbQuery("SELECT ${pay}($1) AS id", [input]))[0].id;`);
  await assertOnceAcross(crashServer, db, table, [[paying]]);
});

testBoth("a script that inserts and then throws inserts once in five attempts", async (db) => {
  const table = await db.table("id INTEGER");
  const code = `await dbQuery("INSERT INTO ${table} VALUES (1)"); throw new Error("afterwards");`;
  const run = await runs.trigger(await workflowOf(easel, [db.native(code)]));
  assert.equal((await runs.failure(run, "afterwards")).attempt, 5);
  assert.deepEqual(await db.values(table), [1]);
});

for (const [direct, database] of [
  [pg, pg.development],
  [pooled, pooler.through(pooled.development)],
]) {
  const proxy = await startCommitProxy(database.port);
  const config = { ...database.config, port: proxy.port };
  const { id: connection } = await addIntegration(easel, "database", "PostgreSQL", config);
  const behindProxy = direct.under(connection);

  for (const [loss, lose] of [
    ["COMMIT", proxy.loseRequest],
    ["reply to COMMIT", proxy.loseReply],
  ]) {
    for (const [name, chainOf] of Object.entries(WRITES)) {
      test(`${name} whose ${loss} is lost is made once (${direct.label})`, async () => {
        const table = await direct.table("id INTEGER");
        const workflow = await workflowOf(easel, chainOf(behindProxy, table));
        const cutsBefore = proxy.cuts;
        lose();
        assert.equal(await runs.output(await runs.trigger(workflow, { data: 7 })), 7);
        assert.deepEqual([await direct.values(table), proxy.cuts - cutsBefore], [[7], 1]);
      });
    }
  }
}

/** Runs `code` in a db_native block that may `await pause()`, and kills the server there. */
async function killInScript(db, code) {
  const held = endpoint({ hold: [1] });
  const js = `const pause = () => fetch("${held.url}"); ${code}`;
  const run = await runs.start(await workflowOf(easel, [db.native(js)]));
  await held.reached();
  await crashServer(easel);
  return runs.output(run);
}

for (const [moment, before, after] of [
  ["before", "await pause();", ""],
  ["after", "", "await pause();"],
]) {
  testBoth(
    `a script's own transaction is made once, with a crash ${moment} its COMMIT`,
    async (db) => {
      const table = await db.table("id INTEGER");
      await killInScript(
        db,
        `await dbQuery("BEGIN");
      await dbQuery("INSERT INTO ${table} VALUES (1)"); ${before}
      await dbQuery("INSERT INTO ${table} VALUES (2)");
      await dbQuery("COMMIT"); ${after}`,
      );
      assert.deepEqual(await db.values(table), [1, 2]);
    },
  );
}

testBoth(
  "a script's statements side by side, some of them equal, are each made once",
  async (db) => {
    const table = await db.table("id INTEGER");
    const code = `const add = (id) => dbQuery("INSERT INTO ${table} VALUES ($1)", [id]);
    await Promise.all([add(1), add(1), add(2), pause().then(() => add(1))]);`;
    await killInScript(db, code);
    assert.deepEqual(await db.values(table), [1, 1, 1, 2]);
  },
);

testBoth("a statement that cannot run in a transaction works in a run", async (db) => {
  const table = await db.table("id INTEGER");
  const sql = db.variant === "SQLite" ? "VACUUM" : `CREATE INDEX CONCURRENTLY ON ${table} (id)`;
  await runs.startUntil(
    await workflowOf(easel, [db.native(`await dbQuery("${sql}");`)]),
    "succeeded",
  );
});

testBoth(
  "rounds side by side each commit their own transaction once, across attempts",
  async (db) => {
    const [table, flaky] = [await db.table("id INTEGER"), endpoint({ fail: [3, 9] })];
    const executor = [db.native(inserting(table)), flaky.read()];
    const rounds = forEach([db.transaction({ executor })], { concurrency: 4, collect: true });
    const run = await runs.trigger(await workflowOf(easel, [rounds]), { data: range(12) });
    assert.deepEqual([await runs.output(run), await db.values(table)], [range(12), range(12)]);
  },
);
