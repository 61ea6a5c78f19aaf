import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { temporaryFolder } from "./cleanup.js";
import { runProgram } from "./program.js";

export const CHECKOUT = fileURLToPath(new URL("../../", import.meta.url));

export const IS_SANITIZED = Boolean(process.env.ASAN_OPTIONS);

const BUILT_BINARY = resolve(CHECKOUT, "build/release/easel");

// Either kind could send a test's requests to a server that the test did not start.
const DEVELOPERS_OWN_SETTING = /^EASEL_|_proxy$/i;

export function easelBinary() {
  const binary = resolve(process.env.EASEL_BINARY || BUILT_BINARY);
  if (!existsSync(binary)) throw new Error(`${binary} is missing. Run ./dev build.`);
  return binary;
}

/** Returns this process's environment without the developer's own settings, plus `added`. */
export function cleanEnvironment(added = {}) {
  const kept = Object.entries(process.env).filter(([name]) => !DEVELOPERS_OWN_SETTING.test(name));
  return { ...Object.fromEntries(kept), ...added };
}

/**
 * Runs `easel` to its end, and returns `{code, signal, stdout, stderr}`. The options are `env`,
 * `input`, `cwd` and `timeoutMs`. The default data folder is an empty one.
 */
export function runEasel(args, { env, ...options } = {}) {
  return runProgram(easelBinary(), args, {
    ...options,
    env: cleanEnvironment({ XDG_DATA_HOME: temporaryFolder(), ...env }),
  });
}
