// Opens what the release 4556600 wrote. tests/fixtures/release-4556600/README.md says what that holds.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { CHECKOUT, runEasel } from "./binary.js";
import { temporaryFolder } from "./cleanup.js";
import { startClusterServices } from "./cluster-store.js";
import { startEasel } from "./easel.js";
import { fakeClock } from "./fake-clock.js";
import { runProgram } from "./program.js";

const fixtureFile = (name) => join(CHECKOUT, "tests/fixtures/release-4556600", name);
const readFixture = (name) => JSON.parse(gunzipSync(readFileSync(fixtureFile(name))));

/**
 * What was noted as the fixture was made:
 *
 * - `stoppedAt` and `projectId`
 * - `config`, `runs` and `approvals`, which are ids, and `tokens`, which are secrets, each by a name
 * - `exchanges`: a `{path, sent, answer}` for each request that the runs made
 * - `replies`: a `{tool, args, reply}` for each call with which the release read its own store
 */
export const released = readFixture("expected.json.gz");

/**
 * The same of a cluster, and its backup: the `dump` of its PostgreSQL server, the `storeUrl` of its
 * settings, and the `files` that its nodes share.
 */
export const releasedCluster = readFixture("cluster.json.gz");

async function succeeds(command) {
  const { code, stderr } = await command;
  assert.equal(code, 0, stderr);
}

async function unpack(name) {
  const folder = temporaryFolder();
  await succeeds(runProgram("tar", ["--no-same-owner", "-xzf", fixtureFile(name), "-C", folder]));
  return folder;
}

export const releasedData = () => unpack("data.tar.gz");
export const releasedExport = () => unpack("export.tar.gz");

export async function restoredBackup() {
  const folder = temporaryFolder();
  await succeeds(runEasel(["restore", fixtureFile("backup.tar.gz"), "--data", folder]));
  return folder;
}

function clockAt(time, secondsLater = 0) {
  const clock = fakeClock({ isLazy: true });
  clock.jumpTo(time);
  clock.jump(secondsLater);
  return clock;
}

/**
 * Starts a single server on such a data folder. Its clock goes on from where the release stopped, or
 * `secondsLater` after that, so today's date decides nothing.
 */
export function startReleased(data, { secondsLater = 0 } = {}) {
  return startEasel({ alone: true, data, env: clockAt(released.stoppedAt, secondsLater).env });
}

/** Restores the cluster's backup as the manual says, and starts its new nodes at the same moment. */
export async function startReleasedCluster(nodeCount) {
  const { dump, storeUrl, files, stoppedAt } = releasedCluster;
  const { postgres, nats } = await startClusterServices();
  await postgres.sql(dump);
  const store = new URL(storeUrl);
  store.port = postgres.port;

  const settings = { postgres: store.href, nats: nats.url, drain_seconds: 0 };
  const { env } = clockAt(stoppedAt);
  function startNode(_, index) {
    const data = temporaryFolder();
    for (const [name, text] of Object.entries(files))
      writeFileSync(join(data, name), text, { mode: 0o600 });
    return startEasel({ data, env, clusterSettings: { ...settings, name: `new${index + 1}` } });
  }
  const nodes = await Promise.all(Array.from({ length: nodeCount }, startNode));

  async function stop() {
    await Promise.all(nodes.map((node) => node.stop()));
    await Promise.all([postgres.stop(), nats.stop()]);
  }
  return { nodes, stop };
}

/** Finds an item of the first project by its name. Gives `{kind, id, target}`. */
export async function itemNamed(easel, kind, name) {
  const projects = await easel.call("list_projects");
  const listed = await easel.call(`list_${kind}s`, { projectId: projects.items[0].id });
  const { id } = (listed.items ?? listed).find((each) => each.name === name);
  return { kind, id, target: { kind, id } };
}
