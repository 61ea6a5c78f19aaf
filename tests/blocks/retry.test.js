import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertReply, block, chainRunner, respond, returns, throws } from "../support/chains.js";
import { script, startEasel, startMock } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, failure } = chainRunner(easel);

// Clocks round, so a wait may look this much shorter than it was.
const CLOCK_SLACK_MS = 3;

function retry(executor, data = {}) {
  const branches = { executor, success: [respond("200")], failure: [respond("502")] };
  return block("retry", { retryType: "none", ...data }, branches);
}

test("each try gets the block's input, nothing is undone, and success gets the output", async () => {
  const flaky = script("(seen ??= []).push(input); if (seen.length < 3) throw 'no'; return seen");
  const call = await run([retry([returns("input + 1"), flaky])], { body: 1 });
  assertReply(call, 200, [2, 2, 2]);
});

for (const [maxRetries, attempts] of [
  [1, 2],
  [10, 11],
  ["2", 3],
  ["", 4],
  [null, 4],
  [undefined, 4],
]) {
  test(`maxRetries of ${JSON.stringify(maxRetries)} allows ${attempts} tries`, async () => {
    const failing = script("tries = (tries ?? 0) + 1; throw new Error('try ' + tries)");
    const call = await run([retry([failing], { maxRetries })]);
    assertReply(call, 502, { attempts, message: `try ${attempts}` });
  });
}

for (const data of [
  { maxRetries: 0 },
  { maxRetries: 11 },
  { maxRetries: 1.5 },
  { delayMs: -1 },
  { maxDelayMs: "30001" },
  { retryType: "random" },
]) {
  test(`${JSON.stringify(data)} is refused at save`, async () => {
    await assert.rejects(
      run([retry([throws("no")], data)]),
      new RegExp(`retry_1.*${Object.keys(data)}`),
    );
  });
}

test("the message includes the error's cause", async () => {
  const call = await run([
    retry([script("throw new Error('outer', { cause: new Error('inner') })")]),
  ]);
  assert.equal(call.body.message, "outer: inner");
});

test("with failure open, the last error is thrown again", async () => {
  const executor = [script("tries = (tries ?? 0) + 1; throw new Error('try ' + tries)")];
  const error = await failure([block("retry", { retryType: "none" }, { executor })]);
  assert.equal(error.block.key, "jsrunner_1");
  assert.match(error.message, /try 4/);
});

test("a wired failure keeps the error from the error chain", async () => {
  assert.equal((await run([retry([throws("no")])], { onError: [respond("418")] })).status, 502);
});

test("a response in the chain ends the run without another try, whatever its status", async () => {
  assertReply(await run([retry([returns("tries = (tries ?? 0) + 1"), respond("503")])]), 503, 1);
});

test("an error after success is not retried", async () => {
  const branches = {
    executor: [script("tries = (tries ?? 0) + 1")],
    success: [throws("late")],
    failure: [respond("502")],
  };
  const onError = [returns("[input, tries]"), respond("409")];
  assertReply(await run([block("retry", {}, branches)], { onError }), 409, ["Error: late", 1]);
});

test("nested retries multiply their tries", async () => {
  const executor = [script("tries = (tries ?? 0) + 1; throw new Error(String(tries))")];
  const inner = block("retry", { retryType: "none", maxRetries: 2 }, { executor });
  assertReply(await run([retry([inner], { maxRetries: 1 })]), 502, { attempts: 2, message: "6" });
});

// A busy machine can only lengthen a wait, so these check the least that each may be.
const WAITS = { fixed: [20, 20, 20], linear: [20, 40, 60], exponential: [20, 40, 80] };

for (const [retryType, waits] of Object.entries(WAITS)) {
  test(`${retryType} waits at least ${waits.join(", ")} ms`, async () => {
    const timed = script(
      "(times ??= []).push(Date.now()); if (times.length < 4) throw 1; return times",
    );
    const { body: times } = await run([retry([timed], { retryType, delayMs: "20" })]);
    waits.forEach((wait, i) =>
      assert.ok(times[i + 1] - times[i] >= wait - CLOCK_SLACK_MS, `${times}`),
    );
  });
}

// Without the cap, these would pass the route's timeout.
for (const retryType of ["fixed", "linear", "exponential", "exponential_jitter"]) {
  test(`maxDelayMs caps ${retryType} waits`, async () => {
    const data = { retryType, maxRetries: 10, delayMs: 30_000, maxDelayMs: 1 };
    assert.equal((await run([retry([throws("no")], data)], { timeoutSeconds: 20 })).status, 502);
  });
}

test("none ignores delayMs", async () => {
  const call = await run([retry([throws("no")], { delayMs: 30_000 })], { timeoutSeconds: 20 });
  assert.equal(call.status, 502);
});

test("the route's timeout ends a wait, past failure and the error chain", async () => {
  const chain = [retry([throws("no")], { retryType: "fixed", delayMs: 30_000 })];
  assert.equal((await run(chain, { timeoutSeconds: 1, onError: [respond("418")] })).status, 504);
});

const viaBlock = (url) => block("httprequest", { url });
const viaClient = (url) => script(`await httpClient.get("${url}")`);
const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();

const RETRY_AFTERS = [
  ["in seconds is waited for", viaBlock, "1", 30_000, 1000],
  ["is capped by maxDelayMs", viaBlock, "3600", 100, 100],
  ["may be a date", viaBlock, inAnHour, 100, 100],
  ["counts for httpClient too", viaClient, "3600", 100, 100],
  ["that cannot be read is ignored", viaBlock, "soon", 30_000, 0],
];

for (const [name, requestTo, retryAfter, maxDelayMs, waitMs] of RETRY_AFTERS) {
  test(`Retry-After ${name}`, async () => {
    const times = [];
    const mock = await startMock((_, response) => {
      times.push(performance.now());
      response.writeHead(times.length === 1 ? 429 : 204, { "Retry-After": retryAfter }).end();
    });
    const call = await run([retry([requestTo(mock.url)], { maxDelayMs })], { timeoutSeconds: 20 });
    assert.equal(call.status, 200);
    assert.equal(times.length, 2);
    assert.ok(times[1] - times[0] >= waitMs - CLOCK_SLACK_MS, `${times}`);
  });
}
