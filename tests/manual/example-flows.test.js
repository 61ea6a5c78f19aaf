import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { assertMentions } from "../support/canvas-ops.js";
import { flagValue } from "../support/fake-agents.js";
import { ALLOW_LOOPBACK, readText, startFlowServer } from "../support/flows.js";
import { editCanvas, runEasel, startEasel, startMock } from "../support/index.js";
import { startTelegram } from "../support/telegram-mock.js";

const FOLDER = fileURLToPath(new URL("../../examples/flows", import.meta.url));
const DEMO = "demo_daily_digest.json";
const GREETING = "approve_a_greeting.json";

const telegram = await startTelegram();
const { easel, flows, agents } = await startFlowServer({
  examples: true,
  toml: ALLOW_LOOPBACK + telegram.toml,
});
const news = await startMock((_, response) => {
  response.writeHead(200, { "content-type": "text/html" });
  response.end('<table><tr><td><a href="item">Zebras learn to code</a></td></tr></table>');
});

const exampleIn = (file) => JSON.parse(readText(FOLDER, file));

async function installed(file) {
  const { items } = await easel.call("list_flows");
  const { id } = items.find(({ name }) => name === exampleIn(file).name);
  return { kind: "flow", id, target: { kind: "flow", id } };
}

/** The demo, which is never run as installed: that would fetch the real site. */
async function demoOnMocks() {
  const flow = await installed(DEMO);
  const { graph } = await easel.call("get_flow", { flowId: flow.id });
  graph.nodes.find(({ type }) => type === "fetch").params.url = news.url;
  return flows.save(graph);
}

for (const file of readdirSync(FOLDER)) {
  test(`${file} is installed as it is written, and draws no warning`, async () => {
    const flow = await installed(file);
    const { graph } = await easel.call("get_flow", { flowId: flow.id });
    const { nodes, edges } = exampleIn(file);
    assert.deepEqual([graph.nodes, graph.edges], [nodes, edges]);
    assert.deepEqual((await editCanvas(easel, flow, [])).issues ?? [], []);
  });
}

test("the demo is four nodes in a line, and its gate waits an hour", () => {
  const { nodes, edges } = exampleIn(DEMO);
  assert.deepEqual(
    nodes.map(({ id, type }) => `${id} ${type}`),
    ["n1 fetch", "n2 claude", "n3 gate", "n4 tg"],
  );
  assert.deepEqual(
    edges.map(({ from, to }) => from + to),
    ["n1n2", "n2n3", "n3n4"],
  );
  assert.equal(nodes[2].params.timeout, 3600);
});

for (const [via, approve] of [
  ["telegram", ({ card }) => telegram.press(card, "Approve")],
  ["api", ({ approval }) => flows.decide(approval)],
]) {
  test(`the demo runs end to end, approved by ${via} after a crash`, async () => {
    const digest = `Zebras code now, says the ${via} desk.`;
    const calls = agents.expect(digest);
    const { run, approval } = await flows.atGate(await demoOnMocks());
    const card = await telegram.card(digest);
    const pushes = () =>
      telegram.messages.filter(({ text }) => text.startsWith("Today") && text.endsWith(digest));
    assert.deepEqual(pushes(), []);

    await easel.kill();
    await easel.restart();
    await approve({ card, approval });
    assert.equal((await flows.ended(run)).output, "sent");
    assert.equal(pushes().length, 1);
    assert.equal((await flows.approvalsOf(run, "approved"))[0].via, via);

    assert.equal(calls.length, 1);
    assert.equal(flagValue(calls[0], "--model"), "sonnet");
    assertMentions(calls[0].stdin, "5 most interesting", "Zebras learn to code");
    assert.doesNotMatch(calls[0].stdin, /<a /);
  });
}

test("an agent without --host can run the greeting, and a person can reword it", async () => {
  const options = { token: easel.agentToken, input: { name: "Zoë" } };
  const { run, approval } = await flows.atGate(await installed(GREETING), options);
  assertMentions(approval.message, "Hello, Zoë!");
  await flows.decide(approval, "approve", { text: "Good morning!" });
  assert.deepEqual((await flows.ended(run)).output, { approved: true, greeting: "Good morning!" });
});

for (const [input, output] of [
  ["y\n", { approved: true, greeting: "Hello, world!" }],
  ["n\n", { approved: false }],
]) {
  test(`the greeting runs with nothing set up, and takes ${input.trim()}`, async () => {
    const { code, stdout, stderr } = await runEasel(["run", join(FOLDER, GREETING)], { input });
    assert.equal(code, 0, stderr);
    assert.deepEqual(JSON.parse(stdout), output);
  });
}

test("--no-examples installs no flow", async (t) => {
  const own = await startEasel({ examples: false });
  t.after(() => own.stop());
  assert.deepEqual((await own.call("list_flows")).items, []);
});
