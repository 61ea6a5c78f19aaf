// How `./dev install` reads its arguments. install.test.js tries what it installs.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CHECKOUT, cleanEnvironment, easelBinary } from "../support/binary.js";
import { temporaryFolder } from "../support/cleanup.js";
import { runProgram, writeProgram } from "../support/program.js";

// A checkout that is built already, and programs that leave ./dev nothing to build or fetch.
const checkout = temporaryFolder();
for (const name of ["dev", "scripts", "packaging", "node_modules"]) {
  symlinkSync(join(CHECKOUT, name), join(checkout, name));
}
mkdirSync(join(checkout, "build/release"), { recursive: true });
symlinkSync(easelBinary(), join(checkout, "build/release/easel"));
const programs = temporaryFolder();
writeProgram(programs, "dpkg-query", "echo installed");
writeProgram(programs, "cmake", "echo building");

/** Runs the command in a new folder, which has the home folder in it. */
async function install(args) {
  const cwd = temporaryFolder();
  const env = cleanEnvironment({
    HOME: join(cwd, "home"),
    PATH: `${programs}:${process.env.PATH}`,
  });
  return { cwd, ...(await runProgram(join(checkout, "dev"), ["install", ...args], { cwd, env })) };
}

for (const [args, message] of [
  [["--prefix"], "install takes only --prefix DIR"],
  [["here"], "install takes only --prefix DIR"],
  [["--perfix", "here"], "install takes only --prefix DIR"],
  [["--prefix", "here", "there"], "install takes only --prefix DIR"],
  [["--prefix=here", "there"], "install takes only --prefix DIR"],
  [["--prefix", ""], "--prefix needs a folder"],
  [["--prefix="], "--prefix needs a folder"],
]) {
  test(`${JSON.stringify(args)} is refused before any build`, async () => {
    const { cwd, code, stderr } = await install(args);
    assert.deepEqual([code, stderr], [1, `dev: ${message}\n`]);
    assert.deepEqual(readdirSync(cwd), []);
  });
}

for (const [args, prefix] of [
  [["--prefix", "my tools"], "my tools"],
  [["--prefix=a=b"], "a=b"],
  [["--prefix=~/.local"], "home/.local"],
]) {
  test(`${JSON.stringify(args)} installs into ${prefix}`, async () => {
    const { cwd, code, stderr } = await install(args);
    assert.equal(code, 0, stderr);
    assert.ok(existsSync(join(cwd, prefix, "bin/easel")));
  });
}

test("an absolute prefix is taken as it is", async () => {
  const prefix = temporaryFolder();
  const { code, stderr } = await install(["--prefix", prefix]);
  assert.equal(code, 0, stderr);
  assert.ok(existsSync(join(prefix, "bin/easel")));
});
