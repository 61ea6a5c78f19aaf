// Looks into a data folder from outside, with the sqlite3 program.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { runProgram } from "./program.js";

/** Runs SQL on a database file, and returns what it prints: a line for each row. */
export async function sqlite(file, sql) {
  const { code, stdout, stderr } = await runProgram("sqlite3", ["-bail", file], { input: sql });
  assert.equal(code, 0, stderr);
  return stdout.trimEnd();
}

/** The paths of the files below `folder`, from there. The empty lock file is left out. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile() && !name.endsWith("easel.lock"))
    .sort();
}

/** A hash of each file below `folder`, by its path. */
export function fingerprintOf(folder) {
  const hashOf = (name) =>
    createHash("sha256")
      .update(readFileSync(join(folder, name)))
      .digest("hex");
  return Object.fromEntries(filesIn(folder).map((name) => [name, hashOf(name)]));
}
