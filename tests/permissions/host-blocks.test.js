import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  add,
  addScript,
  assertMentions,
  readCanvas,
  refusedEdit,
  remove,
  restore,
  update,
} from "../support/canvas-ops.js";
import { gives, line, node, putFile, startFlowServer } from "../support/flows.js";
import {
  createCustomBlock,
  createRoute,
  createWorkflow,
  editCanvas,
  script,
} from "../support/index.js";
import { ask, decide } from "../support/project-values.js";
import { assertRefusal } from "../support/refusals.js";
import { commit } from "../support/releases.js";

const { easel, flows, agents, home } = await startFlowServer({
  toml: '[actions.greet]\nlabel = "Greet"\ncommand = ["echo", "hello"]\n',
});
const agent = easel.agentToken;
const { token: trusted } = await easel.call("create_token", {
  name: "trusted",
  role: "creator",
  host: true,
});
agents.expect("An answer");

const HOST = "--host";
const SHELL = { type: "shell", data: { cmd: "printf ran" } };
const SHELL_NODE = node(SHELL.type, SHELL.data);

const refused = async (tool, args) =>
  assertRefusal(await easel.refused(tool, args, agent), "forbidden", HOST);

async function assertEditRefused(item, ops, options = {}) {
  const before = await readCanvas(easel, item);
  await refused("edit_canvas", { target: item.target, revision: before.revision, ops, ...options });
  assert.deepEqual(await readCanvas(easel, item), before);
}

for (const [type, params] of [
  ["shell", SHELL.data],
  ["action", { action_id: "greet" }],
  ["codex", { prompt: "Review" }],
  ["readfile", { path: putFile(home, "note.txt", "words") }],
  ["writefile", { path: "out.txt", content: "words" }],
  ["claude", { prompt: "Work", allow_tools: true }],
]) {
  test(`${type} as a host block is saved and run only by an admin or with --host`, async () => {
    const graph = line(node(type, params));
    assertRefusal(await flows.refused(graph, { token: agent }), "forbidden", "n1", HOST);
    await refused("start_run", { graph });
    await assertEditRefused(await createWorkflow(easel), [add("it", type, params)]);

    await flows.run(graph, { token: trusted });
    const flow = await flows.save(graph);
    await refused("start_run", { target: flow.target });
    await flows.run(flow);
  });
}

test("the other nodes need no --host", async () => {
  const graph = line(
    ...["claude", "swarm", "tournament"].map((type) => node(type, { prompt: "Think" })),
    node("tg", { text: "Hello" }),
    node("wait", { seconds: 0 }),
  );
  await flows.run(graph, { token: agent });
  const unrun = line(
    node("fetch", { url: "js: return input" }),
    node("kb", { query: "a" }),
    node("gate"),
  );
  assert.ok((await flows.save(unrun, { token: agent })).id);
});

for (const allow_tools of [true, "true", "js: return true"]) {
  test(`a creator cannot turn allow_tools on with ${JSON.stringify(allow_tools)}`, async () => {
    const flow = await flows.save(node("claude", { prompt: "Think" }));
    const edit = editCanvas(easel, flow, [update("n1", { allow_tools })], { token: agent });
    await assert.rejects(edit, /answered 4.*(--host|allow_tools)/);
  });
}

test("validate: false lets no host block in, whole or half filled", async () => {
  for (const data of [SHELL.data, {}]) {
    await assertEditRefused(await flows.save(gives(1)), [add("it", "shell", data)], {
      validate: false,
    });
  }
});

test("a creator may read a draft with a host block, and change none of its blocks", async () => {
  const flow = await flows.save(line(gives("data"), SHELL_NODE));
  const { graph } = await easel.call("get_flow", { flowId: flow.id }, agent);
  assert.equal(graph.nodes.length, 2);

  const change = [update("n1", gives("other data").params)];
  await assertEditRefused(flow, change);
  await refused("save_flow", { flowId: flow.id, graph: line(gives("other data"), SHELL_NODE) });
  await editCanvas(easel, flow, change, { token: trusted });
});

test("a creator cannot bring a removed host block back", async () => {
  const flow = await flows.save(line(gives(1), SHELL_NODE));
  const { revision } = await readCanvas(easel, flow);
  await editCanvas(easel, flow, [remove("n2")]);
  await assertEditRefused(flow, [restore("n2")]);
  await refused("restore_revision", { target: flow.target, revision });
  assert.equal(await flows.output(flow, { token: agent }), 1);
});

test("a creator cannot retry a run whose snapshot has a host block", async () => {
  const flow = await flows.save(node("shell", { cmd: "false" }));
  const run = await flows.failed(flow);
  for (const mode of ["original", "current", "resume"])
    await refused("retry_run", { runId: run.id, mode });

  await easel.call("save_flow", { flowId: flow.id, graph: line(gives("harmless")) });
  await refused("retry_run", { runId: run.id, mode: "original" });
  const path = `/api/runs/${run.id}/retry?mode=original`;
  assert.equal((await easel.fetchAdmin(path, { method: "POST", token: agent })).status, 403);
  await flows.ended(await easel.call("retry_run", { runId: run.id, mode: "current" }, agent));
});

test("a creator cannot call a draft route that has a host block", async () => {
  const marker = join(home, "route-ran");
  const route = await createRoute(easel, {
    blocks: [{ type: "shell", data: { cmd: `touch ${marker}` } }],
  });
  await refused("call_route", { routeId: route.id });
  assert.equal((await easel.fetchDev(route.path)).status, 403);
  assert.ok(!existsSync(marker));
  assert.equal((await easel.fetchDev(route.path, { token: trusted })).status, 200);
  assert.ok(existsSync(marker));
});

test("a creator cannot have a trigger run such a draft", async () => {
  const flow = await flows.save(SHELL_NODE);
  const trigger = {
    name: "yearly",
    type: "schedule",
    schedule: "@yearly",
    flowId: flow.id,
    devActive: true,
  };
  await refused("save_trigger", trigger);
  const { id } = await easel.call("save_trigger", trigger, trusted);
  await refused("save_trigger", { triggerId: id, payload: "other data" });
});

/** Each makes a canvas that holds `block`, and returns it with the node that reaches it. */
const WAYS = {
  async "a custom block"(block) {
    const item = await createCustomBlock(easel, { blocks: [block] });
    return { item, link: node(item.type) };
  },
  async "two custom blocks"(block) {
    const item = await createCustomBlock(easel, { blocks: [block] });
    const outer = await createCustomBlock(easel, { blocks: [{ type: item.type }] });
    return { item, link: node(outer.type) };
  },
  async "a queued custom block"(block) {
    const item = await createCustomBlock(easel, { blocks: [block] });
    return { item, link: node(item.type, { invoke: "queued" }) };
  },
  async trigger_workflow(block) {
    const item = await createWorkflow(easel, { blocks: [block] });
    return { item, link: node("trigger_workflow", { workflowId: item.id }) };
  },
  async pipeline(block) {
    const item = await flows.save(node(block.type, block.data));
    return { item, link: node("pipeline", { pipeline_id: item.id }) };
  },
};

for (const [way, make] of Object.entries(WAYS)) {
  test(`a draft that reaches a host block through ${way} needs --host`, async () => {
    const { link } = await make(SHELL);
    assertRefusal(await flows.refused(link, { token: agent }), "forbidden", HOST);
    await refused("start_run", { graph: line(link) });

    const flow = await flows.save(link, { token: trusted });
    await refused("start_run", { target: flow.target });
    await assertEditRefused(flow, [addScript("more")]);
    await flows.run(flow, { token: trusted });
  });

  test(`a canvas that such a draft calls through ${way} needs --host to change`, async () => {
    const { item, link } = await make(script("return 1;"));
    const change = [addScript("more")];
    await editCanvas(easel, item, change, { token: agent });

    const caller = await flows.save(line(link, SHELL_NODE));
    await assertEditRefused(item, change);
    await easel.call("delete_flow", { flowId: caller.id });
    await editCanvas(easel, item, change, { token: agent });
  });
}

test("--host gives no way into production but a person's approval", async () => {
  const flow = await flows.save(SHELL_NODE, { token: trusted, active: true });
  const { versionId } = await commit(easel, flow, "Run a command", trusted);
  const promotion = await easel.call("promote_version", { ...flow.target, versionId }, trusted);
  assert.equal(promotion.status, "awaiting_approval");
  const { items } = await easel.call("list_approvals");
  assertMentions(items.find(({ id }) => id === promotion.approvalId).message, "n1 (shell)");
  await decide(easel, promotion);

  await ask(easel, "start_run", { target: flow.target, env: "production" });
  assert.equal(await flows.output(flow, { env: "production" }), "ran");
});

const WAITING_BLOCKS = {
  gate: { message: "Go on?" },
  wait: { seconds: 1 },
  claude: { prompt: "Think" },
  codex: { prompt: "Think" },
  swarm: { prompt: "Think" },
  tournament: { prompt: "Think" },
};

for (const [type, data] of Object.entries(WAITING_BLOCKS)) {
  test(`${type} is refused on a route, through custom blocks too`, async () => {
    const inner = await createCustomBlock(easel, { blocks: [{ type, data }] });
    const outer = await createCustomBlock(easel, { blocks: [{ type: inner.type }] });
    const route = await createRoute(easel);
    for (const op of [add("it", type, data), add("it", inner.type), add("it", outer.type)]) {
      assertMentions(await refusedEdit(easel, route, [op]), type, "trigger_workflow");
    }
  });
}

test("a gate that is added to a route's custom block later never holds a request", async () => {
  const block = await createCustomBlock(easel);
  const route = await createRoute(easel, { blocks: [{ type: block.type }] });
  const complaint = await editCanvas(easel, block, [add("ask", "gate", {}, "entrypoint_1")]).then(
    async () => (await easel.call("call_route", { routeId: route.id })).error,
    (error) => error,
  );
  assertMentions(complaint.message, "gate", "trigger_workflow");
});

test("a route reaches a gate by starting a flow", async () => {
  const flow = await flows.save(node("gate", WAITING_BLOCKS.gate));
  const blocks = [{ type: "trigger_workflow", data: { workflowId: flow.id } }];
  const route = await createRoute(easel, { blocks });
  assert.equal((await easel.fetchDev(route.path)).status, 200);
  const { items } = await easel.call("list_runs", { target: flow.target });
  await flows.waiting(items[0]);
});
