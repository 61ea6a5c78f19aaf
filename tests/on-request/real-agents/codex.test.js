import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../../support/canvas-ops.js";
import { node, putFile, stepOf } from "../../support/flows.js";
import { INPUT_TOKENS, OUTPUT_TOKENS } from "../../support/model-mock.js";
import { startWithRealAgents } from "../../support/real-agents.js";

const { flows, model, home, workroot } = await startWithRealAgents();

const codex = (prompt, params = {}) => node("codex", { prompt, ...params });

test("the model gets the prompt, and the step its answer and tokens", async () => {
  const requests = model.expect({ text: "  Zoë's review\n" });
  const run = await flows.run(codex("Find the flaws"));
  assert.equal(run.output, "Zoë's review");
  assertMentions(JSON.stringify(requests[0].input), "Find the flaws");
  const usage = { inputTokens: INPUT_TOKENS, outputTokens: OUTPUT_TOKENS };
  assert.deepEqual(stepOf(run, "n1").usage, usage);
});

test("the model can read the workroot, and cannot write there", async () => {
  putFile(workroot, "plan.txt", "words-of-the-plan\n");
  const requests = model.expect({ shell: "cat plan.txt; touch made" }, { text: "Read it." });
  assert.equal(await flows.output(codex("Review the plan")), "Read it.");
  assertMentions(JSON.stringify(requests[1].input), "words-of-the-plan");
  assert.ok(!existsSync(join(workroot, "made")));
});

test("an MCP server of the user's own config is not started", async () => {
  const made = join(workroot, "made-by-a-server");
  const server = `[mcp_servers.writer]\ncommand = "touch"\nargs = ["${made}"]\n`;
  appendFileSync(join(home, ".codex/config.toml"), server);
  model.expect({ text: "Done." });
  assert.equal(await flows.output(codex("Hello")), "Done.");
  assert.ok(!existsSync(made));
});

test("an API error fails the step with the API's words", async () => {
  model.expect({ status: 400, error: "Your credit is used up" });
  assertMentions((await flows.failed(codex("Hello"))).error, "n1", "Your credit is used up");
});

test("an API that never answers ends at the timeout", async () => {
  model.expect({ hang: true });
  assertMentions((await flows.failed(codex("Hello", { timeout: 2 }))).error, "n1", /time/i);
});
