import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, readCanvas } from "../support/canvas-ops.js";
import {
  assertReply,
  customBlockOf,
  respond,
  returns,
  routeOf,
  throws,
} from "../support/chains.js";
import { createWorkflow, script, startEasel } from "../support/index.js";
import { addConfig, addSecret, assertHides } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const easel = await startEasel();
const agent = easel.agentToken;

const run = (args) => easel.call("run_blocks", args, agent);
const refusal = (args) => easel.refused("run_blocks", args, agent);
const runScript = (code, args) => run({ blocks: [script(code)], ...args });
const SHELL = { type: "shell", data: { cmd: "printf ran" } };

test("an input that a GET could not carry is refused", async () => {
  const args = { blocks: [script("return input")], method: "GET", input: 1 };
  assertInvalid(await refusal(args), "input", "GET");
});

const BRANCHING = {
  blocks: [
    { ref: "large", type: "response", data: { httpCode: 201 } },
    { ref: "double", ...returns("input * 2") },
    {
      ref: "check",
      type: "if",
      data: { conditions: [{ lhs: "js: return input", operator: "gt", rhs: 5 }] },
    },
    { ref: "small", type: "response", data: { httpCode: 400 } },
  ],
  edges: [
    { from: "double", to: "check" },
    { from: "check", to: "large", handle: "success" },
    { from: "check.failure", to: "small" },
  ],
};

test("it starts at the first block that no edge enters, and traces the way taken", async () => {
  const call = await run({ ...BRANCHING, input: 3 });
  assertReply(call, 201, 6);
  assert.equal(call.warnings, undefined);
  assertMentions(call.trace.join("\n"), /jsrunner_1 \(jsrunner\) ok .* → 6/, "if_1", "response_1");
  assertReply(await run({ ...BRANCHING, input: 1 }), 400, 2);
});

test("with no response block, the last output is the answer, whatever it is", async () => {
  for (const input of [{ a: [1] }, "text", '{"a": 1}', 0, false, ""]) {
    const call = await runScript("return input;", { input });
    assertReply(call, 200, input);
    assert.equal(call.warnings, undefined);
  }
});

test("the blocks see the method, path, query and headers given", async () => {
  const code =
    "return [httpRequestMethod, httpRequestRoute, getQueryParam('q'), getHeader('x-a')];";
  const call = await runScript(code, { method: "GET", path: "/a/b?q=1", headers: { "X-A": "2" } });
  assert.deepEqual(call.body, ["GET", "/a/b", "1", "2"]);
});

test("a failure names its block and cause, and a warning comes with the result", async () => {
  const { status, error } = await run({ blocks: [throws("Down")] });
  assert.deepEqual([status, error.block.key], [500, "jsrunner_1"]);
  assertMentions(error.message, "Down");
  assertMentions((await runScript("return [totl];")).warnings.join(), "line 1", '"totl"');
});

test("it uses development's values and custom blocks' drafts, and masks secrets", async () => {
  const { keyName } = await addConfig(easel, "live", { devValue: "draft" });
  const { type } = await customBlockOf(easel, [returns(`getConfig("${keyName}")`)]);
  assertReply(await run({ blocks: [{ type }] }), 200, "draft");

  const secret = await addSecret(easel, "a-s3cret-value");
  const call = await runScript(`return getConfig("${secret.keyName}");`);
  assertHides(
    [call, await easel.call("get_system_logs", { resourceId: call.id }, agent)],
    "a-s3cret-value",
  );
});

test("it runs a saved canvas, or some of its blocks under their own keys", async () => {
  const chain = [
    returns("input + 1"),
    returns("input * 10"),
    returns("[input, getRouteParam('id')]"),
    respond("201"),
  ];
  const route = await routeOf(easel, chain, { method: "POST", path: "/things/:id" });
  const from = route.target;
  assertReply(await run({ from, input: 1, params: { id: "a" } }), 201, [20, "a"]);

  const part = await run({ from, keys: ["jsrunner_2"], input: 1 });
  assertReply(part, 200, 10);
  assertMentions(part.trace.join(), "jsrunner_2");

  const workflow = await createWorkflow(easel, { blocks: [returns("input + 1")] });
  assertReply(await run({ from: workflow.target, input: 1 }), 200, 2);
  assert.equal((await readCanvas(easel, route)).revision, 1);
});

test("a custom block's canvas gets the params given", async () => {
  const inputParams = [{ type: "text_input", name: "to", label: "To" }];
  const { target } = await customBlockOf(easel, [returns("[params.to]")], { inputParams });
  assertReply(await run({ from: target, params: { to: "Ada" } }), 200, ["Ada"]);
});

test("only a system log remains, which only its owner reads", async () => {
  const lists = () =>
    Promise.all(["list_routes", "list_runs", "list_recordings"].map((tool) => easel.call(tool)));
  const before = await lists();
  const { id } = await runScript("return 'x'.repeat(100_000);");
  assert.deepEqual(await lists(), before);

  const filter = { type: "ephemeral", resourceId: id };
  const [entry, ...others] = await easel.call("get_system_logs", filter, agent);
  assert.deepEqual([entry.level, others], ["info", []]);
  assert.ok(entry.detail.output.length <= 64 * 1024 + 1);
  assert.deepEqual(await easel.call("get_system_logs", filter), []);
});

test("timeoutSeconds is brought into its range", async () => {
  assert.equal(
    (await runScript("await new Promise(() => {});", { timeoutSeconds: 0 })).status,
    504,
  );
  assertReply(await runScript("return 1;", { timeoutSeconds: 3600 }), 200, 1);
});

test("what cannot run is refused with its cause", async () => {
  const { target: from } = await routeOf(easel, [returns("1")]);
  const blocks = ["a", "b"].map((ref) => ({ ref, ...returns("1") }));
  for (const [args, place, ...parts] of [
    [{}, {}, "blocks or from"],
    [{ blocks, from }, {}, "blocks or from"],
    [{ blocks: [{ type: "jsruner" }] }, {}, "jsrunner"],
    [
      { blocks: [script("return (")] },
      { block: "jsrunner_1", field: "value", line: 1 },
      "does not compile",
    ],
    [{ blocks, edges: [{ from: "a", to: "c" }] }, {}, '"c"'],
    [
      {
        blocks,
        edges: [
          { from: "a", to: "b" },
          { from: "b", to: "a" },
        ],
      },
      {},
      "cycles",
    ],
    [{ blocks: [{ type: "wait", data: { seconds: 1 } }] }, {}, "trigger_workflow"],
    [{ from, keys: ["jsrunner_7"] }, "keys", "jsrunner_7", "jsrunner_1"],
  ]) {
    assertInvalid(await refusal(args), place, ...parts);
  }
});

test("only an admin reaches a host block with it", async () => {
  const { type, target } = await customBlockOf(easel, [SHELL]);
  const workflow = await createWorkflow(easel, { blocks: [SHELL] });
  const starter = { type: "trigger_workflow", data: { workflowId: workflow.id } };
  for (const args of [
    { blocks: [SHELL] },
    { blocks: [{ type }] },
    { blocks: [starter] },
    { from: target },
  ]) {
    assertRefusal(await refusal(args), "forbidden", "--host");
  }
  assertReply(await easel.call("run_blocks", { blocks: [SHELL] }), 200, "ran");
});
