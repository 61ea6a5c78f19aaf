// Seeing a cluster's nodes, taking one out, and `./dev cluster`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { CHECKOUT } from "../support/binary.js";
import { assertMentions } from "../support/canvas-ops.js";
import {
  leaderAmong,
  nameOf,
  markedAs,
  readNodeName,
  nodesSeenBy,
  startMarkedCluster,
  untilState,
} from "../support/cluster-nodes.js";
import { OWNER_PASSWORD } from "../support/cluster-store.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import {
  cleanEnvironment,
  easelBinary,
  eventually,
  isRunning,
  rawRequest,
  runProgram,
  startEasel,
  temporaryFolder,
} from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { descendantsOf } from "../support/proc.js";
import { Program } from "../support/program.js";
import { assertHides } from "../support/project-values.js";
import { served } from "../support/releases.js";
import { Runs, wait, workflowOf } from "../support/runs.js";

const cluster = await startMarkedCluster({ nodes: 2 });
after(() => cluster.stop());
const [one, two] = cluster.nodes;
const runs = new Runs(one);
const endpoint = await startEndpoints();

async function readiness(node) {
  const reply = await node.fetchAdmin("/readyz");
  return [reply.status, (await reply.json()).status];
}

test("list_nodes describes each node, to a viewer too", async () => {
  const leader = await leaderAmong([one, two]);
  const pause = endpoint({ hold: EVERY });
  const run = await runs.start(await workflowOf(one, [pause.read()], { nodeLabel: "node2" }));
  await eventually(async () => (await nodesSeenBy(one)).node2.runs === 1);

  const { token } = await one.call("create_token", { name: "watcher", role: "viewer" });
  const { isCluster, nodes } = await two.call("list_nodes", {}, token);
  assert.deepEqual([isCluster, nodes.length], [true, 2]);
  for (const node of [one, two]) {
    const { id, version, startedAt, seenAt, ...rest } = nodes.find(
      ({ name }) => name === nameOf(node),
    );
    assert.deepEqual(rest, {
      name: nameOf(node),
      state: "ready",
      isLeader: node === leader,
      isSelf: node === two,
      labels: [nameOf(node)],
      routesUrl: node.routesUrl,
      adminUrl: node.adminUrl,
      runs: node === two ? 1 : 0,
    });
    assert.ok(id && version);
    assert.ok(Date.parse(startedAt) <= Date.parse(seenAt), `${startedAt} and ${seenAt}`);
  }
  pause.release();
  await runs.until(run, "succeeded");
});

test("easel cluster status has a line for each node, and the same as JSON", async () => {
  const { code, stdout, stderr } = await two.cli(["cluster", "status"]);
  assert.equal(code, 0, stderr);
  const leader = await leaderAmong([one, two]);
  for (const node of [one, two]) {
    const line = stdout.split("\n").find((each) => each.includes(node.adminUrl));
    assertMentions(line, nameOf(node), "ready");
    assert.equal(line.includes("leader"), node === leader, stdout);
  }
  assertMentions(stdout, "NATS");
  assertHides(stdout, OWNER_PASSWORD);

  const { nodes } = JSON.parse((await two.cli(["cluster", "status", "--json"])).stdout);
  assert.deepEqual(nodes.map(({ name }) => name).sort(), ["node1", "node2"]);
});

test("a single server is ready, lists no nodes, and has no cluster status", async (t) => {
  const single = await startEasel({ alone: true });
  t.after(() => single.stop());
  assert.deepEqual(await readiness(single), [200, "ready"]);
  assert.deepEqual(await single.call("list_nodes"), { isCluster: false, nodes: [] });
  const { code, stderr } = await single.cli(["cluster", "status"]);
  assert.equal(code, 1);
  assertMentions(stderr, "[cluster]");
});

test("/readyz answers a load balancer, which has no token and its own Host", async () => {
  const request = "GET /readyz HTTP/1.1\r\nHost: balancer.test\r\nConnection: close\r\n\r\n";
  assert.equal((await rawRequest(one.adminUrl, request)).status, 200);
});

test("easel backup is refused, and says what to use", async () => {
  const archive = join(temporaryFolder(), "easel.tar.gz");
  const { code, stderr } = await one.cli(["backup", archive]);
  assert.deepEqual([code, existsSync(archive)], [1, false]);
  assertMentions(stderr, "pg_dumpall");
});

test("on SIGTERM a node says that it drains, still serves, takes no run, and hands its own on", async () => {
  const leaving = await cluster.addNode({
    clusterSettings: { labels: ["spare"], drain_seconds: 4 },
    env: markedAs("node3"),
  });
  const route = await liveScript(leaving, "return 'up';");
  const [first, second] = [endpoint({ hold: [1] }), endpoint()];
  const spare = { nodeLabel: "spare" };
  const chain = [readNodeName(), first.write(), wait(1), readNodeName(), second.write()];
  const inHand = await runs.start(await workflowOf(one, chain, spare));
  const another = await workflowOf(one, [readNodeName()], spare);
  await first.reached();
  assert.deepEqual(await readiness(leaving), [200, "ready"]);

  const stopping = leaving.stop();
  await eventually(async () => assert.deepEqual(await readiness(leaving), [503, "draining"]));
  assert.equal(await served(leaving, route), "up");
  await untilState(one, leaving, "draining");
  const late = await new Runs(leaving).start(another);
  await eventually(() => assert.rejects(leaving.fetch(route.path)));
  first.release();
  assert.deepEqual(await stopping, { code: 0, signal: null });
  assert.deepEqual(Object.keys(await nodesSeenBy(one)).sort(), ["node1", "node2"]);

  const relief = await cluster.addNode({
    clusterSettings: { labels: ["spare"] },
    env: markedAs("node4"),
  });
  assert.equal(await runs.output(late), "node4");
  await runs.until(inHand, "succeeded");
  assert.deepEqual([first.values, second.values], [["node3"], ["node4"]]);
  await relief.stop();
});

test("status and doctor need no running node, and fail when a service is away", async () => {
  await one.stop();
  await two.kill();
  await eventually(async () => {
    const { nodes } = JSON.parse((await one.cli(["cluster", "status", "--json"])).stdout);
    assert.deepEqual(
      nodes.map(({ name, state, isLeader }) => [name, state, isLeader]),
      [["node2", "lost", false]],
    );
  });
  const examined = await one.cli(["doctor"]);
  assert.equal(examined.code, 0);
  assertMentions(examined.stdout, `data folder: ${one.data}\n`, "cluster.nats has no credentials");

  for (const [service, setting] of [
    [cluster.nats, "cluster.nats"],
    [cluster.postgres, "cluster.postgres"],
  ]) {
    await service.stop();
    for (const command of [["cluster", "status"], ["doctor"]]) {
      const { code, stdout, stderr } = await one.cli(command);
      assert.equal(code, 1, command.join(" "));
      assertMentions(stdout + stderr, setting);
    }
  }
});

test("./dev cluster's script starts three nodes, and Ctrl-C leaves nothing behind", async () => {
  const env = cleanEnvironment({ EASEL_BINARY: easelBinary() });
  const program = new Program(process.execPath, [join(CHECKOUT, "scripts/cluster.js")], { env });
  await eventually(() => program.stdout.includes("Ctrl-C") || !program.running);
  const printed = (pattern) => [...program.stdout.matchAll(pattern)].map(([, part]) => part);

  const routesUrls = printed(/routes (http:\S+)/g);
  assert.equal(routesUrls.length, 3, program.stderr);
  for (const url of routesUrls) assert.equal((await fetch(`${url}/example/hello/Ada`)).status, 200);
  const headers = { authorization: `Bearer ${printed(/Admin token +(\S+)/g)}` };
  const call = { method: "POST", headers, body: "{}" };
  const reply = await fetch(`${printed(/admin (http:\S+)/g)[2]}/api/tools/list_nodes`, call);
  assert.equal((await reply.json()).nodes.length, 3);
  const [open] = printed(/^ +(.+ open --data .+)$/gm);
  assertMentions((await runProgram("sh", ["-c", open], { env })).stdout, "/#code=");

  const processes = descendantsOf(program.pid);
  await program.stop("SIGINT");
  await eventually(() => assert.deepEqual(processes.filter(isRunning), []));
  assert.ok(!existsSync(printed(/--data '(.+)'/g)[0]));
});
