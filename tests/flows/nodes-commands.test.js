// shell and action: commands that run as the server's user.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { gives, line, node, startFlowServer, stepOf } from "../support/flows.js";
import { createWorkflow, editCanvas, temporaryFolder } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";

const folder = temporaryFolder();
const marker = join(folder, "marker");
const LIKE_CODE = `"; touch ${marker}; echo "$(touch ${marker})' \`touch ${marker}\` Zoë`;

const { easel, flows, agents } = await startFlowServer({
  env: { EASEL_SECRET_KEY: "5e".repeat(32), USERS_OWN: "kept" },
  toml: `[actions.greet]
label = "Say hello"
command = ["printf", "%s|", "two words", "$HOME; *"]
[actions.complain]
label = "Complain"
command = ["sh", "-c", "echo the portal is down >&2; exit 7"]
[actions.absent]
label = "Not installed"
command = ["${folder}/absent"]
[actions.environment]
label = "Show the environment"
command = ["env"]
`,
});

const shell = (cmd, params = {}) => node("shell", { cmd, ...params });
const action = (action_id) => node("action", { action_id });

for (const [name, cmd, output] of [
  ["pipes and substitutions", "printf '%s' \"$(echo a b | tr ab AB)\"", "A B"],
  ["stdout alone", "echo noise >&2; printf answer", "answer"],
  ["stdout as it is", "echo ' a line'", " a line\n"],
  ["no output", "true", ""],
  ["a closed stdin", "cat; printf end", "end"],
  ["bytes that are no UTF-8", "printf 'a\\377b'", "a\uFFFDb"],
  ["much on stderr", "head -c 1000000 /dev/zero >&2; printf done", "done"],
]) {
  test(`shell runs in sh: ${name}`, async () => {
    assert.equal(await flows.output(shell(cmd)), output);
  });
}

test('shell with "pwsh" runs PowerShell without a profile', async () => {
  const calls = agents.expect({ stdout: "report.txt" });
  const cmd = "Get-ChildItem reports | Select -Last 5";
  assert.equal(await flows.output(shell(cmd, { shell: "pwsh" })), "report.txt");
  assert.deepEqual([calls[0].name, ...calls[0].args], ["pwsh", "-NoProfile", "-Command", cmd]);
});

test("a non-zero exit fails the step with its code and the end of stderr", async () => {
  const run = await flows.failed(shell("seq 100000 >&2; echo the disk is full >&2; exit 42"));
  assertMentions(run.error, "n1", /\b42\b/, "the disk is full");
  assert.ok(stepOf(run, "n1").error.length < 20_000);
});

test("a command that a signal ends fails the step", async () => {
  assertMentions((await flows.failed(shell("kill -KILL $$"))).error, "n1", /signal|kill/i);
});

test("a command that prints without end fails alone, on a limit", async () => {
  const started = await flows.start(shell("yes", { timeout: 3 }));
  assertMentions((await flows.ended(started, "failed")).error, "n1", /_max|time/i);
  assert.equal(await flows.output(shell("printf alive")), "alive");
});

for (const [name, cmd, params] of [
  ["stdin", "cat", { stdin: "{{n1}}" }],
  ["stdin from js:", "cat", { stdin: "js: return input" }],
  ["env", 'printf %s "$NOTE"', { env: { NOTE: "{{n1}}" } }],
]) {
  test(`data that goes in through ${name} stays text`, async () => {
    assert.equal(await flows.output(line(gives(LIKE_CODE), shell(cmd, params))), LIKE_CODE);
    assert.ok(!existsSync(marker));
  });
}

test("a long stdin reaches a command that reads it, and bothers none that does not", async () => {
  const stdin = "js: return 'x'.repeat(2_000_000)";
  assert.equal((await flows.output(shell("cat | wc -c", { stdin }))).trim(), "2000000");
  assert.equal(await flows.output(shell("printf done", { stdin })), "done");
});

for (const cmd of [
  `touch ${marker} {{n1}}`,
  `touch ${marker} {{ n1 }}`,
  `js: return "touch ${marker}"`,
]) {
  const form = cmd.replace(marker, "FILE");

  test(`the cmd ${form} is refused at save, with the safe ways named`, async () => {
    const refusal = await flows.refused(line(gives("a"), shell(cmd)));
    assertInvalid(refusal, { block: "n2", field: "cmd" }, "stdin", "env");
    const workflow = createWorkflow(easel, { blocks: [{ type: "shell", data: { cmd } }] });
    await assert.rejects(workflow, /answered 4.*cmd/);
  });

  test(`the cmd ${form} does not run, though it was stored unchecked`, async () => {
    const graph = line(gives(marker), shell(cmd));
    assertInvalid(await easel.refused("start_run", { graph }), { block: "n2", field: "cmd" });

    const flow = await flows.save(line(gives(marker), shell("printf good")));
    await editCanvas(easel, flow, [update("n2", { cmd })], { validate: false });
    const outcome = await flows.output(flow).catch((error) => error.message);
    assert.match(outcome, /^good$|n2.*cmd/);
    assert.ok(!existsSync(marker));
  });
}

for (const [name, step] of [
  ["shell", shell("env")],
  ["action", action("environment")],
]) {
  test(`${name} gets the server's environment without Easel's own`, async () => {
    const output = await flows.output(step, { clip: false });
    assert.match(output, /^USERS_OWN=kept$/m);
    assert.doesNotMatch(output, /^EASEL_/m);
  });
}

test("list_actions gives each action's id and label, and not its command", async () => {
  const actions = await easel.call("list_actions", {}, easel.agentToken);
  assert.equal(actions.length, 4);
  assert.deepEqual(
    actions.find(({ id }) => id === "greet"),
    { id: "greet", label: "Say hello" },
  );
});

test("an action runs its command with no shell between", async () => {
  assert.equal(await flows.output(action("greet")), "two words|$HOME; *|");
});

for (const [id, ...parts] of [
  ["complain", /\b7\b/, "the portal is down"],
  ["absent", `${folder}/absent`],
  ["gret", "gret", "greet"],
]) {
  test(`the action ${id} fails with its cause`, async () => {
    assertMentions(await flows.complaint(action(id)), "n1", ...parts);
  });
}
