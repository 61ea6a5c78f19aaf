import assert from "node:assert/strict";
import { test } from "node:test";
import { onJsc } from "./support/heap.js";

test("every kind of value comes back, and so do changes in it", () => {
  const pairs = onJsc(({ Run, recover, fingerprint, load }) => {
    const run = new Run();
    const { Buffer, Blob, File, URL, URLSearchParams, ValidationError } = run.scope;
    const dayjs = load("dayjs").default;
    for (const name of ["utc", "timezone"]) dayjs.extend(load(`dayjs/plugin/${name}`).default);
    const bytes = Uint8Array.of(1, 2, 3, 4);
    const all = {
      primitives: [undefined, null, NaN, Infinity, -Infinity, -0, 2n ** 70n, "\ud800", 1e21],
      lookalikes: [{ $: 0 }, { $: "NaN" }, JSON.parse('{"__proto__":{"$":1},"2":[],"1":[]}')],
      holes: Object.assign(Array(3), { 1: undefined }),
      bare: Object.assign(Object.create(null), { a: {} }),
      dates: [new Date(5), new Date(NaN)],
      days: [dayjs(5), dayjs.utc(5), dayjs(5).tz("Asia/Tokyo"), dayjs(5).utcOffset(90), dayjs(NaN)],
      bytes: [Buffer.from("hi"), bytes.subarray(1), Float64Array.of(1.5), new ArrayBuffer(2)],
      files: [new Blob([bytes], { type: "a/b" }), new File([bytes], "f", { lastModified: 3 })],
      errors: [new TypeError("a", { cause: [1] }), new ValidationError({}), new AggregateError([])],
      url: new URL("https://example.com/?a=1"),
      query: new URLSearchParams("a=1&a=2"),
      pattern: /a/gy,
      map: new Map([[{}, new Set([NaN, []])]]),
    };
    all.map.set(all, all.map);
    const compare = () => (run.step(all), [recover(run.journal).outputs[0], all].map(fingerprint));
    const first = compare();
    all.url.searchParams.set("b", "c d");
    all.query.delete("a", "1");
    all.pattern.test("a");
    all.dates[1].setTime(7);
    all.bytes[0][1] = all.bytes[2][0] = 9;
    Object.assign(all.errors[0], { message: "b", name: "Other", code: 5 });
    return [first, compare()];
  });
  for (const [restored, live] of pairs) assert.equal(restored, live);
  assert.notEqual(pairs[0][1], pairs[1][1]);
});

test("a zoned day comes back in an engine that has no plugin yet", () => {
  const journal = onJsc(({ Run, load }) => {
    const dayjs = load("dayjs").default;
    for (const name of ["utc", "timezone"]) dayjs.extend(load(`dayjs/plugin/${name}`).default);
    const run = new Run();
    run.step(dayjs(0).tz("Asia/Tokyo"));
    return run.journal;
  });
  const text = onJsc(({ recover }, rows) => recover(rows).outputs[0].format(), journal);
  assert.equal(text, "1970-01-01T09:00:00+09:00");
});

test("plain data is plain JSON, and loads no other library", () => {
  const result = onJsc(({ Run, recover, loaded }) => {
    const run = new Run();
    const [output, changes, shown] = run.step({ a: [1, "b"] });
    run.step([new Date(), new Uint8Array(1), new Error(), new WeakMap()], { strict: false });
    recover(run.journal);
    return [output, changes, typeof shown, loaded];
  });
  assert.deepEqual(result, ['{"a":[1,"b"]}', "", "undefined", ["runtime", "heap"]]);
});

test("changes are small", () => {
  const changes = onJsc(({ Run }) => {
    const run = new Run();
    const list = Array.from({ length: 20_000 }, (_, index) => index);
    const [map, set, byId] = [new Map(list.entries()), new Set(list), { 1: 1, 9: 9, a: 1, b: 2 }];
    const bytes = new Uint8Array(1000);
    Object.assign(run.scope, { list, map, set, byId, bytes });
    run.step(null);
    return [
      () => list.push("x"),
      () => list.splice(5, 2, "y"),
      () => (list[1] = list[9000] = 0),
      () => map.set("k", 1).delete(3),
      () => set.add("m"),
      () => ((byId[5] = 5), delete byId.a, (byId.a = 1)),
      () => (bytes[500] = 255),
    ].map((change) => (change(), JSON.parse(run.step(null)[1])));
  });
  assert.deepEqual(changes.flat(), [
    { id: 1, name: "list", append: ["x"] },
    { id: 1, name: "list", splice: { at: 5, remove: 2, insert: ["y"] } },
    { id: 1, name: "list", set: [1, 0, 9000, 0] },
    { id: 2, name: "map", delete: [3], set: ["k", 1] },
    { id: 3, name: "set", append: ["m"] },
    { id: 4, name: "byId", delete: ["a"], set: ["5", 5, "a", 1] },
    { id: 5, name: "bytes", bytes: { at: 500, base64: "/w==" } },
  ]);
});

test("input and params are compared only if they are known", () => {
  const changes = onJsc(({ Run }) => {
    const run = new Run();
    const [input, params] = [[], []];
    const before = run.step([input, params], { input: { f() {} } })[1];
    input.push(1);
    params.push(2);
    return [before, run.step(null, { input, params })[1]];
  });
  assert.deepEqual(changes, ["", '[{"id":2,"append":[1]},{"id":3,"append":[2]}]']);
});

test("shows a value as JSON, unless that is much longer than what was written", () => {
  const shown = onJsc(({ Run }) => {
    const run = new Run();
    const value = { big: 2n ** 64n, list: [undefined, NaN], at: new Date(0), gone: undefined };
    value.self = value;
    const collections = [new Map([["a", 1]]), new Map([[1, 2]]), new Set([1]), new ArrayBuffer(9)];
    const list = (run.scope.list = Array(2000).fill(1));
    const texts = [undefined, value, collections].map((output) => run.step(output)[2]);
    const fresh = Array(2000).fill(1n);
    return [...texts, run.step(list)[2] === null, run.step(fresh)[2].length];
  });
  assert.deepEqual(shown, [
    "null",
    '{"big":18446744073709551616,"list":[null,null],"at":"1970-01-01T00:00:00.000Z","self":"[Circular]"}',
    '[{"a":1},[[1,2]],[1],"(9 bytes)"]',
    true,
    4001,
  ]);
});

test("a strict capture names what it cannot keep", () => {
  const messages = onJsc(({ Run }) => {
    const nest = (depth) => (depth === 0 ? 1 : [nest(depth - 1)]);
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    const getter = Object.defineProperty({}, "a", { enumerable: true, get: () => proxy.a });
    const values = [() => {}, Symbol(), Promise.resolve(), new WeakMap(), new (class Cart {})()];
    const inVariables = [...values, proxy, getter, nest(257), nest(256)].map((value) => {
      const run = new Run();
      run.scope.helpers = {};
      run.step(null);
      run.scope.helpers.format = value;
      return run.refusal(null);
    });
    return [...inVariables, new Run().refusal({ "a b": [0, nest] })];
  });
  const expected = [
    /^The variable helpers\.format holds a function, which a durable run cannot keep\. Keep only data in variables and outputs\.$/,
    /format holds a symbol/,
    /format holds a promise/,
    /format holds an instance of WeakMap/,
    /format holds an instance of Cart/,
    /format cannot be read/,
    /format\.a cannot be read/,
    /^The variable helpers\.format\[0].*json_depth_max/,
    /^No error/,
    /^The output\["a b"]\[1] holds a function/,
  ];
  expected.forEach((pattern, index) => assert.match(messages[index], pattern));
});

test("a failed capture changes nothing, and what was let pass stays so", () => {
  const [failed, clean, again, restored] = onJsc(({ Run, recover }) => {
    const [tried, untried] = [new Run(), new Run()];
    const texts = [tried, untried].map((run) => {
      run.scope.list = [{}];
      run.step(null);
      run.scope.added = Object.defineProperty({}, "a", { enumerable: true, get: () => null.a });
      run.scope.list.push(() => {}, 1);
      const output = [{}];
      if (run === tried) run.refusal(output);
      return run.step(output, { strict: false });
    });
    tried.scope.list.reverse().push(tried.scope.list.shift());
    tried.step(null);
    tried.scope.copy = tried.scope.list[0];
    return [...texts, tried.refusal(null), { ...recover(tried.journal).scope }];
  });
  assert.deepEqual(failed, clean);
  assert.match(again, /^The variable copy holds a function/);
  assert.deepEqual(restored, { list: [null, {}, 1], added: {} });
});

test("an append lands at the end after a skipped one", () => {
  const list = onJsc(({ Run, recover }) => {
    const run = new Run();
    run.scope.list = [];
    for (const item of ["a", { cut: "short" }, "c"]) run.step(run.scope.list.push(item));
    run.step(run.scope.list.push(run.scope.list[1]));
    run.journal[1][2] = false;
    return recover(run.journal).scope.list;
  });
  assert.deepEqual(list, ["a", "c", { cut: "short" }]);
});

test("a new run takes over an earlier run's changes by the variables' names", () => {
  const [live, restored] = onJsc(({ Run, recover }) => {
    const earlier = new Run();
    const { scope } = earlier;
    Object.assign(scope, { alias: 0, list: ["old"], other: [] });
    earlier.step(null);
    scope.alias = scope.list;
    scope.list.push({ n: 1 });
    scope.other.push(2);
    earlier.step(null);
    scope.list[1].n++;
    earlier.step(null);

    const next = new Run();
    const { heap } = new Run(next.scope);
    for (const [output, changes] of earlier.journal) heap.restore(output, changes, false);
    Object.assign(next.scope, { list: ["new", "er"], other: {} });
    for (const index of [1, 2]) {
      next.step(null);
      heap.reapply(index);
    }
    next.step(null);
    return [{ ...next.scope }, { ...recover(next.journal).scope }];
  });
  assert.deepEqual(live, { list: ["new", "er", { n: 2 }], other: {}, alias: ["old"] });
  assert.deepEqual(restored, live);
});

test("a live or resumed heap lets go of objects", () => {
  const alive = onJsc(async ({ Run, recover, fullGC, nextTurn }) => {
    const run = new Run();
    const written = Array.from({ length: 500 }, () => {
      const output = { list: [] };
      run.step(output);
      return new WeakRef(output);
    });
    // The test uses many heaps, because one stale pointer to a list of outputs keeps all its items.
    const resumed = written.map(() => recover(run.journal.slice(0, 1)));
    const restored = resumed.map(({ outputs }) => new WeakRef(outputs.pop()));
    // A WeakRef holds its target until the end of the turn.
    await nextTurn();
    fullGC();
    for (const each of [run, ...resumed]) each.step(null);
    return [written, restored].map((refs) => refs.filter((ref) => ref.deref()).length);
  });
  // The collector scans the stack conservatively, so a few may stay.
  assert.ok(Math.max(...alive) < 50, String(alive));
});

test("a proxy that lists its keys in another order does not upset the numbers", () => {
  const second = onJsc(({ Run, recover }) => {
    const run = new Run();
    const proxy = new Proxy({ 1: ["a"], 2: ["b"] }, { ownKeys: () => ["2", "1"] });
    run.step(proxy);
    run.step(proxy[2]);
    return recover(run.journal).outputs[1];
  });
  assert.deepEqual(second, ["b"]);
});
