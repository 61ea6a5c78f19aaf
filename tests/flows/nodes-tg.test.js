import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { first, gives, line, node, startFlowServer, stepOf, textOf } from "../support/flows.js";
import { createWorkflow } from "../support/index.js";
import { assertHides } from "../support/project-values.js";
import { blocked, buttonsOf, startTelegram, tooMany } from "../support/telegram-mock.js";

const telegram = await startTelegram();
const { easel, flows } = await startFlowServer({ toml: telegram.toml });

const tg = (text) => node("tg", { text });

/** Runs something that must output "sent", and returns the texts that the chat got. */
async function delivered(what, options) {
  const before = telegram.messages.length;
  assert.equal(await flows.output(what, options), "sent");
  return telegram.messages.slice(before).map(({ text }) => text);
}

test("tg sends its templated text as it is, with no markup and no buttons", async () => {
  const text = "my_file *x [y <z> & `Zoë` 📰";
  assert.deepEqual(await delivered(line(gives(text), tg("Digest:\n{{n1}}"))), [`Digest:\n${text}`]);
  assert.deepEqual(buttonsOf(telegram.messages.at(-1)), []);
});

test("tg cuts its text at 3800 characters", async () => {
  assert.deepEqual(await delivered(tg(textOf(9000))), [first(3800, textOf(9000))]);
});

test("with clip off, and in a workflow, a long text arrives whole in several parts", async () => {
  const text = textOf(9000);
  assert.equal((await delivered(tg(text), { clip: false })).join(""), text);
  const workflow = await createWorkflow(easel, { blocks: [{ type: "tg", data: { text } }] });
  assert.equal((await delivered(workflow)).join(""), text);
});

test("tg waits as long as a 429 asks, and then sends once", async () => {
  telegram.failNext("sendMessage", tooMany(1));
  assert.deepEqual(await delivered(tg("Patience")), ["Patience"]);
  const [refused, sent] = telegram.callsOf("sendMessage").slice(-2);
  assert.ok(sent.at - refused.at >= 950);
});

test("a refused message outputs failed, with the reason on the step, and the flow goes on", async () => {
  telegram.failNext("sendMessage", blocked());
  const run = await flows.run(line(tg("Hello"), gives("after")));
  assert.deepEqual([stepOf(run, "n1").result, run.output], ["failed", "after"]);
  assertMentions(stepOf(run, "n1").error, "blocked");
  assertHides([run, easel.log], telegram.token);
});

test("resume sends a message that Telegram had refused, and then never again", async () => {
  telegram.failNext("sendMessage", blocked());
  const before = telegram.messages.length;
  let run = await flows.run(tg("Second try"));
  for (let round = 0; round < 2; round++) run = await flows.ended(await flows.retry(run, "resume"));
  assert.deepEqual([run.output, telegram.messages.length - before], ["sent", 1]);
});

test("a text that comes out empty outputs failed", async () => {
  const run = await flows.run(line(gives(""), tg("{{n1}}")));
  assert.equal(run.output, "failed");
  assertMentions(stepOf(run, "n2").error, /empty/i);
});

test("without a bot, tg outputs failed and names the setting", async () => {
  await easel.restart({ toml: "" });
  const run = await flows.run(tg("Hello"));
  assert.equal(run.output, "failed");
  assertMentions(stepOf(run, "n1").error, /telegram/i, /token|easel\.toml/);
});
