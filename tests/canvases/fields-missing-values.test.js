// A value that is missing, null or empty drops no condition and grants nothing.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { block, chainRunner, named, respond, returns, routeOf, throws } from "../support/chains.js";
import { causeOf, given, js, where } from "../support/databases.js";
import { putFile, readText, startFlowServer } from "../support/flows.js";
import { editCanvas } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { Runs, workflowOf } from "../support/runs.js";
import { check, Suites } from "../support/suites.js";

const YES = { lhs: 1, operator: "eq", rhs: 1 };
const MISSING = js("input.missing");
const AN_OBJECT = js("{ id: 7 }");

const { easel, home } = await startFlowServer();
after(() => easel.stop());
const runs = new Runs(easel);
const suites = new Suites(easel);
const { run, output, failure } = chainRunner(easel);

const db = (type, tableName, data) =>
  block(`db_${type}`, { connection: "main", tableName, ...data });

/** Makes a table of two rows, and gives its name. */
async function addTable() {
  const name = uniqueName("files");
  const sql = `CREATE TABLE ${name} (id INTEGER PRIMARY KEY, name TEXT);
    INSERT INTO ${name} VALUES (1, 'tmp-a'), (2, 'kept')`;
  await easel.call("save_migration", { integrationId: "main", name, sql });
  return name;
}

async function assertThrows(step, ...parts) {
  assertMentions(causeOf(await failure([step], { body: {} })), ...parts);
}

describe("a write whose only condition fits every row needs allRows", () => {
  for (const [operator, empty] of [
    ["starts_with", "getQueryParam('prefix')"],
    ["contains", "getQueryParam('part')"],
    ["ends_with", "getQueryParam('suffix')"],
    ["not_in", "getQueryParam('keep')"],
    ["not_in", "[]"],
  ]) {
    for (const [type, data] of [["delete"], ["update", given({ name: "changed" })]]) {
      test(`db_${type} where the name ${operator} ${empty}`, async () => {
        const table = await addTable();
        const write = { ...data, conditions: [where("name", operator, js(empty))] };
        const call = await run([db(type, table, write), respond()]);
        const names = (await output([db("getall", table)])).map(({ name }) => name);
        assert.deepEqual(names, ["tmp-a", "kept"]);
        assertMentions(causeOf(call.error), "allRows");
        assert.equal((await output([db(type, table, { ...write, allRows: true })])).count, 2);
      });
    }
  }
});

const [files, folders] = [await addTable(), await addTable()];

describe("the edit warns of", () => {
  const filter = { operation: "filter", datasource: "list", filterConditions: [YES] };
  const isFirst = where("id", "eq", 1);
  const on = [{ attribute: `${files}.id`, operator: "eq", value: 1 }];

  // A block that draws no warning, and a value for one of its fields that holds for everything.
  for (const [situation, [subject, field, value]] of Object.entries({
    "an if with no conditions": [block("if", { conditions: [YES] }), "conditions", []],
    "an if with only an empty group": [
      block("if", { conditions: [{ group: [YES] }] }),
      "conditions",
      [{ group: [] }],
    ],
    "a while with no conditions": [block("while", { conditions: [YES] }), "conditions", []],
    "a filter with no conditions": [block("arrayops", filter), "filterConditions", []],
    "an empty group in a read": [
      db("exists", files, { conditions: [{ group: [isFirst] }] }),
      "conditions",
      [{ group: [] }],
    ],
    "a join with no conditions": [
      db("count", files, { joins: [{ table: folders, on }] }),
      "joins",
      [{ table: folders, on: [] }],
    ],
  })) {
    test(situation, async () => {
      const workflow = await workflowOf(easel, [named("subject", subject)]);
      assert.deepEqual(workflow.issues, []);
      const key = workflow.keys.subject;
      const { issues = [] } = await editCanvas(easel, workflow, [update(key, { [field]: value })]);
      const own = issues.filter((issue) => issue.block === key && issue.severity === "warning");
      assertMentions(own.map(({ message }) => message).join("\n"), field);
    });
  }
});

describe("trigger_workflow starts nothing where a script gives", () => {
  for (const [situation, field, value] of [
    ["an object as the idempotencyKey, which all objects would share", "idempotencyKey", AN_OBJECT],
    ["an object as the runKey, which all objects would share", "runKey", AN_OBJECT],
  ]) {
    test(situation, async () => {
      const workflow = await workflowOf(easel, []);
      const starting = (key) =>
        block("trigger_workflow", { workflowId: workflow.id, [field]: key });
      // The editor leaves a field blank like this, and that means no key.
      await output([starting("")]);
      await assertThrows(starting(value), field);
      assert.equal((await runs.of(workflow)).length, 1);
    });
  }
});

describe("kv_operations stores nothing", () => {
  const kv = (operation, key, data) =>
    block("kv_operations", { connection: "cache", operation, key, ...data });

  for (const [operation, situation, ttl] of [
    ["set", "is not a number", js("'15m'")],
    ["set", "is past", js("1000 - Date.now() / 1000")],
    ["set", "is NaN", js("input.minutes * 60")],
    ["incr", "is not a number", js("'15m'")],
  ]) {
    test(`for ever, where the ttl of ${operation} ${situation}`, async () => {
      const key = uniqueName("session");
      await assertThrows(kv(operation, key, { value: 1, ttl }), "ttl");
      assert.equal(await output([kv("get", key)]), null);
    });
  }

  test("under an object, since all objects would share one key", () =>
    assertThrows(kv("set", AN_OBJECT, { value: "private" }), "key"));
});

test("writefile keeps the old file where a script gives no content", async () => {
  const path = putFile(home, "report.txt", "Last week's report");
  const call = await run([block("writefile", { path, content: MISSING }), respond()], { body: {} });
  assert.equal(readText(path), "Last week's report");
  assertMentions(causeOf(call.error), "content");
});

test("shell runs no command where a script gives no value for a variable", async () => {
  const marker = join(home, "ran");
  const data = { cmd: 'touch "$MARKER"', env: { MARKER: marker, FOLDER: MISSING } };
  const call = await run([block("shell", data), respond()], { body: {} });
  assert.equal(existsSync(marker), false);
  assertMentions(causeOf(call.error), "FOLDER");
});

test("shell gets an object on stdin as JSON", async () => {
  assert.equal(await output([block("shell", { cmd: "cat", stdin: AN_OBJECT })]), '{"id":7}');
});

describe("a run that crashes passes no suite", () => {
  for (const [situation, assertion] of Object.entries({
    "that only looks for what must be absent": check("body", "not_exists", undefined, "password"),
    "that only limits the time": check("time", "lt", 60_000),
  })) {
    test(situation, async () => {
      const assertions = [assertion];
      await suites.passes(await routeOf(easel, [returns("{ id: 1 }"), respond()]), { assertions });
      const crashing = await routeOf(easel, [throws("No stock"), respond()]);
      assertMentions((await suites.ends("error", crashing, { assertions })).error, "No stock");
    });
  }
});
