import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  assertReply,
  block,
  chainRunner,
  customBlockOf,
  named,
  respond,
  returns,
  routeOf,
  savedAs,
  throws,
} from "../support/chains.js";
import { startHeldMock } from "../support/held-mock.js";
import { editCanvas, eventually, script, startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);
const mock = await startHeldMock();

/** Makes a custom block, and returns a block that calls it. */
async function callTo(chain, data = {}, fields = {}) {
  return block((await customBlockOf(easel, chain, fields)).type, data);
}

test("it starts with the caller's input, and its last output is the result", async () => {
  assert.equal(await output([await callTo([returns("input - 1")])], { body: 1 }), 0);
});

test("an empty canvas passes its input", async () => {
  assert.deepEqual(await output([await callTo([])], { body: [1] }), [1]);
});

test("parameters are evaluated in the caller, at any depth, without the common fields", async () => {
  const data = {
    plain: "é",
    flag: false,
    deep: { list: [1, "js: return input.n + base"] },
    invoke: "sync",
    blockName: "Call",
    blockDescription: "Why",
  };
  const call = savedAs("result", await callTo([returns("params")], data));
  assert.deepEqual(await output([script("base = 10; return input"), call], { body: { n: 1 } }), {
    plain: "é",
    flag: false,
    deep: { list: [1, 11] },
  });
});

test("every declared type of parameter arrives", async () => {
  const inputParams = [
    { type: "text_input", name: "text", label: "Text" },
    { type: "checkbox", name: "box", label: "Box" },
    { type: "array_editor", name: "list", label: "List" },
    { type: "dropdown", name: "size", label: "Size", options: [{ label: "Small", value: "s" }] },
    { type: "app_config_selector", name: "key", label: "Key" },
  ];
  const data = { text: "a", box: true, list: ["x"], size: "s", key: "API_KEY" };
  assert.deepEqual(await output([await callTo([returns("params")], data, { inputParams })]), data);
});

const PARAM_VALUES = [
  [
    "gives the parameter with its type",
    [block("setvar", { key: "a", value: "param:list" })],
    [1, 2],
  ],
  [
    "gives undefined for an unknown name",
    [block("setvar", { key: "a", value: "param:none" }), returns("typeof a")],
    "undefined",
  ],
  ["works in a text field", [block("httpgetheader", { name: "param:header" })], "Acme"],
  [
    "works in multiple items",
    [block("httpgetheader", { mode: "multiple", items: [{ name: "param:header" }] })],
    ["Acme"],
  ],
  [
    "never evaluates what it gives",
    [block("setvar", { key: "a", value: "param:code" })],
    "js: return 1",
  ],
  [
    "is plain text in an if",
    [
      block(
        "if",
        { conditions: [{ lhs: "param:header", operator: "eq", rhs: "X-Tenant" }] },
        { failure: [returns("'plain'")] },
      ),
    ],
    "plain",
  ],
  [
    "is plain text in a switch",
    [
      returns("'param:header'"),
      block(
        "switch",
        { conditions: { a: "param:header" } },
        { case: [named("a", returns("'plain'"))] },
      ),
    ],
    "plain",
  ],
  [
    "has a js: form for loop bounds",
    [
      block(
        "forloop",
        { start: 0, end: "js: return params.list.length" },
        { executor: [script("last = [input, params.header]")] },
      ),
      returns("last"),
    ],
    [1, "X-Tenant"],
  ],
];

for (const [name, chain, expected] of PARAM_VALUES) {
  test(`param: ${name}`, async () => {
    const call = await callTo(chain, {
      list: [1, 2],
      header: "X-Tenant",
      code: "js: return input",
    });
    assert.deepEqual(
      await output([call], { body: "js: return 1", headers: { "X-Tenant": "Acme" } }),
      expected,
    );
  });
}

test("each level of nesting has its own params", async () => {
  const inner = await callTo([returns("params")], { passed: { on: ["param:own"] } });
  const outer = await callTo([inner, returns("[input, params]")], { own: 1 });
  assert.deepEqual(await output([outer, returns("[...input, typeof params]")]), [
    { passed: { on: [1] } },
    { own: 1 },
    "undefined",
  ]);
});

test("parallel calls keep their own params across a wait", async () => {
  const { type } = await customBlockOf(easel, [
    script("await new Promise((resolve) => setTimeout(resolve, 1)); return params.n"),
  ]);
  const orchestrate = [1, 2].map((n) => [block(type, { n })]);
  assert.deepEqual(await output([block("orchestrator", {}, { orchestrate })]), [1, 2]);
});

test("it shares the caller's variables, outputs, request and reply headers", async () => {
  const call = await callTo([
    savedAs("inside", script("count++; setHeader('X-From', 'block'); return getQueryParam('q')")),
  ]);
  const reply = await run([script("count = 1"), call, returns("[count, outputs.inside]")], {
    query: { q: "asked" },
  });
  assertReply(reply, 200, [2, "asked"]);
  assert.equal(new Headers(reply.headers).get("x-from"), "block");
});

test("a response ends only the custom block, even from inside a loop", async () => {
  const call = await callTo([
    block("foreachloop", { values: ["gone"] }, { executor: [respond("404")] }),
  ]);
  assert.deepEqual(await output([call]), { httpCode: 404, body: "gone" });
});

test("its error is thrown again in the caller", async () => {
  assertReply(
    await run([await callTo([throws("inside")])], { onError: [respond("422")] }),
    422,
    "Error: inside",
  );
});

test("its own error chain handles an error by reaching a response", async () => {
  const call = await callTo([throws("inside")], {}, { onError: [respond("502")] });
  assert.deepEqual(await output([call]), { httpCode: 502, body: "Error: inside" });
});

test("an error chain without a response runs, and the error goes on", async () => {
  const call = await callTo([throws("inside")], {}, { onError: [returns("cleaned = true")] });
  const onError = [returns("[input, cleaned]"), respond("422")];
  assertReply(await run([call], { onError }), 422, ["Error: inside", true]);
});

test("it may call itself 32 deep, and no deeper", async () => {
  const conditions = [{ lhs: "js: return input", operator: "gt", rhs: 1 }];
  const countdown = await customBlockOf(easel, [
    block("if", { conditions }, { success: [returns("input - 1")] }),
  ]);
  await editCanvas(easel, countdown, [
    {
      op: "add_block",
      ref: "again",
      type: countdown.type,
      data: {},
      connect_from: { from: "jsrunner_1" },
    },
  ]);
  assert.equal(await output([block(countdown.type)], { body: 32 }), 1);
  assert.match(
    (await failure([block(countdown.type)], { body: 33 })).message,
    /32.*custom_block_depth_max/,
  );
});

test("an edit to the block reaches its callers at once", async () => {
  const greeter = await customBlockOf(easel, [returns("'old'")]);
  const route = await routeOf(easel, [block(greeter.type), respond()]);
  assert.equal(await (await easel.fetchDev(route.path)).json(), "old");
  await editCanvas(easel, greeter, [{ op: "edit_code", id: "jsrunner_1", old: "old", new: "new" }]);
  assert.equal(await (await easel.fetchDev(route.path)).json(), "new");
});

test("async passes its input on, and the block outlives the reply with all that it shares", async () => {
  const report = script(
    `await httpClient.post("${mock.url}/report", [input.data, params.n, shared, getQueryParam("q"), getRequestBody()])`,
  );
  const call = await callTo([block("httprequest", { url: `${mock.url}/slow` }), report], {
    invoke: "async",
    n: "js: return input",
  });
  assert.equal(
    await output([script("shared = 'kept'; return input"), call], {
      body: 5,
      query: { q: "asked" },
    }),
    5,
  );
  (await mock.arrival("/slow")).release("late");
  const { request, release } = await mock.arrival("/report");
  release();
  assert.deepEqual(JSON.parse(request.text), ["late", 5, "kept", "asked", 5]);
});

test("async calls in a loop each keep their round's input and params", async () => {
  const notify = block("httprequest", {
    url: `js: return "${mock.url}/round/" + input + params.n`,
  });
  const executor = [await callTo([notify], { invoke: "async", n: "js: return input" })];
  await output([block("foreachloop", { values: ["a", "b"] }, { executor })]);
  for (const path of ["/round/aa", "/round/bb"]) (await mock.arrival(path)).release();
  assert.equal(mock.requests.filter(({ path }) => path.startsWith("/round/")).length, 2);
});

test("an async block's error is only logged", async () => {
  const call = await callTo([throws("lost in the background")], { invoke: "async" });
  assertReply(await run([call, respond("202")], { body: 1, onError: [respond("500")] }), 202, 1);
  await eventually(async () => {
    const logs = await easel.call("get_system_logs", { type: "runtime" });
    assert.match(JSON.stringify(logs), /lost in the background/);
  });
});

test("an async block that has been started still runs if the caller then fails", async () => {
  const call = await callTo([block("httprequest", { url: `${mock.url}/audit` })], {
    invoke: "async",
  });
  assert.match((await failure([call, throws("later")])).message, /later/);
  (await mock.arrival("/audit")).release();
});
