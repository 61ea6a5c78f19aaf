import assert from "node:assert/strict";

import { runRound } from "./round.js";

/** Loads each server in alternating rounds. Returns a map of its name to its rounds' figures. */
export async function compareServers(servers, workload, settings) {
  const results = new Map(servers.map(({ name }) => [name, []]));
  const order = [...servers];
  let firstBodies;
  for (let round = 1; round <= settings.rounds; round += 1) {
    for (const server of order) {
      console.error(`${workload.name}: ${server.name}, round ${round} of ${settings.rounds}`);
      const { figures, bodies } = await runRound(server, workload, settings);
      firstBodies ??= bodies;
      assert.deepEqual(bodies, firstBodies);
      results.get(server.name).push(figures);
    }
    // No server always goes first, so a machine that drifts favours none.
    order.reverse();
  }
  return results;
}
