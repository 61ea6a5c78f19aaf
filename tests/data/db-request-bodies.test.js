// A caller sets only the columns that the route's body schema declares.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, customBlockOf, respond, returns, routeOf } from "../support/chains.js";
import { computed, given, js, startDatabases, where } from "../support/databases.js";
import { publish, script } from "../support/index.js";
import { listOf, node, object, optional } from "../support/schema-nodes.js";

const { easel, main, testBoth, run } = await startDatabases();

const COLUMNS =
  "email TEXT PRIMARY KEY, admin BOOLEAN NOT NULL DEFAULT FALSE, team TEXT, meta JSONB";
const USER = object({ email: node("str") });
const FROM_INPUT = { useParam: true };
const HONEST = { email: "a" };
const GREEDY = { email: "b", admin: true };

const newUsers = (db) => db.table(COLUMNS, "(email) VALUES ('old')");
const rowsIn = (db, table, columns) => db.sql(`SELECT ${columns} FROM ${table} ORDER BY email`);

/** The request may be refused, or go on without the column. */
async function assertNoAdmin(db, table, { status, error }) {
  assert.ok([200, 400].includes(status), `${status}: ${JSON.stringify(error)}`);
  assert.deepEqual(await db.sql(`SELECT email FROM ${table} WHERE admin`), []);
}

const inserting = (data, ...before) => ({
  chain: (db, table) => [...before, db.block("insert", table, data)],
});
const updating = (data) => ({
  chain: (db, table) => [db.block("update", table, { ...data, allRows: true })],
});
const bulk = (data) => ({
  chain: (db, table) => [db.block("insertbulk", table, data)],
  bodySchema: listOf(USER),
  wrap: (user) => [user],
});

testBoth("a declared field of another level gets no column past the schema", async (db) => {
  const table = await newUsers(db);
  const bodySchema = object({ email: node("str"), meta: object({ admin: node("bool") }) });
  const chain = [db.block("insert", table, FROM_INPUT), respond()];
  const { id } = await routeOf(easel, chain, { method: "POST", bodySchema });
  const body = { ...GREEDY, meta: { admin: true } };
  await assertNoAdmin(db, table, await easel.call("call_route", { routeId: id, body }));
});

for (const [place, data, before] of [
  ["its own script", computed("{ email: input.email, team: 'red' }"), []],
  ["an earlier script", FROM_INPUT, [returns("{ email: input.email, team: 'red' }")]],
]) {
  testBoth(
    `a row that ${place} spells out is stored, though the caller sends the same`,
    async (db) => {
      const table = await newUsers(db);
      const chain = [...before, db.block("insert", table, data), respond()];
      const { id } = await routeOf(easel, chain, { method: "POST", bodySchema: USER });
      const body = { ...HONEST, team: "red" };
      assert.equal((await easel.call("call_route", { routeId: id, body })).body.team, "red");
    },
  );
}

// Each has the chain, and the body's schema and shape if the body is not one user.
const WAYS = {
  useParam: inserting(FROM_INPUT),
  "js: return input": inserting(computed("input")),
  "getRequestBody()": inserting(computed("getRequestBody()"), returns("0")),
  "a spread": inserting(computed("{ ...input, team: 'red' }")),
  "a spread in an earlier script": inserting(FROM_INPUT, returns("{ team: 'red', ...input }")),
  "Object.assign": inserting(computed("Object.assign({}, input)")),
  "the rest of a pattern": inserting(
    FROM_INPUT,
    script("const { x, ...rest } = input; return rest"),
  ),
  "a variable": inserting(computed("user"), script("user = input; return 0")),
  "the block that gives the body": inserting(FROM_INPUT, returns("0"), block("httpgetrequestbody")),
  "an upsert": inserting({ ...FROM_INPUT, onConflict: { target: ["email"], action: "update" } }),
  "an update with useParam": updating(FROM_INPUT),
  "an update with a spread": updating(computed("{ ...getRequestBody(), team: 'red' }")),
  "a bulk insert with useParam": bulk(FROM_INPUT),
  "a bulk insert of spread rows": bulk(computed("input.map((row) => ({ ...row, team: 'red' }))")),
  "an object inside the body": {
    ...inserting(computed("input.order.user")),
    bodySchema: object({ order: object({ user: USER }) }),
    wrap: (user) => ({ order: { user } }),
  },
  "a list inside the body": {
    ...bulk(computed("input.users")),
    bodySchema: object({ users: listOf(USER) }),
    wrap: (user) => ({ users: [user] }),
  },
  "a loop over the body": {
    ...bulk(),
    chain: (db, table) => [
      block("foreachloop", FROM_INPUT, { executor: [db.block("insert", table, FROM_INPUT)] }),
    ],
  },
  "a transaction": {
    chain: (db, table) => [
      db.transaction({ executor: [db.block("insert", table, FROM_INPUT), respond()] }),
    ],
    responds: true,
  },
  "a custom block": {
    chain: async (db, table) => [
      block((await customBlockOf(easel, [db.block("insert", table, FROM_INPUT)])).type),
    ],
  },
};

for (const [name, way] of Object.entries(WAYS)) {
  const { chain, bodySchema = USER, wrap = (user) => user, responds } = way;
  testBoth(
    `a column that the schema does not declare is not stored through ${name}`,
    async (db) => {
      const table = await newUsers(db);
      const blocks = [...(await chain(db, table)), ...(responds ? [] : [respond()])];
      const { id } = await routeOf(easel, blocks, { method: "POST", bodySchema });
      const post = (user) =>
        easel.call("call_route", { routeId: id, body: JSON.stringify(wrap(user)) });

      assert.equal((await post(HONEST)).status, 200);
      assert.ok((await db.values(table, "email")).includes("a"));
      await assertNoAdmin(db, table, await post(GREEDY));
    },
  );
}

testBoth("another letter case does not get a column past the schema", async (db) => {
  const table = await newUsers(db);
  const body = { email: "b", ADMIN: true };
  const chain = [db.block("insert", table, FROM_INPUT), respond()];
  await assertNoAdmin(db, table, await run(chain, { bodySchema: USER, body }));
});

testBoth("a column that the canvas adds is stored, whatever the caller sends", async (db) => {
  const table = await db.table(COLUMNS);
  const chain = [db.block("insert", table, computed("{ ...input, team: 'red' }")), respond()];
  assert.equal((await run(chain, { bodySchema: USER, body: HONEST })).status, 200);
  for (const team of ["blue", "red", null]) {
    await run(chain, { bodySchema: USER, body: { email: `for ${team}`, team } });
  }
  assert.deepEqual(await db.sql(`SELECT DISTINCT team FROM ${table}`), [{ team: "red" }]);
});

testBoth("a column that a script sets on the body itself is stored", async (db) => {
  const table = await db.table(COLUMNS);
  const promote = script("input.admin = true; return input");
  const chain = [promote, db.block("insert", table, FROM_INPUT), respond()];
  assert.equal((await run(chain, { bodySchema: USER, body: HONEST })).status, 200);
  assert.deepEqual(await rowsIn(db, table, "admin"), [{ admin: true }]);
});

testBoth("declared columns are stored, with their defaults and whole JSON values", async (db) => {
  const table = await db.table(COLUMNS);
  const bodySchema = object({
    email: node("str"),
    admin: optional(node("bool")),
    team: optional(node("str"), "red"),
    meta: object({ size: node("int") }),
  });
  const body = { ...GREEDY, meta: { size: 1, color: "blue" } };
  await run([db.block("insert", table, FROM_INPUT), respond()], { bodySchema, body });
  assert.deepEqual(await rowsIn(db, table, "*"), [{ ...body, team: "red" }]);
});

testBoth("a row that did not come from the body is stored whole", async (db) => {
  const [from, to] = [
    await db.table(COLUMNS, "VALUES ('a', TRUE, 'red', NULL)"),
    await db.table(COLUMNS),
  ];
  const read = db.block("getsingle", from, {
    conditions: [where("email", "eq", js("input.email"))],
  });
  const chain = [read, db.block("insert", to, FROM_INPUT), respond()];
  await run(chain, { bodySchema: USER, body: HONEST });
  assert.deepEqual(await rowsIn(db, to, "admin, team"), [{ admin: true, team: "red" }]);
});

testBoth("production holds a JSON body and a form to the schema too", async (db) => {
  await db.migrate(`CREATE TABLE members (${COLUMNS})`);
  const acceptedContentTypes = ["application/json", "application/x-www-form-urlencoded"];
  const signUp = await routeOf(easel, [db.block("insert", "members", FROM_INPUT), respond()], {
    method: "POST",
    bodySchema: USER,
    acceptedContentTypes,
  });
  const list = await routeOf(easel, [db.block("getall", "members"), respond()]);
  for (const route of [signUp, list]) await publish(easel, route);

  assert.equal((await easel.fetch(signUp.path, { json: HONEST })).status, 200);
  await easel.fetch(signUp.path, { json: GREEDY });
  const form = new URLSearchParams({ email: "c", admin: "true" });
  await easel.fetch(signUp.path, { method: "POST", body: form });
  const members = await (await easel.fetch(list.path)).json();
  assert.deepEqual(new Set(members.map(({ admin }) => admin)), new Set([false]));
});

testBoth("with no body schema the body is stored", async (db) => {
  const table = await db.table(COLUMNS);
  await run([db.block("insert", table, FROM_INPUT), respond()], { body: GREEDY });
  assert.deepEqual(await rowsIn(db, table, "email, admin"), [GREEDY]);
});

async function issuesOf(type, data, fields) {
  const chain = [main.block(type, await main.table(COLUMNS), data), respond()];
  return JSON.stringify((await routeOf(easel, chain, { method: "POST", ...fields })).issues);
}

for (const [name, type, data] of [
  ["an insert of the input", "insert", FROM_INPUT],
  ["an insert of a script's input", "insert", computed("input")],
  ["an insert of a spread body", "insert", computed("{ ...getRequestBody(), team: 'red' }")],
  ["a bulk insert of the input", "insertbulk", FROM_INPUT],
  ["an update with the input", "update", { ...FROM_INPUT, allRows: true }],
]) {
  test(`${name} draws a warning unless the route has a body schema`, async () => {
    assertMentions(await issuesOf(type, data), `db_${type}_1`, "bodySchema");
    const bodySchema = type === "insertbulk" ? listOf(USER) : USER;
    assert.equal(await issuesOf(type, data, { bodySchema }), "[]");
  });
}

test("an insert that names its columns needs no body schema", async () => {
  assert.equal(await issuesOf("insert", given({ email: js("input.email") })), "[]");
});
