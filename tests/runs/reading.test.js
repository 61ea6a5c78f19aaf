// get_run, list_runs and the files under /api/runs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { update } from "../support/canvas-ops.js";
import { returns, throws } from "../support/chains.js";
import { editCanvas, script, startEasel } from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import {
  callTo,
  flowOf,
  gate,
  graphOf,
  loop,
  parallel,
  range,
  retry,
  Runs,
  stepsOf,
  workflowOf,
} from "../support/runs.js";

const UNKNOWN_ID = "01900000-0000-7000-8000-000000000000";
const FILES = ["steps.json", "flow_snapshot.json"];

const easel = await startEasel({ peers: 1 });
const runs = new Runs(easel);

const idsOf = (list) => list.map(({ id }) => id);
const scriptsOf = (steps) => steps.filter(({ type }) => type === "jsrunner");
const finish = async (chain) => runs.startUntil(await workflowOf(easel, chain), "succeeded");

async function download({ id }, file) {
  const reply = await easel.fetchAdmin(`/api/runs/${id}/${file}`, { token: easel.adminToken });
  assert.equal(reply.status, 200);
  assert.match(reply.headers.get("content-type"), /^application\/json/);
  return reply.json();
}

test("each execution is a step, in starting order, and a nested one has its path", async () => {
  const run = await finish([loop(2, [returns("input * 10")]), returns("'after'")]);
  assert.deepEqual(
    stepsOf(run).map(({ key, path }) => [key, path]),
    [
      ["forloop_1", undefined],
      ["jsrunner_1", "forloop_1[0]/jsrunner_1"],
      ["jsrunner_1", "forloop_1[1]/jsrunner_1"],
      ["jsrunner_2", undefined],
    ],
  );
  assert.deepEqual(
    scriptsOf(run.steps).map(({ result }) => result),
    [0, 10, "after"],
  );
});

test("no two executions share a path, through tries, branches and custom blocks", async () => {
  const flaky = script("tries = (tries ?? 0) + 1; if (tries % 2) throw new Error('odd');");
  const inner = await callTo(easel, [script("")]);
  const run = await finish([loop(2, [parallel([retry({ executor: [flaky] })], [inner], [inner])])]);

  const steps = scriptsOf(run.steps);
  assert.equal(new Set(steps.map(({ path }) => path)).size, 8);
  assert.equal(steps.length, 8);
  for (const { path } of steps) {
    assert.match(path, /^forloop_1\[[01]\]\/orchestrator_1.*\/(retry|custom)_.*\/jsrunner_1$/);
  }
  assert.equal(steps.filter(({ status }) => status === "failed").length, 2);
});

test("steps come 1,000 at a time, and the pages hold each once", async () => {
  const run = await finish([loop(2300, [returns("input")])]);
  const pages = [];
  for (const stepsOffset of [0, 1000, 2000, 3000]) {
    const page = await runs.get(run, { stepsOffset });
    assert.equal(page.stepCount, run.stepCount);
    assert.equal(page.nextStepsOffset, stepsOffset < 2000 ? stepsOffset + 1000 : undefined);
    pages.push(page.steps);
  }
  assert.deepEqual(
    pages.map(({ length }) => length),
    [1000, 1000, run.stepCount - 2000, 0],
  );
  assert.deepEqual(pages[0], run.steps);
  assert.deepEqual(
    scriptsOf(pages.flat()).map(({ result }) => result),
    Array.from({ length: 2300 }, (_, round) => round),
  );
  assertInvalid(await easel.refused("get_run", { runId: run.id, stepsOffset: -1 }), "stepsOffset");
});

test("large steps make smaller pages, and nextStepsOffset leads through all of them", async () => {
  const wordy = script(`/* ${"x".repeat(100_000)} */ return input;`);
  const run = await finish([loop(300, [wordy])]);
  const pages = [];
  for (let stepsOffset = 0; stepsOffset !== undefined;) {
    const page = await runs.get(run, { stepsOffset });
    assert.ok(JSON.stringify(page).length < 20_000_000, "A page is too large");
    pages.push(page.steps);
    stepsOffset = page.nextStepsOffset;
  }
  assert.ok(pages.length > 1);
  assert.deepEqual(
    scriptsOf(pages.flat()).map(({ result }) => result),
    range(300),
  );
});

test("a result is shown cut, and the next block gets all of it", async () => {
  const run = await finish([returns("'x'.repeat(2_000_000)"), returns("input.length")]);
  const [{ result, truncated }] = scriptsOf(run.steps);
  assert.deepEqual([run.output, truncated], [2_000_000, true]);
  assert.ok(result.length <= 1_048_577, `${result.length}`);
});

test("list_runs gives the newest first, and filters by target and status", async () => {
  const picky = script("if (input === 'bad') throw new Error('bad');");
  const [workflow, flow] = [await workflowOf(easel, [picky]), await flowOf(easel, [gate()])];
  const good = await runs.startUntil(workflow, "succeeded");
  const bad = await runs.startUntil(workflow, "failed", { input: "bad" });
  const waiting = await runs.startUntil(flow, "waiting");

  assert.deepEqual(idsOf(await runs.of({})).slice(0, 3), idsOf([waiting, bad, good]));
  assert.deepEqual(idsOf(await runs.of(workflow)), idsOf([bad, good]));
  assert.deepEqual(idsOf(await runs.of(workflow, { status: "failed" })), [bad.id]);
  assert.deepEqual(idsOf(await runs.of({}, { status: "waiting" })), [waiting.id]);
  assert.deepEqual(await runs.of(flow, { status: "succeeded" }), []);
  assertInvalid(await easel.refused("list_runs", { status: "done" }), "status", "succeeded");

  const [listed] = await runs.of(workflow);
  for (const field of ["status", "target", "env", "createdAt", "endedAt"]) {
    assert.deepEqual(listed[field], bad[field], field);
  }
});

test("list_runs has 50 runs to a page", async () => {
  const workflow = await workflowOf(easel, []);
  const started = [];
  for (let count = 0; count < 53; count += 1) started.unshift(await runs.start(workflow));
  const first = await easel.call("list_runs", { target: workflow.target });
  const second = await easel.call("list_runs", { target: workflow.target, page: 2 });
  assert.deepEqual([first.items.length, first.hasNext, second.hasNext], [50, true, false]);
  assert.deepEqual(idsOf([...first.items, ...second.items]), idsOf(started));
});

test("steps.json lists the steps that get_run shows", async () => {
  const workflow = await workflowOf(easel, [loop(2, [returns("input")]), throws("at the end")]);
  const run = await runs.startUntil(workflow, "failed");
  assert.deepEqual(await download(run, "steps.json"), run.steps);
});

test("flow_snapshot.json is the graph that ran, after an edit and a deletion too", async () => {
  const blocks = [returns("'as it ran'"), returns("input + '!'")];
  const flow = await flowOf(easel, blocks);
  const run = await runs.startUntil(flow, "succeeded");
  const snapshot = await download(run, "flow_snapshot.json");
  assert.deepEqual(
    snapshot.nodes.map(({ id, type, params, x, y }) => ({ id, type, params, x, y })),
    graphOf(blocks).nodes,
  );

  await editCanvas(easel, flow, [update("n1", { value: "return 'edited';" })]);
  assert.deepEqual(await download(run, "flow_snapshot.json"), snapshot);
  await easel.call("delete_flow", { flowId: flow.id });
  assert.deepEqual(await download(run, "flow_snapshot.json"), snapshot);
  assert.deepEqual((await runs.get(run)).steps, run.steps);
  assert.equal(await runs.output(await runs.start({}, { graph: snapshot })), "as it ran!");
});

test("a workflow's snapshot has its blocks under their keys", async () => {
  const { nodes, edges } = await download(await finish([returns("1")]), "flow_snapshot.json");
  assert.deepEqual(nodes.find(({ id }) => id === "jsrunner_1").params, { value: "return 1;" });
  assert.deepEqual(
    edges.map(({ from, to }) => [from, to]),
    [["entrypoint_1", "jsrunner_1"]],
  );
});

test("a run's files need a token", async () => {
  const run = await finish([]);
  for (const file of FILES) {
    for (const token of [undefined, "not-a-token"]) {
      assert.equal((await easel.fetchAdmin(`/api/runs/${run.id}/${file}`, { token })).status, 401);
    }
  }
});

test("an unknown run or file is not found", async () => {
  for (const [tool, args] of [["get_run"], ["cancel_run"], ["retry_run", { mode: "original" }]]) {
    assertRefusal(await easel.refused(tool, { runId: UNKNOWN_ID, ...args }), "not_found");
  }
  const { id } = await finish([]);
  const paths = [
    ...FILES.map((file) => `${UNKNOWN_ID}/${file}`),
    "nope/steps.json",
    `${id}/x.json`,
  ];
  for (const path of paths) {
    const reply = await easel.fetchAdmin(`/api/runs/${path}`, { token: easel.adminToken });
    assert.equal(reply.status, 404, path);
    assert.equal(typeof (await reply.json()).error, "string");
  }
});
