// The runs that the release 4556600 began go on from where they were.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { DAY } from "../support/fake-clock.js";
import { eventually, sendJson, startMock } from "../support/index.js";
import { assertLoopGoesOn } from "../support/released-checks.js";
import { itemNamed, released, releasedData, startReleased } from "../support/released.js";
import { Runs } from "../support/runs.js";

const supplier = await startMock((_, response) => sendJson(response, { ticket: "new" }));
const easel = await startReleased(await releasedData());
after(() => easel.stop());
await easel.call("save_app_config", { appConfigId: released.config.supplier, value: supplier.url });

const runs = new Runs(easel);
const run = (name) => ({ id: released.runs[name] });

async function approved(name) {
  await runs.answer(run(name));
  return runs.output(run(name));
}

test("a run that waits inside a loop keeps what its scripts drew, and repeats nothing", async () => {
  await assertLoopGoesOn(easel, supplier, released);
});

test("runs at gates, and one behind them, come to their ends", async () => {
  assert.equal(await approved("atGate"), "first");
  assert.equal(await approved("queued"), "second");
  assert.equal(await approved("inFlow"), "Draft for May, sent");
  assert.deepEqual(await approved("fromQueue"), { id: 1 });
});

test("the conditions in their snapshots are upgraded too", async () => {
  assert.deepEqual(await approved("census"), { listed: 3, counted: 3 });
  assert.equal(await approved("censusFlow"), 3);
});

test("a run in doubt stays so, and a used idempotencyKey starts nothing", async () => {
  assert.equal((await runs.get(run("inDoubt"))).steps.at(-1).status, "in_doubt");
  const double = await itemNamed(easel, "workflow", "Double");
  const again = await runs.start(double, { env: "production", idempotencyKey: "once" });
  assert.equal(again.id, released.runs.succeeded);
});

test("a trigger reads the messages that came while it was off, and no earlier one", async () => {
  const { projectId } = released;
  const { items } = await easel.call("list_triggers", { projectId, search: "Orders" });
  await easel.call("save_trigger", { triggerId: items[0].id, active: true });
  const take = await itemNamed(easel, "workflow", "Take order");
  await eventually(async () => {
    const outputs = await Promise.all(
      (await runs.of(take, { status: "succeeded" })).map((each) => runs.output(each)),
    );
    assert.deepEqual(outputs.map(({ id }) => id).sort(), [1, 3, 4, 5]);
  });
});

test("runs that wait for a time go on when it comes", async (t) => {
  const later = await startReleased(await releasedData(), { secondsLater: 3 * DAY });
  t.after(() => later.stop());
  const laterRuns = new Runs(later);
  assert.equal(await laterRuns.output(run("asleep")), "awake");
  assert.equal(await laterRuns.output(run("later")), 100);
  // The first attempt's POST is kept. Another could not succeed, with no supplier set.
  await laterRuns.until(run("betweenAttempts"), "succeeded");
});
