// Writes to SQLite that come together share a commit, yet each succeeds or fails by itself.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { addSqliteFiles, given } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { startEasel } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { continuing, forEach, range, Runs, workflowOf } from "../support/runs.js";

// A cluster has no SQLite.
const easel = await startEasel({ alone: true });
after(() => easel.stop());
const runs = new Runs(easel);
const { output, run } = chainRunner(easel);
const endpoint = await startEndpoints();
const db = await addSqliteFiles(easel);

/** The same files, through an integration with other settings. */
async function withSettings(settings) {
  const { id } = await easel.call("save_integration", {
    name: uniqueName("store"),
    group: "database",
    variant: "SQLite",
    config: { ...db.production.config, ...settings },
    devConfig: { ...db.development.config, ...settings },
  });
  return db.under(id);
}

// The key breaks at the statement, the foreign key at the commit, and the trigger ends the transaction.
const FAULTS = [
  { change: { code: "taken" }, cause: /unique/i },
  { change: { parent: 404 }, cause: /foreign key/i },
  { change: { cents: -1 }, cause: /no debts/ },
];
const WRITES = range(90).map((id) => {
  const fault = FAULTS[id % 7];
  return { row: { id, code: `code ${id}`, parent: 1, cents: 5, ...fault?.change }, fault };
});
const ROWS = WRITES.map(({ row }) => row);
const TAKEN_ID = -1;

async function guardedTable() {
  const parents = await db.table("id INTEGER PRIMARY KEY", "VALUES (1)");
  const table = await db.table(
    `id INTEGER, code TEXT UNIQUE, cents INTEGER,
      parent INTEGER REFERENCES ${parents} DEFERRABLE INITIALLY DEFERRED`,
    `VALUES (${TAKEN_ID}, 'taken', 0, 1)`,
  );
  await db.sql(`CREATE TRIGGER ${table}_guard BEFORE INSERT ON ${table} WHEN NEW.cents < 0
    BEGIN SELECT RAISE(ROLLBACK, 'no debts'); END`);
  return table;
}

const sideBySide = (chain) => [forEach(chain, { concurrency: 30, collect: true })];

// Each gives the output of `chain` for each of the rows, which it takes at the same time.
const WAYS = {
  async requests(chain) {
    const { path } = await routeOf(easel, [returns("getRequestBody()"), ...chain, respond()], {
      method: "POST",
    });
    return Promise.all(ROWS.map(async (json) => (await easel.fetchDev(path, { json })).json()));
  },
  "a route's rounds": (chain) => output([returns(JSON.stringify(ROWS)), ...sideBySide(chain)]),
  async runs(chain) {
    const workflow = await workflowOf(easel, chain);
    const started = await Promise.all(ROWS.map((input) => runs.start(workflow, { input })));
    return Promise.all(started.map((each) => runs.output(each)));
  },
  async "a run's rounds"(chain) {
    const workflow = await workflowOf(easel, sideBySide(chain));
    return runs.output(await runs.start(workflow, { input: ROWS }));
  },
};

for (const maxConnections of [10, 1]) {
  for (const [way, outputsOf] of Object.entries(WAYS)) {
    test(`each insert of ${way} gets its own result, with maxConnections ${maxConnections}`, async () => {
      const [table, limited] = [await guardedTable(), await withSettings({ maxConnections })];
      const results = await outputsOf([
        continuing(limited.block("insert", table, { useParam: true })),
      ]);

      for (const [index, { row, fault }] of WRITES.entries()) {
        if (fault) assertMentions(results[index].error ?? "no error", fault.cause);
        else assert.deepEqual(results[index], row);
      }
      const good = WRITES.filter(({ fault }) => !fault).map(({ row }) => row.id);
      assert.deepEqual(await db.values(table), [TAKEN_ID, ...good]);
    });
  }
}

const CALLERS = {
  route: output,
  run: async (chain) => runs.output(await runs.start(await workflowOf(easel, chain))),
};

for (const [caller, outputOf] of Object.entries(CALLERS)) {
  test(`a ${caller}'s writes that time out behind a transaction never land`, async (t) => {
    const [table, hasty] = [
      await db.table("id INTEGER"),
      await withSettings({ queryTimeoutMs: 500 }),
    ];
    const insert = (through, id) => through.block("insert", table, given({ id }));
    const pause = endpoint({ hold: [1] });
    t.after(() => pause.release());
    const holding = run([
      db.transaction({ executor: [insert(db, 1), pause.read()], success: [respond()] }),
    ]);
    await pause.reached();

    const late = sideBySide([continuing(insert(hasty, 2))]);
    const results = await outputOf([returns("[1, 2, 3, 4]"), ...late]);
    assert.equal(results.length, 4);
    for (const { error = "no error" } of results) assertMentions(error, "timed out");
    pause.release();
    assert.equal((await holding).status, 200);

    // This write queues behind any that were left over.
    await outputOf([insert(hasty, 3)]);
    assert.deepEqual(await db.values(table), [1, 3]);
  });
}
