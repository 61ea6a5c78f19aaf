import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { descendantsOf } from "../../tests/support/proc.js";
import { pssMegabytes } from "../machine.js";
import { buildPoolUsers, usePools } from "../pools.js";
import { resultTable } from "../report.js";
import { IDLE_MS, whileServing } from "../round.js";
import { prepareEasel } from "../servers.js";

const POOLS = 3;

const FIGURES = [
  { key: "startMs", label: "Start to first reply, ms", decimals: 0 },
  { key: "routesMb", label: "Idle PSS after a production route, MB", decimals: 1 },
  { key: "allPoolsMb", label: "Idle PSS after each pool has served, MB", decimals: 1 },
];

function measureRound(server, serverCore) {
  return whileServing(server, server.built.route, serverCore, async ({ program, startMs }) => {
    await sleep(IDLE_MS);
    const routesMb = pssMegabytes(program.pid);
    await usePools(server, server.built);
    await sleep(IDLE_MS);
    assert.equal(descendantsOf(program.pid).length, POOLS, "Each pool should have one worker.");
    return { startMs, routesMb, allPoolsMb: pssMegabytes(program.pid) };
  });
}

async function report({ rounds, serverCore }) {
  const server = await prepareEasel("easel", buildPoolUsers);
  const results = [];
  for (let round = 1; round <= rounds; round += 1) {
    console.error(`idle: round ${round} of ${rounds}`);
    results.push(await measureRound(server, serverCore));
  }
  return resultTable(new Map([[server.name, results]]), FIGURES);
}

export default { description: "start time, and memory once each pool has served", report };
