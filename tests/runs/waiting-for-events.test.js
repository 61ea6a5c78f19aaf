// wait_for_event, and send_event as a block and as a tool.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { add, assertMentions, refusedEdit } from "../support/canvas-ops.js";
import { block, respond, returns, routeOf } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { createRoute, eventually, publish, startEasel } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { ask, decide } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import {
  callTo,
  crashServer,
  flowOf,
  forEach,
  gate,
  Runs,
  stepOf,
  waitForEvent,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const BY_INPUT = "js: return input";

const newKey = () => uniqueName("paid:");
const send = (key, data, args, token) => easel.call("send_event", { key, data, ...args }, token);
const start = async (chain, fields) => runs.start(await workflowOf(easel, chain, fields));

// Waits for the key that is its input.
const listener = await workflowOf(easel, [waitForEvent(BY_INPUT)]);
await publish(easel, listener);
const listen = (input, args) => runs.start(listener, { input, ...args });
const listening = async (input, args) => runs.until(await listen(input, args), "waiting");

for (const [kind, make] of Object.entries({ workflow: workflowOf, flow: flowOf })) {
  test(`a ${kind} waits across a crash, and goes on with the event's data`, async () => {
    const [key, effect] = [newKey(), endpoint()];
    const item = await make(easel, [effect.write("1"), waitForEvent(key), returns("input.cents")]);
    const run = await runs.startUntil(item, "waiting");
    await crashServer(easel);
    assert.deepEqual(await send(key, { cents: 500 }), { woken: 1, kept: false });
    assert.deepEqual([await runs.output(run), effect.count], [500, 1]);
  });
}

test("events that come first outlast a crash, and each is taken once, in order", async () => {
  const key = newKey();
  for (const data of [1, 2]) assert.deepEqual(await send(key, data), { woken: 0, kept: true });
  await crashServer(easel);
  for (const data of [1, 2]) assert.equal(await runs.output(await listen(key)), data);
  await listening(key);
});

test("an event wakes every run that waits for its key, and is then not kept", async () => {
  const key = newKey();
  const waiting = [await listening(key), await listening(key)];
  const others = [await listening(`${key}0`), await listening(key.toUpperCase())];
  assert.equal((await send(key, "now")).woken, 2);
  for (const run of waiting) assert.equal(await runs.output(run), "now");
  for (const run of [...others, await listen(key)]) await runs.until(run, "waiting");
});

test("an acknowledged event is not lost in a crash right after it", async () => {
  const key = newKey();
  const run = await listening(key);
  await send(key, "kept");
  await crashServer(easel);
  assert.equal(await runs.output(run), "kept");
});

test("no event is lost that comes just as its run begins to wait", async () => {
  const race = async (key) => (await Promise.all([listen(key), send(key, key)]))[0];
  const keys = Array.from({ length: 30 }, newKey);
  const started = await Promise.all(keys.map(race));
  for (const [index, run] of started.entries()) assert.equal(await runs.output(run), keys[index]);
});

test("a cancelled run takes no event", async () => {
  const key = newKey();
  await runs.cancel(await listening(key));
  assert.deepEqual(await send(key, 1), { woken: 0, kept: true });
});

test("a route hands a callback on to the run that waits for it", async () => {
  const sending = block("send_event", { key: "js: return input.key", data: { got: BY_INPUT } });
  const route = await routeOf(easel, [sending, respond()], { method: "POST" });
  await publish(easel, route);
  const json = { key: newKey(), text: "js: return 1" };
  const [draft, live] = [
    await listening(json.key),
    await listening(json.key, { env: "production" }),
  ];

  assert.deepEqual(await (await easel.fetch(route.path, { json })).json(), json);
  assert.deepEqual(await runs.output(live), { got: json });
  await runs.until(draft, "waiting");
});

test("a run sends its event once, through a crash and a resume", async () => {
  const key = newKey();
  const run = await start([
    block("send_event", { key, data: 1 }),
    gate(),
    endpoint({ fail: [1] }).read(),
  ]);
  await runs.question(run);
  await crashServer(easel);
  await runs.answer(run);
  await runs.until(await runs.retry(await runs.failure(run), "resume"), "succeeded");
  assert.equal(await runs.output(await listen(key)), 1);
  await listening(key);
});

test("an attempt and a resume keep the event that the run has taken", async () => {
  const key = newKey();
  await send(key, "first");
  await send(key, "second");
  const workflow = await workflowOf(easel, [waitForEvent(key), endpoint({ fail: [1, 2] }).read()]);
  const failed = await runs.failure(await runs.trigger(workflow, { maxAttempts: 2 }));
  assert.equal(await runs.output(await runs.retry(failed, "resume")), "first");
  assert.equal(await runs.output(await listen(key)), "second");
});

test("rounds side by side each wait for their own event", async () => {
  const keys = Array.from({ length: 3 }, newKey);
  const rounds = forEach([waitForEvent(BY_INPUT)], { concurrency: 3, collect: true });
  const run = await runs.startUntil(await workflowOf(easel, [rounds]), "waiting", { input: keys });
  for (const index of [2, 0, 1]) await send(keys[index], index);
  assert.deepEqual(await runs.output(run), [0, 1, 2]);
});

test("a wait that times out leaves by timeout or throws, and a late event is kept", async () => {
  const [key, never] = [newKey(), endpoint()];
  const timeout = [returns("`none for ${input}`")];
  const handled = await start([
    returns("7"),
    waitForEvent(key, { timeout: 1 }, { timeout }),
    never.write(),
  ]);
  const unhandled = await start([waitForEvent(key, { timeout: 1 }), never.write()]);
  assert.equal(await runs.output(handled), "none for 7");
  await runs.failure(unhandled, "wait_for_event_1", "no event");
  assert.deepEqual([await send(key, 1), never.count], [{ woken: 0, kept: true }, 0]);
});

test("a wait keeps its deadline through an outage", async () => {
  const timeout = [returns("'too late'")];
  const key = newKey();
  const run = await start([waitForEvent(key, { timeout: 2 }, { timeout })]);
  await eventually(async () => stepOf(await runs.get(run), "wait_for_event_1") !== undefined);
  await runs.flushed();
  await easel.kill();
  await sleep(2000);
  await easel.restart();
  assert.equal((await send(key, 1)).woken, 0);
  assert.equal(await runs.output(run), "too late");
});

test("the tool sends to development by default, and each environment keeps its own", async () => {
  const [key, env] = [newKey(), "production"];
  const live = await listening(key, { env });
  assert.equal((await send(key, "draft")).woken, 0);
  const later = await listening(key, { env });
  assert.equal((await send(key, "live", { env })).woken, 2);
  for (const run of [live, later]) assert.equal(await runs.output(run), "live");
  assert.equal(await runs.output(await listen(key)), "draft");
});

test("a viewer sends nothing, and a creator's event for production waits for approval", async () => {
  const [key, env] = [newKey(), "production"];
  const [draft, live] = [await listening(key), await listening(key, { env })];
  const { token: viewer } = await easel.call("create_token", { name: "viewer", role: "viewer" });
  assertRefusal(await easel.refused("send_event", { key }, viewer), "forbidden");
  await send(key, "draft", {}, easel.agentToken);
  assert.equal(await runs.output(draft), "draft");

  await decide(easel, await ask(easel, "send_event", { key, env, data: "rejected" }), "reject");
  const request = await ask(easel, "send_event", { key, env, data: "approved" });
  await runs.until(live, "waiting");
  await decide(easel, request);
  assert.equal(await runs.output(live), "approved");
});

test("a key that is empty or too long, and data that is too large, are refused", async () => {
  for (const key of ["", "k".repeat(501)]) {
    assertInvalid(await easel.refused("send_event", { key }), "key");
    await runs.failure(await listen(key), "wait_for_event_1", "key");
  }
  await runs.failure(await listen(undefined), "wait_for_event_1", "key");
  const data = "x".repeat(9 * 1024 * 1024);
  assertRefusal(
    await easel.refused("send_event", { key: "big", data }),
    "too_large",
    "event_bytes_max",
  );
});

test("a route cannot wait for an event, nor can a transaction", async () => {
  const waiting = (from) => add("inside", "wait_for_event", { key: "k" }, from);
  assertMentions(
    await refusedEdit(easel, await createRoute(easel), [waiting()]),
    "wait_for_event",
    /route/,
  );

  const executor = [await callTo(easel, [waitForEvent("k")])];
  const transaction = block("db_transaction", { connection: "main" }, { executor });
  const outcome = await start([transaction]).then(
    async (run) => (await runs.failure(run)).error,
    ({ message }) => message,
  );
  assertMentions(outcome, "wait_for_event", /transaction/);
});

// This comes last, since a second project makes every call name its own.
test("an event stays in its project, and a token for another project cannot send it", async () => {
  const key = newKey();
  const run = await listening(key);
  const [{ id: home }] = (await easel.call("list_projects")).items;
  const { id: projectId } = await easel.call("create_project", {
    name: "Other",
    subdomain: "other",
  });
  const { token } = await easel.call("create_token", { name: "other", role: "creator", projectId });

  assert.deepEqual(await send(key, "theirs", {}, token), { woken: 0, kept: true });
  await easel.refused("send_event", { key, projectId: home }, token);
  const later = await listening(key);
  assert.equal((await send(key, "ours", { projectId: home })).woken, 2);
  for (const each of [run, later]) assert.equal(await runs.output(each), "ours");
  const theirs = await workflowOf(easel, [waitForEvent(key)], { projectId });
  assert.equal(await runs.output(await runs.start(theirs)), "theirs");
});
