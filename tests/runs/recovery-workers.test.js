// A run that keeps bringing its worker down, and the runs that share that worker.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { publish, script, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { crashServer, gate, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel({ toml: "[limits]\nscript_cpu_ms = 200\n" });
const runs = new Runs(easel);
const endpoint = await startEndpoints();

// The engine cannot interrupt this, so the supervisor has to end the worker.
const runaway = (tried) => script(`await fetch("${tried.url}"); for (;;) await 0;`);

test("the third time, the run fails for good, and those beside it go on", async () => {
  const [effect, tried, pause] = [endpoint(), endpoint({ hold: [1] }), endpoint({ hold: EVERY })];
  const bystander = await runs.start(await workflowOf(easel, [pause.read(), returns("'spared'")]));
  const waiting = await runs.startUntil(await workflowOf(easel, [gate()]), "waiting");
  await pause.reached();

  const run = await runs.start(await workflowOf(easel, [effect.write("1"), runaway(tried)]));
  await tried.reached();
  await runs.recorded(run, effect);
  tried.release();
  const failed = await runs.failure(run, "jsrunner_2", /worker/, /script_cpu_ms/);
  assert.deepEqual([tried.count, effect.count], [3, 1]);

  pause.release();
  assert.equal(await runs.output(bystander), "spared");
  await runs.answer(waiting);
  await runs.until(waiting, "succeeded");

  await crashServer(easel);
  await runs.startUntil(await workflowOf(easel, [script("")]), "succeeded");
  assert.deepEqual(await runs.get(run), failed);
  assert.equal(tried.count, 3);
});

test("a production run that brings its worker down resets no route's request", async () => {
  const [tried, pause] = [endpoint(), endpoint({ hold: EVERY })];
  const route = await liveScript(easel, `await fetch("${pause.url}"); return "answered";`);
  const workflow = await workflowOf(easel, [runaway(tried)]);
  await publish(easel, workflow);
  const reply = easel.fetch(route.path);
  await pause.reached();

  const run = await runs.start(workflow, { env: "production" });
  await tried.reached(2);
  pause.release();
  assert.equal(await (await reply).json(), "answered");
  await runs.cancel(run);
  await runs.until(run, "cancelled");
});

test("a loop that the engine can stop fails the run at once", async () => {
  const tried = endpoint();
  const workflow = await workflowOf(easel, [tried.read(), script("for (;;);")]);
  await runs.failure(await runs.start(workflow), "jsrunner_2", "script_cpu_ms");
  assert.equal(tried.count, 1);
});
