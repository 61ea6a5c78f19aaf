import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  ALLOW_LOOPBACK,
  code,
  gate,
  gives,
  graphOf,
  line,
  node,
  putFile,
  readText,
  startFlowServer,
  stepOf,
} from "../support/flows.js";
import { createWorkflow, startMock, temporaryFolder } from "../support/index.js";

const notes = temporaryFolder();
putFile(notes, "zebra.md", "A zebra has stripes.");
const { easel, flows, agents, home } = await startFlowServer({
  toml: `${ALLOW_LOOPBACK}[kb]\nfolders = ["${notes}"]\n`,
});

const writes = (content) => node("writefile", { path: "seen.txt", content });

async function written(what) {
  await flows.run(what);
  return readText(home, "seen.txt");
}

const TABLE = { rows: [{ id: 7, name: "Zoë" }], ok: false };

// What n1 outputs, the template, and the text that it gives.
const EXPANSIONS = {
  "an id": ["Ada", "Hi {{n1}}!", "Hi Ada!"],
  "white space in the braces": ["Ada", "{{ n1 }}|{{n1  }}|{{\tn1}}", "Ada|Ada|Ada"],
  "a number": [19.5, "{{n1}}", "19.5"],
  zero: [0, "{{n1}}", "0"],
  "an object": [TABLE, "{{n1}}", JSON.stringify(TABLE)],
  "a path to a number": [TABLE, "{{n1.rows[0].id}}", "7"],
  "a path to text": [TABLE, "{{ n1.rows[0].name }}", "Zoë"],
  "a path to false": [TABLE, "{{n1.ok}}", "false"],
  "a path into a list": [["a", "b"], "{{n1[1]}}", "b"],
  "a path that leads nowhere": [TABLE, "<{{n1.rows[3].id}}{{n1.absent}}>", "<>"],
  "an unknown id": ["Ada", "<{{n9}}>", "<>"],
  "an id that starts like another": ["Ada", "<{{n11}}>", "<>"],
  "braces that are no template": ["Ada", '{n1} {"a":{"b":1}} {{n1', '{n1} {"a":{"b":1}} {{n1'],
  "an output that holds a template": ["{{n1}} {{n2}}", "{{n1}}", "{{n1}} {{n2}}"],
  "an output that starts with js:": ["js: return 6 * 7", "{{n1}}", "js: return 6 * 7"],
  "an output with signs that patterns use": ["$& $1 \\1 {0} %s", "{{n1}}", "$& $1 \\1 {0} %s"],
  "js: in its place": ["Ada", "js: return input.toUpperCase()", "ADA"],
  "a template that js: returns": ["{{n1}}!", "js: return input", "{{n1}}!"],
};

for (const [name, [output, template, text]] of Object.entries(EXPANSIONS)) {
  test(`a template with ${name}`, async () => {
    assert.equal(await written(line(gives(output), writes(template))), text);
  });
}

test("a template reaches any earlier node, and a step records it as written", async () => {
  const run = await flows.run(line(gives("a"), gives("b"), writes("{{n2}}{{n1}}")));
  assert.equal(readText(home, "seen.txt"), "ba");
  assert.equal(stepOf(run, "n3").params.content, "{{n2}}{{n1}}");
});

test("an id may hold letters, digits, _ and -", async () => {
  const nodes = [{ id: "Front-page_2", ...gives("news") }, writes("{{Front-page_2}}")];
  assert.equal(await written(graphOf(nodes, "Front-page_2 > n2")), "news");
});

test("an edge alone puts no data into a prompt", async () => {
  const calls = agents.expect("Hello");
  await flows.run(line(gives("earlier-words"), node("claude", { prompt: "Greet me" })));
  assert.doesNotMatch(calls[0].stdin, /earlier-words/);
});

test("nothing is substituted into a script's code", async () => {
  const graph = line(gives("Ada"), code('return "{{n1}}";'));
  assert.equal(await flows.output(graph), "{{n1}}");
});

for (const [name, graph, id] of [
  ["is unknown", line(gives(1), writes("{{n9}}")), "n9"],
  ["has no edge to the node", graphOf([gives(1), writes("{{n1}}")]), "n1"],
  ["comes later", line(gives(1), writes("{{n3}}"), gives(3)), "n3"],
]) {
  test(`an id that ${name} draws a warning at save`, async () => {
    const { issues } = await flows.save(graph);
    const about = issues.filter(({ message }) => message.includes(id) && message.includes("{{"));
    assert.deepEqual(
      about.map(({ severity, block }) => [severity, block]),
      [["warning", "n2"]],
    );
  });
}

test("an id that is upstream, however far, draws none", async () => {
  assert.deepEqual((await flows.save(line(gives(1), gives(2), writes("{{n1}}")))).issues, []);
});

test("outside a flow a template draws a warning and stays text, and js: works", async () => {
  const workflowOf = (content) =>
    createWorkflow(easel, { blocks: [{ type: "writefile", data: writes(content).params }] });
  const templated = await workflowOf("{{entrypoint_1}}");
  assertMentions(templated.issues[0].message, "writefile_1", "{{ }}", "js:");
  assert.equal(await written(templated), "{{entrypoint_1}}");
  assert.equal(await written(await workflowOf("js: return 'a' + 1")), "a1");
});

for (const type of ["claude", "codex", "swarm", "tournament"]) {
  test(`the prompt of ${type} takes a template`, async () => {
    const calls = agents.expect("An answer");
    await flows.run(line(gives("zebras"), node(type, { prompt: "Tell of {{n1}}" })));
    assertMentions(calls[0].stdin, "Tell of zebras");
  });
}

test("the message of a gate takes a template", async () => {
  const { approval } = await flows.atGate(line(gives("zebras"), gate("Buy {{n1}}?")));
  assertMentions(approval.message, "Buy zebras?");
});

test("the url of fetch and of httprequest takes a template", async () => {
  const mock = await startMock();
  const url = `${mock.url}/{{n1}}`;
  await flows.run(line(gives("zebras"), node("fetch", { url }), node("httprequest", { url })));
  assert.deepEqual(
    mock.requests.map(({ path }) => path),
    ["/zebras", "/zebras"],
  );
});

test("the path of writefile and of readfile takes a template", async () => {
  const path = `${home}/{{n1}}.txt`;
  const write = node("writefile", { path, content: "stripes" });
  assert.equal(
    await flows.output(line(gives("zebras"), write, node("readfile", { path }))),
    "stripes",
  );
  assert.equal(readText(home, "zebras.txt"), "stripes");
});

test("the query of kb takes a template", async () => {
  const graph = line(gives("zebra"), node("kb", { query: "{{n1}}" }));
  assertMentions(await flows.output(graph), "has stripes");
});
