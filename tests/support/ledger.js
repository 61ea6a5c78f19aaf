// A table of ids, for seeing what a transaction kept.

import assert from "node:assert/strict";

import { assertMentions } from "./canvas-ops.js";
import { respond } from "./chains.js";
import { given } from "./databases.js";

export const HANDLED = { success: [respond()], failure: [respond("422")] };

/**
 * Returns a function that makes a new table in a database, with blocks on it. Its `attempt` runs a
 * chain in a transaction with both handles wired.
 */
export function ledgerMaker(run) {
  return async (db) => {
    const table = await db.table("id INTEGER PRIMARY KEY");
    return {
      table,
      add: (id) => db.block("insert", table, given({ id })),
      count: db.block("count", table),
      attempt: (executor, data, options) =>
        run([db.transaction({ executor, ...HANDLED }, data)], options),
      holds: async (...ids) => assert.deepEqual(await db.values(table), ids),
    };
  };
}

/** Checks that an `attempt` left by `failure`. */
export function assertFailed({ status, body }, reason, ...parts) {
  assert.deepEqual([status, body.reason], [422, reason], JSON.stringify(body));
  assertMentions(body.message, ...parts);
}
