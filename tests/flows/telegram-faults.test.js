// Telegram's answers that are neither a receipt nor a plain refusal.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { assertMentions } from "../support/canvas-ops.js";
import { fakeClock } from "../support/fake-clock.js";
import { node, startFlowServer, stepOf } from "../support/flows.js";
import { eventually } from "../support/index.js";
import { gatewayError, GROUP, OWNER, startTelegram, tooMany } from "../support/telegram-mock.js";

const FORMER_GROUP = -4_001;
const tg = node("tg", { text: "Hello" });

async function startOwn(t, chatId, options) {
  const telegram = await startTelegram(chatId);
  const toml = `${telegram.toml}allowed_users = [${OWNER}]\n`;
  const server = await startFlowServer({ toml, ...options });
  t.after(() => server.easel.stop());
  return { telegram, ...server };
}

test("a message follows a group that became a supergroup, and doctor names the new id", async (t) => {
  const { telegram, easel, flows } = await startOwn(t, FORMER_GROUP);
  telegram.upgrade(GROUP);
  assert.equal(await flows.output(tg), "sent");
  assert.equal(telegram.messages.at(-1).chat.id, GROUP);

  const { code, stdout, stderr } = await easel.cli(["doctor"]);
  assert.equal(code, 1);
  assertMentions(stdout + stderr, "chat_id", String(GROUP));
});

for (const status of [502, 504]) {
  test(`after a ${status} the message may have arrived, so a resume does not repeat it`, async (t) => {
    const { telegram, flows } = await startOwn(t);
    telegram.failNext("sendMessage", gatewayError(status));
    const run = await flows.run(tg);
    assertMentions(stepOf(run, "n1").warnings.join("\n"), "may have arrived");
    await flows.ended(await flows.retry(run, "resume"));
    assert.equal(telegram.callsOf("sendMessage").length, 1);
  });
}

test("a pause of ten minutes is waited out", async (t) => {
  const clock = fakeClock({ isMonotonicToo: true });
  const { telegram, flows } = await startOwn(t, OWNER, { env: clock.env, alone: true });
  telegram.failNext("sendMessage", tooMany(600));
  const started = await flows.start(tg);
  await eventually(() => telegram.callsOf("sendMessage").length === 1);
  await sleep(300);
  assert.equal((await flows.get(started)).status, "running");
  assert.equal(telegram.callsOf("sendMessage").length, 1);

  clock.jump(601);
  assert.equal((await flows.ended(started)).output, "sent");
});
