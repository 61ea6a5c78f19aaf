import assert from "node:assert/strict";
import { after, test } from "node:test";

import { block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { eventually, script, startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);

const setvar = (key, value) => block("setvar", { key, value });
const getvar = (key) => block("getvar", { key });
const multiple = (type, items) => block(type, { mode: "multiple", items });
const transformer = (data) => block("transformer", data);

const OUTPUTS = [
  ["setvar outputs what it stored", [setvar("a", { b: [1, null] })], null, { b: [1, null] }],
  [
    "setvar stores falsy values",
    [
      setvar("a", 0),
      setvar("b", null),
      setvar("c", ""),
      setvar("d", false),
      returns("[a, b === null, c, d]"),
    ],
    null,
    [0, true, "", false],
  ],
  ["setvar evaluates js:", [setvar("a", "js: return await input * 2"), returns("a")], 4, 8],
  [
    "js: without return gives undefined",
    [setvar("a", "js: 1 + 1"), returns("typeof a")],
    null,
    "undefined",
  ],
  ["js: must be the very start", [setvar("a", " js: return 1")], null, " js: return 1"],
  ["js: must be in lower case", [setvar("a", "JS: return 1")], null, "JS: return 1"],
  ["js: may end in a comment", [setvar("a", "js:return 1 // one")], null, 1],
  [
    "setvar keeps nested js: literal",
    [setvar("a", { b: "js: return 1" })],
    null,
    { b: "js: return 1" },
  ],
  [
    "run-time data is never evaluated",
    [setvar("a", "js: return input"), getvar("a")],
    "js: return 1",
    "js: return 1",
  ],
  ["param: is plain text on a route", [setvar("a", "param:x")], null, "param:x"],
  ["a template is plain text", [setvar("a", "{{ input }}")], 1, "{{ input }}"],
  ["a key may be any text", [setvar("單價 (€)", 5), script(""), getvar("單價 (€)")], null, 5],
  ["getvar reads a script's variable", [script("total = 3"), getvar("total")], null, 3],
  [
    "getvar gives undefined for an unknown key",
    [getvar("nothing"), returns("typeof input")],
    1,
    "undefined",
  ],
  [
    "getvar sees no inherited name",
    [getvar("constructor"), returns("typeof input")],
    1,
    "undefined",
  ],
  [
    "later setvar items see earlier ones, and the same input",
    [
      multiple("setvar", [
        { key: "a", value: "js: return input + 1" },
        { key: "b", value: "js: return [input, a]" },
      ]),
    ],
    1,
    [2, [1, 2]],
  ],
  [
    "getvar gives one value for each item",
    [script("a = 1; b = 2"), multiple("getvar", [{ key: "b" }, { key: "x" }, { key: "a" }])],
    null,
    [2, null, 1],
  ],
  ["one item still gives a list", [multiple("setvar", [{ key: "a", value: 1 }])], null, [1]],
  ["jsrunner drops a leading js:", [script("js: return input")], 1, 1],
  [
    "transformer keeps only mapped keys",
    [transformer({ fieldMap: { a: "x", 名: "name" } })],
    { a: 1, b: 2, 名: "陳" },
    { x: 1, name: "陳" },
  ],
  [
    "transformer swaps keys",
    [transformer({ fieldMap: { a: "b", b: "a" } })],
    { a: 1, b: 2 },
    { a: 2, b: 1 },
  ],
  [
    "transformer maps top-level keys only",
    [transformer({ fieldMap: { "a.b": "x" } }), returns("[Object.keys(input), typeof input.x]")],
    { a: { b: 1 } },
    [["x"], "undefined"],
  ],
  [
    "transformer runs its script with useJs",
    [transformer({ useJs: true, js: "return input.a", fieldMap: { a: "x" } })],
    { a: 1 },
    1,
  ],
  [
    "transformer ignores its script without useJs",
    [transformer({ js: "return 0", fieldMap: { a: "x" } })],
    { a: 1 },
    { x: 1 },
  ],
  [
    "values pass between blocks as they are",
    [
      setvar("a", "js: return [new Date(0), new Map([[1, 2]]), (n) => n + 1]"),
      returns("[input[0].getTime(), input[1].get(1), input[2](2)]"),
    ],
    null,
    [0, 2, 3],
  ],
];

for (const [name, chain, body, expected] of OUTPUTS) {
  test(name, async () => assert.deepEqual(await output(chain, { body }), expected));
}

test("setvar refuses a repeated key at save", async () => {
  const items = [
    { key: "twice", value: 1 },
    { key: "twice", value: 2 },
  ];
  await assert.rejects(run([multiple("setvar", items)]), /setvar_1.*twice/);
});

test("transformer fails on a null input", async () => {
  const error = await failure([transformer({ fieldMap: { a: "b" } })]);
  assert.equal(error.block.key, "transformer_1");
  assert.match(error.message, /null/);
});

const ARRAY_OPERATIONS = [
  ["push adds at the end", { operation: "push", value: "js: return input" }, [1, 2, 3, "in"]],
  ["push adds a list as one item", { operation: "push", value: [4] }, [1, 2, 3, [4]]],
  ["push adds zero", { operation: "push", value: 0 }, [1, 2, 3, 0]],
  [
    "push may add the input",
    { operation: "push", value: 9, useParamAsInput: true },
    [1, 2, 3, "in"],
  ],
  ["unshift adds at the start", { operation: "unshift", value: "a" }, ["a", 1, 2, 3]],
  ["unshift may add the input", { operation: "unshift", useParamAsInput: true }, ["in", 1, 2, 3]],
  ["pop drops the last", { operation: "pop" }, [1, 2]],
  ["shift drops the first", { operation: "shift", useParamAsInput: true }, [2, 3]],
  [
    "filter tests each element",
    {
      operation: "filter",
      filterConditions: [{ lhs: "js: return input", operator: "neq", rhs: "2" }],
    },
    [1, 3],
  ],
  [
    "filter may await",
    { operation: "filter", filterConditions: [{ operator: "js", js: "return await (input > 2)" }] },
    [3],
  ],
  ["filter keeps all without conditions", { operation: "filter" }, [1, 2, 3]],
];

for (const [name, data, list] of ARRAY_OPERATIONS) {
  test(`arrayops: ${name}`, async () => {
    const chain = [
      script("list = [1, 2, 3]; return 'in'"),
      block("arrayops", { datasource: "list", ...data }),
      returns("{ input, list }"),
    ];
    assert.deepEqual(await output(chain), { input: list, list });
  });
}

test("arrayops: pop leaves an empty list empty", async () => {
  assert.deepEqual(
    await output([setvar("list", []), block("arrayops", { operation: "pop", datasource: "list" })]),
    [],
  );
});

for (const value of ["undefined", "'text'", "{ length: 0 }"]) {
  test(`arrayops: fails on a variable that is ${value}`, async () => {
    const error = await failure([
      script(`list = ${value}`),
      block("arrayops", { operation: "pop", datasource: "list" }),
    ]);
    assert.match(error.message, /datasource is not an array/);
  });
}

test("a literal list or object is fresh for each run", async () => {
  const executor = [script("list.push(++input.n)")];
  const route = await routeOf(easel, [
    setvar("list", []),
    block("foreachloop", { values: [{ n: 0 }] }, { executor }),
    getvar("list"),
    respond(),
  ]);
  for (let i = 0; i < 2; i++)
    assert.deepEqual(await (await easel.fetchDev(route.path)).json(), [1]);
});

const LOGS = [
  ["its message", { message: "Grüße" }, /info.*Grüße/i],
  ["at its level", { message: "js: return 'order ' + input.id", level: "warn" }, /warn.*order 41/i],
  ["the input if the message is blank", { message: "", level: "error" }, /error.*id.*41/i],
];

for (const [name, data, line] of LOGS) {
  test(`consolelog logs ${name}, and passes its input`, async () => {
    assert.deepEqual(await output([block("consolelog", data)], { body: { id: 41 } }), { id: 41 });
    await eventually(() => assert.match(easel.log, line));
  });
}
