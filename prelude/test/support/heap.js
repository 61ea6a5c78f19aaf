import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { bundleFolder } from "./bundles.js";

const main = fileURLToPath(new URL("jsc-heap.js", import.meta.url));

/** Calls `body` on JavaScriptCore, where it sees nothing but its two arguments. */
export function onJsc(body, argument = null) {
  const args = [main, "--", bundleFolder, `(${body})`, JSON.stringify(argument)];
  const options = { encoding: "utf8", timeout: 120_000, maxBuffer: 2 ** 26 };
  const { result, error } = JSON.parse(execFileSync("jsc", args, options));
  assert.equal(error, undefined);
  return result;
}
