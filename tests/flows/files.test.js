import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { at } from "../support/checker.js";
import {
  code,
  gate,
  gives,
  graphOf,
  keysRun,
  line,
  node,
  startFlowServer,
} from "../support/flows.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const { easel, flows } = await startFlowServer();

const getFlow = ({ id }) => easel.call("get_flow", { flowId: id });
const namesListed = async () => (await easel.call("list_flows")).items.map(({ name }) => name);
const partsOf = ({ nodes, edges }) => ({ nodes, edges });

const BRANCHING = graphOf(
  [
    { ...node("if", { conditions: [{ lhs: 1, operator: "eq", rhs: 1 }] }), label: "Zoë's check" },
    { ...gives("yes"), label: "Yes", x: 300.5, y: -40 },
    { ...gives("no"), label: "No", x: 300, y: 80 },
  ],
  "n1.success > n2",
  "n1.failure > n3",
);

test("a saved graph comes back with its ids, labels, params, positions and handles", async () => {
  const flow = await flows.save(BRANCHING);
  const { name, graph, clip, parallelism, active, devActive } = await getFlow(flow);
  assert.deepEqual(partsOf(graph), BRANCHING);
  assert.deepEqual([name, clip, parallelism, active, devActive], [flow.name, true, 4, false, true]);
  assert.ok((await namesListed()).includes(flow.name));
});

test("save_flow changes only the fields sent, and replaces a graph whole", async () => {
  const flow = await flows.save(BRANCHING, { parallelism: 2 });
  await easel.call("save_flow", { flowId: flow.id, clip: false });
  const { graph, clip, parallelism } = await getFlow(flow);
  assert.deepEqual([partsOf(graph), clip, parallelism], [BRANCHING, false, 2]);

  await easel.call("save_flow", { flowId: flow.id, graph: line(gives("new")) });
  assert.equal((await getFlow(flow)).graph.nodes.length, 1);
  assert.equal(await flows.output(flow), "new");
});

test("a deleted flow is gone, and its name is free again", async () => {
  const flow = await flows.save(gives(1));
  assertRefusal(
    await flows.refused(gives(1), { name: flow.name }),
    { code: "already_exists", field: "name" },
    flow.name,
  );
  assert.deepEqual(await easel.call("delete_flow", { flowId: flow.id }), { deleted: flow.id });
  assertRefusal(await easel.refused("get_flow", { flowId: flow.id }), "not_found");
  assertRefusal(await easel.refused("start_run", { target: flow.target }), "not_found");
  await flows.save(gives(1), { name: flow.name });
});

test("a graph runs unsaved, and needs no positions, labels or edges", async () => {
  const before = await namesListed();
  const graph = { name: "sketch", nodes: [{ id: "n1", ...code("return input * 2;") }] };
  const run = await flows.ended(await easel.call("start_run", { graph, input: 21 }));
  assert.equal(run.output, 42);
  assert.deepEqual(run.target, { kind: "flow", id: null, name: "sketch" });
  assert.deepEqual(await namesListed(), before);
});

test("a run's snapshot is a flow file, and its steps have the manual's fields", async () => {
  const run = await flows.run(BRANCHING);
  const fileOf = async (name) =>
    (await easel.fetchAdmin(`/api/runs/${run.id}/${name}`, { token: easel.adminToken })).json();
  const snapshot = await fileOf("flow_snapshot.json");
  assert.deepEqual(partsOf(snapshot), BRANCHING);
  assert.equal(await flows.output(snapshot), "yes");

  const step = (await fileOf("steps.json")).find(({ key }) => key === "n2");
  assert.deepEqual([step.type, step.status, step.result], ["jsrunner", "succeeded", "yes"]);
  assert.equal(step.params.value, 'return "yes";');
  assert.ok(step.duration_ms >= 0);
});

// A graph, where its refusal points, and what that mentions.
const BAD_GRAPHS = {
  "pipeline without pipeline_id": [line(node("pipeline")), { block: "n1" }, "pipeline_id"],
  "an unknown type": [line(node("cluade", { prompt: "Hi" })), {}, "n1", "cluade", "claude"],
  "an unknown param": [
    line(node("fetch", { url: "js: return input", striphtml: true })),
    at("n1", "striphtml"),
    "strip_html",
  ],
  "a param of the wrong type": [line(gate("Go?", { timeout: "soon" })), at("n1", "timeout")],
  "a script that does not parse": [line(gives(1), code("return (;")), at("n2", "value", 1)],
  "two nodes with one id": [graphOf([gives(1), { id: "n1", ...gives(2) }]), {}, "n1"],
  "an id with a space": [graphOf([{ id: "my node", ...gives(1) }]), {}, "my node"],
  "a node without a type": [{ nodes: [{ id: "n1" }] }, {}, "type"],
  "an edge to nowhere": [graphOf([gives(1)], "n1 > n7"), {}, "n7"],
  "an edge from nowhere": [graphOf([gives(1)], "n7 > n1"), {}, "n7"],
  "an edge from a node to itself": [graphOf([gives(1)], "n1 > n1"), {}, "n1", /cycle|itself/i],
  "an unknown handle": [graphOf([gate("Go?"), gives(2)], "n1.deny > n2"), {}, "n1", "denied"],
  "nodes that are no list": [{ nodes: "n1" }, {}, "nodes"],
};

for (const [type, param] of Object.entries({
  action: "action_id",
  claude: "prompt",
  codex: "prompt",
  shell: "cmd",
  fetch: "url",
  tg: "text",
  readfile: "path",
  writefile: "path",
  kb: "query",
  swarm: "prompt",
  tournament: "prompt",
})) {
  BAD_GRAPHS[`${type} without ${param}`] = [line(node(type)), at("n1", param)];
}

const kept = await flows.save(BRANCHING);

for (const [name, [graph, place, ...parts]] of Object.entries(BAD_GRAPHS)) {
  test(`a graph with ${name} is neither saved nor run`, async () => {
    assertInvalid(await easel.refused("save_flow", { flowId: kept.id, graph }), place, ...parts);
    assert.deepEqual(partsOf((await getFlow(kept)).graph), BRANCHING);
    assertInvalid(await easel.refused("start_run", { graph }), place, ...parts);
  });
}

test("with validate: false a half-filled graph is stored, and a run says that it is not the one that ran", async () => {
  const graph = { nodes: [{ id: "n1", type: "fetch" }] };
  const { id, issues } = await easel.call("save_flow", {
    name: "unfinished",
    graph,
    validate: false,
  });
  assert.match(JSON.stringify(issues), /url.*required/);
  const { warning } = await easel.call("start_run", { target: { kind: "flow", id } });
  assert.match(warning, /^Revision 1 has errors, so revision 0 ran/);
});

test("a new flow whose graph is refused is not made", async () => {
  assertInvalid(await flows.refused(node("cluade"), { name: "half made" }), {}, "cluade");
  assert.ok(!(await namesListed()).includes("half made"));
});

/** Drawflow stores each edge at both of its ends, where the key names the other end's port. */
function drawflowNode(id, { type, params }, { from = [], to = [], y = 0 } = {}) {
  const ends = (ids, port) => ({ connections: ids.map((each) => ({ node: `${each}`, ...port })) });
  return {
    id,
    name: type,
    data: params,
    class: type,
    html: "<div>drawn-by-drawflow</div>",
    inputs: { input_1: ends(from, { input: "output_1" }) },
    outputs: { output_1: ends(to, { output: "input_1", points: [{ pos_x: 1, pos_y: 2 }] }) },
    pos_x: 50,
    pos_y: y,
  };
}

const moduleOf = (...nodes) => ({ data: Object.fromEntries(nodes.map((each) => [each.id, each])) });

const DRAWN = moduleOf(
  drawflowNode(2, code("return input.n5 + input.n12;"), { from: [5, 12], y: 10 }),
  drawflowNode(5, gives("a"), { to: [2], y: 300 }),
  drawflowNode(12, gives("b"), { to: [2], y: 200 }),
);

for (const [name, drawflow] of [
  ["the Home module", { Home: DRAWN }],
  ["another module beside an empty Home", { Home: moduleOf(), Digest: DRAWN }],
]) {
  test(`a Drawflow export in ${name} is saved with each edge once, and runs`, async () => {
    const { id } = await easel.call("save_flow", { name, graph: { drawflow } });
    const { graph } = await getFlow({ id });
    assert.deepEqual(graph.edges.map(({ from, to }) => `${from} > ${to}`).sort(), [
      "n12 > n2",
      "n5 > n2",
    ]);
    const { type, params, x, y } = graph.nodes.find((each) => each.id === "n5");
    assert.deepEqual({ type, params, x, y }, { ...gives("a"), x: 50, y: 300 });
    assert.doesNotMatch(JSON.stringify(graph), /drawn-by-drawflow/);

    const run = await flows.run({ target: { kind: "flow", id } });
    assert.deepEqual([run.output, keysRun(run)], ["ab", ["n12", "n5", "n2"]]);
  });
}

test("a Drawflow export with UUIDs for ids runs", async () => {
  const [a, b] = ["1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b"];
  const Home = moduleOf(
    drawflowNode(a, gives(20), { to: [b] }),
    drawflowNode(b, code("return input + 1;"), { from: [a] }),
  );
  const { id } = await easel.call("save_flow", { name: "uuids", graph: { drawflow: { Home } } });
  assert.equal(await flows.output({ target: { kind: "flow", id } }), 21);
});

for (const [name, drawflow, ...parts] of [
  ["an unknown type", { Home: moduleOf(drawflowNode(3, node("github"))) }, "n3", "github"],
  ["an edge to nowhere", { Home: moduleOf(drawflowNode(3, gives(1), { to: [8] })) }, "8"],
  ["a list in place of its modules", [], /drawflow/i],
]) {
  test(`a Drawflow export with ${name} is refused`, async () => {
    assertMentions(await easel.refusal("save_flow", { name, graph: { drawflow } }), ...parts);
  });
}

test("a file carries its flow's description and settings, and the call's own come first", async () => {
  const given = { description: "Counts", clip: false, concurrency: 2 };
  const graph = line(code("return 1;"));
  const saved = await getFlow(await easel.call("save_flow", { name: "Set up", graph, ...given }));
  assert.deepEqual(saved.graph.settings, { clip: false, concurrency: 2 });

  const copy = { name: "Set up again", graph: saved.graph, concurrency: 3 };
  const { description, clip, concurrency } = await getFlow(await easel.call("save_flow", copy));
  assert.deepEqual({ description, clip, concurrency }, { ...given, concurrency: 3 });

  const misspelt = { name: "Misspelt", graph: { ...graph, settings: { clips: false } } };
  assertMentions(await easel.refusal("save_flow", misspelt), "clips");
});
