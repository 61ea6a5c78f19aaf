import assert from "node:assert/strict";
import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  gives,
  graphOf,
  line,
  node,
  putFile,
  readText,
  startFlowServer,
} from "../support/flows.js";
import { runProgram, temporaryFolder } from "../support/index.js";

const { easel, flows, home } = await startFlowServer();
const outside = realpathSync(temporaryFolder());

const reads = (path, params = {}) => node("readfile", { path, ...params });
const writes = (path, content = "new", params = {}) =>
  node("writefile", { path, content, ...params });
const bytes = (hex) => Buffer.from(hex, "hex");

for (const [name, content, encodings, text] of [
  ["UTF-8", "Zoë 權證 😀\nline two\n", undefined, "Zoë 權證 😀\nline two\n"],
  ["UTF-8 with a BOM", "\uFEFFZoë", undefined, "Zoë"],
  ["UTF-16 with its mark", Buffer.from("\uFEFFZoë 權證 😀", "utf16le"), undefined, "Zoë 權證 😀"],
  ["big-endian UTF-16 with its mark", bytes("feff005a006f00eb"), undefined, "Zoë"],
  ["Big5", bytes("c576c3d2ac79b0caa9cab357ab68"), undefined, "權證流動性規則"],
  ["the euro sign of cp950", bytes("a3e1"), ["cp950"], "€"],
  ["nothing", "", undefined, ""],
  ["the second of the given encodings", bytes("5a6feb"), ["utf-8", "windows-1252"], "Zoë"],
]) {
  test(`readfile reads ${name}, outside the home folder too`, async () => {
    const path = putFile(outside, "read.txt", content);
    assert.equal(await flows.output(reads(path, { encodings })), text);
  });
}

test("readfile does not take Windows-1252 for Big5, and says where to name it", async () => {
  const path = putFile(outside, "latin.csv", Buffer.from("Renée,Besançon", "latin1"));
  assertMentions((await flows.failed(reads(path))).error, "encodings");
  assert.equal(await flows.output(reads(path, { encodings: ["windows-1252"] })), "Renée,Besançon");
});

test("[files] encodings stands in where a block names none", async (t) => {
  const own = await startFlowServer({ toml: '[files]\nencodings = ["utf-8", "windows-1252"]\n' });
  t.after(() => own.easel.stop());
  const path = putFile(outside, "latin.txt", Buffer.from("Renée", "latin1"));
  assert.equal(await own.flows.output(reads(path)), "Renée");
});

for (const path of [".ssh/authorized_keys", "~/.bashrc", "work/../.config/autostart/a.desktop"]) {
  test(`writefile refuses ${path}, which is hidden in the home`, async () => {
    const run = await flows.failed(line(gives(path), writes("{{n1}}")));
    assertMentions(run.error, "hidden", "write_root");
    assert.ok(!existsSync(join(home, path.replace("~/", ""))));
  });
}

test("writefile writes into a hidden folder that holds write_root", async (t) => {
  const own = await startFlowServer({ toml: '[files]\nwrite_root = "~/.local/out"\n' });
  t.after(() => own.easel.stop());
  await own.flows.run(writes("~/.local/out/note.txt", "kept"));
  assert.equal(readText(own.home, ".local/out/note.txt"), "kept");
});

test("readfile takes ~ for the home folder", async () => {
  putFile(home, "my notes.txt", "at home");
  assert.equal(await flows.output(reads("~/my notes.txt")), "at home");
});

test("a glob picks the last match by name, whatever the files' times", async () => {
  for (const day of ["2026-08-03", "2025-12-31", "2026-08-01"]) {
    putFile(outside, `daily/report_${day}.json`, day);
  }
  putFile(outside, "daily/summary.json", "no report");
  utimesSync(join(outside, "daily/report_2026-08-03.json"), 1000, 1000);
  for (const [pattern, day] of [
    ["daily/report_*.json", "2026-08-03"],
    ["d*/report_2025-??-??.json", "2025-12-31"],
    ["daily/report_2026-08-0[12].json", "2026-08-01"],
  ]) {
    assert.equal(await flows.output(reads(join(outside, pattern))), day);
  }
});

const pipe = join(outside, "pipe");
await runProgram("mkfifo", [pipe]);

for (const [name, step, ...parts] of [
  ["a missing file", reads(join(outside, "absent.txt")), "absent.txt"],
  ["a glob with no match", reads(join(outside, "absent_*.txt")), "absent_*.txt"],
  ["a folder", reads(outside), outside],
  ["a pipe that nobody writes to", reads(pipe), pipe],
  [
    "bytes in none of its encodings",
    reads(putFile(outside, "odd.bin", bytes("618120"))),
    "odd.bin",
    "encodings",
  ],
  ["an unknown encoding", reads(join(outside, "odd.bin"), { encodings: ["utf-9"] }), "utf-9"],
]) {
  test(`readfile fails on ${name}`, async () => {
    assertMentions(await flows.complaint(step), "n1", ...parts);
  });
}

for (const [name, path, file] of [
  ["an absolute path", join(home, "plain.txt"), "plain.txt"],
  ["a path from ~", "~/tilde.txt", "tilde.txt"],
  ["a relative path", "relative.txt", "relative.txt"],
  ["missing folders", "out/2026/Zoë's digest.md", "out/2026/Zoë's digest.md"],
  ["a .. that stays inside", "work/../back.txt", "back.txt"],
]) {
  test(`writefile takes ${name}, and outputs the resolved path`, async () => {
    assert.equal(await flows.output(writes(path, "Zoë 😀")), `wrote ${join(home, file)}`);
    assert.equal(readText(home, file), "Zoë 😀");
  });
}

test("writefile without content makes an empty file", async () => {
  await flows.run(node("writefile", { path: "empty.txt" }));
  assert.equal(readText(home, "empty.txt"), "");
});

test("append adds the content and a newline, to a new file too", async () => {
  const append = (content) => writes("log.txt", content, { append: true });
  await flows.run(line(append("one"), append("two")));
  assert.equal(readText(home, "log.txt"), "one\ntwo\n");
});

test("appends at the same time all arrive whole", async () => {
  const lines = [..."abcd"].map((letter) => letter.repeat(20_000));
  await flows.run(graphOf(lines.map((each) => writes("shared.txt", each, { append: true }))));
  assert.deepEqual(readText(home, "shared.txt").trim().split("\n").sort(), lines);
});

test("a file is replaced in one step, keeps its mode, and gets no neighbour", async (t) => {
  const path = putFile(home, "swap/page.txt", "the old and longer text");
  chmodSync(path, 0o640);
  const reader = openSync(path);
  t.after(() => closeSync(reader));

  await flows.run(writes(path));
  assert.deepEqual(
    [readText(path), readFileSync(reader, "utf8")],
    ["new", "the old and longer text"],
  );
  assert.equal(statSync(path).mode & 0o777, 0o640);
  assert.deepEqual(readdirSync(dirname(path)), ["page.txt"]);
});

test("a symlink that stays inside the root is followed", async () => {
  symlinkSync(join(home, "work"), join(home, "shortcut"));
  assert.equal(await flows.output(writes("shortcut/a.txt")), `wrote ${join(home, "work/a.txt")}`);
});

const base = realpathSync(temporaryFolder());
const root = join(base, "root");
const beside = join(base, "root-beside");
mkdirSync(root);
putFile(beside, "kept.txt", "old");
symlinkSync(beside, join(root, "folder-link"));
symlinkSync(join(beside, "kept.txt"), join(root, "file-link"));
symlinkSync(join(beside, "unborn.txt"), join(root, "dangling-link"));
const rooted = await startFlowServer({ toml: `[files]\nwrite_root = "${root}"\n` });

for (const [name, path] of [
  ["a folder whose name starts like the root's", join(beside, "kept.txt")],
  ["a ..", "../root-beside/kept.txt"],
  ["a .. behind a missing folder", `${root}/absent/../../root-beside/kept.txt`],
  ["a link to a folder", "folder-link/kept.txt"],
  ["new folders behind a link", "folder-link/deep/new.txt"],
  ["a link to a file", "file-link"],
  ["a link to a file that is not there yet", "dangling-link"],
]) {
  test(`writefile does not leave its root by ${name}`, async () => {
    for (const append of [false, true]) {
      const run = await rooted.flows.failed(line(gives(path), writes("{{n1}}", "new", { append })));
      assertMentions(run.error, "n2", root, "write_root");
      assert.deepEqual(readdirSync(beside), ["kept.txt"]);
      assert.equal(readText(beside, "kept.txt"), "old");
    }
  });
}

test("the root is the home folder unless write_root says otherwise", async () => {
  const path = join(outside, "stray.txt");
  assertMentions(await flows.complaint(writes(path)), "n1", home, "write_root");
  assert.ok(!existsSync(path));
  assert.equal(await rooted.flows.output(writes("a.txt")), `wrote ${join(root, "a.txt")}`);
});

test("readfile refuses the data folder, by a glob or a link too", async () => {
  const note = putFile(easel.data, "note.txt", "words-in-the-data-folder");
  symlinkSync(note, join(home, "note-link"));
  for (const path of [note, join(easel.data, "not*.txt"), join(home, "note-link")]) {
    const run = await flows.failed(line(gives(path), reads("{{n1}}")));
    assertMentions(run.error, "n2", /data folder/i);
    assert.doesNotMatch(JSON.stringify(run), /words-in-the-data-folder/);
  }
});

test("writefile refuses the data folder, though that lies inside its root", async () => {
  const { data } = rooted.easel;
  await rooted.easel.restart({ toml: `[files]\nwrite_root = "${dirname(data)}"\n` });
  assertMentions(await rooted.flows.complaint(writes(join(data, "note.txt"))), /data folder/i);
  assert.ok(!existsSync(join(data, "note.txt")));
});
