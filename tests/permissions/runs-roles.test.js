// What each token may do with runs, above all in production.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, returns, throws } from "../support/chains.js";
import { publish, script, startEasel } from "../support/index.js";
import { addConfig, ask, assertHides, decide } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { rewrite } from "../support/releases.js";
import { callTo, gate, graphOf, Runs, stepOf, workflowOf } from "../support/runs.js";

const PRODUCTION = { env: "production" };
const PRIVATE = "a customer's address";

const easel = await startEasel({ peers: 1 });
const runs = new Runs(easel);
const agent = easel.agentToken;
const makeToken = async (name, role, more) =>
  (await easel.call("create_token", { name, role, ...more })).token;
const viewer = await makeToken("viewer", "viewer");

async function liveWorkflow(chain) {
  const workflow = await workflowOf(easel, chain);
  await publish(easel, workflow);
  return workflow;
}

const retryByRoute = ({ id }, token) =>
  easel.fetchAdmin(`/api/runs/${id}/retry?mode=original`, { method: "POST", token });

/** Every answer about a run that a token can get, refusals included. */
async function allThatIsTold({ id }, token) {
  const post = (tool, json) => easel.fetchAdmin(`/api/tools/${tool}`, { json, token });
  const replies = await Promise.all([
    post("get_run", { runId: id }),
    post("list_runs", {}),
    post("list_approvals", {}),
    post("list_approvals", { status: "approved" }),
    post("list_audit", {}),
    post("get_system_logs", PRODUCTION),
    easel.fetchAdmin(`/api/runs/${id}/steps.json`, { token }),
    easel.fetchAdmin(`/api/runs/${id}/flow_snapshot.json`, { token }),
  ]);
  return (await Promise.all(replies.map((reply) => reply.text()))).join("\n");
}

test("production runs the promoted version, with production's values", async () => {
  const { keyName } = await addConfig(easel, "live", { devValue: "test" });
  const workflow = await liveWorkflow([returns(`"promoted " + getConfig("${keyName}")`)]);
  await rewrite(easel, workflow, `return "draft " + getConfig("${keyName}");`);
  const live = await runs.startUntil(workflow, "succeeded", PRODUCTION);
  assert.deepEqual([live.env, live.output], ["production", "promoted live"]);
  assert.equal(await runs.output(await runs.start(workflow)), "draft test");
});

test("a creator starts, reads, cancels and retries development runs at once", async () => {
  const { target } = await liveWorkflow([returns("input"), gate()]);
  const run = await easel.call("start_run", { target, input: "seen", waitSeconds: 20 }, agent);
  assert.equal(stepOf(run, "jsrunner_1").result, "seen");
  await easel.call("cancel_run", { runId: run.id }, agent);
  await runs.until(run, "cancelled");
  const again = await easel.call("retry_run", { runId: run.id, mode: "original" }, agent);
  await runs.until(again, "waiting");
});

test("a viewer changes no run", async () => {
  const workflow = await workflowOf(easel, [gate()]);
  const run = await runs.startUntil(workflow, "waiting");
  for (const [tool, args] of [
    ["start_run", { target: workflow.target }],
    ["start_run", { graph: graphOf([script("")]) }],
    ["cancel_run", { runId: run.id }],
    ["retry_run", { runId: run.id, mode: "original" }],
  ]) {
    assertRefusal(await easel.refused(tool, args, viewer), "forbidden");
  }
  assert.equal((await retryByRoute(run, viewer)).status, 403);
  assert.deepEqual(
    (await runs.of(workflow)).map(({ status }) => status),
    ["waiting"],
  );
});

describe("in production, a creator", () => {
  test("starts a run only once a person has seen its input and approved", async () => {
    const workflow = await liveWorkflow([returns("input")]);
    const args = { target: workflow.target, ...PRODUCTION, input: "refund 7" };
    await decide(easel, await ask(easel, "start_run", args), "reject");
    const request = await ask(easel, "start_run", args);
    assert.deepEqual(await runs.of(workflow), []);

    const { items } = await easel.call("list_approvals");
    const { name } = await easel.call("get_workflow", { workflowId: workflow.id });
    assertMentions(items.find(({ id }) => id === request.approvalId).message, name, "refund 7");
    await decide(easel, request);
    const run = await runs.until(await runs.firstOf(workflow), "succeeded");
    assert.deepEqual([run.env, run.output], ["production", "refund 7"]);
  });

  test("cancels a run only once a person has approved", async () => {
    const run = await runs.startUntil(await liveWorkflow([gate()]), "waiting", PRODUCTION);
    const request = await ask(easel, "cancel_run", { runId: run.id });
    assert.equal((await runs.get(run)).status, "waiting");
    await decide(easel, request);
    await runs.until(run, "cancelled");
  });

  test("retries a run only once a person has approved, by the route too", async () => {
    const workflow = await liveWorkflow([throws("no")]);
    const failed = await runs.startUntil(workflow, "failed", PRODUCTION);
    assert.equal((await (await retryByRoute(failed, agent)).json()).status, "awaiting_approval");
    await ask(easel, "retry_run", { runId: failed.id, mode: "current" });
    const request = await ask(easel, "retry_run", { runId: failed.id, mode: "resume" });
    assert.equal((await runs.of(workflow)).length, 1);

    await decide(easel, request);
    const [again] = await runs.of(workflow);
    assert.equal((await runs.get(again)).retry_of, failed.id);
  });

  test("cannot ask for an unsaved graph", async () => {
    const args = { graph: graphOf([script("")]), ...PRODUCTION };
    assertInvalid(await easel.refused("start_run", args, agent), "env", "production");
  });

  test("reads names, statuses and timings", async () => {
    const workflow = await liveWorkflow([returns("input"), throws("no")]);
    const failed = await runs.startUntil(workflow, "failed", { ...PRODUCTION, input: PRIVATE });
    const seen = await easel.call("get_run", { runId: failed.id }, agent);
    const outline = ({ status, target, endedAt, steps }) => [
      [status, target, endedAt],
      steps.map(({ key, type, status, duration_ms }) => [key, type, status, duration_ms]),
    ];
    assert.deepEqual(outline(seen), outline(failed));
  });

  test("cannot read a run by giving its idempotency key", async () => {
    const { target } = await liveWorkflow([returns("input")]);
    const args = { target, idempotencyKey: "order 7", waitSeconds: 20 };
    await easel.call("start_run", { ...args, ...PRODUCTION, input: PRIVATE });
    for (const env of ["development", "production"]) {
      assertHides(await easel.call("start_run", { ...args, env }, agent), PRIVATE);
    }
  });
});

const SHOWINGS = [
  ["an output", [returns("input")], "succeeded"],
  ["an error's cause", [script("throw new Error('no', { cause: input });")], "failed"],
  ["a gate's message", [gate({ message: "js: return input" })], "waiting"],
];

for (const [place, chain, status] of SHOWINGS) {
  test(`only an admin reads a production value in ${place}`, async () => {
    const args = { ...PRODUCTION, input: PRIVATE };
    const run = await runs.startUntil(await liveWorkflow(chain), status, args);
    if (status === "waiting") await ask(easel, "cancel_run", { runId: run.id });
    else await ask(easel, "retry_run", { runId: run.id, mode: "original" });
    assertMentions(await allThatIsTold(run, easel.adminToken), PRIVATE);
    for (const token of [agent, viewer]) assertHides(await allThatIsTold(run, token), PRIVATE);
  });
}

describe("a draft that reaches a host block", () => {
  const shell = block("shell", { cmd: "true" });
  const WAYS = {
    "by itself": () => [shell],
    "through a custom block": async () => [await callTo(easel, [shell])],
    "through trigger_workflow": async () => [
      block("trigger_workflow", { workflowId: (await workflowOf(easel, [shell])).id }),
    ],
  };

  for (const [way, chainOf] of Object.entries(WAYS)) {
    test(`${way} is started and retried only with a host token`, async () => {
      const workflow = await workflowOf(easel, await chainOf());
      const start = { target: workflow.target };
      const host = await makeToken(`host ${way}`, "creator", { host: true });
      const run = await runs.until(await easel.call("start_run", start, host), "succeeded");

      assertRefusal(await easel.refused("start_run", start, agent), "forbidden", "--host");
      for (const mode of ["original", "current", "resume"]) {
        assertRefusal(
          await easel.refused("retry_run", { runId: run.id, mode }, agent),
          "forbidden",
          "--host",
        );
      }
      assert.equal((await runs.of(workflow)).length, 1);
    });
  }
});

test("a token for another project neither sees nor changes a run", async () => {
  const workflow = await workflowOf(easel, [returns("input"), gate()]);
  const run = await runs.startUntil(workflow, "waiting", { input: PRIVATE });
  const { id: projectId } = await easel.call("create_project", { name: "Away" });
  const away = await makeToken("away", "admin", { projectId });

  assertHides(await allThatIsTold(run, away), PRIVATE, workflow.id, "jsrunner_1");
  assertRefusal(await easel.refused("start_run", { target: workflow.target }, away), "not_found");
  assertRefusal(await easel.refused("cancel_run", { runId: run.id }, away), "not_found");
  assertRefusal(
    await easel.refused("retry_run", { runId: run.id, mode: "original" }, away),
    "not_found",
  );
  assert.deepEqual(await runs.get(run), run);
});
