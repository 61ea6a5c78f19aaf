// A run that takes another course than its journal stops before any write, and can be resumed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block, respond } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import { continuing, gate, retry, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

// The server's time zone is in no journal. This gives "zone1" at first, and "zone2" after the move.
const ZONE = '("zone" + new Date(0).getTimezoneOffset() / 60)';

/** Starts a run with automatic attempts, and approves its gate on a server that has moved. */
async function acrossMove(before, after, fields) {
  await easel.restart({ env: { TZ: "Etc/GMT+1" } });
  const run = await runs.trigger(await workflowOf(easel, [...before, gate(), ...after], fields));
  await runs.until(run, "waiting");
  await easel.restart({ env: { TZ: "Etc/GMT+2" } });
  await runs.answer(run);
  return run;
}

const readingZone = ({ url }) => block("httprequest", { url: `js: return "${url}?" + ${ZONE}` });

test("another request fails the run, which names the step and both requests", async () => {
  const [read, effect] = [endpoint(), endpoint()];
  const run = await acrossMove([readingZone(read)], [effect.write("1")]);
  const both = [`${read.url}?zone1`, `${read.url}?zone2`];
  const failed = await runs.failure(run, "diverged", "httprequest_1", ...both);
  assert.deepEqual(
    [failed.attempt, failed.inDoubt, read.count, effect.count],
    [1, undefined, 1, 0],
  );

  // The approval was for what the old request gave, so the gate asks again.
  const resumed = await runs.retry(failed, "resume");
  await runs.answer(resumed);
  await runs.until(resumed, "succeeded");
  assert.deepEqual([read.count, effect.count], [2, 1]);
});

test("a write that would now differ is not made, by the run or by its resume", async () => {
  const effect = endpoint();
  const run = await acrossMove([effect.post(ZONE)], []);
  const failed = await runs.failure(run, "diverged", "httprequest_1", "zone1", "zone2");
  await runs.ended(await runs.retry(failed, "resume"), "waiting");
  assert.deepEqual(effect.values, ["zone1"]);
});

test("another branch is noticed before its write", async () => {
  const never = endpoint();
  const conditions = [{ operator: "js", js: `return ${ZONE} === "zone2";` }];
  const branches = { success: [never.write("1")], failure: [endpoint().read()] };
  const choice = block(
    "orchestrator",
    {},
    { orchestrate: [block("if", { conditions }, branches)] },
  );
  await runs.failure(await acrossMove([choice], []), "diverged");
  assert.equal(never.count, 0);
});

test("other variables at a gate are noticed, so that no unapproved value is written", async () => {
  const never = endpoint();
  const run = await acrossMove([script(`payee = ${ZONE};`)], [never.write("payee")]);
  await runs.failure(run, "diverged", "gate_1");
  assert.equal(never.count, 0);
});

test("no retry, continueOnError or error handler goes on after a divergence", async () => {
  const never = endpoint();
  const tried = retry({
    executor: [continuing(readingZone(endpoint()))],
    failure: [never.write()],
  });
  const before = [block("orchestrator", { onError: "settle" }, { orchestrate: [tried] })];
  const run = await acrossMove(before, [never.write()], { onError: [never.write(), respond()] });
  await runs.failure(run, "diverged");
  assert.equal(never.count, 0);
});
