import assert from "node:assert/strict";
import { test } from "node:test";

import { add, assertMentions } from "../support/canvas-ops.js";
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
import { assertRefusal } from "../support/refusals.js";
import { commit, drafted, promote, rewrite, served } from "../support/releases.js";

const easel = await startEasel();

const saveRoute = ({ id }, fields) => easel.call("save_route", { routeId: id, ...fields });
const commitAndPromote = async (item) => promote(easel, item, await commit(easel, item));
const rollBack = ({ target }, { versionId }) =>
  easel.call("rollback_version", { ...target, versionId });

/** Checks that exactly one gate failed, and returns it. */
function failedGate({ status, gates, failed }, name) {
  assert.equal(status, "failed");
  assert.deepEqual(failed, [gates.find(({ gate }) => gate === name)]);
  assert.equal(failed[0].status, "failed");
  return failed[0];
}

function outcomes({ gates }) {
  return gates
    .filter(({ gate }) => ["compile", "path", "custom_blocks"].includes(gate))
    .map(({ gate, status }) => `${gate} ${status}`);
}

/** Promotes a route, moves its draft aside, and makes another route at the path that it serves. */
async function rivals() {
  const holder = await createScriptRoute(easel, "return 'holder';");
  const first = await publish(easel, holder);
  await saveRoute(holder, { path: `${holder.path}/aside` });
  const fields = { path: holder.path, active: true };
  return { holder, first, rival: await createScriptRoute(easel, "return 'rival';", fields) };
}

test("the gates are reported in order, and only a route has a path", async () => {
  const route = await commitAndPromote(await createRoute(easel));
  assert.deepEqual(outcomes(route), ["compile passed", "path passed", "custom_blocks passed"]);
  const workflow = await commitAndPromote(await createWorkflow(easel));
  assert.deepEqual(outcomes(workflow), ["compile passed", "path skipped", "custom_blocks passed"]);
});

test("a version that does not compile fails, and production stays as it was", async () => {
  const route = await createScriptRoute(easel, "return 'good';");
  await publish(easel, route);
  await rewrite(easel, route, "return (", { validate: false });
  const broken = await commit(easel, route);
  await rewrite(easel, route, "return 'mended in the draft only';");

  const deployment = await promote(easel, route, broken);
  assertMentions(failedGate(deployment, "compile").message, "jsrunner_1.value");
  assert.equal(await served(easel, route), "good");
  const { deploymentId } = deployment;
  assert.deepEqual(await easel.call("get_deployment", { deploymentId }), deployment);
});

test("a sound version goes live although the draft is broken", async () => {
  const route = await createScriptRoute(easel, "return 'good';", { active: true });
  const version = await commit(easel, route);
  await rewrite(easel, route, "return (", { validate: false });
  assert.equal((await promote(easel, route, version)).status, "live");
  assert.equal(await served(easel, route), "good");
});

test("a path that a live route holds fails, until that route has moved", async () => {
  const { holder, rival } = await rivals();
  const version = await commit(easel, rival);
  const { message } = failedGate(await promote(easel, rival, version), "path");
  const { name } = await easel.call("get_route", { routeId: holder.id });
  assertMentions(message, `GET ${holder.path}`, `"${name}"`);
  assert.equal(await served(easel, holder), "holder");

  await publish(easel, holder);
  assert.equal((await promote(easel, rival, version)).status, "live");
  assert.equal(await served(easel, holder), "rival");
});

test("a rollback to a path that is now taken fails", async () => {
  const { holder, first, rival } = await rivals();
  await publish(easel, holder);
  await publish(easel, rival);
  failedGate(await rollBack(holder, first), "path");
  assert.equal(await served(easel, rival), "rival");
});

test("a route cannot be switched back on while another serves its path", async () => {
  const { holder, rival } = await rivals();
  await saveRoute(holder, { active: false });
  await publish(easel, rival);
  const refusal = await easel.refused("save_route", { routeId: holder.id, active: true });
  assertRefusal(refusal, { code: "already_exists", field: "path" }, holder.path);
  assert.equal(await served(easel, rival), "rival");
});

test("custom blocks at any depth must be promoted first, and refs lists them", async () => {
  const inner = await createCustomBlock(easel, { blocks: [script("return 'deep';")] });
  const outer = await createCustomBlock(easel, { blocks: [{ type: inner.type }] });
  const route = await createRoute(easel, { active: true, blocks: [{ type: outer.type }] });
  const version = await commit(easel, route);
  const outerVersion = await commit(easel, outer);
  const missing = (deployment) => new Set(failedGate(deployment, "custom_blocks").refs);
  const refTo = ({ kind, id, type }) => ({ kind, id, name: type });

  assert.deepEqual(
    missing(await promote(easel, route, version)),
    new Set([inner, outer].map(refTo)),
  );
  assert.deepEqual(missing(await promote(easel, outer, outerVersion)), new Set([refTo(inner)]));
  await publish(easel, inner);
  assert.deepEqual(missing(await promote(easel, route, version)), new Set([refTo(outer)]));
  await promote(easel, outer, outerVersion);
  await promote(easel, route, version);
  assert.equal(await served(easel, route), "deep");
});

test("a custom block that calls itself can be promoted", async () => {
  const block = await createCustomBlock(easel);
  await editCanvas(easel, block, [add("again", block.type, {}, "entrypoint_1")]);
  assert.equal((await commitAndPromote(block)).status, "live");
});

test("a custom block's promotion and rollback change every live user, and its draft none", async () => {
  const block = await createCustomBlock(easel, { blocks: [script("return 1;")] });
  const first = await publish(easel, block);
  const routes = [];
  for (let count = 0; count < 2; count++) {
    routes.push(await createRoute(easel, { blocks: [{ type: block.type }] }));
    await publish(easel, routes.at(-1));
  }
  const answers = () => Promise.all(routes.map((route) => served(easel, route)));

  await rewrite(easel, block, "return 2;");
  assert.equal(await drafted(easel, routes[0]), 2);
  assert.deepEqual(await answers(), [1, 1]);
  await publish(easel, block);
  assert.deepEqual(await answers(), [2, 2]);
  await rollBack(block, first);
  assert.deepEqual(await answers(), [1, 1]);
});

test("a rollback to a version whose custom block was deleted fails, naming it", async () => {
  const block = await createCustomBlock(easel);
  await publish(easel, block);
  const route = await createRoute(easel, { blocks: [{ type: block.type }] });
  const first = await publish(easel, route);
  await easel.call("restore_revision", { target: route.target, revision: 0 });
  await publish(easel, route);
  await easel.call("delete_custom_block", { customBlockId: block.id });

  const { status, failed } = await rollBack(route, first);
  assert.equal(status, "failed");
  assertMentions(failed[0].message, block.type);
  assert.equal(await served(easel, route), null);
});
