import assert from "node:assert/strict";
import { test } from "node:test";

import { add, addScript, assertMentions, UNWIRE, update } from "../support/canvas-ops.js";
import { createCustomBlock, createRoute, editCanvas, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";

const easel = await startEasel();
await easel.call("save_migration", {
  integrationId: "main",
  name: "The table that the examples name",
  sql: "CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT, name TEXT, team TEXT, visits INTEGER)",
});

const table = await easel.call("get_block_schemas");
const types = [...table.matchAll(/^\| ([a-z_]+) \|/gm)].map(([, type]) => type);

const contractOf = (...blockTypes) => easel.call("get_block_schemas", { blockTypes });

function lineAfter(label, text) {
  const line = text.split("\n").find((candidate) => candidate.startsWith(label));
  assert.ok(line, `Expected a line "${label}" in: ${text}`);
  return line.slice(label.length).trim();
}

test("with no input, the built-in types come as a table", () => {
  assert.match(table, /^\| Type \| Name \| Description \|\n/);
  const expected =
    `entrypoint error_handler sticky_note response if switch forloop foreachloop while
    orchestrator retry setvar getvar jsrunner transformer arrayops httpgetrequestbody httpgetparam
    httpgetheader httpgetcookie httpsetheader httpsetcookie httprequest consolelog`.split(/\s+/);
  const missing = expected.filter((type) => !types.includes(type));
  assert.deepEqual(missing, []);
});

for (const type of types) {
  test(`the contract of ${type} is whole, and its example is accepted`, async () => {
    const contract = await contractOf(type);
    assert.ok(lineAfter("Handles (connect from):", contract));
    assert.ok(lineAfter("Output (the next block's input):", contract));
    const data = JSON.parse(lineAfter("Example data:", contract));

    // An example may name the first script, the first response, and a flow.
    const route = /Not on routes|Only in flows/.test(contract)
      ? { kind: "flow", ...(await easel.call("save_flow", { name: `Holds ${type}` })) }
      : await createRoute(easel, { path: `/${type}/:id`, ops: [UNWIRE, addScript("first")] });
    if (data.pipeline_id) await easel.call("save_flow", { name: data.pipeline_id });
    const isStart = type === "entrypoint" || type === "error_handler";
    const op = isStart ? update(`${type}_1`, data) : add("example", type, data);
    const { issues } = await editCanvas(easel, route, [op]);
    const aboutWiring = /connect|no path|no case edge|outside a database transaction/i;
    const aboutData = issues.filter(({ message }) => !aboutWiring.test(message));
    assert.deepEqual(aboutData, []);
  });
}

const HANDLES = {
  jsrunner: ["source"],
  error_handler: ["source"],
  if: ["failure", "success"],
  forloop: ["executor", "source"],
  foreachloop: ["executor", "source"],
  while: ["executor", "source"],
  retry: ["executor", "failure", "success"],
  orchestrator: ["orchestrate", "source"],
  switch: ["case"],
  response: [],
  sticky_note: [],
};

test("a contract lists exactly the block's handles, each with its meaning", async () => {
  for (const [type, handles] of Object.entries(HANDLES)) {
    const line = lineAfter("Handles (connect from):", await contractOf(type));
    const listed = [...line.matchAll(/`(\w+)`: \w/g)].map(([, handle]) => handle);
    assert.deepEqual(listed.sort(), handles, type);
  }
});

test("a contract gives the fields with their types, and those that every block takes", async () => {
  const contract = await contractOf("retry");
  assertMentions(contract, "maxRetries?: 1..10 = 3", '"exponential_jitter"');
  assertMentions(contract, "blockName", "blockDescription", "saveAsVariable");
});

test("an unknown type is a line of text beside the other contracts", async () => {
  const text = await contractOf("jsruner", "if");
  assertMentions(text, /Unknown block type "jsruner".*jsrunner/, "Example data:");
});

test("a type is matched whatever its letter case and underscores", async () => {
  assert.equal(await contractOf("JS_Runner"), await contractOf("jsrunner"));
});

test("ten types may be asked for at once, and no more", async () => {
  const text = await contractOf(...types.slice(0, 10));
  assert.equal(text.match(/^Example data:/gm).length, 10);
  const refusal = await easel.refused("get_block_schemas", { blockTypes: types.slice(0, 11) });
  assertInvalid(refusal, "blockTypes", "10");
});

test("a custom block's contract shows its parameters", async () => {
  const inputParams = [{ type: "text_input", name: "greeting", label: "Greeting" }];
  const { type } = await createCustomBlock(easel, { inputParams });
  assertMentions(await contractOf(type), "greeting", "invoke", "Example data:");
});

test("a custom block's description cannot break the table", async () => {
  const { type } = await createCustomBlock(easel, { description: "Sends mail.\nTakes to | cc." });
  const rows = (await easel.call("get_block_schemas")).trim().split("\n");
  assert.ok(rows.some((row) => row.includes(type)));
  for (const row of rows) assert.equal(row.match(/(?<!\\)\|/g)?.length, 4, row);
});
