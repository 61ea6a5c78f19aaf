// How long a trivial run waits while another workflow is busy.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { block } from "../../tests/support/chains.js";
import { script, sendJson, startEasel, startMock } from "../../tests/support/index.js";
import { onRealDisk } from "../disk.js";
import { outputOf, promoteWorkflow, startRun } from "../long-runs.js";
import { pinToBothCores } from "../machine.js";
import { inParallel, measureSubjects, probeDuring } from "../repeat.js";
import { median, resultTable } from "../report.js";
import { countUp, runStarter } from "../run-load.js";

const BUSY_RUNS = 6;
const BUSY_MS = 1500;
const SLOW_RUNS = 1200;
const SLOW_REPLY_MS = 2000;
const QUIET_MS = 1000;

const FIGURES = [
  { key: "workMs", label: "The other runs, ms", decimals: 0 },
  { key: "usualMs", label: "A trivial run alone, ms", decimals: 1 },
  { key: "medianMs", label: "Its median delay, ms", decimals: 1 },
  { key: "longestMs", label: "Its longest delay, ms", decimals: 1 },
];

/** Gives the work of `count` runs, which each go through `chain`, and then POST their number. */
async function postingRuns(easel, { count, chain, replyMs }) {
  const mock = await startMock((_, response) => setTimeout(sendJson, replyMs, response, {}));
  const post = block("httprequest", { method: "POST", url: mock.url, useParam: true });
  const workflow = await promoteWorkflow(easel, [...chain, post]);
  return async () => {
    const runs = [];
    await inParallel(count, async (number) =>
      runs.push(await startRun(easel, workflow, { number })),
    );
    for (const run of runs) await outputOf(easel, run);
    const numbers = mock.requests.map(({ text }) => JSON.parse(text).number);
    assert.equal(numbers.length, count, "A POST was lost or sent twice.");
    assert.equal(new Set(numbers).size, count, "A POST was lost, and another sent twice.");
  };
}

const BUSY_SCRIPT = script(`
  const end = Date.now() + ${BUSY_MS};
  let total = 0;
  while (Date.now() < end) for (let term = 0; term < 1e6; term += 1) total += Math.sqrt(term);
  return { ...input, total };`);

const SUBJECTS = {
  "Six scripts of 1.5 s": { count: BUSY_RUNS, chain: [BUSY_SCRIPT], replyMs: 100 },
  "1,200 slow runs": { count: SLOW_RUNS, chain: [], replyMs: SLOW_REPLY_MS },
};

async function measureRound(subject) {
  const easel = await onRealDisk(() => startEasel({ workers: 2 }));
  pinToBothCores(easel.pid);
  const startTrivial = runStarter(easel, await promoteWorkflow(easel, [countUp()]));
  const probe = async () => assert.deepEqual((await startTrivial()).output, { count: 1 });
  const doWork = await postingRuns(easel, subject);

  const usualMs = median(await probeDuring(sleep(QUIET_MS), probe));
  const started = performance.now();
  const work = doWork().then(() => performance.now() - started);
  const delays = (await probeDuring(work, probe)).map((time) => time - usualMs);
  await easel.stop();
  return { workMs: await work, usualMs, medianMs: median(delays), longestMs: Math.max(...delays) };
}

async function report(settings) {
  const results = await measureSubjects("neighbours", SUBJECTS, settings, measureRound);
  return resultTable(results, FIGURES);
}

export default { description: "a trivial run's delay beside a busy workflow", report };
