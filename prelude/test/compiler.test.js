import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, compile, engine, runScript } from "./support/engine.js";

const unknownNames = (source) => compile(source).unknownReads.map(({ name }) => name);

const scopingScripts = [
  "f(); var seen; function f() { seen = 1 } return seen",
  "{ var a = 1; let b = 2 } return [a, typeof b]",
  "{ function f() { return 1 } } return f()",
  "{ async function f() {} } return typeof f",
  "{ let f = 1; { function f() {} } } return typeof f",
  '"use strict"; { function f() {} } return typeof f',
  "const f = function g() { return typeof g }; return [f(), typeof g]",
  "const C = class D { static a = typeof D; static { var e = 1 } }; return [C.a, typeof D, typeof e]",
  "try { throw { a: 1 } } catch ({ a, b = a }) { var c = a + b } return [c, typeof a]",
  "for (let i = 0; i < 2; i++) var last = i; for (const k in [1]); return [last, typeof i, typeof k]",
  "switch (typeof a) { case 'undefined': let a = 1; return a }",
  "function f(a = typeof b) { var b = 1; return a } return f()",
  "function f() { return (() => arguments[0])() } return f(3)",
  "const { a: [b, ...c], ...d } = { a: [1, 2], e: 3 }; return [b, c, d, typeof a]",
  "loop: for (;;) { break loop } return { loop: 1, [typeof key]: 2 }.undefined",
  "class A { #a = 1; has(b) { return #a in b } } return new A().has(new A())",
  "const globalThis = 1, globalThis$ = 2; return [globalThis, globalThis$, Math.abs(-3)]",
  "const local = 2; return eval('local + 1')",
  "try { throw 1 } catch (f) { { function f() {} } } return typeof f",
  "function f(a = typeof g) { { function g() {} } return [a, typeof g] } return [f(), typeof g]",
  "function f(a = arguments.length) { return a } return f(undefined, 2)",
  "return String.raw`a${1}\\n` + new Date(0).toISOString() // a comment at the end",
];

for (const source of scopingScripts) {
  test(`resolves names as the language does: ${source}`, () => assertSameAsNode(source));
}

const unhoistedFunctions = [
  "try { throw {} } catch ({ f }) { { function f() {} } }",
  "{ let f; if (true) function f() {} }",
  "(function (a = (seen = f)) { { function f() {} } })()",
];

for (const source of unhoistedFunctions) {
  test(`a function that is not hoisted hides no variable: ${source}`, async () => {
    const script = `f = 1; seen = 1; ${source}; return [seen, f, globalThis.f]`;
    assert.deepEqual(await runScript(script), [1, 1, 1]);
  });
}

test("finds a repeated declaration among many, and allows what the language allows", () => {
  const many = (declare) => Array.from({ length: 200 }, (_, n) => declare(`a${n}`)).join(";");
  const lets = many((name) => `let ${name}`);
  const vars = many((name) => `var ${name}`);
  const functions = many((name) => `function ${name}() {}`);
  for (const name of ["a0", "a199"]) {
    for (const earlier of [lets, vars, functions]) {
      assert.match(compile(`${earlier}; let ${name}`).error.message, /already been declared/);
    }
    assert.match(compile(`${lets}; { var ${name} }`).error.message, /already been declared/);
    assert.equal(compile(`${vars}; var ${name}`).error, undefined);
  }
  assert.equal(compile(`try {} catch (error) { ${lets}; var error }`).error, undefined);
});

test("offers the script's own names as suggestions, in the order of their first mention", () => {
  const { knownNames } = compile("late(function (first) {}); let second; function late() {} typo");
  assert.deepEqual(knownNames.slice(0, 5), ["input", "params", "late", "first", "second"]);
});

test("every kind of assignment to a free name sets a variable", async () => {
  const source = `
    a = 1; b ??= 2; c = 2; c++;
    ({ d, e = 5, key: f, ...g } = { d: 4, key: 6, h: 7 });
    [i, ...j] = [8, 9];
    for (k of [10]); for (l in { m: 0 }); for ({ n } of [{ n: 11 }]);
    globalThis.o = 12; globalThis["p"] = 13;
    (() => { q = { a } })();
    gone = 1; delete gone;`;
  const run = engine.startRun();
  await run.call(source);
  const expected = { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: { h: 7 }, i: 8, j: [9], k: 10 };
  Object.assign(expected, { l: "m", n: 11, o: 12, p: 13, q: { a: 1 } });
  assert.deepEqual(await run.call("return globalThis"), expected);
  assert.deepEqual(compile(source).writes.sort(), [...Object.keys(expected), "gone"].sort());
});

test("a script may declare input and params itself", async () => {
  assert.equal(await runScript("const input = 2; class params {} return input", 1), 2);
  assert.equal(await runScript("var input = input + 1; return input", 1), 2);
  assert.equal(await runScript("input += 1; return [input, globalThis.input].join()", 1), "2,");
});

test("a local globalThis in one function leaves the free one alone", async () => {
  const source = "a = 1; const f = (globalThis) => globalThis + a; return f(globalThis.a)";
  assert.equal(await runScript(source), 2);
});

test("only a top-level await makes the function async", () => {
  const isAsync = (source) => compile(source).code.startsWith("(load) => async");
  assert.equal(isAsync("return (async () => await 1)()"), false);
  assert.equal(isAsync("if (input) { await 1 }"), true);
  assert.equal(isAsync("for await (const a of []);"), true);
  assert.equal(isAsync("class A { [await 1]() {} }"), true);
});

test("reports names that nothing defines, once each", () => {
  const source = "total = 1;\nreturn [total, usr,\r\nusr, process, Math, logger, outputs, params]";
  assert.deepEqual(compile(source).unknownReads, [
    { name: "usr", line: 2 },
    { name: "process", line: 3 },
  ]);
  assert.deepEqual(unknownNames("a.b = 1; globalThis.c = 1; return c"), ["a"]);
});

test("tells whether the script returns a value", () => {
  assert.equal(compile("if (input) return 1").returnsValue, true);
  assert.equal(compile("return; function f() { return 1 }").returnsValue, false);
  assert.equal(compile("").returnsValue, false);
});

test("lists the app config keys that the script spells out", () => {
  const keysOf = (source) => compile(source).configKeys;
  assert.deepEqual(keysOf("return `https://${getConfig('A')}/` + getConfig(`B`)"), ["A", "B"]);
  assert.deepEqual(keysOf(`/* getConfig("A") */ return ['getConfig("B")', getConfig(input)]`), []);
  assert.deepEqual(keysOf('const getConfig = String; return getConfig("A")'), []);
});

test("lists each form of import", () => {
  const { imports } = compile(
    [
      'import crypto, { createHash as hash, "randomUUID" as uuid } from "node:crypto";',
      'import * as z from "zod"',
      'import "dayjs/plugin/utc.js"',
      'import type { User } from "./types"; import type Row from "pg"; import type * as T from "t"',
      'import { type Dayjs, unix } from "dayjs"; import { type Only } from "elsewhere"',
      'import type from "underscore"',
    ].join("\n"),
  );
  assert.deepEqual(imports.map(Object.values), [
    ["crypto", "crypto", "default", 1],
    ["hash", "crypto", "createHash", 1],
    ["uuid", "crypto", "randomUUID", 1],
    ["z", "zod", "*", 2],
    ["", "dayjs/plugin/utc", "*", 3],
    ["unix", "dayjs", "unix", 5],
    ["type", "underscore", "default", 6],
  ]);
});

test("an import is hoisted, and text that looks like one stays text", async () => {
  const source = 'const a = load(2)\nimport { range as load } from "underscore"\n[a[0]] = [7]\n';
  const text = '\nimport type X from "y"';
  assert.deepEqual(await runScript(`${source}return [a, \`${text}\`]`), [[7, 1], text]);
});

test("another script's import is visible, and hides a variable but not a local", async () => {
  const canvasImports = compile('import { range } from "underscore"').imports;
  const run = engine.startRun();
  await run.call("range = 5");
  assert.deepEqual(await run.call("return range(2)", { canvasImports }), [0, 1]);
  assert.equal(await run.call("const range = 1; return range", { canvasImports }), 1);
  assert.deepEqual(compile("range", canvasImports).unknownReads, []);
  assert.match(compile("range = 1", canvasImports).error.message, /imported from "underscore"/);
});

test("keeps every line where it was", () => {
  const { code } = compile('import {\r\n  z\r\n} from "zod"\nfourth\nz.fifth');
  assert.match(code.split("\n")[3], /fourth/);
  assert.match(code.split("\n")[4], /fifth/);
});

const refusals = [
  ["\nconst a = ;", 2, /^Unexpected token$/],
  ["}); (function () {", 1, /^Unexpected token$/],
  ["let a; let a", 1, /already been declared/],
  ["\n\nwith (input) {}", 3, /with statement/],
  ["export default 1", 1, /cannot export/],
  ["export const a = 1", 1, /cannot export/],
  ['await import("zod")', 1, /cannot call import\(\)/],
  ["import.meta.url", 1, /import\.meta/],
  ['\nimport fs from "node:fs"', 2, /no module "node:fs".*crypto, dayjs, underscore, zod/],
  ['import a from "constructor"', 1, /no module "constructor"/],
  ['import a from "dayjs/plugin/nope"', 1, /dayjs\/plugin\/utc/],
  ['import {\ncreateCipheriv } from "crypto"', 2, /no export "createCipheriv".*createHash/],
  ['import { strng } from "zod"', 1, /no export "strng".* string,/],
  [`return ${"[".repeat(100_000)}`, 1, /stack|deeply/],
];

for (const [source, line, message] of refusals) {
  test(`refuses ${JSON.stringify(source.slice(0, 50))}`, () => {
    const { error } = compile(source);
    assert.match(error.message, message);
    assert.equal(error.line, line);
  });
}
