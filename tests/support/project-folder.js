// Exported projects on the disk.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { temporaryFolder } from "./cleanup.js";

/** Each file's text, by its path inside the folder. */
export function readFolder(folder, inner = "") {
  const files = {};
  for (const name of readdirSync(join(folder, inner)).sort()) {
    const path = join(inner, name);
    if (statSync(join(folder, path)).isDirectory()) Object.assign(files, readFolder(folder, path));
    else files[path] = readFileSync(join(folder, path), "utf8");
  }
  return files;
}

export function writeFolder(files, folder = temporaryFolder()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Runs `easel export`. Gives the command's output, with the `folder` and its `files`. */
export async function exportFolder(easel, folder = temporaryFolder(), options = {}) {
  const result = await easel.cli(["export", folder], options);
  assert.equal(result.code, 0, result.stderr);
  return { ...result, folder, files: readFolder(folder) };
}

/** A copy of `files` in which `change` has been at the JSON of one. */
export function withChange(files, path, change) {
  const document = JSON.parse(files[path]);
  change(document);
  return { ...files, [path]: JSON.stringify(document) };
}
