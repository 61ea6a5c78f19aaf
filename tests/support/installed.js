// For tests of Easel as it is installed, away from the checkout.

import assert from "node:assert/strict";
import { readdirSync, readlinkSync, realpathSync } from "node:fs";

import { CHECKOUT, cleanEnvironment } from "./binary.js";
import { startBrowser, visit } from "./browser.js";
import { temporaryFolder } from "./cleanup.js";
import { startEasel } from "./easel.js";
import { runProgram, shellQuoted, writeProgram } from "./program.js";

const OWN_MOUNTS = ["--map-root-user", "--mount"];

/** Runs a program that must succeed, and returns its stdout. */
export async function outputOf(command, args, { env, ...options } = {}) {
  const ended = await runProgram(command, args, { ...options, env: cleanEnvironment(env) });
  assert.equal(ended.code, 0, `${command}: ${ended.stderr}`);
  return ended.stdout;
}

/**
 * Starts `binary`, and tries an example route and the editor. Where the system lets users make a
 * mount namespace, the server sees an empty folder in place of the checkout.
 */
export async function assertServesAlone(t, binary) {
  const canHide = (await runProgram("unshare", [...OWN_MOUNTS, "true"])).code === 0;
  if (!canHide) t.diagnostic("No mount namespace can be made here, so the checkout is in sight.");
  const easel = await startFrom(canHide ? withCheckoutHidden(binary) : binary);
  t.after(() => easel.stop());
  assert.equal(readlinkSync(`/proc/${easel.pid}/exe`), realpathSync(binary));
  if (canHide) assert.deepEqual(readdirSync(`/proc/${easel.pid}/root${CHECKOUT}`), []);

  assert.match(await (await easel.fetch("/example/hello/Ada")).text(), /Ada/);
  assert.match(await (await easel.fetch("/example/shop/products")).text(), /price/);

  const browser = await startBrowser();
  try {
    const { page, errors } = await visit(browser, easel, "/flows");
    await page.getByRole("link", { name: "Example: approve a greeting" }).click();
    await page.locator(".react-flow__node").first().waitFor();
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
}

function withCheckoutHidden(binary) {
  const inside = 'cd / && mount -t tmpfs none "$0" && exec "$@"';
  const words = ["unshare", ...OWN_MOUNTS, "sh", "-c", inside, CHECKOUT, binary];
  return writeProgram(temporaryFolder(), "easel", `exec ${words.map(shellQuoted).join(" ")} "$@"`);
}

async function startFrom(binary) {
  const { EASEL_BINARY = "" } = process.env;
  process.env.EASEL_BINARY = binary;
  try {
    return await startEasel({ examples: true, alone: true });
  } finally {
    process.env.EASEL_BINARY = EASEL_BINARY;
  }
}
