import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { gives, line, node, putFile, startFlowServer } from "../support/flows.js";
import { eventually, temporaryFolder } from "../support/index.js";

const notes = temporaryFolder();
const more = temporaryFolder();
const FILLER = "Nothing of interest is said in this sentence. ".repeat(6);

for (const [name, content] of Object.entries({
  "warrants.md": "# Warrants\n\nWarrant liquidity rules: a warrant needs liquidity, by the rules.",
  "aside.md": `${FILLER}The liquidity of water is plain. ${FILLER}`,
  "deep/er/chinese.md": "權證流動性規則，使用API查詢",
  "japanese.md": "東京タワーへ行きます",
  "korean.md": "서울에서 만나요",
  "shop.md": "# Returns\n\nParcels come back within thirty days.",
  "thai.md": "นโยบายการคืนสินค้าของร้าน",
  "code.md": 'We write c++ and read-only "quoted" text.',
  "windows.md": "\uFEFF# Saved on Windows\r\n\r\nA walrus lives here.\r\n",
  "long.md": `${`${FILLER}\n\n`.repeat(200)}The narwhal comes last.`,
  "ignored.txt": "An okapi in a text file.",
})) {
  putFile(notes, name, content);
}
for (let index = 0; index < 8; index += 1)
  putFile(more, `herd${index}.md`, `Zebra number ${index}.`);

const { easel, flows } = await startFlowServer({
  toml: `[kb]\nfolders = ["${notes}", "${more}"]\n`,
});

const search = (query, params = {}) =>
  flows.output(line(gives(query), node("kb", { query: "{{n1}}", ...params })));

/** The file name that heads each hit. */
async function sources(query, params) {
  const hits = (await search(query, params)).split(/^---$/m).filter((hit) => hit.trim());
  return hits.map((hit) => /^\s*\[[^\]]*?(\w+\.md)[^\]]*\]/.exec(hit)[1]);
}

test("a word finds its other forms, and a Thai word is found inside its sentence", async () => {
  assert.deepEqual(await sources("return"), ["shop.md"]);
  assert.deepEqual(await sources("สินค้า"), ["thai.md"]);
});

test("hits come best first, each after its source, joined with ---", async () => {
  assert.deepEqual(await sources("warrant liquidity rules"), ["warrants.md", "aside.md"]);
  assertMentions(await search("warrant liquidity rules"), "a warrant needs liquidity");
});

for (const [k, count] of [
  [undefined, 5],
  [2, 2],
  [10, 8],
]) {
  test(`k ${k ?? "unset"} gives ${count} of eight hits, from the second folder`, async () => {
    assert.equal(new Set(await sources("zebra", { k })).size, count);
  });
}

for (const [query, source, snippet] of [
  ["權", "chinese.md", "權證流動性規則，使用API查詢"],
  ["則", "chinese.md", "規則"],
  ["詢", "chinese.md", "查詢"],
  ["權證", "chinese.md", "權證"],
  ["流動", "chinese.md", "流動"],
  ["流動性", "chinese.md", "流動性"],
  ["api", "chinese.md", "使用API查詢"],
  ["タワー", "japanese.md", "東京タワー"],
  ["서울", "korean.md", "서울에서"],
  ["WALRUS", "windows.md", "A walrus lives here."],
  ["narwhal", "long.md", "The narwhal comes last."],
  ["c++", "code.md", "c++"],
  ["read-only", "code.md", "read-only"],
  ['"quoted', "code.md", '"quoted"'],
  ["NOT walrus* (body:^", "windows.md", "walrus"],
]) {
  test(`${query} finds ${source}, and shows its own text`, async () => {
    assert.equal((await sources(query))[0], source);
    assertMentions(await search(query), snippet);
  });
}

for (const [name, query] of [
  ["a word that no file has", "unicorn"],
  ["a word in a file that is no Markdown", "okapi"],
  ["signs alone", '" - *'],
]) {
  test(`${name} finds nothing, which is no failure`, async () => {
    assert.equal(await search(query), "");
  });
}

test("the search follows files as they are added, changed, renamed and removed", async () => {
  const finds = (query, expected) =>
    eventually(async () => assert.deepEqual(await sources(query), expected));
  const path = putFile(notes, "new/pets.md", "A gecko.");
  await finds("gecko", ["pets.md"]);
  putFile(notes, "new/pets.md", "A hyena.");
  await finds("hyena", ["pets.md"]);
  await finds("gecko", []);
  renameSync(path, join(notes, "wild.md"));
  await finds("hyena", ["wild.md"]);
  rmSync(join(notes, "wild.md"));
  await finds("hyena", []);
});

test("a folder that is taken out of the settings is no longer searched", async () => {
  await easel.restart({ toml: `[kb]\nfolders = ["${notes}"]\n` });
  assert.deepEqual(await sources("zebra walrus"), ["windows.md"]);
});

test("with no folders, the failure names the setting", async () => {
  await easel.restart({ toml: "" });
  assertMentions(await flows.complaint(node("kb", { query: "zebra" })), "n1", /kb\W+folders/);
});
