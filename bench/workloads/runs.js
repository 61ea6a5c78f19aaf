// How many durable runs Easel finishes in a second, and what waiting ones take of its memory.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import {
  createWorkflow,
  eventually,
  publish,
  script,
  sendJson,
  startEasel,
  startMock,
} from "../../tests/support/index.js";
import { onRealDisk, syncMilliseconds } from "../disk.js";
import { cpuSeconds, pinToCore, pssMegabytes } from "../machine.js";
import { resultTable } from "../report.js";
import { CONNECTIONS, IDLE_MS } from "../round.js";
import { countUp, loadWithRuns, runStarter } from "../run-load.js";

const STEPS = 10;
const POSTING_STEPS = [2, 5, 8];
const WAITING_RUNS = 10_000;

const SPEED_FIGURES = [
  { key: "runsPerSecond", label: "Finished runs a second", decimals: 0 },
  { key: "p99Ms", label: "p99 from start to end, ms", decimals: 1 },
  { key: "cpuUsPerRun", label: "CPU per run, µs", decimals: 0 },
  { key: "syncMs", label: "One sync of the disk, ms", decimals: 2 },
];
const MEMORY_FIGURES = [
  { key: "beforeMb", label: "PSS with one, MB", decimals: 1 },
  { key: "afterMb", label: "PSS with 10,000 more, MB", decimals: 1 },
  { key: "extraMb", label: "Extra PSS, MB", decimals: 1 },
];

/**
 * Promotes a workflow of `blocks` on a new server, and gives `measure` that server and a function
 * that starts a run. The function returns once the run has ended or is waiting.
 */
async function withWorkflow(blocks, serverCore, measure) {
  const easel = await onRealDisk(startEasel);
  try {
    pinToCore(easel.pid, serverCore);
    const workflow = await createWorkflow(easel, { blocks });
    await publish(easel, workflow);
    return await measure(easel, runStarter(easel, workflow));
  } finally {
    await easel.stop();
  }
}

/** Calls `action` in turn on every connection, for as long as `goesOn` allows. */
async function onEachConnection(goesOn, action) {
  async function repeat() {
    while (goesOn()) await action();
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, repeat));
}

async function speedRound(postingSteps, { serverCore, warmup, seconds }) {
  let posts = 0;
  const mock = await startMock((_, response) => {
    posts += 1;
    mock.requests.length = 0;
    sendJson(response, {});
  });
  const post = `await httpClient.post("${mock.url}", input);`;
  const blocks = Array.from({ length: STEPS }, (_, index) =>
    countUp(postingSteps.includes(index + 1) ? post : ""),
  );

  const figures = await withWorkflow(blocks, serverCore, async (easel, startRun) => {
    const syncMs = syncMilliseconds(easel.data);
    const callers = Array(CONNECTIONS).fill(startRun);
    await loadWithRuns(callers, warmup, STEPS);
    posts = 0;
    const cpuBefore = cpuSeconds(easel.pid);
    const { latencies, elapsedMs } = await loadWithRuns(callers, seconds, STEPS);
    const finished = latencies.length;
    assert.equal(posts, finished * postingSteps.length, "A POST was lost or sent twice.");
    return {
      runsPerSecond: (finished / elapsedMs) * 1000,
      p99Ms: latencies[Math.floor(finished * 0.99)],
      cpuUsPerRun: ((cpuSeconds(easel.pid) - cpuBefore) / finished) * 1e6,
      syncMs,
    };
  });
  mock.close();
  return figures;
}

function memoryRound({ serverCore }) {
  const blocks = [
    countUp(),
    { type: "gate", data: { message: "Go on?" } },
    script("return input;"),
  ];
  return withWorkflow(blocks, serverCore, async (easel, startRun) => {
    async function startWaiting() {
      const { status, error } = await startRun();
      if (status !== "waiting") throw new Error(`A run is ${status}, not waiting: ${error}`);
    }
    async function idleMegabytes() {
      await sleep(IDLE_MS);
      return pssMegabytes(easel.pid);
    }

    // The first run may start a worker, whose own memory is no cost of waiting.
    await startWaiting();
    const beforeMb = await idleMegabytes();
    let left = WAITING_RUNS;
    await onEachConnection(() => left-- > 0, startWaiting);
    const afterMb = await idleMegabytes();

    const [{ id: approvalId, runId }] = (await easel.call("list_approvals")).items;
    await easel.call("decide_approval", { approvalId, decision: "approve" });
    await eventually(async () => (await easel.call("get_run", { runId })).status === "succeeded");
    return { beforeMb, afterMb, extraMb: afterMb - beforeMb };
  });
}

async function report(settings) {
  const [plain, posting, waiting] = [[], [], []];
  for (let round = 1; round <= settings.rounds; round += 1) {
    console.error(`runs: round ${round} of ${settings.rounds}`);
    plain.push(await speedRound([], settings));
    posting.push(await speedRound(POSTING_STEPS, settings));
    waiting.push(await memoryRound(settings));
  }
  const speeds = new Map([
    ["ten scripts", plain],
    ["three of them POST", posting],
  ]);
  const memory = new Map([["runs waiting at a gate", waiting]]);
  return `${resultTable(speeds, SPEED_FIGURES)}\n\n${resultTable(memory, MEMORY_FIGURES)}`;
}

export default {
  description: "durable runs of a workflow, started over HTTP and counted when finished",
  report,
};
