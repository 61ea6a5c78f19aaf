import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, readCanvas, remove } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  createWorkflow,
  editCanvas,
  publish,
  script,
  startEasel,
} from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { commit, drafted, promote, rewrite, served } from "../support/releases.js";

const easel = await startEasel();
const agent = easel.agentToken;
const { name: adminName } = await easel.call("whoami");

const decide = ({ approvalId }, decision, comment) =>
  easel.call("decide_approval", { approvalId, decision, comment });
const refusedDecision = ({ approvalId }, decision, token) =>
  easel.refused("decide_approval", { approvalId, decision }, token);
const deploymentOf = ({ deploymentId }) => easel.call("get_deployment", { deploymentId }, agent);

async function listed({ approvalId }, status) {
  const { items } = await easel.call("list_approvals", { status });
  return items.find(({ id }) => id === approvalId);
}

async function ask(tool, args, token = agent) {
  const request = await easel.call(tool, args, token);
  assert.equal(request.status, "awaiting_approval");
  return request;
}

async function liveRoute() {
  const route = await createScriptRoute(easel, "return 'old';");
  return { ...route, first: await publish(easel, route) };
}

/** A live route that answers "old", and a request to promote a version that answers "new". */
async function askToPromote(token = agent) {
  const route = await liveRoute();
  await rewrite(easel, route, "return 'new';");
  const { versionId } = await commit(easel, route, "Say new");
  const args = { ...route.target, versionId, note: "Ready to ship" };
  return { route, args, request: await ask("promote_version", args, token) };
}

test("a creator's promotion waits, and shows the person what it would do", async () => {
  const { route, request } = await askToPromote();
  assert.equal(await served(easel, route), "old");
  const { status, approvalId } = await deploymentOf(request);
  assert.deepEqual([status, approvalId], ["awaiting_approval", request.approvalId]);

  const approval = await listed(request);
  assert.deepEqual([approval.kind, approval.status], ["change", "pending"]);
  const { name } = await easel.call("get_route", { routeId: route.id });
  assert.deepEqual(approval.target, { ...route.target, name });
  assertMentions(approval.message, `GET ${route.path}`, "v2", "v1", "Say new", "Ready to ship");
  assert.ok(new Date(approval.deadline) > new Date());
});

test("an approved promotion is live when the decision returns", async () => {
  const { route, request } = await askToPromote();
  assert.equal((await decide(request, "approve")).status, "approved");
  assert.equal(await served(easel, route), "new");
  assert.equal((await deploymentOf(request)).status, "live");
  assert.equal(await listed(request), undefined);
  const { decidedBy, via } = await listed(request, "approved");
  assert.deepEqual([decidedBy, via], [adminName, "api"]);
});

test("a rejected promotion changes nothing, tells why, and may be asked for again", async () => {
  const { route, args, request } = await askToPromote();
  assert.deepEqual(await decide(request, "reject", "Not on a Friday"), { status: "rejected" });
  assert.equal(await served(easel, route), "old");
  const { status, reason } = await deploymentOf(request);
  assert.equal(status, "rejected");
  assertMentions(reason, "Not on a Friday");

  const again = await ask("promote_version", args);
  assert.notEqual(again.approvalId, request.approvalId);
  await decide(again, "approve");
  assert.equal(await served(easel, route), "new");
  assert.equal((await deploymentOf(request)).status, "rejected");
});

test("a later answer is refused as already decided", async () => {
  for (const [first, answer] of [
    ["approve", "new"],
    ["reject", "old"],
  ]) {
    const { route, request } = await askToPromote();
    await decide(request, first);
    for (const later of ["approve", "reject"]) {
      assertRefusal(await refusedDecision(request, later), "already_decided", adminName);
    }
    assert.equal(await served(easel, route), answer);
  }
});

test("of many answers at once, one counts", async () => {
  const { route, request } = await askToPromote();
  const answers = ["reject", "approve", "reject", "approve"].map((word) => decide(request, word));
  const counted = (await Promise.allSettled(answers)).filter(({ value }) => value);
  assert.equal(counted.length, 1);
  assert.equal(await served(easel, route), counted[0].value.status === "approved" ? "new" : "old");
});

test("an unknown approval or decision is refused", async () => {
  const unknown = { approvalId: "nope" };
  assertRefusal(await refusedDecision(unknown, "approve"), "not_found");
  assertInvalid(await refusedDecision(unknown, "yes"), "decision", "approve");
});

test("asking twice for the same change makes one approval", async () => {
  const { args, request } = await askToPromote();
  const { approvalId, deploymentId } = await ask("promote_version", args);
  assert.deepEqual([approvalId, deploymentId], [request.approvalId, request.deploymentId]);
});

test("what goes live is the version that was shown, not a later draft", async () => {
  const { route, request } = await askToPromote();
  await rewrite(easel, route, "return 'later';", { token: agent });
  await commit(easel, route, "Later", agent);
  await decide(request, "approve");
  assert.equal(await served(easel, route), "new");
});

test("a call that could not succeed troubles nobody", async () => {
  const route = await liveRoute();
  const pending = await easel.call("list_approvals");
  const args = { ...route.target, versionId: route.first.versionId };
  assertRefusal(await easel.refused("promote_version", args, agent), "already_done");

  await rewrite(easel, route, "return (", { validate: false });
  const deployment = await promote(easel, route, await commit(easel, route), agent);
  assert.deepEqual([deployment.status, deployment.approvalId], ["failed", undefined]);

  const clash = { routeId: route.id, active: false, path: (await createRoute(easel)).path };
  assertRefusal(await easel.refused("save_route", clash, agent), {
    code: "already_exists",
    field: "path",
  });
  assert.deepEqual(await easel.call("list_approvals"), pending);
});

test("a creator's rollback waits for approval", async () => {
  const { route, request } = await askToPromote();
  await decide(request, "approve");
  const { versionId } = route.first;
  const rollback = await ask("rollback_version", { ...route.target, versionId });
  assertMentions((await listed(rollback)).message, "Roll back", "v1");
  assert.equal(await served(easel, route), "new");
  await decide(rollback, "approve");
  assert.equal(await served(easel, route), "old");
});

test("switching a promoted route off, or on again, waits for approval", async () => {
  const route = await liveRoute();
  for (const [active, before, after] of [
    [false, "old", 404],
    ["true", 404, "old"],
  ]) {
    const request = await ask("save_route", { routeId: route.id, active });
    assertMentions((await listed(request)).message, `active to ${active}`);
    assert.equal(await served(easel, route), before);
    await decide(request, "approve");
    assert.equal(await served(easel, route), after);
  }
});

test("recording or tracing production waits for approval, with the rest of that save", async () => {
  const { id: routeId } = await liveRoute();
  const before = await easel.call("get_route", { routeId });
  for (const field of ["recordExecution", "tracingEnabled"]) {
    await ask("save_route", { routeId, [field]: true, description: "Changed" });
  }
  assert.deepEqual(await easel.call("get_route", { routeId }), before);
});

test("null does not switch a promoted route", async () => {
  const route = await liveRoute();
  await easel.call("save_route", { routeId: route.id, active: false });
  await easel.call("save_route", { routeId: route.id, active: null }, agent);
  assert.equal(await served(easel, route), 404);
});

test("a save that production cannot notice needs no approval", async () => {
  const route = await liveRoute();
  const fields = { active: true, devActive: false, path: "/elsewhere", timeoutSeconds: 1 };
  const answer = await easel.call("save_route", { routeId: route.id, ...fields }, agent);
  assert.deepEqual(answer, { id: route.id });
  assert.equal(await served(easel, route), "old");
});

test("a route that was never promoted is switched on and deleted freely", async () => {
  const route = await createRoute(easel);
  const routeId = route.id;
  await commit(easel, route);
  assert.deepEqual(await easel.call("save_route", { routeId, active: true }, agent), {
    id: routeId,
  });
  assert.equal(await served(easel, route), 404);
  assert.deepEqual(await easel.call("delete_route", { routeId }, agent), { deleted: routeId });
});

for (const [create, idField] of [
  [createRoute, "routeId"],
  [createWorkflow, "workflowId"],
  [createCustomBlock, "customBlockId"],
]) {
  const item = await create(easel);

  test(`promoting a ${item.kind}, and then deleting it, each wait for approval`, async () => {
    const id = { [idField]: item.id };
    const liveNumber = async () => (await easel.call(`get_${item.kind}`, id)).prodVersionNumber;
    const { versionId } = await commit(easel, item);
    const promotion = await ask("promote_version", { ...item.target, versionId });
    assert.equal(await liveNumber(), null);
    await decide(promotion, "approve");

    const deletion = await ask(`delete_${item.kind}`, id);
    assert.equal(await liveNumber(), 1);
    await decide(deletion, "approve");
    assertRefusal(await easel.refused(`get_${item.kind}`, id), "not_found");
  });
}

test("the approval of a custom block names the live routes that it would change", async () => {
  const block = await createCustomBlock(easel, { blocks: [script("return 1;")] });
  await publish(easel, block);
  const blocks = [{ type: block.type }];
  await publish(easel, await createRoute(easel, { name: "Take payment", blocks }));
  await rewrite(easel, block, "return 2;");
  const request = await promote(easel, block, await commit(easel, block), agent);
  assertMentions((await listed(request)).message, "Take payment");
});

const LAPSES = {
  async "another version goes live"(route) {
    await rewrite(easel, route, "return 'third';");
    await publish(easel, route);
    return "third";
  },
  async "an admin promotes the same version"(route, args) {
    await easel.call("promote_version", args);
    return "new";
  },
  async "the route is renamed"(route) {
    await easel.call("save_route", { routeId: route.id, name: "Something else" }, agent);
    return "old";
  },
  async "the route is deleted"(route) {
    await easel.call("delete_route", { routeId: route.id });
    return 404;
  },
};

for (const [name, change] of Object.entries(LAPSES)) {
  test(`an approval lapses when ${name}`, async () => {
    const { route, args, request } = await askToPromote();
    const answer = await change(route, args);
    assertRefusal(await refusedDecision(request, "approve"), "already_decided", "lapsed");
    assert.equal(await served(easel, route), answer);
    assert.equal(await listed(request), undefined);
    assert.ok((await listed(request, "lapsed")).comment);
  });
}

test("an approval lapses when the token that asked is revoked", async () => {
  const { id, token } = await easel.call("create_token", { name: "brief", role: "creator" });
  const { route, request } = await askToPromote(token);
  await easel.call("revoke_token", { id });
  const { status, reason } = await deploymentOf(request);
  assert.equal(status, "rejected");
  assertMentions(reason, "lapsed", "revoked");
  assertRefusal(await refusedDecision(request, "approve"), "already_decided", "lapsed");
  assert.equal(await served(easel, route), "old");
});

test("an agent that wrecks a draft cannot put it live, and one call mends it", async () => {
  const route = await liveRoute();
  const before = await readCanvas(easel, route, { layout: true });
  await editCanvas(easel, route, [remove("jsrunner_1"), remove("response_1")], { token: agent });
  const request = await promote(easel, route, await commit(easel, route, "Wreck", agent), agent);

  assertRefusal(await refusedDecision(request, "approve", agent), "forbidden");
  assert.equal((await listed(request)).status, "pending");
  assert.equal(await served(easel, route), "old");

  const { target } = route;
  const { revision } = await easel.call("restore_revision", { target, revision: 1 }, agent);
  assert.deepEqual(await readCanvas(easel, route, { layout: true }), { ...before, revision });
  assert.equal(await drafted(easel, route), "old");
});

test("a waiting approval outlasts a crash", async () => {
  const { route, request } = await askToPromote();
  await easel.kill();
  await easel.restart();
  assert.equal(await served(easel, route), "old");
  await decide(request, "approve");
  assert.equal(await served(easel, route), "new");
});
