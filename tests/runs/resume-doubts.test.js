// What a retry by hand does with a write whose outcome is unknown.

import assert from "node:assert/strict";
import { test } from "node:test";

import { LOST, startEndpoints } from "../support/endpoints.js";
import { startEasel } from "../support/index.js";
import { Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

for (const [outcome, calls] of Object.entries({ done: 1, not_done: 2 })) {
  test(`a run cancelled during a POST resumes into doubt, and is settled as ${outcome}`, async () => {
    const [effect, next] = [endpoint({ hold: [1] }), endpoint()];
    const run = await runs.start(await workflowOf(easel, [effect.post("1"), next.write("2")]));
    await effect.reached();
    await runs.cancel(run);
    await runs.until(run, "cancelled");

    const resumed = await runs.inDoubt(await runs.retry(run, "resume"));
    assert.deepEqual(
      resumed.doubts.map(({ path }) => path),
      ["httprequest_1"],
    );
    assert.deepEqual([effect.count, next.count], [1, 0]);

    await runs.resolve([resumed], outcome);
    await runs.until(resumed, "succeeded");
    assert.deepEqual([effect.count, next.count], [calls, 1]);
  });
}

for (const mode of ["original", "current", "resume"]) {
  test(`a retry in the mode ${mode} ends the doubt of its source`, async () => {
    const effect = endpoint({ answers: { 1: LOST } });
    const workflow = await workflowOf(easel, [effect.post("1")]);
    const source = await runs.inDoubt(await runs.start(workflow));
    await runs.until(await runs.retry(source, mode), "succeeded");
    assert.ok(!(await runs.get(source)).inDoubt, "The source is still in doubt");
    assert.deepEqual(await runs.of(workflow, { inDoubt: true }), []);
    await easel.refused("resolve_step", { runIds: [source.id], outcome: "not_done" });
    assert.equal(effect.count, 2);
  });
}
