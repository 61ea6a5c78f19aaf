// A file system with no space left. `./dev test --full-disk` makes the temporary folder a small one.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { block, respond, routeOf } from "../../support/chains.js";
import { eventually, publish, startEasel } from "../../support/index.js";
import { liveScript } from "../../support/live-routes.js";
import { prepareMixedLoad } from "../../support/mixed-load.js";
import { MB } from "../../support/resources.js";
import { crashWorkers } from "../../support/runs.js";

const DISK_MB = 64;
const BALLAST = join(tmpdir(), "ballast");

function fillDisk() {
  const fill = () => writeFileSync(BALLAST, Buffer.alloc(DISK_MB * MB), { flag: "a" });
  assert.throws(fill, { code: "ENOSPC" }, "The disk has room. Run ./dev test --full-disk.");
}

const makeRoom = () => rmSync(BALLAST, { force: true });

async function startOwn(t) {
  const easel = await startEasel();
  t.after(async () => {
    makeRoom();
    await easel.kill();
    rmSync(easel.data, { recursive: true });
  });
  return easel;
}

async function startLoad(easel) {
  const load = await prepareMixedLoad(easel, { callsPerSecond: 100 });
  load.start();
  await load.progress(20);
  return load;
}

async function assertGoesOnWithNothingLost(load) {
  await load.progress(20);
  await load.audit({ mayFailWith: /disk is full/ });
}

for (const [what, happen] of [
  ["by itself", () => {}],
  ["when its workers are killed too", crashWorkers],
]) {
  test(`a full disk serves reads, loses no write, and heals ${what}`, async (t) => {
    const easel = await startOwn(t);
    const reading = await liveScript(easel, "return 'up';", { recordExecution: true });
    const load = await startLoad(easel);

    fillDisk();
    await eventually(() => load.refused >= 20);
    happen(easel);
    await eventually(async () => (await (await easel.fetch(reading.path)).json()) === "up");

    makeRoom();
    await assertGoesOnWithNothingLost(load);
  });
}

for (const signal of ["SIGKILL", "SIGTERM"]) {
  test(`after ${signal}, a start on a full disk says why it fails, and harms nothing`, async (t) => {
    const easel = await startOwn(t);
    const load = await startLoad(easel);
    await easel.stop(signal);
    // The harness deletes it at each start, which would leave room for the new one.
    rmSync(join(easel.data, "server.json"), { force: true });

    fillDisk();
    await assert.rejects(easel.restart(), /\neasel: Cannot .*(No space left|disk is full)/);

    makeRoom();
    await easel.restart();
    await assertGoesOnWithNothingLost(load);
  });
}

test("a database that is first opened on a full disk says so, and works later", async (t) => {
  const easel = await startOwn(t);
  const query = block("db_native", { connection: "main", js: `return dbQuery("SELECT 1 AS a");` });
  const route = await routeOf(easel, [query, respond()]);
  await publish(easel, route);
  assert.equal((await easel.fetch(route.path)).status, 200);
  await easel.restart();

  fillDisk();
  assert.equal((await easel.fetch(route.path)).status, 500);
  await eventually(() => assert.match(easel.log, /db_native_1.*disk is full/));

  makeRoom();
  assert.deepEqual(await (await easel.fetch(route.path)).json(), [{ a: 1 }]);
});
