import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { startFakeAgents } from "../support/fake-agents.js";
import { putFile } from "../support/flows.js";
import { runEasel, startEasel, temporaryFolder } from "../support/index.js";
import { writeProgram } from "../support/program.js";
import { assertHides } from "../support/project-values.js";
import { startTelegram } from "../support/telegram-mock.js";

const agents = await startFakeAgents();
const home = temporaryFolder();
mkdirSync(join(home, "work"));

/** Checks the exit code, and returns all that was printed. PATH holds only the fake programs. */
async function doctor(data, expectedCode, env = {}) {
  const options = { env: { HOME: home, PATH: agents.folder, ...env } };
  const { code, stdout, stderr } = await runEasel(["doctor", "--data", data], options);
  assert.equal(code, expectedCode, stdout + stderr);
  return stdout + stderr;
}

function dataWith(toml) {
  const data = temporaryFolder();
  putFile(data, "easel.toml", toml);
  return data;
}

test("a good setup passes, with no model call and no message", async () => {
  const telegram = await startTelegram();
  const calls = agents.expect("An answer");
  const data = dataWith(telegram.toml);
  const report = await doctor(data, 0);
  assertMentions(report, data, "easel.toml", /claude.*2\.1\.358/i, /codex.*0\.177\.3/i, "mock_bot");
  assertHides(report, telegram.token);
  assert.deepEqual([calls, telegram.messages], [[], []]);
});

test("missing CLIs and no bot are notes that say what to do", async () => {
  const report = await doctor(temporaryFolder(), 0, { PATH: temporaryFolder() });
  assertMentions(report, "@anthropic-ai/claude-code", "@openai/codex", /telegram/i, /token/);
});

test("a CLI that does not start is reported in its own words", async () => {
  const broken = writeProgram(temporaryFolder(), "claude", "echo libfoo is missing >&2; exit 127");
  const data = dataWith(`[agents]\nclaude = "${broken}"\n`);
  const options = { env: { HOME: home, PATH: agents.folder } };
  const { stdout, stderr } = await runEasel(["doctor", "--data", data], options);
  assertMentions(stdout + stderr, "libfoo is missing", /codex.*0\.177\.3/i);
});

for (const [name, toml, ...parts] of [
  ["that does not parse", "[agents\n", "easel.toml", /line 1|:1\b/],
  ["with an unknown key", '[agents]\nclaud = "x"\n', "agents.claud"],
  ["with a bad address range", '[fetch]\nallow = ["127.0.0.1/99"]\n', "127.0.0.1/99"],
  [
    "with an action that has no command",
    '[actions.rebuild]\nlabel = "Rebuild"\n',
    "rebuild",
    "command",
  ],
]) {
  test(`a config ${name} fails`, async () => {
    assertMentions(await doctor(dataWith(toml), 1), ...parts);
  });
}

for (const [name, env, ...parts] of [
  [
    "a token that Telegram refuses",
    { EASEL_TELEGRAM_TOKEN: "1234:revoked-token" },
    /token/,
    "BotFather",
  ],
  ["a chat that the bot cannot see", { EASEL_TELEGRAM_CHAT_ID: "42" }, "chat_id"],
]) {
  test(`${name} fails, with the fix`, async () => {
    const telegram = await startTelegram();
    const report = await doctor(dataWith(telegram.toml), 1, env);
    assertMentions(report, ...parts);
    assertHides(report, telegram.token, "1234:revoked-token");
  });
}

test("a webhook, which keeps presses from arriving, fails and is left in place", async () => {
  const telegram = await startTelegram();
  telegram.webhookUrl = "set by another program";
  assertMentions(await doctor(dataWith(telegram.toml), 1), /webhook/i);
  assert.equal(telegram.webhookUrl, "set by another program");
});

test("a data folder that is a file fails", async () => {
  const file = putFile(temporaryFolder(), "data", "");
  assertMentions(await doctor(file, 1), file);
});

test("doctor passes beside a running server, and does not cut off its poll", async (t) => {
  const telegram = await startTelegram();
  const easel = await startEasel({ toml: telegram.toml });
  t.after(() => easel.stop());
  await doctor(easel.data, 0);
  assert.equal(telegram.collisions, 0);
  assert.equal((await easel.call("whoami")).role, "admin");
});

for (const [name, damage, file] of [
  [
    "a store that is no database",
    (data) => putFile(data, "easel.db", "junk ".repeat(2000)),
    "easel.db",
  ],
  ["a store without its key", (data) => rmSync(join(data, "secret.key")), "secret.key"],
]) {
  test(`${name} fails`, async () => {
    const easel = await startEasel({ alone: true });
    await easel.stop();
    damage(easel.data);
    assertMentions(await doctor(easel.data, 1), file);
  });
}
