import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { createScriptRoute, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import { listOf, node, object, optional } from "../support/schema-nodes.js";

const easel = await startEasel();

/** Makes a route that echoes its input, and returns a function that posts a value to it. */
async function echoWith(bodySchema) {
  const route = await createScriptRoute(easel, "return input;", { method: "POST", bodySchema });
  return async (json) => {
    const reply = await easel.fetchDev(route.path, { json });
    return { status: reply.status, body: await reply.json() };
  };
}

const pathsOf = ({ body }) => body.errors.map(({ path }) => path);
const format = (name) => node("str", { format: name });
const validator = (js) => node("js", {}, { js });
const UUID_V4 = "3b241101-e2bb-4255-8caf-4136c566a962";
const UUID_V7 = "018f4e5a-7b3c-7def-8123-456789abcdef";

// A node, the values that pass, and the values that fail.
const CASES = {
  str: [node("str"), ["", "é"], [1, true, null, ["a"], {}]],
  int: [node("int"), [0, -7, 2 ** 53 - 1], [1.5, "7", true, null]],
  float: [node("float"), [0, -1.5, 1e300], ["1.5", false, null]],
  bool: [node("bool"), [true, false], ["true", 0, null]],
  object: [node("object"), [{}, { any: 1 }], [[], "{}", null]],
  arr: [node("arr"), [[], [1, "a"]], ["a", {}, null]],
  enum: [node("enum", { values: ["red", 2] }), ["red", 2], ["Red", "2", "", null]],
  minLength: [node("str", { minLength: 2 }), ["ab", "éé"], ["", "é"]],
  maxLength: [node("str", { maxLength: 2 }), ["", "台北", "🎨🎨"], ["abc"]],
  "a length given as text": [node("str", { maxLength: "2" }), ["ab"], ["abc"]],
  regex: [node("str", { regex: "^\\d{2}-[a-z]+$" }), ["12-ab"], ["12-AB", "x12-a", "12-a\n"]],
  "a regex without anchors": [node("str", { regex: "b+" }), ["abba"], ["a"]],
  startsWith: [node("str", { startsWith: "a." }), ["a.b"], ["ab", "A.b", "ba."]],
  endsWith: [node("str", { endsWith: ".é" }), ["a.é"], ["aé", ".éa"]],
  contains: [node("str", { contains: "(x" }), ["a(xb"], ["x"]],
  notContains: [node("str", { notContains: "*" }), ["", "ab"], ["a*b"]],
  uuidv4: [format("uuidv4"), [UUID_V4, UUID_V4.toUpperCase()], [UUID_V7, `${UUID_V4}0`, ""]],
  uuidv7: [format("uuidv7"), [UUID_V7], [UUID_V4, UUID_V7.replaceAll("-", "")]],
  email: [
    format("email"),
    ["a@example.com", "First.o'Last+tag@mail.example.org"],
    ["a", "a@", "@example.com", "a b@example.com", "a@b@example.com", "a@example.com\n"],
  ],
  url: [
    format("url"),
    ["https://example.com", "http://[::1]:80/a?b#c"],
    ["example.com", "/a", "http://"],
  ],
  ipv4: [format("ipv4"), ["192.0.2.1"], ["256.0.0.1", "192.0.2", "::1", "192.0.2.1\0"]],
  ipv6: [format("ipv6"), ["::1", "2001:db8::192.0.2.1"], ["192.0.2.1", "1::2::3"]],
  datetime: [
    format("datetime"),
    ["2028-02-29T10:00:00Z", "2027-01-31T10:00:00.123+09:00"],
    ["2027-02-29T10:00:00Z", "2027-01-31T25:00:00Z", "2027-01-31", "tomorrow"],
  ],
  "min and max of an int": [node("int", { min: 0, max: 5 }), [0, 5], [-1, 6]],
  "min and max of a float": [node("float", { min: -0.5, max: 0 }), [-0.5, 0], [-0.51, 0.01]],
  "minItems and maxItems": [
    node("arr", { minItems: 1, maxItems: 2 }),
    [[1], [1, 2]],
    [[], [1, 2, 3]],
  ],
  js: [validator("return input % 2 === 0;"), [2, "4"], [3]],
  "js that gives any truthy value": [
    validator("return input.name;"),
    [{ name: "a" }],
    [{ name: "" }, {}],
  ],
  "js with a regex that looks ahead": [
    validator("return /^(?=.*\\d).{3,}$/.test(input);"),
    ["ab1"],
    ["abc", "a1"],
  ],
  "js that awaits": [
    validator("await new Promise((go) => setTimeout(go, 1)); return input;"),
    [1],
    [0],
  ],
};

for (const [name, [described, passing, failing]] of Object.entries(CASES)) {
  test(`a JSON body is checked by ${name}`, async () => {
    const post = await echoWith(object({ field: described }));
    for (const field of passing)
      assert.deepEqual(await post({ field }), { status: 200, body: { field } });
    for (const field of [...failing, undefined]) {
      const reply = await post({ field });
      assert.equal(reply.status, 400, `${JSON.stringify(field)} passed`);
      assert.deepEqual(pathsOf(reply), ["field"]);
    }
  });
}

test("the reply names every field that failed, with each reason", async () => {
  const post = await echoWith(
    object({
      name: node("str"),
      ship: object({ zip: node("str", { minLength: 5, regex: "^\\d+$" }) }),
      lines: listOf(object({ qty: node("int", { min: 17 }) })),
    }),
  );
  const { status, body } = await post({ ship: { zip: "ab" }, lines: [{ qty: 20 }, { qty: 0 }] });
  assert.deepEqual([status, body.message], [400, "Body validation failed"]);
  const [name, zip, qty, ...more] = body.errors;
  assert.deepEqual(
    [name.path, zip.path, zip.property, qty.property, more],
    ["name", "ship.zip", "zip", "qty", []],
  );
  assert.match(qty.path, /^lines(\.1|\[1\])\.qty$/);
  assertMentions(name.errors[0], /required/i);
  assertMentions(qty.errors[0], "17");
  assert.equal(zip.errors.length, 2);
});

test("a text rule's own message replaces the usual one", async () => {
  const rules = [{ type: "minLength", value: 3, message: "Trop court, désolé" }];
  const post = await echoWith(object({ name: { dataType: "str", rules } }));
  assert.deepEqual((await post({ name: "a" })).body.errors, [
    { path: "name", property: "name", errors: ["Trop court, désolé"] },
  ]);
});

test("a rule of any other type may have its own message too", async () => {
  const ruled = (dataType, type, value) => ({ dataType, rules: [{ type, value, message: type }] });
  const post = await echoWith(
    object({
      age: ruled("int", "min", 18),
      tags: ruled("arr", "minItems", 1),
      size: ruled("enum", "values", ["S"]),
    }),
  );
  const { body } = await post({ age: 3, tags: [], size: "XL" });
  assert.deepEqual(
    body.errors.flatMap(({ errors }) => errors),
    ["min", "minItems", "values"],
  );
});

test("defaults fill what is absent, at any depth, and undeclared keys stay", async () => {
  const post = await echoWith(
    object({
      size: optional(node("int"), 20),
      gift: optional(node("bool"), true),
      note: optional(node("str")),
      ship: optional(object({ zip: node("str") })),
      lines: listOf(object({ qty: optional(node("int"), 1) })),
    }),
  );
  const { body } = await post({ gift: false, extra: [1], lines: [{}, { qty: 0, sku: "a" }] });
  assert.deepEqual(body, {
    size: 20,
    gift: false,
    extra: [1],
    lines: [{ qty: 1 }, { qty: 0, sku: "a" }],
  });
  assert.deepEqual(pathsOf(await post({ lines: [], note: 1, ship: {} })), ["note", "ship.zip"]);
});

test("a run that changes a default does not change it for the next", async () => {
  const bodySchema = object({ tags: optional(node("arr"), []) });
  const code = "input.tags.push(1); return input.tags;";
  const route = await createScriptRoute(easel, code, { method: "POST", bodySchema });
  for (let round = 0; round < 2; round += 1) {
    assert.deepEqual(await (await easel.fetchDev(route.path, { json: {} })).json(), [1]);
  }
});

test("keys that every object inherits count as absent", async () => {
  const post = await echoWith(
    object({ constructor: node("str"), toString: optional(node("int")) }),
  );
  assert.deepEqual(pathsOf(await post({})), ["constructor"]);
});

test("the body itself may be a list or a single value", async () => {
  const postList = await echoWith(listOf(node("int")));
  assert.deepEqual([(await postList([1])).status, (await postList({})).status], [200, 400]);
  const postText = await echoWith(node("str"));
  assert.deepEqual([(await postText("a")).status, (await postText(1)).status], [200, 400]);
});

test("a large integer passes as an int with all its digits", async () => {
  const bodySchema = object({ id: node("int", { min: 1 }) });
  const route = await createScriptRoute(easel, "return input;", { method: "POST", bodySchema });
  const body = '{"id":9007199254740993}';
  const headers = { "content-type": "application/json" };
  assert.equal(
    await (await easel.fetchDev(route.path, { method: "POST", body, headers })).text(),
    body,
  );
});

test("a body full of mistakes gets a reply of bounded size", async () => {
  const post = await echoWith(listOf(node("int")));
  const { status, body } = await post(Array(20_000).fill("x"));
  assert.equal(status, 400);
  assert.ok(body.errors.length <= 101, `${body.errors.length}`);
});

test("a ValidationError's payload goes into the reply as it is", async () => {
  const post = await echoWith(
    object({ code: validator("throw new ValidationError({ got: input });") }),
  );
  assert.deepEqual((await post({ code: 7 })).body.errors, [
    { path: "code", property: "code", errors: [{ got: 7 }] },
  ]);
});

test("a validator that breaks lets nothing through, and keeps its error private", async () => {
  const post = await echoWith(object({ code: validator("throw new Error('private reason');") }));
  const { status, body } = await post({ code: 7 });
  assert.ok(status >= 400);
  assert.doesNotMatch(JSON.stringify(body), /private reason/);
});

test("a validator can read the request, and is not run for an absent optional field", async () => {
  const repeat = optional(validator("return input === getRequestBody().password;"));
  const post = await echoWith(object({ repeat }));
  assert.equal((await post({ password: "a" })).status, 200);
  assert.equal((await post({ password: "a", repeat: "a" })).status, 200);
  assert.equal((await post({ password: "a", repeat: "b" })).status, 400);
});

const str = node("str");
const MIN_LENGTH = { type: "minLength", value: 1 };
for (const [name, field, mentioned] of [
  ["an unknown type", node("string"), /"?str"?/],
  ["an unknown rule", node("str", { minLenght: 1 }), "minLength"],
  ["min on text", node("str", { min: 3 }), /\bmin\b.*\bstr\b|\bstr\b.*\bmin\b/],
  ["max on a list", node("arr", { max: 3 }), /\bmax\b/],
  ["a length on a number", node("int", { minLength: 5 }), "minLength"],
  ["a length on a list", node("arr", { maxLength: 5 }), "maxLength"],
  ["values on text", node("str", { values: ["a"] }), "values"],
  ["a format on an enum", node("enum", { values: ["a"], format: "email" }), "format"],
  ["a rule on a bool", node("bool", { regex: "true" }), "regex"],
  ["a rule on an object", node("object", { minItems: 1 }), "minItems"],
  ["a rule on a validator", node("js", { min: 1 }, { js: "return true;" }), /\bmin\b/],
  ["max on a file", node("file", { max: 100 }), /\bmax\b/],
  ["a misplaced rule in a list's items", listOf(node("str", { max: 3 })), /\bmax\b/],
  ["properties on a list", { ...object({ a: str }), dataType: "arr" }, "properties"],
  ["items on an object", node("object", {}, { items: str }), "items"],
  ["a validator on text", node("str", {}, { js: "return false;" }), /\bjs\b/],
  ["a rule written as a member", { ...str, minLength: 3 }, "minLength"],
  ["a misspelt member", { ...str, requried: false }, "requried"],
  ["an unknown member of a rule", { ...str, rules: [{ ...MIN_LENGTH, flags: "i" }] }, "flags"],
  ["an unknown format", format("phone"), "email"],
  ["a regex that does not compile", node("str", { regex: "(" }), /regex|regular/i],
  ["a regex that looks ahead", node("str", { regex: "^(?=.*\\d)" }), /lookahead.*dataType js/],
  ["a bound that is no number", node("int", { min: "few" }), "min"],
  ["an enum without values", node("enum"), "values"],
  ["a default on a required field", { ...str, default: "a" }, "required"],
  ["a default that breaks its own rules", optional(node("int", { min: 1 }), 0), "default"],
  ["a property without a key", { dataType: "object", properties: [str] }, "key"],
  [
    "a key given twice",
    {
      dataType: "object",
      properties: [
        { key: "twin", ...str },
        { key: "twin", ...str },
      ],
    },
    "twin",
  ],
  ["a validator that does not parse", validator("return ("), /syntax|unexpected/i],
  ["a validator that imports", validator("import z from 'zod';\nreturn true;"), "import"],
  ["JSON Schema", { type: "string" }, "dataType"],
]) {
  test(`saving refuses ${name}`, async () => {
    const path = `/${name.replaceAll(/\W+/g, "-")}`;
    const route = { name, method: "POST", path, bodySchema: object({ field }) };
    assertInvalid(
      await easel.refused("save_route", route),
      /^bodySchema\.properties\[0\]/,
      mentioned,
    );
  });
}

test("a rule of another type is refused in every schema, of a saved route too", async () => {
  const schema = object({ id: node("str", { min: 3 }) });
  const route = await createScriptRoute(easel, "return 1;", { method: "POST", path: "/kept/:id" });
  for (const [field, value] of Object.entries({
    bodySchema: schema,
    querySchema: schema,
    paramsSchema: schema,
    responseSchemas: { 200: schema },
  })) {
    const refusal = await easel.refused("save_route", { routeId: route.id, [field]: value });
    assertInvalid(refusal, new RegExp(`^${field}\\.`), /\bmin\b/);
  }
});
