import assert from "node:assert/strict";
import { test } from "node:test";

import { block, respond, returns, routeOf, withData } from "../support/chains.js";
import {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  createWorkflow,
  startEasel,
} from "../support/index.js";
import { findIntegration } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { loop, parallel, retry } from "../support/runs.js";
import {
  asJson,
  bodyIs,
  casesOf,
  check,
  createTestBlock,
  custom,
  onAfter,
  onBefore,
  standIn,
  statusIs,
  Suites,
  targetOf,
} from "../support/suites.js";

const easel = await startEasel();
const suites = new Suites(easel);
const agent = easel.agentToken;

const route = await routeOf(
  easel,
  [
    returns("1"),
    loop(1, [returns("1")]),
    block("foreachloop", { values: [1] }, { executor: [returns("1")] }),
    parallel([block("switch")], [retry({ executor: [returns("1")] })]),
    block("if", { conditions: [{ lhs: 1, operator: "eq", rhs: 1 }] }, { success: [respond()] }),
  ],
  { ops: [{ op: "add_block", type: "sticky_note", data: { notes: "A note" } }] },
);
const workflow = await createWorkflow(easel);
const ordinaryBlock = await createCustomBlock(easel);
const [main, cache] = await Promise.all(
  ["main", "cache"].map((name) => findIntegration(easel, name)),
);

test("a save changes only the fields sent, and replaces a list whole", async () => {
  const target = await createRoute(easel);
  const assertions = [statusIs(200), statusIs(201)];
  const suite = await suites.save(target, { description: "Why", headers: { a: "1" }, assertions });
  const first = await suites.get(suite);
  const { runAlone, setupTimeoutMs, teardownTimeoutMs, hooks } = first;
  assert.deepEqual(
    [runAlone, setupTimeoutMs, teardownTimeoutMs, hooks],
    [false, 30_000, 30_000, []],
  );

  const changes = { name: "Renamed", assertions: [{ target: "schema" }] };
  assert.deepEqual(await suites.update(suite, changes), { id: suite.id });
  assert.deepEqual(await suites.get(suite), { ...first, ...changes });
  const [{ id, name, description }, ...others] = await suites.of(target);
  assert.deepEqual([id, name, description, others], [suite.id, "Renamed", "Why", []]);

  await suites.update(suite, { headers: null });
  assert.equal((await suites.get(suite)).headers, undefined);
});

test("a long body is shown only on request, and is kept by other saves", async () => {
  const body = { text: "x".repeat(2001) };
  const suite = await suites.save(route, { body });
  await suites.update(suite, { description: "Long" });
  const short = await suites.get(suite);
  assert.deepEqual([short.body, short.bodyOmitted], [undefined, true]);
  assert.deepEqual((await suites.get(suite, { full: true })).body, body);
});

test("a suite is gone once it or its target is deleted", async () => {
  const target = await createRoute(easel);
  const [first, second] = [await suites.save(target), await suites.save(target)];
  await suites.passed(second);
  const listed = async () =>
    (await easel.call("list_test_suites")).filter(({ targetId }) => targetId === target.id);
  assert.deepEqual(await suites.delete(first), { deleted: first.id });
  assert.deepEqual(
    (await listed()).map(({ id }) => id),
    [second.id],
  );
  await easel.call("delete_route", { routeId: target.id });
  assert.deepEqual(await listed(), []);
  for (const { id } of [first, second]) {
    for (const tool of ["get_test_suite", "run_test_suite", "get_test_runs", "save_test_suite"]) {
      assertRefusal(await easel.refused(tool, { testSuiteId: id }), "not_found");
    }
  }
});

const hooks = (...list) => ({ hooks: [standIn("jsrunner_2", 1), ...list] });
const asserting = (assertion) => ({ assertions: [check("time", "gt", "0"), assertion] });

// [fields, the field or place at fault, ...what the refusal must mention]
const BAD_FOR_ROUTES = [
  [hooks(standIn("jsruner_1", 1)), "hooks[1].blockId", '"jsruner_1"', "jsrunner_1"],
  [hooks(standIn("jsrunner_2", 2)), "hooks[1].blockId", "already"],
  [hooks({ blockId: "jsrunner_1" }), "hooks[1]", "onBefore or onAfter"],
  [
    hooks({ blockId: "jsrunner_1", onBefore: { kind: "json", value: "{a:" } }),
    "hooks[1].onBefore.value",
    "JSON",
  ],
  [
    hooks({ blockId: "jsrunner_1", onAfter: { kind: "yaml", value: "a" } }),
    "hooks[1].onAfter.kind",
    "script",
  ],
  [hooks(onBefore("jsrunner_1", "\nreturn (")), "hooks[1].onBefore.value", /line \d/],
  [
    hooks(onBefore("jsrunner_1", "\nt.skip(1, 'failure');")),
    { field: "hooks[1].onBefore.value", line: 2 },
    "source",
  ],
  [hooks(onAfter("jsrunner_1", "t.skip(1);")), "hooks[1].onAfter.value", "only for onBefore"],
  ...["entrypoint_1", "response_2", "error_handler_1", "sticky_note_1"].map((key) => [
    hooks(onBefore(key, "return 1;")),
    "hooks[1].blockId",
    key,
    "takes no hook",
  ]),
  ...["if", "switch", "forloop", "foreachloop", "orchestrator", "retry"].flatMap((type) =>
    [
      standIn(`${type}_1`, 1),
      onAfter(`${type}_1`, "return 1;"),
      onBefore(`${type}_1`, "t.skip(1);"),
    ].map((hook) => [hooks(hook), /^hooks\[1\]/, "steers the run"]),
  ),
  ...["rows[0", "rows..id", "rows[first]", "rows."].map((path) => [
    asserting(check("body", "exists", undefined, path)),
    "assertions[1].propertyPath",
    path,
  ]),
  [asserting(check("header", "exists")), "assertions[1].propertyPath", "header's name"],
  [asserting(check("status", "eq", "200", "code")), "assertions[1].propertyPath"],
  [asserting(check("status", "contains", "2")), "assertions[1].operator", "lt"],
  [asserting(check("status", "eq", "OK")), "assertions[1].expectedValue", "number"],
  [asserting(check("body", "eq")), "assertions[1].expectedValue", "required"],
  [asserting(check("body", "lt", "1")), "assertions[1].operator", "contains"],
  [asserting(check("body")), "assertions[1].operator"],
  [asserting(check("output", "exists")), "assertions[1].target", "body"],
  [asserting(check("cookie", "exists")), "assertions[1].target", "header"],
  [asserting(custom("return true;")), "assertions[1].customJs", "t.expect"],
  [asserting(custom("t.expect(")), "assertions[1].customJs"],
  [{ httpMocks: [{ url: "/users" }] }, "httpMocks[0].url", "http://"],
  [{ httpMocks: [{ url: "*", status: 99 }] }, "httpMocks[0].status"],
  [{ input: { raw: 1 } }, "input", "body"],
  [{ body: "x".repeat(2 ** 20 + 1) }, "body", "suite_value_bytes_max"],
  [{ name: "  " }, "name"],
  [{ setupBlockId: "nothing" }, "setupBlockId", "nothing"],
  [{ teardownBlockId: ordinaryBlock.id }, "teardownBlockId", "usage test"],
  [{ setupTimeoutMs: 999 }, "setupTimeoutMs", "1000"],
  [
    { integrationOverrides: [{ existingId: main.id, newId: "nothing" }] },
    "integrationOverrides[0].newId",
  ],
  [
    { integrationOverrides: [{ existingId: main.id, newId: cache.id }] },
    "integrationOverrides[0]",
    "different kinds",
  ],
];
const BAD_FOR_WORKFLOWS = [
  [asserting(statusIs(200)), "assertions[1].target", "successful"],
  [asserting(check("successful", "eq", "true")), "assertions[1].operator"],
  [{ body: { n: 1 } }, "body", "input"],
  [{ input: casesOf() }, "input", "1 to 100"],
  [{ input: casesOf(...Array(101).fill(1)) }, "input", "test_cases_max"],
  [{ input: { source: "script" } }, "input", "script"],
  [{ input: { source: "script", script: "return (" } }, "input.script"],
  [{ input: { source: "loader" } }, "input", "loaderBlockId"],
  [
    { input: { source: "loader", loaderBlockId: ordinaryBlock.id } },
    /loaderBlockId$/,
    "usage test",
  ],
];

for (const [item, rows] of [
  [route, BAD_FOR_ROUTES],
  [workflow, BAD_FOR_WORKFLOWS],
]) {
  test(`a bad suite for a ${item.kind} is refused with its place, and changes nothing`, async (t) => {
    const suite = await suites.save(item);
    const before = await suites.get(suite);
    for (const [fields, place, ...parts] of rows) {
      await t.test(JSON.stringify(fields).slice(-90), async () => {
        const refusal = await suites.refused(item, fields);
        assertInvalid(refusal, place, ...parts);
        const update = { testSuiteId: suite.id, description: "Changed", ...fields };
        assert.deepEqual(await easel.refused("save_test_suite", update), refusal);
      });
    }
    assert.deepEqual(await suites.get(suite), before);
  });
}

test("a suite needs a name and a target, which stays", async () => {
  const refusal = (args) => easel.refused("save_test_suite", args);
  assertInvalid(await refusal(targetOf(route)), "name");
  assertInvalid(await refusal({ name: "Lost" }), "targetType");
  assertRefusal(
    await refusal({ name: "Lost", targetType: "route", targetId: workflow.id }),
    "not_found",
    "Route",
  );
  const { id: testSuiteId } = await suites.save(route);
  assertInvalid(
    await refusal({ testSuiteId, ...targetOf(workflow) }),
    "targetId",
    "cannot be changed",
  );
  assertRefusal(
    await easel.refused("run_test_suite", targetOf(await createRoute(easel))),
    "not_found",
    "no test suite",
  );
});

test("a block that a suite runs cannot be deleted", async () => {
  const { id: customBlockId } = await createTestBlock(easel, "return 1;");
  const suite = await suites.save(route, { setupBlockId: customBlockId });
  assertRefusal(
    await easel.refused("delete_custom_block", { customBlockId }),
    "in_use",
    "setup",
    suite.name,
  );
  await suites.update(suite, { setupBlockId: null });
  await easel.call("delete_custom_block", { customBlockId });
});

test("a clone's hooks move to blocks of the same type and name", async () => {
  const called = (blockName) => withData(returns("input"), { blockName });
  const source = await routeOf(easel, [called("Price"), called("Tax"), respond()]);
  const other = await routeOf(easel, [called("Other"), called("Price"), respond()]);
  const suite = await suites.save(source, {
    name: "Totals",
    hooks: [standIn("jsrunner_1", 9), { blockId: "jsrunner_2", onAfter: asJson(9) }],
    assertions: [bodyIs(9)],
  });
  const original = await suites.get(suite);
  const clone = ({ kind, id }) =>
    easel.call("clone_test_suite", { testSuiteId: suite.id, kind, targetId: id }, agent);

  const moved = await clone(other);
  assert.deepEqual(moved.droppedHooks, ["jsrunner_2"]);
  const copy = await suites.get(moved);
  assert.deepEqual(
    [copy.name, copy.targetId, copy.hooks],
    ["Totals (copy)", other.id, [standIn("jsrunner_2", 9)]],
  );
  await suites.passed(moved);
  assert.deepEqual((await suites.get(await clone(source))).hooks, original.hooks);
  assert.deepEqual(await suites.get(suite), original);
});

test("a clone for a workflow takes the body as its input, and drops what cannot apply", async () => {
  const assertions = [statusIs(200), check("time", "lt", "600000")];
  const { id: testSuiteId } = await suites.save(route, {
    body: { n: 1 },
    headers: { a: "1" },
    assertions,
  });
  const made = await easel.call("clone_test_suite", {
    testSuiteId,
    kind: "workflow",
    targetId: workflow.id,
  });
  assert.equal(made.droppedAssertions, 1);
  assert.deepEqual((await suites.get(made)).input.raw, { n: 1 });
  await suites.passed(made);
});

test("a viewer reads suites, and neither changes nor runs one", async () => {
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const suite = await suites.save(route);
  const ids = { testSuiteId: suite.id };
  assert.equal((await easel.call("get_test_suite", ids, token)).name, suite.name);
  for (const tool of [
    "save_test_suite",
    "delete_test_suite",
    "clone_test_suite",
    "run_test_suite",
    "get_test_runs",
    "validate_test_suite",
  ]) {
    assertRefusal(await easel.refused(tool, ids, token), "forbidden", "Creator");
  }
});

test("a token of another project finds neither the suite nor its target", async () => {
  const other = await startEasel();
  const target = await createRoute(other);
  const { id: testSuiteId } = await new Suites(other).save(target);
  const { id: projectId } = await other.call("create_project", { name: "Other" });
  const { token } = await other.call("create_token", {
    name: "outsider",
    role: "creator",
    projectId,
  });
  assert.deepEqual(await other.call("list_test_suites", {}, token), []);
  for (const [tool, args] of [
    ["get_test_suite", { testSuiteId }],
    ["run_test_suite", targetOf(target)],
    ["save_test_suite", { ...targetOf(target), name: "Mine" }],
  ]) {
    assertRefusal(await other.refused(tool, args, token), "not_found");
  }
  await other.stop();
});

test("a suite that reaches a host block is closed to a creator", async () => {
  const blocks = [block("shell", { cmd: "printf ran" })];
  const hosted = await createRoute(easel, { blocks });
  const helper = await createCustomBlock(easel, { usage: "test", blocks });
  const plain = await createScriptRoute(easel, "return 'ran';");
  assertRefusal(await suites.refused(hosted, {}), "forbidden", "--host");
  assertRefusal(await suites.refused(plain, { setupBlockId: helper.id }), "forbidden", "--host");
  const clone = { testSuiteId: (await suites.save(plain)).id, kind: "route", targetId: hosted.id };
  assertRefusal(await easel.refused("clone_test_suite", clone, agent), "forbidden", "--host");

  const admins = new Suites(easel, easel.adminToken);
  for (const [item, fields] of [
    [hosted, {}],
    [plain, { teardownBlockId: helper.id }],
  ]) {
    const suite = await admins.save(item, { ...fields, assertions: [bodyIs("ran")] });
    await admins.passed(suite);
    for (const tool of ["save_test_suite", "delete_test_suite", "run_test_suite"]) {
      assertRefusal(
        await easel.refused(tool, { testSuiteId: suite.id }, agent),
        "forbidden",
        "--host",
      );
    }
    assertRefusal(
      await easel.refused("run_test_suite", targetOf(item), agent),
      "forbidden",
      "--host",
    );
  }
});
