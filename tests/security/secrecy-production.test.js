// Production's secrets and its callers' data reach no role below admin.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, returns, routeOf } from "../support/chains.js";
import { createScriptRoute, eventually, publish, script, startEasel } from "../support/index.js";
import { addSecret, ask, assertHides, decide } from "../support/project-values.js";
import { commit } from "../support/releases.js";
import { Runs, stepOf, workflowOf } from "../support/runs.js";

const CARD = "4000-0566-5566-5556";
const PRODUCTION = { env: "production" };

const easel = await startEasel();
const runs = new Runs(easel);
const agent = easel.agentToken;
const { token: viewer } = await easel.call("create_token", { name: "viewer", role: "viewer" });

async function live(making) {
  const item = await making;
  await publish(easel, item);
  return item;
}

describe("a guess at a secret", () => {
  test("in the input of a production run comes back as it was typed", async () => {
    await addSecret(easel, "abcd1234", { devValue: "draft-value" });
    const { target } = await live(workflowOf(easel, []));
    const input = "abcd1… abcd2… abcd1234";
    const { approvalId } = await ask(easel, "start_run", { target, input, ...PRODUCTION });
    const messageFor = async (token) =>
      (await easel.call("list_approvals", {}, token)).items.find(({ id }) => id === approvalId)
        .message;

    assertMentions(await messageFor(agent), input);
    assert.doesNotMatch(await messageFor(viewer), /abcd|\*/);
    assertMentions(await messageFor(easel.adminToken), "********… abcd2… ********");
  });

  test("of another project is not masked", async (t) => {
    const own = await startEasel();
    t.after(() => own.stop());
    const route = await createScriptRoute(own, "return 'wxyz9876 wxyz0000';");
    const { id: projectId } = await own.call("create_project", { name: "Other" });
    const values = { value: "wxyz9876", devValue: "wxyz9876" };
    await own.call("save_app_config", { projectId, keyName: "KEY", isEncrypted: true, ...values });
    const { body } = await own.call("call_route", { routeId: route.id }, own.agentToken);
    assert.equal(body, "wxyz9876 wxyz0000");
  });
});

describe("a failure in production shows its block, its line and its kind, and no data", () => {
  const declining = script("const { card } = input;\nthrow new TypeError('bad card ' + card);");

  test("in the log of a route", async () => {
    const route = await live(routeOf(easel, [declining, respond()], { method: "POST" }));
    await easel.fetch(route.path, { json: { card: CARD }, headers: { "x-request-id": CARD } });
    const logOf = (token) =>
      easel.call(
        "get_system_logs",
        { resourceId: route.id, type: "runtime", ...PRODUCTION },
        token,
      );
    await eventually(async () => assertMentions((await logOf(easel.adminToken))[0].message, CARD));

    for (const token of [agent, viewer]) {
      const [entry] = await logOf(token);
      assert.deepEqual(
        [entry.detail.block.key, entry.message],
        ["jsrunner_1", "TypeError on line 2"],
      );
      assertHides(entry, CARD);
    }
  });

  for (const [situation, step, kind] of [
    ["a script's error", declining, "TypeError on line 2"],
    ["thrown text", script("throw 'bad card ' + input.card;"), "Error"],
    [
      "an error that has the data as its name and its stack",
      script(
        "throw Object.assign(new Error(), { name: input.card, stack: `${input.card}@a:1:1` });",
      ),
      "Error on line 1",
    ],
    ["a block's own error", block("forloop", { start: 0, end: "js: return input.card" }), "number"],
  ]) {
    test(`in a run, for ${situation}`, async () => {
      const workflow = await live(workflowOf(easel, [step]));
      const input = { card: CARD };
      const { id, error } = await runs.startUntil(workflow, "failed", { input, ...PRODUCTION });
      assertMentions(error, CARD);

      for (const token of [agent, viewer]) {
        const run = await easel.call("get_run", { runId: id, snapshot: true }, token);
        const key = `${step.type}_1`;
        assertMentions(run.error, key, kind);
        assertMentions(stepOf(run, key).error, kind);
        assertHides([run, await easel.call("list_runs", PRODUCTION, token)], CARD);
      }
    });
  }

  test("in a deployment whose migration trips over a row", async (t) => {
    const own = await startEasel({ alone: true });
    t.after(() => own.stop());
    const migrate = (name, sql) => own.call("save_migration", { integrationId: "main", name, sql });
    await migrate("Cards", "CREATE TABLE cards (card TEXT)");
    const inserting = block("db_insert", {
      connection: "main",
      tableName: "cards",
      useParam: true,
    });
    const route = await routeOf(own, [inserting, respond()], { method: "POST" });
    await publish(own, route);
    await own.fetch(route.path, { json: { card: CARD } });

    // SQLite quotes a path that it cannot read.
    await migrate("Peek", "CREATE TABLE peek AS SELECT json_extract('{}', card) FROM cards");
    await own.call("save_route", { routeId: route.id, timeoutSeconds: 9 });
    const { versionId } = await commit(own, route);
    const asked = await ask(own, "promote_version", { ...route.target, versionId });
    assertMentions(JSON.stringify(await decide(own, asked)), CARD);

    const { deploymentId } = asked;
    const seen = await own.call("get_deployment", { deploymentId }, own.agentToken);
    assert.deepEqual([seen.status, seen.failed[0].gate], ["failed", "migrations"]);
    assertHides([seen, await own.call("list_audit", {}, own.agentToken)], CARD);
    assertMentions(JSON.stringify(await own.call("get_deployment", { deploymentId })), CARD);
  });
});

describe("a caller's credentials", () => {
  const SECRETS = [
    "bearer-of-zoe",
    "cookie-of-zoe",
    "password-of-zoe",
    "reset-of-zoe",
    "key-of-zoe",
  ];
  const headers = { authorization: "Bearer bearer-of-zoe", cookie: "theme=dark; id=cookie-of-zoe" };
  const json = { name: "Zoë", theme: "dark", login: { newPassword: "password-of-zoe" } };
  const spreading = returns(
    "{ ...input, copies: [getHeader('authorization').slice(7), getCookie('id'), input.login.newPassword] }",
  );

  async function recorded(body) {
    const path = `/reset-${Object.keys(body).length}/:token`;
    const route = await routeOf(easel, [spreading, respond()], { method: "POST", path });
    const url = `${path.replace(":token", "reset-of-zoe")}?api_key=key-of-zoe&page=2`;
    assert.equal((await easel.fetchDev(url, { headers, json: body })).status, 200);
    return eventually(
      async () => (await easel.call("list_recordings", { targetId: route.id })).items[0] ?? false,
    );
  }

  test("are masked in a recording and in a suite made of it, and the rest is kept", async () => {
    const listed = await recorded(json);
    for (const token of [agent, easel.adminToken]) {
      const recording = await easel.call("get_recording", { runId: listed.id, full: true }, token);
      assertHides([listed, recording], ...SECRETS);
      const { body, query } = recording.metadata.request;
      assert.deepEqual([body, query.page], [{ ...json, login: { newPassword: "********" } }, "2"]);
    }

    const saved = await easel.call("save_test_suite", { fromRunId: listed.id }, agent);
    assertMentions(saved.warnings.join("\n"), "authorization", "cookie", "body");
    for (const token of [agent, viewer])
      assertHides(await easel.call("get_test_suite", { testSuiteId: saved.id }, token), ...SECRETS);
  });

  test("are masked in a body that was recorded in part", async () => {
    const { id } = await recorded({ ...json, rest: "x".repeat(200_000) });
    const recording = await easel.call("get_recording", { runId: id, full: true }, agent);
    assert.equal(recording.truncated, true);
    assertHides(recording, ...SECRETS);
  });

  test("are masked in a suite made of a workflow's run", async () => {
    const workflow = await workflowOf(easel, [returns("input.login.newPassword")]);
    const { id: fromRunId } = await runs.startUntil(workflow, "succeeded", { input: json });
    const { id: testSuiteId } = await easel.call("save_test_suite", { fromRunId });
    assertHides(await easel.call("get_test_suite", { testSuiteId }), ...SECRETS);
  });

  test("that were typed into a suite are masked for a viewer, who cannot edit it", async () => {
    const { id: targetId } = await routeOf(easel, [respond()], { method: "POST" });
    const fields = { targetType: "route", targetId, name: "Typed", headers, body: json };
    const { id: testSuiteId } = await easel.call("save_test_suite", fields, agent);
    assertHides(await easel.call("get_test_suite", { testSuiteId }, viewer), ...SECRETS);
    assert.deepEqual((await easel.call("get_test_suite", { testSuiteId }, agent)).body, json);
  });
});
