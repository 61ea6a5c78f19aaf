import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CHECKOUT } from "../support/binary.js";
import { assertMentions } from "../support/canvas-ops.js";
import { easelBinary, temporaryFolder } from "../support/index.js";
import { assertLinksHold, assertServesAlone, outputOf } from "../support/installed.js";

const BUILD_MS_MAX = 180_000;

const built = await outputOf(
  join(CHECKOUT, "packaging/deb.sh"),
  [easelBinary(), temporaryFolder()],
  // Compressing would double the time.
  { env: { DPKG_DEB_COMPRESSOR_TYPE: "none" }, timeoutMs: BUILD_MS_MAX },
);
const deb = built.trim();
const root = temporaryFolder();
await outputOf("dpkg-deb", ["--raw-extract", deb, root]);

const binary = join(root, "usr/bin/easel");
const read = (path) => readFileSync(join(root, path), "utf8");
const field = async (name) => (await outputOf("dpkg-deb", ["--field", deb, name])).trim();
const namesIn = (relations) => relations.split(/, | \| |\n/).map((each) => each.split(" ")[0]);

test("the package serves the examples and the editor without the checkout", (t) =>
  assertServesAlone(t, binary));

test("each link of its manual leads to a file of the package", () =>
  assertLinksHold(join(root, "usr/share/doc/easel")));

test("its version is the binary's and then a time, and the binary is stripped", async () => {
  const [, release] = /^(.+)\+\d{14}$/.exec(await field("Version"));
  assert.equal(await outputOf(binary, ["--version"]), `easel ${release}\n`);
  assert.doesNotMatch(await outputOf("readelf", ["--sections", binary]), /\.symtab|\.debug_/);
});

test("it depends on the package of each library that it loads, and on no build tool", async () => {
  const depends = namesIn(await field("Depends"));
  const dynamic = await outputOf("readelf", ["--dynamic", binary]);
  const libraries = [...dynamic.matchAll(/Shared library: \[(.+)\]/g)].map(([, name]) => name);
  assert.ok(libraries.length > 10);

  const found = await outputOf("dpkg-query", ["--search", ...libraries.map((so) => `*/${so}`)]);
  for (const library of libraries) {
    const lines = found.split("\n").filter((line) => line.endsWith(`/${library}`));
    const owners = lines.map((line) => line.split(": ")[0]);
    // A package may be asked for by a name that it provides.
    const format = "--showformat=${Package}, ${Provides}\n";
    const names = namesIn(await outputOf("dpkg-query", ["--show", format, ...owners]));
    assert.ok(
      names.some((name) => depends.includes(name)),
      library,
    );
  }
  for (const data of ["ca-certificates", "tzdata"]) assert.ok(depends.includes(data), data);
  assert.doesNotMatch(depends.join(" "), /node|-dev\b|clang/);
});

test("its files are root's, and hold the man page and each shell's completions", async () => {
  const entries = (await outputOf("dpkg-deb", ["--contents", deb])).trim().split("\n");
  for (const entry of entries) assert.match(entry, /^[-d]rw.r-.r-. root\/root /);
  for (const path of [
    "man/man1/easel.1.gz",
    "bash-completion/completions/easel",
    "fish/vendor_completions.d/easel.fish",
    "zsh/vendor-completions/_easel",
    "doc/easel/docs/install.md",
  ]) {
    assert.ok(statSync(join(root, "usr/share", path)).size > 0, path);
  }
});

test("the service has its own user, and outwaits the steps that are running", () => {
  const unit = read("lib/systemd/system/easel.service");
  assertMentions(unit, /^User=easel$/m, /^Type=notify$/m, /^KillMode=mixed$/m);
  const limits = readFileSync(join(CHECKOUT, "src/base/limits.h"), "utf8");
  const [, shutdownSeconds] = /shutdown_wait_max = (\d+)s;/.exec(limits);
  assert.ok(Number(/^TimeoutStopSec=(\d+)$/m.exec(unit)[1]) > Number(shutdownSeconds));
  assertMentions(read("DEBIAN/postinst"), /adduser .* easel$/m, "restart", "easel.service");
});

test("the copyright file has the licence of each package in the bundles", () => {
  const copyright = read("usr/share/doc/easel/copyright");
  const { dependencies } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  for (const [name, version] of Object.entries(dependencies)) {
    assertMentions(copyright, `\n${name} ${version} (`);
  }
  // What only another package brings in counts too.
  for (const name of ["acorn", "ieee754", "d3-zoom", "scheduler"]) {
    const folder = join(CHECKOUT, "node_modules", name);
    const file = readdirSync(folder).find((each) => each.startsWith("LICENSE"));
    assert.ok(copyright.includes(readFileSync(join(folder, file), "utf8").trim()), name);
  }
  assertMentions(copyright, "The Easel authors", "Boost", "Niels Lohmann", "Mark Gillard", "CLI11");
  assert.doesNotMatch(copyright, /^(eslint|playwright-core) /m);
});
