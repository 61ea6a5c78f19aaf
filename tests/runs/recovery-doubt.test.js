// A crash between an effect's intent and its result leaves the step in doubt, for a person to settle.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block, respond, returns } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import { embeddedReader } from "../support/queue-readers.js";
import {
  callTo,
  crashServer,
  crashWorkers,
  flowOf,
  loop,
  repeatable,
  retry,
  Runs,
  stepOf,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const request = (method, url) => block("httprequest", { method, url, body: {} });
const doubted = (run) =>
  run.steps.filter(({ status }) => status === "in_doubt").map(({ key, path }) => path ?? key);

async function crashIn(item, held, { call = 1, crash = crashServer } = {}) {
  const run = await runs.start(item);
  await held.reached(call);
  await crash(easel);
  return run;
}

await runs.startUntil(
  await workflowOf(easel, [
    block("db_native", {
      connection: "main",
      js: "await dbQuery('CREATE TABLE notes (n INTEGER)');",
    }),
  ]),
  "succeeded",
);

// Each step is killed while it waits for `url`.
const EFFECTS = {
  "a POST": (url) => request("POST", url),
  "a PUT": (url) => request("PUT", url),
  "a PATCH": (url) => request("PATCH", url),
  "a DELETE": (url) => request("DELETE", url),
  "a script's fetch": (url) => script(`await fetch("${url}", { method: "post", body: "{}" });`),
  "a js: field's POST": (url) =>
    block("setvar", { key: "a", value: `js: await httpClient.post("${url}", {}); return 1;` }),
};

for (const [name, stepAt] of Object.entries(EFFECTS)) {
  test(`${name} is left in doubt, and is not made again`, async () => {
    const held = endpoint({ hold: [1] });
    const workflow = await workflowOf(easel, [returns("Math.random()"), stepAt(held.url)]);
    const run = await runs.failure(await crashIn(workflow, held), /doubt/);
    const { key } = run.steps.at(-1);
    assert.deepEqual(doubted(run), [key]);
    assert.ok(run.error.includes(key), run.error);
    assert.equal(stepOf(run, "jsrunner_1").status, "succeeded");
    assert.equal(held.count, 1);
  });
}

test("a script that has written and now reads goes on, and does not write again", async () => {
  const [effect, held] = [endpoint(), endpoint({ hold: [1] })];
  const code = `const { data } = await httpClient.post("${effect.url}", {});
    await fetch("${held.url}");
    return data;`;
  const run = await runs.start(await workflowOf(easel, [script(code)]));
  await held.reached();
  await runs.flushed();
  await crashServer(easel);
  assert.deepEqual([await runs.output(run), effect.count, held.count], [{ call: 1 }, 1, 2]);
});

// Each script writes, is killed in the read `pause`, and then counts what is there.
const FINISHED_WRITES = {
  "written to a database": (pause) =>
    block("db_native", {
      connection: "main",
      js: `await dbQuery("INSERT INTO notes VALUES (1)"); ${pause}
        return (await dbQuery("SELECT n FROM notes")).length;`,
    }),
  "counted a key up": (pause) =>
    block("kv_raw", {
      connection: "cache",
      js: `await kv.incr("n"); ${pause} return Number(await kv.get("n"));`,
    }),
};

for (const [name, stepWith] of Object.entries(FINISHED_WRITES)) {
  test(`a script that has ${name} goes on, and does not do so again`, async () => {
    const held = endpoint({ hold: [1] });
    const run = await runs.start(
      await workflowOf(easel, [stepWith(`await fetch("${held.url}");`)]),
    );
    await held.reached();
    await runs.flushed();
    await crashServer(easel);
    assert.deepEqual([await runs.output(run), held.count], [1, 2]);
  });
}

test("a script that has sent a message goes on, and does not send it again", async () => {
  const held = endpoint({ hold: [1] });
  const js = `await client.send("notes", "a"); await fetch("${held.url}");`;
  const sending = block("queue_send", { connection: "events", mode: "raw", js });
  const run = await runs.start(await workflowOf(easel, [sending]));
  await held.reached();
  await runs.flushed();
  await crashServer(easel);
  await runs.until(run, "succeeded");
  const readStream = await embeddedReader(easel);
  assert.deepEqual(
    (await readStream("notes")).map(({ text }) => text),
    ["a"],
  );
});

const READS = {
  "a GET": (url) => request("GET", url),
  "a script's HEAD": (url) => script(`await fetch("${url}", { method: "HEAD" });`),
  "a script that has not got to its POST": (url) =>
    script(`await fetch("${url}"); await httpClient.post("${endpoint().url}", {});`),
  "a script that has read a database": (url) =>
    block("db_native", {
      connection: "main",
      js: `await dbQuery("SELECT n FROM notes"); await fetch("${url}");`,
    }),
  "a script that has read a key": (url) =>
    block("kv_raw", { connection: "cache", js: `await kv.get("n"); await fetch("${url}");` }),
  "a repeatable POST": (url) => repeatable(request("POST", url)),
};

for (const [name, stepAt] of Object.entries(READS)) {
  test(`${name} is made again`, async () => {
    const held = endpoint({ hold: [1] });
    await runs.until(await crashIn(await workflowOf(easel, [stepAt(held.url)]), held), "succeeded");
    assert.equal(held.count, 2);
  });
}

test("a repeatable effect is sent again with what it first sent", async () => {
  const held = endpoint({ hold: [1] });
  const workflow = await workflowOf(easel, [returns("Math.random()"), repeatable(held.write())]);
  const key = await runs.output(await crashIn(workflow, held));
  assert.deepEqual(held.values, [key, key]);
});

const RESCUES = {
  "a retry": (effect, never) => [retry({ executor: [effect], failure: [never] })],
  "a branch that settles": (effect, never) => [
    block("orchestrator", { onError: "settle" }, { orchestrate: [effect] }),
    never,
  ],
  "a custom block": async (effect, never) => [await callTo(easel, [effect]), never],
};

for (const [name, chainOf] of Object.entries(RESCUES)) {
  test(`doubt passes ${name} and the error chain`, async () => {
    const [held, never] = [endpoint({ hold: [1] }), endpoint()];
    const chain = await chainOf(held.write("1"), never.write("1"));
    const workflow = await workflowOf(easel, chain, { onError: [never.write(), respond()] });
    const run = await runs.failure(await crashIn(workflow, held, { crash: crashWorkers }), /doubt/);
    assert.ok(doubted(run).length > 0, JSON.stringify(run.steps));
    assert.deepEqual([held.count, never.count], [1, 0]);
  });
}

test("doubt stands across restarts, and only resume makes that one effect again", async () => {
  const held = endpoint({ hold: [3] });
  const workflow = await workflowOf(easel, [loop(4, [held.write()])]);
  const failed = await runs.failure(await crashIn(workflow, held, { call: 3 }), /doubt/);
  assert.deepEqual(doubted(failed), ["forloop_1[2]/jsrunner_1"]);
  await crashServer(easel);
  assert.deepEqual(await runs.get(failed), failed);
  assert.deepEqual(held.values, [0, 1, 2]);

  await runs.until(await runs.retry(failed, "resume"), "succeeded");
  assert.deepEqual(held.values, [0, 1, 2, 2, 3]);
});

test("each of a flow's open effects is in doubt, and no later node starts", async () => {
  const [held, never] = [endpoint({ hold: [1, 2] }), endpoint()];
  const edges = [
    [1, 3],
    [2, 3],
  ];
  const flow = await flowOf(easel, [held.write("1"), held.write("2"), never.read()], { edges });
  const run = await runs.failure(await crashIn(flow, held, { call: 2 }), /doubt/);
  assert.deepEqual(doubted(run).sort(), ["n1", "n2"]);
  assert.deepEqual([held.count, never.count], [2, 0]);
});

test("a write that failed before the crash is a failure, not a doubt", async () => {
  const [effect, pause] = [endpoint({ fail: [1] }), endpoint({ hold: [1] })];
  const onError = [pause.read(), respond()];
  const run = await runs.start(await workflowOf(easel, [effect.write("1")], { onError }));
  await pause.reached();
  await runs.recorded(run, effect);
  await crashServer(easel);
  assert.equal(stepOf(await runs.until(run, "succeeded"), "jsrunner_1").status, "failed");
  assert.equal(effect.count, 1);
});
