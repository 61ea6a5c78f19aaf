import assert from "node:assert/strict";
import { test } from "node:test";

import { add, addIf, addScript, connect, remove, UNWIRE } from "../support/canvas-ops.js";
import { assertOneWarning } from "../support/checker.js";
import {
  createCustomBlock,
  createRoute,
  createWorkflow,
  editCanvas,
  script,
  startEasel,
} from "../support/index.js";
import { commit, drafted, promote } from "../support/releases.js";

const easel = await startEasel();

const setTo = (value) => ({ type: "setvar", data: { key: "kept", value } });
const named = (blockName) => ({ type: "jsrunner", data: { value: "return 1;", blockName } });
const chain = (...blocks) => ({ blocks });
const wired = (...ops) => ({ ops: [UNWIRE, ...ops] });

// The route, the block that the warning is about, and what the message holds.
const WARNED = {
  "a template": [chain(setTo("Hi {{ input.name }}")), "setvar_1", "setvar_1.value", "{{ }}", "js:"],
  "a template deep in a body": [
    chain({
      type: "httprequest",
      data: { url: "http://127.0.0.1/", method: "POST", body: { to: ["{{a}}"] } },
    }),
    "httprequest_1",
    "body.to[0]",
  ],
  "an expression without js:": [chain(setTo("input.email")), "setvar_1", "missing js:"],
  "a return without js:": [chain(setTo("return input.a + 1")), "setvar_1", "missing js:"],
  "a call without js:": [chain(setTo("getQueryParam('q')")), "setvar_1", "missing js:"],
  "js: in capitals": [chain(setTo("JS: return 1")), "setvar_1", "exactly js:"],
  "js: after a space": [chain(setTo(" js: return 1")), "setvar_1", "exactly js:"],
  "js: with no return": [chain(setTo("js: Date.now()")), "setvar_1", "no return"],
  "js: inside an object where it stays text": [
    chain(setTo({ id: "js: return input.id" })),
    "setvar_1",
    "setvar_1.value",
  ],
  "param: outside a custom block": [chain(setTo("param:to")), "setvar_1", "custom block"],
  "a name that nothing defines": [
    chain(script("const total = 1;\nreturn totl;")),
    "jsrunner_1",
    '"totl"',
    "line 2",
  ],
  "a transformer whose script is switched off": [
    chain({ type: "transformer", data: { js: "return 1;" } }),
    "transformer_1",
    "useJs",
  ],
  "two blocks with one name": [
    chain(named("200 OK: users"), named("200 OK: users")),
    "jsrunner_2",
    "jsrunner_1",
    '"200 OK: users"',
  ],
  "a block that is not connected": [
    { ops: [addScript("loose")] },
    "jsrunner_1",
    "jsrunner_1 is not connected",
  ],
  "no path to a response": [
    { ops: [remove("response_1")] },
    "entrypoint_1",
    /no path from entrypoint.* to a response/,
  ],
  "a response on the error chain alone": [
    wired(connect("error_handler_1", "response_1")),
    "entrypoint_1",
    "no path",
  ],
  "an open failure branch": [
    wired(addIf("check", "entrypoint_1"), connect("check.success", "response_1")),
    "if_1",
    "if_1.failure is not connected",
  ],
  "an open success branch": [
    wired(addIf("check", "entrypoint_1"), connect("check.failure", "response_1")),
    "if_1",
    "if_1.success is not connected",
  ],
  "an open branch on the error chain": [
    { ops: [addIf("check", "error_handler_1"), add("sorry", "response", {}, "check.success")] },
    "if_1",
    "if_1.failure is not connected",
  ],
  "a case with no test": [
    wired(add("pick", "switch", {}, "entrypoint_1"), connect("pick", "response_1")),
    "switch_1",
    "response_1",
    "never matches",
  ],
  "a default case with no edge": [
    wired(
      add("pick", "switch", { conditions: { response_1: "1" }, defaultCase: "x" }, "entrypoint_1"),
      connect("pick", "response_1"),
      add("x", "response", {}, "error_handler_1"),
    ),
    "switch_1",
    "defaultCase",
    "response_2",
  ],
};

for (const [name, [fields, block, ...parts]] of Object.entries(WARNED)) {
  test(`${name} saves with a warning`, async () => {
    assertOneWarning((await createRoute(easel, fields)).issues, block, ...parts);
  });
}

const QUIET = {
  "plain text that only resembles code": chain(
    ...[
      "return to sender",
      "Return it within 30 days.",
      "Check your input. Then try again.",
      '{"a":{"b":1}}',
      "https://127.0.0.1/app.js:12",
      "訂單已送出",
    ].map(setTo),
  ),
  "braces inside scripts": chain(script("return '{{ a }}';"), setTo("js: return `{{${input}}}`")),
  "a js: value that returns from its branches": chain(
    setTo("js: if (input) { return 1; } else { return 2; }"),
  ),
  "a script that returns nothing, where nothing uses its output": chain(
    script("logger.info(input);"),
    setTo(1),
  ),
  "code with a needless js:": chain(script("js: return 1;")),
  "variables set by a block and by a script": chain(
    setTo(1),
    script("count = kept + 1;"),
    script("return count;"),
  ),
  "a name that another script imports": chain(
    script("import dayjs from 'dayjs';\nreturn 1;"),
    script("return dayjs().year();"),
  ),
  "the language's own names": chain(
    script(`const { a = 1, ...rest } = input ?? {};
      class Box { #kept = a; get kept() { return this.#kept; } }
      function sum() { return arguments.length; }
      try { await Promise.all([]); } catch (error) { console.log(error); }
      return [new Box(), sum(), rest, Math.PI, JSON, Intl, Map, URL, Buffer, NaN, undefined];`),
  ),
  "a saved output": chain(
    { type: "httpgetrequestbody", data: { saveAsVariable: { enabled: true, name: "$_user1" } } },
    setTo("js: return outputs.$_user1"),
  ),
  "a bad variable name while saving is off": chain({
    type: "httpgetrequestbody",
    data: { saveAsVariable: { enabled: false, name: "1 bad" } },
  }),
  "default names on several blocks": chain(...["JS Runner", "JS Runner", "", ""].map(named)),
  "a response for each branch": wired(
    addIf("check", "entrypoint_1"),
    connect("check.success", "response_1"),
    add("gone", "response", { httpCode: 404 }, "check.failure"),
  ),
  "an error chain that ends open": { ops: [addScript("log", "return input;", "error_handler_1")] },
  "a retry whose failure is open": wired(
    add("again", "retry", {}, "entrypoint_1"),
    addScript("attempt", "return 1;", "again.executor"),
    connect("again.success", "response_1"),
  ),
  "an open branch in a loop's body": wired(
    add("loop", "foreachloop", { values: [1] }, "entrypoint_1"),
    addIf("check", "loop.executor"),
    addScript("work", "return 1;", "check.success"),
    connect("loop", "response_1"),
  ),
  "an orchestrator's open branches": wired(
    add("all", "orchestrator", { order: ["b", "a"] }, "entrypoint_1"),
    addScript("a", "return 1;", "all.orchestrate"),
    addScript("b", "return 2;", "all.orchestrate"),
    connect("all", "response_1"),
  ),
};

for (const [name, fields] of Object.entries(QUIET)) {
  test(`there is no issue with ${name}`, async () => {
    assert.deepEqual((await createRoute(easel, fields)).issues, []);
  });
}

test("a workflow or custom block may end open, but a loose block is still named", async () => {
  for (const create of [createWorkflow, createCustomBlock]) {
    const item = await create(easel, { ops: [addIf("check", "entrypoint_1")] });
    assert.deepEqual(item.issues, []);
    const { issues } = await editCanvas(easel, item, [addScript("loose")]);
    assertOneWarning(issues, "jsrunner_1", "not connected");
  }
});

test("a route that is not connected answers NO RESULT, and can still go live", async () => {
  const route = await createRoute(easel, wired());
  assert.deepEqual(route.issues.map(({ block }) => block).sort(), ["entrypoint_1", "response_1"]);
  assert.equal(await drafted(easel, route), "NO RESULT");
  assert.equal((await promote(easel, route, await commit(easel, route))).status, "live");
});

test("removing a block that another names warns, and the rest still runs", async () => {
  const route = await createRoute(easel, QUIET["an orchestrator's open branches"]);
  const { issues } = await editCanvas(easel, route, [remove("jsrunner_2")]);
  assertOneWarning(issues, "orchestrator_1", "jsrunner_2", "removed");
  assert.deepEqual(await drafted(easel, route), [1]);
});

const inputParams = [{ type: "text_input", name: "to", label: "To" }];

test("a custom block's canvas is warned of a parameter that it does not declare", async () => {
  const blocks = [setTo("param:to"), script("return params.to;"), setTo("param:cc")];
  const { issues } = await createCustomBlock(easel, { inputParams, blocks });
  assertOneWarning(issues, "setvar_2", '"cc"', "inputParams");
});

test("param: draws a warning in a field where it stays text", async () => {
  const data = { conditions: [{ lhs: "param:to", operator: "is_empty" }] };
  const { issues } = await createCustomBlock(easel, {
    inputParams,
    blocks: [{ type: "if", data }],
  });
  assertOneWarning(issues, "if_1", "js: return params.to");
});

test("a caller is warned of a parameter that the custom block does not declare", async () => {
  const { type } = await createCustomBlock(easel, { name: "mail", inputParams });
  const { issues } = await createRoute(easel, chain({ type, data: { to: "a", too: "b" } }));
  assertOneWarning(issues, "custom_mail_1", ".too", "inputParams");
});

test("a variable that a custom block sets is known to its caller", async () => {
  const { type } = await createCustomBlock(easel, chain(script("session = 1;")));
  const { issues } = await createRoute(easel, chain({ type }, script("return session;")));
  assert.deepEqual(issues, []);
});
