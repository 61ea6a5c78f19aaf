// How many more runs three nodes finish than one, and what a run costs PostgreSQL and NATS.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { startCluster } from "../../tests/support/cluster.js";
import { createWorkflow, publish, sendJson, startMock } from "../../tests/support/index.js";
import { onRealDisk, POSTGRES_FOLDER, syncMilliseconds } from "../disk.js";
import { cpuSeconds, pinToCore } from "../machine.js";
import { derivedTable, resultTable } from "../report.js";
import { countUp, loadWithRuns, runStarter } from "../run-load.js";

// At most 32 runs a second for each node, which leaves three of them room on one core.
const RUNS_PER_NODE = 16;
const SERVICE_DELAY_MS = 500;
// More than a node may take, so that a run is always queued for it.
const CALLERS_PER_NODE = 2 * RUNS_PER_NODE;
const RATIO_TARGET = 2.5;
// PostgreSQL's statistics lag by up to a second, and until the session's next statement.
const STATISTICS_DELAY_MS = 2000;

const COUNTS = [
  { key: "transactions", label: "Store transactions" },
  { key: "syncs", label: "Syncs of PostgreSQL's log" },
  { key: "rows", label: "Rows written" },
  { key: "messagesIn", label: "Messages into NATS" },
  { key: "messagesOut", label: "Messages out of NATS" },
  { key: "nodesCpuMs", label: "Milliseconds of the nodes' CPU" },
  { key: "postgresCpuMs", label: "Milliseconds of PostgreSQL's CPU" },
];
const RUN_FIGURES = [
  { key: "runsPerSecond", label: "Finished runs a second", decimals: 1 },
  ...COUNTS.map(({ key, label }) => ({ key, label: `${label}, per run`, decimals: 1 })),
  { key: "syncMs", label: "One sync of the disk, ms", decimals: 2 },
];
const IDLE_FIGURES = COUNTS.map(({ key, label }) => ({
  key,
  label: `${label}, per idle second`,
  decimals: 1,
}));
const RATIO_FIGURES = [
  { key: "ratio", label: `Runs a second; the target is ${RATIO_TARGET}`, decimals: 2 },
];

const eachCount = (valueOf) => Object.fromEntries(COUNTS.map(({ key }) => [key, valueOf(key)]));

/** The totals of `COUNTS` so far, and the time in seconds at which they were read. */
async function readCounts({ nodes, postgres, nats }) {
  await sleep(STATISTICS_DELAY_MS);
  // Asked in another database, so that the question does not count.
  const database = new URL(nodes[0].clusterSettings.postgres).pathname.slice(1);
  const row = await postgres.sql(`
    SELECT xact_commit + xact_rollback, wal_sync, tup_inserted + tup_updated + tup_deleted,
           split_part(pg_read_file('postmaster.pid'), chr(10), 1)
    FROM pg_stat_database, pg_stat_wal WHERE datname = '${database}'`);
  const [transactions, syncs, rows, postgresPid] = row.split("|").map(Number);
  const messages = await (await fetch(`${nats.monitorUrl}/varz`)).json();
  return {
    seconds: performance.now() / 1000,
    transactions,
    syncs,
    rows,
    messagesIn: messages.in_msgs,
    messagesOut: messages.out_msgs,
    nodesCpuMs: nodes.reduce((sum, node) => sum + cpuSeconds(node.pid) * 1000, 0),
    postgresCpuMs: cpuSeconds(postgresPid) * 1000,
  };
}

/** Loads a new cluster with runs of the one `block`. Gives `{loaded, idle, runsInAll}`. */
async function measure(block, clusterOptions, { serverCore, warmup, seconds }) {
  const options = { ...clusterOptions, postgresSettings: { fsync: "on" }, natsMonitoring: true };
  const cluster = await onRealDisk(() => startCluster(options), POSTGRES_FOLDER);
  try {
    const { nodes } = cluster;
    for (const node of nodes) pinToCore(node.pid, serverCore);
    const syncMs = syncMilliseconds(nodes[0].data);
    const workflow = await createWorkflow(nodes[0], { blocks: [block] });
    await publish(nodes[0], workflow);
    const callers = nodes.flatMap((node) =>
      Array(CALLERS_PER_NODE).fill(runStarter(node, workflow)),
    );

    const warming = await loadWithRuns(callers, warmup, 1);
    const before = await readCounts(cluster);
    const { latencies, elapsedMs } = await loadWithRuns(callers, seconds, 1);
    const after = await readCounts(cluster);
    await sleep(seconds * 1000);
    const rested = await readCounts(cluster);

    const finished = latencies.length;
    const idle = eachCount((key) => (rested[key] - after[key]) / (rested.seconds - after.seconds));
    const perRun = eachCount(
      (key) => (after[key] - before[key] - idle[key] * (after.seconds - before.seconds)) / finished,
    );
    return {
      loaded: { runsPerSecond: (finished / elapsedMs) * 1000, ...perRun, syncMs },
      idle,
      runsInAll: warming.latencies.length + finished,
    };
  } finally {
    await cluster.stop();
  }
}

async function measureWaitingRuns(nodes, settings) {
  let [posts, open, openMost] = [0, 0, 0];
  const service = await startMock(async (_, response) => {
    service.requests.length = 0;
    posts += 1;
    open += 1;
    openMost = Math.max(openMost, open);
    await sleep(SERVICE_DELAY_MS);
    open -= 1;
    sendJson(response, {});
  });
  const block = countUp(`await httpClient.post("${service.url}", input);`);
  const clusterSettings = { runs_max: RUNS_PER_NODE };
  const result = await measure(block, { nodes, clusterSettings }, settings);
  service.close();

  assert.equal(posts, result.runsInAll, "A POST was lost or sent twice.");
  assert.ok(openMost <= nodes * RUNS_PER_NODE, `${openMost} runs at once passed runs_max.`);
  return result;
}

async function report(settings) {
  const [one, three, trivial] = [[], [], []];
  for (let round = 1; round <= settings.rounds; round += 1) {
    console.error(`cluster: round ${round} of ${settings.rounds}`);
    one.push(await measureWaitingRuns(1, settings));
    three.push(await measureWaitingRuns(3, settings));
    trivial.push(await measure(countUp(), { nodes: 3 }, settings));
  }
  const bySize = (part) =>
    new Map([
      ["one node", one.map((round) => round[part])],
      ["three nodes", three.map((round) => round[part])],
    ]);
  const notWaiting = ["three nodes, no waiting", trivial.map((round) => round.loaded)];
  return [
    resultTable(new Map([...bySize("loaded"), notWaiting]), RUN_FIGURES),
    derivedTable(bySize("loaded"), "three nodes against one", RATIO_FIGURES, (few, many) => ({
      ratio: many.runsPerSecond / few.runsPerSecond,
    })),
    resultTable(bySize("idle"), IDLE_FIGURES),
  ].join("\n\n");
}

export default {
  description: `runs that wait ${SERVICE_DELAY_MS} ms for a service, ${RUNS_PER_NODE} at once on each node`,
  report,
};
