import assert from "node:assert/strict";
import { test } from "node:test";

import { add, assertMentions, update } from "../support/canvas-ops.js";
import {
  assertReply,
  block,
  chainRunner,
  customBlockOf,
  respond,
  returns,
  routeOf,
  throws,
} from "../support/chains.js";
import { createScriptRoute, editCanvas, publish, script, startEasel } from "../support/index.js";
import { middlewareOf, publishMiddleware } from "../support/middlewares.js";
import { ask, decide } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { commit, drafted, promote, rewrite, served } from "../support/releases.js";
import { node, object, optional } from "../support/schema-nodes.js";

const easel = await startEasel();
const agent = easel.agentToken;
const { run } = chainRunner(easel);

const make = (...chains) => middlewareOf(easel, ...chains);
const idsOf = (items) => items.map(({ id }) => id);
const around = (before, after = []) => ({
  middlewares: { before: idsOf(before), after: idsOf(after) },
});
const appends = (word) => [returns(`[...input, "${word}"]`)];
const ECHO = [respond()];

const showsReply = await make([returns("input")]);

test("output feeds input from the body, through each block before, to the route", async () => {
  const chain = [await make(appends("a"), appends("b")), await make(), await make(appends("c"))];
  const call = await run([returns("{ input, body: getRequestBody() }"), respond()], {
    ...around(chain),
    body: ["sent"],
  });
  assertReply(call, 200, { input: ["sent", "a", "b", "c"], body: ["sent"] });
});

test("variables are shared by both chains and the route, and not between requests", async () => {
  const before = await make([script("seen = [...(globalThis.seen ?? []), 'before'];")]);
  const after = await make([returns("[...seen, 'after']")]);
  const route = await createScriptRoute(
    easel,
    "seen.push('route'); return 1;",
    around([before], [after]),
  );
  for (let request = 0; request < 2; request++) {
    assert.deepEqual(await drafted(easel, route), ["before", "route", "after"]);
  }
});

test("a response before skips the rest of that chain and the route, but not the chain after", async () => {
  const before = [
    await make([returns("'No'"), respond("403")], [throws("Second block")]),
    await make([throws("Second middleware")]),
  ];
  assertReply(await run([throws("Route")], around(before)), 403, "No");
  assertReply(await run([throws("Route")], around(before, [showsReply])), 403, {
    httpCode: 403,
    body: "No",
  });
});

test("a value that only looks like a reply is data", async () => {
  const value = { httpCode: 401, body: "No" };
  const lookalike = [returns(JSON.stringify(value))];
  assertReply(await run([returns("[input]"), respond()], around([await make(lookalike)])), 200, [
    value,
  ]);
  assertReply(await run(ECHO, around([], [await make(lookalike)])), 200, value);
});

test("the chain after gets the reply, keeps its status and sends its last output", async () => {
  const after = await make(
    [returns("{ first: input }")],
    [returns("[input, getResponseStatus(), getResponseBody()]")],
  );
  const call = await run([returns("{ id: 1 }"), respond("201")], around([], [after]));
  assertReply(call, 201, [{ first: { httpCode: 201, body: { id: 1 } } }, 201, { id: 1 }]);
});

test("the chain after can add a header and pass the reply on, whatever its body", async () => {
  const after = await make([
    script("setHeader('X-Status', String(getResponseStatus()));\nreturn getResponseBody();"),
  ]);
  for (const body of [{ id: 1 }, 0, false, "", null]) {
    const call = await run([respond("404")], { ...around([], [after]), body });
    assertReply(call, 404, body);
    assert.equal(call.headers["x-status"], "404");
  }
  assertReply(await run([returns("0")], around([], [after])), 200, "NO RESULT");
});

test("a middleware with no blocks changes nothing", async () => {
  assertReply(
    await run([respond("201")], { ...around([await make()], [await make()]), body: [1] }),
    201,
    [1],
  );
});

test("a response in the chain after sets the status, and ends that chain", async () => {
  const after = [
    await make([returns("'Hidden'"), respond("404")]),
    await make([throws("Too late")]),
  ];
  assertReply(await run([respond("403")], around([], after)), 404, "Hidden");
});

test("the chain after also gets what the route's error handler answers", async () => {
  const call = await run([throws("Down")], {
    ...around([], [showsReply]),
    onError: [respond("503")],
  });
  assertReply(call, 503, { httpCode: 503, body: "Error: Down" });
});

test("a failure goes to that block's own error handler, and never to the route's", async () => {
  const onError = [respond("418")];
  const handled = await make({ chain: [throws("Down")], onError: [respond("503")] });
  const unhandled = await make([throws("Down")]);
  for (const side of [(each) => around([each]), (each) => around([], [each])]) {
    assertReply(await run(ECHO, { ...side(handled), onError }), 503, "Error: Down");

    const { status, body, error } = await run(ECHO, { ...side(unhandled), onError });
    assert.deepEqual([status, body.error], [500, "Internal server error"]);
    assertMentions(JSON.stringify(error), "Down", unhandled.blocks[0].type.split(".").at(-1));
  }
});

test("a failure that nothing answers skips the chain after", async () => {
  const { status, body } = await run([throws("Down")], around([], [await make([respond("200")])]));
  assert.deepEqual([status, body.error], [500, "Internal server error"]);
});

test("outside the chain after, there is no response to get", async () => {
  const chain = [returns("[getResponseStatus(), getResponseBody()].map(String)"), respond()];
  assertReply(await run(chain), 200, ["null", "null"]);
});

test("an error handler before that gives no response still keeps the route from running", async () => {
  const before = await make({ chain: [throws("Down")], onError: [returns("'Logged'")] });
  assertReply(await run([returns("'Ran'"), respond()], around([before], [showsReply])), 500, {
    error: "Logged",
  });
});

test("a request is validated before any middleware runs", async () => {
  const bodySchema = object({ seats: optional(node("int"), 2) });
  const fields = { ...around([await make([respond("202")])], [showsReply]), bodySchema };
  assertReply(await run(ECHO, { ...fields, body: {} }), 202, { httpCode: 202, body: { seats: 2 } });
  const refused = await run(ECHO, { ...fields, body: { seats: "many" } });
  assert.deepEqual([refused.status, refused.body.message], [400, "Body validation failed"]);
});

test("a route's timeout covers its middlewares", async () => {
  const stalls = await make([script("await new Promise(() => {});")]);
  assert.equal((await run(ECHO, { ...around([stalls]), timeoutSeconds: 1 })).status, 504);
});

test("the tools show a middleware, its blocks and its routes", async () => {
  const [first, second] = [await make(ECHO, ECHO), await make()];
  await easel.call("save_middleware", { middlewareId: first.id, description: "Two blocks" });
  const route = await routeOf(easel, ECHO, { middlewares: { before: [first.name] } });
  const sides = async () => (await easel.call("get_route", { routeId: route.id })).middlewares;
  const brief = ({ id, name }) => ({ id, name });

  await easel.call("save_route", { routeId: route.id, middlewares: { after: [second.id] } });
  assert.deepEqual(await sides(), { before: [brief(first)], after: [brief(second)] });

  const shown = await easel.call("get_middleware", { middlewareId: first.id });
  assert.deepEqual(
    shown.blocks,
    first.blocks.map(({ id, type }) => ({ id, name: type, label: type.split(".").at(-1) })),
  );
  assert.deepEqual(
    shown.references.map(({ id, inWorkingCopy, inProduction }) => [
      id,
      inWorkingCopy,
      inProduction,
    ]),
    [[route.id, true, false]],
  );
  assert.deepEqual([shown.prodVersionNumber, shown.uncommitted], [null, true]);

  const { description, routeCount, blocks } = (await easel.call("list_middlewares")).find(
    ({ id }) => id === first.id,
  );
  assert.deepEqual(
    [description, routeCount, blocks],
    ["Two blocks", 1, first.blocks.map(({ type }) => type)],
  );

  await easel.call("save_route", { routeId: route.id, middlewares: { before: [] } });
  assert.deepEqual(await sides(), { before: [], after: [brief(second)] });
});

test("a chain that cannot be is refused with its cause", async () => {
  const { id, name, blocks } = await make(ECHO);
  const plain = await customBlockOf(easel, ECHO);
  const route = { name: "Refused", method: "GET", path: "/refused" };
  const inputParams = [{ type: "text_input", name: "to", label: "To" }];
  const taken = await easel.refused("save_middleware", { name });
  assertRefusal(taken, { code: "already_exists", field: "name" }, name);
  for (const [tool, args, field, ...parts] of [
    ["save_middleware", { name: "New", blocks: ["missing"] }, "blocks", '"missing"'],
    [
      "save_middleware",
      { name: "New", blocks: [plain.id] },
      "blocks",
      plain.type,
      "usage middleware",
    ],
    ["save_middleware", { name: "New", blocks: [blocks[0].id, blocks[0].type] }, "blocks", "twice"],
    [
      "save_route",
      { ...route, middlewares: { after: [plain.id] } },
      "middlewares.after",
      "no middleware",
    ],
    ["save_route", { ...route, middlewares: { before: [id, name] } }, "middlewares", "twice"],
    [
      "save_custom_block",
      { customBlockId: blocks[0].id, inputParams },
      "inputParams",
      "middleware",
    ],
    ["get_canvas", { target: { kind: "middleware", id } }, "target.kind"],
  ]) {
    assertInvalid(await easel.refused(tool, args), field, ...parts);
  }
  await assert.rejects(routeOf(easel, blocks), /middleware/);
});

test("a middleware cannot reach a block that waits, through another block either", async () => {
  const WAIT = block("wait", { seconds: 1 });
  await assert.rejects(make([WAIT]), /trigger_workflow/);
  await assert.rejects(make([await customBlockOf(easel, [WAIT])]), /trigger_workflow/);

  const inner = await customBlockOf(easel, [returns("input")]);
  await make([inner]);
  await assert.rejects(
    editCanvas(easel, inner, [add("pause", WAIT.type, WAIT.data, "jsrunner_1")]),
    /trigger_workflow/,
  );
});

test("an agent neither runs nor feeds a host block by way of a middleware", async () => {
  const SHELL = block("shell", { cmd: "printf ran" });
  const [hosted, feeding, free] = [
    await make([SHELL]),
    await make([returns("1")]),
    await make([returns("2")]),
  ];
  const behindIt = await routeOf(easel, ECHO, around([hosted]));
  const fed = await routeOf(easel, [SHELL, respond()], around([feeding]));
  const plain = await routeOf(easel, ECHO);
  assert.equal(await drafted(easel, behindIt), "ran");

  const edit = {
    target: feeding.blocks[0].target,
    revision: 1,
    ops: [update("jsrunner_1", { value: "return 3;" })],
  };
  for (const [tool, args] of [
    ["call_route", { routeId: behindIt.id }],
    ["save_route", { routeId: plain.id, ...around([hosted]) }],
    ["save_route", { name: "New", method: "GET", path: "/new", ...around([], [hosted]) }],
    ["save_route", { routeId: fed.id, ...around([free]) }],
    ["save_route", { routeId: behindIt.id, ...around([]) }],
    ["save_middleware", { middlewareId: free.id, blocks: idsOf(hosted.blocks) }],
    ["save_middleware", { middlewareId: feeding.id, blocks: [] }],
    ["edit_canvas", edit],
  ]) {
    assertRefusal(await easel.refused(tool, args, agent), "forbidden", "--host");
  }
  assert.equal((await easel.fetchDev(behindIt.path)).status, 403);
});

/** A live route that answers with what its middleware gives, which is "first". */
async function liveRoute() {
  const middleware = await make([returns("'first'")]);
  await publishMiddleware(easel, middleware);
  const route = await routeOf(easel, ECHO, around([middleware]));
  await publish(easel, route);
  return { middleware, route };
}

test("a route goes live only after its middleware, and that after its blocks", async () => {
  const middleware = await make([returns("'first'")]);
  const route = await routeOf(easel, ECHO, { ...around([middleware]), active: true });
  const [routeVersion, version] = [await commit(easel, route), await commit(easel, middleware)];
  for (const [item, its, missing] of [
    [route, routeVersion, middleware],
    [middleware, version, middleware.blocks[0]],
  ]) {
    const { failed } = await promote(easel, item, its);
    assert.deepEqual(
      failed.map(({ gate }) => gate),
      ["custom_blocks"],
    );
    assert.ok(idsOf(failed[0].refs).includes(missing.id), JSON.stringify(failed));
  }

  await publish(easel, middleware.blocks[0]);
  await promote(easel, middleware, version);
  await promote(easel, route, routeVersion);
  assert.equal(await served(easel, route), "first");
});

test("production follows the promoted block, chain and route, and no draft", async () => {
  const { middleware, route } = await liveRoute();
  const both = async () => [await drafted(easel, route), await served(easel, route)];

  await rewrite(easel, middleware.blocks[0], "return 'second';");
  assert.deepEqual(await both(), ["second", "first"]);
  await publish(easel, middleware.blocks[0]);

  const shouts = await customBlockOf(easel, [returns("input.toUpperCase()")], {
    usage: "middleware",
  });
  await publish(easel, shouts);
  await easel.call(
    "save_middleware",
    { middlewareId: middleware.id, blocks: [middleware.blocks[0].id, shouts.id] },
    agent,
  );
  const request = await promote(easel, middleware, await commit(easel, middleware), agent);
  assert.deepEqual(await both(), ["SECOND", "second"]);
  await decide(easel, request);

  await easel.call("save_route", { routeId: route.id, ...around([]) }, agent);
  assert.deepEqual(await both(), [null, "SECOND"]);
  await easel.restart();
  assert.equal(await served(easel, route), "SECOND");

  const { kind, id } = middleware;
  const { versionId } = (await easel.call("list_versions", { kind, id })).versions.at(-1);
  await decide(easel, await ask(easel, "rollback_version", { kind, id, versionId }));
  assert.equal(await served(easel, route), "second");
});

test("promoting a middleware or its block runs the suites of the live routes behind it", async () => {
  const { middleware, route } = await liveRoute();
  const assertions = [{ target: "body", operator: "eq", expectedValue: "first" }];
  await easel.call("save_test_suite", {
    targetType: "route",
    targetId: route.id,
    name: "First",
    assertions,
  });
  await rewrite(easel, middleware.blocks[0], "return 'second';");
  await easel.call("save_middleware", { middlewareId: middleware.id, blocks: [] });
  for (const item of [middleware, middleware.blocks[0]]) {
    const { failed = [] } = await promote(easel, item, await commit(easel, item));
    assert.deepEqual(
      failed.map(({ gate }) => gate),
      ["tests"],
    );
  }
  assert.equal(await served(easel, route), "first");
});

test("a middleware or its block is deleted only once no draft or live version uses it", async () => {
  const { middleware, route } = await liveRoute();
  const [middlewareId, customBlockId] = [middleware.id, middleware.blocks[0].id];
  const { name } = await easel.call("get_route", { routeId: route.id });
  assertRefusal(
    await easel.refused("delete_custom_block", { customBlockId }),
    "in_use",
    middleware.name,
  );

  await easel.call("save_route", { routeId: route.id, ...around([]) });
  assertRefusal(await easel.refused("delete_middleware", { middlewareId }), "in_use", name);
  await publish(easel, route);
  await decide(easel, await ask(easel, "delete_middleware", { middlewareId }));
  await easel.call("delete_custom_block", { customBlockId });

  // The older version must not go live without what may have been its log-in.
  const { versionId } = (await easel.call("list_versions", route.target)).versions.at(-1);
  assert.equal(
    (await easel.call("rollback_version", { ...route.target, versionId })).status,
    "failed",
  );

  const { warnings } = await easel.call("checkout_version", { ...route.target, versionId });
  assertMentions(warnings.join(), "middleware");
  assert.equal(await drafted(easel, route), null);
});
