// Opens what the release 4556600 wrote. tests/fixtures/release-4556600/README.md says what that holds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { CHECKOUT, runEasel } from "./binary.js";
import { temporaryFolder } from "./cleanup.js";
import { startEasel } from "./easel.js";
import { fakeClock } from "./fake-clock.js";
import { runProgram } from "./program.js";

const fixtureFile = (name) => join(CHECKOUT, "tests/fixtures/release-4556600", name);

/**
 * What was noted as the fixture was made:
 *
 * - `stoppedAt` and `projectId`
 * - `config`, `runs` and `approvals`, which are ids, and `tokens`, which are secrets, each by a name
 * - `exchanges`: a `{path, sent, answer}` for each request that the runs made
 * - `replies`: a `{tool, args, reply}` for each call with which the release read its own store
 */
export const released = JSON.parse(gunzipSync(readFileSync(fixtureFile("expected.json.gz"))));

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

/**
 * Starts a single server on such a data folder. Its clock goes on from where the release stopped, or
 * `secondsLater` after that, so today's date decides nothing.
 */
export function startReleased(data, { secondsLater = 0 } = {}) {
  const clock = fakeClock({ isLazy: true });
  clock.jumpTo(released.stoppedAt);
  clock.jump(secondsLater);
  return startEasel({ alone: true, data, env: clock.env });
}

/** What `make/outdated.js` drew. `send(path, options)` calls a route. */
export async function assertUpgradedRoutes(send) {
  const get = async (path) => (await send(path)).json();
  assert.deepEqual(await get("/search"), ["a", "b", "c"]);
  assert.deepEqual(await get("/search?team=red&from=25"), ["b"]);
  assert.equal(await get("/count?to=30"), 2);
  for (const path of ["/own-rows", "/user"]) assert.equal((await send(path)).status, 500, path);
  assert.equal((await send("/user", { method: "DELETE" })).status, 500);

  const join = async (json, path = "/join/chess") => (await send(path, { json })).status;
  const name = "Zoë";
  assert.equal(
    await join({ name, tags: ["abc"], age: 18, agrees: true, city: "", code: "abcd" }),
    200,
  );
  for (const json of [
    { name: "Z" },
    { name: "Zoë Z." },
    { name, tags: [] },
    { name, tags: ["abcd"] },
    { name, age: 17 },
  ])
    assert.equal(await join(json), 400, JSON.stringify(json));
  for (const path of ["/join/c", "/join/chess?ref=long"])
    assert.equal(await join({ name }, path), 400);
}

/** Finds an item of the first project by its name. Gives `{kind, id, target}`. */
export async function itemNamed(easel, kind, name) {
  const projects = await easel.call("list_projects");
  const listed = await easel.call(`list_${kind}s`, { projectId: projects.items[0].id });
  const { id } = (listed.items ?? listed).find((each) => each.name === name);
  return { kind, id, target: { kind, id } };
}
