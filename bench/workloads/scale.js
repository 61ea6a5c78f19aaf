import assert from "node:assert/strict";

import { block, respond, returns, routeOf } from "../../tests/support/chains.js";
import { publish, script, startEasel } from "../../tests/support/index.js";
import { countingChain } from "../counting-chain.js";
import { onRealDisk } from "../disk.js";
import { pinToCore, pssMegabytes } from "../machine.js";
import { buildPoolUsers, finishRun, usePools } from "../pools.js";
import { inParallel, timeRepeatedly } from "../repeat.js";
import { median, pairedFigures, pairOf, resultTable } from "../report.js";

const FACTOR = 10;

const MEASURES = [
  { key: "buildMs", label: "Building, ms", decimals: 0 },
  { key: "useMs", label: "One use, ms", decimals: 2 },
  { key: "pssMb", label: "PSS, MB", decimals: 1 },
  { key: "addedMb", label: "PSS added, MB", decimals: 1 },
];

/** Promotes a route, and returns a function that fetches it and checks the reply. */
async function serve(easel, chain, expected) {
  const route = await routeOf(easel, [...chain, respond()]);
  await publish(easel, route);
  return async () => assert.deepEqual(await (await easel.fetch(route.path)).json(), expected);
}

/** Each `build` returns the use that is timed. */
const SUBJECTS = [
  {
    name: "150 blocks",
    size: 150,
    build: (easel, size) => serve(easel, countingChain(size), { left: 0 }),
  },
  {
    name: "10,000 loop rounds",
    size: 10_000,
    build(easel, size) {
      const loop = block("forloop", { start: 0, end: size }, { executor: [script("count += 1;")] });
      return serve(easel, [script("count = 0;"), loop, returns("{ count }")], { count: size });
    },
  },
  {
    name: "5,000 rows",
    size: 5000,
    async build(easel, size) {
      const fill = `
        await dbQuery("CREATE TABLE notes (id integer PRIMARY KEY, title text NOT NULL)");
        await dbQuery(\`
          WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < ${size})
          INSERT INTO notes SELECT id, 'Note number ' || id FROM ids\`);
        return { filled: true };
      `;
      const filling = block("db_native", { connection: "main", js: fill });
      const fillOnce = await serve(easel, [filling], { filled: true });
      await fillOnce();
      const read = block("db_getall", { connection: "main", tableName: "notes", limit: -1 });
      return serve(easel, [read, returns("{ rows: input.length }")], { rows: size });
    },
  },
  {
    name: "200 stored runs",
    size: 200,
    async build(easel, size, { workflow }) {
      // One run is already stored.
      await inParallel(size - 1, () => finishRun(easel, workflow));
      return async () => {
        const { items } = await easel.call("list_runs", { target: workflow.target });
        await easel.call("get_run", { runId: items.at(-1).id });
      };
    },
  },
];

async function measureSize(subject, size, settings) {
  const easel = await onRealDisk(startEasel);
  pinToCore(easel.pid, settings.serverCore);
  // The workers' own memory and start time are no cost of the size.
  const poolUsers = await buildPoolUsers(easel);
  await usePools(easel, poolUsers);
  await (await easel.fetch(poolUsers.route.path)).text();
  const beforeMb = pssMegabytes(easel.pid);

  const started = performance.now();
  const use = await subject.build(easel, size, poolUsers);
  const buildMs = performance.now() - started;
  const useMs = median(await timeRepeatedly(use, settings, 2 * SUBJECTS.length));
  const pssMb = pssMegabytes(easel.pid);
  await easel.stop();
  return { buildMs, useMs, pssMb, addedMb: pssMb - beforeMb };
}

async function measureRound(subject, settings) {
  const small = await measureSize(subject, subject.size, settings);
  const large = await measureSize(subject, subject.size * FACTOR, settings);
  return pairOf(MEASURES, small, large);
}

async function report(settings) {
  const results = new Map(SUBJECTS.map(({ name }) => [name, []]));
  for (let round = 1; round <= settings.rounds; round += 1) {
    for (const subject of SUBJECTS) {
      console.error(`scale: ${subject.name}, round ${round} of ${settings.rounds}`);
      results.get(subject.name).push(await measureRound(subject, settings));
    }
  }
  return resultTable(results, pairedFigures(MEASURES, "at ten times the size"));
}

export default { description: "ten times the blocks, loop rounds, rows and stored runs", report };
