import assert from "node:assert/strict";
import { test } from "node:test";

import { block, returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, startEasel } from "../support/index.js";
import { peakMegabytes } from "../support/resources.js";
import { hasEnded, loop, Runs, workflowOf } from "../support/runs.js";

// Both are well below the 200 MB that the loop makes.
const WORKER_MB_MAX = 160;
const SUPERVISOR_GROWTH_MB_MAX = 100;

test("20,000 rounds of 10 KB take bounded memory, or fail alone on a named limit", async (t) => {
  const easel = await startEasel({ toml: `[limits]\nworker_memory_mb = ${WORKER_MB_MAX}\n` });
  t.after(() => easel.stop());
  const runs = new Runs(easel);
  const pause = (await startEndpoints())({ hold: EVERY });
  const held = block("httprequest", {
    url: pause.url,
    method: "POST",
    body: {},
    timeoutMs: 120_000,
  });
  const bystander = await runs.start(await workflowOf(easel, [held]));
  await pause.reached();
  const peakBefore = peakMegabytes(easel.pid);

  const round = returns("String(input).padEnd(10_000, 'x')");
  const workflow = await workflowOf(easel, [loop(20_000, [round]), returns("'done'")]);
  const started = await runs.start(workflow);
  // Not through get_run, whose first page alone is 10 MB.
  await eventually(async () => hasEnded(await runs.firstOf(workflow)), { timeoutMs: 90_000 });
  const growth = peakMegabytes(easel.pid) - peakBefore;
  assert.ok(growth < SUPERVISOR_GROWTH_MB_MAX, `The supervisor grew by ${growth} MB`);

  const run = await runs.get(started, { stepsOffset: 20_000 });
  t.diagnostic(`The run ${run.status}, and the supervisor grew by ${Math.round(growth)} MB.`);
  if (run.status === "failed") assert.match(run.error, /\w+_(max|mb)\b/);
  else assert.equal(run.output, "done");

  // Had the worker died, the bystander's write would be in doubt.
  pause.release();
  await runs.until(bystander, "succeeded");
});
