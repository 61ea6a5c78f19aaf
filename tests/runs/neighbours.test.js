// Large and busy runs take turns, and harm no run beside them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, script, startEasel } from "../support/index.js";
import { ascending, hasEnded, loop, range, Runs, workflowOf } from "../support/runs.js";

const WORKER_MB = 256;

const withMemory = (megabytes) => ({ toml: `[limits]\nworker_memory_mb = ${megabytes}\n` });
const easel = await startEasel(withMemory(WORKER_MB));
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const makeRows = (count) =>
  returns(`Array.from({ length: ${count} }, (_, id) =>
    ({ id, name: "Customer " + id, email: id + "@example.com", isActive: id % 2 === 0 }))`);
const MAP_ROWS = returns("input.map((row) => ({ ...row, name: row.name.toUpperCase() }))");

/** Does `work` beside runs with writes under way, which a worker's end would leave in doubt. */
async function besideWrites(work) {
  const held = endpoint({ hold: EVERY });
  const workflow = await workflowOf(easel, [held.post("1", { timeoutMs: 120_000 })]);
  const bystanders = await Promise.all(range(5).map(() => runs.start(workflow)));
  await held.reached(5);
  const result = await work();
  held.release();
  for (const run of bystanders) await runs.until(run, "succeeded");
  assert.equal(held.count, 5);
  return result;
}

test("200,000 rows are filtered and mapped in a quarter of the default memory", async () => {
  const filter = returns("input.filter(({ isActive }) => isActive)");
  const workflow = await workflowOf(easel, [
    makeRows(200_000),
    filter,
    MAP_ROWS,
    returns("input.length"),
  ]);
  assert.equal(await besideWrites(async () => runs.output(await runs.start(workflow))), 100_000);
});

test("50 runs that each map 5,000 rows all end, and each POSTs once", async () => {
  const effect = endpoint();
  const chain = [
    script("own = input;"),
    makeRows(5000),
    MAP_ROWS,
    effect.write("own"),
    returns("input.length"),
  ];
  const workflow = await workflowOf(easel, chain);
  await besideWrites(async () => {
    const started = await Promise.all(range(50).map((input) => runs.start(workflow, { input })));
    await effect.reached(50);
    await eventually(async () => {
      for (const status of ["queued", "running"])
        assert.deepEqual(await runs.of(workflow, { status }), []);
    });
    assert.deepEqual(await runs.of(workflow, { status: "failed" }), []);
    assert.equal(await runs.output(started.at(-1)), 5000);
  });
  assert.deepEqual(ascending(effect.values), range(50));
});

test("more slow runs of one workflow than there are slots hold up no other", async (t) => {
  const server = await startEasel();
  t.after(() => server.stop());
  const own = new Runs(server);
  const pause = endpoint({ hold: EVERY });
  const slow = await workflowOf(server, [pause.read()]);
  const started = await Promise.all(range(300).map(() => own.start(slow)));
  await pause.reached(256);
  await own.startUntil(await workflowOf(server, [returns("1")]), "succeeded");
  assert.deepEqual(await own.of(slow, { status: "failed" }), []);
  pause.release();
  await pause.reached(300);
  await own.until(started.at(-1), "succeeded");
});

test("a trivial run passes runs that compute without end", async () => {
  const spin = script("let sum = 0; for (let n = 0; n < 2e7; n += 1) sum += n % 7; return sum;");
  const begun = endpoint();
  const busy = await workflowOf(easel, [begun.read(), loop(1_000_000, [spin])]);
  const started = await Promise.all(range(6).map(() => runs.start(busy)));
  await begun.reached(6);
  await runs.startUntil(await workflowOf(easel, [endpoint().write("1")]), "succeeded");
  assert.deepEqual((await runs.of(busy)).filter(hasEnded), []);
  for (const run of started) await runs.cancel(run);
});

test("an answer that has arrived is no timeout, however long another run computes", async () => {
  const [effect, signal] = [endpoint({ hold: [1] }), endpoint({ hold: [1] })];
  const spin = script("for (const end = Date.now() + 1500; Date.now() < end; );");
  const busy = await runs.start(await workflowOf(easel, [signal.read(), spin]));
  await signal.reached();
  const run = await runs.trigger(await workflowOf(easel, [effect.post("1", { timeoutMs: 1000 })]));
  await effect.reached();
  signal.release();
  // The answer goes out once the other run has the worker.
  setTimeout(() => effect.release(), 100);
  assert.deepEqual([(await runs.until(run, "succeeded")).attempt, effect.count], [1, 1]);
  await runs.until(busy, "succeeded");
});

test("a run that is too large fails alone, and can be resumed once the limit is raised", async () => {
  // The pause keeps a quick run from ending before its memory is looked at.
  const [effect, pause] = [endpoint(), endpoint({ hold: EVERY })];
  const grow = script("held.push(new Uint8Array(4 * 1024 * 1024).fill(1));");
  const rounds = (1.5 * WORKER_MB) / 4;
  const chain = [
    effect.write("1"),
    script("held = [];"),
    loop(rounds, [grow]),
    pause.read(),
    returns("held.length"),
  ];
  const workflow = await workflowOf(easel, chain);
  const failed = await besideWrites(async () =>
    runs.failure(await runs.trigger(workflow), "worker_memory_mb"),
  );
  assert.equal(failed.attempt, 1);

  pause.release();
  await easel.restart(withMemory(4 * WORKER_MB));
  assert.deepEqual(
    [await runs.output(await runs.retry(failed, "resume")), effect.count],
    [rounds, 1],
  );
});
