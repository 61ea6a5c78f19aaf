// save_trigger and its siblings, and which of an agent's calls wait for a person.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block } from "../support/chains.js";
import { publish, script, startEasel } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { ask, decide, findIntegration } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { addTrigger, flowOf, workflowOf } from "../support/runs.js";

const UNKNOWN_ID = "01900000-0000-7000-8000-000000000000";
const YEARLY = { type: "schedule", schedule: "0 0 0 1 1 *" };
const EMBEDDED = { type: "embedded", source: { stream: "orders" } };

const easel = await startEasel();
const agent = easel.agentToken;
const workflow = await workflowOf(easel, [script("")]);
const flow = await flowOf(easel, [script("")]);
const cache = await findIntegration(easel, "cache");

const get = (trigger) => easel.call("get_trigger", trigger);
const save = (trigger, fields, token) =>
  easel.call("save_trigger", { ...trigger, ...fields }, token);
const namesListed = async (filters) =>
  (await easel.call("list_triggers", filters)).items.map(({ name }) => name).sort();

async function assertHolds(trigger, expected) {
  const fields = await get(trigger);
  const found = Object.keys(expected).map((name) => [name, fields[name] ?? null]);
  assert.deepEqual(Object.fromEntries(found), expected);
}

test("a new schedule is off in both environments, and counts in UTC", async () => {
  const { id } = await easel.call("save_trigger", { name: "Plain", ...YEARLY });
  await assertHolds(
    { triggerId: id },
    { ...YEARLY, timezone: "UTC", active: false, devActive: false, disabledReason: null },
  );
});

test("switching a new trigger on in production leaves development off", async () => {
  const trigger = await addTrigger(easel, workflow, {
    ...YEARLY,
    active: true,
    devActive: undefined,
  });
  await assertHolds(trigger, { active: true, devActive: false });
});

test("a new queue trigger gets the defaults", async () => {
  const trigger = await addTrigger(easel, workflow, EMBEDDED);
  const { id, name } = await findIntegration(easel, "events");
  assert.ok([id, name].includes((await get(trigger)).integrationId));
  await assertHolds(trigger, {
    batchSize: 1,
    maxBytes: 1_048_576,
    maxWaitMs: 0,
    concurrency: 1,
    maxAttempts: 3,
    retryDelayMs: 1000,
    commitMode: "auto",
  });
});

test("a save changes only what it sends, and lasts", async () => {
  const fields = { ...YEARLY, timezone: "Asia/Tokyo", payload: { a: [1] }, description: "Why" };
  const trigger = await addTrigger(easel, workflow, fields);
  await save(trigger, { name: "Renamed" });
  await easel.restart();
  await assertHolds(trigger, { ...fields, name: "Renamed", workflowId: workflow.id });
});

test("a trigger can move to a flow, and be detached", async () => {
  const trigger = await addTrigger(easel, workflow, { type: "internal" });
  await save(trigger, { workflowId: null, flowId: flow.id });
  await assertHolds(trigger, { workflowId: null, flowId: flow.id });
  await save(trigger, { flowId: null });
  await assertHolds(trigger, { workflowId: null, flowId: null });
});

test("list_triggers names each one's workflow, and filters by it and by name", async () => {
  const own = await workflowOf(easel, [], { name: "Listed" });
  const { triggerId } = await addTrigger(easel, own, { ...YEARLY, name: "Night shift" });
  await addTrigger(easel, own, { type: "internal", name: "By hand" });
  await addTrigger(easel, workflow, { type: "internal", name: "Day shift" });

  assert.deepEqual(await namesListed({ workflowId: own.id }), ["By hand", "Night shift"]);
  assert.deepEqual(await namesListed({ search: "SHIFT" }), ["Day shift", "Night shift"]);
  const [listed] = (await easel.call("list_triggers", { search: "Night" })).items;
  assert.deepEqual(
    [listed.id, listed.type, listed.active, listed.devActive, listed.workflow],
    [triggerId, "schedule", false, true, { id: own.id, name: "Listed" }],
  );
});

test("a deleted trigger is gone, and one whose workflow is deleted stays idle", async () => {
  const own = await workflowOf(easel, []);
  const [gone, idle] = [await addTrigger(easel, own, YEARLY), await addTrigger(easel, own, YEARLY)];
  assert.deepEqual(await easel.call("delete_trigger", gone), { deleted: gone.triggerId });
  for (const tool of ["get_trigger", "delete_trigger"]) {
    assertRefusal(await easel.refused(tool, gone), "not_found");
  }
  await easel.call("delete_workflow", { workflowId: own.id });
  assert.equal((await get(idle)).nextAt.development ?? null, null);
});

test("a trigger's type is fixed, and its name is its own", async () => {
  const trigger = await addTrigger(easel, workflow, { ...YEARLY, name: "Taken" });
  assertInvalid(await easel.refused("save_trigger", { ...trigger, type: "internal" }), "type");
  assertRefusal(
    await easel.refused("save_trigger", { ...YEARLY, name: "Taken" }),
    { code: "already_exists", field: "name" },
    "Taken",
  );
});

test("an integration that a trigger reads cannot be deleted", async () => {
  const fields = { name: "inbox", group: "queue", variant: "Embedded", config: {}, devConfig: {} };
  const { id: integrationId } = await easel.call("save_integration", fields);
  const trigger = await addTrigger(easel, workflow, { ...EMBEDDED, integrationId, name: "Reader" });
  assertRefusal(await easel.refused("delete_integration", { integrationId }), "in_use", "Reader");
  await easel.call("delete_trigger", trigger);
  await easel.call("delete_integration", { integrationId });
});

describe("save_trigger warns", () => {
  const create = (fields) =>
    save({}, { name: uniqueName("trigger"), workflowId: workflow.id, ...fields });

  test("that the type internal starts nothing, at each save", async () => {
    const { id: triggerId, warnings } = await create({ type: "internal", devActive: true });
    assertMentions(warnings.join("\n"), "internal");
    const again = await save({ triggerId }, { description: "By hand" });
    assertMentions(again.warnings.join("\n"), "internal");
  });

  // The editor sends these with every new trigger, whatever its schedule or its batch size.
  const SCHEDULE = { type: "schedule", schedule: "@every 9h", timezone: "Asia/Tokyo" };
  const QUEUE = { ...EMBEDDED, commitMode: "auto", maxWaitMs: 0, retryDelayMs: 1000 };

  for (const [situation, quiet, unread] of [
    ["on a schedule", SCHEDULE, { maxAttempts: 3 }],
    ["on a schedule", SCHEDULE, { concurrency: 1 }],
    ["on a schedule", SCHEDULE, { source: { stream: "orders" } }],
    ["on a queue", QUEUE, { schedule: "@daily" }],
    ["on a queue", QUEUE, { payload: { region: "north" } }],
    ["on a queue", QUEUE, { overlap: "skip" }],
    ["with batches of one", QUEUE, { maxWaitMs: 5000 }],
    ["with one attempt", { ...QUEUE, maxAttempts: 1 }, { retryDelayMs: 5000 }],
  ]) {
    const [name] = Object.keys(unread);
    test(`of ${name} ${situation}`, async () => {
      assert.deepEqual((await create(quiet)).warnings, []);
      assertMentions((await create({ ...quiet, ...unread })).warnings.join("\n"), name);
    });
  }

  test("of fromBeginning once its group has a place in the stream", async () => {
    const source = { stream: uniqueName("stream") };
    const trigger = await addTrigger(easel, workflow, { type: "embedded", source });
    const { warnings } = await save(trigger, { source: { ...source, fromBeginning: true } });
    assertMentions(warnings.join("\n"), "fromBeginning");
  });
});

describe("save_trigger refuses, and saves nothing for", () => {
  const outOfRange = (field, ...values) =>
    values.map((value) => [`${field} ${value}`, { ...EMBEDDED, [field]: value }, field]);
  const REFUSALS = [
    ["no type", {}, "type"],
    ["an unknown type", { type: "kafka" }, "type", "redis"],
    ["a name of one letter", { ...YEARLY, name: "a" }, "name"],
    [
      "an unknown workflow",
      { ...YEARLY, workflowId: UNKNOWN_ID },
      { code: "not_found" },
      /workflow/i,
    ],
    ["a workflow and a flow", { ...YEARLY, flowId: flow.id }, {}, "workflowId", "flowId"],
    ["a schedule with no times", { type: "schedule" }, "schedule"],
    ["an unknown overlap", { ...YEARLY, overlap: "replace" }, "overlap", "skip"],
    ["a queue with no source", { type: "embedded" }, "source"],
    ["a blank stream", { type: "embedded", source: { stream: "" } }, "source.stream"],
    [
      "a misspelt source",
      { type: "embedded", source: { stream: "a", group: "b" } },
      "source.group",
    ],
    ["Redis with no integration", { ...EMBEDDED, type: "redis" }, "integrationId"],
    [
      "an integration that is no queue",
      { ...EMBEDDED, integrationId: cache.id },
      "integrationId",
      /queue/,
    ],
    ...outOfRange("batchSize", 0, 10_001),
    ...outOfRange("maxBytes", 1023, 64 * 1024 * 1024 + 1),
    ...outOfRange("maxWaitMs", -1, 300_001),
    ...outOfRange("concurrency", 0, 65),
    ...outOfRange("maxAttempts", 0, 6),
    ...outOfRange("retryDelayMs", -1, 300_001),
    ...outOfRange("commitMode", "never"),
  ];

  for (const [name, fields, place, ...parts] of REFUSALS) {
    test(name, async () => {
      const before = await namesListed();
      const args = { name: "Refused", workflowId: workflow.id, ...fields };
      assertInvalid(await easel.refused("save_trigger", args), place, ...parts);
      assert.deepEqual(await namesListed(), before);
    });
  }
});

test("a viewer reads triggers, and changes none", async () => {
  const { token } = await easel.call("create_token", { name: "viewer", role: "viewer" });
  const trigger = await addTrigger(easel, workflow, YEARLY);
  assert.equal((await easel.call("get_trigger", trigger, token)).schedule, YEARLY.schedule);
  for (const tool of ["save_trigger", "delete_trigger"]) {
    assertRefusal(await easel.refused(tool, trigger, token), "forbidden");
  }
});

describe("a creator", () => {
  async function liveWorkflow() {
    const live = await workflowOf(easel, [script("")]);
    await publish(easel, live);
    return live;
  }
  const liveTrigger = async () =>
    addTrigger(easel, await liveWorkflow(), { ...YEARLY, active: true });

  test("makes, changes and deletes a development trigger at once", async () => {
    const fields = { ...YEARLY, name: "Draft", workflowId: (await liveWorkflow()).id };
    const trigger = { triggerId: (await save({}, { ...fields, devActive: true }, agent)).id };
    await save(trigger, { schedule: "@yearly" }, agent);
    await assertHolds(trigger, { schedule: "@yearly", devActive: true, active: false });
    assert.deepEqual(await easel.call("delete_trigger", trigger, agent), {
      deleted: trigger.triggerId,
    });
  });

  test("makes one for production only once a person has seen it and approved", async () => {
    const fields = { ...YEARLY, name: "Asked for", workflowId: (await liveWorkflow()).id };
    const request = await ask(easel, "save_trigger", { ...fields, active: true });
    assert.deepEqual(await namesListed({ search: "Asked for" }), []);
    const { items } = await easel.call("list_approvals");
    const { message } = items.find(({ id }) => id === request.approvalId);
    assertMentions(message, "Asked for", YEARLY.schedule);

    await decide(easel, request);
    assert.deepEqual(await namesListed({ search: "Asked for" }), ["Asked for"]);
  });

  test("switches one on in production only once a person has approved", async () => {
    const trigger = await addTrigger(easel, await liveWorkflow(), YEARLY);
    const request = await ask(easel, "save_trigger", { ...trigger, active: true });
    await assertHolds(trigger, { active: false });
    await decide(easel, request);
    await assertHolds(trigger, { active: true });
  });

  for (const change of [
    { schedule: "@yearly" },
    { timezone: "Asia/Tokyo" },
    { payload: "another" },
    { active: false },
    { workflowId: null },
  ]) {
    test(`waits for a person to change a live trigger's ${Object.keys(change)}`, async () => {
      const trigger = await liveTrigger();
      const before = await get(trigger);
      const request = await ask(easel, "save_trigger", { ...trigger, ...change });
      assert.deepEqual(await get(trigger), before);
      await decide(easel, request);
      await assertHolds(trigger, change);
    });
  }

  test("waits for a person to delete a live trigger", async () => {
    const trigger = await liveTrigger();
    await decide(easel, await ask(easel, "delete_trigger", trigger), "reject");
    await assertHolds(trigger, { active: true });
    await decide(easel, await ask(easel, "delete_trigger", trigger));
    assertRefusal(await easel.refused("get_trigger", trigger), "not_found");
  });

  test("cannot change what a person is about to switch on", async () => {
    const trigger = await addTrigger(easel, await liveWorkflow(), { ...YEARLY, payload: "shown" });
    const request = await ask(easel, "save_trigger", { ...trigger, active: true });
    await save(trigger, { payload: "swapped" }, agent);
    await decide(easel, request).catch(() => {});
    await assertHolds(trigger, { active: false });
  });

  test("cannot run a host block by giving its draft a trigger", async () => {
    const host = await workflowOf(easel, [block("shell", { cmd: "true" })]);
    const fields = { ...YEARLY, name: "Host", workflowId: host.id, devActive: true };
    assertRefusal(await easel.refused("save_trigger", fields, agent), "forbidden", "--host");

    const trigger = await addTrigger(easel, host, YEARLY);
    const change = { ...trigger, payload: "the agent's" };
    assertRefusal(await easel.refused("save_trigger", change, agent), "forbidden", "--host");
  });
});
