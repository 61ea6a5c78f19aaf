import assert from "node:assert/strict";
import { test } from "node:test";

import { add, addScript, assertMentions } from "../support/canvas-ops.js";
import { startFlowServer } from "../support/flows.js";
import {
  createCustomBlock,
  createWorkflow,
  eventually,
  script,
  startMock,
} from "../support/index.js";

const { easel, flows } = await startFlowServer();

const workflowOf = (...ops) => createWorkflow(easel, { ops });
const addGate = (ref, from, message = "Go on?") => add(ref, "gate", { message }, from);
const addPost = (ref, url, from) => add(ref, "httprequest", { url, method: "POST" }, from);

test("each round of a loop waits for its own answer, and of 20 at once one counts", async () => {
  const mock = await startMock();
  const workflow = await workflowOf(
    add("loop", "forloop", { start: 0, end: 2 }, "entrypoint_1"),
    addGate("ask", "loop.executor", "js: return `Round ${input}`"),
    addPost("act", mock.url, "ask"),
  );
  const { run, approval } = await flows.atGate(workflow);
  assertMentions(approval.message, "Round 0");

  const answers = await Promise.allSettled(
    Array.from({ length: 20 }, () => flows.decide(approval)),
  );
  const refusals = answers.filter(({ status }) => status === "rejected");
  assert.equal(refusals.length, 19);
  for (const { reason } of refusals) assertMentions(reason.message, "already decided");

  const second = await flows.question(run);
  assertMentions(second.message, "Round 1");
  await flows.waiting(run);
  assert.equal(mock.requests.length, 1);

  await flows.decide(second);
  const { steps } = await flows.ended(run);
  assert.equal(mock.requests.length, 2);
  const paths = steps.filter(({ type }) => type === "gate").map(({ path }) => path);
  assert.equal(new Set(paths).size, 2);
});

test("a gate holds only its own branch, and two may wait at once", async () => {
  const mock = await startMock();
  const workflow = await workflowOf(
    add("all", "orchestrator", {}, "entrypoint_1"),
    addGate("a", "all.orchestrate", "First"),
    addGate("b", "all.orchestrate", "Second"),
    addScript("free", "await new Promise((done) => setTimeout(done, 50));", "all.orchestrate"),
    addPost("freePost", `${mock.url}/free`, "free"),
    addPost("afterSecond", `${mock.url}/second`, "b"),
  );
  const run = await flows.start(workflow);
  await eventually(async () => (await flows.approvalsOf(run)).length === 2);
  await eventually(() => mock.requests.length === 1);
  const approvals = await flows.approvalsOf(run);
  const asking = (text) => approvals.find(({ message }) => message.includes(text));

  await flows.decide(asking("Second"));
  await eventually(() => mock.requests.length === 2);
  assert.deepEqual(await flows.approvalsOf(run), [asking("First")]);
  await flows.decide(asking("First"));
  await flows.ended(run);
  assert.deepEqual(
    mock.requests.map(({ path }) => path),
    ["/free", "/second"],
  );
});

test("a denial ends the run, past a retry block and the error handler", async () => {
  const mock = await startMock();
  const workflow = await workflowOf(
    add("again", "retry", { retryType: "none" }, "entrypoint_1"),
    addGate("ask", "again.executor"),
    addPost("gaveUp", mock.url, "again.failure"),
    addPost("handled", mock.url, "error_handler_1"),
  );
  const { run, approval } = await flows.atGate(workflow);
  await flows.decide(approval, "reject");
  await flows.ended(run, "denied");
  assert.equal((await flows.approvalsOf(run, "all")).length, 1);
  assert.deepEqual(mock.requests, []);
});

test("a denial in one branch takes away the question of another", async () => {
  const workflow = await workflowOf(
    add("all", "orchestrator", {}, "entrypoint_1"),
    addGate("a", "all.orchestrate"),
    addGate("b", "all.orchestrate"),
  );
  const run = await flows.start(workflow);
  await eventually(async () => (await flows.approvalsOf(run)).length === 2);
  const approval = await flows.question(run);
  assert.deepEqual(approval.target, { kind: "workflow", name: run.target.name });
  await flows.decide(approval, "reject");
  await flows.ended(run, "denied");
  assert.deepEqual(await flows.approvalsOf(run), []);
});

test("the denied handle goes on with the workflow's variables", async () => {
  const workflow = await workflowOf(
    addScript("keep", "order = input;", "entrypoint_1"),
    addGate("ask", "keep"),
    addScript("no", "return `${order} was refused`;", "ask.denied"),
  );
  const { run, approval } = await flows.atGate(workflow, { input: "Order 7" });
  await flows.decide(approval, "reject");
  assert.equal((await flows.ended(run)).output, "Order 7 was refused");
});

test("an editable gate in a custom block hands its text to the caller", async () => {
  const review = await createCustomBlock(easel, {
    blocks: [{ type: "gate", data: { message: "js: return input", editable: true } }],
  });
  const blocks = [{ type: review.type }, script("return `Sent: ${input}`;")];
  const workflow = await createWorkflow(easel, { blocks });
  const { run, approval } = await flows.atGate(workflow, { input: "Dear all" });
  assertMentions(approval.message, "Dear all");
  await flows.decide(approval, "approve", { text: "Dear Zoë" });
  assert.equal((await flows.ended(run)).output, "Sent: Dear Zoë");
});

for (const type of ["gate", "wait"]) {
  test(`a ${type} inside a transaction is refused`, async () => {
    const workflow = workflowOf(
      add("tx", "db_transaction", { connection: "main" }, "entrypoint_1"),
      add("pause", type, {}, "tx.executor"),
    );
    await assert.rejects(workflow, new RegExp(`answered 4(?=.*${type}_1)(?=.*transaction)`));
  });
}
