// Runs in doubt are listed with their real requests, and resolve_step settles them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { returns, throws } from "../support/chains.js";
import { EVERY, LOST, startEndpoints } from "../support/endpoints.js";
import { publish, script, startEasel } from "../support/index.js";
import { ask, decide } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import {
  crashServer,
  flowOf,
  gate,
  loop,
  parallel,
  range,
  Runs,
  stepOf,
  waitForEvent,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const idsOf = (list) => list.map(({ id }) => id).sort();
const pathsOf = ({ doubts }) => doubts.map(({ path }) => path).sort();

/** Gives a run in doubt, and the endpoint whose call number `call` left it so. */
const CAUSES = {
  async "a crash"(chainOf, { call = 1, make = workflowOf } = {}) {
    const effect = endpoint({ hold: [call] });
    const run = await runs.start(await make(easel, chainOf(effect)));
    await effect.reached(call);
    await crashServer(easel);
    return { effect, run: await runs.inDoubt(run) };
  },
  async "a lost reply"(chainOf, { call = 1, make = workflowOf } = {}) {
    const effect = endpoint({ answers: { [call]: LOST } });
    const run = await runs.start(await make(easel, chainOf(effect)));
    return { effect, run: await runs.inDoubt(run) };
  },
};
const afterLostReply = CAUSES["a lost reply"];

for (const [cause, doubted] of Object.entries(CAUSES)) {
  for (const [outcome, sent] of Object.entries({ done: [0, 1, 2], not_done: [0, 1, 1, 2] })) {
    test(`${outcome} after ${cause} lets the same run go on with its loop`, async () => {
      const { effect, run } = await doubted((to) => [loop(3, [to.post()])], { call: 2 });
      assert.deepEqual(pathsOf(run), ["forloop_1[1]/httprequest_1"]);
      await runs.resolve([run], outcome);

      const ended = await runs.until(run, "succeeded");
      assert.deepEqual(effect.values, sent);
      assert.deepEqual(
        [ended.inDoubt, ended.doubts, ended.error],
        [undefined, undefined, undefined],
      );
      assert.deepEqual(idsOf(await runs.of(run)), [run.id]);
    });
  }

  test(`a step that was settled after ${cause} no longer shows as in doubt`, async () => {
    const { run } = await doubted((to) => [to.post("1")]);
    await runs.resolve([run], "done");
    const { steps } = await runs.until(run, "succeeded");
    assert.deepEqual(
      steps.filter(({ status }) => status === "in_doubt"),
      [],
    );
  });

  test(`the output given after ${cause} is the step's, also after another crash`, async () => {
    const chainOf = (to) => [to.post("1"), script("charge = input;"), gate(), returns("charge")];
    const { effect, run } = await doubted(chainOf);
    const output = { data: { id: "ch_1" } };
    await runs.resolve([run], "done", { output });
    await runs.question(run);
    await crashServer(easel);
    await runs.answer(run);
    assert.deepEqual([await runs.output(run), effect.count], [output, 1]);
  });

  test(`a script whose write is done after ${cause} makes its next one`, async () => {
    const thrice = ({ url }) =>
      script(`for (const value of [1, 2, 3]) await httpClient.post("${url}", { value });`);
    const { effect, run } = await doubted((to) => [thrice(to)], { call: 2 });
    await runs.resolve([run], "done");
    await runs.until(run, "succeeded");
    assert.deepEqual(effect.values, [1, 2, 3]);
  });

  test(`a flow goes on once its node is settled after ${cause}`, async () => {
    const chainOf = (to) => [to.post("1"), returns("input.data")];
    const { effect, run } = await doubted(chainOf, { make: flowOf });
    await runs.resolve([run], "done", { output: { data: "by hand" } });
    assert.deepEqual([await runs.output(run), effect.count], ["by hand", 1]);
  });

  test(`a write that was done after ${cause} is not made again by a resume`, async () => {
    const flaky = endpoint({ fail: [1] });
    const { effect, run } = await doubted((to) => [to.post("1"), flaky.read()]);
    await runs.resolve([run], "done");
    assert.equal((await runs.failure(run, "500")).inDoubt, undefined);
    await runs.until(await runs.retry(run, "resume"), "succeeded");
    assert.equal(effect.count, 1);
  });
}

test("many runs in doubt are listed with their real requests, and settled together", async () => {
  const [held, rest] = [endpoint({ hold: EVERY }), endpoint()];
  const url = `js: return "${held.url}?order=" + order`;
  const round = [held.post("`${order}.${input}`", { url }), rest.write("order")];
  const workflow = await workflowOf(easel, [script("order = input;"), loop(2, round)]);
  const started = [];
  for (const input of range(30)) started.push(await runs.start(workflow, { input }));
  await held.reached(30);
  await crashServer(easel);
  held.release();
  for (const run of started) await runs.inDoubt(run);
  await runs.startUntil(await workflowOf(easel, [throws("plainly failed")]), "failed");

  const listed = await runs.of({}, { inDoubt: true });
  assert.deepEqual(idsOf(listed), idsOf(started));
  for (const [order, run] of started.entries()) {
    const [{ path, at, request }] = listed.find(({ id }) => id === run.id).doubts;
    assert.equal(path, "forloop_1[0]/httprequest_1");
    assert.ok(Date.parse(at) <= Date.now(), at);
    assertMentions(request, "POST", `${held.url}?order=${order}`, `"${order}.0"`);
    assert.equal(stepOf(await runs.get(run), "httprequest_1").request, request);
  }

  const settled = await runs.resolve(started.slice(0, 20), "done");
  assert.deepEqual(idsOf(settled.runs), idsOf(started.slice(0, 20)));
  await runs.resolve(started.slice(20), "not_done");
  for (const run of started) await runs.until(run, "succeeded");
  const expected = range(30).flatMap((order) => [
    `${order}.1`,
    ...(order < 20 ? [] : [`${order}.0`]),
  ]);
  assert.deepEqual(held.values.slice(30).sort(), expected.sort());
  assert.equal(rest.count, 60);
  assert.deepEqual(await runs.of({}, { inDoubt: true }), []);
});

test("paths settles some steps, and the run goes on once none is left", async () => {
  const held = endpoint({ hold: [1, 2] });
  const branches = parallel(
    [held.post("'a'"), returns("input.data")],
    [held.post("'b'"), returns("input.data")],
  );
  const run = await runs.start(await workflowOf(easel, [branches]));
  await held.reached(2);
  await crashServer(easel);
  const [first, second] = pathsOf(await runs.inDoubt(run));

  await runs.resolve([run], "done", { paths: [first], output: { data: "by hand" } });
  assert.deepEqual([pathsOf(await runs.inDoubt(run)), held.count], [[second], 2]);
  await crashServer(easel);
  await runs.resolve([run], "not_done", { paths: [second] });
  assert.deepEqual(await runs.output(run), ["by hand", { call: 3 }]);
  assert.deepEqual(held.values.slice(2), ["b"]);
});

test("a write that is made again can be in doubt again", async () => {
  const effect = endpoint({ answers: { 1: LOST, 2: LOST } });
  const run = await runs.inDoubt(await runs.start(await workflowOf(easel, [effect.post("1")])));
  await runs.resolve([run], "not_done");
  await effect.reached(2);
  await runs.inDoubt(run);
  await runs.resolve([run], "done");
  await runs.until(run, "succeeded");
  assert.equal(effect.count, 2);
});

for (const [cause, options, interrupt] of [
  ["a crash", { hold: [1] }, () => crashServer(easel)],
  ["a lost reply", { hold: [1], answers: { 1: LOST } }, (effect) => effect.release()],
]) {
  test(`a gate beside a write in doubt after ${cause} can be answered once that is settled`, async () => {
    const [effect, approved] = [endpoint(options), endpoint()];
    const branches = parallel([gate(), approved.write()], [effect.post("1"), returns("'sent'")]);
    const run = await runs.start(await workflowOf(easel, [branches]));
    await Promise.all([runs.question(run), effect.reached()]);
    await interrupt(effect);
    await runs.inDoubt(run);

    await runs.resolve([run], "done");
    await runs.until(run, "waiting");
    assert.deepEqual([(await runs.approvals(run)).length, approved.count], [1, 0]);
    await runs.answer(run);
    assert.deepEqual(await runs.output(run), ["approved", "sent"]);
    assert.deepEqual([effect.count, approved.count], [1, 1]);
  });
}

test("a wait for an event beside a write in doubt takes the event that came meanwhile", async () => {
  const held = endpoint({ hold: [1] });
  const branches = parallel([waitForEvent("beside")], [held.post("1"), returns("'sent'")]);
  const run = await runs.start(await workflowOf(easel, [branches]));
  await held.reached();
  await crashServer(easel);
  await runs.inDoubt(run);
  await easel.call("send_event", { key: "beside", data: "paid" });
  await runs.resolve([run], "done");
  assert.deepEqual(await runs.output(run), ["paid", "sent"]);
});

test("a gate that was approved before the doubt is not asked again", async () => {
  const effect = endpoint({ answers: { 1: LOST } });
  const run = await runs.start(await workflowOf(easel, [gate(), effect.post()]));
  await runs.answer(run);
  await runs.resolve([await runs.inDoubt(run)], "not_done");
  await runs.until(run, "succeeded");
  assert.deepEqual(effect.values, ["approved", "approved"]);
});

test("cancel_run gives a run in doubt up", async () => {
  const { effect, run } = await afterLostReply((to) => [to.post("1")]);
  await runs.cancel(run);
  assert.equal((await runs.get(run)).inDoubt, undefined);
  assert.deepEqual(await runs.of(run, { inDoubt: true }), []);
  assertRefusal(
    await easel.refused("resolve_step", { runIds: [run.id], outcome: "not_done" }),
    "conflict",
  );
  assert.equal(effect.count, 1);
});

test("a resume takes over the doubt, so that the old run cannot make the write too", async () => {
  const { effect, run } = await afterLostReply((to) => [to.post("1")]);
  await runs.until(await runs.retry(run, "resume"), "succeeded");
  assert.deepEqual(await runs.of(run, { inDoubt: true }), []);
  assertRefusal(
    await easel.refused("resolve_step", { runIds: [run.id], outcome: "not_done" }),
    "conflict",
  );
  assert.equal(effect.count, 2);
});

test("a call that is refused for one run settles none", async () => {
  const { effect, run } = await afterLostReply((to) => [to.post("1")]);
  const fine = await runs.startUntil(await workflowOf(easel, []), "succeeded");
  const refused = (args, token) =>
    easel.refused("resolve_step", { runIds: [run.id], outcome: "not_done", ...args }, token);
  const { token: viewer } = await easel.call("create_token", { name: "viewer", role: "viewer" });

  assertRefusal(await refused({ runIds: [run.id, fine.id] }), "conflict", fine.id);
  assertRefusal(
    await refused({ runIds: [run.id, "01900000-0000-7000-8000-000000000000"] }),
    "not_found",
  );
  assertRefusal(await refused({ paths: ["jsrunner_9"] }), "conflict");
  assertInvalid(await refused({ output: 1 }), "output");
  assertInvalid(await refused({ outcome: "maybe" }), "outcome");
  assertInvalid(await refused({ runIds: [] }), "runIds");
  assertRefusal(await refused({}, viewer), "forbidden");
  assert.deepEqual([await runs.get(run), effect.count], [run, 1]);
});

test("a creator settles development at once, and production once a person approves", async () => {
  const effect = endpoint({ answers: { 1: LOST, 2: LOST } });
  const workflow = await workflowOf(easel, [effect.post()]);
  await publish(easel, workflow);
  const doubtedIn = async (env) => runs.inDoubt(await runs.start(workflow, { env, input: env }));
  const [draft, live] = [await doubtedIn("development"), await doubtedIn("production")];
  const again = ({ id }) => ({ runIds: [id], outcome: "not_done" });

  await easel.call("resolve_step", again(draft), easel.agentToken);
  await runs.until(draft, "succeeded");
  await decide(easel, await ask(easel, "resolve_step", again(live)), "reject");
  const request = await ask(easel, "resolve_step", again(live));
  const { items } = await easel.call("list_approvals");
  assertMentions(
    items.find(({ id }) => id === request.approvalId).message,
    "httprequest_1",
    live.id,
  );
  assert.deepEqual([await runs.get(live), effect.count], [live, 3]);

  await decide(easel, request);
  await runs.until(live, "succeeded");
  assert.deepEqual(effect.values.slice(2), ["development", "production"]);
});
