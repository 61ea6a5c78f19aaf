// Work that exactly one node does, and that another takes over.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { block, returns } from "../support/chains.js";
import { allBut, leaderAmong } from "../support/cluster-nodes.js";
import { startCluster } from "../support/cluster.js";
import { createRoute, eventually } from "../support/index.js";
import { commit, promote, served } from "../support/releases.js";
import { addTrigger, gate, Runs, workflowOf } from "../support/runs.js";
import { startTelegram } from "../support/telegram-mock.js";

const telegram = await startTelegram();
const cluster = await startCluster({ toml: telegram.toml });
after(() => cluster.stop());
const { nodes } = cluster;

/** Ends the leader, runs `meanwhile` with a node that is left, and starts it again. */
async function withoutLeader(end, meanwhile) {
  const leader = await leaderAmong(nodes);
  await leader[end]();
  await meanwhile(allBut(nodes, leader)[0]);
  await leader.restart();
}

test("a schedule fires once for each tick, also across a change of leader", async () => {
  const workflow = await workflowOf(nodes[0], [returns("1")]);
  const every = { type: "schedule", schedule: "* * * * * *" };
  const began = Date.now();
  const trigger = await addTrigger(nodes[1], workflow, every);
  async function twoMoreTicks(node) {
    const count = async () => (await new Runs(node).of(workflow)).length;
    const enough = (await count()) + 2;
    await eventually(async () => (await count()) >= enough);
  }
  await twoMoreTicks(nodes[2]);
  await withoutLeader("kill", twoMoreTicks);
  await nodes[0].call("save_trigger", { ...trigger, devActive: false });

  const ticks = Math.floor(Date.now() / 1000) - Math.floor(began / 1000);
  const fired = await new Runs(nodes[0]).of(workflow);
  assert.ok(fired.length <= ticks, `${fired.length} runs for ${ticks} ticks`);
  const seconds = fired.map(({ createdAt }) => Math.floor(Date.parse(createdAt) / 1000));
  assert.equal(new Set(seconds).size, fired.length, `Two runs in one second: ${seconds}`);
});

test("one node polls Telegram, and a gate on any node gets one card", async () => {
  const collisions = telegram.collisions;
  for (const [index, node] of nodes.entries()) {
    const [runs, message] = [new Runs(node), `Asked on node ${index}?`];
    const run = await runs.start(await workflowOf(node, [gate({ message })]));
    const card = await telegram.card(message);
    await telegram.handled(telegram.press(card, "Approve"));
    await runs.until(run, "succeeded");
    await telegram.settled(card);
    assert.equal(telegram.messages.filter(({ text }) => text.includes(message)).length, 1);
  }
  assert.equal(telegram.collisions, collisions);
});

for (const end of ["stop", "kill"]) {
  test(`after a ${end} of the leader, another node takes presses and keeps deadlines`, async () => {
    const collisions = telegram.collisions;
    const ask = async (data) =>
      new Runs(nodes[0]).startUntil(await workflowOf(nodes[0], [gate(data)]), "waiting");
    const pressed = await ask({ message: `Before a ${end}?` });
    const card = await telegram.card(`Before a ${end}?`);
    const ignored = await ask({ timeout: 2 });

    await withoutLeader(end, async (node) => {
      await telegram.handled(telegram.press(card, "Approve"));
      await new Runs(node).until(pressed, "succeeded");
      await new Runs(node).until(ignored, "denied");
    });
    assert.equal(telegram.collisions, collisions);
  });
}

test("a change approved on Telegram is made whole, though the lead moves on meanwhile", async (t) => {
  const bot = await startTelegram();
  const own = await startCluster({
    nodes: 1,
    toml: bot.toml,
    clusterSettings: { drain_seconds: 5 },
  });
  t.after(() => own.stop());
  const [leader] = own.nodes;
  const other = await own.addNode({ clusterSettings: { drain_seconds: 0 } });
  const slow = { integrationId: "main", name: "Slow", sql: "SELECT pg_sleep(2)" };
  await leader.call("save_migration", slow);
  const query = block("db_native", { connection: "main", js: "return 'new';" });
  const route = await createRoute(leader, { blocks: [query], active: true });
  const { versionId } = await commit(leader, route);
  await promote(leader, route, { versionId }, leader.agentToken);

  bot.press(await bot.card(`GET ${route.path}`), "Approve");
  const sleepers = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
  await eventually(async () => assert.equal(await own.postgres.sql(sleepers), "1"));
  await leader.stop();
  await eventually(async () => assert.equal(await served(other, route), "new"));
});
