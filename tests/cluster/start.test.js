// What stops a node from starting, and what it then says.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { clusterTable, createClusterStore, OWNER_PASSWORD } from "../support/cluster-store.js";
import { startCluster } from "../support/cluster.js";
import { putFile } from "../support/flows.js";
import { runEasel, startEasel, temporaryFolder } from "../support/index.js";
import { assertHides } from "../support/project-values.js";
import { startNats } from "../support/services.js";

const SERVE = ["serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--workers", "1"];
const WRONG_PASSWORD = "not-the-password";
const NATS_TOKEN = "nats-test-token";

const [cluster, guardedNats, stoppedNats] = await Promise.all([
  startCluster({ nodes: 1 }),
  startNats({ token: NATS_TOKEN }),
  startNats(),
]);
after(() => cluster.stop());
await stoppedNats.stop();
const closedPort = stoppedNats.port;

const [first] = cluster.nodes;
const { postgres, nats } = first.clusterSettings;
const EASEL_SECRET_KEY = readFileSync(join(first.data, "secret.key"), "utf8").trim();

/** Returns what a server with these keys in `[cluster]` printed as it refused to start. */
async function refusedStart(settings, { data = temporaryFolder(), env } = {}) {
  putFile(data, "easel.toml", clusterTable(settings));
  const { code, stderr } = await runEasel([...SERVE, "--data", data], {
    env: env ?? { EASEL_SECRET_KEY },
  });
  assert.equal(code, 1, stderr);
  assertHides(stderr, OWNER_PASSWORD, WRONG_PASSWORD);
  return stderr;
}

const changed = (url, parts) => Object.assign(new URL(url), parts).href;

for (const [what, settings, ...mentioned] of [
  ["a closed port", { postgres: changed(postgres, { port: closedPort }) }, "cluster.postgres:"],
  [
    "a wrong password",
    { postgres: changed(postgres, { password: WRONG_PASSWORD }) },
    "cluster.postgres:",
    /password/,
  ],
  [
    "a database that is not there",
    { postgres: changed(postgres, { pathname: "/absent" }) },
    "cluster.postgres:",
    "absent",
  ],
  [
    "a URL of another kind",
    { postgres: postgres.replace("postgres", "mysql") },
    "cluster.postgres",
  ],
  [
    "a closed port",
    { nats: `nats://easel:${WRONG_PASSWORD}@127.0.0.1:${closedPort}` },
    "cluster.nats:",
  ],
  [
    "a wrong token",
    { nats: changed(guardedNats.url, { username: WRONG_PASSWORD }) },
    "cluster.nats:",
    /authoriz/i,
  ],
  ["nothing", { postgres: undefined }, "cluster.postgres"],
  ["nothing", { nats: undefined }, "cluster.nats"],
  ["a space in a label", { labels: ["two words"] }, "cluster.labels"],
  ["0", { runs_max: 0 }, "cluster.runs_max"],
  ["301", { drain_seconds: 301 }, "cluster.drain_seconds"],
  ["6", { replicas: 6 }, "cluster.replicas"],
]) {
  test(`${what} for cluster.${Object.keys(settings)} stops the start, and the setting is named`, async () => {
    assertMentions(await refusedStart({ postgres, nats, ...settings }), ...mentioned);
  });
}

test("a node with another key, or with none, does not join", async () => {
  const env = { EASEL_SECRET_KEY: "0123456789abcdef".repeat(4) };
  assertMentions(await refusedStart({ postgres, nats }, { env }), "secret key is not the one");

  const data = temporaryFolder();
  assertMentions(
    await refusedStart({ postgres, nats }, { data, env: {} }),
    "secret key is missing",
  );
  assert.ok(!existsSync(join(data, "secret.key")), "A new key would hide that the real one lacks");
  assert.equal((await first.call("list_nodes")).nodes.length, 1);
});

test("a copy of a running node's folder is refused", async () => {
  const data = temporaryFolder();
  copyFileSync(join(first.data, "node.id"), join(data, "node.id"));
  assertMentions(await refusedStart({ postgres, nats }, { data }), "node.id");
  assert.equal((await first.call("list_nodes")).nodes[0].state, "ready");
});

test("a store from a newer Easel is refused", async () => {
  const { settings, sql } = await createClusterStore(cluster);
  const node = await startEasel({ clusterSettings: settings });
  await node.stop();
  const format = await sql(`INSERT INTO easel.schema_migrations
    SELECT MAX(number) + 1, 'later', 0 FROM easel.schema_migrations RETURNING number`);
  const message = await refusedStart(settings, { data: node.data, env: {} });
  assertMentions(message, "cluster.postgres:", `format ${format}`, "newer Easel");
});

test("a single server's folder does not start an empty cluster, and is told how to move", async () => {
  const { settings } = await createClusterStore(cluster);
  const single = await startEasel({ alone: true });
  await single.stop();
  const message = await refusedStart(settings, { data: single.data, env: {} });
  assertMentions(message, "easel cluster migrate");
});

test("the settings may come from the environment, with NATS's token in its URL", async (t) => {
  const { settings } = await createClusterStore(cluster);
  const env = {
    EASEL_CLUSTER_POSTGRES: settings.postgres,
    EASEL_CLUSTER_NATS: changed(guardedNats.url, { username: NATS_TOKEN }),
    EASEL_CLUSTER_LABELS: "gpu,big-disk",
    EASEL_CLUSTER_DRAIN_SECONDS: "0",
  };
  const node = await startEasel({ alone: true, env });
  t.after(() => node.stop());
  const { isCluster, nodes } = await node.call("list_nodes");
  assert.deepEqual([isCluster, nodes[0].labels.sort()], [true, ["big-disk", "gpu"]]);
  assert.ok(!existsSync(join(node.data, "easel.db")));
  assertHides(node.log + node.stdout, OWNER_PASSWORD, NATS_TOKEN);
});
