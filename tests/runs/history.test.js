// What history takes of the disk.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { eventually, script, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { megabytesIn } from "../support/resources.js";
import { gate, loop, Runs, workflowOf } from "../support/runs.js";

const CAP_MB = 20;
const RUNS = 2000;
const RUNS_AT_ONCE = 16;

// Random, so that no compression can make it small.
const MAKE_100_KB = script(`import { randomBytes } from "crypto";
  return randomBytes(75_000).toString("base64");`);

test("history settles near its cap with no restart, and a waiting run is kept", async (t) => {
  const easel = await startEasel({ alone: true, toml: `[limits]\nhistory_mb = ${CAP_MB}\n` });
  t.after(() => easel.stop());
  const runs = new Runs(easel);
  const patient = await workflowOf(easel, [script("held = input;"), gate(), returns("held")]);
  const waiting = await runs.startUntil(patient, "waiting", { input: "from before" });
  const bulky = await workflowOf(easel, [MAKE_100_KB, returns("input.length")]);

  const ids = [];
  async function runInTurn() {
    for (let count = 0; count < RUNS / RUNS_AT_ONCE; count += 1) {
      const { id, output } = await runs.start(bulky, { waitSeconds: 25 });
      assert.equal(output, 100_000);
      ids.push(id);
    }
  }
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, runInTurn));
  await eventually(() => {
    const megabytes = megabytesIn(easel.data);
    assert.ok(megabytes < CAP_MB * 1.5, `The data folder holds ${megabytes} MB`);
  });

  assertRefusal(await easel.refused("get_run", { runId: ids[0] }), "not_found");
  assert.equal((await runs.get({ id: ids.at(-1) })).output, 100_000);
  assert.equal((await runs.of(bulky)).length, 50, "A quarter of the cap should still be in use");
  await runs.answer(waiting);
  assert.equal(await runs.output(waiting), "from before");
});

test("a list that grows in place is not stored again in each round", async (t) => {
  const easel = await startEasel({ alone: true });
  t.after(() => easel.stop());
  const grow = script(`import { randomBytes } from "crypto";
    state.list.push(randomBytes(750).toString("base64"));`);
  const chain = [script("state = { list: [] };"), loop(600, [grow]), gate()];
  const workflow = await workflowOf(easel, [...chain, returns("state.list.length")]);
  const runs = new Runs(easel);
  const run = await runs.startUntil(workflow, "waiting");

  // The list ends at 0.6 MB. Its 600 states together would take 180.
  const megabytes = megabytesIn(easel.data);
  assert.ok(megabytes < 20, `The data folder holds ${megabytes} MB`);
  await runs.answer(run);
  assert.equal(await runs.output(run), 600);
});
