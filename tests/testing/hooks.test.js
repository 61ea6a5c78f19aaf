import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, remove, restore } from "../support/canvas-ops.js";
import {
  block,
  customBlockOf,
  respond,
  returns,
  routeOf,
  savedAs,
  throws,
} from "../support/chains.js";
import { code, gate as gateNode, line, node, startFlowServer } from "../support/flows.js";
import {
  createCustomBlock,
  createScriptRoute,
  editCanvas,
  script,
  startMock,
} from "../support/index.js";
import { callTo, gate, loop, retry, wait, workflowOf } from "../support/runs.js";
import {
  asJson,
  asScript,
  bodyIs,
  casesOf,
  check,
  custom,
  onAfter,
  onBefore,
  outputIs,
  standIn,
  statusIs,
  Suites,
} from "../support/suites.js";

const { easel, flows, agents } = await startFlowServer();
const suites = new Suites(easel);
const site = await startMock();

const DOUBLE = returns("input * 2");
const postRoute = (chain, fields) => routeOf(easel, chain, { method: "POST", ...fields });
const request = (path, data = {}) => block("httprequest", { url: site.url + path, ...data });
const requestsTo = (path) => site.requests.filter((each) => each.path === path).length;

/** Checks the body with which a route answers the body 5 under these hooks. */
function assertAnswers(route, expected, ...hooks) {
  return suites.passes(route, { body: 5, hooks, assertions: [bodyIs(expected)] });
}

test("onBefore json stands in for a block, which does not run", async () => {
  const chain = [savedAs("reply", request("/skipped")), returns("[input, outputs.reply]")];
  const route = await postRoute([...chain, respond()]);
  const run = await assertAnswers(route, [{ n: 1 }, { n: 1 }], standIn("httprequest_1", { n: 1 }));
  assert.equal(requestsTo("/skipped"), 0);
  assert.deepEqual(run.mockedBlocks, ["httprequest_1"]);
});

test("hooks change a block's input and output, and only in their own suite", async () => {
  const route = await postRoute([savedAs("twice", DOUBLE), returns("outputs.twice"), respond()]);
  const key = "jsrunner_1";
  await assertAnswers(route, 12, onBefore(key, "return input + 1;"));
  await assertAnswers(route, 10, onBefore(key, "const unused = input;"));
  await assertAnswers(route, [5, 10], onAfter(key, "return [input, output];"));
  await assertAnswers(route, 10, onAfter(key, "t.expect(output).toBe(10);"));
  await assertAnswers(route, false, { blockId: key, onAfter: asJson(false) });
  await assertAnswers(route, 3, {
    ...onBefore(key, "return 1;"),
    ...onAfter(key, "return output + 1;"),
  });
  await assertAnswers(route, "skipped", { ...standIn(key, "skipped"), onAfter: asJson("after") });
  await assertAnswers(route, 0, onBefore(key, "t.skip(0);"));
  assert.equal((await easel.call("call_route", { routeId: route.id, body: 5 })).body, 10);
});

test("a hook knows its block, its call and the run's variables", async () => {
  const route = await postRoute([
    block("setvar", { key: "seen", value: "js: return []" }),
    loop(3, [{ ...DOUBLE, data: { ...DOUBLE.data, blockName: "Double" } }]),
    returns("seen"),
    respond(),
  ]);
  const hook = onAfter("jsrunner_1", "t.vars.seen.push([t.call, output, t.block]);");
  const facts = { key: "jsrunner_1", type: "jsrunner", name: "Double" };
  await assertAnswers(
    route,
    [1, 2, 3].map((call) => [call, (call - 1) * 2, facts]),
    hook,
  );
});

test("t.skip takes a handle, and an onBefore script steers an if", async () => {
  const exists = block(
    "db_exists",
    { connection: "main", tableName: "absent", conditions: [] },
    { success: [respond("200")], failure: [respond("404")] },
  );
  const lookup = await postRoute([exists]);
  const assertStatus = (route, status, hook) =>
    suites.passes(route, { body: 5, hooks: [hook], assertions: [statusIs(status)] });
  await assertStatus(lookup, 200, standIn("db_exists_1", { id: 1 }));
  await assertStatus(lookup, 404, onBefore("db_exists_1", "t.skip(null, 'failure');"));

  const conditions = [{ lhs: "js: return input", operator: "gt", rhs: 9 }];
  const choice = block("if", { conditions }, { success: [respond("201")], failure: [respond()] });
  await assertStatus(await postRoute([choice]), 201, onBefore("if_1", "return 10;"));
});

test("t.fail fails as the block would, so retry and the error handler take it", async () => {
  const tries = retry({ executor: [DOUBLE], success: [respond()] });
  const flaky = onBefore("jsrunner_1", "if (t.call < 3) t.fail('Down'); else t.skip(t.call);");
  await assertAnswers(await postRoute([tries]), 3, flaky);

  const handled = await postRoute([DOUBLE, respond()], { onError: [respond("502")] });
  await suites.passes(handled, {
    hooks: [onBefore("jsrunner_1", "t.fail('Down');")],
    assertions: [statusIs(502), check("body", "contains", "Down")],
  });
});

test("a fault in a hook is the test's error, which no error handler hides", async () => {
  const route = await postRoute([DOUBLE, respond()], { onError: [respond("200")] });
  for (const [hook, ...parts] of [
    [onBefore("jsrunner_1", "throw new Error('Typo');"), "jsrunner_1.onBefore", "Typo"],
    [onBefore("jsrunner_1", "t.skip(1, ['no', 'where'].join(''));"), "jsrunner_1", "nowhere"],
  ]) {
    const { error } = await suites.ends("error", route, {
      hooks: [hook],
      assertions: [statusIs(200)],
    });
    assertMentions(error, ...parts);
  }
});

test("a failed check in a hook fails the case, and names the hook", async () => {
  const hooks = [onBefore("jsrunner_1", "t.expect(input).toBe(6);")];
  const failures = await suites.failedChecks(await postRoute([DOUBLE]), { body: 5, hooks });
  assert.deepEqual(failures, ["jsrunner_1.onBefore: expected 5 to be 6"]);
});

test("a hook is for the target's block, and not one of that key in a custom block", async () => {
  const inner = await customBlockOf(easel, [DOUBLE]);
  const route = await postRoute([returns("input"), block(inner.type), respond()]);
  await assertAnswers(route, 14, standIn("jsrunner_1", 7));
  await assertAnswers(route, "whole", standIn(route.keys.step1, "whole"));
});

test("a hook goes with its block, and comes back with it", async () => {
  const route = await postRoute([DOUBLE, respond()]);
  const hooks = [standIn("jsrunner_1", 1)];
  const suite = await suites.save(route, { hooks });
  await editCanvas(easel, route, [remove("jsrunner_1")]);
  await suites.update(suite, { description: "Still saves" });
  assert.deepEqual((await suites.get(suite)).hooks, []);
  await suites.passed(suite);
  await editCanvas(easel, route, [restore("jsrunner_1")]);
  assert.deepEqual((await suites.get(suite)).hooks, hooks);
});

test("a hook answers a gate either way, and nobody is asked", async () => {
  const asking = { ...gate(), branches: { denied: [returns("'refused'")] } };
  const workflow = await workflowOf(easel, [asking, returns("'sent: ' + input")]);
  const deny = onBefore("gate_1", "t.skip('denied', 'denied');");
  await suites.passes(workflow, {
    hooks: [standIn("gate_1", "approved")],
    assertions: [outputIs("sent: approved")],
  });
  await suites.passes(workflow, { hooks: [deny], assertions: [outputIs("refused")] });

  const openEnded = await workflowOf(easel, [gate(), throws("Went on")]);
  const assertions = [custom("t.expect(easel.result.error).toContain('rejected');")];
  await suites.passes(openEnded, { hooks: [deny], assertions });
  assert.deepEqual((await easel.call("list_approvals", { status: "all" })).items, []);
  assert.deepEqual((await easel.call("list_runs", { target: workflow.target })).items, []);
});

test("a gate with no hook is an error that says where to put one", async () => {
  const direct = await workflowOf(easel, [gate()], { onError: [returns("'rescued'")] });
  const assertions = [check("successful", "false")];
  assertMentions((await suites.ends("error", direct, { assertions })).error, "gate_1", "onBefore");
  const nested = await workflowOf(easel, [await callTo(easel, [gate()])]);
  assertMentions((await suites.ends("error", nested)).error, "the block that calls");
});

test("waits take no time", async () => {
  const workflow = await workflowOf(easel, [wait(86_400), returns("'next day'")]);
  await suites.passes(workflow, { assertions: [outputIs("next day")] });
});

test("in a flow, hooks stand in for a model call and answer a gate", async () => {
  const calls = agents.expect("From the model");
  const ask = node("claude", { prompt: "Sum up" });
  const flow = await flows.save(line(gateNode("Ask?"), ask, code("return input + '!';")));
  const approve = standIn("n1", "approved");
  const hooks = [standIn("n2", "From the hook"), approve];
  const run = await suites.passes(flow, { hooks, assertions: [outputIs("From the hook!")] });
  assert.deepEqual([calls.length, run.mockedBlocks], [0, ["n1", "n2"]]);

  await suites.passes(flow, { hooks: [approve], assertions: [outputIs("From the model!")] });
  assert.equal(calls.length, 1);
});

test("a mock answers httprequest, fetch and httpClient, inside a custom block too", async () => {
  const url = `${site.url}/users/7`;
  const inner = await callTo(easel, [returns(`[...input, (await httpClient.get("${url}")).data]`)]);
  const route = await postRoute([
    request("/users/7?full=1"),
    returns(`[input.data, await (await fetch("${url}")).json()]`),
    inner,
    respond(),
  ]);
  const user = { id: 7 };
  const httpMocks = [{ url: `${site.url}/users/*`, body: user }];
  await suites.passes(route, { httpMocks, assertions: [bodyIs([user, user, user])] });
  assert.equal(requestsTo("/users/7"), 0);

  await suites.passes(route, { assertions: [check("body", "true", undefined, "[2].ok")] });
  assert.equal(requestsTo("/users/7"), 3);
});

test("a mock answers a flow's fetch node", async () => {
  const url = `${site.url}/page`;
  const flow = await flows.save(line(node("fetch", { url }), code("return input.trim();")));
  const httpMocks = [{ url, body: "<p>News</p>", headers: { "Content-Type": "text/html" } }];
  await suites.passes(flow, { httpMocks, assertions: [outputIs("News")] });
  assert.equal(requestsTo("/page"), 0);
});

test("a mock fits by method and whole URL, and gives its status, headers or error", async () => {
  const route = await createScriptRoute(
    easel,
    `const ask = (path, method) => fetch("${site.url}" + path, { method }).then(
       async (reply) => [reply.status, reply.headers.get("x-from"), await reply.text()],
       () => "no network");
     return [await ask("/a.b", "GET"), await ask("/a.b", "POST"), await ask("/down"),
             await ask("/q?page=2"), await ask("/q?page=3"), await ask("/aXb"), await ask("/a.b/c")];`,
  );
  const real = [200, null, '{"ok":true}'];
  await suites.passes(route, {
    httpMocks: [
      { url: `${site.url}/a.b`, method: "post", status: 201, headers: { "X-From": "mock" } },
      { url: `${site.url}/a.b`, status: 404, body: "None" },
      { url: "*/down", error: "Connection reset" },
      { url: `${site.url}/q?page=2`, body: [2] },
    ],
    assertions: [
      bodyIs([
        [404, null, "None"],
        [201, "mock", ""],
        "no network",
        [200, null, "[2]"],
        real,
        real,
        real,
      ]),
    ],
  });
});

test("mocks of one URL answer in turn, and start again with each case", async () => {
  const url = `${site.url}/turns`;
  const ask = `(await fetch("${url}")).status`;
  const workflow = await workflowOf(easel, [
    script(`return [${ask}, ${ask}, ${ask}];`),
    returns("input"),
  ]);
  await suites.passes(workflow, {
    input: casesOf(1, 2),
    httpMocks: [{ url, status: 503 }, { url }],
    hooks: [{ blockId: "jsrunner_2", onAfter: asScript("return [...output, t.call];") }],
    assertions: [outputIs([503, 200, 200, 1])],
  });
});

test("a mock answers a middleware's request", async () => {
  const url = `${site.url}/session`;
  const blocks = [returns(`(await httpClient.get("${url}")).data`)];
  const { id } = await createCustomBlock(easel, { usage: "middleware", blocks });
  const after = [(await easel.call("save_middleware", { name: "Session", blocks: [id] })).id];
  const route = await createScriptRoute(easel, "return 1;", { middlewares: { after } });
  await suites.passes(route, { httpMocks: [{ url, body: [7] }], assertions: [bodyIs([7])] });
  assert.equal(requestsTo("/session"), 0);
});
