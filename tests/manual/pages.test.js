// What can be checked by reading the pages: their links, the files that they name, and their code.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CHECKOUT } from "../support/binary.js";
import { blocksIn, linksOf, PAGES, proseOf, textOf } from "../support/manual.js";

const ALL_PAGES = ["README.md", "tests/README.md", ...PAGES];
const SOURCE_PATH = /`((?:src|tests|web|scripts|prelude|examples)\/[a-z0-9_./-]*)`/g;

const isInCheckout = (path) => existsSync(join(CHECKOUT, path));

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function blocksMarked(pattern) {
  const blocks = ALL_PAGES.flatMap((page) => blocksIn(textOf(page)));
  const marked = blocks.filter(({ marks }) => pattern.test(marks));
  assert.notDeepEqual(marked, []);
  return marked;
}

test("each link leads to a file, and to a heading in it", () => {
  const isSound = ({ target, anchor }) =>
    isInCheckout(target) && (anchor === "" || anchorsOf(target).includes(anchor));
  const broken = ALL_PAGES.flatMap((page) => linksOf(page)).filter((link) => !isSound(link));
  assert.deepEqual(broken, []);
});

for (const list of ["README.md", "docs/index.md"]) {
  test(`${list} leads to every page`, () => {
    const reached = [list, ...linksOf(list).map(({ target }) => target)];
    assert.deepEqual(
      PAGES.filter((page) => !reached.includes(page)),
      [],
    );
  });
}

test("each source file that a page names is there", () => {
  const named = ALL_PAGES.flatMap((page) => [...proseOf(page).matchAll(SOURCE_PATH)]);
  assert.deepEqual(
    named.map(([, path]) => path).filter((path) => !isInCheckout(path)),
    [],
  );
});

test("the key-value commands that are listed as reads are those of the code", () => {
  const [listed] = /commands that count as reads are [^.]+/.exec(textOf("docs/runs.md"));
  const [coded] = /bool only_reads[^}]+/.exec(textOf("src/runtime/blocks/redis_command.cc"));
  assert.deepEqual(listed.match(/(?<=`)\w+(?=`)/g), coded.match(/(?<=")\w+(?=")/g));
});

test("the C++ examples are parts of files that the build compiles", () => {
  for (const { marks, code } of blocksMarked(/^cpp/)) {
    const [, path] = marks.split(" ");
    assert.ok(textOf(path).includes(code.trim()), `${path} no longer has:\n${code}`);
  }
});

test("the JSON examples are JSON", () => {
  for (const { code } of blocksMarked(/^json/)) assert.doesNotThrow(() => JSON.parse(code), code);
});
