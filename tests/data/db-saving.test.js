import assert from "node:assert/strict";
import { after, test } from "node:test";

import { add, assertMentions, connect, refusalOfEdit, UNWIRE } from "../support/canvas-ops.js";
import { column, given, js, literal, raw, where } from "../support/databases.js";
import { createCustomBlock, createRoute, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";

const easel = await startEasel();
after(() => easel.stop());

const MAIN = { connection: "main" };
const onItems = (type, data) =>
  add("db", type, { ...MAIN, tableName: "items", ...data }, "entrypoint_1");
const filtered = (...conditions) => [onItems("db_getall", { conditions })];
const transaction = (data) => add("outer", "db_transaction", { ...MAIN, ...data }, "entrypoint_1");
const inside = (ref, type, data) => add(ref, type, data, "outer.executor");

// The ops, where the refusal points, and what it mentions.
const REFUSED = {
  "no connection": [[onItems("db_count", { connection: undefined })], "connection"],
  "no table": [[onItems("db_count", { tableName: undefined })], "tableName"],
  "a misspelt field": [[onItems("db_delete", { condition: [] })], "condition", "conditions"],
  "an unknown operator": [
    filtered(where("id", "like", 1)),
    "conditions[0].operator",
    "like",
    "contains",
  ],
  "an operator that SQL lacks": [
    filtered(where("id", "exists")),
    "conditions[0].operator",
    "exists",
  ],
  "a comparison without a value": [filtered(where("id", "eq")), "conditions[0]", "value"],
  "two literals": [
    filtered({ attribute: literal(1), operator: "eq", value: literal(1) }),
    "conditions[0]",
    "column",
  ],
  "a column as the list of in": [
    filtered({ attribute: column("a"), operator: "in", value: column("b") }),
    "conditions[0]",
    "column",
  ],
  "a blank raw fragment": [filtered(raw(" ")), "conditions[0].raw"],
  "an empty placeholder": [filtered(raw("id = {{ }}")), "conditions[0].raw", /empty/],
  "a placeholder that never closes": [
    filtered(raw("id = {{ input.id")),
    "conditions[0].raw",
    "never closed",
  ],
  "a placeholder that is no expression": [
    filtered(raw("id = {{ return 1 }}")),
    "conditions[0].raw",
  ],
  "broken code in a value": [filtered(where("id", "eq", js("("))), "conditions[0].value.value"],
  "an unknown join type": [
    [onItems("db_getall", { joins: [{ table: "b", type: "sideways", on: [] }] })],
    "joins[0].type",
    "sideways",
  ],
  "an unknown sort direction": [
    [onItems("db_getall", { sort: [{ attribute: "id", direction: "up" }] })],
    "sort[0].direction",
  ],
  "an unknown kind of paging": [[onItems("db_getall", { paging: "page" })], "paging", "cursor"],
  "an upsert without a target": [
    [onItems("db_insert", { ...given({ a: 1 }), onConflict: { target: [], action: "update" } })],
    "onConflict.target",
  ],
  "an insert with nothing to insert": [[onItems("db_insert")], "data", "useParam"],
  "broken code in db_native": [
    [add("db", "db_native", { ...MAIN, js: "return (" }, "entrypoint_1")],
    "js",
  ],
  "an unknown isolation level": [
    [transaction({ isolation: "snapshot" })],
    "isolation",
    "serializable",
  ],
  "eleven retries": [[transaction({ retries: 11 })], "retries", "10"],
  "a timeout of 0": [[transaction({ timeoutMs: 0 })], "timeoutMs"],
  "a transaction inside one on the same connection": [
    [transaction(), inside("inner", "db_transaction", MAIN)],
    { block: "inner" },
    "nested transactions on the same connection are not supported",
  ],
  "success leading into the transaction's own chain": [
    [
      transaction(),
      inside("step", "jsrunner", { value: "return 1" }),
      connect("outer", "step", "success"),
    ],
    { block: "outer" },
    "success",
    "jsrunner_1",
  ],
};

for (const [name, [ops, place, ...parts]] of Object.entries(REFUSED)) {
  test(`${name} is refused on saving`, async () => {
    const refusal = await refusalOfEdit(easel, await createRoute(easel), [UNWIRE, ...ops]);
    assertInvalid(refusal, place, ...parts);
  });
}

const WARNED = {
  "db_rollback outside a transaction": [
    add("db", "db_rollback", {}, "entrypoint_1"),
    "transaction",
  ],
  "a delete with no condition": [onItems("db_delete"), "allRows"],
  "an update with no condition": [onItems("db_update", given({ a: 1 })), "allRows"],
  "a connection that does not exist": [onItems("db_count", { connection: "mian" }), "mian"],
  "a connection that is no database": [onItems("db_count", { connection: "cache" }), "cache"],
  "{{ }} outside a raw fragment": [filtered(where("id", "eq", "{{ input.id }}"))[0], "js:"],
  "an unknown name in a placeholder": [filtered(raw("id = {{ inptu.id }}"))[0], "inptu"],
};

for (const [name, [op, ...parts]] of Object.entries(WARNED)) {
  test(`${name} is pointed out on saving`, async () => {
    const said = await createRoute(easel, { ops: [UNWIRE, op] }).then(
      ({ issues }) => JSON.stringify(issues),
      (refusal) => refusal.message,
    );
    assertMentions(said, `${op.type}_1`, ...parts);
  });
}

test("a sound canvas draws no warning", async () => {
  const sql = "CREATE TABLE items (id INTEGER)";
  await easel.call("save_migration", { integrationId: "main", name: "Items", sql });
  const ops = [
    UNWIRE,
    transaction(),
    inside("find", "db_getall", {
      ...MAIN,
      tableName: "items",
      conditions: [raw("id = {{ input.id }}")],
    }),
    add("query", "db_native", { ...MAIN, js: "return dbQuery('SELECT 1')" }, "find"),
    add("undo", "db_rollback", {}, "query"),
    connect("outer", "response_1", "success"),
  ];
  assert.deepEqual((await createRoute(easel, { method: "POST", ops })).issues, []);
});

test("db_rollback in a custom block draws no warning, since a transaction may call it", async () => {
  assert.deepEqual(
    (await createCustomBlock(easel, { blocks: [{ type: "db_rollback" }] })).issues,
    [],
  );
});
