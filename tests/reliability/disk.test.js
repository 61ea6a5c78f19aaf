// A disk that takes no more. A limit on the size of files stands in for it, which needs no root.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import { assertMentions, readCanvas } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { node, putFile, readText, startFlowServer } from "../support/flows.js";
import { eventually, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { prepareMixedLoad } from "../support/mixed-load.js";
import { lowerLimit, processesOf, watchProcesses } from "../support/resources.js";
import { crashServer, gate, Runs, workflowOf } from "../support/runs.js";

const endpoint = await startEndpoints();

/** No file takes a byte past `bytes`. Returns a way to make room again. */
function fillDisk(pids, bytes = 0) {
  const undos = pids.map((pid) => lowerLimit(pid, "fsize", bytes));
  return () => undos.forEach((undo) => undo());
}

async function startOwn(t) {
  const easel = await startEasel({ alone: true });
  t.after(() => easel.kill());
  return { easel, runs: new Runs(easel) };
}

test("under load, a full disk refuses writes, loses none, and heals unaided", async (t) => {
  const { easel } = await startOwn(t);
  const reading = await liveScript(easel, "return 'up';", { recordExecution: true });
  const load = await prepareMixedLoad(easel, { callsPerSecond: 100 });
  load.start();
  await load.progress(20);
  const assertUnharmed = watchProcesses(easel);

  const makeRoom = fillDisk(processesOf(easel));
  await eventually(() => load.refused >= 20);
  assert.equal(await (await easel.fetch(reading.path)).json(), "up");
  assert.ok((await easel.call("list_runs")).items.length > 0);

  makeRoom();
  await load.progress(20);
  await load.audit({ mayFailWith: /disk/ });
  assertUnharmed();
});

test("on a full disk, an edit, a start and a decision are refused with the cause", async (t) => {
  const { easel, runs } = await startOwn(t);
  const workflow = await workflowOf(easel, [gate(), returns("'approved once'")]);
  const run = await runs.startUntil(workflow, "waiting");
  const before = await readCanvas(easel, workflow);
  const ops = [{ op: "add_block", type: "sticky_note" }];
  const edit = { target: workflow.target, revision: before.revision, ops };

  const makeRoom = fillDisk(processesOf(easel));
  await assert.rejects(easel.call("edit_canvas", edit), /answered 5.*disk/);
  await assert.rejects(runs.start(workflow), /answered 5.*disk/);
  await assert.rejects(runs.answer(run, "reject"), /answered 5.*disk/);
  assertMentions(easel.log, "disk");

  makeRoom();
  assert.deepEqual(await readCanvas(easel, workflow), before);
  assert.equal((await runs.of(workflow)).length, 1);
  await runs.answer(run);
  assert.equal(await runs.output(run), "approved once");
  await easel.call("edit_canvas", edit);
});

for (const [how, goOn] of [
  ["there is room again", (_, makeRoom) => makeRoom()],
  ["a crash and a restart", crashServer],
]) {
  test(`a run makes no write that its journal cannot hold, and goes on after ${how}`, async (t) => {
    const { easel, runs } = await startOwn(t);
    const [pause, effect] = [endpoint({ hold: EVERY }), endpoint()];
    const run = await runs.start(await workflowOf(easel, [pause.read(), effect.write("1")]));
    await pause.reached();

    const makeRoom = fillDisk([easel.pid]);
    pause.release();
    // The store tries again each second.
    await eventually(() => easel.log.match(/disk/g)?.length >= 1);
    await easel.call("whoami");
    assert.equal(effect.count, 0);

    await goOn(easel, makeRoom);
    await runs.until(run, "succeeded");
    assert.equal(effect.count, 1);
  });
}

test("a writefile that does not fit leaves the old file, and no part of the new", async (t) => {
  const { easel, flows, home } = await startFlowServer();
  t.after(() => easel.stop());
  const path = putFile(home, "out/report.txt", "");
  await flows.run(node("writefile", { path, content: "old" }));

  fillDisk(easel.workerPids(), 100);
  const run = await flows.failed(node("writefile", { path, content: "new".repeat(100) }));
  assertMentions(run.error, "report.txt", "too large");
  assert.deepEqual([readdirSync(dirname(path)), readText(path)], [["report.txt"], "old"]);
});
