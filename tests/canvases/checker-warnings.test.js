import assert from "node:assert/strict";
import { test } from "node:test";

import { connect, update } from "../support/canvas-ops.js";
import { block, named, respond, returns, routeOf, savedAs, withData } from "../support/chains.js";
import { assertOneWarning, at, issuesOf, when } from "../support/checker.js";
import { code, Flows, graphOf, line } from "../support/flows.js";
import { createWorkflow, editCanvas, script, startEasel } from "../support/index.js";
import { listOf, node, object } from "../support/schema-nodes.js";

const easel = await startEasel();
const flows = new Flows(easel);

const bodySchema = object({
  email: node("str"),
  ship: object({ zip: node("str") }),
  items: listOf(object({ sku: node("str") })),
});
const loadUser = savedAs("user", returns("{ id: 1 }"));
const setTo = (value) => block("setvar", { key: "kept", value });
const transform = (transformScript) => respond("200", { transformEnabled: true, transformScript });

// A POST route's chain, the place that is warned of, what the message holds, and more settings.
const WARNED = {
  "an output that only the other branch saves": {
    chain: [
      when("input", {
        success: [
          loadUser,
          named("join", script("const a = 1;\nreturn outputs.user.id;")),
          respond(),
        ],
      }),
    ],
    ops: [connect("if_1.failure", "join")],
    warning: [
      at("jsrunner_2", "value", 2),
      "outputs.user",
      "entrypoint_1 → if_1.failure → jsrunner_2",
      "jsrunner_1",
      "outputs?.user",
    ],
  },
  "an output read under a condition on a branch that never saves it": {
    chain: [
      when("input", {
        success: [loadUser, respond()],
        failure: [transform("return input ? outputs.user : null;")],
      }),
    ],
    warning: [at("response_3", "transformScript", 1), "if_1.failure → response_3"],
  },
  "an output read before it is saved": {
    chain: [setTo("js: return outputs.user.id"), loadUser, respond()],
    warning: [at("setvar_1", "value", 1), "entrypoint_1 → setvar_1"],
  },
  "an output that a retry saves only on success": {
    chain: [
      savedAs(
        "user",
        block(
          "retry",
          {},
          {
            executor: [returns("1")],
            success: [respond()],
            failure: [returns("outputs.user"), respond("500")],
          },
        ),
      ),
    ],
    warning: ["jsrunner_2", "retry_1.failure → jsrunner_2"],
  },
  "an output whose saving is switched off": {
    chain: [
      withData(returns("1"), { saveAsVariable: { enabled: false, name: "user" } }),
      returns("outputs.user"),
      respond(),
    ],
    warning: ["jsrunner_2", "no block saves outputs.user", "saveAsVariable"],
  },
  "a misspelt output, even in an optional read": {
    chain: [loadUser, returns("outputs.usre?.id"), respond()],
    warning: [at("jsrunner_2", "value", 1), "outputs.usre", 'Did you mean "user"?'],
  },
  "a misspelt output in a destructuring": {
    chain: [loadUser, script("const { usr } = outputs;\nreturn usr;"), respond()],
    warning: [at("jsrunner_2", "value", 1), 'Did you mean "user"?'],
  },
  "input.body after the entrypoint": {
    chain: [script("// Sign up\nreturn input.body.email;"), respond()],
    warning: [at("jsrunner_1", "value", 2), "Write input.email"],
  },
  "input.body behind blocks that pass their input on": {
    chain: [
      block("consolelog"),
      when("true", {
        success: [transform("const { email } = input.body;\nreturn email;")],
        failure: [respond()],
      }),
    ],
    bodySchema,
    warning: [at("response_2", "transformScript", 1), "Write input.email"],
  },
  "a field that the body's schema lacks": {
    chain: [script("const a = input.email;\n\nreturn a + input.phone;"), respond()],
    bodySchema,
    warning: [at("jsrunner_1", "value", 3), "bodySchema", '"phone"', "email, ship, items"],
  },
  "a misspelt field, even in an optional read": {
    chain: [returns('input.emial ?? ""'), respond()],
    bodySchema,
    warning: ["jsrunner_1", '"emial"', 'Did you mean "email"?'],
  },
  "a field in the wrong case": {
    chain: [when("input.Email", { success: [respond()], failure: [respond("400")] })],
    bodySchema,
    warning: [at("if_1", "conditions[0].js", 1), 'Did you mean "email"?'],
  },
  "a nested field that the schema lacks": {
    chain: [returns("input.ship.zipCode"), respond()],
    bodySchema,
    warning: ["jsrunner_1", "input.ship ", '"zipCode"', "It has zip"],
  },
  "a field that a list's items lack": {
    chain: [returns("input.items[0].price"), respond()],
    bodySchema,
    warning: ["jsrunner_1", "input.items[0]", '"price"', "sku"],
  },
  "a list read as one of its items": {
    chain: [returns("input.items.sku"), respond()],
    bodySchema,
    warning: ["jsrunner_1", "is a list", "input.items[0].sku"],
  },
  "a body on a GET": {
    chain: [returns("input.id"), respond()],
    method: "GET",
    warning: [at("jsrunner_1", "value", 1), "no body", "getQueryParam"],
  },
  "a field that the script before does not return": {
    chain: [returns("{ total: 1, count: 2 }"), returns("input.totl"), respond()],
    warning: ["jsrunner_2", "from jsrunner_1", 'Did you mean "total"?'],
  },
  "a field of the body after a script has replaced it": {
    chain: [returns("{ total: 1 }"), respond("js: return input.email === 'a' ? 200 : 201")],
    bodySchema,
    warning: [at("response_2", "httpCode", 1), '"email"', "It has total"],
  },
  "a field that neither branch returns": {
    chain: [
      when("input", {
        success: [returns("{ left: 1 }"), named("join", returns("input.middle")), respond()],
        failure: [named("other", returns("{ right: 1 }"))],
      }),
    ],
    ops: [connect("other", "join")],
    warning: ["jsrunner_2", "jsrunner_1 or jsrunner_3", '"middle"'],
  },
  "a field that a transformer has renamed": {
    chain: [
      block("transformer", { fieldMap: { email: "address" } }),
      returns("input.email"),
      respond(),
    ],
    warning: ["jsrunner_1", "transformer_1", "It has address"],
  },
  "the body of an HTTP answer under another name": {
    chain: [
      block("httprequest", { url: "http://127.0.0.1/" }),
      returns("input.body.id"),
      respond(),
    ],
    warning: ["jsrunner_1", "httprequest_1", '"body"', "It has data"],
  },
  "a field after a loop": {
    chain: [
      block("foreachloop", { values: [1] }, { executor: [returns("{ a: 1 }")] }),
      returns("input.a"),
      respond(),
    ],
    warning: ["jsrunner_2", "foreachloop_1 outputs nothing", "variable"],
  },
  "a misspelt local name": {
    chain: [script("const subtotal = 1;\nreturn subtotl * 2;"), respond()],
    warning: [at("jsrunner_1", "value", 2), 'Did you mean "subtotal"?'],
  },
  "a misspelt helper": {
    chain: [returns('getQueryParams("page")'), respond()],
    warning: [at("jsrunner_1", "value", 1), 'Did you mean "getQueryParam"?'],
  },
  "a misspelt variable of an earlier block": {
    chain: [script("basket = [];"), returns("baskte"), respond()],
    warning: ["jsrunner_2", 'Did you mean "basket"?'],
  },
  "a parameter that the path lacks": {
    chain: [returns('getRouteParam("userid")'), respond()],
    path: "/users/:userId",
    warning: [at("jsrunner_1", "value", 1), 'Did you mean "userId"?'],
  },
  "a script with no return before a response": {
    chain: [script("const total = 2;\ntotal * 2;"), block("consolelog"), respond()],
    warning: [at("jsrunner_1", "value", 2), "response_2 uses its output", "Add a return"],
  },
  "a script whose only return is in a callback": {
    chain: [script("input.map((row) => {\n  return row.id;\n});"), respond()],
    warning: [at("jsrunner_1", "value", 3), "no return"],
  },
  "a script with no return before one that reads a field": {
    chain: [script("console.log(input);"), returns("input.email"), respond()],
    warning: [at("jsrunner_2", "value", 1), "jsrunner_1 outputs nothing", "Return the value"],
  },
  "a script with no return before a block that stores its input": {
    chain: [
      script("console.log(input);"),
      block("kv_operations", { connection: "cache", operation: "set", key: "a", useParam: true }),
      respond(),
    ],
    warning: ["jsrunner_1", "kv_operations_1 uses its output"],
  },
  "a script with no return whose output is saved": {
    chain: [savedAs("user", script("({ id: 1 });")), respond("204")],
    warning: [at("jsrunner_1", "value", 1), "outputs.user"],
  },
  "a condition with no return": {
    chain: [
      block(
        "if",
        { conditions: [{ operator: "js", js: "input > 1" }] },
        { success: [respond()], failure: [respond()] },
      ),
    ],
    warning: [at("if_1", "conditions[0].js", 1), "no return"],
  },
  "a response's script with no return": {
    chain: [transform("input.seen = true;")],
    warning: [at("response_2", "transformScript", 1), "no return"],
  },
};

for (const [name, { chain, warning, ...fields }] of Object.entries(WARNED)) {
  test(`warns of ${name}`, async () => {
    const { issues } = await routeOf(easel, chain, { method: "POST", ...fields });
    assertOneWarning(issues, ...warning);
  });
}

test("the path that a warning names really fails, and its fix ends the warning", async () => {
  const { chain, ops } = WARNED["an output that only the other branch saves"];
  const route = await routeOf(easel, chain, { method: "POST", ops });
  const statusFor = async (body) =>
    (await easel.call("call_route", { routeId: route.id, body })).status;
  assert.deepEqual([await statusFor("true"), await statusFor("false")], [200, 500]);

  const fix = update("jsrunner_2", { value: "return outputs?.user?.id;" });
  assert.deepEqual((await editCanvas(easel, route, [fix])).issues, []);
  assert.equal(await statusFor("false"), 200);
});

test("an edit is warned of what it breaks in another block", async () => {
  const route = await routeOf(easel, [returns("{ total: 1 }"), returns("input.total"), respond()]);
  const { issues } = await editCanvas(easel, route, [
    update("jsrunner_1", { value: "return { sum: 1 };" }),
  ]);
  assertOneWarning(issues, "jsrunner_2", '"total"', "It has sum");
});

test("the checker follows a change of the route's schema", async () => {
  const route = await routeOf(easel, [returns("input.phone"), respond()], { method: "POST" });
  assert.deepEqual(route.issues, []);
  await easel.call("save_route", { routeId: route.id, bodySchema });
  assertOneWarning(await issuesOf(easel, route), "jsrunner_1", '"phone"');
});

test("a workflow's scripts are read too", async () => {
  const { issues } = await createWorkflow(easel, { blocks: [loadUser, returns("outputs.users")] });
  assertOneWarning(issues, "jsrunner_2", 'Did you mean "user"?');
});

test("in a flow, a field is checked against the one block before", async () => {
  const { issues } = await flows.save(
    line(code("return { total: 1 };"), code("return input.totl;")),
  );
  assertOneWarning(issues, at("n2", "value", 1), 'Did you mean "total"?');
});

test("in a flow, an output must be saved upstream", async () => {
  const saver = { type: "jsrunner", params: loadUser.data };
  const { issues } = await flows.save(graphOf([saver, code("return outputs.user.id;")]));
  assertOneWarning(issues, "n2", "outputs.user", "n1", "upstream");
});

test("in a flow, a template uses a script's value", async () => {
  const { issues } = await flows.save(
    line(code("1 + 1;"), { type: "tg", params: { text: "{{n1}}" } }),
  );
  assertOneWarning(issues, at("n1", "value", 1), "no return", "n2");
});
