// main, cache and events, which all nodes share.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { leaderAmong } from "../support/cluster-nodes.js";
import { storeOf } from "../support/cluster-store.js";
import { startCluster } from "../support/cluster.js";
import { causeOf } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel, temporaryFolder } from "../support/index.js";
import { exportFolder } from "../support/project-folder.js";
import { findIntegration } from "../support/project-values.js";
import { addTrigger, Runs, workflowOf } from "../support/runs.js";

const [cluster, single] = await Promise.all([startCluster(), startEasel({ alone: true })]);
after(() => Promise.all([cluster.stop(), single.stop()]));
const { nodes } = cluster;
const [one, two, three] = nodes;
const endpoint = await startEndpoints();

const QUERY = block("db_native", { connection: "main", js: "return dbQuery(input);" });
const COMMAND = block("kv_raw", {
  connection: "cache",
  js: "return kv[input[0]](...input.slice(1));",
});
const SEND = block(
  "queue_send",
  {
    connection: "events",
    mode: "raw",
    js: "return client.send(...input);",
  },
  { success: [respond()] },
);

/** Gives `{production, development}`, which each post a value to a chain on the node given. */
async function liveEverywhere(chain) {
  const route = await routeOf(one, chain, { method: "POST" });
  await publish(one, route);
  // A GET finds the route, and runs nothing.
  for (const node of nodes) {
    await eventually(async () => (await node.fetch(route.path)).status === 405);
  }
  const caller = (via) => async (node, json) => {
    const reply = await node[via](route.path, { json });
    assert.equal(reply.status, 200, node.log);
    return reply.json();
  };
  return { production: caller("fetch"), development: caller("fetchDev") };
}

await one.call("save_migration", {
  integrationId: "main",
  name: "Notes",
  sql: "CREATE TABLE notes (text TEXT)",
});
const [sql, kv, send] = [
  await liveEverywhere([QUERY, respond()]),
  await liveEverywhere([COMMAND, respond()]),
  await liveEverywhere([SEND]),
];
const acrossNodes = (length, call) =>
  Promise.all(Array.from({ length }, (_, index) => call(nodes[index % nodes.length], index)));

test("the three built-in integrations are shared, and work on every node", async () => {
  for (const [name, variant] of [
    ["main", "PostgreSQL"],
    ["cache", "Embedded"],
    ["events", "Embedded"],
  ]) {
    const found = await findIntegration(two, name);
    assert.deepEqual([found.variant, found.isShared], [variant, true]);
    for (const node of nodes) {
      const tested = await node.call("test_integration_connection", { integrationId: name });
      assert.deepEqual(tested, { success: true });
    }
  }
});

test("rows of main are seen on every node, in their own environment", async () => {
  await sql.production(one, "INSERT INTO notes VALUES ('live')");
  await sql.development(two, "INSERT INTO notes VALUES ('draft')");
  for (const node of nodes) {
    assert.deepEqual(await sql.production(node, "SELECT * FROM notes"), [{ text: "live" }]);
    assert.deepEqual(await sql.development(node, "SELECT * FROM notes"), [{ text: "draft" }]);
  }
});

test("development's SQL reaches neither production's data nor the store", async () => {
  const WHO = "SELECT current_user AS role, current_database() AS database";
  const [[development], [production]] = [
    await sql.development(one, WHO),
    await sql.production(one, WHO),
  ];
  assert.notEqual(development.database, production.database);

  const open = await sql.development(
    one,
    `SELECT datname FROM pg_database
     WHERE has_database_privilege(oid, 'CONNECT') AND NOT datistemplate AND datname <> 'postgres'`,
  );
  assert.deepEqual(open, [{ datname: development.database }]);
  const powers = await sql.development(
    one,
    `SELECT rolname, rolsuper OR rolcreaterole OR rolcreatedb AS mighty FROM pg_roles
     WHERE pg_has_role(oid, 'MEMBER') AND rolname <> 'pg_database_owner'`,
  );
  assert.deepEqual(powers, [{ rolname: development.role, mighty: false }]);

  for (const [body, reason] of [
    ["SELECT * FROM easel.schema_migrations", /does not exist/],
    [`SET ROLE "${production.role}"`, /permission denied/],
    [`SET ROLE "${storeOf(one).name}"`, /permission denied/],
  ]) {
    assertMentions(causeOf(await chainRunner(one).failure([QUERY], { body })), reason);
  }
});

test("a counter that all nodes raise loses no step", async () => {
  const counts = await acrossNodes(90, (node) => kv.production(node, ["incr", "visits"]));
  assert.deepEqual(new Set(counts), new Set(counts.map((_, index) => index + 1)));
  assert.equal(await kv.development(two, ["get", "visits"]), null);
});

test("of nodes that set one key if it is absent, one does", async () => {
  const won = await acrossNodes(12, (node, index) => kv.production(node, ["setnx", "lock", index]));
  assert.equal(won.filter(Boolean).length, 1);
  assert.equal(await kv.production(three, ["get", "lock"]), String(won.findIndex(Boolean)));
});

test("a key that one node set to expire is gone on the others", async () => {
  await kv.production(one, ["psetex", "brief", 200, "here"]);
  await eventually(async () => (await kv.production(two, ["get", "brief"])) === null);
});

test("a NUL in a key, a value or a name does what it does on a single server", async () => {
  async function outcomesOn(easel) {
    const outcomes = [];
    for (const body of [
      ["set", "a\0b", "x\0y"],
      ["set", "a\0c", "other"],
      ["mget", "a\0b", "a\0c", "a"],
      ["strlen", "a\0b"],
    ]) {
      outcomes.push(await chainRunner(easel).output([COMMAND], { body }));
    }
    const workflow = await workflowOf(easel, [returns("1")], { name: "plain" });
    const { target, id: workflowId } = workflow;
    for (const [tool, json] of [
      ["save_workflow", { name: "nul\0one" }],
      ["save_workflow", { name: "nul\0two" }],
      ["save_workflow", { workflowId, description: "be\0fore \\0 \u0001" }],
      ["get_workflow", { workflowId }],
      ["get_workflow", { workflowId: `${workflowId}\0` }],
      ["create_token", { name: "nul\0token", role: "viewer" }],
      ["start_run", { target, idempotencyKey: "key\0one" }],
      ["start_run", { target, idempotencyKey: "key\0two" }],
    ]) {
      const reply = await easel.fetchAdmin(`/api/tools/${tool}`, { json, token: easel.adminToken });
      outcomes.push([tool, reply.status, (await reply.json()).description]);
    }
    const { items } = await easel.call("list_workflows", { search: "nul" });
    return [
      outcomes,
      items.map(({ name }) => name).sort(),
      (await new Runs(easel).of(workflow)).length,
    ];
  }
  const expected = await outcomesOn(single);
  assert.deepEqual(expected[0][2], ["x\0y", "other", null]);
  assert.deepEqual(await outcomesOn(two), expected);
});

/** Adds a development trigger on a stream of `events`, and gives the endpoint that gets its inputs. */
async function listenTo(stream, fields = {}) {
  const effect = endpoint();
  const source = { stream, fromBeginning: true, claimIdleMs: 1000 };
  await addTrigger(one, await workflowOf(one, [effect.write()]), {
    type: "embedded",
    source,
    ...fields,
  });
  return effect;
}

test("a trigger handles each message once, from any node and across a change of leader", async () => {
  const effect = await listenTo("orders", { concurrency: 4 });
  await send.production(one, ["orders", "not for development"]);
  await acrossNodes(20, (node, index) => send.development(node, ["orders", index]));
  await effect.reached(10);
  await (await leaderAmong(nodes)).restart();
  await acrossNodes(20, (node, index) => send.development(node, ["orders", 20 + index]));
  await effect.reached(40);
  assert.deepEqual(
    effect.values.sort((a, b) => a - b),
    [...Array(40).keys()],
  );
});

test("streams whose names mean something to NATS stay apart", async () => {
  const streams = ["a.b", "a.*", "a.>", "a b", "A.B", "Zoë"];
  for (const stream of streams) await send.development(two, [stream, `to ${stream}`]);
  const effects = [];
  for (const stream of streams) effects.push(await listenTo(stream));
  for (const effect of effects) await effect.reached();
  assert.deepEqual(
    effects.map(({ values }) => values),
    streams.map((stream) => [`to ${stream}`]),
  );
});

test("a SQLite integration, or a file for main, is refused with the reason", async () => {
  const path = join(temporaryFolder(), "own.db");
  for (const fields of [
    { name: "local", group: "database", variant: "SQLite" },
    { name: "local", group: "database", variant: "SQLite", config: { path } },
    { integrationId: "main", devConfig: { path } },
  ]) {
    assertMentions(await two.refusal("save_integration", fields), "SQLite", "one machine");
  }
  assert.equal(await findIntegration(one, "local"), undefined);
});

test("a project goes from a cluster to a single server, and back", async () => {
  const { folder, files } = await exportFolder(one);
  assert.equal(JSON.parse(files["integrations/main.json"]).variant, "SQLite");
  const there = await single.cli(["import", folder]);
  assert.equal(there.code, 0, there.stderr);
  assert.deepEqual(await chainRunner(single).output([QUERY], { body: "SELECT * FROM notes" }), []);

  const back = await two.cli(["import", (await exportFolder(single)).folder]);
  assert.equal(back.code, 0, back.stderr);
  assert.equal((await findIntegration(three, "main")).isShared, true);
});

test("no node keeps data in a file", () => {
  for (const { data } of nodes) {
    const databases = readdirSync(data, { recursive: true }).filter((name) => name.endsWith(".db"));
    assert.deepEqual(databases, []);
  }
});

test("another project has a main and a cache of its own", async () => {
  await kv.development(one, ["set", "private", "ours"]);
  const { id: projectId } = await one.call("create_project", { name: "second" });
  const { output, failure } = chainRunner(two);
  assert.equal(await output([COMMAND], { projectId, body: ["get", "private"] }), null);
  const error = await failure([QUERY], { projectId, body: "SELECT * FROM notes" });
  assertMentions(causeOf(error), "notes", "does not exist");
});
