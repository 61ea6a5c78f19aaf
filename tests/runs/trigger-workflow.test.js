// trigger_workflow in the modes that do not wait, and custom blocks with `invoke: "queued"`.

import assert from "node:assert/strict";
import { hash, randomBytes } from "node:crypto";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, routeOf, throws } from "../support/chains.js";
import { causeOf } from "../support/databases.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, publish, script, startEasel } from "../support/index.js";
import { rewrite } from "../support/releases.js";
import {
  callTo,
  crashServer,
  flowOf,
  gate,
  loop,
  Runs,
  starting,
  workflowOf,
} from "../support/runs.js";

const UNKNOWN_ID = "01900000-0000-7000-8000-000000000000";
const HOUR_MS = 3_600_000;

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const { output, failure } = chainRunner(easel);

const later = (item, runAt, data) => starting(item, { mode: "later", runAt, ...data });
const cancelling = (scheduleId) => block("trigger_workflow", { mode: "cancel", scheduleId });
const stopping = (runKey) => block("trigger_workflow", { mode: "stop", runKey });
const echo = () => workflowOf(easel, [returns("input")]);

/** Starts an item from a route, and returns its newest run. */
async function trigger(item, data) {
  await output([starting(item, data)]);
  return (await runs.of(item))[0];
}

async function assertThrows(step, ...parts) {
  assertMentions(causeOf(await failure([step])), ...parts);
}

describe("now", () => {
  test("passes its input on, and does not wait for the run", async () => {
    const workflow = await workflowOf(easel, [gate()]);
    assert.deepEqual(await output([starting(workflow)], { body: { n: 1 } }), { n: 1 });
    assert.equal((await runs.of(workflow)).length, 1);
  });

  for (const [name, data, payload] of [
    ["data, with js: at any depth", { data: { deep: ["js: return input.n"] } }, { deep: [1] }],
    ["the input, unevaluated", { useInput: true, data: "unused" }, { n: 1, text: "js: return 2" }],
  ]) {
    test(`sends ${name}`, async () => {
      const workflow = await workflowOf(easel, [
        returns("[input, trigger.source, shared ?? null]"),
      ]);
      const chain = [script("shared = 1; return input;"), starting(workflow, data)];
      await output(chain, { body: { n: 1, text: "js: return 2" } });
      assert.deepEqual(await runs.output(await runs.firstOf(workflow)), [
        payload,
        "internal",
        null,
      ]);
    });
  }

  test("starts a flow, and works in one", async () => {
    const inner = await flowOf(easel, [returns("input + 1")]);
    const outer = await flowOf(easel, [starting(inner, { useInput: true })]);
    assert.equal(await runs.output(await runs.start(outer, { input: 1 })), 1);
    assert.equal(await runs.output(await runs.firstOf(inner)), 2);
  });

  test("starts the run in its caller's environment", async () => {
    const workflow = await workflowOf(easel, [returns("'promoted'")]);
    await publish(easel, workflow);
    await rewrite(easel, workflow, "return 'draft';");
    const route = await routeOf(easel, [starting(workflow), respond()]);
    await publish(easel, route);
    assert.equal((await easel.fetchDev(route.path)).status, 200);
    assert.equal((await easel.fetch(route.path)).status, 200);

    const outcomes = [];
    for (const run of await runs.of(workflow)) outcomes.push([run.env, await runs.output(run)]);
    assert.deepEqual(outcomes, [
      ["production", "promoted"],
      ["development", "draft"],
    ]);
  });

  test("makes one run for each idempotency key", async () => {
    const workflow = await echo();
    const data = { idempotencyKey: "js: return 'order ' + (input % 2)", useInput: true };
    await output([loop(5, [starting(workflow, data)])]);
    const outputs = await Promise.all((await runs.of(workflow)).map((run) => runs.output(run)));
    assert.deepEqual(outputs, [1, 0]);
  });

  test("has the run on disk before it moves on", async () => {
    const workflow = await echo();
    await output([starting(workflow, { data: "kept" })]);
    await crashServer(easel);
    assert.equal(await runs.output(await runs.firstOf(workflow)), "kept");
  });

  test("starts no second run when its own run is replayed", async () => {
    const inner = await echo();
    const outer = await runs.start(await workflowOf(easel, [starting(inner), gate()]));
    await runs.question(outer);
    await crashServer(easel);
    await runs.answer(outer);
    await runs.until(outer, "succeeded");
    assert.equal((await runs.of(inner)).length, 1);
  });

  test("throws with no workflow, or a deleted one", async () => {
    await assertThrows(starting({ id: "" }), "workflowId");
    await assertThrows(starting({ id: UNKNOWN_ID }), /not found|no workflow/i);
  });

  for (const bytes of [70_000, 8_000_000]) {
    test(`hands on a webhook's body of ${bytes} bytes, whole`, async () => {
      const digest = script(`import { hash } from "crypto"; return hash("sha256", input.text);`);
      const workflow = await workflowOf(easel, [digest]);
      const chain = [starting(workflow, { useInput: true }), returns("'accepted'"), respond()];
      const route = await routeOf(easel, chain, { method: "POST" });
      const text = randomBytes(bytes / 2).toString("hex");
      assert.equal((await easel.fetchDev(route.path, { json: { text } })).status, 200);
      assert.equal(await runs.output(await runs.firstOf(workflow)), hash("sha256", text));
    });
  }

  test("throws for a payload beyond the limit, and starts nothing", async () => {
    const workflow = await echo();
    const data = "js: return 'x'.repeat(65 * 1024 * 1024)";
    await assertThrows(starting(workflow, { data }), "run_input_bytes_max");
    assert.deepEqual(await runs.of(workflow), []);
  });
});

describe("a failed run", () => {
  test("is tried again from the failed step, as one run", async () => {
    const [effect, flaky] = [endpoint(), endpoint({ fail: [1, 2] })];
    const chain = [script("tries = [];"), effect.write("1"), flaky.read(), returns("tries")];
    const workflow = await workflowOf(easel, chain);
    const run = await runs.until(await trigger(workflow, { retryDelayMs: 0 }), "succeeded");
    assert.deepEqual([run.attempt, run.output, effect.count], [3, [], 1]);
    assert.equal((await runs.of(workflow)).length, 1);
  });

  for (const [maxAttempts, expected] of [
    [undefined, 5],
    [1, 1],
    [2, 2],
  ]) {
    test(`is tried ${expected} times in all with maxAttempts ${maxAttempts}`, async () => {
      const broken = endpoint({ fail: EVERY });
      const workflow = await workflowOf(easel, [broken.read()]);
      const run = await runs.failure(await trigger(workflow, { maxAttempts, retryDelayMs: 0 }));
      assert.deepEqual([run.attempt, broken.count], [expected, expected]);
    });
  }

  test("is tried again after a timeout", async () => {
    const chain = [endpoint({ hold: [1] }).read()];
    const workflow = await workflowOf(easel, chain, { timeoutSeconds: 1 });
    const run = await runs.until(await trigger(workflow, { retryDelayMs: 0 }), "succeeded");
    assert.ok(run.attempt >= 2);
  });

  test("waits out its delay, across a crash too", async () => {
    const effect = endpoint({ fail: [1] });
    const workflow = await workflowOf(easel, [effect.write("Date.now()")]);
    const run = await runs.until(await trigger(workflow, { retryDelayMs: 1500 }), "waiting");
    await crashServer(easel);
    assert.equal((await runs.until(run, "succeeded")).attempt, 2);
    assert.ok(effect.values[1] - effect.values[0] >= 1490, `${effect.values}`);
  });

  test("is not tried again after a denial, or in doubt", async () => {
    const held = endpoint({ hold: [1] });
    const denied = await trigger(await workflowOf(easel, [gate()]), { retryDelayMs: 0 });
    const doubted = await trigger(await workflowOf(easel, [held.write("1")]), { retryDelayMs: 0 });
    await runs.answer(denied, "reject");
    await held.reached();
    await crashServer(easel);
    assert.equal((await runs.until(denied, "denied")).attempt, 1);
    assert.deepEqual([(await runs.failure(doubted, /doubt/)).attempt, held.count], [1, 1]);
  });
});

describe("later", () => {
  for (const [runAt, hours] of [
    ["2h15m", 2.25],
    ["0.5h", 0.5],
    ["3600s", 1],
    ["3600000ms", 1],
    ["js: return new Date(Date.now() + 3_600_000)", 1],
    ["js: return new Date(Date.now() + 3 * 3_600_000).toISOString().replace('Z', '+02:00')", 1],
  ]) {
    test(`"${runAt}" gives an id and a time in UTC, and the run waits`, async () => {
      const workflow = await echo();
      const before = Date.now();
      const scheduled = await output([later(workflow, runAt)]);
      assert.match(scheduled.id, /^[\da-f-]{36}$/);
      assert.match(scheduled.runAt, /Z$/);
      const countedFrom = Date.parse(scheduled.runAt) - hours * HOUR_MS;
      assert.ok(countedFrom >= before - 1 && countedFrom <= Date.now(), scheduled.runAt);
      assert.equal((await runs.firstOf(workflow)).status, "waiting");
    });
  }

  for (const runAt of ["2d", "tomorrow", "2030-05-01T08:00:00", "721h", ""]) {
    test(`"${runAt}" throws`, async () => {
      const workflow = await echo();
      await assertThrows(later(workflow, `js: return "${runAt}"`), "runAt");
      assert.deepEqual(await runs.of(workflow), []);
    });
  }

  test("a time gone by runs now", async () => {
    const run = await trigger(await echo(), {
      mode: "later",
      runAt: "2020-01-01T00:00:00Z",
      data: 1,
    });
    assert.equal(await runs.output(run), 1);
  });

  test("across a crash it starts once, unless it is cancelled, switched off or deleted", async () => {
    const effect = endpoint();
    const scheduled = {};
    for (const name of ["cancelled", "off", "deleted", "kept"]) {
      scheduled[name] = await workflowOf(easel, [effect.write("[input, Date.now()]")]);
    }
    const { runAt } = await output([
      later(scheduled.cancelled, "2s", { data: "cancelled" }),
      cancelling("js: return input.id"),
      ...["off", "deleted", "kept"].map((name) => later(scheduled[name], "2s", { data: name })),
    ]);
    await easel.call("save_workflow", { workflowId: scheduled.off.id, devActive: false });
    await easel.call("delete_workflow", { workflowId: scheduled.deleted.id });
    await crashServer(easel);

    await runs.until(await runs.firstOf(scheduled.kept), "succeeded");
    await crashServer(easel);
    await sleep(300);
    const [[name, startedAt], ...others] = effect.values;
    assert.deepEqual([name, others], ["kept", []]);
    assert.ok(startedAt >= Date.parse(runAt));
  });
});

describe("cancel", () => {
  test("passes its input on, and ends a run that has not started", async () => {
    const workflow = await echo();
    const { id } = await output([later(workflow, "1h")]);
    assert.equal(await output([cancelling(id)], { body: 5 }), 5);
    await runs.until(await runs.firstOf(workflow), "cancelled");
  });

  test("does nothing to a run that has started, or is unknown", async () => {
    const workflow = await workflowOf(easel, [gate()]);
    const { id } = await output([later(workflow, "1ms")]);
    const run = await runs.firstOf(workflow);
    await runs.question(run);
    await output([cancelling(id), cancelling(UNKNOWN_ID)]);
    await runs.answer(run);
    await runs.until(run, "succeeded");
  });

  test("throws on a malformed id", async () => {
    await assertThrows(cancelling("js: return 'nope'"), "scheduleId");
  });
});

describe("stop", () => {
  test("ends the key's runs: running, queued, at a gate or awaiting a retry", async () => {
    const [pause, never] = [endpoint({ hold: EVERY }), endpoint()];
    const fields = { concurrency: 1, onError: [never.write(), respond()] };
    const busy = await workflowOf(easel, [pause.read(), never.write()], fields);
    const data = { runKey: "user 7", retryDelayMs: 300_000 };
    const doomed = [
      await runs.until(await trigger(busy, data), "running"),
      await runs.until(await trigger(busy, data), "queued"),
      await runs.until(await trigger(await workflowOf(easel, [gate()]), data), "waiting"),
      await runs.until(await trigger(await workflowOf(easel, [throws("no")]), data), "waiting"),
    ];
    await pause.reached();

    assert.equal(await output([stopping("user 7")], { body: 5 }), 5);
    for (const run of doomed) await runs.until(run, "cancelled");
    await pause.dropped();
    assert.equal(never.count, 0);
  });

  test("takes a number, and spares other keys and later runs", async () => {
    const workflow = await workflowOf(easel, [gate()]);
    const doomed = await trigger(workflow, { runKey: 8 });
    const spared = [await trigger(workflow, { runKey: 80 }), await trigger(workflow)];
    await output([stopping("js: return 4 * 2")]);
    spared.push(await trigger(workflow, { runKey: 8 }));

    await runs.until(doomed, "cancelled");
    for (const run of spared) await runs.until(run, "waiting");
  });

  test("cancels a later start that has the key, and spares those of other keys", async () => {
    const workflow = await echo();
    const doomed = await output([later(workflow, "1h", { runKey: "js: return 'cart ' + 7" })]);
    const spared = [
      await output([later(workflow, "1h", { runKey: "cart 70" })]),
      await output([later(workflow, "1h")]),
    ];
    await output([stopping("cart 7")]);

    assert.equal((await runs.get(doomed)).status, "cancelled");
    for (const run of spared) assert.equal((await runs.get(run)).status, "waiting");
  });

  test("ends a later run that has begun, after a crash too", async () => {
    const run = await output([
      later(await workflowOf(easel, [gate()]), "1ms", { runKey: "begun" }),
    ]);
    await runs.question(run);
    await crashServer(easel);
    await output([stopping("begun")]);
    assert.equal((await runs.get(run)).status, "cancelled");
  });

  test("in a later run that has the key itself, ends only the older runs", async () => {
    const [idle, data] = [await echo(), { runKey: "newest wins" }];
    const older = await output([later(idle, "1h", data)]);
    const stopper = await workflowOf(easel, [gate(), stopping(data.runKey), returns("'went on'")]);
    const own = await output([later(stopper, "1ms", data)]);
    const newer = await output([later(idle, "1h", data)]);
    await runs.answer(own);

    assert.equal(await runs.output(own), "went on");
    assert.equal((await runs.get(older)).status, "cancelled");
    assert.equal((await runs.get(newer)).status, "waiting");
  });

  test("aborts the run's abortSignal", async () => {
    const pause = endpoint({ hold: EVERY });
    const listening = script(`
      abortSignal.addEventListener("abort", () => console.log("told to stop"));
      await fetch("${pause.url}");`);
    await trigger(await workflowOf(easel, [listening]), { runKey: "signalled" });
    await pause.reached();
    await output([stopping("signalled")]);
    await eventually(() => (easel.log + easel.stdout).includes("told to stop"));
  });

  test("throws with no key", async () => {
    await assertThrows(stopping("js: return ''"), "runKey");
  });
});

test("a draft can neither stop nor cancel a run of production", async () => {
  const workflow = await workflowOf(easel, [gate()]);
  await publish(easel, workflow);
  const chain = [starting(workflow, { runKey: "live" }), later(workflow, "1h"), respond()];
  const route = await routeOf(easel, chain);
  await publish(easel, route);
  const { id } = await (await easel.fetch(route.path)).json();

  await output([stopping("live"), cancelling(id)]);
  const started = await runs.of(workflow);
  assert.equal(started.length, 2);
  for (const run of started) await runs.until(run, "waiting");
});

describe("a queued custom block", () => {
  const queued = (chain, data) => callTo(easel, chain, { invoke: "queued", ...data });

  test("passes its input on, and gets only params and input", async () => {
    const effect = endpoint({ hold: EVERY });
    const seen = "[input, params, shared ?? null, getQueryParam('q'), trigger.kind]";
    const call = await queued([effect.write(seen)], { to: "js: return shared + input" });
    const chain = [script("shared = 10; return input;"), call];
    assert.equal(await output(chain, { body: 5, query: { q: "asked" } }), 5);
    await effect.reached();
    effect.release();
    assert.deepEqual(effect.values, [[5, { to: 15 }, null, "", "job"]]);
  });

  test("is stored before its caller moves on, once for each round of a loop", async () => {
    const [pause, effect] = [endpoint({ hold: EVERY }), endpoint()];
    await output([loop(3, [await queued([pause.read(), effect.write()])])]);
    await easel.kill();
    pause.release();
    await easel.restart();
    await effect.reached(3);
    assert.deepEqual(effect.values.sort(), [0, 1, 2]);
  });

  test("is tried again after a failure, which its caller never sees", async () => {
    const [flaky, effect] = [endpoint({ fail: [1] }), endpoint()];
    assert.equal(await output([await queued([flaky.read(), effect.write()])], { body: 1 }), 1);
    await effect.reached();
    assert.deepEqual([flaky.count, effect.values], [2, [1]]);
  });
});
