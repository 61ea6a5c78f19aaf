// What takes real time. The runs start together, so the file lasts as long as its longest wait.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  ALLOW_LOOPBACK,
  code,
  gives,
  line,
  node,
  startFlowServer,
  stepOf,
} from "../support/flows.js";
import { startMock } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";

const { flows } = await startFlowServer({ toml: ALLOW_LOOPBACK });

// Timers and the clock of the day may disagree a little.
const SLACK_MS = 100;

const timed = (params) =>
  line(code("return Date.now();"), node("wait", params), code("return [input, Date.now()];"));

async function millisecondsWaited(started) {
  const run = await flows.ended(started);
  return run.output[1] - stepOf(run, "n1").result + SLACK_MS;
}

const silent = await startMock(() => {});
const unanswered = await flows.start(node("fetch", { url: silent.url }));
const byDefault = await flows.start(timed({}));
const long = await flows.start(timed({ seconds: 11 }));

test("a wait of over ten seconds holds no worker", async () => {
  assert.equal(stepOf(await flows.waiting(long), "n2").status, "waiting");
});

test("a wait lasts its seconds, and has no output", async () => {
  const run = await flows.start(timed({ seconds: 1 }));
  assert.ok((await millisecondsWaited(run)) >= 1000);
  assert.equal((await flows.get(run)).output[0], null);
});

test("a wait of zero is over at once, and a negative one is refused", async () => {
  assert.equal(await flows.output(line(node("wait", { seconds: 0 }), gives("after"))), "after");
  assertInvalid(await flows.refused(node("wait", { seconds: -1 })), {
    block: "n1",
    field: "seconds",
  });
});

for (const clip of [true, false]) {
  test(`a wait of a year is taken with clip ${clip}, and can be cancelled`, async () => {
    const run = await flows.start(timed({ seconds: 365 * 86_400 }), { clip });
    await flows.cancel(await flows.waiting(run));
    await flows.ended(run, "cancelled");
  });
}

test("a wait is ten seconds by default", async () => {
  assert.ok((await millisecondsWaited(byDefault)) >= 10_000);
});

test("a long wait wakes by itself", async () => {
  assert.ok((await millisecondsWaited(long)) >= 11_000);
});

test("fetch gives up on a silent server after 30 seconds", async () => {
  const run = await flows.ended(unanswered, "failed");
  assertMentions(run.error, "n1", /time|30/i);
  assert.ok(stepOf(run, "n1").duration_ms + SLACK_MS >= 30_000);
});
