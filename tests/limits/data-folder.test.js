// The bounds of what a single server keeps in its data folder, and of a backup's wait for it.

import assert from "node:assert/strict";
import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, routeOf } from "../support/chains.js";
import { causeOf } from "../support/databases.js";
import { fakeClock, MINUTE } from "../support/fake-clock.js";
import { eventually, script, startEasel, temporaryFolder } from "../support/index.js";
import { startHold } from "../support/live-routes.js";
import { MB } from "../support/resources.js";
import { sqlite } from "../support/stores.js";

const CONFIG_BYTES_MAX = MB;
const EMBEDDED_STORE_BYTES_MAX = 4096 * MB;
const SQLITE_PAGE_BYTES = 4096;
const SQLITE_PAGE_COUNT_OFFSET = 28;

async function startOwn(t) {
  const easel = await startEasel({ alone: true });
  t.after(() => easel.stop());
  return easel;
}

/** Adds pages that SQLite counts as used. They are a hole in the file, and take no disk. */
async function growDatabase(file, bytes) {
  await sqlite(file, "PRAGMA wal_checkpoint(TRUNCATE);");
  truncateSync(file, bytes);
  const pageCount = Buffer.alloc(4);
  pageCount.writeUInt32BE(bytes / SQLITE_PAGE_BYTES);
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, pageCount, 0, pageCount.length, SQLITE_PAGE_COUNT_OFFSET);
  closeSync(descriptor);
}

for (const name of ["easel.toml", "secret.key"]) {
  test(`${name} may have config_bytes_max, and no byte more`, async (t) => {
    const easel = await startOwn(t);
    const project = await easel.call("get_project");
    await easel.stop();
    const file = join(easel.data, name);
    const content = readFileSync(file, { encoding: "utf8", flag: "a+" });
    const padTo = (bytes) =>
      writeFileSync(file, content + " ".repeat(bytes - Buffer.byteLength(content)));

    padTo(CONFIG_BYTES_MAX + 1);
    await assert.rejects(easel.restart(), ({ message }) => {
      assertMentions(message, "before it was ready", `${name} has more than 1048576 bytes`);
      return true;
    });

    padTo(CONFIG_BYTES_MAX);
    await easel.restart();
    assert.equal((await easel.call("get_project")).id, project.id);
  });
}

test("a key-value store at embedded_store_bytes_max takes more only after a delete", async (t) => {
  const easel = await startOwn(t);
  const { failure, output } = chainRunner(easel);
  const withCache = (js) => [block("kv_raw", { connection: "cache", js })];
  const store = (key, length) => withCache(`return kv.set("${key}", "x".repeat(${length}));`);
  const lengthOf = (key) => output(withCache(`return (await kv.get("${key}"))?.length ?? 0;`));
  await output(store("old", 200_000));

  await easel.stop();
  const folder = join(easel.data, "integrations", "development");
  const files = readdirSync(folder).filter((name) => name.endsWith(".db"));
  assert.equal(files.length, 1, String(files));
  await growDatabase(join(folder, files[0]), EMBEDDED_STORE_BYTES_MAX);
  await easel.restart();

  assertMentions(causeOf(await failure(store("new", 100_000))), "embedded_store_bytes_max");
  assert.deepEqual([await lengthOf("old"), await lengthOf("new")], [200_000, 0]);

  await output(withCache(`return kv.del("old");`));
  await output(store("new", 100_000));
  assert.equal(await lengthOf("new"), 100_000);
});

test("a backup gives up on a transaction after backup_lock_wait_max, and leaves no file", async (t) => {
  const easel = await startOwn(t);
  const sql = "CREATE TABLE notes (id TEXT)";
  await easel.call("save_migration", { integrationId: "main", name: "Notes", sql });
  const query = (text) =>
    block("db_native", { connection: "main", js: `return dbQuery("${text}");` });
  const hold = await startHold();
  const executor = [query("INSERT INTO notes VALUES ('kept')"), script(hold.pause)];
  const route = await routeOf(easel, [
    block("db_transaction", { connection: "main" }, { executor }),
  ]);
  const writing = easel.fetchDev(route.path);
  await hold.reached();

  // Time passes quickly for the command alone.
  const clock = fakeClock({ isMonotonicToo: true });
  const folder = temporaryFolder();
  const command = ["backup", join(folder, "easel.tar.gz")];
  let hasEnded = false;
  const backup = easel.cli(command, { env: clock.env }).finally(() => (hasEnded = true));
  await eventually(() => {
    clock.jump(MINUTE);
    return hasEnded;
  });
  const { code, stderr } = await backup;
  assert.equal(code, 1, stderr);
  assertMentions(stderr, "transaction", ".db", "backup_lock_wait_max");
  assert.deepEqual(readdirSync(folder), []);

  hold.release();
  assert.equal((await writing).status, 200);
  const rows = await chainRunner(easel).output([query("SELECT id FROM notes")]);
  assert.deepEqual(rows, [{ id: "kept" }]);
  assert.equal((await easel.cli(command)).code, 0);
  assert.deepEqual(readdirSync(folder), ["easel.tar.gz"]);
});
