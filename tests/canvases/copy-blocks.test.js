import assert from "node:assert/strict";
import { test } from "node:test";

import { addScript, assertMentions, move, readBlock, readCanvas } from "../support/canvas-ops.js";
import { block, named, respond, returns, routeOf, savedAs } from "../support/chains.js";
import { code, Flows, gives, graphOf, line, node } from "../support/flows.js";
import { createRoute, createWorkflow, editCanvas, startEasel } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";
import { drafted } from "../support/releases.js";

const easel = await startEasel();
const flows = new Flows(easel);

const argumentsFor = (from, to, more) => ({ from: from.target, to: to.target, ...more });
const copy = (...args) => easel.call("copy_blocks", argumentsFor(...args), easel.agentToken);

async function assertRefused(from, to, more, expected, ...parts) {
  const before = await readCanvas(easel, to);
  assertRefusal(
    await easel.refused("copy_blocks", argumentsFor(from, to, more), easel.agentToken),
    expected,
    ...parts,
  );
  assert.deepEqual(await readCanvas(easel, to), before);
}

const cases = [
  [named("one", returns("'one'")), respond()],
  [named("other", returns("'other'")), respond("404")],
];
const chooser = await routeOf(easel, [
  block("switch", { conditions: { one: "1" }, defaultCase: "other" }, { case: cases }),
]);

test("it copies all blocks with their edges, and remaps the keys in their data", async () => {
  const before = await readCanvas(easel, chooser);
  const route = await routeOf(easel, [returns("1")]);
  const result = await copy(chooser, route, { connect_from: { from: "jsrunner_1" } });
  assert.deepEqual(result, {
    target: route.target,
    revision: 2,
    keys: {
      switch_1: "switch_1",
      jsrunner_1: "jsrunner_2",
      jsrunner_2: "jsrunner_3",
      response_2: "response_2",
      response_3: "response_3",
    },
  });
  const { data } = await readBlock(easel, route, "switch_1");
  assert.deepEqual([data.conditions, data.defaultCase], [{ jsrunner_2: "1" }, "jsrunner_3"]);
  assert.equal(await drafted(easel, route), "one");
  assert.deepEqual(await readCanvas(easel, chooser), before);
});

test("it copies only the keys given, and says what they lost", async () => {
  const workflow = await createWorkflow(easel);
  const { keys, warnings, issues } = await copy(chooser, workflow, {
    keys: ["entrypoint_1", "switch_1", "jsrunner_1"],
  });
  assert.deepEqual(Object.keys(keys), ["switch_1", "jsrunner_1"]);
  assertMentions(warnings.join("\n"), "entrypoint_1 was not copied", /switch_1 named jsrunner_2/);
  assertMentions(JSON.stringify(issues), "not connected");
  assert.deepEqual((await readCanvas(easel, workflow)).edges, ["switch_1 → jsrunner_1"]);
});

test("a canvas can get a copy of its own blocks, in their layout at the position given", async () => {
  const route = await routeOf(easel, [returns("input + 1"), returns("input * 10")]);
  await copy(route, route, { connect_from: "jsrunner_2", position: { x: 1000, y: 2000 } });
  assert.equal(await drafted(easel, route), 110);

  const { blocks } = await readCanvas(easel, route, { layout: true });
  const [a, b, c, d] = blocks
    .filter(({ type }) => type === "jsrunner")
    .map(({ position }) => position);
  assert.deepEqual(
    [c, d],
    [
      { x: 1000, y: 2000 },
      { x: 1000 + b.x - a.x, y: 2000 + b.y - a.y },
    ],
  );
});

test("the checker reads the copy in its new place", async () => {
  const source = await routeOf(easel, [
    savedAs("user", returns("1")),
    returns("outputs.user"),
    respond(),
  ]);
  const { issues } = await copy(source, await createWorkflow(easel), {
    keys: ["jsrunner_2"],
    connect_from: "entrypoint_1",
  });
  assertMentions(issues[0].message, "no block saves outputs.user");
});

test("between flows, templates follow their blocks", async () => {
  const source = await flows.save(
    line(
      gives({ rows: ["a"] }),
      node("setvar", { key: "text", value: "js: return input.rows[0]" }),
      node("tg", { text: "{{ n1.rows[0] }} {{n2}}" }),
    ),
  );
  const flow = await flows.save(line(gives(1)));
  assert.deepEqual((await copy(source, flow)).keys, { n1: "n2", n2: "n3", n3: "n4" });
  assert.equal((await readBlock(easel, flow, "n4")).data.text, "{{n2.rows[0]}} {{n3}}");
});

test("a template whose block stays behind is warned of, since its key may mean another block", async () => {
  const source = await flows.save(line(gives("theirs"), node("tg", { text: "{{n1}}" })));
  const { warnings = [] } = await copy(source, await flows.save(line(gives("ours"))), {
    keys: ["n2"],
    connect_from: "n1",
  });
  assertMentions(warnings.join(), "n1", "not copied");
});

test("what is copied or added at the canvas's edge gets a place that an edit may name", async () => {
  const edge = 10_000_000;
  const route = await routeOf(easel, [returns("1")]);
  await editCanvas(easel, route, [move("jsrunner_1", edge, edge)]);
  await copy(chooser, route, { connect_from: "jsrunner_1" });
  await editCanvas(easel, route, [addScript("loose")]);

  const { blocks } = await readCanvas(easel, route, { layout: true });
  assert.deepEqual(
    blocks.filter(({ position }) => Math.max(position.x, position.y) > edge),
    [],
  );
});

test("a copy that cannot be made changes nothing", async () => {
  const route = await createRoute(easel);
  const waiting = await createWorkflow(easel, {
    blocks: [returns("1"), block("wait", { seconds: 1 })],
  });
  const hosted = await createWorkflow(easel, { blocks: [block("shell", { cmd: "printf ran" })] });
  const forked = await flows.save(
    graphOf([gives(1), code("return 2;"), code("return 3;")], "n1 > n2", "n1 > n3"),
  );

  await assertRefused(
    chooser,
    route,
    { keys: ["switch_1", "jsrunner_9"] },
    "invalid",
    "jsrunner_9",
    "jsrunner_1",
  );
  await assertRefused(await createWorkflow(easel), route, {}, "invalid", "no block to copy");
  await assertRefused(
    chooser,
    route,
    { connect_from: "entrypoint_1" },
    { code: "invalid", field: "connect_from" },
    "already goes to",
  );
  await assertRefused(waiting, route, {}, "invalid", "wait_1", "trigger_workflow");
  await assertRefused(forked, route, {}, "invalid", "n1", "several blocks");
  await assertRefused(hosted, route, {}, "forbidden", "--host");
  await assertRefused(chooser, hosted, {}, "forbidden", "--host");

  const { id: projectId } = await easel.call("create_project", { name: "Away" });
  const away = await createRoute(easel, { projectId });
  await assertRefused(chooser, away, {}, { code: "invalid", field: "to" }, "another project");
});
