// Reads the manual, and follows a page's commands as its reader would.
//
// The words after a code block's backticks say what to do with it:
// - `sh`: run it. Variables and functions carry over to the page's later blocks.
// - `sh by-hand`: leave it, since it needs root, an account or a terminal of its own.
// - `text output`: the block before it printed these lines, in this order. `...` is any text.
// - `json file NAME`: save it under that name.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { CHECKOUT, cleanEnvironment, easelBinary } from "./binary.js";
import { temporaryFolder } from "./cleanup.js";
import { runProgram } from "./program.js";

/** Every page, as a path from the checkout. */
export const PAGES = readdirSync(join(CHECKOUT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const CODE_BLOCK = /^```(.*)\n([^]*?)^```$/gm;
const ADDRESS = /\b[a-z]+:\/\/[^\s"']+/g;

export const textOf = (page, root = CHECKOUT) => readFileSync(join(root, page), "utf8");

export const proseOf = (page, root = CHECKOUT) => textOf(page, root).replace(CODE_BLOCK, "");

/** A page's links to files, as `{page, target, anchor}`. Both paths start at `root`. */
export function linksOf(page, root = CHECKOUT) {
  return [...proseOf(page, root).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(
    ([, file, anchor]) => ({ page, target: file ? join(dirname(page), file) : page, anchor }),
  );
}

/** The code blocks of a text, as `{marks, code}`. */
export function blocksIn(text) {
  return [...text.matchAll(CODE_BLOCK)].map(([, marks, code]) => ({ marks, code }));
}

/** The text under a `##` heading. */
export function sectionOf(page, heading) {
  const section = textOf(page)
    .split(/^## /m)
    .find((each) => each.startsWith(`${heading}\n`));
  return section ?? assert.fail(`${page} has no section "${heading}"`);
}

function patternOf(shownOutput) {
  const escaped = (text) => text.replace(/[^\w\s]/g, "\\$&");
  const lines = shownOutput.trimEnd().split("\n");
  return new RegExp(lines.map((line) => line.split("...").map(escaped).join(".*")).join("[^]*"));
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/**
 * Opens a terminal as the first tutorial sets it up, in a scratch checkout and `home`. `addresses` maps
 * those of the manual to servers that the test started, besides Easel's own two.
 */
export async function openTerminal(easel, { home = temporaryFolder(), addresses = {} } = {}) {
  const terminal = new Terminal(easel, home, addresses);
  await terminal.follow(sectionOf("docs/tutorial-route.md", "Set up"));
  return terminal;
}

class Terminal {
  folder = temporaryFolder();
  #easel;
  #addresses;
  #environment;
  #environmentFile = join(temporaryFolder(), "environment");
  #printed = "";

  constructor(easel, home, addresses) {
    this.#easel = easel;
    this.#addresses = addresses;
    this.#environment = cleanEnvironment({ HOME: home, XDG_DATA_HOME: join(home, ".local/share") });
    link(easel.data, join(home, ".local/share/easel"));
    link(easelBinary(), join(this.folder, "build/release/easel"));
    link(join(CHECKOUT, "examples"), join(this.folder, "examples"));
  }

  /** Does what each code block of `text` says. */
  async follow(text) {
    for (const { marks, code } of blocksIn(text)) {
      const [, file] = /^\w+ file (.+)$/.exec(marks) ?? [];
      if (file) writeFileSync(join(this.folder, file), code);
      else if (marks === "sh") await this.#run(code);
      else if (marks === "text output") assert.match(this.#printed, patternOf(code));
    }
  }

  async #run(commands) {
    const script = [
      "set -o allexport -o errexit -o nounset -o pipefail",
      this.#withOwnAddresses(commands),
      `env -0 >'${this.#environmentFile}'`,
    ].join("\n");
    const options = { env: this.#environment, cwd: this.folder };
    const { code, stdout, stderr } = await runProgram("bash", ["-c", script], options);
    assert.equal(code, 0, `${commands}\nprinted:\n${stdout}${stderr}`);

    this.#printed = stdout;
    const variables = readFileSync(this.#environmentFile, "utf8").matchAll(/(.+?)=([^\0]*)\0/g);
    this.#environment = Object.fromEntries([...variables].map(([, name, value]) => [name, value]));
  }

  #withOwnAddresses(commands) {
    const known = Object.entries({
      "http://127.0.0.1:8080": this.#easel.routesUrl,
      "http://127.0.0.1:8081": this.#easel.adminUrl,
      ...this.#addresses,
    });
    return commands.replace(ADDRESS, (address) => {
      const pair = known.find(([shown]) => address.startsWith(shown));
      assert.ok(pair, `${address} is no server of this test. Mark its block "sh by-hand".`);
      return address.replace(...pair);
    });
  }
}
