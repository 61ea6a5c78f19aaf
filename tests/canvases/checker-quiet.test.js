// Canvases that are correct draw no warning. Each one is also run, to show that it is correct.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { connect } from "../support/canvas-ops.js";
import {
  block,
  customBlockOf,
  named,
  respond,
  returns,
  savedAs,
  throws,
  withData,
} from "../support/chains.js";
import { assertCorrect, issuesOf, when } from "../support/checker.js";
import { code, Flows, graphOf, line, node as flowNode } from "../support/flows.js";
import { createWorkflow, script, sendJson, startEasel, startMock } from "../support/index.js";
import { middlewareOf } from "../support/middlewares.js";
import { node, object } from "../support/schema-nodes.js";

const easel = await startEasel({ examples: true });
const flows = new Flows(easel);
const mock = await startMock((_request, response) => sendJson(response, { id: 7 }));

const loadUser = savedAs("user", returns("{ id: 1, isAdmin: true }"));
const transform = (transformScript) => respond("200", { transformEnabled: true, transformScript });
const forEach = (values, ...executor) => block("foreachloop", { values }, { executor });

/** Saves outputs.user if the body is true, and goes on with `chain` either way. */
function afterOptionalUser([first, ...rest], replies) {
  const success = [loadUser, named("join", first), ...rest];
  return {
    chain: [script("isMember = input;"), when("isMember", { success })],
    ops: [connect("if_1.failure", "join")],
    replies,
  };
}

const ONE_OR_ZERO = [
  [true, 1],
  [false, 0],
];
const ONE_OR_ZERO_BRANCHES = {
  success: [transform("return outputs.user.id;")],
  failure: [transform("return 0;")],
};

const setsSession = await customBlockOf(easel, [script("session = { id: 1 };"), loadUser]);
const addsTotal = await customBlockOf(easel, [script("input.total = 3; return input;")]);

const tenancy = await middlewareOf(easel, [
  script("tenant = 2;"),
  loadUser,
  returns("{ page: 3 }"),
]);

// The arguments of `assertCorrect`.
const CANVASES = {
  "an optional read of an output": afterOptionalUser(
    [returns("outputs?.user?.id ?? 0"), respond()],
    ONE_OR_ZERO,
  ),
  "an output under the condition that saved it": afterOptionalUser(
    [returns("isMember ? outputs.user.id : 0"), respond()],
    ONE_OR_ZERO,
  ),
  "an output after an early return": afterOptionalUser(
    [script("if (!isMember) return 0;\nreturn outputs.user.id;"), respond()],
    ONE_OR_ZERO,
  ),
  "an output behind a second if with the same condition": afterOptionalUser(
    [when("isMember", ONE_OR_ZERO_BRANCHES)],
    ONE_OR_ZERO,
  ),
  "an output in a condition that an earlier one guards": afterOptionalUser(
    [when(["isMember", "outputs.user.isAdmin"], ONE_OR_ZERO_BRANCHES)],
    ONE_OR_ZERO,
  ),
  "an output behind a script that throws without it": {
    ...afterOptionalUser(
      [
        script("if (!outputs?.user) throw new Error('Log in');"),
        returns("outputs.user.id"),
        respond(),
      ],
      ONE_OR_ZERO,
    ),
    onError: [transform("return 0;")],
  },
  "an output that each branch saves": {
    chain: [
      when("input", {
        success: [loadUser, named("join", transform("return outputs.user.id;"))],
        failure: [named("guest", savedAs("user", returns("{ id: 0 }")))],
      }),
    ],
    ops: [connect("guest", "join")],
    replies: ONE_OR_ZERO,
  },
  "an output that a loop's body saves": {
    chain: [forEach([1], loadUser), returns("outputs.user.id"), respond()],
    replies: [[null, 1]],
  },
  "an output from the loop's round before": {
    chain: [
      forEach([1, 2], script("if (input > 1) seen = outputs.user.id;"), loadUser),
      transform("return seen;"),
    ],
    replies: [[null, 1]],
  },
  "an output that a parallel branch saves": {
    chain: [
      block("orchestrator", {}, { orchestrate: [[loadUser], [returns("{ n: 2 }")]] }),
      returns("outputs.user.id + input[1].n"),
      respond(),
    ],
    replies: [[null, 3]],
  },
  "outputs of a retry and of its chain": {
    chain: [
      savedAs(
        "tried",
        block(
          "retry",
          {},
          {
            executor: [loadUser],
            success: [transform("return outputs.user.id + outputs.tried.id;")],
          },
        ),
      ),
    ],
    replies: [[null, 2]],
  },
  "a retry's failure": {
    chain: [
      returns("{ id: 1 }"),
      block(
        "retry",
        { maxRetries: 1, retryType: "none" },
        {
          executor: [throws("Down")],
          success: [respond()],
          failure: [transform("return [input.attempts, input.message];")],
        },
      ),
    ],
    replies: [[null, [2, "Down"]]],
  },
  "an output on both ways out of a transaction": {
    chain: [
      block(
        "db_transaction",
        { connection: "main" },
        {
          executor: [loadUser, when("getRequestBody()", { failure: [block("db_rollback")] })],
          success: [transform("return outputs.user.id;")],
          failure: [transform("return [outputs.user.id, input.reason];")],
        },
      ),
    ],
    replies: [
      [true, 1],
      [false, [1, "rollback"]],
    ],
  },
  "an output and the error's text on the error chain": {
    chain: [loadUser, throws("Down"), respond()],
    onError: [returns("[outputs.user.id, input.slice(7)]"), respond("503")],
    replies: [[null, [1, "Down"], 503]],
  },
  "a field that only one of a script's returns has": {
    chain: [
      script("if (input) return { ok: true, id: 1 };\nreturn { ok: false, reason: 0 };"),
      when("input.ok", {
        success: [transform("return input.id;")],
        failure: [transform("return input.reason;")],
      }),
    ],
    replies: ONE_OR_ZERO,
  },
  "a field that only one branch gives": {
    chain: [
      when("input", {
        success: [
          returns("{ kind: 'a', a: 1 }"),
          named("join", transform("return input.kind === 'a' ? input.a : input.b;")),
        ],
        failure: [named("other", returns("{ kind: 'b', b: 0 }"))],
      }),
    ],
    ops: [connect("other", "join")],
    replies: ONE_OR_ZERO,
  },
  "fields that earlier blocks add in place": {
    chain: [
      returns("{ id: 1 }"),
      script("input.a = 1; return input;"),
      returns("{ ...input, b: 2 }"),
      returns("{ a: input.a, b: input.b }"),
      when("(input.c = 3)", {
        success: [transform("return input.a + input.b + input.c;")],
        failure: [respond()],
      }),
    ],
    replies: [[null, 6]],
  },
  "a field added through the saved output": {
    chain: [loadUser, script("outputs.user.seen = 2;\nreturn input.seen;"), respond()],
    replies: [[null, 2]],
  },
  "a field that a custom block adds": {
    chain: [returns("{ id: 1 }"), addsTotal, returns("input.total"), respond()],
    replies: [[null, 3]],
  },
  "an undeclared field behind an if that tests it": {
    chain: [
      when("input.referrer", {
        success: [transform("return input.referrer.id;")],
        failure: [transform("return 0;")],
      }),
    ],
    bodySchema: object({ name: node("str") }),
    replies: [
      [{ name: "Ada", referrer: { id: 1 } }, 1],
      [{ name: "Ada" }, 0],
    ],
  },
  "a script with no return before a computed status": {
    chain: [script("setHeader('Location', '/next');"), respond("js: return 302")],
    replies: [[null, null, 302]],
  },
  "a body that has a field named body": {
    chain: [returns("input.body.text"), respond()],
    bodySchema: object({ body: object({ text: node("str") }) }),
    replies: [[{ body: { text: "Hi" } }, "Hi"]],
  },
  "a post's body, with no schema": {
    chain: [returns("[input.body, input.body.trim(), input.author.name]"), respond()],
    replies: [[{ body: " a", author: { name: "Ada" } }, [" a", "a", "Ada"]]],
  },
  "a body that may come wrapped, with no schema": {
    chain: [returns("input.body?.name ?? input.name"), respond()],
    replies: [[{ name: "Ada" }, "Ada"]],
  },
  "a body that a script has wrapped": {
    chain: [returns("{ body: input }"), returns("input.body.email"), respond()],
    replies: [[{ email: "a" }, "a"]],
  },
  "a guarded body on a GET": {
    chain: [
      script("const { page = 1 } = input ?? {};\nreturn [page, input?.id, { ...input }];"),
      respond(),
    ],
    method: "GET",
    replies: [[undefined, [1, null, {}]]],
  },
  "items in a loop, a filter and a while": {
    chain: [
      script("rows = [{ n: 1 }, { n: 2 }];\nreturn { other: 1 };"),
      block("arrayops", {
        operation: "filter",
        datasource: "rows",
        filterConditions: [{ operator: "js", js: "return input.n > 1;" }],
      }),
      block("foreachloop", { useParam: true }, { executor: [script("last = input.n;")] }),
      returns("{ n: last }"),
      block(
        "while",
        { conditions: [{ operator: "js", js: "return input.left !== 0;" }] },
        { executor: [returns("{ left: 0, n: input.n }")] },
      ),
      transform("return [input.n, input.left];"),
    ],
    replies: [[null, [2, 0]]],
  },
  "the outputs of a request, a transformer and a store": {
    chain: [
      block("httprequest", { url: mock.url }),
      returns("{ id: input.data.id, status: input.status, type: input.headers['content-type'] }"),
      block("transformer", { fieldMap: { id: "key" } }),
      block("kv_operations", {
        connection: "cache",
        operation: "get",
        key: "js: return 'k' + input.key",
        keepResult: true,
      }),
      transform("return [input.input.key, input.result];"),
    ],
    replies: [[null, [7, null]]],
  },
  "scripts that are there for what they do": {
    chain: [
      script("if (!input) throw new Error('Empty');"),
      script("total = 2;"),
      block("kv_raw", { connection: "cache", js: "await kv.set('total', String(total));" }),
      transform("return total;"),
    ],
    replies: [[true, 2]],
  },
  "a script with no return before a reply with no body": {
    chain: [script("setHeader('X-Seen', '1');"), respond("204")],
    replies: [[null, null, 204]],
  },
  "a script that is switched off": {
    chain: [
      returns("{ id: 1 }"),
      respond("200", { transformEnabled: false, transformScript: "return input.gone;" }),
    ],
    replies: [[null, { id: 1 }]],
  },
  "a variable and an output from a custom block": {
    chain: [setsSession, returns("session.id + outputs.user.id"), respond()],
    replies: [[null, 2]],
  },
  "an output saved from a custom block": {
    chain: [
      withData(savedAs("made", setsSession), { invoke: "sync" }),
      returns("outputs.made.id"),
      respond(),
    ],
    replies: [[null, 1]],
  },
  "a variable, an output and an input from a middleware": {
    chain: [returns("[tenant, outputs.user.id, input.page]"), respond()],
    method: "GET",
    middlewares: { before: [tenancy.id] },
    replies: [[undefined, [2, 1, 3]]],
  },
};

for (const [name, { chain, replies, ...fields }] of Object.entries(CANVASES)) {
  test(`says nothing of ${name}`, () => assertCorrect(easel, chain, replies, fields));
}

test("a custom block may read what its caller has saved", async () => {
  const inner = await customBlockOf(easel, [returns("outputs.basket.size + discount + input.any")]);
  const chain = [
    savedAs("basket", script("discount = 2;\nreturn { size: 1, any: 3 };")),
    inner,
    respond(),
  ];
  await assertCorrect(easel, chain, [[null, 6]]);
  assert.deepEqual(await issuesOf(easel, inner), []);
});

test("a workflow's input may have any field, and its last script need not return", async () => {
  const blocks = [script("console.log(input.body.email);"), block("response")];
  assert.deepEqual((await createWorkflow(easel, { blocks })).issues, []);
});

const saving = flowNode("jsrunner", loadUser.data);

// A flow that gets `{body: {n: 1}}`, and whose last step gives 1.
const FLOWS = {
  "the run's input at a root": line(code("return input.body.n;")),
  "an output from further upstream": line(
    saving,
    code("return 0;"),
    code("return outputs.user.id;"),
  ),
  "an object by key where edges meet": graphOf(
    [code("return { a: 1 };"), saving, code("return input.n1.a * outputs.user.id;")],
    "n1 > n3",
    "n2 > n3",
  ),
  "a script that only orders the next": line(code("total = 1;"), code("return total;")),
};

for (const [name, graph] of Object.entries(FLOWS)) {
  test(`in a flow, says nothing of ${name}`, async () => {
    const flow = await flows.save(graph);
    assert.deepEqual(flow.issues, []);
    const { steps } = await flows.ended(await flows.start(flow, { input: { body: { n: 1 } } }));
    assert.equal(steps.at(-1).result, 1);
  });
}

test("says nothing of the example routes, custom blocks and flows", async () => {
  const routes = (await easel.call("list_routes", { search: "Example" })).items;
  const blocks = (await easel.call("list_custom_blocks")).filter(({ name }) =>
    name.includes("example"),
  );
  const filesIn = (folder) => readdirSync(new URL(`../../examples/${folder}`, import.meta.url));
  assert.equal(routes.length, filesIn("routes").length);
  assert.equal(blocks.length, filesIn("middlewares").length);

  for (const { id, name } of routes)
    assert.deepEqual(await issuesOf(easel, { kind: "route", id }), [], name);
  for (const { id, name } of blocks)
    assert.deepEqual(await issuesOf(easel, { kind: "custom_block", id }), [], name);
  for (const name of filesIn("flows")) {
    const graph = JSON.parse(
      readFileSync(new URL(`../../examples/flows/${name}`, import.meta.url)),
    );
    assert.deepEqual((await flows.save(graph)).issues, [], name);
  }
});
