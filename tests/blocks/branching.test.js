import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  assertReply,
  block,
  chainRunner,
  named,
  respond,
  returns,
  throws,
} from "../support/chains.js";
import { script, startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, failure } = chainRunner(easel);

const YES = { lhs: 1, operator: "eq", rhs: 1 };
const NO = { lhs: 1, operator: "eq", rhs: 2 };
const THROWING = { operator: "js", js: "throw new Error('evaluated')" };
const or = (condition) => ({ ...condition, chain: "or" });
const js = (expression) => `js: return ${expression}`;

const CONDITIONS = [
  ["eq is loose", [{ lhs: "5", operator: "eq", rhs: 5 }], true],
  ["eq minds letter case", [{ lhs: "Zoë", operator: "eq", rhs: "zoë" }], false],
  ["eq takes null for undefined", [{ lhs: js("null"), operator: "eq", rhs: js("void 0") }], true],
  ["eq takes booleans", [{ lhs: js("input.n > 1"), operator: "eq", rhs: true }], true],
  ["eq compares objects by identity", [{ lhs: js("{}"), operator: "eq", rhs: js("{}") }], false],
  ["neq is loose", [{ lhs: 0, operator: "neq", rhs: "" }], false],
  ["gt converts text beside a number", [{ lhs: "10", operator: "gt", rhs: 9 }], true],
  ["gt compares two texts as text", [{ lhs: "10a", operator: "gt", rhs: "9a" }], false],
  ["gt compares two decimal texts as numbers", [{ lhs: "10", operator: "gt", rhs: "9" }], true],
  ["gt compares dates", [{ lhs: js("new Date(2)"), operator: "gt", rhs: js("new Date(1)") }], true],
  [
    "gt is exact for big integers",
    [{ lhs: js("2n ** 53n + 1n"), operator: "gt", rhs: 2 ** 53 - 1 }],
    true,
  ],
  ["gte includes equality", [{ lhs: js("input.n"), operator: "gte", rhs: "7" }], true],
  ["gte is false for a missing value", [{ lhs: js("input.x"), operator: "gte", rhs: 0 }], false],
  ["lt excludes equality", [{ lhs: 7, operator: "lt", rhs: js("input.n") }], false],
  ["lte includes equality", [{ lhs: 7, operator: "lte", rhs: js("await input.n") }], true],
  ["lte is false for NaN", [{ lhs: "abc", operator: "lte", rhs: 1 }], false],
  ...["null", "undefined", "''", "[]", "{}"].map((value) => [
    `${value} is empty`,
    [{ lhs: js(value), operator: "is_empty" }],
    true,
  ]),
  ...["0", "false", "' '", "[null]", "{ a: undefined }"].map((value) => [
    `${value} is not empty`,
    [{ lhs: js(value), operator: "is_not_empty" }],
    true,
  ]),
  ["js takes a truthy value", [{ operator: "js", js: "return input.n" }], true],
  ["js drops its prefix", [{ operator: "js", js: "js: return input.x" }], false],
  ["an empty list holds", [], true],
  ["entries are joined by and", [YES, NO], false],
  ["and has no priority over or", [YES, or(YES), NO], false],
  ["or rescues all before it", [NO, NO, or(YES)], true],
  ["the first entry's chain is ignored", [or(NO)], false],
  ["and short-circuits", [NO, THROWING], false],
  ["or short-circuits", [YES, or(THROWING)], true],
  ["a group is a pair of brackets", [YES, or({ group: [YES, NO] })], true],
  ["groups nest", [YES, { group: [NO, or({ group: [YES, { group: [NO] }] })] }], false],
  ["an empty group is dropped", [NO, or({ group: [{ group: [] }] })], false],
  ["an empty first group is dropped", [{ group: [] }, or(NO)], false],
];

for (const [name, conditions, holds] of CONDITIONS) {
  test(`if: ${name}`, async () => {
    const branches = { success: [respond("200")], failure: [respond("400")] };
    const call = await run([block("if", { conditions }, branches)], { body: { n: 7 } });
    assertReply(call, holds ? 200 : 400, { n: 7 });
  });
}

test("if: an open branch ends the chain with the input", async () => {
  const chain = [block("if", { conditions: [NO] }, { success: [respond("201")] })];
  assertReply(await run(chain, { body: { n: 7 } }), 200, { n: 7 });
});

test("if: an operand that throws fails the block instead of taking failure", async () => {
  const error = await failure([block("if", { conditions: [THROWING] }, { failure: [respond()] })]);
  assert.equal(error.block.key, "if_1");
  assert.match(error.message, /evaluated/);
});

test("edges may converge", async () => {
  const branches = {
    success: [returns("'yes'"), named("end", respond("201"))],
    failure: [named("no", returns("'no'"))],
  };
  const ops = [{ op: "connect", from: "no", to: "end" }];
  assertReply(await run([block("if", { conditions: [NO] }, branches)], { ops }), 201, "no");
});

function switchOf(data) {
  const cases = ["a", "b", "c"].map((ref) => [named(ref, returns(`["${ref}", input]`))]);
  return block("switch", data, { case: cases });
}

const byValue = (value, matches) => ({ useValue: true, value, matches });

// The last column is the case taken, if any.
const SWITCHES = [
  ["plain text matches equal text", { conditions: { a: "tea", b: "咖啡" } }, "咖啡", "b"],
  ["plain text is trimmed", { conditions: { b: "  tea\r\n" } }, "tea", "b"],
  ["digits are a number", { conditions: { b: "-1.50" } }, -1.5, "b"],
  ["digits do not match text", { conditions: { a: "5" } }, "5"],
  ["an exponent stays text", { conditions: { a: "1e3" } }, "1e3", "a"],
  ["false is a boolean", { conditions: { a: "true", b: "false" } }, false, "b"],
  ["null stays text", { conditions: { a: "null" } }, "null", "a"],
  ["a number may be stored as one", { conditions: { c: 0 } }, 0, "c"],
  ["code matches if truthy", { conditions: { a: js("0"), b: js("input.n") } }, { n: 2 }, "b"],
  ["blank entries never match", { conditions: { a: "", b: "js:" }, defaultCase: "c" }, "", "c"],
  ["the first match wins", { conditions: { a: "1", b: "js: throw 1", c: "1" } }, 1, "a"],
  ["order decides", { conditions: { a: "1", b: "1", c: "1" }, order: ["c", "a"] }, 1, "c"],
  ["unlisted cases follow in edge order", { conditions: { b: "1", a: "1" }, order: ["c"] }, 1, "a"],
  ["the default's test is ignored", { conditions: { a: "1", b: "1" }, defaultCase: "a" }, 1, "b"],
  ["the default takes the rest", { conditions: { a: "1" }, defaultCase: "b" }, 2, "b"],
  ["no match stops the chain with the input", { conditions: { a: "1" } }, { n: 2 }],
  ["a value meets typed text", byValue("return input.n", { a: "1", b: "2" }), { n: 2 }, "b"],
  ["a value meets code strictly", byValue("js: return '2'", { a: js("2"), b: js("'2'") }), 1, "b"],
  ["a value runs once", byValue("return n = (n ?? 0) + 1", { a: "0", b: "2", c: "1" }), 1, "c"],
  ["an undefined value meets no blank", byValue("return", { a: "", b: "js:" }), 1],
  ["a value ignores conditions", { ...byValue("return 1", {}), conditions: { a: "1" } }, 1],
];

for (const [name, data, body, taken] of SWITCHES) {
  test(`switch: ${name}`, async () => {
    assertReply(await run([switchOf(data)], { body }), 200, taken ? [taken, body] : body);
  });
}

test("switch: no match inside a loop ends only that round", async () => {
  const keep = named("two", script("kept = input"));
  const executor = [block("switch", { conditions: { two: "2" } }, { case: [keep] })];
  const chain = [block("forloop", { start: 0, end: 4 }, { executor }), returns("{ kept }")];
  assertReply(await run(chain), 200, { kept: 2 });
});

test("switch: an error in a case does not fall to the default", async () => {
  const cases = [[named("a", throws("in a"))], [named("b", respond())]];
  const chain = [block("switch", { conditions: { a: "1" }, defaultCase: "b" }, { case: cases })];
  assert.match((await failure(chain, { body: 1 })).message, /in a/);
});
