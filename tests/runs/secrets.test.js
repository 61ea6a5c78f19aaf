// A secret that a run handles is masked in its history and unreadable on disk, yet replays whole.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { block, returns } from "../support/chains.js";
import { LOST, startEndpoints } from "../support/endpoints.js";
import { editCanvas, publish, script, sendJson, startEasel, startMock } from "../support/index.js";
import { uniqueName } from "../support/names.js";
import { addIntegration, addSecret, assertHides, filesHolding } from "../support/project-values.js";
import {
  continuing,
  crashServer,
  flowOf,
  forEach,
  gate,
  Runs,
  starting,
  stepOf,
  waitForEvent,
  workflowOf,
} from "../support/runs.js";
import { startRedis } from "../support/services.js";

const SECRET = "canary/9+x";

const [easel, redis] = await Promise.all([startEasel(), startRedis()]);
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const mirror = await startMock(({ url, headers, query }, response) =>
  sendJson(response, { url, headers }, query.has("refuse") ? 403 : 200),
);
await addSecret(easel, SECRET, { keyName: "CANARY" });

const withSecret = (code) => script(`const secret = getConfig("CANARY"); ${code}`);
const secretUrl = (query) =>
  `js: return "${mirror.url}/?${query}=" + encodeURIComponent(getConfig("CANARY"))`;

async function assertNowhere(run, secret = SECRET) {
  const token = easel.adminToken;
  for (const file of ["steps.json", "flow_snapshot.json"]) {
    const reply = await easel.fetchAdmin(`/api/runs/${run.id}/${file}`, { token });
    assert.equal(reply.status, 200);
    assertHides(await reply.text(), secret);
  }
  for (const [tool, args] of [
    ["get_run", { runId: run.id }],
    ["list_runs"],
    ["list_approvals"],
    ["get_system_logs", { env: run.env }],
  ]) {
    assertHides(await easel.call(tool, args), secret);
  }
  assertHides(easel.log + easel.stdout, secret);
  assert.deepEqual(filesHolding(easel, secret), []);
}

const USES = [
  ["an output", "succeeded", withSecret("return { [secret]: [`<${secret}>`] };")],
  ["a variable", "succeeded", withSecret("held = []; held.push(secret);")],
  ["bytes", "succeeded", withSecret("held = Buffer.from(secret);")],
  ["a URL", "succeeded", block("httprequest", { url: secretUrl("key") })],
  ["a refused URL", "failed", block("httprequest", { url: secretUrl("refuse") })],
  [
    "a Basic header",
    "succeeded",
    block("httprequest", {
      url: mirror.url,
      headers: { authorization: `js: return "Basic " + btoa("user:" + getConfig("CANARY"))` },
    }),
  ],
  ["a thrown error", "failed", withSecret("throw new Error(`refused ${secret}`);")],
  ["a gate's context", "waiting", gate({ context: `js: return "Use " + getConfig("CANARY")` })],
  [
    "an error that is passed over",
    "succeeded",
    continuing(block("httprequest", { url: secretUrl("refuse") })),
  ],
  ["a gate's message", "waiting", gate({ message: `js: return "Use " + getConfig("CANARY")` })],
];

for (const [place, status, step] of USES) {
  test(`a secret in ${place} shows in no history, log or file`, async () => {
    const workflow = await workflowOf(easel, [step]);
    await publish(easel, workflow);
    for (const env of ["development", "production"]) {
      await assertNowhere(await runs.startUntil(workflow, status, { env }));
    }
  });
}

for (const [place, status, stepWith] of [
  ["key that a run waits for", "waiting", (secret) => waitForEvent(secret)],
  ["key", "succeeded", (key) => block("send_event", { key })],
  ["data", "succeeded", (data) => block("send_event", { key: "paid", data })],
]) {
  test(`a secret in an event's ${place} shows in no history, log or file`, async () => {
    const secret = `${uniqueName("wren")}/9+x`;
    const { keyName } = await addSecret(easel, secret);
    const workflow = await workflowOf(easel, [stepWith(`js: return getConfig("${keyName}")`)]);
    await assertNowhere(await runs.startUntil(workflow, status), secret);
  });
}

test("a secret in a run's input is masked too, and keeps the text around it", async () => {
  const workflow = await workflowOf(easel, [returns("input")]);
  const run = await runs.startUntil(workflow, "succeeded", { input: `<${SECRET}>` });
  assert.match(run.output, /^<\*+>$/);
  await assertNowhere(run);
});

test("a connection string's password is masked when its server repeats it", async () => {
  const password = "pa55/w+rd-of-redis";
  await redis.command("ACL", "SETUSER", "shop", "on", `>${password}`, "+@all", "~*");
  await redis.command("SET", "note", `the password is ${password}`);
  const url = `redis://shop:${encodeURIComponent(password)}@127.0.0.1:${redis.port}`;
  const { id: connection } = await addIntegration(easel, "kv", "Redis", { url });
  const read = block("kv_operations", { connection, operation: "get", key: "note" });
  const run = await runs.startUntil(await workflowOf(easel, [read]), "succeeded");
  assertMentions(run.output, "the password is ***");
  await assertNowhere(run, password);
});

test("a flow's cap never leaves the start of a secret in view", async () => {
  const flow = await flowOf(easel, [withSecret("return 'x'.repeat(3994) + secret.repeat(3);")]);
  const run = await runs.startUntil(flow, "succeeded");
  assert.equal(stepOf(run, "n1").truncated, true);
  assert.doesNotMatch(JSON.stringify(run), /xcan/);
});

test("replay and resume see the real value", async () => {
  const [effect, flaky] = [endpoint(), endpoint({ fail: [1] })];
  const chain = [
    withSecret("held = { secret };"),
    gate(),
    effect.write("held.secret"),
    flaky.read(),
    effect.write("held.secret"),
  ];
  const run = await runs.startUntil(await workflowOf(easel, chain), "waiting");
  await crashServer(easel);
  await runs.answer(run);
  const resumed = await runs.retry(await runs.until(run, "failed"), "resume");
  await assertNowhere(await runs.until(resumed, "succeeded"));
  assert.deepEqual(effect.values, [SECRET, SECRET]);
});

for (const [cause, options, interrupt] of [
  ["a crash", { hold: [1] }, () => crashServer(easel)],
  ["a lost reply", { answers: { 1: LOST } }, () => {}],
]) {
  test(`a secret is masked in a request that ${cause} left in doubt, and is sent whole again`, async () => {
    const effect = endpoint(options);
    const step = effect.post(`getConfig("CANARY")`, {
      url: `js: return "${effect.url}?key=" + encodeURIComponent(getConfig("CANARY"))`,
      headers: { authorization: `js: return "Basic " + btoa("user:" + getConfig("CANARY"))` },
    });
    const run = await runs.start(await workflowOf(easel, [step]));
    await effect.reached();
    await interrupt();
    assertMentions((await runs.inDoubt(run)).doubts[0].request, `${effect.url}?key=***`);
    await assertNowhere(run);
    await runs.resolve([run], "not_done");
    await assertNowhere(await runs.until(run, "succeeded"));
    assert.deepEqual(effect.values, [SECRET, SECRET]);
  });
}

/** Steps that POST the secret after so many dots, for each length that `lengths` lists. */
const paddedPosts = (effect, lengths, data) => [
  returns(JSON.stringify(lengths)),
  forEach([effect.post(`".".repeat(input) + getConfig("CANARY") + ".".repeat(99)`)], data),
];

test("the cut of a long request in doubt leaves no start of a secret in view", async () => {
  const lengths = Array.from({ length: 60 }, (_, index) => 16_384 - 3 * index);
  const effect = endpoint({ answers: Object.fromEntries(lengths.map((_, at) => [at + 1, LOST])) });
  const chain = paddedPosts(effect, lengths, { concurrency: lengths.length });
  const run = await runs.inDoubt(await runs.start(await workflowOf(easel, chain)));
  assert.doesNotMatch(JSON.stringify(run).replaceAll(/\.+/g, "."), /\.can/);
});

test("nor do the requests that a refused resume shows", async () => {
  for (let length = 180; length <= 220; length += 4) {
    const effect = endpoint({ fail: [2] });
    const workflow = await workflowOf(easel, paddedPosts(effect, [length, 0]));
    const failed = await runs.startUntil(workflow, "failed");
    await editCanvas(easel, workflow, [update("jsrunner_1", returns("[1]").data)]);
    const { error } = await runs.failure(await runs.retry(failed, "resume"), "rerun");
    assert.doesNotMatch(error, /\.can/);
  }
});

test("a secret that a run hands to its child is masked in both", async () => {
  const child = await workflowOf(easel, [returns("input")]);
  const step = starting(child, { mode: "wait", data: `js: return getConfig("CANARY")` });
  await assertNowhere(await runs.startUntil(await workflowOf(easel, [step]), "succeeded"));
  await assertNowhere(await runs.firstOf(child));
});

test("a viewer sees that a run is in doubt, but not its request", async () => {
  const effect = endpoint({ answers: { 1: LOST } });
  const workflow = await workflowOf(easel, [effect.post()]);
  await publish(easel, workflow);
  const run = await runs.inDoubt(
    await runs.start(workflow, { env: "production", input: "ann@example.com" }),
  );
  const { token } = await easel.call("create_token", { name: "viewer", role: "viewer" });
  const seen = await easel.call("get_run", { runId: run.id }, token);
  assert.equal(seen.inDoubt, true);
  assertHides([seen, await easel.call("list_runs", { inDoubt: true }, token)], "ann@example.com");
});

test("a secret stays masked in history after it is changed or deleted", async () => {
  const { id: appConfigId, keyName } = await addSecret(easel, "first-of-two");
  const workflow = await workflowOf(easel, [returns(`getConfig("${keyName}")`)]);
  const first = await runs.startUntil(workflow, "succeeded");
  const replaced = { value: "second-of-two", devValue: "second-of-two" };
  await easel.call("save_app_config", { appConfigId, ...replaced });
  const second = await runs.startUntil(workflow, "succeeded");
  await easel.call("delete_workflow", { workflowId: workflow.id });
  await easel.call("delete_app_config", { appConfigId });

  await easel.restart();
  await assertNowhere(first, "first-of-two");
  await assertNowhere(second, "second-of-two");
});
