import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  assertReply,
  block,
  chainRunner,
  customBlockOf,
  respond,
  returns,
  routeOf,
  savedAs,
  throws,
} from "../support/chains.js";
import { script, startEasel, startMock } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);
const mock = await startMock();
const doubler = await customBlockOf(easel, [returns("input.n * 2")]);

const transformed = (transformScript, httpCode = "200") =>
  respond(httpCode, { transformEnabled: true, transformScript });

const ENDINGS = [
  ["an open end sends the last output", [returns("{ a: 1 }")], 200, { a: 1 }],
  ["an unwired entrypoint gives NO RESULT", [], 200, "NO RESULT"],
  ...["0", "''", "false", "null", "undefined"].map((value) => [
    `an open end with ${value} gives NO RESULT`,
    [returns(value)],
    200,
    "NO RESULT",
  ]),
  [
    "a value that has httpCode is only data",
    [returns("{ httpCode: 404, body: 1 }")],
    200,
    { httpCode: 404, body: 1 },
  ],
  ...[0, false, "", null].map((value) => [
    `a response sends ${JSON.stringify(value)}`,
    [returns(JSON.stringify(value)), respond()],
    200,
    value,
  ]),
  ["a response sends undefined as null", [script(""), respond()], 200, null],
  ["a response takes a number as its code", [respond(599)], 599, { n: 201 }],
  ["a response computes its code", [respond("js: return String(input.n)")], 201, { n: 201 }],
  [
    "the code is computed before the transform",
    [transformed("input.n = 1; return [input.n]", "js: return input.n")],
    201,
    [1],
  ],
  ["a blank transform is ignored", [transformed(" \n")], 200, { n: 201 }],
  [
    "a transform that is switched off is ignored",
    [respond("200", { transformScript: "return 1" })],
    200,
    { n: 201 },
  ],
];

for (const [name, chain, status, body] of ENDINGS) {
  test(name, async () => assertReply(await run(chain, { body: { n: 201 } }), status, body));
}

for (const code of ["199", "600", "200.5", "'teapot'", "undefined"]) {
  test(`a computed code of ${code} fails the response block`, async () => {
    const error = await failure([respond(`js: return ${code}`)]);
    assert.equal(error.block.type, "response");
    assert.match(error.message, /httpCode.*(200.*599|must be a number)/);
  });
}

test("the entrypoint outputs null without a body, and a sticky note does nothing", async () => {
  const ops = [
    { op: "add_block", ref: "note", type: "sticky_note", data: { notes: "js: throw 1" } },
  ];
  assert.equal(await output([returns("input === null")], { ops }), true);
});

const CODE = "throw new Error('kaputt ✗')";
const JS = `js: ${CODE}`;
const CONDITIONS = [{ lhs: JS, operator: "is_empty" }];
const nested = [throws("kaputt ✗")];

const THROWERS = [
  ["a script", script(CODE)],
  ["a transformer", block("transformer", { useJs: true, js: CODE })],
  ["setvar", block("setvar", { key: "a", value: JS })],
  ["a multiple item", block("setvar", { mode: "multiple", items: [{ key: "a", value: JS }] })],
  ["a pushed value", block("arrayops", { operation: "push", datasource: "list", value: JS })],
  [
    "a filter",
    block("arrayops", { operation: "filter", datasource: "list", filterConditions: CONDITIONS }),
  ],
  ["consolelog", block("consolelog", { message: JS })],
  ["httpgetparam", block("httpgetparam", { name: JS, source: "query" })],
  ["httpgetheader", block("httpgetheader", { name: JS })],
  ["httpgetcookie", block("httpgetcookie", { name: JS })],
  ["httpsetheader", block("httpsetheader", { name: "a", value: JS })],
  ["httpsetcookie", block("httpsetcookie", { name: "a", value: JS })],
  ["httprequest", block("httprequest", { url: JS })],
  ["if", block("if", { conditions: CONDITIONS })],
  ["switch", block("switch", { useValue: true, value: CODE })],
  ["a loop bound", block("forloop", { start: 0, end: JS })],
  ["a while test", block("while", { conditions: CONDITIONS })],
  [
    "a loop in a branch",
    block(
      "orchestrator",
      {},
      { orchestrate: [block("foreachloop", { values: [1] }, { executor: nested })] },
    ),
  ],
  ["a retried chain", block("retry", { retryType: "none" }, { executor: nested })],
  ["a response's code", respond(JS)],
  ["a response's transform", transformed(CODE)],
  ["a custom block's parameter", block(doubler.type, { a: [JS] })],
];

for (const [name, thrower] of THROWERS) {
  test(`an error in ${name} reaches the error chain as text`, async () => {
    const call = await run([script("list = [1]"), thrower], { onError: [respond("422")] });
    assertReply(call, 422, "Error: kaputt ✗");
  });
}

for (const [code, text] of [
  ["throw 'plain'", "Error: plain"],
  ["throw new RangeError('far')", "Error: far"],
  ["throw { message: 'shaped', code: 7 }", "Error: shaped"],
  ["await Promise.reject(new Error('later'))", "Error: later"],
  ["throw null", "Error: null"],
]) {
  test(`${code} reads as ${text}`, async () => {
    assertReply(await run([script(code)], { onError: [respond("422")] }), 422, text);
  });
}

test("an error chain without a response answers 500 with its last output", async () => {
  assertReply(await run([throws("a")], { onError: [returns("input + '!'")] }), 500, {
    error: "Error: a!",
  });
});

test("the error chain sees variables and outputs, and the run never resumes", async () => {
  const chain = [savedAs("first", returns("a = 1")), throws("no"), script("a = 2"), respond()];
  const onError = [returns("[a, outputs]"), respond("200")];
  assertReply(await run(chain, { onError }), 200, [1, { first: 1 }]);
});

test("an error in the error chain gives 500, and both errors are reported", async () => {
  const error = await failure([throws("first")], { onError: [throws("second"), respond()] });
  assert.match(error.message, /second/);
  assert.match(error.detail, /first/);
});

const BODY = { n: 4 };
const readOutputs = [returns("outputs ?? 'none'"), respond()];

// The last column is `outputs.kept`.
const SAVERS = [
  [script("return 0"), 0],
  [block("transformer", { fieldMap: { n: "m" } }), { m: 4 }],
  [block("setvar", { mode: "multiple", items: [{ key: "a", value: 1 }] }), [1]],
  [block("getvar", { key: "list" }), [1]],
  [block("arrayops", { operation: "push", datasource: "list", value: 2 }), [1, 2]],
  [block("consolelog"), BODY],
  [block("httpgetrequestbody"), BODY],
  [block("httpgetparam", { name: "a", source: "query" }), ""],
  [block("httpgetheader", { name: "Content-Type" }), "application/json"],
  [block("httpgetcookie", { name: "a" }), ""],
  [block("httpsetheader", { name: "a", value: "b" }), BODY],
  [block("httpsetcookie", { name: "a", value: "b" }), BODY],
  [
    block(
      "while",
      { conditions: [{ operator: "js", js: "return input.n" }] },
      { executor: [returns("5")] },
    ),
    5,
  ],
  [block("orchestrator", {}, { orchestrate: [returns("input.n")] }), [4]],
  [block(doubler.type), 8],
];

for (const [saver, kept] of SAVERS) {
  test(`saveAsVariable keeps the output of ${saver.type}`, async () => {
    const call = await run(
      [script("list = [1]; return input"), savedAs("kept", saver), ...readOutputs],
      { body: BODY },
    );
    assertReply(call, 200, { kept });
  });
}

test("saveAsVariable keeps the output of httprequest", async () => {
  const chain = [
    savedAs("$r", block("httprequest", { url: mock.url })),
    returns("outputs.$r.data"),
  ];
  assert.deepEqual(await output(chain), { ok: true });
});

test("saveAsVariable keeps the output of the entrypoint and of the error handler", async () => {
  const ops = ["entrypoint_1", "error_handler_1"].map((id) => ({
    op: "update_block",
    id,
    data: { saveAsVariable: { enabled: true, name: id } },
  }));
  const call = await run([throws("no")], { ops, onError: readOutputs, body: BODY });
  assertReply(call, 200, { entrypoint_1: BODY, error_handler_1: "Error: no" });
});

for (const loop of [
  block("forloop", { start: 0, end: 1 }),
  block("foreachloop", { values: [1] }),
]) {
  test(`${loop.type} saves undefined over an earlier value`, async () => {
    const chain = [
      savedAs("kept", returns("1")),
      savedAs("kept", loop),
      returns("typeof outputs.kept"),
    ];
    assert.equal(await output(chain), "undefined");
  });
}

test("retry saves on success only, and if saves on neither handle", async () => {
  const handles = { success: readOutputs, failure: readOutputs };
  const retry = (executor) =>
    savedAs("kept", block("retry", { retryType: "none" }, { executor, ...handles }));
  assertReply(await run([retry([returns("1")])]), 200, { kept: 1 });
  assertReply(await run([retry([throws("no")])]), 200, "none");
  assertReply(await run([savedAs("kept", block("if", { conditions: [] }, handles))]), 200, "none");
});

test("a setting that is switched off saves nothing, whatever its name", async () => {
  const saver = block("jsrunner", {
    value: "return 1",
    saveAsVariable: { enabled: false, name: "not a name" },
  });
  assertReply(await run([saver, ...readOutputs]), 200, "none");
});

test("each request starts without outputs", async () => {
  const route = await routeOf(easel, [savedAs("kept", returns("typeof outputs")), respond()]);
  for (let i = 0; i < 2; i++)
    assert.equal(await (await easel.fetchDev(route.path)).json(), "undefined");
});
