import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CHECKOUT } from "../support/binary.js";
import { assertMentions } from "../support/canvas-ops.js";
import { easelBinary, runEasel, temporaryFolder } from "../support/index.js";
import { assertLinksHold, assertServesAlone, outputOf } from "../support/installed.js";

const prefix = join(temporaryFolder(), "a new prefix");
const install = () => outputOf(join(CHECKOUT, "packaging/install.sh"), [easelBinary(), prefix]);
await install();

test("the installed tree serves without the checkout, and can be replaced meanwhile", async (t) => {
  await assertServesAlone(t, join(prefix, "bin/easel"));

  const [outdated, foreign] = ["share/doc/easel/docs/old.md", "bin/other"].map((path) =>
    join(prefix, path),
  );
  for (const file of [outdated, foreign]) writeFileSync(file, "");
  assertMentions(await install(), `Installed ${prefix}/bin/easel`);
  assert.deepEqual([outdated, foreign].map(existsSync), [false, true]);
});

test("each link of the installed manual leads to an installed file", () =>
  assertLinksHold(join(prefix, "share/doc/easel")));

test("the man page has each command and option of --help", async () => {
  const page = await outputOf("man", ["--local-file", join(prefix, "share/man/man1/easel.1")], {
    env: { MANWIDTH: "200", LC_ALL: "C" },
  });
  const { stdout } = await runEasel(["--help"]);
  const commands = stdout
    .split("Subcommands:\n")[1]
    .split("\n\n")[0]
    .match(/(?<=^ {2})\w+/gm);
  assert.ok(commands.includes("serve"));
  for (const command of commands) {
    const help = (await runEasel([command, "--help"])).stdout;
    assertMentions(page, `easel ${command} `, ...help.match(/--[a-z-]+/g));
  }
  assertMentions(page, "easel token create", "--name TEXT (required)", "default 127.0.0.1:8080");
});

const cwd = temporaryFolder();
mkdirSync(join(cwd, "flows"));
writeFileSync(join(cwd, "flow.json"), "");

/** For each shell: its arguments, and what to type so that it finds the completions. */
const SHELLS = {
  bash: {
    flags: "--norc --noprofile",
    setUp: 'source "$SHARE/bash-completion/completions/easel"',
  },
  zsh: {
    flags: "--no-rcs",
    setUp: 'fpath+=("$SHARE/zsh/site-functions"); autoload compinit; compinit -u -D',
  },
  fish: {
    flags: "--no-config",
    setUp: 'source "$SHARE/fish/vendor_completions.d/easel.fish"',
  },
};

/** What is typed before a tab, and the arguments that it then stands for. */
const COMPLETIONS = {
  ser: "serve",
  "serve --no": "serve --no-examples",
  "serve --data fl": "serve --data flows",
  "--data flows tok": "--data flows token",
  "token rev": "token revoke",
  "token create --ro": "token create --role",
  "test --env pro": "test --env production",
  "test --env=pro": "test --env=production",
  "reference b": "reference blocks",
  "call whoa": "call whoami",
  "run flow.": "run flow.json",
  "run --input flow.": "run --input flow.",
  "doctor ser": "doctor ser",
};

/** Types each line into the shell on a terminal, with a tab. Returns what `easel` was given. */
async function typeWithTabs(shell, lines) {
  const { flags, setUp } = SHELLS[shell];
  const home = temporaryFolder();
  writeFileSync(join(home, "easel"), '#!/bin/sh\necho "$*" >>"$HOME/calls"\n', { mode: 0o755 });
  await outputOf("script", ["--quiet", "--command", `${shell} ${flags}`, "/dev/null"], {
    cwd,
    env: {
      HOME: home,
      PATH: `${home}:${process.env.PATH}`,
      SHARE: join(prefix, "share"),
      TERM: "dumb",
    },
    input: [setUp, ...lines.map((line) => `easel ${line}\t`), "exit\n"].join("\n"),
  });
  // The shells differ in whether a folder keeps its slash.
  return readFileSync(join(home, "calls"), "utf8").trim().split(/\/?\n/);
}

for (const shell of Object.keys(SHELLS)) {
  test(`${shell} completes commands, options, choices and paths`, async () => {
    assert.deepEqual(
      await typeWithTabs(shell, Object.keys(COMPLETIONS)),
      Object.values(COMPLETIONS),
    );
  });
}
