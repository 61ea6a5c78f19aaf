// getError() gives a failure's facts, and a retry block goes by them.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, returns, throws } from "../support/chains.js";
import { given, startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { script } from "../support/index.js";
import {
  continuing,
  crashServer,
  forEach,
  gate,
  parallel,
  retry,
  Runs,
  workflowOf,
} from "../support/runs.js";

const { easel, testBoth, run: callRoute } = await startDatabases();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const DECLINED = { status: 402, body: { reason: "card declined" } };
const REPORT = [returns("{ input, error: getError() }"), respond()];

const start = async (chain, fields) => runs.start(await workflowOf(easel, chain, fields));
const busy = (seconds) => ({ status: 429, headers: { "retry-after": String(seconds) } });
const retryIf = (code, branches) =>
  block("retry", { retryType: "none", maxRetries: 5, retryIf: code }, branches);

const PLACES = {
  "on a route": async (chain, fields) => (await callRoute(chain, fields)).body,
  "in a run": async (chain, fields) => runs.output(await start(chain, fields)),
};

for (const [place, output] of Object.entries(PLACES)) {
  const handled = (chain) => output(chain, { onError: REPORT });

  describe(place, () => {
    test("a handler gets a script's error as facts, and its input stays text", async () => {
      assert.deepEqual(await handled([returns("1"), throws("broken")]), {
        input: "Error: broken",
        error: { message: "broken", block: "jsrunner_2", code: "failed" },
      });
    });

    for (const [writer, key] of Object.entries({ post: "httprequest_1", write: "jsrunner_1" })) {
      test(`a 402 to ${key} comes with its status and body`, async () => {
        const { input, error } = await handled([
          endpoint({ answers: { 1: DECLINED } })[writer]("1"),
        ]);
        assert.deepEqual([error.block, error.status, error.body], [key, 402, DECLINED.body]);
        assert.equal(typeof input, "string");
      });
    }

    test("a long body is cut", async () => {
      const wordy = endpoint({ answers: { 1: { status: 500, body: "x".repeat(200_000) } } });
      const onError = [returns("getError().body.length"), respond()];
      const length = await output([wordy.post("1")], { onError });
      assert.ok(length > 60_000 && length < 66_000, `${length}`);
    });

    testBoth("a duplicate key comes with its SQL state", async (db) => {
      const table = await db.table("id INTEGER PRIMARY KEY", "VALUES (1)");
      const insert = db.block("insert", table, given({ id: 1 }));
      const reports = [
        await handled([insert]),
        await handled([db.native(`await dbQuery("INSERT INTO ${table} VALUES (1)");`)]),
        await output([db.transaction({ executor: [insert], failure: REPORT })]),
      ];
      assert.deepEqual(
        reports.map(({ error }) => error.sqlState),
        ["23505", "23505", "23505"],
      );
    });

    test("before any failure there is no error, and a script may use the name", async () => {
      const own = script("const getError = () => 'mine'; return [input, getError()];");
      assert.deepEqual(await output([returns("getError() ?? null"), own, respond()]), [
        null,
        "mine",
      ]);
    });

    test("rounds side by side each get their own failure", async () => {
      const failing = script(`await fetch("${endpoint().url}"); throw new Error(input);`);
      const round = [continuing(failing), endpoint().read(), returns("getError().message")];
      const rounds = forEach(round, { concurrency: 3, collect: true });
      assert.deepEqual(await output([returns("[...'abc']"), rounds, respond()]), [..."abc"]);
    });

    test("retryIf tries again for the errors that it chooses, and for no other", async () => {
      const effect = endpoint({ answers: { 1: { status: 429 }, 2: { status: 503 }, 3: DECLINED } });
      const choice = "return [429, 503].includes(getError().status);";
      const { input, error } = await output([
        retryIf(choice, { executor: [effect.post("1")], failure: REPORT }),
      ]);
      assert.deepEqual([effect.count, input.attempts, error.body], [3, 3, DECLINED.body]);
    });

    test("an error that retryIf declines goes on to the handler, with its facts", async () => {
      const effect = endpoint({ answers: { 1: DECLINED } });
      const { error } = await handled([retryIf("return false;", { executor: [effect.post("1")] })]);
      assert.deepEqual([effect.count, error.status, error.block], [1, 402, "httprequest_1"]);
    });

    test("a retryIf that throws fails its block, and tries nothing again", async () => {
      const effect = endpoint({ fail: [1] });
      const broken = retryIf("throw new Error('bad choice');", { executor: [effect.post("1")] });
      assertMentions((await handled([broken])).error.message, "bad choice");
      assert.equal(effect.count, 1);
    });

    test("a retry block waits out a Retry-After", async () => {
      const effect = endpoint({ answers: { 1: busy(1) } });
      await output([retry({ executor: [effect.post("Date.now()")], success: [respond()] })]);
      assert.ok(effect.values[1] - effect.values[0] >= 990, `${effect.values}`);
    });
  });
}

for (const [name, begin] of Object.entries({
  "a retry block": (step) => start([retry({ executor: [step] })]),
  "the next attempt": async (step) => runs.trigger(await workflowOf(easel, [step])),
})) {
  test(`${name} waits for all of a Retry-After of 45 seconds, across a crash`, async () => {
    const effect = endpoint({ answers: { 1: busy(45) } });
    const run = await begin(effect.post("Date.now()"));
    const { wakeAt } = await runs.until(run, "waiting");
    const seconds = (Date.parse(wakeAt) - effect.values[0]) / 1000;
    assert.ok(seconds >= 45 && seconds < 75, `${seconds}`);
    await crashServer(easel);
    assert.deepEqual([(await runs.get(run)).wakeAt, effect.count], [wakeAt, 1]);
    await runs.cancel(run);
  });
}

test("a failure's facts are the same after a crash", async () => {
  const effect = endpoint({ answers: { 1: DECLINED } });
  const failure = [gate(), returns("[getError().status, getError().body]")];
  const run = await start([
    parallel([retryIf("return false;", { executor: [effect.post("1")], failure })]),
  ]);
  await runs.question(run);
  await crashServer(easel);
  await runs.answer(run);
  assert.deepEqual([await runs.output(run), effect.count], [[[402, DECLINED.body]], 1]);
});
