import assert from "node:assert/strict";
import { test } from "node:test";

import { add, addScript, assertMentions, refusedEdit, update } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  script,
  startEasel,
} from "../support/index.js";

const easel = await startEasel();
const route = await createScriptRoute(easel, "return 1;");

const saveAs = (name) => ({ value: "return 1;", saveAsVariable: { enabled: true, name } });
const condition = (entry) => ({ conditions: [entry] });

// The block's type, its data, the field at fault, and what else the message holds.
const ERRORS = {
  "a missing field": ["jsrunner", {}, "value", "required"],
  "an unknown field": ["response", { httpcode: "200" }, "httpcode", 'Did you mean "httpCode"'],
  "an unknown nested field": [
    "if",
    condition({ lhs: 1, operator: "eq", rhs: 1, chian: "or" }),
    "conditions[0].chian",
    'Did you mean "chain"',
  ],
  "an unknown field deep in a group": [
    "if",
    condition({ group: [{ lsh: 1, operator: "is_empty" }] }),
    "conditions[0].group[0].lsh",
    '"lhs"',
  ],
  "an object for code": ["jsrunner", { value: { code: "return 1" } }, "value", "an object"],
  "text for a list": ["if", { conditions: "input.ok" }, "conditions", "expected"],
  "text for a switch": ["transformer", { useJs: "yes" }, "useJs", "expected"],
  "an unknown choice": ["consolelog", { level: "debug" }, "level", "info", "warn", "error"],
  "an unknown operator": [
    "if",
    condition({ lhs: 1, operator: "==", rhs: 1 }),
    "conditions[0]",
    "eq",
  ],
  "a comparison with one side": [
    "if",
    condition({ lhs: 1, operator: "eq" }),
    "conditions[0]",
    "rhs",
  ],
  "a js condition with no code": ["if", condition({ operator: "js" }), "conditions[0]", "js"],
  "a number out of range": ["retry", { maxRetries: 11 }, "maxRetries", "1 to 10"],
  "a fraction for a count": ["retry", { maxRetries: 1.5 }, "maxRetries", "1.5"],
  "a loop step of zero": ["forloop", { start: 0, end: 3, step: 0 }, "step"],
  "a status out of range": ["response", { httpCode: "600" }, "httpCode", "200 to 599"],
  "a status in words": ["response", { httpCode: "OK" }, "httpCode", "200 to 599"],
  "a status whose js: is missing": ["response", { httpCode: "input.code" }, "httpCode", "js:"],
  "broken code": ["jsrunner", { value: "const a = 1;\nreturn a +;" }, "value", /line 2|\(2:\d+\)/],
  "a broken js: input": ["setvar", { key: "a", value: "js: return (" }, "value", "not compile"],
  "a broken js: deep in a body": [
    "httprequest",
    { url: "http://127.0.0.1/", body: { rows: ["js: return )"] } },
    "body.rows[0]",
    "not compile",
  ],
  "an import that does not exist": ["jsrunner", { value: "import fs from 'fs';" }, "value", "fs"],
  "a variable name that starts with a digit": ["jsrunner", saveAs("1st"), "saveAsVariable", "1st"],
  "a variable name with a dash": ["jsrunner", saveAs("my-user"), "saveAsVariable", "identifier"],
  "an empty variable name": ["jsrunner", saveAs(""), "saveAsVariable", "identifier"],
  "no variable name": ["jsrunner", saveAs(undefined), "saveAsVariable", "identifier"],
  "a variable set twice in one block": [
    "setvar",
    { mode: "multiple", items: [1, 2].map((value) => ({ key: "twice", value })) },
    "items",
    '"twice"',
  ],
  "multiple mode with no items": ["getvar", { mode: "multiple" }, "items", "required"],
  "a case that names no block": [
    "switch",
    { defaultCase: "nope" },
    "defaultCase",
    'no block "nope"',
  ],
  "an order that names no block": ["orchestrator", { order: ["nope"] }, "order[0]", '"nope"'],
};

for (const [name, [type, data, field, ...parts]] of Object.entries(ERRORS)) {
  test(`${name} refuses the save, naming the block and the field`, async () => {
    const message = await refusedEdit(easel, route, [add("mine", type, data)]);
    assertMentions(message, new RegExp(`${type}_\\d\\.`), `.${field}`, '"mine"', ...parts);
  });
}

test("update_block is checked as add_block is", async () => {
  for (const [data, field] of [
    [{ saveAsVariable: { enabled: true, nmae: "user" } }, "jsrunner_1.saveAsVariable.nmae"],
    [{ value: { code: "return 2;" } }, "jsrunner_1.value"],
    [{ value: null }, "jsrunner_1.value"],
  ]) {
    assertMentions(await refusedEdit(easel, route, [update("jsrunner_1", data)]), field);
  }
});

test("the errors of all written blocks come in one answer", async () => {
  const ops = [addScript("a", "return ("), update("response_1", { httpCode: "99" })];
  assertMentions(await refusedEdit(easel, route, ops), "jsrunner_2.value", "response_1.httpCode");
});

test("one name cannot be imported from two modules", async () => {
  const importer = await createScriptRoute(easel, "import lib from 'dayjs';\nreturn typeof lib;");
  const ops = [addScript("other", "import lib from 'underscore';\nreturn typeof lib;")];
  assertMentions(await refusedEdit(easel, importer, ops), '"lib"', "dayjs", "underscore");
});

test("only a custom block made for flows can sit on a canvas", async () => {
  for (const usage of ["middleware", "test"]) {
    const { type } = await createCustomBlock(easel, { usage });
    assertMentions(await refusedEdit(easel, route, [add("x", type)]), type, usage);
  }
});

test("an unknown way to invoke a custom block is refused", async () => {
  const { type } = await createCustomBlock(easel, { blocks: [script("return 1;")] });
  const message = await refusedEdit(easel, route, [add("x", type, { invoke: "later" })]);
  assertMentions(message, ".invoke", "sync", "async");
});

test("fields that are stored but ignored are accepted", async () => {
  const { issues } = await createRoute(easel, {
    blocks: [{ type: "forloop", data: { start: 0, end: 1, block: "anything" } }],
    ops: [update("error_handler_1", { next: "" })],
  });
  assert.deepEqual(issues, []);
});
