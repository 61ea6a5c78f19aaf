import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "./support/engine.js";

const usageOf = (source) => compile(source).usage;

/** Spells each read as a path, with `?` after each part whose absence the script allows for. */
function spell(name, reads) {
  const spellings = reads.map(({ path, isTested }) =>
    [name, ...path].map((part, index) => (isTested[index] ? `${part}?` : part)).join("."),
  );
  return [...new Set(spellings)];
}

const INPUT_READS = {
  "return input.user.email": ["input.user.email"],
  'return input["first name"]': ["input.first name"],
  "return input.rows[0].id": ["input.rows.0.id"],
  "return `${input.id}`": ["input.id"],
  "return input.rows[index].id": ["input.rows"],
  "return input.rows.map((row) => row.id)": ["input.rows"],
  "return input.name.trim().length": ["input.name"],
  "const { a, b: renamed, c = 1, ...rest } = input": ["input.a", "input.b", "input.c?"],
  "const { zip } = input.address": ["input.address.zip"],
  "return input?.a?.b": ["input?.a?.b"],
  "return input.a ?? 1": ["input.a?"],
  "return input?.a ?? 1": ["input?.a?"],
  "return input.a || 1": ["input.a?"],
  "return input.a && input.a.b": ["input.a?", "input.a?.b?"],
  "return input.a ? input.a.b : 0": ["input.a?", "input.a?.b"],
  "if (!input) return 0; return input.a": ["input?", "input?.a"],
  "if (input.a === undefined) return 0; return input.a": ["input.a?"],
  "return input.a == null": ["input.a?"],
  'return typeof input.a === "string"': ["input.a?"],
  'return "a" in input ? input.a : 0': ["input", "input.a?"],
  'return Object.hasOwn(input, "a") ? input.a : 0': ["input", "input.a?"],
  'return input.hasOwnProperty("a") ? input.a : 0': ["input", "input.a?"],
  "return Array.isArray(input.a) ? input.a : []": ["input.a?"],
  "return Boolean(input.a)": ["input.a?"],
  "return input.a?.()": ["input.a?"],
  "try { return input.a.b } catch { return 0 }": ["input?.a?.b?"],
  "return input.a > 1": ["input.a"],
  "return [1].map((input) => input.a)": [],
  "{ const input = { a: 1 }; return input.a }": [],
  "return other.input.a": [],
  '// input.a\nreturn "input.b"': [],
};

for (const [source, expected] of Object.entries(INPUT_READS)) {
  test(`finds what is read of input in: ${source}`, () => {
    assert.deepEqual(spell("input", usageOf(source).inputReads), expected);
  });
}

const CHANGES_OF_INPUT = [
  "input.a = 1",
  "input.a ??= 1",
  "input.a++",
  "input = { a: 1 }",
  "[input.a] = [1]",
  "({ x: input.a } = { x: 1 })",
  "({ x: input.a = 1 } = {})",
  "for (input.a of [1]);",
  "input[key] = 1",
  "Object.assign(input, { a: 1 })",
  "const alias = input; alias.a = 1",
  "function fill(row) { row.a = 1 } fill(input)",
  'import _ from "underscore"; _.defaults(input, { a: 1 })',
  "getRequestBody().a = 1",
];

for (const change of CHANGES_OF_INPUT) {
  test(`claims nothing about the fields of input after: ${change}`, () => {
    const { inputReads } = usageOf(`${change}; return input.a`);
    assert.deepEqual(
      inputReads.flatMap(({ path }) => path),
      [],
    );
    assert.equal(usageOf(`${change}; return input`).returns, "anything");
  });
}

test("gives each read its line, whatever the line ends", () => {
  for (const lineEnd of ["\n", "\r\n"]) {
    const usage = usageOf(["input.a;", "", "outputs.b;", "input.c;", "// done"].join(lineEnd));
    const lines = [...usage.inputReads, ...usage.outputReads].map(({ line }) => line);
    assert.deepEqual(lines, [1, 4, 3]);
    assert.equal(usage.lastLine, 4);
  }
});

test("reads of outputs stop at the saved name", () => {
  const { outputReads } = usageOf("const { a } = outputs; return [outputs.b.id, outputs[key]]");
  assert.deepEqual(spell("outputs", outputReads), ["outputs.a", "outputs.b", "outputs"]);
});

const IS_CONDITIONAL = {
  "return outputs.a": false,
  "const b = 1; return { a: outputs.a.id, b }": false,
  "if (b) return outputs.a": true,
  "return b ? outputs.a : 0": true,
  "return b && outputs.a": true,
  "if (!b) return 0; return outputs.a": true,
  "switch (b) { case 1: return 0 } return outputs.a": true,
  "for (const b of input) use(outputs.a)": true,
  "return input.map(() => outputs.a)": true,
};

for (const [source, expected] of Object.entries(IS_CONDITIONAL)) {
  test(`tells whether the read may be passed over in: ${source}`, () => {
    assert.equal(usageOf(source).outputReads[0].isConditional, expected);
  });
}

test("a script that may add to outputs counts as writing it", () => {
  const writesOutputs = (source) => compile(source).writes.includes("outputs");
  for (const source of ["outputs.a = 1", "outputs ??= {}", "Object.assign(outputs, input)"]) {
    assert.ok(writesOutputs(source), source);
  }
  assert.ok(!writesOutputs("const row = {}; row.a = outputs.a; return row"));
});

const RESULTS = {
  "console.log(input)": ["nothing"],
  "if (input) return;": ["nothing"],
  "input.map((row) => { return row.id })": ["nothing"],
  'throw new Error("No")': ["anything"],
  "return input": ["input"],
  "if (!input) throw new Error(); return input": ["input"],
  'return { a: 1, "b c": 2, d, e() {} }': ["fields", "a", "b c", "d", "e"],
  "if (input) return { a: 1 }; return { a: 2, b: 3 }": ["fields", "a", "b"],
  "return { ...input, a: 1 }": ["anything"],
  "return { [key]: 1 }": ["anything"],
  "return { __proto__: input }": ["anything"],
  "if (input) return input; return { a: 1 }": ["anything"],
  "const result = { a: 1 }; return result": ["anything"],
};

for (const [source, [expected, ...fields]] of Object.entries(RESULTS)) {
  test(`tells what is returned by: ${source}`, () => {
    const { returns, returnedFields } = usageOf(source);
    assert.equal(returns, expected);
    if (expected === "fields") assert.deepEqual(returnedFields, fields);
  });
}

test("lists the literals given to getRouteParam, dbQuery and t.skip", () => {
  const { routeParams, queries, skips } = usageOf(`getRouteParam("id"); getRouteParam(name);
    await dbQuery(\`SELECT 1\`, []); await dbQuery(\`SELECT \${name}\`); await dbQuery("a" + name);
    t.skip(null, "failure");
    { const dbQuery = String; dbQuery("not SQL") }`);
  assert.deepEqual(routeParams, [{ name: "id", line: 1 }]);
  assert.deepEqual(queries, [{ name: "SELECT 1", line: 2 }]);
  assert.deepEqual(skips, [{ name: "failure", line: 3 }]);
});

test("tells whether a script calls other servers", () => {
  assert.ok(usageOf("await fetch(input)").makesRequests);
  assert.ok(usageOf("await httpClient.get(input)").makesRequests);
  assert.ok(!usageOf("const fetch = String; return input.httpClient + fetch(1)").makesRequests);
});
