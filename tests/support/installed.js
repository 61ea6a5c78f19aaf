// For tests of Easel as it is installed, away from the checkout.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";

import { CHECKOUT, cleanEnvironment } from "./binary.js";
import { startBrowser, visit } from "./browser.js";
import { temporaryFolder } from "./cleanup.js";
import { startEasel } from "./easel.js";
import { linksOf } from "./manual.js";
import { runProgram, shellQuoted, writeProgram } from "./program.js";

const OWN_MOUNTS = ["--map-root-user", "--mount"];
const SOURCE_FILE = /\.(cc|h)$/;

/** Runs a program that must succeed, and returns its stdout. */
export async function outputOf(command, args, { env, ...options } = {}) {
  const ended = await runProgram(command, args, { ...options, env: cleanEnvironment(env) });
  assert.equal(ended.code, 0, `${command}: ${ended.stderr}`);
  return ended.stdout;
}

/** Follows each link of each page under `folder`. */
export function assertLinksHold(folder) {
  const pages = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".md"));
  const links = pages.flatMap((page) => linksOf(page, folder));
  assert.notDeepEqual(links, []);
  const dead = links.filter(({ target }) => !existsSync(join(folder, target)));
  assert.deepEqual(dead, []);
}

/**
 * Starts `binary`, and tries an example route and the editor. The server has no way to the checkout:
 * it is not in its code, its working folder or its environment. Where the system lets users make a
 * mount namespace, the server also sees an empty folder there.
 */
export async function assertServesAlone(t, binary) {
  assert.deepEqual(await checkoutPathsBuiltInto(binary), []);

  const canHide = (await runProgram("unshare", [...OWN_MOUNTS, "true"])).code === 0;
  const command = canHide ? withCheckoutHidden(binary) : [binary];
  const easel = await startFrom(launcherOf(command));
  t.after(() => easel.stop());
  assert.equal(readlinkSync(`/proc/${easel.pid}/exe`), realpathSync(binary));
  assert.equal(readlinkSync(`/proc/${easel.pid}/cwd`), "/");
  if (canHide) assert.deepEqual(readdirSync(`/proc/${easel.pid}/root${CHECKOUT}`), []);

  assert.match(await (await easel.fetch("/example/hello/Ada")).text(), /Ada/);
  assert.match(await (await easel.fetchDev("/example/shop/products")).text(), /price/);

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

/** Leaves out debugging data and the source files that messages name, since nothing opens those. */
async function checkoutPathsBuiltInto(binary) {
  const stripped = join(temporaryFolder(), "easel");
  await outputOf("strip", ["-o", stripped, binary]);
  const words = readFileSync(stripped, "utf8").split(/[\0"'`:=]/);
  const checkout = resolve(CHECKOUT);
  const paths = words.filter((word) => word === checkout || word.startsWith(`${checkout}/`));
  return paths.filter((path) => !SOURCE_FILE.test(path));
}

function withCheckoutHidden(binary) {
  const inside = 'mount -t tmpfs none "$0" && exec "$@"';
  return ["unshare", ...OWN_MOUNTS, "sh", "-c", inside, CHECKOUT, binary];
}

/** A program that runs `command` in the root folder, with none of the developer's variables. */
function launcherOf(command) {
  const forSanitizers = Object.entries(process.env).filter(([name]) =>
    name.endsWith("SAN_OPTIONS"),
  );
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: temporaryFolder(),
    ...Object.fromEntries(forSanitizers),
  };
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const words = ["env", "--ignore-environment", "--chdir=/", ...variables, ...command];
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
