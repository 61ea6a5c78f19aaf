import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../../support/canvas-ops.js";
import { gives, line, node, putFile, stepOf } from "../../support/flows.js";
import { INPUT_TOKENS, OUTPUT_TOKENS } from "../../support/model-mock.js";
import { startWithRealAgents } from "../../support/real-agents.js";

const { easel, flows, model, home, workroot } = await startWithRealAgents();

const claude = (prompt, params = {}) => node("claude", { prompt, ...params });

test("the model gets the prompt, and the step its answer, tokens and cost", async () => {
  const requests = model.expect({ text: "  Zoë's digest\n" });
  const run = await flows.run(claude("Summarize the news", { model: "sonnet" }));
  assert.equal(run.output, "Zoë's digest");
  assert.equal(requests.length, 1);
  assert.match(requests[0].model, /sonnet/);
  assertMentions(JSON.stringify(requests[0].messages), "Summarize the news");

  const { inputTokens, outputTokens, costUsd } = stepOf(run, "n1").usage;
  assert.deepEqual([inputTokens, outputTokens], [INPUT_TOKENS, OUTPUT_TOKENS]);
  assert.ok(costUsd > 0);
});

test("the user's own setting verbose does not change the answer", async (t) => {
  const settings = putFile(home, ".claude/settings.json", '{"verbose": true}');
  t.after(() => rmSync(settings));
  model.expect({ text: "Only this" });
  assert.equal(await flows.output(claude("Hello")), "Only this");
});

test("an answer that goes on past max_tokens arrives whole", async () => {
  model.expect({ text: "The first half, ", stop: "max_tokens" }, { text: "and the second." });
  assert.equal(await flows.output(claude("Write a lot")), "The first half, and the second.");
});

test("the model is offered no tool, and one that it calls does not run", async () => {
  const made = join(workroot, "made-without-tools");
  const requests = model.expect({ shell: `touch ${made}` }, { text: "I could not." });
  assert.equal(await flows.output(claude("Make a file")), "I could not.");
  assert.deepEqual(requests[0].tools ?? [], []);
  assert.ok(!existsSync(made));
});

test("neither an @file in the prompt nor a CLAUDE.md reaches the model", async () => {
  const note = putFile(home, "note.txt", "private-words");
  putFile(home, ".claude/CLAUDE.md", "private-words");
  putFile(workroot, "CLAUDE.md", "private-words");
  const requests = model.expect({ text: "Done" });
  await flows.run(line(gives(`See @${note}`), claude("{{n1}}")));
  assertMentions(JSON.stringify(requests), note);
  assert.doesNotMatch(JSON.stringify(requests), /private-words/);
});

test("a prompt that starts with a slash goes to the model", async () => {
  const requests = model.expect({ text: "From the model" });
  assert.equal(await flows.output(claude("/cost")), "From the model");
  assertMentions(JSON.stringify(requests[0].messages), "/cost");
});

test("allow_tools lets the model write in the workroot, which the CLI refuses to root", async () => {
  model.expect({ shell: "touch made-with-tools" }, { text: "Made it." });
  const step = claude("Make a file", { allow_tools: true });
  const isRoot = process.getuid() === 0;
  if (isRoot) assertMentions((await flows.failed(step)).error, "n1", "root");
  else assert.equal(await flows.output(step), "Made it.");
  assert.equal(existsSync(join(workroot, "made-with-tools")), !isRoot);
});

test("an API error fails the step with the API's words", async () => {
  model.expect({ status: 400, error: "Your credit is used up" });
  assertMentions((await flows.failed(claude("Hello"))).error, "n1", "Your credit is used up");
});

test("an API that never answers ends at the timeout", async () => {
  model.expect({ hang: true });
  assertMentions((await flows.failed(claude("Hello", { timeout: 2 }))).error, "n1", /time/i);
});

test("a swarm makes a call for each angle and one to merge them", async () => {
  const requests = model.expect({ text: "One view" }, { text: "Another" }, { text: "Merged" });
  const run = await flows.run(node("swarm", { prompt: "Is it wise?", n: 2 }));
  assert.equal(run.output, "Merged");
  assertMentions(JSON.stringify(requests[2].messages), "One view", "Another");
  assert.equal(run.usage.inputTokens, 3 * INPUT_TOKENS);
});

test("doctor finds both CLIs", async () => {
  const { code, stdout, stderr } = await easel.cli(["doctor"], { env: { HOME: home } });
  assert.equal(code, 0, stdout + stderr);
  assertMentions(stdout + stderr, /claude.*\d+\.\d+\.\d+/i, /codex.*\d+\.\d+\.\d+/i);
});
