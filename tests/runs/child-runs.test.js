// trigger_workflow's mode wait, and the links between a run and those that it starts.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { chainRunner, respond, returns, routeOf, throws } from "../support/chains.js";
import { causeOf } from "../support/databases.js";
import { EVERY, LOST, startEndpoints } from "../support/endpoints.js";
import { publish, startEasel } from "../support/index.js";
import { rewrite } from "../support/releases.js";
import {
  callTo,
  continuing,
  crashServer,
  crashWorkers,
  flowOf,
  forEach,
  gate,
  range,
  retry,
  Runs,
  starting,
  stepOf,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const routes = chainRunner(easel);

const awaiting = (item, data) =>
  starting(item, { mode: "wait", useInput: true, retryDelayMs: 0, ...data });
const start = async (chain, fields) =>
  runs.start(await workflowOf(easel, chain, fields), { input: 2 });
const countOf = async (item) => (await runs.of(item)).length;

for (const [kind, make] of Object.entries({ workflow: workflowOf, flow: flowOf })) {
  test(`a ${kind} gets the output of the ${kind} that it waits for`, async () => {
    const child = await make(easel, [returns("{ doubled: input * 2 }")]);
    const parent = await make(easel, [awaiting(child), returns("input.doubled + 1")]);
    assert.equal(await runs.output(await runs.start(parent, { input: 2 })), 5);
  });
}

for (const data of [{ mode: "now" }, { mode: "wait" }, { mode: "later", runAt: "1ms" }]) {
  test(`in mode ${data.mode}, the step names the child and the child its parent`, async () => {
    const child = await workflowOf(easel, []);
    await runs.start(child);
    const parent = await runs.until(await start([starting(child, data)]), "succeeded");
    const { childRunId } = stepOf(parent, "trigger_workflow_1");
    assert.equal((await runs.until({ id: childRunId }, "succeeded")).parentRunId, parent.id);
    assert.deepEqual(
      (await runs.of({}, { parentRunId: parent.id })).map(({ id }) => id),
      [childRunId],
    );
    assert.equal(parent.parentRunId, undefined);
  });
}

test("a step names its child while it still waits for it", async () => {
  const child = await workflowOf(easel, [gate()]);
  const parent = await runs.until(await start([awaiting(child)]), "waiting");
  assert.equal(stepOf(parent, "trigger_workflow_1").childRunId, (await runs.firstOf(child)).id);
});

test("a queued custom block's run has its parent too", async () => {
  const parent = await start([await callTo(easel, [returns("1")], { invoke: "queued" })]);
  await runs.until(parent, "succeeded");
  assert.equal((await runs.of({}, { parentRunId: parent.id })).length, 1);
});

test("the parent waits through the child's attempts", async () => {
  const child = await workflowOf(easel, [endpoint({ fail: [1, 2] }).read()]);
  assert.equal(await runs.output(await start([awaiting(child)])), 2);
  assert.equal((await runs.firstOf(child)).attempt, 3);
});

test("the child's last failure is thrown in the parent, which can handle it", async () => {
  const child = await workflowOf(easel, [throws("no stock")]);
  const step = awaiting(child, { maxAttempts: 2 });
  const failed = await runs.failure(await start([step]), "trigger_workflow_1", "no stock");
  const { id, attempt } = await runs.firstOf(child);
  assert.deepEqual([stepOf(failed, "trigger_workflow_1").childRunId, attempt], [id, 2]);
  const handled = await start([continuing(step), returns("getError().message")]);
  assertMentions(await runs.output(handled), "no stock");
});

for (const [status, end] of Object.entries({
  denied: (run) => runs.answer(run, "reject"),
  cancelled: (run) => runs.cancel(run),
})) {
  test(`a child that is ${status} fails its parent, which says so`, async () => {
    const [child, never] = [await workflowOf(easel, [gate()]), endpoint()];
    const parent = await runs.until(await start([awaiting(child), never.write()]), "waiting");
    const childRun = await runs.firstOf(child);
    await end(childRun);
    await runs.failure(parent, /rejected|cancelled/i, childRun.id);
    assert.equal(never.count, 0);
  });
}

test("cancelling the parent leaves the child running", async () => {
  const child = await workflowOf(easel, [gate()]);
  const parent = await runs.until(await start([awaiting(child)]), "waiting");
  await runs.cancel(parent);
  const childRun = await runs.firstOf(child);
  await runs.answer(childRun);
  await runs.until(childRun, "succeeded");
  await runs.until(parent, "cancelled");
});

/** Gives a parent with automatic attempts, whose child's write is in doubt. */
async function withChildInDoubt() {
  const effect = endpoint({ answers: { 1: LOST } });
  const child = await workflowOf(easel, [effect.post("1"), returns("input.data")]);
  const parent = await runs.trigger(await workflowOf(easel, [awaiting(child)]));
  const childRun = await runs.inDoubt(await runs.firstOf(child));
  await runs.until(parent, "waiting");
  return { effect, child, childRun, parent };
}

test("a parent waits while its child is in doubt, and goes on once that is settled", async () => {
  const { effect, child, childRun, parent } = await withChildInDoubt();
  await crashServer(easel);
  await runs.resolve([childRun], "done", { output: { data: "by hand" } });
  assert.deepEqual(
    [await runs.output(parent), effect.count, await countOf(child)],
    ["by hand", 1, 1],
  );
});

test("a parent gets the output of the run that resumes its child in doubt", async () => {
  const { effect, childRun, parent } = await withChildInDoubt();
  await runs.retry(childRun, "resume");
  assert.deepEqual([await runs.output(parent), effect.count], [{ call: 2 }, 2]);
});

test("a parent fails once its child in doubt is given up, and the write is not repeated", async () => {
  const { effect, childRun, parent } = await withChildInDoubt();
  await runs.cancel(childRun);
  await runs.failure(parent, childRun.id);
  assert.equal(effect.count, 1);
});

test("the parent's attempts and resumes keep a child that succeeded", async () => {
  const [effect, flaky] = [endpoint(), endpoint({ fail: [1, 2] })];
  const child = await workflowOf(easel, [effect.write("1"), returns("Math.random()")]);
  const parent = await workflowOf(easel, [awaiting(child), flaky.read()]);
  const failed = await runs.failure(await runs.trigger(parent, { maxAttempts: 2 }));
  const resumed = await runs.until(await runs.retry(failed, "resume"), "succeeded");

  const childRun = await runs.get(await runs.firstOf(child));
  assert.deepEqual([resumed.output, effect.count, await countOf(child)], [childRun.output, 1, 1]);
  assert.equal(stepOf(resumed, "trigger_workflow_1").childRunId, childRun.id);
});

test("the parent's attempts do not repeat the writes of a child that failed", async () => {
  const effect = endpoint();
  const child = await workflowOf(easel, [effect.write("1"), throws("no stock")]);
  const parent = await workflowOf(easel, [awaiting(child, { maxAttempts: 1 })]);
  await runs.failure(await runs.trigger(parent), "no stock");
  assert.equal(effect.count, 1);
});

test("once a failed child is resumed, a resume of its parent gets the new output", async () => {
  const effect = endpoint();
  const child = await workflowOf(easel, [throws("a bug"), effect.write("1")]);
  const failed = await runs.failure(await start([awaiting(child, { maxAttempts: 1 })]));
  await rewrite(easel, child, "return 'fixed';");
  await runs.until(await runs.retry(await runs.firstOf(child), "resume"), "succeeded");
  assert.equal(await runs.output(await runs.retry(failed, "resume")), "fixed");
  assert.equal(effect.count, 1);
});

test("rerun starts a new child", async () => {
  const child = await workflowOf(easel, [throws("a bug")]);
  const failed = await runs.failure(await start([awaiting(child, { maxAttempts: 1 })]));
  await rewrite(easel, child, "return 'fixed';");
  const resumed = await runs.retry(failed, "resume", { rerun: ["trigger_workflow_1"] });
  assert.deepEqual([await runs.output(resumed), await countOf(child)], ["fixed", 2]);
});

test("a retry block starts a new child for each try", async () => {
  const child = await workflowOf(easel, [endpoint({ fail: [1] }).read()]);
  const parent = await start([retry({ executor: [awaiting(child, { maxAttempts: 1 })] })]);
  assert.deepEqual([await runs.output(parent), await countOf(child)], [2, 2]);
});

for (const [victim, crash] of Object.entries({ server: crashServer, workers: crashWorkers })) {
  test(`a parent goes on waiting for the same child after SIGKILL of the ${victim}`, async () => {
    const pause = endpoint({ hold: [1] });
    const child = await workflowOf(easel, [pause.read(), returns("input * 21")]);
    const parent = await start([awaiting(child)]);
    await pause.reached();
    await crash(easel);
    assert.deepEqual([await runs.output(parent), await countOf(child)], [42, 1]);
  });
}

test("rounds side by side each wait for a child of their own", async () => {
  const child = await workflowOf(easel, [returns("input * 2")], { concurrency: 2 });
  const rounds = forEach([awaiting(child)], { concurrency: 5, collect: true });
  const parent = await runs.start(await workflowOf(easel, [rounds]), { input: range(20) });
  assert.deepEqual(
    await runs.output(parent),
    range(20).map((item) => item * 2),
  );
  assert.equal((await runs.of(child, { parentRunId: parent.id })).length, 20);
});

test("parents that give one idempotencyKey all get the one child's output", async () => {
  const child = await workflowOf(easel, [returns("Math.random()")]);
  const chain = [awaiting(child, { idempotencyKey: "once" })];
  const outputs = [await runs.output(await start(chain)), await runs.output(await start(chain))];
  assert.deepEqual([new Set(outputs).size, await countOf(child)], [1, 1]);
});

test("a route gets the child's output or its error", async () => {
  const child = await workflowOf(easel, [returns("input.n.toFixed(1)")]);
  const route = await routeOf(easel, [awaiting(child, { maxAttempts: 1 }), respond()], {
    method: "POST",
  });
  for (const item of [child, route]) await publish(easel, item);
  assert.equal(await (await easel.fetch(route.path, { json: { n: 2 } })).json(), "2.0");
  const error = await routes.failure([awaiting(child, { maxAttempts: 1 })], { body: { n: "x" } });
  assertMentions(causeOf(error), "toFixed");
});

test("a route waits only until its own timeout, and the child goes on", async () => {
  const pause = endpoint({ hold: EVERY });
  const child = await workflowOf(easel, [pause.read()]);
  assert.equal((await routes.run([awaiting(child), respond()], { timeoutSeconds: 1 })).status, 504);
  pause.release();
  await runs.until(await runs.firstOf(child), "succeeded");
});
