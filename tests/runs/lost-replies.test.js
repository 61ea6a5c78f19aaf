// A canvas that handles a failed request can tell whether it may have taken effect.

import assert from "node:assert/strict";
import { test } from "node:test";

import { returns } from "../support/chains.js";
import { LOST, startEndpoints } from "../support/endpoints.js";
import { startEasel } from "../support/index.js";
import { continuing, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

for (const [sender, method] of Object.entries({ "a block": "post", "a script": "write" })) {
  test(`the POST of ${sender} may have happened after a lost reply, and not after a refusal`, async () => {
    const effect = endpoint({ answers: { 1: LOST, 2: { status: 422 } } });
    const chain = [continuing(effect[method]("1")), returns("getError().mayHaveHappened === true")];
    const workflow = await workflowOf(easel, chain);
    assert.equal(await runs.output(await runs.start(workflow)), true);
    assert.equal(await runs.output(await runs.start(workflow)), false);
  });
}
