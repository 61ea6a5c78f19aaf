import assert from "node:assert/strict";
import { test } from "node:test";

import { gate, startFlowServer } from "../support/flows.js";
import { eventually } from "../support/index.js";
import { assertHides } from "../support/project-values.js";
import { blocked, conflict, startTelegram, tooMany } from "../support/telegram-mock.js";

const QUESTION = "Shall it go out?";
// The server's timers and the mock's clock round differently.
const CLOCK_SLACK_MS = 50;

async function startBot(t, options = {}) {
  const telegram = await startTelegram();
  const server = await startFlowServer({ toml: telegram.toml, ...options });
  t.after(() => server.easel.stop());
  return { telegram, ...server };
}

const warningsIn = ({ log }) =>
  log.split("\n").filter((line) => / (warning|error) .*telegram/i.test(line));

test("a press that arrives before sendMessage is answered counts", async (t) => {
  const { telegram, flows } = await startBot(t);
  telegram.beforeSent = (card) => {
    const { update_id } = telegram.press(card, "Approve");
    // The next poll shows that the press has been delivered.
    return eventually(() => telegram.callsOf("getUpdates").at(-1).params.offset > update_id);
  };
  assert.equal(await flows.output(gate(QUESTION)), "approved");
  await telegram.settled(await eventually(() => telegram.messages[0] ?? false));
});

test("three 409s and a 429 bring a back-off and one warning, and lose no press", async (t) => {
  const { telegram, easel, flows } = await startBot(t, { workers: 2 });
  const { run } = await flows.atGate(gate(QUESTION));
  const card = await telegram.card(QUESTION);

  telegram.failNext("getUpdates", conflict(), conflict(), conflict(), tooMany(1));
  await eventually(() => telegram.calls.some(({ error }) => error));
  await telegram.handled(telegram.press(card, "Approve"));
  await flows.ended(run);

  const polls = telegram.callsOf("getUpdates");
  const pauses = polls.flatMap(({ error, at }, index) => (error ? [polls[index + 1].at - at] : []));
  // The pause doubles with each 409, and the 429 names its own.
  const leastPauses = [500, 1000, 2000, 1000];
  assert.equal(pauses.length, leastPauses.length);
  for (const [index, least] of leastPauses.entries()) {
    assert.ok(pauses[index] >= least - CLOCK_SLACK_MS, `Paused for ${pauses}`);
  }
  assert.equal(telegram.collisions, 0);
  assert.equal(warningsIn(easel).length, 1, easel.log);
  assert.match(warningsIn(easel)[0], /409|conflict|another/i);
  assertHides(easel.log, telegram.token);
});

test("polls are long ones", async (t) => {
  const { telegram } = await startBot(t);
  const isLong = ({ params }) => params.timeout >= 10;
  await eventually(() => telegram.callsOf("getUpdates").some(isLong));
});

test("a card that meets a 429 is sent later, once", async (t) => {
  const { telegram, flows } = await startBot(t);
  telegram.failNext("sendMessage", tooMany(1));
  const { run } = await flows.atGate(gate(QUESTION));
  telegram.press(await telegram.card(QUESTION), "Approve");
  await flows.ended(run);

  const [refused, sent, ...more] = telegram.callsOf("sendMessage");
  assert.ok(sent.at - refused.at >= 950);
  assert.deepEqual(more, []);
});

test("a gate whose card cannot be delivered is logged, and can be answered elsewhere", async (t) => {
  const { telegram, easel, flows } = await startBot(t);
  telegram.failNext("sendMessage", ...Array.from({ length: 50 }, blocked));
  const { run, approval } = await flows.atGate(gate(QUESTION));
  await eventually(() => warningsIn(easel).some((line) => line.includes("blocked")));
  await flows.decide(approval);
  await flows.ended(run);
});

test("a wrong token is logged without being shown, and gates still work", async (t) => {
  const token = "1234:a-token-that-was-revoked";
  const { easel, flows } = await startBot(t, { env: { EASEL_TELEGRAM_TOKEN: token } });
  const { run, approval } = await flows.atGate(gate(QUESTION));
  await eventually(() => warningsIn(easel).some((line) => /401|unauthorized|token/i.test(line)));
  await flows.decide(approval);
  await flows.ended(run);
  assertHides(easel.log, token);
});

test("a webhook is named in the log, and presses count once it is gone", async (t) => {
  const { telegram, easel, flows } = await startBot(t);
  telegram.webhookUrl = "set by another program";
  await easel.restart();
  const { run } = await flows.atGate(gate(QUESTION));
  await eventually(() => /webhook/i.test(easel.log));

  telegram.webhookUrl = "";
  telegram.press(await telegram.card(QUESTION), "Approve");
  await flows.ended(run);
});

test("answers given while the server is down count, and no card is sent again", async (t) => {
  const { telegram, easel, flows } = await startBot(t);
  const pressed = await flows.atGate(gate(QUESTION));
  const replied = await flows.atGate(gate("A draft", { editable: true }));
  const cards = [await telegram.card(QUESTION), await telegram.card("A draft")];
  // Cards go out in turn, so by this one's update the server has stored the ids of the others.
  const last = await flows.atGate(gate("The last"));
  const lastCard = await telegram.card("The last");
  await flows.decide(last.approval);
  await telegram.settled(lastCard);

  await easel.kill();
  telegram.press(cards[0], "Approve");
  telegram.say("A better draft", { to: cards[1] });
  await easel.restart();
  assert.equal((await flows.ended(pressed.run)).output, "approved");
  assert.equal((await flows.ended(replied.run)).output, "A better draft");
  await Promise.all(cards.map((card) => telegram.settled(card)));
  assert.equal(telegram.messages.filter(({ text }) => text.includes(QUESTION)).length, 1);
});

test("a press is on disk by the time that Telegram may forget it", async (t) => {
  const { telegram, easel, flows } = await startBot(t);
  const { run } = await flows.atGate(gate(QUESTION));
  await telegram.handled(telegram.press(await telegram.card(QUESTION), "Approve"));
  await easel.kill();
  await easel.restart();
  await flows.ended(run);
});

test("a card that was not out at a crash is sent after it", async (t) => {
  const { telegram, easel, flows } = await startBot(t);
  telegram.failNext("sendMessage", tooMany(3));
  const { run } = await flows.atGate(gate(QUESTION));
  await eventually(() => telegram.callsOf("sendMessage").length > 0);
  await easel.kill();
  await easel.restart();
  telegram.press(await telegram.card(QUESTION), "Approve");
  await flows.ended(run);
});
