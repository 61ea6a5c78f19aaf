// retry_run in its three modes, and POST /api/runs/<id>/retry.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions, move, update } from "../support/canvas-ops.js";
import { block, customBlockOf, returns, throws } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { editCanvas, publish, script, startEasel } from "../support/index.js";
import { addConfig } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { rewrite } from "../support/releases.js";
import { flowOf, gate, graphOf, loop, Runs, stepOf, stepsOf, workflowOf } from "../support/runs.js";

const easel = await startEasel({ peers: 1 });
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const replace = (item, key, step) => editCanvas(easel, item, [update(key, step.data)]);
const remove = ({ kind, id }) => easel.call(`delete_${kind}`, { [`${kind}Id`]: id });
const refusal = ({ id }, mode, args) => easel.refused("retry_run", { runId: id, mode, ...args });
const keptKeys = (run) =>
  stepsOf(run)
    .filter(({ kept }) => kept)
    .map(({ key }) => key);
const resume = async (run, args) => runs.until(await runs.retry(run, "resume", args), "succeeded");

const KINDS = [
  ["flow", flowOf, (number) => `n${number}`],
  ["workflow", workflowOf, (number) => `jsrunner_${number}`],
];

for (const [kind, make, key] of KINDS) {
  describe(`a ${kind}`, () => {
    test("original runs the snapshot with the same input, edited or deleted", async () => {
      const effect = endpoint();
      const item = await make(easel, [effect.write(), returns("input + ' old'")]);
      const first = await runs.startUntil(item, "succeeded", { input: "in" });
      const same = await runs.retry(first, "original");
      await replace(item, key(2), returns("'new'"));
      const edited = await runs.retry(first, "original");
      assert.deepEqual([same.differs_from_snapshot, edited.differs_from_snapshot], [false, true]);
      for (const run of [same, edited]) await runs.until(run, "succeeded");
      await remove(item);
      const deleted = await runs.retry(first, "original");

      for (const run of [same, edited, deleted]) {
        const { id, retry_of, retry_mode, output } = await runs.until(run, "succeeded");
        assert.notEqual(id, first.id);
        assert.deepEqual([retry_of, retry_mode, output], [first.id, "original", "in old"]);
      }
      assert.deepEqual(effect.values, ["in", "in", "in", "in"]);
    });

    test("current runs all of the saved version, and leaves the old run alone", async () => {
      const effect = endpoint();
      const item = await make(easel, [effect.write(), throws("a bug")]);
      const failed = await runs.startUntil(item, "failed", { input: 2 });
      const unchanged = await runs.retry(failed, "current");
      assert.equal(unchanged.differs_from_snapshot, false);
      await runs.failure(unchanged, "a bug");

      await replace(item, key(2), returns("input * 21"));
      const fixed = await runs.retry(unchanged, "current");
      assert.deepEqual([fixed.retry_of, fixed.differs_from_snapshot], [unchanged.id, true]);
      assert.equal(await runs.output(fixed), 42);
      assert.deepEqual(effect.values, [2, 2, 2]);
      assert.deepEqual(await runs.get(failed), failed);
    });

    test("current is refused after a deletion, and points to original", async () => {
      const item = await make(easel, [throws("no")]);
      const failed = await runs.startUntil(item, "failed");
      await remove(item);
      assertRefusal(await refusal(failed, "current"), "conflict", /deleted/, "original");
    });

    test("resume keeps what finished, and runs the rest on the current version", async () => {
      const [read, effect] = [endpoint(), endpoint()];
      const chain = [read.read(), effect.write(), throws("a bug"), returns("input + '!'")];
      const item = await make(easel, chain);
      const failed = await runs.startUntil(item, "failed", { input: "in" });
      await replace(item, key(3), returns("input + ' fixed'"));

      const run = await resume(failed);
      assert.notEqual(run.id, failed.id);
      assert.deepEqual([run.retry_of, run.retry_mode], [failed.id, "resume"]);
      assert.equal(run.output, "in fixed!");
      assert.deepEqual(keptKeys(run), [key(1), key(2)]);
      assert.deepEqual([read.count, effect.count], [1, 1]);
    });

    test("resume runs a changed step and the reads that it changes, but no effect", async () => {
      const [before, same, other, effect] = [endpoint(), endpoint(), endpoint(), endpoint()];
      const byInput = script(`await fetch("${other.url}?n=" + input); return input;`);
      const rest = [same.read(), byInput, effect.write(), endpoint({ fail: [1] }).read()];
      const item = await make(easel, [before.read(), returns("1"), ...rest]);
      const failed = await runs.startUntil(item, "failed");
      await replace(item, key(2), returns("2"));

      const run = await resume(failed);
      assert.deepEqual(keptKeys(run), [key(1), key(3), key(5)]);
      assert.deepEqual([before.count, same.count, other.count, effect.values], [1, 1, 2, [1]]);
      assertMentions(stepOf(run, key(5)).warnings.join(), "rerun");
    });

    test("resume repeats an effect, changed or not, only if rerun names it", async () => {
      const [effect, other] = [endpoint(), endpoint()];
      const flaky = endpoint({ fail: [1, 2] });
      const item = await make(easel, [effect.write("'old'"), other.write("1"), flaky.read()]);
      const failed = await runs.startUntil(item, "failed");
      await replace(item, key(1), effect.write("'new'"));

      const again = await runs.until(await runs.retry(failed, "resume"), "failed");
      assert.deepEqual(effect.values, ["old"]);
      assert.deepEqual(keptKeys(await resume(again, { rerun: [key(1)] })), [key(2)]);
      assert.deepEqual([effect.values, other.count], [["old", "new"], 1]);
    });

    test("resume asks a gate again only if something before it changed", async () => {
      const item = await make(easel, [returns("'draft'"), gate(), endpoint({ fail: [1] }).read()]);
      const first = await runs.start(item);
      await runs.answer(first);
      await runs.until(first, "failed");
      assert.equal((await resume(first)).output, "approved");

      await replace(item, key(1), returns("'another draft'"));
      const changed = await runs.retry(first, "resume");
      await runs.answer(changed, "reject");
      await runs.until(changed, "denied");
    });

    test("resume never takes a denial for an approval", async () => {
      const effect = endpoint();
      const denied = await runs.start(await make(easel, [gate(), effect.write()]));
      await runs.answer(denied, "reject");
      await runs.until(denied, "denied");

      const again = await runs.until(await runs.retry(denied, "resume"), "waiting");
      assert.equal(effect.count, 0);
      await runs.answer(again);
      await runs.until(again, "succeeded");
      assert.equal(effect.count, 1);
    });
  });
}

test("an unsaved graph can be retried as it was, but has no current version", async () => {
  const graph = graphOf([endpoint({ fail: [1] }).read()]);
  const failed = await runs.startUntil({}, "failed", { graph, input: 3 });
  assertRefusal(
    await refusal(failed, "current"),
    "conflict",
    /unsaved|not saved|never saved/,
    "original",
  );
  assert.equal(await runs.output(await runs.retry(failed, "original")), 3);
});

test("moving a node is no change", async () => {
  const read = endpoint();
  const flow = await flowOf(easel, [read.read(), endpoint({ fail: [1] }).read()]);
  const failed = await runs.startUntil(flow, "failed");
  await editCanvas(easel, flow, [move("n1", 500, 0)]);
  await resume(failed);
  assert.equal(read.count, 1);
});

test("resume keeps a flow's nodes that lie beside the changed one", async () => {
  const beside = endpoint();
  const blocks = [beside.read(), returns("'old'"), endpoint({ fail: [1] }).read()];
  const edges = [
    [1, 3],
    [2, 3],
  ];
  const flow = await flowOf(easel, blocks, { edges });
  const failed = await runs.startUntil(flow, "failed", { input: "in" });
  await replace(flow, "n2", returns("'new'"));
  const run = await resume(failed);
  assert.deepEqual([run.output, beside.count], [{ n1: "in", n2: "new" }, 1]);
});

test("resume goes on in the round that failed, with the variables as they were", async () => {
  const [effect, flaky] = [endpoint(), endpoint({ fail: [3] })];
  const round = [script("seen.push(input); return input;"), effect.write(), flaky.read()];
  const workflow = await workflowOf(easel, [script("seen = [];"), loop(4, round), returns("seen")]);
  const run = await resume(await runs.startUntil(workflow, "failed"));
  assert.deepEqual(run.output, [0, 1, 2, 3]);
  assert.deepEqual([effect.values, flaky.count], [[0, 1, 2, 3], 5]);
});

test("a changed custom block counts as a change, and its effects are kept", async () => {
  const effect = endpoint();
  const inner = await customBlockOf(easel, [effect.write("1"), throws("a bug")]);
  const failed = await runs.startUntil(await workflowOf(easel, [block(inner.type)]), "failed");
  await replace(inner, "jsrunner_2", returns("'fixed'"));

  await runs.failure(await runs.retry(failed, "original"), "a bug");
  const resumed = await runs.retry(failed, "resume");
  assert.equal(resumed.differs_from_snapshot, true);
  assert.deepEqual([await runs.output(resumed), effect.count], ["fixed", 2]);
});

test("a cancelled run can be resumed", async () => {
  const [effect, pause] = [endpoint(), endpoint({ hold: [1] })];
  const run = await runs.start(await workflowOf(easel, [effect.write("1"), pause.read()]));
  await pause.reached();
  await runs.cancel(run);
  await resume(await runs.until(run, "cancelled"));
  assert.equal(effect.count, 1);
});

test("in production, the current version is the promoted one", async () => {
  const workflow = await workflowOf(easel, [throws("a bug")]);
  await publish(easel, workflow);
  const failed = await runs.startUntil(workflow, "failed", { env: "production" });
  await rewrite(easel, workflow, "return 'fixed';");
  for (const mode of ["current", "resume"]) {
    const run = await runs.retry(failed, mode);
    assert.deepEqual([run.env, run.differs_from_snapshot], ["production", false]);
    await runs.failure(run, "a bug");
  }
  await publish(easel, workflow);
  assert.equal(await runs.output(await runs.retry(failed, "current")), "fixed");
});

test("a run that has not ended cannot be resumed", async () => {
  const pause = endpoint({ hold: EVERY });
  const workflow = await workflowOf(easel, [pause.write("1")]);
  const run = await runs.start(workflow);
  await pause.reached();
  assertRefusal(await refusal(run, "resume"), "conflict", /running|ended/);
  pause.release();
  assert.equal((await runs.of(workflow)).length, 1);
});

test("an unknown mode, or an unknown key in rerun, is refused", async () => {
  const failed = await runs.startUntil(await workflowOf(easel, [throws("no")]), "failed");
  assertInvalid(await refusal(failed, "again"), "mode", "original", "current", "resume");
  assertInvalid(await refusal(failed, "resume", { rerun: ["jsrunner_9"] }), "rerun", "jsrunner_9");
});

describe("POST /api/runs/<id>/retry", () => {
  const request = ({ id }, query, options) =>
    easel.fetchAdmin(`/api/runs/${id}/retry${query}`, {
      method: "POST",
      token: easel.adminToken,
      ...options,
    });

  test("takes each mode", async () => {
    const flow = await flowOf(easel, [returns("'old'")]);
    const first = await runs.startUntil(flow, "succeeded");
    await replace(flow, "n1", returns("'new'"));
    const outputs = { original: "old", current: "new", resume: "new" };
    for (const [mode, output] of Object.entries(outputs)) {
      const run = await (await request(first, `?mode=${mode}`)).json();
      assert.deepEqual([run.retry_of, run.differs_from_snapshot], [first.id, true]);
      assert.equal(await runs.output(run), output);
    }
  });

  test("starts nothing for a GET, a wrong mode or a missing token", async () => {
    const flow = await flowOf(easel, [script("")]);
    const run = await runs.startUntil(flow, "succeeded");
    assert.equal((await request(run, "?mode=original", { method: "GET" })).status, 405);
    assert.equal((await request(run, "?mode=original", { token: undefined })).status, 401);
    const wrong = await request(run, "?mode=again");
    assert.equal(wrong.status, 400);
    assertMentions((await wrong.json()).error, "mode", "original");
    assert.equal((await runs.of(flow)).length, 1);
  });
});

test("resume reads app config again only for the step that failed", async () => {
  const { id: appConfigId, keyName } = await addConfig(easel, "old");
  const read = `getConfig("${keyName}")`;
  const picky = script(
    `if (${read} === "old") throw new Error("expired"); return [input, ${read}];`,
  );
  const failed = await runs.startUntil(await workflowOf(easel, [returns(read), picky]), "failed");
  await easel.call("save_app_config", { appConfigId, devValue: "new" });
  assert.deepEqual((await resume(failed)).output, ["old", "new"]);
});
