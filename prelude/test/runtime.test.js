import assert from "node:assert/strict";
import { test } from "node:test";
import { describeFailure, engine, runScript, throughJson } from "./support/engine.js";

const { api } = engine;

test("variables and helpers stay with their run across await", async () => {
  const source = `
    name = getHeader("name");
    const read = getHeader;
    await new Promise((resolve) => setTimeout(resolve, input));
    logger.logInfo(name);
    return [name, read("name"), globalThis.name];`;
  const [slow, fast] = ["slow", "fast"].map((name) => engine.startRun({ headers: { name } }));
  const calls = [slow.call(source, { input: 20 }), fast.call(source, { input: 0 })];
  assert.deepEqual(await Promise.all(calls), [Array(3).fill("slow"), Array(3).fill("fast")]);
  assert.deepEqual([slow.logs, fast.logs], [[["info", "slow"]], [["info", "fast"]]]);
  assert.deepEqual(Object.keys(slow.scope), ["name"]);
});

test("assigning to a supplied name replaces it for that run only", async () => {
  const source = "return [typeof logger, typeof Map, typeof URL]";
  const run = engine.startRun();
  await run.call("logger = Map = URL = 1");
  assert.deepEqual(await run.call(source), ["number", "number", "number"]);
  assert.deepEqual(await runScript(source), ["object", "function", "function"]);
});

test("unknown names, and those of Node, read as undefined", async () => {
  const names = "nope, outputs, params, process, require, constructor, toString, __proto__";
  assert.equal(await runScript(`return [${names}].every((value) => value === undefined)`), true);
});

test("a promise, a thenable and a symbol settle later", async () => {
  assert.equal(await runScript("return Promise.resolve(1)"), 1);
  assert.equal(await runScript("return { then(resolve) { resolve(2) } }"), 2);
  assert.deepEqual(await runScript("return { then: 3 }"), { then: 3 });
  assert.equal(await runScript("return null"), null);

  const run = engine.startRun();
  const settled = new Promise((resolve) => run.calls.push((_, value) => resolve(value)));
  api.invoke(() => Symbol.iterator, run.scope, undefined, undefined, 0);
  assert.equal(await settled, Symbol.iterator);
});

test("helpers read the request", async () => {
  const run = engine.startRun({
    method: "POST",
    path: "/a/7",
    query: { q: "x" },
    route: { id: "7" },
    cookies: { c: "y" },
    config: { limit: 5 },
    body: '{"a": 1}',
  });
  const result = await run.call(`return [
    httpRequestMethod, httpRequestRoute, getQueryParam("q"), getRouteParam("id"), getCookie("c"),
    getConfig("limit"), getRequestBody().a, getRawBody().toString(), trigger.kind,
    getResponseBody(), getResponseStatus(), abortSignal.aborted].map(String).join("|")`);
  assert.equal(result, 'POST|/a/7|x|7|y|5|1|{"a": 1}|route|null|null|false');
});

test("helpers set headers and cookies", async () => {
  const run = engine.startRun();
  await run.call(`
    setHeader("X-Count", 3);
    setCookie("a", { value: 1, expiry: "1970-01-01T00:00:01Z", httpOnly: true, samesite: "Lax" });
    setCookie("b", { value: "x", expiry: new Date(5), path: "/b", domain: "example.com" });`);
  assert.deepEqual(run.headers, [["X-Count", "3"]]);
  const common = { httpOnly: false, secure: false };
  assert.deepEqual(throughJson(run.cookies), [
    ["a", { ...common, value: "1", path: "/", expiresMs: 1000, httpOnly: true, samesite: "Lax" }],
    ["b", { ...common, value: "x", path: "/b", expiresMs: 5, domain: "example.com" }],
  ]);
  await assert.rejects(run.call('setCookie("a", { value: 1, expiry: "soon" })'), /not "soon"/);
  await assert.rejects(run.call('setCookie("a", "b")'), /a name and an object/);
});

test("logger and console write at their levels", async () => {
  const run = engine.startRun();
  await run.call('logger.logWarn("a", { b: "c" }, 1); console.error("%s is 100%%", "it", [1])');
  assert.deepEqual(run.logs, [
    ["warn", 'a {"b":"c"} 1'],
    ["error", "it is 100% [1]"],
  ]);
});

test("timers fire, repeat and stop, and an error in one reaches the host", async () => {
  const run = engine.startRun();
  const seen = await run.call(`
    const seen = [];
    clearTimeout(setTimeout(() => seen.push("cleared")));
    clearTimeout(undefined);
    setTimeout(() => { throw new Error("late") });
    setTimeout(async () => { throw new Error("later") });
    queueMicrotask(() => { throw new Error("soon") });
    queueMicrotask(() => seen.push("microtask"));
    await new Promise((resolve) => {
      const timer = setInterval((word) => {
        if (seen.push(word) < 3) return;
        clearInterval(timer);
        setTimeout(resolve, 10);
      }, 1, "tick");
    });
    return seen;`);
  assert.deepEqual(seen, ["microtask", "tick", "tick"]);
  assert.deepEqual(run.logs, [["error", "Uncaught Error: soon"]]);
  assert.deepEqual(run.uncaught, ["late", "later"]);
});

const failures = [
  ['throw new TypeError("bad")', { message: "bad" }],
  ['await 0; throw new Error("a", { cause: new Error("b") })', { message: "a", cause: "b" }],
  ['throw "text"', { message: "text" }],
  ["throw undefined", { message: "undefined" }],
  ["throw { code: 7, payload: 1 }", { message: '{"code":7,"payload":1}' }],
  ["throw new RangeError()", { message: "RangeError" }],
  ["throw new ValidationError([{ a: 1 }])", { message: "Validation failed", payload: [{ a: 1 }] }],
  ["throw new ValidationError()", { message: "Validation failed", payload: null }],
  [
    "const a = []; a.push(a); throw new ValidationError(a)",
    { message: "Validation failed", payload: "[[Circular]]" },
  ],
  [
    "throw { get message() { throw 1 } }",
    { message: "The script threw a value that cannot be read" },
  ],
];

for (const [source, expected] of failures) {
  test(`describes ${source}`, async () => {
    const { kind = "Error", ...rest } = await describeFailure(source);
    assert.deepEqual(rest, expected);
    assert.equal(kind, /new (\w*Error)/.exec(source)?.[1] ?? "Error");
  });
}

test("a stack keeps only the frames of the user's scripts", () => {
  const stack = "f@easel:zod:1:90\nmap@[native code]\n@if_1.js:2:7\ninvoke@easel:runtime:1:5";
  assert.equal(JSON.parse(api.describeError({ message: "a", stack })).stack, "at if_1.js:2");
});

test("the start of a value's JSON is read without the rest", () => {
  const start = (code) => api.startOfJson(engine.evaluate(`(${code})`), 100);
  assert.equal(
    start("{ a: [1, undefined, new Date(0)], f() {}, b: { data: new Uint16Array(2) } }"),
    '{"a":[1,null,"1970-01-01T00:00:00.000Z"],"b":{"data":"(4 bytes)"}}',
  );
  const long = start("['😀'.repeat(1000), { get unread() { throw new Error(); } }]");
  assert.ok(long.startsWith(`["${"😀".repeat(100)}`) && long.length < 300);
});

test("the start of a Map is an object if its keys are text, and else a list, as is a Set", () => {
  const start = (code) => api.startOfJson(engine.evaluate(`(${code})`), 100);
  assert.equal(start('new Map([["a", new Set([1, "b"])]])'), '{"a":[1,"b"]}');
  assert.equal(start('{ map: new Map([["a", 1], [2, 3]]) }'), '{"map":[["a",1],[2,3]]}');
  assert.equal(start("[new Map(), new Set()]"), "[{},[]]");
  const long = start("new Set(Array(100_000).keys())");
  assert.ok(long.startsWith("[0,1,2,") && long.length < 300);
  assert.throws(() => start("((set) => set.add(set))(new Set())"), /contains itself/);
});

test("a sample of the variables is bounded, and names those that it cannot read", async () => {
  async function sample(source) {
    const run = engine.startRun();
    await run.call(source);
    return api.sampleVariables(run.scope).split("\n");
  }
  assert.deepEqual(
    await sample("n = 1; seen = new Set([2]); loop = {}; loop.self = loop; f = () => {}"),
    ["n=1", "seen=[2]", "loop", "f=null"],
  );
  assert.deepEqual(await sample('text = "a".repeat(9000)'), [`text="${"a".repeat(199)}`]);
  const many = await sample("for (let i = 0; i < 99; i++) globalThis[`v${i}`] = i");
  assert.deepEqual([many.length, many.at(-1)], [50, "v49=49"]);
});

test("only an error of httpClient has a status and a body, and the body is bounded", async () => {
  const describe = (name, data) =>
    describeFailure(`throw { name: "${name}", response: { status: 500, data: ${data} } }`);
  const { status, body } = await describe("HttpClientError", "{ a: [1] }");
  assert.deepEqual([status, body], [500, '{"a":[1]}']);
  assert.equal((await describe("HttpClientError", '"a".repeat(99_000)')).body.length, 64 * 1024);
  const other = await describe("Error", "1");
  assert.deepEqual([other.status, other.body], [undefined, undefined]);
});

test("getError and getIdempotencyKey ask the host about their own run", async () => {
  const run = engine.startRun({ lastError: { code: "failed" }, idempotencyKey: "key" });
  const result = await run.call("return [getError(), getIdempotencyKey()]");
  assert.deepEqual(result, [{ code: "failed" }, "key"]);
});

test("formats any value for the log", () => {
  const format = (code) => api.formatLog(engine.evaluate(`(${code})`));
  assert.equal(format('"as it is"'), "as it is");
  assert.equal(
    format("{ a: [1n, undefined, NaN], f() {} }"),
    '{"a":[1,undefined,NaN],"f":[Function f]}',
  );
  assert.equal(format("new Map([[1, new Set([2])]])"), "Map [[1,Set [2]]]");
  assert.equal(format("[new Date(0)]"), '["1970-01-01T00:00:00.000Z"]');
  assert.equal(format("new Uint16Array(2)"), "[Uint16Array of 4 bytes]");
  assert.equal(format('new TypeError("a", { cause: "b" })'), 'TypeError: a (cause: "b")');
  assert.equal(format("((a) => (a.self = a))({})"), '{"self":[Circular]}');
  assert.equal(format("{ get a() { throw 1 } }"), "[Unreadable]");
  assert.match(format("Array(20_000).fill(0)"), /,0,\.\.\. 10001 more]$/);
});

test("compares as JavaScript does, but orders decimal texts as numbers", () => {
  const operators = ["eq", "neq", "gt", "gte", "lt", "lte", "same"];
  const holding = (left, right) => operators.filter((name) => api.compare(name, left, right));
  assert.deepEqual(holding("5", 5), ["eq", "gte", "lte"]);
  assert.deepEqual(holding(5, 5), ["eq", "gte", "lte", "same"]);
  assert.deepEqual(holding("10a", "9a"), ["neq", "lt", "lte"]);
  assert.deepEqual(holding("10", "9"), ["neq", "gt", "gte"]);
  assert.deepEqual(holding(10n, "9"), ["neq", "gt", "gte"]);
});

test("tells empty values from others", () => {
  const verdicts = (list) => new Set(engine.evaluate(list).map(api.isEmpty));
  assert.deepEqual(verdicts('[null, undefined, "", [], {}, new Map()]'), new Set([true]));
  assert.deepEqual(verdicts('[0, false, " ", [0], { a: 0 }, new Date()]'), new Set([false]));
  assert.equal(api.isEmpty(api.makeFile(engine.evaluate("new Uint8Array(1)"), "a", "")), false);
});

test("gives the bytes of every binary value", () => {
  const bytes = engine.evaluate("new Uint8Array([1, 2, 3, 4])");
  const views = engine.evaluate(
    "({ buffer }) => [new Uint16Array(buffer, 2), new DataView(buffer, 2), buffer.slice(2)]",
  )(bytes);
  const file = api.makeFile(bytes.subarray(2), "a.png", "image/png");
  for (const value of [...views, file, api.makeBlob(bytes.subarray(2), "")]) {
    assert.deepEqual([...value[api.bytesKey]], [3, 4]);
  }
  assert.deepEqual([file.name, file[api.mediaTypeKey]], ["a.png", "image/png"]);
  assert.equal(engine.evaluate("[1]")[api.bytesKey], undefined);
});

test("a form lists repeated names, and __proto__ is a key like any other", () => {
  const form = api.makeForm(["tag", "a", "__proto__", "x", "tag", "b", "toString", "c"]);
  assert.equal(JSON.stringify(form), '{"tag":["a","b"],"__proto__":"x","toString":"c"}');
});

test("only what is iterable has items", () => {
  const lists = engine
    .evaluate('[{ length: 2 }, 5, new Set([1]), "ab"]')
    .map((each) => api.toArray(each));
  assert.deepEqual(throughJson(lists), [[], [], [1], ["a", "b"]]);
});

test("revives dates and bytes in the named columns only", () => {
  const time = "2030-05-01T08:00:00.000Z";
  const row = { at: [[time], "infinity", null], file: { type: "Buffer", data: [255] }, note: time };
  const rows = [row];
  assert.equal(api.reviveRows(rows, ["at", "file", "absent"]), rows);
  assert.equal(row.at[0][0].getTime(), Date.parse(time));
  assert.deepEqual(row.at.slice(1), ["infinity", null]);
  assert.deepEqual([row.file.toString("hex"), row.note, "absent" in row], ["ff", time, false]);
  assert.equal(api.reviveRows({ at: time }, ["at"]).at.getTime(), Date.parse(time));
});
