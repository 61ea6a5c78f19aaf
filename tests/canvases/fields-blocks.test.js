// A block's field has an effect, or the edit warns that it has none.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { block, chainRunner, named, respond, returns, routeOf, throws } from "../support/chains.js";
import { issuesOf } from "../support/checker.js";
import { causeOf, given } from "../support/databases.js";
import { editCanvas, script, startEasel, startMock } from "../support/index.js";
import { addIntegration } from "../support/project-values.js";
import { flowOf, Runs, wait, workflowOf } from "../support/runs.js";

const UNKNOWN_ID = "01900000-0000-7000-8000-000000000000";
const YES = { lhs: 1, operator: "eq", rhs: 1 };
const BY_ID = { attribute: "id", operator: "eq", value: 1 };
const SAVING = { enabled: true, name: "kept" };

const easel = await startEasel();
after(() => easel.stop());
const runs = new Runs(easel);
const { output, failure } = chainRunner(easel);
const mock = await startMock();
const target = await workflowOf(easel, []);
await easel.call("save_migration", {
  integrationId: "main",
  name: "Notes",
  sql: "CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT, views INTEGER)",
});

// An edit connects to no broker, so these two need no server behind them.
const redis = await addIntegration(easel, "queue", "Redis", { host: "127.0.0.1", port: mock.port });
const nats = await addIntegration(easel, "queue", "NATS", { servers: `127.0.0.1:${mock.port}` });

const db = (type, data) => block(`db_${type}`, { connection: "main", tableName: "notes", ...data });
const kv = (operation, data) =>
  block("kv_operations", { connection: "cache", operation, key: "k", ...data });
const send = (data) => block("queue_send", { connection: "events", destination: "out", ...data });
const request = (method, data) => block("httprequest", { url: mock.url, method, ...data });
const arrayOp = (operation, data) => block("arrayops", { operation, datasource: "list", ...data });
const starting = (data) => block("trigger_workflow", { workflowId: target.id, ...data });
const ending = (mode, data) => block("trigger_workflow", { mode, ...data });
const testing = (condition) => block("if", { conditions: [condition] });

const cases = { case: [[named("a", returns("1"))], [named("b", returns("2"))]] };
const rawSend = block("queue_send", { connection: "events", mode: "raw", js: "return 1;" });
const stopping = ending("stop", { runKey: "k" });
const cancelling = ending("cancel", { scheduleId: UNKNOWN_ID });
const upsert = (onConflict) => db("insert", { ...given({ id: 1, title: "a" }), onConflict });

const warningsOn = (issues, key) =>
  (issues ?? [])
    .filter((issue) => issue.block === key && issue.severity === "warning")
    .map(({ message }) => message);

function assertWarns(issues, key, name) {
  const warnings = warningsOn(issues, key);
  const isNamed = warnings.some((message) => new RegExp(`\\b${name}\\b`).test(message));
  assert.ok(isNamed, `No warning on ${key} names ${name}: ${JSON.stringify(warnings)}`);
}

/**
 * The block draws no warning as it is, nor with any of the `blanks` in `field`. With `value` there
 * it draws one that holds `name`.
 */
async function assertInert(canvasOf, subject, field, value, { blanks = [], name = field } = {}) {
  const canvas = await canvasOf(easel, [named("subject", subject)]);
  const key = canvas.keys.subject;
  const issuesWith = async (each) =>
    (await editCanvas(easel, canvas, [update(key, { [field]: each })])).issues;

  assert.deepEqual(warningsOn(canvas.issues, key), []);
  for (const blank of blanks) assert.deepEqual(warningsOn(await issuesWith(blank), key), []);
  assertWarns(await issuesWith(value), key, name);
}

// A block that works, a field that it then does not read, a value, and that field's blank values.
const UNREAD = {
  "db_insert with useParam": [[db("insert", { useParam: true }), "data", given({ id: 1 }).data]],
  "db_insertbulk with useParam": [
    [db("insertbulk", { useParam: true }), "data", given([{ id: 1 }]).data],
  ],
  "db_update with useParam": [
    [db("update", { useParam: true, conditions: [BY_ID] }), "data", given({ views: 0 }).data],
  ],
  "db_getall that pages by offset": [
    [db("getall"), "after", "js: return input.cursor", ""],
    [db("getall"), "keys", ["title"], []],
  ],
  "db_getall that pages by cursor": [[db("getall", { paging: "cursor" }), "offset", 20, "", 0]],
  "trigger_workflow that starts now": [
    [starting(), "runAt", "2h", ""],
    [starting(), "scheduleId", UNKNOWN_ID, ""],
  ],
  "trigger_workflow with useInput": [[starting({ useInput: true }), "data", { n: 1 }, "", null]],
  "trigger_workflow with one attempt": [
    [starting({ maxAttempts: 1 }), "retryDelayMs", 500, "", 10_000],
  ],
  "trigger_workflow that stops": [
    [stopping, "workflowId", target.id, ""],
    [stopping, "scheduleId", UNKNOWN_ID, ""],
    [stopping, "runAt", "2h", ""],
    [stopping, "useInput", true, false],
    [stopping, "maxAttempts", 2, "", 5],
  ],
  "trigger_workflow that cancels": [
    [cancelling, "runKey", "k", ""],
    [cancelling, "idempotencyKey", "k", ""],
    [cancelling, "data", { n: 1 }, null],
  ],
  "httprequest with GET": [
    [request("GET"), "body", { n: 1 }, "", null],
    [request("GET"), "useParam", true, false],
  ],
  "httprequest with useParam": [[request("POST", { useParam: true }), "body", { n: 1 }, ""]],
  "kv_operations that gets": [
    [kv("get"), "ttl", 60, ""],
    [kv("get"), "value", "fallback", "", null],
  ],
  "kv_operations that deletes": [[kv("delete"), "useParam", true, false]],
  "kv_operations that sets": [[kv("set", { value: 1 }), "parseJson", true, false]],
  "kv_operations with useParam": [[kv("set", { useParam: true }), "value", "own", ""]],
  "queue_send of one message": [
    [send(), "js", "await client.send('out', input);", ""],
    [send(), "failWhen", "any", "all"],
    [send(), "headers", "Kind: order", "", {}],
  ],
  "queue_send with useParam": [
    [
      send({ useParam: true }),
      "payload",
      { source: "raw", value: { n: 1 } },
      { source: "raw", value: {} },
    ],
    [send({ useParam: true }), "bulk", true, false],
  ],
  "queue_send in the mode raw": [
    [rawSend, "destination", "out", ""],
    [rawSend, "headers", { Kind: "order" }, {}],
    [rawSend, "useParam", true, false],
  ],
  "queue_send to Redis": [[send({ connection: redis.name }), "headers", { Kind: "order" }, {}]],
  "foreachloop with useParam": [[block("foreachloop", { useParam: true }), "values", [1], []]],
  "arrayops that pops": [
    [arrayOp("pop"), "value", 1, "", null],
    [arrayOp("pop"), "useParamAsInput", true, false],
  ],
  "arrayops that pushes": [[arrayOp("push", { value: 1 }), "filterConditions", [YES], []]],
  "arrayops with useParamAsInput": [[arrayOp("push", { useParamAsInput: true }), "value", 1, ""]],
  "transformer with a fieldMap": [
    [block("transformer", { fieldMap: { a: "b" } }), "js", "return 1;", ""],
  ],
  "transformer with useJs": [
    [block("transformer", { useJs: true, js: "return 1;" }), "fieldMap", { a: "b" }, {}],
  ],
  "retry with no pauses": [[block("retry", { retryType: "none" }), "delayMs", 500, "", 1000]],
  "getvar of one key": [[block("getvar", { key: "a" }), "items", [{ key: "b" }], []]],
  "swarm of three": [[block("swarm", { prompt: "Why?" }), "angles", ["a", "b", "c", "d"], ["a"]]],
  if: [[testing(YES), "saveAsVariable", SAVING, { ...SAVING, enabled: false }]],
  "a workflow's response": [[respond(), "httpCode", "500", "200", 200]],
};

for (const [situation, rows] of Object.entries(UNREAD)) {
  for (const [subject, field, value, ...blanks] of rows) {
    test(`${situation} warns of ${field}`, () =>
      assertInert(workflowOf, subject, field, value, { blanks }));
  }
}

// A block that works, a field, a value of which one part has no effect, and that part's name.
const PARTLY_UNREAD = {
  "code in a comparison": [testing(YES), "conditions", [{ ...YES, js: "return false;" }], "js"],
  "a right side of is_empty": [
    testing({ lhs: 1, operator: "is_empty", rhs: "" }),
    "conditions",
    [{ lhs: 1, operator: "is_empty", rhs: 1 }],
    "rhs",
  ],
  "a left side beside code": [
    testing({ lhs: "", operator: "js", rhs: "", js: "return true;" }),
    "conditions",
    [{ lhs: "js: return input.role", operator: "js", js: "return true;" }],
    "lhs",
  ],
  "a value for is_null": [
    db("count", { conditions: [{ attribute: "title", operator: "is_null" }] }),
    "conditions",
    [{ attribute: "title", operator: "is_null", value: false }],
    "value",
  ],
  "columns to update in a conflict that is ignored": [
    upsert({ target: ["id"], action: "ignore", update: [] }),
    "onConflict",
    { target: ["id"], action: "ignore", update: ["title"] },
    "update",
  ],
  "a column to update that is not inserted": [
    upsert({ target: ["id"], action: "update", update: ["title"] }),
    "onConflict",
    { target: ["id"], action: "update", update: ["views"] },
    "update",
  ],
  "msgId on the embedded queue": [
    send({ options: { maxLen: 9 } }),
    "options",
    { msgId: 1 },
    "msgId",
  ],
  "maxLen on NATS": [
    send({ connection: nats.name, options: { msgId: 1 } }),
    "options",
    { maxLen: 9 },
    "maxLen",
  ],
  "a misspelt option of a queue": [send({ options: {} }), "options", { maxlen: 9 }, "maxlen"],
  "a name to save under, with no enabled": [
    returns("1"),
    "saveAsVariable",
    { name: "kept" },
    "saveAsVariable",
  ],
  "a swarm beyond its cap": [block("swarm", { prompt: "Why?", n: 5 }), "n", 8, "n"],
  "a tournament beyond its cap": [block("tournament", { prompt: "Why?", n: 5 }), "n", 8, "n"],
};

for (const [situation, [subject, field, value, name]] of Object.entries(PARTLY_UNREAD)) {
  test(`warns of ${situation}`, () => assertInert(workflowOf, subject, field, value, { name }));
}

describe("a switch", () => {
  const byConditions = block("switch", { conditions: { a: "1", b: "2" } }, cases);
  const byValue = block(
    "switch",
    { useValue: true, value: "return input;", matches: { a: "1", b: "2" } },
    cases,
  );

  for (const [situation, subject, field, value, blank] of [
    ["without useValue", byConditions, "value", "return input.plan;", ""],
    ["without useValue", byConditions, "matches", { jsrunner_1: "3" }, {}],
    ["with useValue", byValue, "conditions", { jsrunner_1: "3" }, {}],
  ]) {
    test(`${situation} warns of ${field}`, () =>
      assertInert(workflowOf, subject, field, value, { blanks: [blank] }));
  }

  test("warns of a test for a block that is no case", () => {
    const conditions = { jsrunner_1: "1", jsrunner_2: "2", entrypoint_1: "3" };
    return assertInert(workflowOf, byConditions, "conditions", conditions);
  });
});

test("an orchestrator warns of an order that names a block which starts no branch", () => {
  const subject = block("orchestrator", {}, { orchestrate: [[returns("1"), returns("2")]] });
  return assertInert(workflowOf, subject, "order", ["jsrunner_2"], { blanks: [["jsrunner_1"]] });
});

describe("a route", () => {
  const routeWithId = (server, chain) => routeOf(server, chain, { path: "/notes/:id" });
  const header = block("httpsetheader", { name: "X-Size", value: 1 });
  const transformed = respond("200", { transformEnabled: true, transformScript: "return 1;" });

  test("warns of repeatable, since no route is run again", () =>
    assertInert(routeOf, request("POST"), "repeatable", true, { blanks: [false] }));

  test("warns of saveAsVariable on a response", () =>
    assertInert(routeOf, respond(), "saveAsVariable", SAVING));

  test("warns of a transform for a status that has no body", () =>
    assertInert(routeOf, transformed, "httpCode", "204", { name: "transformScript" }));

  test("warns of a header that the server sets itself", () =>
    assertInert(routeOf, header, "name", "content-length"));

  test("warns of a path parameter that its path does not have", () => {
    const subject = block("httpgetparam", { name: "id", source: "path" });
    return assertInert(routeWithId, subject, "name", "noteId", { name: "noteId" });
  });
});

describe("a workflow", () => {
  for (const [type, data] of Object.entries({
    httpgetheader: { name: "Authorization" },
    httpgetcookie: { name: "session" },
    httpgetparam: { name: "id", source: "query" },
    httpsetheader: { name: "X-Seen", value: 1 },
    httpsetcookie: { name: "session", value: 1 },
  })) {
    test(`warns of ${type}, since it has no request and no reply`, async () => {
      const { issues } = await workflowOf(easel, [block(type, data)]);
      assertMentions(warningsOn(issues, `${type}_1`).join(), /request|reply|caller/);
    });
  }

  const doubling = (httpCode) =>
    respond(httpCode, { transformEnabled: true, transformScript: "return { twice: input * 2 };" });

  test("gives what its response's transformScript returns", async () => {
    const workflow = await workflowOf(easel, [doubling("200")]);
    assert.deepEqual(workflow.issues, []);
    assert.deepEqual(await runs.output(await runs.start(workflow, { input: 4 })), { twice: 8 });
  });

  test("applies the transformScript of a response in a loop, and reads no httpCode", async () => {
    const executor = [doubling("js: throw new Error('The status was read')")];
    const workflow = await workflowOf(easel, [block("foreachloop", { values: [3] }, { executor })]);
    assert.deepEqual(await runs.output(await runs.start(workflow)), { twice: 6 });
  });

  test("applies the transformScript of a response in its error chain", async () => {
    const transformScript = "return { handled: input };";
    const onError = [respond("200", { transformEnabled: true, transformScript })];
    const workflow = await workflowOf(easel, [throws("Down")], { onError });
    assert.deepEqual(await runs.output(await runs.start(workflow)), { handled: "Error: Down" });
  });

  test("fails when its transformScript throws", async () => {
    const transformScript = "throw new Error('No total');";
    const ends = respond("200", { transformEnabled: true, transformScript });
    await runs.failure(await runs.start(await workflowOf(easel, [ends])), "No total");
  });

  test("rolls a transaction back at a response from 400 up, as a route does", async () => {
    const executor = [db("insert", given({ id: 409 })), respond("409")];
    const transaction = block("db_transaction", { connection: "main" }, { executor });
    const workflow = await workflowOf(easel, [transaction]);
    assert.deepEqual(workflow.issues, []);
    await runs.until(await runs.start(workflow), "succeeded");
    assert.equal(await output([db("count", { conditions: [{ ...BY_ID, value: 409 }] })]), 0);
  });
});

test("a flow that clips warns of a wait that it would shorten", async () => {
  const issuesWith = async (seconds, clip) =>
    issuesOf(easel, await flowOf(easel, [wait(seconds)], { clip }));
  assert.deepEqual(warningsOn(await issuesWith(600, true), "n1"), []);
  assert.deepEqual(warningsOn(await issuesWith(3600, false), "n1"), []);
  assertWarns(await issuesWith(3600, true), "n1", "seconds");
});

test("httprequest sends the body of a DELETE, or warns that it does not", async () => {
  const subject = request("DELETE", { body: { ids: [1] } });
  await output([subject]);
  const { text } = mock.requests.at(-1);
  if (text === "")
    assertWarns((await workflowOf(easel, [subject])).issues, "httprequest_1", "body");
  else assert.deepEqual(JSON.parse(text), { ids: [1] });
});

test("httpClient refuses an option that it does not know", async () => {
  const call = script(`await httpClient.get("${mock.url}", {}, { params: { page: 2 } });`);
  assertMentions(causeOf(await failure([call])), "params", "timeoutMs");
});

test("setCookie refuses an option that it does not know", async () => {
  const error = await failure([script("setCookie('session', { value: 1, httponly: true });")]);
  assertMentions(causeOf(error), "httponly");
});
