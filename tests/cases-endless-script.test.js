// What still answers while a script computes without end. scripts-limits.test.js has how it ends.

import assert from "node:assert/strict";
import { test } from "node:test";

import { getRequest } from "./support/crowd.js";
import { createScriptRoute, eventually, rawRequest, startEasel } from "./support/index.js";
import { liveScript } from "./support/live-routes.js";
import { processStatus } from "./support/proc.js";

const BUSY_TICKS = 20;

test("while a script spins, the editor, the drafts and the other worker's routes answer", async (t) => {
  const easel = await startEasel({ workers: 2, toml: "[limits]\nscript_cpu_ms = 600000\n" });
  t.after(() => easel.kill());
  const healthy = await liveScript(easel, "return 'up';");
  const endless = await liveScript(easel, "for (;;);", { timeoutSeconds: 600 });
  const before = new Map(easel.workerPids().map((pid) => [pid, processStatus(pid).cpuTicks]));

  let hasEnded = false;
  rawRequest(easel.routesUrl, getRequest(endless.path))
    .catch(() => {})
    .then(() => (hasEnded = true));
  await eventually(() =>
    [...before].some(([pid, ticks]) => processStatus(pid).cpuTicks > ticks + BUSY_TICKS),
  );

  assert.equal((await easel.fetchAdmin("/")).status, 200);
  const draft = await createScriptRoute(easel, "return 'a draft';");
  assert.equal(await (await easel.fetchDev(draft.path)).json(), "a draft");
  for (let call = 0; call < 10; call += 1) {
    assert.equal((await rawRequest(easel.routesUrl, getRequest(healthy.path))).text, '"up"');
  }
  assert.ok(!hasEnded);
});
