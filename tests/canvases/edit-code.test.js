import assert from "node:assert/strict";
import { test } from "node:test";

import { addIf, assertMentions, readBlock, refusedEdit } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  editCanvas,
  script,
  startEasel,
} from "../support/index.js";
import { drafted } from "../support/releases.js";

const easel = await startEasel();

const TOTAL = [
  "const subtotal = 100;",
  "const tax = subtotal * 0.2;",
  "const label = '稅 🙂';",
  "return subtotal + tax;",
].join("\n");

function editCode(old, replacement, more = {}) {
  return { op: "edit_code", id: "jsrunner_1", old, new: replacement, ...more };
}

test("the exact text is replaced, and the next call runs the new code", async () => {
  const route = await createScriptRoute(easel, TOTAL);
  const { changes } = await editCanvas(easel, route, [
    editCode("subtotal * 0.2", "subtotal * 0.1"),
  ]);
  assert.deepEqual(changes, ["edited jsrunner_1.value (1 change, line 2)"]);
  assert.equal(await drafted(easel, route), 110);
});

for (const [name, old, replacement, lines] of [
  ["one line by three", "const tax", "// a\n// b\nconst tax", "lines 2–4"],
  ["text across lines", "100;\nconst tax", "200; const tax", "line 1"],
  ["a line by nothing", "const label = '稅 🙂';\n", "", "line 3"],
  ["text outside ASCII", "稅 🙂", "税金", "line 3"],
  ["text by what a pattern would expand", "稅", "$& $1 \\\\1", "line 3"],
]) {
  test(`replacing ${name} changes nothing else, and says where it landed`, async () => {
    const route = await createScriptRoute(easel, TOTAL);
    const { changes } = await editCanvas(easel, route, [editCode(old, replacement)]);
    assert.deepEqual(changes, [`edited jsrunner_1.value (1 change, ${lines})`]);
    const { data } = await readBlock(easel, route, "jsrunner_1");
    assert.equal(data.value, TOTAL.split(old).join(replacement));
  });
}

test("edits build on each other, and only the last state has to compile", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  await editCanvas(easel, route, [editCode("1;", "[1;"), editCode("[1;", "[1, 2];")]);
  assert.deepEqual(await drafted(easel, route), [1, 2]);
});

for (const [type, data, field] of [
  ["transformer", { useJs: true, js: "return 'before';" }, "js"],
  ["response", { transformEnabled: true, transformScript: "return 'before';" }, "transformScript"],
]) {
  test(`the main code field of a ${type} is ${field}`, async () => {
    const route = await createRoute(easel, { blocks: [{ type, data }] });
    const op = editCode("before", "after", { id: `${type}_1` });
    const { changes } = await editCanvas(easel, route, [op]);
    assert.deepEqual(changes, [`edited ${type}_1.${field} (1 change, line 1)`]);
    assert.equal(await drafted(easel, route), "after");
  });
}

test("field picks a js: input", async () => {
  const blocks = [{ type: "response", data: { httpCode: "js: return 201" } }];
  const route = await createRoute(easel, { blocks });
  await editCanvas(easel, route, [editCode("201", "202", { id: "response_1", field: "httpCode" })]);
  assert.equal((await easel.call("call_route", { routeId: route.id })).status, 202);
});

test("an edit to a custom block's script reaches the drafts that call it", async () => {
  const block = await createCustomBlock(easel, { blocks: [script("return 'before';")] });
  const route = await createRoute(easel, { blocks: [{ type: block.type }] });
  assert.equal(await drafted(easel, route), "before");
  await editCanvas(easel, block, [editCode("before", "after")]);
  assert.equal(await drafted(easel, route), "after");
});

for (const field of ["conditions[].js", "conditions[99999999999999999999].js"]) {
  test(`the field ${field} is refused as one that the block lacks`, async () => {
    const route = await createScriptRoute(easel, TOTAL);
    const ops = [addIf("test"), editCode("1", "2", { id: "test", field })];
    assertMentions(await refusedEdit(easel, route, ops), `if_1 has no text in "${field}"`);
  });
}

const fixture = await createScriptRoute(easel, TOTAL);

const REFUSED = {
  "is not there": [editCode("subtotal * 0.3", "1"), "0 matches", "2: const tax = subtotal * 0.2;"],
  "differs in its spaces": [editCode("subtotal*0.2", "1"), "0 matches", "subtotal * 0.2"],
  "differs in its line breaks": [editCode("100;\r\nconst", "1"), "0 matches", "line breaks"],
  "differs in letter case": [editCode("Const tax", "1"), "0 matches"],
  "is there several times": [editCode("subtotal", "sum"), "3 matches", "lines 1, 2, 4"],
  "is empty": [editCode("", "1"), "old", "empty"],
  "is in a field that the block lacks": [editCode("1", "2", { field: "js" }), '"js"', "value"],
  "is on a block with no code": [
    editCode("1", "2", { id: "entrypoint_1" }),
    "entrypoint_1 has no main code field",
  ],
  "leaves broken syntax once replaced": [
    editCode("* 0.2;", "* (0.2;"),
    "jsrunner_1.value",
    "does not compile",
    /line 2|\(2:\d+\)/,
  ],
};

for (const [name, [op, ...parts]] of Object.entries(REFUSED)) {
  test(`the call is refused if the old text ${name}`, async () => {
    assertMentions(await refusedEdit(easel, fixture, [op]), ...parts);
  });
}
