// What still answers while a script computes or grows without end. limits.test.js has how
// it ends.

import assert from "node:assert/strict";
import { test } from "node:test";

import { getRequest } from "../support/crowd.js";
import { createScriptRoute, eventually, rawRequest, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { processStatus } from "../support/proc.js";
import { WAIT_MS_MAX } from "../support/waiting.js";

const BUSY_TICKS = 20;

// It never yields, and takes its time over each megabyte, so that many calls fall in the growth.
const GROWING = `
  const all = [];
  for (;;) {
    all.push(new Uint8Array(1024 * 1024).fill(1));
    for (const end = Date.now() + 5; Date.now() < end; );
  }`;

/** Calls a script on one of two workers, and waits until that worker is busy with it. */
async function startRunaway(t, code, moreLimits = "") {
  const toml = `[limits]\nscript_cpu_ms = 600000\n${moreLimits}`;
  const easel = await startEasel({ workers: 2, toml });
  t.after(() => easel.kill());
  const healthy = await liveScript(easel, "return 'up';");
  const endless = await liveScript(easel, code, { timeoutSeconds: 600 });
  const before = new Map(easel.workerPids().map((pid) => [pid, processStatus(pid).cpuTicks]));
  const isBusy = ([pid, ticks]) => processStatus(pid).cpuTicks > ticks + BUSY_TICKS;

  let hasEnded = false;
  rawRequest(easel.routesUrl, getRequest(endless.path))
    .catch(() => {})
    .then(() => (hasEnded = true));
  await eventually(() => hasEnded || [...before].some(isBusy));
  return { easel, healthy, hasEnded: () => hasEnded };
}

async function assertOthersAnswer(easel, healthy) {
  assert.equal((await easel.fetchAdmin("/")).status, 200);
  const draft = await createScriptRoute(easel, "return 'a draft';");
  assert.equal(await (await easel.fetchDev(draft.path)).json(), "a draft");
  for (let call = 0; call < 10; call += 1) {
    assert.equal((await rawRequest(easel.routesUrl, getRequest(healthy.path))).text, '"up"');
  }
}

test("while a script spins, the editor, the drafts and the other worker's routes answer", async (t) => {
  const { easel, healthy, hasEnded } = await startRunaway(t, "for (;;);");
  await assertOthersAnswer(easel, healthy);
  assert.ok(!hasEnded());
});

test("they also answer all the while that a script grows an array, and after its end", async (t) => {
  const { easel, healthy, hasEnded } = await startRunaway(t, GROWING, "worker_memory_mb = 256");
  const deadline = AbortSignal.timeout(WAIT_MS_MAX);
  // Not `eventually`, which would forgive a call that failed.
  while (!hasEnded()) {
    deadline.throwIfAborted();
    await assertOthersAnswer(easel, healthy);
  }
  await eventually(() => assert.match(easel.log, /worker_memory_mb = 256/));
  await assertOthersAnswer(easel, healthy);
});
