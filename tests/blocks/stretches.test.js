// Production runs adjacent scripts in one stay in the engine. A request that is recorded runs them
// one by one. Both must come to the same.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createRoute, eventually, publish, script, startEasel } from "../support/index.js";

const CANVASES = 60;
const BLOCKS_MAX = 14;
const SEED = Number(process.env.SEED ?? 1);

const SCRIPTS = [
  "return input",
  "return input?.n",
  "return { n: (input?.n ?? 0) + 1, before: input }",
  "return [input, typeof count]",
  "count = (count ?? 0) + 1; return input",
  "list ??= []; list.push(typeof input); return list",
  "if (input && typeof input === 'object') input.seen = true; return input",
  "return outputs?.kept",
  "return outputs.kept",
  "outputs = 5; return input",
  "Object.freeze(outputs); return input",
  "setHeader('X-Step', String(count)); return input",
  "setHeader('Content-Type', 'text/plain'); return 'plain ' + getRouteParam('word')",
  "return getRequestBody()",
  "",
  "return 0",
  "return ''",
  "return null",
  "return 'Zoë \\ud83d'",
  "return 2n ** 70n",
  "return { at: new Date(0), big: 2n ** 70n, gone: undefined }",
  "return new Date(0)",
  "return new Map([[1, 2]])",
  "return Buffer.from('bytes')",
  "return Symbol('s')",
  "return () => 1",
  "const loop = {}; loop.loop = loop; return loop",
  "return { toJSON() { throw new Error('no JSON'); } }",
  "return { valueOf() { throw new Error('no value'); } }",
  "\nthrow new Error('at ' + count)",
  "throw 'text'",
  "throw new ValidationError({ n: count })",
  // These go on after they have returned, or let a later block do so.
  "Promise.resolve().then(() => { count = 100; }); return input",
  "await 0; return input",
  "later = async () => { await 0; count = 200; }; return input",
  "if (typeof later === 'function') later(); return input",
];
const OPERANDS = [
  "js: return input",
  "js: return input?.n",
  "js: return count",
  "js: count = 7; return 1",
  1,
  "1",
  "",
  true,
  null,
];
const OPERATORS = ["eq", "neq", "gt", "gte", "lt", "lte", "is_empty", "is_not_empty", "js"];
const BODIES = [{ n: 1 }, { n: 0 }, [], "1", null];

/** A linear congruential generator, so that a seed gives the same canvases again. */
function makePicker(seed) {
  let state = seed;
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}

function randomConditions(pick, depth = 0) {
  return Array.from({ length: pick([0, 1, 1, 2, 3]) }, () => {
    const chain = pick(["and", "or"]);
    if (depth < 2 && pick([0, 0, 0, 1])) return { group: randomConditions(pick, depth + 1), chain };
    const operator = pick(OPERATORS);
    if (operator === "js") return { operator, js: pick(SCRIPTS) || "return 1", chain };
    return { operator, lhs: pick(OPERANDS), rhs: pick(OPERANDS), chain };
  });
}

/** Gives the block, and its handles. */
function randomBlock(pick) {
  const saveAsVariable = { enabled: pick([false, false, true]), name: "kept" };
  const code = pick([...SCRIPTS, ...SCRIPTS.slice(0, 8), ...SCRIPTS.slice(0, 8)]);
  const runner = ["jsrunner", { value: code, saveAsVariable }, ["source"]];
  const branch = [
    "if",
    { conditions: randomConditions(pick), saveAsVariable },
    ["success", "failure"],
  ];
  const httpCode = pick(["200", 201, "204", "404", "js: return 202"]);
  return pick([
    ...Array(6).fill(runner),
    branch,
    branch,
    ["transformer", { useJs: true, js: code, saveAsVariable }, ["source"]],
    ["setvar", { key: "count", value: "js: return (count ?? 0) + 10" }, ["source"]],
    ["forloop", { start: 0, end: 2, step: 1 }, ["executor", "source"]],
    ["retry", { maxRetries: 1, delayMs: 0 }, ["executor", "success", "failure"]],
    ["response", { httpCode, transformEnabled: pick([true, false]), transformScript: code }, []],
  ]);
}

function randomOps(pick) {
  const ops = [{ op: "disconnect", from: "entrypoint_1", to: "response_1" }];
  const open = [{ from: "entrypoint_1" }];
  for (let count = 0; count < BLOCKS_MAX && open.length > 0; count++) {
    if (count === BLOCKS_MAX - 3 && pick([true, false])) open.push({ from: "error_handler_1" });
    const [type, data, handles] = randomBlock(pick);
    const [connect_from] = open.splice(open.indexOf(pick(open)), 1);
    ops.push({ op: "add_block", ref: `b${count}`, type, data, connect_from });
    open.push(...handles.map((handle) => ({ from: `b${count}`, handle })));
  }
  const wired = open.filter(({ handle }) => handle !== "executor" && pick([true, true, false]));
  return [...ops, ...wired.map((end) => ({ op: "connect", ...end, to: "response_1" }))];
}

async function outcomeOf(reply) {
  const bytes = Buffer.from(await reply.arrayBuffer()).toString("latin1");
  const [id] = /[0-9a-f-]{36}/.exec(bytes) ?? [];
  const headers = ["content-type", "x-step"].map((name) => reply.headers.get(name));
  return { id, shown: { status: reply.status, headers, body: bytes.replace(id ?? "", "") } };
}

/** The failures of each run id: its message, block and stack. */
async function failuresOf(easel, route, ids) {
  const logs = await eventually(async () => {
    const entries = await easel.call("get_system_logs", {
      env: "production",
      type: "runtime",
      resourceId: route.id,
    });
    assert.equal(entries.filter(({ detail }) => ids.includes(detail.runId)).length, ids.length);
    return entries;
  });
  return ids.map((id) => {
    const { message, detail } = logs.find((entry) => entry.detail.runId === id);
    return { message, ...detail, runId: undefined, requestId: undefined };
  });
}

const easel = await startEasel({ toml: "[limits]\nscript_cpu_ms = 600" });

test(`random canvases give the same replies and errors either way (SEED=${SEED})`, async () => {
  const pick = makePicker(SEED);
  const statuses = new Set();
  for (let number = 0; number < CANVASES; number++) {
    const ops = randomOps(pick);
    const route = await createRoute(easel, { method: "POST", path: `/random${number}/:word`, ops });
    await publish(easel, route);
    const outcomes = [];
    for (const recordExecution of [false, true]) {
      await easel.call("save_route", { routeId: route.id, recordExecution });
      for (const json of BODIES) {
        outcomes.push(await outcomeOf(await easel.fetch(`/random${number}/zo%C3%AB`, { json })));
      }
    }
    const halves = (list) => [list.slice(0, list.length / 2), list.slice(list.length / 2)];
    const canvas = JSON.stringify(ops, null, 1);
    const [together, oneByOne] = halves(outcomes.map(({ shown }) => shown));
    assert.deepEqual({ replies: together, canvas }, { replies: oneByOne, canvas });
    const ids = outcomes.flatMap(({ id }) => id ?? []);
    const [errors, plainErrors] = halves(await failuresOf(easel, route, ids));
    assert.deepEqual({ errors, canvas }, { errors: plainErrors, canvas });
    for (const { status } of together) statuses.add(status);
  }
  assert.ok(statuses.has(200) && statuses.has(500), "the canvases both succeed and fail");
});

test("each of several adjacent scripts has a CPU budget of its own", async () => {
  const spin = script("for (const end = Date.now() + 300; Date.now() < end; ); return input + 1");
  const route = await createRoute(easel, { blocks: [script("return 0"), spin, spin, spin, spin] });
  await publish(easel, route);
  assert.equal(await (await easel.fetch(route.path)).json(), 4);
});

test("an endless script among others is the one that is blamed", async () => {
  const blocks = [script("count = 1"), script("for (;;);"), script("return 2")];
  const route = await createRoute(easel, { blocks });
  await publish(easel, route);
  const { id } = await outcomeOf(await easel.fetch(route.path));
  const [{ message, block }] = await failuresOf(easel, route, [id]);
  assert.match(message, /script_cpu_ms/);
  assert.equal(block.key, "jsrunner_2");
});

test("a run whose input cannot enter the engine gets no other run's variables", async () => {
  const deep = "[".repeat(300) + "]".repeat(300);
  const sql = `CREATE TABLE docs (doc JSON); INSERT INTO docs VALUES ('${deep}')`;
  await easel.call("save_migration", { integrationId: "main", name: "Docs", sql });
  const other = await createRoute(easel, { blocks: [script("mine = 'theirs'; return 1")] });
  const data = {
    httpCode: "500",
    transformEnabled: true,
    transformScript: "return [input, typeof mine]",
  };
  const route = await createRoute(easel, {
    blocks: [
      { type: "db_getsingle", data: { connection: "main", tableName: "docs" } },
      script("return input"),
    ],
    ops: [{ op: "add_block", type: "response", data, connect_from: { from: "error_handler_1" } }],
  });
  for (const each of [other, route]) await publish(easel, each);
  await easel.fetch(other.path);
  const [error, seen] = await (await easel.fetch(route.path)).json();
  assert.match(error, /json_depth_max/);
  assert.equal(seen, "undefined");
});
