// Nothing that needs no approval changes production, and no single call locks it up.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, customBlockOf, respond, returns, routeOf } from "../support/chains.js";
import { createScriptRoute, publish, startEasel } from "../support/index.js";
import { addConfig, addIntegration, addSecret, ask } from "../support/project-values.js";
import { assertRefusal } from "../support/refusals.js";
import { served } from "../support/releases.js";
import { flowOf, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const agent = easel.agentToken;

test("production does not notice a key that has only a devValue", async () => {
  const route = await createScriptRoute(easel, 'return getConfig("FLAG") ?? "off";');
  await publish(easel, route);
  await easel.call("save_app_config", { keyName: "FLAG", devValue: "on" }, agent);
  assert.equal(await served(easel, route), "off");
});

test("production does not notice a draft that takes the name of a flow which it starts", async () => {
  const flow = await flowOf(easel, [returns("1")], { name: "Receipt" });
  const starting = block("trigger_workflow", { workflowId: "Receipt" });
  const route = await routeOf(easel, [starting, returns("'started'"), respond()]);
  for (const item of [flow, route]) await publish(easel, item);

  const { warnings } = await easel.call("save_workflow", { name: "Receipt" }, agent);
  assertMentions(warnings.join("\n"), "flow", "promoted");
  assert.equal(await served(easel, route), "started");
  assert.equal((await new Runs(easel).of(flow, { env: "production" })).length, 1);
});

describe("a production value cannot be removed while it is read", () => {
  async function assertKept({ id: appConfigId }, ...parts) {
    for (const token of [easel.adminToken, agent]) {
      assertRefusal(
        await easel.refused("delete_app_config", { appConfigId }, token),
        "in_use",
        ...parts,
      );
      const emptying = { appConfigId, value: null };
      assertRefusal(await easel.refused("save_app_config", emptying, token), "in_use", ...parts);
    }
  }

  test("by a route, until a version without it is promoted", async () => {
    const secret = await addSecret(easel, "s3cret-word");
    const reading = `return getConfig("${secret.keyName}").length;`;
    const route = await createScriptRoute(easel, reading, { name: "Counts letters" });
    await publish(easel, route);
    await assertKept(secret, "Counts letters", "promote");
    assert.equal(await served(easel, route), 11);

    await easel.call("delete_route", { routeId: route.id });
    await easel.call("delete_app_config", { appConfigId: secret.id });
  });

  test("by a custom block", async () => {
    const key = await addConfig(easel, "plain");
    await publish(easel, await customBlockOf(easel, [returns(`getConfig("${key.keyName}")`)]));
    await assertKept(key, "custom block");
  });

  test("by an integration", async () => {
    const key = await addSecret(easel, "s3cret-word");
    const settings = { host: "cache.invalid", password: `cfg:${key.keyName}` };
    await assertKept(key, (await addIntegration(easel, "kv", "Redis", settings)).name);
  });

  test("but can be where only a draft reads it", async () => {
    const { id: appConfigId, keyName } = await addConfig(easel, "plain");
    await workflowOf(easel, [returns(`getConfig("${keyName}")`)]);
    await easel.call("save_app_config", { appConfigId, value: null });
    assert.equal((await easel.call("get_app_config", { appConfigId })).hasProdValue, false);
  });
});

test("an approver can read all of a long production value", async () => {
  const value = `${"x".repeat(99_990)}the end`;
  const { approvalId } = await ask(easel, "save_app_config", { keyName: "LONG", value });
  const { items } = await easel.call("list_approvals");
  assert.ok(items.find(({ id }) => id === approvalId).message.includes(value));
});

test("the last admin token of the server cannot be revoked", async () => {
  const { id: projectId } = await easel.call("get_project");
  await easel.call("create_token", { name: "of one project", role: "admin", projectId });
  const { id } = await easel.call("whoami");
  assertRefusal(
    await easel.refused("revoke_token", { id }),
    "conflict",
    "last admin",
    "create_token",
  );

  const { token } = await easel.call("create_token", { name: "successor", role: "admin" });
  assert.deepEqual(await easel.call("revoke_token", { id }, token), { revoked: id });
});

test("a first start serves only the examples that store nothing", async (t) => {
  const fresh = await startEasel({ examples: true });
  t.after(() => fresh.stop());
  const json = { email: "zoe@example.com", password: "long enough 1" };
  assert.equal((await fresh.fetch("/example/hello/you")).status, 200);
  assert.equal((await fresh.fetch("/example/shop/signup", { json })).status, 404);
  assert.equal((await fresh.fetchDev("/example/shop/signup", { json })).status, 201);
});
