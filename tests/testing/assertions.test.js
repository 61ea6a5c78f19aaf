import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, returns, routeOf, throws } from "../support/chains.js";
import { createScriptRoute, createWorkflow, script, startEasel } from "../support/index.js";
import { node, object } from "../support/schema-nodes.js";
import { bodyIs, check, custom, statusIs, Suites } from "../support/suites.js";

const easel = await startEasel();
const suites = new Suites(easel);

const VALUE = {
  rows: [{ id: 7, name: "Ada" }],
  open: true,
  shut: false,
  nothing: null,
  zero: 0,
  "a.b": "dotted",
};
const route = await routeOf(easel, [
  block("httpsetheader", { name: "X-Flag", value: "true" }),
  returns(JSON.stringify(VALUE)),
  respond("201"),
]);
const workflow = await createWorkflow(easel, { blocks: [returns(JSON.stringify(VALUE))] });

// [operator, expectedValue, propertyPath]
const TRUE_OF_VALUE = [
  ["eq", JSON.stringify(VALUE)],
  ["eq", "7", "rows[0].id"],
  ["eq", 7, "rows[0].id"],
  ["eq", "Ada", "rows[0].name"],
  ["eq", '{ "name": "Ada", "id": 7 }', "rows[0]"],
  ["eq", "1", "rows.length"],
  ["eq", "dotted", '["a.b"]'],
  ["eq", "null", "nothing"],
  ["neq", "8", "rows[0].id"],
  ["neq", "8", "missing"],
  ["contains", "Ad", "rows[0].name"],
  ["contains", '"id":7'],
  ["true", undefined, "open"],
  ["false", undefined, "shut"],
  ["exists", undefined, "zero"],
  ["exists", undefined, "shut"],
  ["not_exists", undefined, "nothing"],
  ["not_exists", undefined, "rows[3].id"],
];
const FALSE_OF_VALUE = [
  ["eq", "8", "rows[0].id"],
  ["eq", "ada", "rows[0].name"],
  ["eq", "", "missing"],
  ["neq", "7", "rows[0].id"],
  ["contains", "Bob"],
  ["contains", "", "missing"],
  ["true", undefined, "shut"],
  ["true", undefined, "rows"],
  ["false", undefined, "open"],
  ["false", undefined, "zero"],
  ["false", undefined, "missing"],
  ["exists", undefined, "nothing"],
  ["exists", undefined, "rows[1]"],
  ["not_exists", undefined, "zero"],
];

/** Each of `holding` must pass, and each of `broken` must be reported. */
async function assertJudged(item, holding, broken) {
  await suites.passes(item, { assertions: holding });
  const failures = await suites.failedChecks(item, { assertions: [...holding, ...broken] });
  assert.equal(failures.length, broken.length, failures.join("\n"));
}

for (const [target, item] of Object.entries({ body: route, output: workflow })) {
  test(`every operator judges the ${target}`, async () => {
    const checks = (rows) => rows.map((row) => check(target, ...row));
    await assertJudged(item, checks(TRUE_OF_VALUE), checks(FALSE_OF_VALUE));
  });
}

test("status and time compare as numbers", async () => {
  const status = (operator, value) => check("status", operator, value);
  await assertJudged(
    route,
    [statusIs(201), status("neq", "200"), status("lt", "1000"), status("gt", "99")],
    [statusIs(200), status("neq", "201"), status("lt", "201"), status("gt", "201")],
  );
  await suites.passes(route, { assertions: [status("eq", " 201 "), status("eq", "201.0")] });
  for (const item of [route, workflow]) {
    await assertJudged(
      item,
      [check("time", "lt", "600000"), check("time", "gt", "-1"), check("time", "neq", "-1")],
      [check("time", "gt", "600000"), check("time", "lt", "0"), check("time", "eq", "-1")],
    );
  }
});

test("a header is found in any letter case", async () => {
  const header = (...row) => check("header", ...row);
  await assertJudged(
    route,
    [
      header("eq", "true", "x-flag"),
      header("true", undefined, "X-FLAG"),
      header("neq", "no", "X-Flag"),
      header("contains", "json", "Content-Type"),
      header("exists", undefined, "content-type"),
      header("not_exists", undefined, "X-Other"),
    ],
    [header("false", undefined, "X-Flag"), header("exists", undefined, "X-Other")],
  );
});

test("successful tells how a workflow ended", async () => {
  const [yes, no] = [[check("successful", "true")], [check("successful", "false")]];
  await assertJudged(workflow, yes, no);
  await assertJudged(await createWorkflow(easel, { blocks: [throws("No stock")] }), no, yes);
});

test("a failed check says what was expected, and what there was", async () => {
  const assertions = [statusIs(200), check("body", "eq", "Ada", "rows[0].nme")];
  const [status, name] = await suites.failedChecks(route, { assertions });
  assert.equal(status, "status: expected eq 200, got 201");
  assertMentions(name, "body.rows[0].nme", 'no "nme"', /Did you mean.*name/);
});

test("schema checks the body against the schema of its status", async () => {
  const assertions = [{ target: "schema" }];
  const responseSchemas = { 200: object({ id: node("int") }) };
  const giving = (code) => createScriptRoute(easel, code, { responseSchemas });
  await suites.passes(await giving("return { id: 1 };"), { assertions });

  const wrong = await suites.failedChecks(await giving("return { id: '1' };"), { assertions });
  assertMentions(wrong[0], "schema: body.id");
  const crashed = await suites.failedChecks(await giving("throw new Error('x');"), { assertions });
  assertMentions(crashed[0], "no response schema", "500");
});

test("with no assertions, only a crash fails a suite", async () => {
  await suites.passes(await routeOf(easel, [respond("404")]));
  const crashing = await routeOf(easel, [throws("No stock"), respond()]);
  const { error, statusCode } = await suites.ends("error", crashing);
  assertMentions(error, "jsrunner_1", "No stock");
  assert.equal(statusCode, 500);
  await suites.passes(crashing, { assertions: [statusIs(500)] });
  await suites.ends("error", await createWorkflow(easel, { blocks: [throws("No stock")] }));
});

test("a run that passes its timeout is a timeout, whatever is asserted", async () => {
  const slow = await createScriptRoute(easel, "while (true);", { timeoutSeconds: 1 });
  await suites.ends("timeout", slow, { assertions: [check("status", "gt", "0")] });
});

// Each passes as it stands, and fails with `.not`.
const MATCHES = [
  "(1).toBe(1)",
  "(NaN).toBe(NaN)",
  "({ a: [1, { b: 2 }], c: 3 }).toEqual({ c: 3, a: [1, { b: 2 }] })",
  "('x').toBeTruthy()",
  "(0).toBeFalsy()",
  "(null).toBeNull()",
  "(undefined).toBeUndefined()",
  "(null).toBeDefined()",
  "([1, 2]).toContain(2)",
  "('canvas').toContain('nva')",
  "([1, 2]).toHaveLength(2)",
  "('abc').toHaveLength(3)",
  "({ a: [{ b: 0 }] }).toHaveProperty('a[0].b')",
  "({ a: { b: 2 } }).toHaveProperty('a.b', 2)",
  "('abc').toMatch(/^a.c$/)",
  "('abc').toMatch('bc')",
  "(2).toBeGreaterThan(1)",
  "(1).toBeLessThan(2)",
];
const MISMATCHES = [
  "(1).toBe('1')",
  "({}).toBe({})",
  "({ a: 1 }).toEqual({ a: 1, b: 2 })",
  "([1, 2]).toEqual([2, 1])",
  "('').toBeTruthy()",
  "([]).toBeFalsy()",
  "(undefined).toBeNull()",
  "(null).toBeUndefined()",
  "(undefined).toBeDefined()",
  "([1]).toContain('1')",
  "(null).toContain('n')",
  "(null).toHaveLength(0)",
  "({ a: null }).toHaveProperty('a.b')",
  "({ a: 1 }).toHaveProperty('a', 2)",
  "(12).toMatch(/1/)",
  "(2).toBeGreaterThan(2)",
  "(null).toBeLessThan(1)",
];

test("every matcher, with and without not; a failed one does not stop the code", async () => {
  const plain = (rows) => rows.map((row) => `t.expect${row};`).join("\n");
  const negated = (rows) => plain(rows).replaceAll(").to", ").not.to");
  await suites.passes(route, { assertions: [custom(plain(MATCHES)), custom(negated(MISMATCHES))] });
  const assertions = [custom(negated(MATCHES)), custom(plain(MISMATCHES))];
  const failures = await suites.failedChecks(route, { assertions });
  assert.equal(failures.length, MATCHES.length + MISMATCHES.length, failures.join("\n"));
});

test("a failed matcher shows its label and both values", async () => {
  const assertions = [custom("t.expect(easel.response.body.rows[0].id, 'the id').toBe(8);")];
  const failures = await suites.failedChecks(route, { assertions });
  assert.deepEqual(failures, ["the id: expected 7 to be 8"]);
});

test("custom code that throws, or checks nothing, fails", async () => {
  const assertions = [
    custom("t.expect(easel.response.body.missing.id).toBe(1);"),
    custom("if (easel.response.status === 0) t.expect(1).toBe(1);"),
    custom("t.expect(false);"),
  ];
  const [threw, unreached, unfinished] = await suites.failedChecks(route, { assertions });
  assertMentions(threw, "assertions[0].customJs threw", "missing");
  assertMentions(unreached, "assertions[1].customJs");
  assertMentions(unfinished, "assertions[2].customJs");
});

test("the request reaches the route, and custom code reads it and the response", async () => {
  const echo = await createScriptRoute(
    easel,
    "return [getRouteParam('id'), getQueryParam('q'), getHeader('x-who'), input];",
    { method: "PUT", path: "/echo/:id" },
  );
  const code = `
    t.expect(easel.response.body).toEqual(["a/b", "x & y", "Ada", { n: 1 }]);
    t.expect(easel.response.status).toBe(200);
    t.expect(easel.response.headers["content-type"]).toContain("json");
    const { path, params, query, headers, body } = fluxify.request;
    t.expect([path, params, query]).toEqual(["/echo/a%2Fb", { id: "a/b" }, { q: "x & y" }]);
    t.expect([headers["x-who"], body]).toEqual(["Ada", { n: 1 }]);
    t.expect(t.case).toHaveProperty("name", "request");
    t.expect(t.runId).toHaveLength(36);
    t.expect(t.zod.array(t.zod.any()).safeParse(easel.response.body).success).toBe(true);`;
  await suites.passes(echo, {
    routeParams: { id: "a/b" },
    queryParams: { q: "x & y" },
    headers: { "X-Who": "Ada" },
    body: { n: 1 },
    assertions: [custom(code)],
  });
  assertMentions((await suites.ends("error", echo)).error, 'Missing path param "id"');
});

const base64 = (text) => Buffer.from(text).toString("base64");

for (const [contentType, body, expression] of [
  ["text/plain", "héllo", "input"],
  ["application/x-www-form-urlencoded", { word: "héllo" }, "input.word"],
  ["application/octet-stream", base64("héllo"), "await input.text()"],
  [
    "multipart/form-data",
    { file: { name: "a.txt", type: "text/plain", base64: base64("héllo") } },
    "input.file.name === 'a.txt' && (await input.file.text())",
  ],
]) {
  test(`a body is sent as ${contentType}`, async () => {
    const fields = { method: "POST", acceptedContentTypes: ["application/json", contentType] };
    const reader = await createScriptRoute(easel, `return ${expression};`, fields);
    await suites.passes(reader, { contentType, body, assertions: [bodyIs("héllo")] });
  });
}

test("the route's own schemas judge the request", async () => {
  const fields = { method: "POST", bodySchema: object({ email: node("str") }) };
  const strict = await createScriptRoute(easel, "return 'in';", fields);
  const assertions = [statusIs(400), check("body", "eq", "email", "errors[0].path")];
  await suites.passes(strict, { body: {}, assertions });
});

test("long texts are cut at 500 characters", async () => {
  const loud = await createWorkflow(easel, {
    blocks: [script("throw new Error('é'.repeat(5000));")],
  });
  const assertions = [custom("t.expect(1, 'é'.repeat(5000)).toBe(2);")];
  const { error, failedChecks } = await suites.ends("failed", loud, { assertions });
  for (const { length } of [error, failedChecks[0]]) assert.ok(length > 400 && length <= 501);
});

test("validation checks paths and types against a sample or the last run", async () => {
  const suite = await suites.save(route, {
    assertions: [
      check("body", "eq", "7", "rows[0].id"),
      check("body", "exists", undefined, "rowz"),
      check("body", "true", undefined, "rows"),
      check("body", "eq", "seven", "rows[0].id"),
      check("header", "exists", undefined, "X-Flag"),
    ],
  });
  const ids = { testSuiteId: suite.id };
  const validate = (sample) => easel.call("validate_test_suite", { ...ids, sample });
  const unchecked = await validate();
  assert.deepEqual([unchecked.source, unchecked.checked, unchecked.problems], ["none", 0, []]);

  const given = await validate({ status: 200, headers: { "X-FLAG": "1" }, body: VALUE });
  assert.deepEqual([given.source, given.checked, given.problems.length], ["sample", 5, 3]);
  assertMentions(given.problems[0], "assertions[1]", "rowz", "rows");
  assertMentions(given.problems[1], "assertions[2]", "array");
  assertMentions(given.problems[2], "assertions[3]", "number");
  assert.deepEqual(await easel.call("get_test_runs", ids), []);

  await suites.run(suite);
  assert.deepEqual(await validate(), { ...given, source: "last_run" });
});

test("validation finds what no sample is needed for, and takes a workflow's output", async () => {
  const bare = await createScriptRoute(easel, "return 1;", { path: "/bare/:id" });
  const { id } = await suites.save(bare, { assertions: [{ target: "schema" }] });
  const { problems } = await easel.call("validate_test_suite", { testSuiteId: id });
  assertMentions(problems.join("\n"), 'Missing path param "id"', "responseSchemas");

  const suite = await suites.save(workflow, { assertions: [check("output", "eq", "1", "n")] });
  const problemsOf = async (output) =>
    (await easel.call("validate_test_suite", { testSuiteId: suite.id, sample: { output } }))
      .problems;
  assert.deepEqual(await problemsOf({ n: 2 }), []);
  assertMentions((await problemsOf({ m: 2 }))[0], "output.n");
});
