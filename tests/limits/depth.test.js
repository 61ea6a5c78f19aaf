// Deeply nested JSON, by every way that it can get into Easel.

import assert from "node:assert/strict";
import { test } from "node:test";

import { add } from "../support/canvas-ops.js";
import { block, respond, returns, routeOf } from "../support/chains.js";
import { putFile } from "../support/flows.js";
import {
  createRoute,
  eventually,
  publish,
  script,
  startEasel,
  startMock,
  temporaryFolder,
} from "../support/index.js";
import { exportFolder, writeFolder } from "../support/project-folder.js";
import { watchProcesses } from "../support/resources.js";
import { addTrigger, graphOf, Runs, workflowOf } from "../support/runs.js";
import { object } from "../support/schema-nodes.js";
import { casesOf, statusIs, targetOf } from "../support/suites.js";

const DEPTH_MAX = 256;
const ORDINARY = 100;
const FAR_TOO_DEEP = 100_000;
// Easel wraps a value in others to store or send it, so each depth near the limit is its own case.
const NEAR_THE_LIMIT = [1, 0, -1, -2, -3, -4, -5, -6, -8].map((offset) => DEPTH_MAX + offset);
const NAMES_THE_DEPTH = /json_depth_max|stack size/;
const NAMES_THE_DEPTH_ON_POSTGRES = /json_depth_max|stack size|stack depth limit/;
const HERE = "the deep value";
const JSON_TYPE = { "content-type": "application/json" };

const easel = await startEasel();
const runs = new Runs(easel);
await easel.call("save_migration", {
  integrationId: "main",
  name: "Documents",
  sql: "CREATE TABLE documents (body JSONB)",
});
const mock = await startMock(({ path }, response) =>
  response.writeHead(200, JSON_TYPE).end(nested(Number(path.slice(1)))),
);

let namesMade = 0;
const newName = () => `deep${++namesMade}`;

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
/** The JSON of `value`, with a nested list wherever it has HERE. */
const withNested = (value, depth) => JSON.stringify(value).replaceAll(`"${HERE}"`, nested(depth));

// Not the whole of FAR_TOO_DEEP, since JSON.stringify takes time by the square of the depth.
const NEST = script(`let all = [];
  for (let depth = 1; depth < Math.min(input, 5000); depth++) all = [all];
  return all;`);

// Each way below resolves if the value was taken, and else throws this with Easel's reason.
class Refused extends Error {}

async function tool(name, args, depth = 0) {
  const options = { method: "POST", token: easel.adminToken, headers: JSON_TYPE };
  const body = withNested(args, depth);
  const reply = await easel.fetchAdmin(`/api/tools/${name}`, { ...options, body });
  const text = await reply.text();
  assert.ok(reply.status < 500, `${name} answered ${reply.status}: ${text}`);
  if (!reply.ok) throw new Refused(text);
  return JSON.parse(text);
}

async function command(args, options) {
  const { code, signal, stdout, stderr } = await easel.cli(args, options);
  assert.equal(signal, null, stderr);
  if (code !== 0) throw new Refused(stderr + stdout);
  return stdout;
}

async function succeeded(started) {
  const run = await runs.ended(started);
  if (run.status !== "succeeded") throw new Refused(run.error);
}

async function called({ id }, args = {}, depth = 0) {
  const call = await tool("call_route", { routeId: id, ...args }, depth);
  if (call.runId)
    await eventually(() => easel.call("get_recording", { runId: call.runId, full: true }));
  if (call.status !== 200) throw new Refused(JSON.stringify(call.error ?? call.body));
}

async function passed(item, fields, depth) {
  const suite = { ...targetOf(item), name: newName(), ...fields };
  const { id } = await tool("save_test_suite", suite, depth);
  const run = await tool("run_test_suite", { testSuiteId: id, waitSeconds: 25 });
  await easel.call("delete_test_suite", { testSuiteId: id });
  if (run.status !== "passed") throw new Refused(JSON.stringify(run));
}

/** A way through a route of this chain, whose input is the depth. */
async function inRoute(...chain) {
  const route = await routeOf(easel, chain, { method: "POST" });
  return (depth) => called(route, { body: depth });
}

async function inWorkflow(...chain) {
  const workflow = await workflowOf(easel, chain);
  return async (depth) => succeeded(await runs.start(workflow, { input: depth }));
}

const keeping = (value) => block("setvar", { key: "kept", value });
const flowKeeping = (value) => ({ ...graphOf([keeping(value)]), name: newName() });
const mcpCall = (name, args) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name, arguments: args },
});

function mcpOutcome(text) {
  const { result, error } = JSON.parse(text);
  if (error || result.isError) throw new Refused(text);
}

const echo = await routeOf(easel, [returns("[input].flat()"), respond()], { method: "POST" });
const echoing = await workflowOf(easel, [returns("input")]);
await publish(easel, echo);
await publish(easel, echoing);
await createRoute(easel, { name: "Imported", blocks: [keeping(HERE)] });
const { files } = await exportFolder(easel);

const WAYS = {
  // First, since an import reads all that the other ways leave in the project.
  "an import"(depth) {
    const route = withNested(JSON.parse(files["routes/imported.json"]), depth);
    return command([
      "import",
      writeFolder({ "easel.json": files["easel.json"], "routes/imported.json": route }),
    ]);
  },
  async "a route's body"(depth) {
    const options = { method: "POST", headers: JSON_TYPE, body: nested(depth) };
    const reply = await easel.fetch(echo.path, options);
    const text = await reply.text();
    if (reply.status === 400) throw new Refused(text);
    assert.equal(text, nested(depth));
  },
  "call_route's body": (depth) => called(echo, { body: HERE }, depth),
  "call_route's body, as text": (depth) => called(echo, { body: nested(depth) }),
  async "a run's input"(depth) {
    const run = await tool("start_run", { target: echoing.target, input: HERE }, depth);
    await succeeded(run);
    await succeeded(await tool("retry_run", { runId: run.id, mode: "resume" }));
  },
  async "a trigger's payload"(depth) {
    const fields = { name: newName(), type: "schedule", schedule: "@yearly", devActive: true };
    const { id } = await tool(
      "save_trigger",
      { ...fields, workflowId: echoing.id, payload: HERE },
      depth,
    );
    await easel.call("get_trigger", { triggerId: id });
  },
  async "a block's data, up to production"(depth) {
    const workflow = await workflowOf(easel, []);
    const ops = [add("keep", "setvar", keeping(HERE).data, "entrypoint_1")];
    await tool("edit_canvas", { target: workflow.target, revision: 0, ops }, depth);
    await publish(easel, workflow);
    await succeeded(await runs.start(workflow, { env: "production" }));
  },
  async "a saved flow"(depth) {
    const { id } = await tool("save_flow", { name: newName(), graph: flowKeeping(HERE) }, depth);
    await easel.call("get_flow", { flowId: id });
    await succeeded(await runs.start({ target: { kind: "flow", id } }));
  },
  async "a flow that is sent as text"(depth) {
    await succeeded(await tool("start_run", { graph: withNested(flowKeeping(HERE), depth) }));
  },
  async "a schema's default"(depth) {
    const bodySchema = object({ list: { dataType: "arr", required: false, default: HERE } });
    const fields = { name: newName(), method: "POST", path: `/${newName()}`, bodySchema };
    const route = { kind: "route", ...(await tool("save_route", fields, depth)) };
    await publish(easel, route);
    await called(route, { body: {} });
  },
  "a test suite's body": (depth) =>
    passed(echo, { body: HERE, assertions: [statusIs(200)] }, depth),
  "a test suite's cases": (depth) => passed(echoing, { input: casesOf({ input: HERE }) }, depth),
  async "MCP over HTTP"(depth) {
    const body = withNested(mcpCall("call_route", { routeId: echo.id, body: HERE }), depth);
    const options = { method: "POST", token: easel.agentToken, headers: JSON_TYPE, body };
    mcpOutcome(await (await easel.fetchAdmin("/mcp", options)).text());
  },
  async "MCP on stdio"(depth) {
    const line = withNested(mcpCall("call_route", { routeId: echo.id, body: HERE }), depth);
    mcpOutcome(await command(["mcp"], { input: `${line}\n` }));
  },
  "easel call": (depth) =>
    command(["call", "call_route", "-"], {
      input: withNested({ routeId: echo.id, body: HERE }, depth),
    }),
  "a flow file": (depth) =>
    command(["run", putFile(temporaryFolder(), "flow.json", withNested(flowKeeping(HERE), depth))]),

  "a script's result": await inRoute(NEST),
  "a script's log line": await inRoute(NEST, script("console.log(input); return 1;")),
  "a workflow's variable": await inWorkflow(NEST, script("kept = input; return 1;")),
  "a workflow's output": await inWorkflow(NEST),
  "a payload for another run": await inRoute(
    NEST,
    block("trigger_workflow", { workflowId: echoing.id, useInput: true }),
  ),
  "a database's JSON column": await inRoute(
    NEST,
    returns("{ body: input }"),
    block("db_insert", { connection: "main", tableName: "documents", useParam: true }),
    returns("input.body.length"),
  ),
  "JSON that a database holds": await inRoute(
    block("db_native", {
      connection: "main",
      js: `const text = "[".repeat(input) + "]".repeat(input);
        return (await dbQuery("INSERT INTO documents VALUES ($1) RETURNING body", [text])).length;`,
    }),
  ),
  "a stored value": await inRoute(
    NEST,
    block("kv_operations", { connection: "cache", operation: "set", key: "deep", useParam: true }),
    block("kv_operations", { connection: "cache", operation: "get", key: "deep", parseJson: true }),
  ),
  "a queue's message": await inRoute(
    NEST,
    returns("{ list: input }"),
    block("queue_send", { connection: "events", destination: "deep", useParam: true }),
  ),
  "another server's reply": await inRoute(
    block("httprequest", { url: `js: return "${mock.url}/" + input` }),
    returns("input.data"),
  ),
};
await addTrigger(easel, echoing, { type: "embedded", source: { stream: "deep" } });

/** Gives the reason for a refusal, or `undefined` if the value was taken. */
async function refusalOf(taking) {
  try {
    await taking;
  } catch (error) {
    if (error instanceof Refused) return error.message;
    throw error;
  }
}

// So that every worker has started.
await called(echo, { body: 1 });
await succeeded(await runs.start(echoing, { env: "production" }));

for (const [way, send] of Object.entries(WAYS)) {
  const isPostgres = easel.clusterSettings && way === "JSON that a database holds";
  const reason = isPostgres ? NAMES_THE_DEPTH_ON_POSTGRES : NAMES_THE_DEPTH;
  test(`deep JSON in ${way} is taken, or refused with the reason`, async () => {
    const assertUnharmed = watchProcesses(easel);
    await send(ORDINARY);
    for (const depth of [...NEAR_THE_LIMIT, FAR_TOO_DEEP]) {
      const refusal = await refusalOf(send(depth));
      if (refusal) assert.match(refusal.slice(0, 2000), reason, `At ${depth}: ${refusal}`);
    }
    assertUnharmed();
  });
}

test("all that was taken can be listed, and stops neither a start nor an import", async () => {
  await easel.restart();
  for (const list of ["runs", "triggers", "flows", "routes", "audit", "approvals"]) {
    await easel.call(`list_${list}`);
  }
  await WAYS["an import"](ORDINARY);
  await succeeded(await runs.start(echoing, { env: "production" }));
  assert.equal((await easel.fetch(echo.path, { json: 1 })).status, 200);
});
