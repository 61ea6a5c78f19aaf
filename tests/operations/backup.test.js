import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { block, returns, routeOf } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import {
  eventually,
  publish,
  runEasel,
  runProgram,
  startEasel,
  temporaryFolder,
} from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { addSecret } from "../support/project-values.js";
import { embeddedReader } from "../support/queue-readers.js";
import { gate, Runs, workflowOf } from "../support/runs.js";
import { filesIn, fingerprintOf, sqlite } from "../support/stores.js";

const WRITERS = 4;
const KEY = "5e".repeat(32);

const newPath = (name = "easel.tar.gz") => join(temporaryFolder(), name);
const restore = (archive, data) => runEasel(["restore", archive, "--data", data]);
const query = (js) => block("db_native", { connection: "main", js });

async function startOwn(t, options) {
  const easel = await startEasel({ ...options, alone: true });
  t.after(() => easel.stop());
  return easel;
}

async function succeeds(command) {
  const { code, stdout, stderr } = await command;
  assert.equal(code, 0, stderr);
  return stdout;
}

async function refusalOf(command) {
  const { code, stderr } = await command;
  assert.equal(code, 1, stderr);
  return stderr;
}

async function backUp(easel) {
  const archive = newPath();
  await succeeds(easel.cli(["backup", archive]));
  return archive;
}

/** Loses the data folder, and brings it back from the archive. */
async function recover(easel, archive) {
  await easel.kill();
  rmSync(easel.data, { recursive: true });
  await succeeds(restore(archive, easel.data));
}

async function liveRoute(easel, chain, fields) {
  const route = await routeOf(easel, chain, fields);
  await publish(easel, route);
  return route;
}

const answerOf = async (easel, { path }) => (await easel.fetch(path)).json();

test("a backup under writes holds all that was acknowledged, and no half transaction", async (t) => {
  const easel = await startOwn(t, { workers: 2 });
  const runs = new Runs(easel);
  const sql = "CREATE TABLE entries (id INTEGER, amount INTEGER, padding TEXT)";
  await easel.call("save_migration", { integrationId: "main", name: "entries", sql });
  const enter = (amount) =>
    query(
      `await dbQuery("INSERT INTO entries VALUES ($1, ${amount}, $2)", [id, "x".repeat(2000)])`,
    );
  const workflow = await workflowOf(easel, [returns("input")]);
  await publish(easel, workflow);
  const afterCommit = [
    block("kv_raw", { connection: "cache", js: "await kv.set(`k${id}`, 1); return id;" }),
    block("trigger_workflow", { workflowId: workflow.id }),
    block("queue_send", { connection: "events", destination: "ids", useParam: true }),
  ];
  const branches = { executor: [enter(1), enter(-1)], success: afterCommit };
  const writer = await liveRoute(
    easel,
    [returns("id = input"), block("db_transaction", { connection: "main" }, branches)],
    { method: "POST" },
  );
  const reader = await liveRoute(easel, [
    query(`rows = await dbQuery("SELECT id, SUM(amount) AS sum FROM entries GROUP BY id")`),
    block("kv_raw", { connection: "cache", js: `return { rows, keys: await kv.keys("*") };` }),
  ]);

  const acknowledged = [];
  let lastId = 0;
  let isWriting = true;
  const writing = Array.from({ length: WRITERS }, async () => {
    while (isWriting) {
      const id = ++lastId;
      assert.equal((await easel.fetch(writer.path, { json: id })).status, 200);
      acknowledged.push(id);
    }
  });
  await Promise.race([...writing, eventually(() => acknowledged.length >= 40)]);
  const before = [...acknowledged];
  const archive = await backUp(easel).finally(() => (isWriting = false));
  await Promise.all(writing);
  assert.ok(acknowledged.length > before.length, "the writes went on during the backup");

  await recover(easel, archive);
  const databases = filesIn(easel.data).filter((name) => name.endsWith(".db"));
  assert.ok(databases.length >= 4, databases.join());
  for (const name of databases) {
    assert.equal(await sqlite(join(easel.data, name), "PRAGMA integrity_check"), "ok", name);
  }

  await easel.restart();
  const { rows, keys } = await answerOf(easel, reader);
  const messages = await (await embeddedReader(easel, "production"))("ids");
  assert.deepEqual(
    rows.filter(({ sum }) => sum !== 0),
    [],
  );
  for (const id of before) {
    assert.ok(
      rows.some((row) => row.id === id),
      `row ${id}`,
    );
    assert.ok(keys.includes(`k${id}`), `key ${id}`);
    assert.ok(
      messages.some(({ text }) => text === String(id)),
      `message ${id}`,
    );
  }
  const kept = await sqlite(join(easel.data, "easel.db"), "SELECT COUNT(*) FROM runs");
  assert.ok(Number(kept) >= before.length, `${kept} runs`);
  await eventually(async () =>
    (await runs.of(workflow)).every((run) => run.status === "succeeded"),
  );
});

test("a restore brings back secrets, tokens, settings, drafts and waiting runs", async (t) => {
  const easel = await startOwn(t);
  const runs = new Runs(easel);
  const effect = (await startEndpoints())();
  const { keyName } = await addSecret(easel, "live-s3cret");
  const route = await liveScript(easel, `return getConfig("${keyName}");`);
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const sql = "CREATE TABLE drafts (id INTEGER)";
  await easel.call("save_migration", { integrationId: "main", name: "drafts", sql });
  const workflow = await workflowOf(easel, [effect.write("1"), gate(), effect.write("2")]);
  const waiting = await runs.startUntil(workflow, "waiting");
  writeFileSync(join(easel.data, "easel.toml"), "[limits]\nbody_mb = 3\n");

  const archive = await backUp(easel);
  const later = await liveScript(easel, "return 'later';");
  await recover(easel, archive);
  for (const path of [
    archive,
    easel.data,
    ...filesIn(easel.data).map((name) => join(easel.data, name)),
  ]) {
    assert.equal(statSync(path).mode & 0o077, 0, `${path} is private`);
  }

  await easel.restart();
  assert.equal(await answerOf(easel, route), "live-s3cret");
  assert.equal((await easel.fetch(later.path)).status, 404);
  assert.equal((await easel.call("whoami", {}, token)).name, "reader");
  assert.match(await succeeds(easel.cli(["call", "whoami"])), /admin/);
  assert.equal((await easel.call("get_instance_info")).limits.body_mb, 3);
  const tables = await easel.call("get_integration_schema_details", { integrationId: "main" });
  assert.match(JSON.stringify(tables), /drafts/);
  await runs.answer(waiting);
  await runs.until(waiting, "succeeded");
  assert.deepEqual(effect.values, [1, 2]);
});

test("after a crash, a backup has what only the databases' logs held", async (t) => {
  const easel = await startOwn(t);
  const counter = await liveRoute(easel, [
    block("kv_raw", { connection: "cache", js: `return kv.incr("hits");` }),
  ]);
  assert.equal(await answerOf(easel, counter), 1);
  await easel.kill();
  await recover(easel, await backUp(easel));
  await easel.restart();
  assert.equal(await answerOf(easel, counter), 2);
});

test("a key that is kept in the environment stays out of the backup", async (t) => {
  const env = { EASEL_SECRET_KEY: KEY };
  const easel = await startOwn(t, { env });
  const { keyName } = await addSecret(easel, "live-s3cret");
  const route = await liveScript(easel, `return getConfig("${keyName}");`);
  const archive = newPath();
  await succeeds(easel.cli(["backup", archive], { env }));

  await recover(easel, archive);
  assert.ok(!existsSync(join(easel.data, "secret.key")));
  await easel.restart();
  assert.equal(await answerOf(easel, route), "live-s3cret");
});

test("bad input", async (t) => {
  const easel = await startOwn(t);
  const archive = await backUp(easel);
  const bytes = readFileSync(archive);

  function fileOf(content) {
    const path = newPath();
    writeFileSync(path, content);
    return path;
  }

  /** The good archive after `change(folder)` to its files. `flags` are for tar. */
  async function repacked(change, flags = []) {
    const [folder, path] = [temporaryFolder(), newPath()];
    await succeeds(runProgram("tar", ["-xzf", archive, "-C", folder]));
    await change(folder);
    await succeeds(
      runProgram("tar", ["-czPf", path, "-C", folder, ...flags, ...readdirSync(folder)]),
    );
    return path;
  }

  await t.test("a backup overwrites no file", async () => {
    const taken = fileOf("mine");
    assert.match(await refusalOf(easel.cli(["backup", taken])), /easel\.tar\.gz.*exists/);
    assert.deepEqual(
      [readFileSync(taken, "utf8"), filesIn(join(taken, ".."))],
      ["mine", ["easel.tar.gz"]],
    );
  });

  await t.test("a backup names a folder that is missing, or has no store", async () => {
    assert.match(await refusalOf(easel.cli(["backup", newPath("gone/easel.tar.gz")])), /gone/);
    const [empty, path] = [temporaryFolder(), newPath()];
    assert.ok((await refusalOf(runEasel(["backup", path, "--data", empty]))).includes(empty));
    assert.deepEqual([existsSync(path), readdirSync(empty)], [false, []]);
  });

  await t.test("a restore leaves a folder that holds anything as it is", async () => {
    const folder = join(fileOf("mine"), "..");
    const before = fingerprintOf(folder);
    assert.match(await refusalOf(restore(archive, folder)), /not empty/);
    assert.deepEqual(fingerprintOf(folder), before);
    assert.match(await refusalOf(restore(archive, easel.data)), /empty|running|using/);
    await easel.call("whoami");
  });

  function markAsNewer(folder) {
    const path = join(folder, "manifest.json");
    const manifest = JSON.parse(readFileSync(path, "utf8"));
    writeFileSync(path, JSON.stringify({ ...manifest, storeFormat: manifest.storeFormat + 1 }));
  }

  const flipped = (at) => bytes.map((byte, index) => (index === at ? byte ^ 0xff : byte));
  const BAD = /damaged|not an? .*backup|no .*backup/i;
  for (const [what, make, reason] of [
    ["a missing file", () => newPath("gone.tar.gz"), /gone\.tar\.gz/],
    ["an empty file", () => fileOf(""), BAD],
    ["text", () => fileOf("Remember to back up.\n"), BAD],
    ["half an archive", () => fileOf(bytes.subarray(0, bytes.length >> 1)), BAD],
    ["an archive with a changed byte", () => fileOf(flipped(bytes.length >> 1)), BAD],
    ["an archive without a store", () => repacked((at) => rmSync(join(at, "easel.db"))), BAD],
    [
      "an archive with a damaged store",
      () => repacked((at) => writeFileSync(join(at, "easel.db"), "junk ".repeat(999))),
      /damaged|easel\.db/,
    ],
    ["a newer Easel's archive", () => repacked(markAsNewer), /newer/],
    [
      "a path that leaves the folder",
      () => repacked(() => {}, ["--transform=s,^agent,../agent,"]),
      /agent\.token|damaged|backup/,
    ],
  ]) {
    await t.test(`a restore refuses ${what}, and leaves room for a good one`, async () => {
      const parent = temporaryFolder();
      assert.match(await refusalOf(restore(await make(), join(parent, "data"))), reason);
      assert.deepEqual(filesIn(parent), []);
      await succeeds(restore(archive, join(parent, "data")));
    });
  }
});
