// The fixture's journals are lists of captures, each an output and its changes. The writer of
// 4556600 (`capture` in its heap library) wrote them on JavaScriptCore, with UTC as the time zone.
// The random ones come from the generator in that commit's heap-random.test.js. Their digests are of
// the fingerprints of the live variables and output after each step.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { onJsc } from "./support/heap.js";

const fixture = new URL("fixtures/heap-journals.json", import.meta.url);
const { named, random } = JSON.parse(readFileSync(fixture, "utf8"));

/**
 * `pairsOf` runs on JavaScriptCore, and returns pairs of a restored value and what it should be.
 * They must agree in content, order, classes and aliasing.
 */
function assertRestores(captures, pairsOf) {
  const body = `(tools, captures) =>
    (${pairsOf})(tools.restore, captures).map((pair) => pair.map(tools.fingerprint))`;
  const pairs = onJsc(body, captures);
  assert.ok(pairs.length > 0);
  for (const [restored, expected] of pairs) assert.equal(restored, expected);
}

test("primitives come back", () => {
  assertRestores(named.primitives, (restore, captures) => [
    [
      restore(captures).outputs[0],
      [undefined, null, true, NaN, Infinity, -Infinity, -0, 2n ** 70n, "\ud800", 1e21],
    ],
  ]);
});

test("containers come back, also those that look like markers", () => {
  assertRestores(named.objects, (restore, captures) => {
    const second = ["b"];
    const all = [
      { $: 0 },
      { $: "NaN" },
      JSON.parse('{"__proto__":{"$":1},"2":[],"1":[]}'),
      Object.assign(Array(3), { 1: undefined }),
      Object.assign(Object.create(null), { a: {} }),
      new Map([[{}, new Set([NaN, []])]]),
      // This was a proxy that listed its keys backwards, which decides the objects' numbers.
      { 1: ["a"], 2: second },
    ];
    return [[restore(captures).outputs, [all, second]]];
  });
});

test("dates, patterns and URLs come back, and so do changes in them", () => {
  assertRestores(named.states, (restore, captures) => {
    const [before, after] = [1, 2].map((count) => restore(captures.slice(0, count)).scope);
    const { URL, URLSearchParams } = before;
    const expected = (time, lastIndex, search, query) => [
      new Date(5),
      new Date(time),
      Object.assign(/a/gy, { lastIndex }),
      new URL(`https://example.com/${search}`),
      new URLSearchParams(query),
    ];
    return [
      [before.all, expected(NaN, 0, "?a=1", "a=1&a=2")],
      [after.all, expected(7, 1, "?a=1&b=c+d", "a=2")],
    ];
  });
});

test("days come back in an engine that has no plugin yet", () => {
  const days = onJsc(({ restore }, captures) => {
    const [utc, zoned, offset, local, invalid] = restore(captures).outputs[0];
    return [utc.format(), zoned.format(), offset.format(), local.valueOf(), invalid.isValid()];
  }, named.days);
  assert.deepEqual(days, [
    "1970-01-01T00:00:00Z",
    "1970-01-01T09:00:00+09:00",
    "1970-01-01T01:30:00+01:30",
    5,
    false,
  ]);
});

test("bytes come back, and so do changes in them", () => {
  assertRestores(named.bytes, (restore, captures) => {
    const [before, after] = [1, 2].map((count) => restore(captures.slice(0, count)).scope);
    const expected = (buffer, array, arrayBuffer, view) => [
      before.Buffer.from(buffer),
      Uint8Array.from(array),
      Uint8Array.from(arrayBuffer).buffer,
      new DataView(Uint8Array.from(view).buffer),
    ];
    return [
      [before.all, expected("hi", [2, 3, 4], [0, 0], [1, 2, 3, 4])],
      [after.all, expected("h\t", [2, 9, 4], [9, 0], [1, 9, 9, 4])],
    ];
  });
});

test("every typed array comes back", () => {
  const arrays = onJsc(
    ({ restore }, captures) =>
      restore(captures).outputs[0].map((array) => `${array.constructor.name} ${array}`),
    named.typedArrays,
  );
  const types = `BigInt64 BigUint64 Float16 Float32 Float64 Int16 Int32 Int8 Uint16 Uint32 Uint8
    Uint8Clamped`.split(/\s+/);
  assert.deepEqual(
    arrays,
    types.map((type) => `${type}Array 1,2`),
  );
});

test("blobs and files come back", () => {
  assertRestores(named.files, (restore, captures) => {
    const { scope, outputs } = restore(captures);
    const blob = new scope.Blob([Uint8Array.of(1, 2)], { type: "a/b" });
    const file = new scope.File([Uint8Array.of(3)], "f", { type: "c/d", lastModified: 3 });
    return [[outputs[0], [blob, file]]];
  });
});

test("errors come back as the nearest known class, with their fields", () => {
  assertRestores(named.errors, (restore, captures) => {
    const { all, ValidationError } = restore(captures).scope;
    const expected = [
      Object.assign(new TypeError("b", { cause: [1] }), { name: "Other", code: 5 }),
      new ValidationError({ field: 1 }),
      new AggregateError([1], "b"),
      Object.defineProperty(new RangeError("c"), "name", { value: "Late" }),
      ...[Error, EvalError, ReferenceError, SyntaxError, URIError].map((Class) => new Class("d")),
    ];
    for (const error of expected) error.stack = "stack";
    return [
      [all, expected],
      [all[2].errors, [1]],
    ];
  });
});

test("aliases and cycles come back, between variables, outputs and the scope", () => {
  assertRestores(named.aliases, (restore, captures) => {
    const { scope, outputs } = restore(captures);
    const first = { items: [] };
    first.self = first;
    const expected = Object.assign(restore([]).scope, { second: first, first });
    expected.map = new Map([[first, expected]]);
    first.items.push(expected.map);
    return [
      [
        [scope, outputs],
        [expected, [first.items, first]],
      ],
    ];
  });
});

test("every kind of edit is made", () => {
  assertRestores(named.edits, (restore, captures) => {
    const expected = {
      list: Object.assign(Array(5), { 0: 9, 2: "y", 3: 4, 4: 9 }),
      map: new Map().set(2, "b").set("k", 1),
      set: new Set([2, "m"]),
      byId: { 1: 1, 5: 5, 9: 9, b: 2, a: 1 },
    };
    return [
      [restore(captures.slice(0, 3)).scope.list, [0, 1, "y", 4, 5, "x"]],
      [{ ...restore(captures).scope }, expected],
    ];
  });
});

test("the language's own values load no other library", () => {
  const result = onJsc(
    ({ restore, loaded }, captures) => [restore(captures).outputs, loaded],
    named.plain,
  );
  const outputs = [{ a: [1, "b"] }, ["1970-01-01T00:00:00.005Z", { 0: 0 }, null, null]];
  assert.deepEqual(result, [outputs, ["runtime", "heap"]]);
});

test("an append lands at the end after a skipped one", () => {
  assertRestores(named.appends, (restore, captures) => [
    [restore(captures, { skipped: [1] }).scope.list, ["a", "c", { cut: "short" }]],
  ]);
});

test("an object of a skipped step is kept if finished work is in it, but not past a restart", () => {
  assertRestores(named.orphans, (restore, captures) => [
    [{ ...restore(captures, { skipped: [0] }).scope }, { results: { rows: ["finished"] } }],
    [{ ...restore(captures, { skipped: [0, 1] }).scope }, {}],
    [{ ...restore(captures, { skipped: [0], restartAt: 1 }).scope }, {}],
  ]);
});

test("skipped changes are made later on the variables of the same names and kinds", () => {
  assertRestores(named.reapply, (restore, captures) => {
    const { scope, heap } = restore(captures, { skipped: [0, 1, 2] });
    Object.assign(scope, { list: ["new", "er"], other: {} });
    heap.reapply(1);
    heap.reapply(2);
    return [[{ ...scope }, { list: ["new", "er", { n: 2 }], other: {}, alias: ["old"] }]];
  });

  assertRestores(named.reapplyKinds, (restore, captures) => {
    const { scope, heap } = restore(captures, { skipped: [0, 1] });
    Object.assign(scope, {
      map: new Map([["b", 2]]),
      date: new Date(0),
      buffer: scope.Buffer.from("xy"),
      url: new scope.URL("about:blank"),
      error: new Error(),
    });
    heap.reapply(1);
    const { map, date, buffer, url, error } = scope;
    return [
      [map, new Map().set("b", 2).set("a", 1)],
      [date, new Date(2)],
      [String(buffer), "cy"],
      [url.href, "https://example.com/b"],
      [error.code, 5],
    ];
  });
});

test("a damaged journal is refused with the reason", () => {
  const messages = onJsc(({ restore }) => {
    const { heap } = restore([]);
    const attempts = [
      () => heap.restore('{"$":7}', "", true),
      () => heap.restore('{"$":"Cart"}', "", true),
      () => heap.reapply(3),
    ];
    return attempts.map((attempt) => {
      try {
        return attempt();
      } catch (error) {
        return error.message;
      }
    });
  });
  assert.match(messages[0], /object 7/);
  assert.match(messages[1], /unknown kind Cart/);
  assert.match(messages[2], /no restore 3/);
});

const digestOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 8);

for (const [index, journal] of random.entries()) {
  test(`random journal ${index + 1} comes back at every step, before and after a restart`, () => {
    const fingerprints = onJsc(
      ({ restore, fingerprint }, { captures, skipped, restartAt }) =>
        captures.map((_, last) => {
          const crash = last < restartAt ? {} : { skipped, restartAt };
          const { scope, outputs } = restore(captures.slice(0, last + 1), crash);
          return fingerprint([scope, outputs[last]]);
        }),
      journal,
    );
    assert.deepEqual(fingerprints.map(digestOf), journal.digests.split(" "));
  });
}
