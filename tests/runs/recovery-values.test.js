// A value is the same after the journal as before it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block, returns, savedAs } from "../support/chains.js";
import { startDatabases } from "../support/databases.js";
import { startEndpoints } from "../support/endpoints.js";
import { script } from "../support/index.js";
import { crashServer, gate, loop, Runs, workflowOf } from "../support/runs.js";

const { easel, pg } = await startDatabases({ timezone: "Asia/Tokyo", env: { TZ: "Asia/Tokyo" } });
const runs = new Runs(easel);
const endpoint = await startEndpoints();

/** Spells a value out with its types. It runs inside Easel's scripts, and here for comparison. */
function show(value) {
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (value instanceof Uint8Array)
    return `${Buffer.isBuffer(value) ? "Buffer" : "bytes"}(${[...value]})`;
  if (value instanceof Map || value instanceof Set)
    return `${value.constructor.name}${show([...value])}`;
  if (value instanceof RegExp || value instanceof Error) return String(value);
  if (Array.isArray(value)) return `[${Array.from(value, show)}]`;
  if (typeof value === "object" && value !== null) return `{${show(Object.entries(value))}}`;
  if (typeof value === "string") return JSON.stringify(value);
  return `${typeof value} ${Object.is(value, -0) ? "-0" : String(value)}`;
}

const showing = (expression) => script(`${show}; return show(${expression});`);
const evaluate = (code) => new Function(code)();

/** Runs `before`, a gate and `after`, with a crash at the gate, and gives the output. */
async function acrossGate(before, after) {
  const workflow = await workflowOf(easel, [...before, gate(), ...after]);
  const run = await runs.startUntil(workflow, "waiting");
  await crashServer(easel);
  await runs.answer(run);
  return runs.output(run);
}

const VALUES = {
  dates: "[new Date(1711846800123), new Date(-1e14), new Date(NaN)]",
  "big integers": "[9007199254740993n, 5n, -(2n ** 80n)]",
  bytes: "[Buffer.from([0, 255, 92]), new Uint8Array([1, 2]), new Uint8Array(0)]",
  "undefined and null": "[undefined, null, { gone: undefined }]",
  numbers: "[0.1 + 0.2, -0, NaN, -Infinity, 1e300, 2 ** 60]",
  "maps, sets, patterns and errors": "[new Map([[1, 2]]), new Set([1]), /a/g, new RangeError('r')]",
  "odd text": String.raw`["", "a\0b", "\ud83c", "Zoë 🎨\r\n", "js: return 1", "{{n1}}"]`,
  "what only looks like another type": `["2024-03-31T01:00:00.000Z", "9007199254740993",
    { $date: 0 }, { $: "Date", v: 0 }, { type: "Buffer", data: [1] }, ["Date", 0]]`,
  "keys, and their order": `[{ z: 1, a: 2, "": 3 }, JSON.parse('{"__proto__": {"x": 1}}')]`,
};

for (const [name, code] of Object.entries(VALUES)) {
  test(`${name} come back in a variable and in an output`, async () => {
    const before = [savedAs("kept", script(`held = { deep: ${code} }; return ${code};`))];
    const expected = show(evaluate(`return [${code}, ${code}];`));
    assert.equal(await acrossGate(before, [showing("[held.deep, outputs.kept]")]), expected);
  });
}

// Each line is a step of its own.
const CHANGES = {
  "a list": ["v = [3, 1]", "v.push(2)", "v.sort()", "v.shift()", "v.splice(1, 0, 'x')", "v[0] = 9"],
  "a list that shrinks and grows": ["v = [1, 2, 3]", "v.length = 1", "v.pop(); v.push(7, 8)"],
  "a nested object": [
    "v = { rows: [{ n: 1 }], gone: 1 }",
    "v.rows[0].n += 1",
    "delete v.gone",
    "v.rows.push({ tags: [] }); v.rows[0].more = true",
    "v.rows[1].tags.push(1n)",
  ],
  "a date and bytes": ["v = [new Date(0), new Uint8Array(2)]", "v[0].setTime(5)", "v[1][1] = 7"],
  "a variable that changes its type": ["v = [1]", "v = { 0: 1 }", "v = undefined"],
  "a list under two names": ["v = []; w = v", "w.push(1)"],
};

for (const [name, lines] of Object.entries(CHANGES)) {
  test(`changes in place to ${name} come back`, async () => {
    const expected = show(evaluate(`let v, w; ${lines.join("; ")}; return v;`));
    assert.equal(await acrossGate(lines.map(script), [showing("v")]), expected);
  });
}

test("two names for one list are still one list afterwards", async () => {
  const after = [script("alias.push(2);"), returns("list")];
  assert.deepEqual(await acrossGate([script("list = [1]; alias = list;")], after), [1, 2]);
});

test("changes by blocks, js: fields and a step's input come back", async () => {
  const before = [
    block("setvar", { key: "list", value: [] }),
    loop(2, [block("arrayops", { operation: "push", datasource: "list", useParamAsInput: true })]),
    block("setvar", { key: "length", value: "js: return list.push('field')" }),
    block("getvar", { key: "list" }),
    script("input.push('input');"),
  ];
  const output = await acrossGate(before, [returns("[list, length]")]);
  assert.deepEqual(output, [[0, 1, "field", "input"], 3]);
});

test("a step's recorded result does not follow later changes", async () => {
  const chain = [script("list = [1]; return list;"), script("list.push(2);")];
  const { steps } = await runs.startUntil(await workflowOf(easel, chain), "succeeded");
  assert.deepEqual(steps.find(({ key }) => key === "jsrunner_1").result, [1]);
});

test("a database's dates neither shift nor change type, on a server in Tokyo", async () => {
  const table = await pg.table(
    "day DATE, plain TIMESTAMP, endless TIMESTAMPTZ, zoned TIMESTAMPTZ",
    "VALUES ('2024-03-31', '2024-03-31 02:30:00', 'infinity', '2024-03-31 01:00:00.123+00')",
  );
  const row = {
    day: "2024-03-31",
    plain: "2024-03-31 02:30:00",
    endless: "infinity",
    zoned: new Date("2024-03-31T01:00:00.123Z"),
  };
  const read = pg.block("getsingle", table);
  const output = await acrossGate([savedAs("row", read)], [read, showing("[outputs.row, input]")]);
  assert.equal(output, show([row, row]));
});

// Each has the code before the crash, an expression for after it, and what that gives.
const NOT_DATA = {
  "a function in a variable": ["helper = () => 1;", "helper()", 1],
  "a function deep in a variable": [
    "state = { list: [{ helper: () => 2 }] };",
    "state.list[0].helper()",
    2,
  ],
  "a closure with its private state": [
    "let count = 0; next = () => (count += 1); next(); next();",
    "next()",
    3,
  ],
  "a function as the output": ["return () => 4;", "outputs.kept()", 4],
  "a class instance with a private field": [
    `Point = class { #x = 1; move() { return (this.#x += 2); } };
    point = new Point(); point.move();`,
    "[point instanceof Point, point.move()]",
    [true, 5],
  ],
  "a class instance in the output": [
    "return [new (class Point {})()];",
    "outputs.kept[0].constructor.name",
    "Point",
  ],
  "a generator that is under way": [
    "letters = (function* () { yield* 'abc'; })(); letters.next();",
    "[...letters]",
    ["b", "c"],
  ],
  "an object that holds itself": ["v = {}; v.self = v;", "v.self === v", true],
};

for (const [name, [code, expression, expected]] of Object.entries(NOT_DATA)) {
  test(`${name} comes back`, async () => {
    const output = await acrossGate([savedAs("kept", script(code))], [returns(expression)]);
    assert.deepEqual(output, expected);
  });
}

test("the clock and chance give the same values again, and then new ones", async () => {
  const effect = endpoint();
  const draw = `[Date.now(), new Date().toISOString(), Math.random(), Math.random(),
    crypto.randomUUID(), [...crypto.getRandomValues(new Uint8Array(8))],
    randomBytes(8).toString("hex")]`;
  const before = [
    script(`import { randomBytes } from "crypto"; drawn = ${draw};`),
    effect.write("drawn"),
  ];
  const [replayed, fresh] = await acrossGate(before, [returns(`[drawn, ${draw}]`)]);
  assert.deepEqual(effect.values, [replayed]);
  assert.notEqual(replayed[2], replayed[3]);
  for (const [index, value] of fresh.entries()) assert.notDeepEqual(value, replayed[index]);
});
