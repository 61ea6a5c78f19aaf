import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import {
  code,
  gate,
  gives,
  graphOf,
  keysRun,
  line,
  node,
  startFlowServer,
  stepOf,
  textOf,
  WITNESS,
} from "../support/flows.js";
import { editCanvas, publish } from "../support/index.js";
import { addSecret, assertHides } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const { easel, flows } = await startFlowServer();
const { name: adminName } = await easel.call("whoami");

const guarded = (params) => line(gives("a draft"), gate("Send {{n1}}?", params), WITNESS);
const forked = (params) =>
  graphOf([gate("Send?", params), gives("sent"), gives("kept back")], "n1 > n2", "n1.denied > n3");
const recordOf = async (run, token) => (await flows.approvalsOf(run, "all", token))[0];
const refusedDecision = ({ id }, args = {}, token = undefined) =>
  easel.refused("decide_approval", { approvalId: id, decision: "approve", ...args }, token);

test("a gate waits undecided, without Telegram, and outputs approved", async () => {
  const { run, approval } = await flows.atGate(guarded());
  assert.deepEqual([approval.kind, approval.status], ["gate", "pending"]);
  assertMentions(approval.message, "Send a draft?");
  assert.deepEqual([keysRun(run), stepOf(run, "n2").status], [["n1", "n2"], "waiting"]);

  assert.equal((await flows.decide(approval)).status, "approved");
  assert.deepEqual((await flows.ended(run)).output, { input: "approved" });
});

test("a gate needs no message", async () => {
  const { run, approval } = await flows.atGate(node("gate"));
  await flows.decide(approval);
  assert.equal((await flows.ended(run)).output, "approved");
});

for (const [timeout, seconds] of [
  [undefined, 7200],
  [3600, 3600],
]) {
  test(`with timeout ${timeout ?? "unset"}, the deadline is ${seconds} seconds off`, async () => {
    const before = Date.now();
    const { approval } = await flows.atGate(guarded({ timeout }));
    const asked = Date.parse(approval.deadline) - seconds * 1000;
    assert.ok(before - 1000 <= asked && asked <= Date.now() + 1000, approval.deadline);
  });
}

test("a rejection ends the run as denied, with nothing more started", async () => {
  const { run, approval } = await flows.atGate(
    graphOf([gate("Send?"), gives(2), gives(3)], "n1 > n2"),
  );
  assert.equal((await flows.decide(approval, "reject")).status, "rejected");
  assert.deepEqual(keysRun(await flows.ended(run, "denied")), ["n1"]);
});

test("a timeout denies, and a late approval is refused", async () => {
  const run = await flows.ended(await flows.start(guarded({ timeout: 1 })), "denied");
  assert.deepEqual(keysRun(run), ["n1", "n2"]);
  const approval = await recordOf(run);
  assert.equal(approval.status, "expired");
  assertRefusal(await refusedDecision(approval), "already_decided");
});

for (const [decision, output, skipped] of [
  ["approve", "sent", "n3"],
  ["reject", "kept back", "n2"],
]) {
  test(`with denied wired, ${decision} takes its own branch and the run succeeds`, async () => {
    const { run, approval } = await flows.atGate(forked());
    await flows.decide(approval, decision);
    const ended = await flows.ended(run);
    assert.deepEqual([ended.output, stepOf(ended, skipped).status], [output, "skipped"]);
  });
}

test("with denied wired, a timeout takes that branch", async () => {
  assert.equal(await flows.output(forked({ timeout: 1 })), "kept back");
});

test("the first answer wins, and the record has who, how, when and the text shown", async () => {
  const { run, approval } = await flows.atGate(guarded());
  const before = Date.now();
  await flows.decide(approval, "reject", { comment: "Not today" });
  assertRefusal(await refusedDecision(approval), "already_decided", adminName);
  await flows.ended(run, "denied");

  const { status, decidedBy, via, decidedAt, message, comment } = await recordOf(run);
  assert.deepEqual([status, decidedBy, via, comment], ["rejected", adminName, "api", "Not today"]);
  assert.ok(before <= Date.parse(decidedAt) && Date.parse(decidedAt) <= Date.now());
  assert.equal(message, approval.message);
});

test("the approver sees the whole of a long message", async () => {
  const { approval } = await flows.atGate(gate(textOf(20_000)));
  assertMentions(approval.message, textOf(20_000));
});

for (const [name, text, output] of [
  ["the message, if that is left alone", undefined, "Send a draft?"],
  ["the approver's text, which stays text", "js: {{n1}} Zoë\nline two", "js: {{n1}} Zoë\nline two"],
]) {
  test(`an editable gate outputs ${name}`, async () => {
    const { run, approval } = await flows.atGate(guarded({ editable: true }));
    await flows.decide(approval, "approve", { text });
    assert.deepEqual((await flows.ended(run)).output, { input: output });
    const record = await recordOf(run);
    assert.deepEqual([record.message, record.text], [approval.message, text]);
  });
}

test("text for a gate that is not editable is refused, and decides nothing", async () => {
  const { run, approval } = await flows.atGate(guarded());
  assertInvalid(await refusedDecision(approval, { text: "Other words" }), "text", "editable");
  assert.equal((await recordOf(run)).status, "pending");
});

test("a creator cannot answer a gate, not with --host and not in its own run", async () => {
  const { token } = await easel.call("create_token", {
    name: "trusted",
    role: "creator",
    host: true,
  });
  const { run, approval } = await flows.atGate(guarded(), { token });
  assertRefusal(await refusedDecision(approval, {}, token), "forbidden");
  assertMentions((await recordOf(run, token)).message, "Send a draft?");
  assert.equal((await recordOf(run)).status, "pending");
});

test("below admin, a production gate's message is hidden", async () => {
  const flow = await flows.save(line(code("return input;"), gate("Pay {{n1}}?")));
  await publish(easel, flow);
  const { run, approval } = await flows.atGate(flow, { env: "production", input: "Zoë's wage" });
  assertMentions(approval.message, "Pay Zoë's wage?");
  const seen = await recordOf(run, easel.agentToken);
  assert.equal(seen.status, "pending");
  assertHides(seen, "Zoë's wage");
});

test("a secret in a message is masked", async () => {
  const { keyName } = await addSecret(easel, "canary/9+x");
  const { approval } = await flows.atGate(gate(`js: return "Use " + getConfig("${keyName}")`));
  assertMentions(approval.message, "Use ");
  assertHides(approval, "canary/9+x");
});

test("cancelling a run takes its question away", async () => {
  const { run, approval } = await flows.atGate(guarded());
  await flows.cancel(run);
  await flows.ended(run, "cancelled");
  assert.deepEqual(await flows.approvalsOf(run), []);
  assertRefusal(await refusedDecision(approval), "already_decided");
});

for (const [name, changed, isAskedAgain] of [
  ["after", "n3", false],
  ["before", "n1", true],
]) {
  test(`resume after a change ${name} a gate ${isAskedAgain ? "asks again" : "keeps its answer"}`, async () => {
    const flow = await flows.save(
      line(gives("old"), gate("Send {{n1}}?"), code("throw new Error('no');")),
    );
    const { run, approval } = await flows.atGate(flow);
    await flows.decide(approval);
    await flows.ended(run, "failed");

    await editCanvas(easel, flow, [
      update("n3", gives("mended").params),
      update(changed, gives("new").params),
    ]);
    const resumed = await flows.retry(run, "resume");
    if (isAskedAgain) {
      const again = await flows.question(resumed);
      assertMentions(again.message, "Send new?");
      await flows.decide(again);
    }
    assert.equal(Boolean(stepOf(await flows.ended(resumed), "n2").kept), !isAskedAgain);
  });
}

test("a gate keeps its question and its deadline across a crash", async () => {
  const { run, approval } = await flows.atGate(guarded());
  await easel.kill();
  await easel.restart();
  assert.deepEqual(await flows.approvalsOf(run), [approval]);
  await flows.decide(approval);
  await easel.kill();
  await easel.restart();
  assert.deepEqual((await flows.ended(run)).output, { input: "approved" });
});
