import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { gate, line, startFlowServer, textOf, WITNESS } from "../support/flows.js";
import { createScriptRoute, publish } from "../support/index.js";
import { addSecret, ask, assertHides } from "../support/project-values.js";
import { commit, rewrite, served } from "../support/releases.js";
import { buttonsOf, GROUP, OWNER, startTelegram, STRANGER } from "../support/telegram-mock.js";

const telegram = await startTelegram();
const { easel, flows } = await startFlowServer({ toml: telegram.toml });

let asked = 0;

/** Starts a run, and returns `{run, approval, card}` once its gate has reached the chat. */
async function atCard(params = {}, options = {}) {
  const message = `Question ${++asked}?`;
  const waiting = await flows.atGate(line(gate(message, params), WITNESS), options);
  return { ...waiting, message, card: await telegram.card(message) };
}

const recordOf = async (run) => (await flows.approvalsOf(run, "all"))[0];

async function assertIgnored(run, update) {
  await telegram.handled(update);
  assert.equal((await recordOf(run)).status, "pending");
}

test("a card opens with the server's line, and has Approve and Reject", async () => {
  const { name: agentName } = await easel.call("whoami", {}, easel.agentToken);
  const { card, message } = await atCard({}, { name: "Morning digest", token: easel.agentToken });
  const [heading, ...rest] = card.text.split("\n");
  assertMentions(heading, /flow/i, "Morning digest", /development/i, agentName);
  assertMentions(rest.join("\n"), message);
  assert.deepEqual(
    buttonsOf(card).map(({ text }) => text),
    ["Approve", "Reject"],
  );
});

for (const [label, runStatus, status] of [
  ["Approve", "succeeded", "approved"],
  ["Reject", "denied", "rejected"],
]) {
  test(`${label} settles the gate, is recorded, and shows on the card`, async () => {
    const { run, card, message } = await atCard();
    await telegram.handled(telegram.press(card, label));
    await flows.ended(run, runStatus);
    const record = await recordOf(run);
    assert.deepEqual([record.status, record.via], [status, "telegram"]);
    assertMentions(record.decidedBy, String(OWNER));
    assertMentions((await telegram.settled(card)).text, message, new RegExp(status, "i"));
  });
}

test("an answer through the API updates the card, and a later press changes nothing", async () => {
  const { run, approval, card } = await atCard();
  await flows.decide(approval, "reject");
  assertMentions((await telegram.settled(card)).text, /rejected/i);

  await telegram.handled(telegram.press(card, "Approve"));
  assertMentions(telegram.callsOf("answerCallbackQuery").at(-1).params.text, /already/i);
  await flows.ended(run, "denied");
  assert.equal((await recordOf(run)).via, "api");
});

test("after a press, the API's answer and a second press are too late", async () => {
  const { run, approval, card } = await atCard();
  const presses = [telegram.press(card, "Approve"), telegram.press(card, "Reject")];
  await Promise.all(presses.map((press) => telegram.handled(press)));
  await assert.rejects(flows.decide(approval, "reject"), /already decided/);
  await flows.ended(run);
});

test("a timeout and a cancellation each take the buttons off the card", async () => {
  const expiring = await atCard({ timeout: 4 });
  const cancelled = await atCard();
  await flows.cancel(cancelled.run);
  assert.doesNotMatch((await telegram.settled(cancelled.card)).text, /approved/i);
  assertMentions((await telegram.settled(expiring.card)).text, /expired|time/i);
  await flows.ended(expiring.run, "denied");
});

test("a press answers its own gate and no other", async () => {
  const [one, other] = [await atCard(), await atCard()];
  await assertIgnored(one.run, telegram.press(other.card, "Approve"));
  await flows.ended(other.run);
});

// How a press differs from the owner's on the card itself.
const IGNORED_PRESSES = {
  "by a stranger": () => ({ from: STRANGER }),
  "by a user whose id matches in its low 32 bits": () => ({ from: OWNER % 2 ** 32 }),
  "in another chat": (card) => ({ message: { ...card, chat: { id: GROUP, type: "supergroup" } } }),
  "whose data is no button's": () => ({ data: "something else" }),
  "with no data": () => ({ data: undefined }),
};

for (const [name, changesFor] of Object.entries(IGNORED_PRESSES)) {
  test(`a press ${name} decides nothing, and the card still works`, async () => {
    const { run, card } = await atCard();
    await assertIgnored(run, telegram.press(card, "Approve", changesFor(card)));
    telegram.press(card, "Approve");
    await flows.ended(run);
  });
}

test("a reply to an editable gate's card approves the reply's text", async () => {
  const { run, card } = await atCard({ editable: true });
  await assertIgnored(run, telegram.say("A stranger's words", { to: card, from: STRANGER }));
  await assertIgnored(run, telegram.say("No reply to anything"));
  await assertIgnored(run, telegram.say(undefined, { to: card }));

  telegram.say("Better *words* 😀", { to: card });
  assert.deepEqual((await flows.ended(run)).output, { input: "Better *words* 😀" });
  const { via, text } = await recordOf(run);
  assert.deepEqual([via, text], ["telegram", "Better *words* 😀"]);
  await telegram.settled(card);
});

test("Approve on an editable gate outputs the message without the server's line", async () => {
  const { run, card, message } = await atCard({ editable: true });
  telegram.press(card, "Approve");
  assert.deepEqual((await flows.ended(run)).output, { input: message });
});

test("a reply to a gate that is not editable decides nothing", async () => {
  const { run, card } = await atCard();
  await assertIgnored(run, telegram.say("approve", { to: card }));
});

for (const [name, message] of [
  ["markup and 9,000 characters", `my_file *x [y <z>${textOf(9000)}`],
  ["as many characters as one message holds", "😀".repeat(4096)],
  ["a little less, which the card's first line may fill up", "😀".repeat(4010)],
]) {
  test(`a message of ${name} arrives whole, with the buttons on its last part`, async () => {
    const before = telegram.messages.length;
    const { run } = await flows.atGate(gate(`${message}¶`));
    const card = await telegram.card("¶");
    const parts = telegram.messages.slice(before);
    assertMentions(parts.map(({ text }) => text).join(""), `${message}¶`);
    assert.deepEqual(
      parts.filter((part) => buttonsOf(part).length > 0),
      [parts.at(-1)],
    );

    telegram.press(card, "Approve");
    await flows.ended(run);
    assertMentions((await telegram.settled(card)).text, "¶");
  });
}

test("a secret does not reach the chat", async () => {
  const { keyName } = await addSecret(easel, "canary/9+x");
  await flows.atGate(gate(`js: return "The key is " + getConfig("${keyName}")`));
  assertHides(await telegram.card("The key is"), "canary/9+x");
});

test("GET and HEAD on a card's links, and on the decision's own address, decide nothing", async () => {
  const { run, approval, card } = await atCard();
  const links = JSON.stringify([card, approval]).match(/https?:\/\/[^\s"\\]+/g) ?? [];
  assert.deepEqual(
    links.filter((link) => !link.startsWith(`${easel.adminUrl}/`)),
    [],
  );

  const paths = links.map((link) => link.slice(easel.adminUrl.length));
  paths.push(`/api/tools/decide_approval?approvalId=${approval.id}&decision=approve`);
  for (const path of paths) {
    for (const method of ["GET", "HEAD"]) {
      await easel.fetchAdmin(path, { method });
      await easel.fetchAdmin(path, { method, token: easel.adminToken });
    }
  }
  assert.equal((await recordOf(run)).status, "pending");
});

for (const [label, answer] of [
  ["Approve", "new"],
  ["Reject", "old"],
]) {
  test(`an agent's request to promote arrives as a card, and ${label} serves the ${answer}`, async () => {
    const route = await createScriptRoute(easel, "return 'old';");
    await publish(easel, route);
    await rewrite(easel, route, "return 'new';");
    const { versionId } = await commit(easel, route, "Say new");
    await ask(easel, "promote_version", { ...route.target, versionId });

    const card = await telegram.card(`GET ${route.path}`);
    assertMentions(card.text, "Say new");
    await telegram.handled(telegram.press(card, label));
    await telegram.settled(card);
    assert.equal(await served(easel, route), answer);
  });
}

test("Telegram refused none of the requests above, and the token was not logged", () => {
  assert.deepEqual(
    telegram.calls.filter(({ error }) => error),
    [],
  );
  assertHides(easel.log + easel.stdout, telegram.token);
});

test("in a group, only allowed_users decide", async (t) => {
  const group = await startTelegram(GROUP);
  const own = await startFlowServer({ toml: `${group.toml}allowed_users = [7, ${STRANGER}]\n` });
  t.after(() => own.easel.stop());
  const { run } = await own.flows.atGate(gate("All agreed?"));
  const card = await group.card("All agreed?");
  await group.handled(group.press(card, "Reject", { from: OWNER }));
  group.press(card, "Approve", { from: STRANGER });
  await own.flows.ended(run);
});
