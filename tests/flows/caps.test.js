import assert from "node:assert/strict";
import { test } from "node:test";

import {
  ALLOW_LOOPBACK,
  first,
  gives,
  last,
  line,
  node,
  putFile,
  readText,
  startFlowServer,
  stepOf,
  textOf,
  WITNESS,
} from "../support/flows.js";
import { createWorkflow, script, startMock, temporaryFolder } from "../support/index.js";

const LONG = textOf(9000);

const folder = temporaryFolder();
const longFile = putFile(folder, "long.txt", LONG);
for (let index = 0; index < 20; index += 1) {
  const name = `${"a-long-name-".repeat(18)}${index}.md`;
  putFile(folder, `notes/${name}`, `A zebra ${"grazes with its herd 😀 ".repeat(30 + index)}`);
}

const { easel, flows, agents, home } = await startFlowServer({
  toml: `${ALLOW_LOOPBACK}
[kb]
folders = ["${folder}/notes"]
[actions.print]
label = "Print"
command = ["cat", "${longFile}"]
`,
});
const site = await startMock((_, response) => {
  response.writeHead(200, { "content-type": "text/plain; charset=utf-8" }).end(LONG);
});
agents.expect(LONG);

const writes = (content) => node("writefile", { path: "seen.txt", content });
const lengthOf = (text) => [...text].length;

// The params of a node whose whole output is LONG, and what is left of that.
const CAPS = {
  action: [{ action_id: "print" }, last(4000, LONG)],
  claude: [{ prompt: "Talk" }, last(4000, LONG)],
  codex: [{ prompt: "Talk" }, last(4000, LONG)],
  shell: [{ cmd: `cat ${longFile}` }, last(4000, LONG)],
  fetch: [{ url: site.url }, first(8000, LONG)],
  readfile: [{ path: longFile }, first(8000, LONG)],
  swarm: [{ prompt: "Talk", n: 2 }, first(4000, LONG)],
  tournament: [{ prompt: "Talk", n: 2 }, first(4000, LONG)],
};

for (const [type, [params, kept]] of Object.entries(CAPS)) {
  const graph = line(node(type, params), WITNESS);

  test(`${type} passes on ${lengthOf(kept)} characters, and its record keeps all`, async () => {
    const run = await flows.run(graph);
    assert.equal(run.output.input, kept);
    const { result, truncated, fullResult } = stepOf(run, "n1");
    assert.deepEqual([result, truncated, fullResult], [first(4000, kept), true, LONG]);
  });

  test(`${type} has no cap with clip off, or in a workflow`, async () => {
    const run = await flows.run(graph, { clip: false });
    assert.equal(run.output.input, LONG);
    assert.equal(stepOf(run, "n1").result, LONG);
    assert.ok(!stepOf(run, "n1").truncated);

    const blocks = [{ type, data: params }, script("return { input };")];
    assert.deepEqual(await flows.output(await createWorkflow(easel, { blocks })), { input: LONG });
  });
}

test("kb passes on its first 6000 characters", async () => {
  const graph = line(node("kb", { query: "zebra", k: 20 }), WITNESS);
  const { input: whole } = await flows.output(graph, { clip: false });
  assert.ok(lengthOf(whole) > 6000);
  const run = await flows.run(graph);
  assert.equal(run.output.input, first(6000, whole));
  assert.equal(stepOf(run, "n1").fullResult, whole);
});

for (const [length, truncated] of [
  [4000, false],
  [4001, true],
]) {
  test(`an output of ${length} characters is ${truncated ? "cut" : "whole"}`, async () => {
    const cmd = `cat ${putFile(folder, "edge.txt", textOf(length))}`;
    const step = stepOf(await flows.run(node("shell", { cmd })), "n1");
    assert.equal(step.result, last(4000, textOf(length)));
    assert.deepEqual([Boolean(step.truncated), "fullResult" in step], [truncated, truncated]);
  });
}

test("each substitution is cut at 4000 characters, and the text around it is not", async () => {
  const graph = line(gives(LONG), writes("<{{n1}}|{{n1}}>"));
  await flows.run(graph);
  assert.equal(readText(home, "seen.txt"), `<${first(4000, LONG)}|${first(4000, LONG)}>`);
  await flows.run(graph, { clip: false });
  assert.equal(readText(home, "seen.txt"), `<${LONG}|${LONG}>`);
});

test("another block's text is cut in the record alone", async () => {
  const run = await flows.run(line(gives(LONG), WITNESS));
  assert.equal(run.output.input, LONG);
  const { result, truncated, fullResult } = stepOf(run, "n1");
  assert.deepEqual([result, truncated, fullResult], [first(4000, LONG), true, LONG]);
});

test("a cut output is the same after a gate as before it", async () => {
  const nodes = [
    node("shell", CAPS.shell[0]),
    node("gate", { message: "Go on?" }),
    writes("{{n1}}"),
  ];
  const { run, approval } = await flows.atGate(line(...nodes));
  await flows.decide(approval);
  assert.equal(stepOf(await flows.ended(run), "n1").fullResult, LONG);
  assert.equal(readText(home, "seen.txt"), last(4000, LONG));
});
