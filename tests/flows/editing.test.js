import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  addScript,
  assertMentions,
  connect,
  disconnect,
  move,
  readBlock,
  readCanvas,
  refusalOfEdit,
  remove,
  restore,
  update,
} from "../support/canvas-ops.js";
import { code, gate, gives, graphOf, keysRun, line, startFlowServer } from "../support/flows.js";
import { editCanvas } from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const { easel, flows } = await startFlowServer();

const graphNow = async ({ id }) => (await easel.call("get_flow", { flowId: id })).graph;
const twoSteps = () => flows.save(line(gives(2), code("return input * 10;")));

test("a new flow is empty, and its blocks get the keys n1, n2...", async () => {
  const { id } = await easel.call("save_flow", { name: "drawn" });
  const flow = { kind: "flow", id, target: { kind: "flow", id } };
  const { blocks, edges } = await readCanvas(easel, flow);
  assert.deepEqual([blocks, edges], [[], []]);

  const ops = [addScript("a", "return 4;"), addScript("b", "return input + 1;", "a")];
  const { refs, issues = [] } = await editCanvas(easel, flow, ops);
  assert.deepEqual([refs, issues], [{ a: "n1", b: "n2" }, []]);
  assert.equal(await flows.output(flow), 5);
});

test("a node's id is its key, its params are its data, and its label is its blockName", async () => {
  const nodes = [{ ...gate("Go?"), label: "Ask", x: 40, y: 60 }, gives(2)];
  const flow = await flows.save(graphOf(nodes, "n1.denied > n2"));
  const { key, type, data, position } = await readBlock(easel, flow, "n1", { layout: true });
  assert.deepEqual([key, type, position], ["n1", "gate", { x: 40, y: 60 }]);
  assert.deepEqual(data, { message: "Go?", blockName: "Ask" });
  assert.deepEqual((await readCanvas(easel, flow)).edges, ["n1.denied → n2"]);

  await editCanvas(easel, flow, [update("n1", { blockName: "Check", timeout: 60 })]);
  const { label, params } = (await graphNow(flow)).nodes[0];
  assert.deepEqual([label, params], ["Check", { message: "Go?", timeout: 60 }]);
});

test("a key is never used again, and follows the highest in a saved graph", async () => {
  const flow = await flows.save(graphOf([gives(1), { id: "n7", ...gives(2) }]));
  const added = async (...ops) =>
    (await editCanvas(easel, flow, [...ops, addScript("new")])).refs.new;
  assert.equal(await added(), "n8");
  assert.equal(await added(remove("n8")), "n9");
  await easel.call("save_flow", { flowId: flow.id, graph: line(gives(1)) });
  assert.equal(await added(), "n10");
});

test("one handle takes several edges, and loses only the one that is disconnected", async () => {
  const flow = await twoSteps();
  await editCanvas(easel, flow, [addScript("other", "return input + 1;", "n1")]);
  assert.deepEqual(await flows.output(flow), { n2: 20, n3: 3 });
  await editCanvas(easel, flow, [disconnect("n1", "n2")]);
  assert.deepEqual((await readCanvas(easel, flow)).edges, ["n1 → n3"]);
});

test("moving a block changes which runs first", async () => {
  const flow = await flows.save(graphOf([gives(1), gives(2)]), { parallelism: 1 });
  assert.deepEqual(keysRun(await flows.run(flow)), ["n1", "n2"]);
  await editCanvas(easel, flow, [move("n2", 0, -100)]);
  assert.deepEqual(keysRun(await flows.run(flow)), ["n2", "n1"]);
});

test("edit_code changes part of a node", async () => {
  const flow = await twoSteps();
  await editCanvas(easel, flow, [{ op: "edit_code", id: "n2", old: "10", new: "100" }]);
  assert.equal(await flows.output(flow), 200);
});

test("removing a node warns of the templates that name it, until it is restored", async () => {
  const flow = await flows.save(line(gives(1), gate("Is {{n1}} right?")));
  const { issues } = await editCanvas(easel, flow, [remove("n1")]);
  assert.deepEqual(
    issues.map(({ severity, block }) => [severity, block]),
    [["warning", "n2"]],
  );
  const restored = await editCanvas(easel, flow, [restore("n1"), connect("n1", "n2")]);
  assert.deepEqual(restored.issues ?? [], []);
});

for (const [name, ops, place, ...parts] of [
  ["closes a cycle", [connect("n2", "n1")], {}, /cycle/i, "n1", "n2"],
  ["adds an entrypoint", [add("start", "entrypoint")], "ops[0]", "entrypoint"],
  [
    "adds a loop",
    [add("loop", "forloop", { start: 0, end: 2 })],
    "ops[0]",
    "forloop",
    /custom block/i,
  ],
  ["names a handle that is not there", [connect("n1", "n2", "denied")], "ops[0]", "n1", "denied"],
  [
    "misspells a param",
    [add("ask", "claude", { prompt: "Hi", modle: "opus" })],
    { block: "ask", field: "modle" },
    "model",
  ],
]) {
  test(`an edit that ${name} is refused`, async () => {
    assertInvalid(await refusalOfEdit(easel, await twoSteps(), ops), place, ...parts);
  });
}

test("saving a graph makes a revision, which a stale edit runs into and a restore undoes", async () => {
  const flow = await twoSteps();
  const { revision } = await readCanvas(easel, flow);
  await easel.call("save_flow", { flowId: flow.id, graph: line(gives("replaced")) });
  const stale = { target: flow.target, revision, ops: [addScript("late")] };
  assertRefusal(await easel.refused("edit_canvas", stale), "stale_revision");

  await easel.call("restore_revision", { target: flow.target, revision });
  assert.equal(await flows.output(flow), 20);
});

test("the block list has all fourteen nodes, and their contracts the manual's defaults", async () => {
  const list = await easel.call("get_block_schemas");
  const types =
    "action claude codex gate shell fetch tg wait readfile writefile kb swarm tournament pipeline";
  for (const type of types.split(" ")) assert.match(list, new RegExp(`^\\W*${type}\\W+\\|`, "m"));

  for (const [type, ...defaults] of [
    ["gate", /timeout\?.*= 7200\b/],
    ["shell", /timeout\?.*= 600\b/],
    ["wait", /seconds\?.*= 10\b/],
  ]) {
    assertMentions(await easel.call("get_block_schemas", { blockTypes: [type] }), ...defaults);
  }
});
