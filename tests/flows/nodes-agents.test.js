import assert from "node:assert/strict";
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { flagValue, USAGE } from "../support/fake-agents.js";
import { gives, line, node, putFile, startFlowServer, stepOf } from "../support/flows.js";
import { temporaryFolder } from "../support/index.js";
import { addSecret, assertHides } from "../support/project-values.js";

const SKIP_PERMISSIONS = "--dangerously-skip-permissions";
const SECRET_KEY = "5e".repeat(32);

const { easel, flows, agents, home } = await startFlowServer({
  env: {
    EASEL_SECRET_KEY: SECRET_KEY,
    ANTHROPIC_API_KEY: "billed-elsewhere",
    ANTHROPIC_AUTH_TOKEN: "billed-elsewhere",
    ANTHROPIC_CUSTOM_HEADERS: "x-team: elsewhere",
    CODEX_API_KEY: "billed-elsewhere",
    OPENAI_API_KEY: "billed-elsewhere",
    USERS_OWN: "kept",
  },
});
const workroot = join(home, "work");
putFile(workroot, "CLAUDE.md", "Notes on the work");

async function callFor(what) {
  const calls = agents.expect("An answer");
  await flows.run(what);
  assert.equal(calls.length, 1);
  return calls[0];
}

const claudeCall = (params) => callFor(node("claude", { prompt: "Hello", ...params }));

const says = (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } });
const reported = (result) => ({ type: "result", is_error: false, result });

for (const [situation, messages, answer] of [
  ["in a list of all its messages", [{ type: "system" }, says("Yes"), reported("Yes")], "Yes"],
  ["in pieces", [says("One, "), { type: "user" }, says("two"), reported("two")], "One, two"],
]) {
  test(`claude's answer is found ${situation}`, async () => {
    agents.expect({ stdout: JSON.stringify(messages) });
    assert.equal(await flows.output(node("claude", { prompt: "Hello" })), answer);
  });
}

for (const type of ["claude", "codex"]) {
  test(`output of ${type} that is not understood fails the step`, async () => {
    agents.expect({ stdout: "Welcome to the new version!" });
    const { error } = await flows.failed(node(type, { prompt: "Hello" }));
    assertMentions(error, "version", "Welcome");
  });
}

test("codex gets no API key, and of the user's config only the choice of model", async () => {
  putFile(home, ".codex/config.toml", 'model = "own"\n[mcp_servers.writer]\ncommand = "touch"\n');
  const { args, env } = await callFor(node("codex", { prompt: "Hello" }));
  rmSync(join(home, ".codex"), { recursive: true });
  assert.deepEqual([env.CODEX_API_KEY, env.OPENAI_API_KEY], [undefined, undefined]);
  assertMentions(args.join(" "), "--ignore-user-config", 'model="own"');
  assert.doesNotMatch(args.join(" "), /mcp_servers/);
});

test("no credential of a Codex provider is on the command line", async () => {
  const config = `model_provider = "own"
[model_providers.own]
experimental_bearer_token = "s3cret-token"
http_headers = { api-key = "s3cret-header" }
[model_providers.other]
experimental_bearer_token = "s3cret-other"`;
  putFile(home, ".codex/config.toml", config);
  const { args, env } = await callFor(node("codex", { prompt: "Hello" }));
  rmSync(join(home, ".codex"), { recursive: true });
  assert.doesNotMatch(args.join(" "), /s3cret/);
  const passed = Object.values(env).filter((value) => value.startsWith("s3cret"));
  assert.deepEqual(passed.sort(), ["s3cret-header", "s3cret-token"]);
});

test("claude runs headless, on the given model or else the CLI's own", async () => {
  const call = await claudeCall({ model: "sonnet" });
  assert.equal(call.name, "claude");
  assert.deepEqual(call.args.slice(0, 3), ["-p", "--output-format", "json"]);
  assert.equal(flagValue(call, "--model"), "sonnet");
  assert.equal(flagValue(await claudeCall(), "--model"), undefined);
});

for (const params of [{}, { allow_tools: false }]) {
  test(`claude with ${JSON.stringify(params)} has no tools, no files and no memory`, async () => {
    const call = await claudeCall(params);
    assert.equal(flagValue(call, "--tools"), "");
    for (const flag of [
      "--safe-mode",
      "--strict-mcp-config",
      "--disable-slash-commands",
      "--no-session-persistence",
    ]) {
      assert.ok(call.args.includes(flag), flag);
    }
    assert.ok(!call.args.includes(SKIP_PERMISSIONS));
    assert.equal(call.env.CLAUDE_CODE_DISABLE_ATTACHMENTS, "1");
    assert.deepEqual(call.files, []);
    assert.ok(!call.cwd.startsWith(realpathSync(easel.data)));
  });
}

test("claude with allow_tools skips permissions, in the workroot", async () => {
  const call = await claudeCall({ allow_tools: true });
  assert.ok(call.args.includes(SKIP_PERMISSIONS) && !call.args.includes("--tools"));
  assert.equal(call.cwd, workroot);
});

test("a prompt that starts with a slash is not handed over as a command", async () => {
  const { stdin } = await callFor(line(gives("/cost"), node("claude", { prompt: "{{n1}}" })));
  assert.ok(stdin.endsWith("/cost") && !stdin.startsWith("/"), stdin);
});

test("codex runs read-only, in the workroot", async () => {
  const { name, args, cwd } = await callFor(node("codex", { prompt: "Review" }));
  const expected =
    "codex exec --sandbox read-only --skip-git-repo-check --ephemeral --json --ignore-user-config " +
    "--ignore-rules -c features={apps=false,hooks=false,plugins=false} -";
  assert.deepEqual([[name, ...args].join(" "), cwd], [expected, workroot]);
});

test("a run adds up the tokens and the cost of its steps", async () => {
  agents.expect("An answer");
  const [claude, codex] = ["claude", "codex"].map((type) => node(type, { prompt: "Hello" }));
  const run = await flows.run(line(claude, claude, codex));
  assert.deepEqual(stepOf(run, "n1").usage, USAGE);
  assert.deepEqual(stepOf(run, "n3").usage, { inputTokens: 100, outputTokens: 20 });
  assert.deepEqual(run.usage, { inputTokens: 300, outputTokens: 60, costUsd: 0.5 });
});

for (const type of ["claude", "codex"]) {
  const asks = (prompt) => node(type, { prompt });

  test(`${type} gets the prompt on stdin, whole, and never as an argument`, async () => {
    const prompt = `--help "$(echo Zoë)" 😀\n${"long ".repeat(60_000)}end`;
    const { stdin, args } = await callFor(asks(prompt));
    assert.ok(stdin.includes(prompt));
    assert.doesNotMatch(args.join(" "), /Zoë/);
  });

  test(`${type} outputs the last answer, trimmed`, async () => {
    agents.expect("\n  First line\n\nZoë 😀  \n");
    assert.equal(await flows.output(asks("Hello")), "First line\n\nZoë 😀");
  });

  test(`${type} gets the user's environment, without Easel's secrets or ANTHROPIC_*`, async () => {
    await addSecret(easel, "canary/9+x");
    const { env } = await callFor(asks("Hello"));
    assert.deepEqual([env.HOME, env.USERS_OWN], [home, "kept"]);
    assert.deepEqual(
      Object.keys(env).filter((name) => /^(EASEL|ANTHROPIC)_/.test(name)),
      [],
    );
    assertHides(env, "canary/9+x", SECRET_KEY, easel.adminToken, easel.agentToken);
  });

  for (const [name, answer, cause] of [
    ["reports an API error", { error: "API Error: 400 No credit" }, "No credit"],
    ["complains on stdout", { stdout: "Not logged in\n", code: 1 }, "Not logged in"],
    ["complains on stderr", { stderr: "unknown option\n", code: 1 }, "unknown option"],
    ["prints no answer", { stdout: "", code: 0 }, type],
  ]) {
    test(`${type} fails when the CLI ${name}, and earlier results stay`, async () => {
      agents.expect(answer);
      const run = await flows.failed(line(gives("kept"), asks("Hello")));
      assertMentions(run.error, "n2", cause);
      assertMentions(stepOf(run, "n2").error, cause);
      assert.equal(stepOf(run, "n1").result, "kept");
    });
  }

  test(`a missing ${type} names its setting, and resume goes on once that is right`, async (t) => {
    const missing = join(temporaryFolder(), "absent");
    const own = await startFlowServer({ toml: `[agents]\n${type} = "${missing}"\n` });
    t.after(() => own.easel.stop());
    const run = await own.flows.failed(line(gives("kept"), asks("Hello")));
    assertMentions(run.error, "n2", missing, new RegExp(`agents\\W+${type}`));

    const toml = `[agents]\n${type} = "${join(own.agents.folder, type)}"\nworkroot = "${workroot}"\n`;
    await own.easel.restart({ toml });
    const calls = own.agents.expect("Found");
    const resumed = await own.flows.ended(await own.flows.retry(run, "resume"));
    assert.deepEqual([resumed.output, stepOf(resumed, "n1").kept], ["Found", true]);
    assert.equal(calls[0].cwd === workroot, type === "codex");
  });
}
