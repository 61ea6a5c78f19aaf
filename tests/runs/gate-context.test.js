// A gate's context is shown beside its message, and is no part of the text that is edited.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { startEasel } from "../support/index.js";
import { crashServer, flowOf, gate, Runs, workflowOf } from "../support/runs.js";
import { startTelegram } from "../support/telegram-mock.js";

const telegram = await startTelegram();
const easel = await startEasel({ toml: telegram.toml });
const runs = new Runs(easel);

const aboutMail = (message) =>
  gate({ message, context: "js: return 'Ann wrote: ' + input", editable: true });
const start = async (chain) =>
  runs.start(await workflowOf(easel, chain), { input: "Where is it?" });

test("the context is shown apart, also after a crash, and the gate outputs the message alone", async () => {
  const run = await start([aboutMail("It ships today.")]);
  const asked = await runs.question(run);
  assert.deepEqual([asked.message, asked.context], ["It ships today.", "Ann wrote: Where is it?"]);
  await crashServer(easel);
  assert.deepEqual(await runs.approvals(run), [asked]);
  await runs.answer(run);
  assert.equal(await runs.output(run), "It ships today.");
});

test("an edit replaces the message, and takes in nothing of the context", async () => {
  const run = await start([aboutMail("It ships soon.")]);
  const { id: approvalId } = await runs.question(run);
  await easel.call("decide_approval", { approvalId, decision: "approve", text: "On Monday." });
  assert.equal(await runs.output(run), "On Monday.");
});

test("Telegram's card has both", async () => {
  const run = await start([aboutMail("It has shipped.")]);
  const card = await telegram.card("It has shipped.");
  assertMentions(card.text, "Ann wrote: Where is it?");
  await telegram.handled(telegram.press(card, "Approve"));
  assert.equal(await runs.output(run), "It has shipped.");
});

test("in a flow, the context is a template", async () => {
  const flow = await flowOf(easel, [returns("'the mail'"), gate({ context: "About {{n1}}" })]);
  assert.equal((await runs.question(await runs.start(flow))).context, "About the mail");
});

test("a gate without a context shows none", async () => {
  assert.equal((await runs.question(await start([gate()]))).context, undefined);
});

test("a context that is too long to show fails the run by its limit", async () => {
  const run = await start([gate({ context: "js: return 'x'.repeat(300_000)" })]);
  await runs.failure(run, "gate_1", "gate_message_bytes_max");
});
