// swarm and tournament: several calls to Claude, and one that reads their answers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { flagValue, NEVER } from "../support/fake-agents.js";
import { gives, node, startFlowServer, stepOf } from "../support/flows.js";
import { eventually } from "../support/index.js";

const { easel, flows, agents } = await startFlowServer();

const PROMPT = "Should we build it?";
const VIEW = /view-\d/g;

const panel = (type, params = {}) => node(type, { prompt: PROMPT, ...params });
const viewsIn = (text) => text.match(VIEW) ?? [];

/** Each call answers with a view of its own, and the one that is shown those with `verdict`. */
function expectPanel(verdict, viewOf = (index) => `view-${index}`) {
  return agents.expect(({ stdin }, index) => (viewsIn(stdin).length > 0 ? verdict : viewOf(index)));
}

for (const type of ["swarm", "tournament"]) {
  for (const [n, count] of [
    [undefined, 3],
    [2, 2],
    [9, 5],
  ]) {
    test(`${type} with n ${n ?? "unset"} makes ${count} calls at once, and a last one`, async () => {
      const calls = expectPanel("A verdict", async (index) => {
        await eventually(() => calls.length >= count);
        return `view-${index}`;
      });
      await flows.run(panel(type, { n }));
      assert.equal(calls.length, count + 1);
      for (const { stdin } of calls) assertMentions(stdin, PROMPT);
      assert.equal(new Set(viewsIn(calls[count].stdin)).size, count);
    });
  }

  for (const [model, expected] of [
    [undefined, "sonnet"],
    ["opus", "opus"],
  ]) {
    test(`${type} with model ${model ?? "unset"} calls ${expected}, without tools`, async () => {
      const calls = expectPanel("A verdict");
      await flows.run(panel(type, { model, n: 2 }));
      const flags = calls.map((call) => [flagValue(call, "--model"), flagValue(call, "--tools")]);
      assert.deepEqual(flags, Array(3).fill([expected, ""]));
    });
  }

  test(`${type} counts each call's tokens and cost once`, async () => {
    expectPanel("A verdict");
    const { usage } = await flows.run(panel(type));
    assert.deepEqual(usage, { inputTokens: 400, outputTokens: 80, costUsd: 1 });
  });

  test(`${type} fails with the cause when its calls fail`, async () => {
    agents.expect({ error: "API Error: 400 No credit" });
    assertMentions((await flows.failed(panel(type))).error, "n1", "No credit");
  });

  test(`${type} repeats only the unfinished call after a crash`, async () => {
    const before = expectPanel(NEVER);
    const run = await flows.start(panel(type));
    await eventually(() => before.length === 4);
    // Runs share their commits, so what came before this one's end is on disk.
    await flows.run(gives(1));
    await easel.kill();

    const after = expectPanel("A verdict");
    await easel.restart();
    const { usage } = await flows.ended(run);
    assert.deepEqual(
      after.map(({ stdin }) => stdin),
      [before[3].stdin],
    );
    assert.equal(usage.costUsd, 1);
  });
}

test("a swarm outputs the merged answer", async () => {
  expectPanel(" On balance, yes.\n");
  const run = await flows.run(panel("swarm"));
  assert.equal(stepOf(run, "n1").result, "On balance, yes.");
});

for (const [name, params, angles] of [
  ["the default angles", { n: 5 }, [/optimis/i, /critic/i, /data/i, /user/i, /contrarian/i]],
  ["the given angles", { n: 2, angles: ["a lawyer", "a child"] }, [/a lawyer/, /a child/]],
]) {
  test(`a swarm without merge joins the answers to ${name}, in their order`, async () => {
    const calls = expectPanel("A verdict");
    const output = await flows.output(panel("swarm", { ...params, merge: false }));
    assert.equal(calls.length, angles.length);
    const parts = output.split("---");
    assert.equal(parts.length, angles.length);
    for (const [index, angle] of angles.entries()) {
      const [view] = viewsIn(parts[index]);
      assert.match(calls[view.at(-1)].stdin, angle);
    }
  });
}

// What the judge says, and which of the attempts that it was shown wins.
const VERDICTS = {
  "plain JSON": ['{"winner": 2}', 2],
  "JSON in a code fence": ['My verdict:\n```json\n{"winner": 3}\n```', 3],
  "no JSON": ["I like the second.", 1],
  "half its JSON": ['{"winner": ', 1],
  "a winner that did not take part": ['{"winner": 4}', 1],
};

for (const [name, [verdict, winner]] of Object.entries(VERDICTS)) {
  test(`a tournament whose judge gives ${name} outputs attempt ${winner}`, async () => {
    const calls = expectPanel(verdict);
    const output = await flows.output(panel("tournament"));
    assert.equal(output, viewsIn(calls[3].stdin)[winner - 1]);
  });
}

for (const [criteria, expected] of [
  [undefined, "correctness, completeness, actionability"],
  ["brevity, wit", "brevity, wit"],
]) {
  test(`a tournament's judge scores on ${expected}`, async () => {
    const calls = expectPanel('{"winner": 1}');
    await flows.run(panel("tournament", { criteria, n: 2 }));
    assertMentions(calls[2].stdin, expected);
  });
}
