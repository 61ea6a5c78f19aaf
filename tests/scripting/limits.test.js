import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertReply, block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { startHeldMock } from "../support/held-mock.js";
import { createScriptRoute, eventually, publish, script, startEasel } from "../support/index.js";

/** Starts a server with one tight limit, so that no other can be met first. */
async function startLimited(limits) {
  const easel = await startEasel({ toml: `[limits]\n${limits}\n` });
  after(() => easel.stop());
  const healthy = await createScriptRoute(easel, "return 'up'");
  await publish(easel, healthy);

  async function assertServing() {
    assert.equal(await (await easel.fetch(healthy.path)).json(), "up");
    assertReply(await easel.call("call_route", { routeId: healthy.id }), 200, "up");
  }
  async function published(chain, fields) {
    const route = await routeOf(easel, chain, fields);
    await publish(easel, route);
    return route;
  }
  return { easel, assertServing, published, ...chainRunner(easel) };
}

const cpu = await startLimited("script_cpu_ms = 200");
const memory = await startLimited("script_cpu_ms = 60000\nworker_memory_mb = 128");
const mock = await startHeldMock();

const ENDLESS = [
  ["a loop", script("for (;;);")],
  ["a loop that catches everything", script("for (;;) try { for (;;); } catch {}")],
  ["a loop after a wait", script("await new Promise((resolve) => setTimeout(resolve)); for (;;);")],
  ["a loop in a timer", script("await new Promise(() => setTimeout(() => { for (;;); }))")],
  ["a loop in a js: field", block("setvar", { key: "a", value: "js: for (;;);" })],
  ["a loop in toJSON", returns("{ toJSON() { for (;;); } }")],
];

for (const [name, endless] of ENDLESS) {
  test(`${name} fails on the CPU limit`, async () => {
    assert.match(
      (await cpu.failure([endless], { timeoutSeconds: 10 })).message,
      /script_cpu_ms = 200/,
    );
    await cpu.assertServing();
  });
}

test("an endless loop in production spares a request in flight, and the log names it", async () => {
  const waiting = await cpu.published([block("httprequest", { url: `${mock.url}/spared` })]);
  const endless = await cpu.published([script("for (;;);")]);
  const reply = cpu.easel.fetch(waiting.path);
  const held = await mock.arrival("/spared");
  assert.equal((await cpu.easel.fetch(endless.path)).status, 500);
  held.release();
  assert.equal((await reply).status, 200);
  await eventually(async () => {
    const logs = await cpu.easel.call("get_system_logs", {
      env: "production",
      type: "runtime",
      resourceId: endless.id,
    });
    assert.match(JSON.stringify(logs), /script_cpu_ms/);
    assert.match(JSON.stringify(logs), /jsrunner_1/);
  });
});

// The engine optimises code that it has run before, and must still be able to stop it.
test("an endless loop is stopped each time that it is called, and the worker lives", async () => {
  const route = await cpu.published([script("let i = 0; while (i < 10) i *= 2;")]);
  for (let call = 0; call < 5; call++) {
    assert.equal((await cpu.easel.fetch(route.path)).status, 500);
  }
});

test("waiting does not count as CPU time", async () => {
  assert.equal(
    await cpu.output([
      script("await new Promise((resolve) => setTimeout(resolve, 400)); return 1"),
    ]),
    1,
  );
});

for (const [name, code] of [
  ["endless recursion", "const down = () => 1 + down(); down()"],
  ["endless async recursion", "const down = async () => 1 + (await down()); await down()"],
]) {
  test(`${name} fails, and says why`, async () => {
    assert.match((await memory.failure([script(code)])).message, /stack|deep|depth/i);
    await memory.assertServing();
  });
}

const RUNAWAYS = [
  ["an endless chain of awaits", cpu, "for (;;) await 0", /script_cpu_ms = 200/],
  [
    "endless growth",
    memory,
    "const all = []; for (;;) all.push({ n: all.length })",
    /worker_memory_mb = 128/,
  ],
];

// These may cost the worker its life, so the call may end in an error instead of a reply.
for (const [name, { easel, run, published, assertServing }, code, limit] of RUNAWAYS) {
  test(`${name} in a draft fails on its limit, and production goes on`, async () => {
    const outcome = await run([script(code)]).then((call) => JSON.stringify(call.error), String);
    assert.match(outcome, limit);
    assert.match(outcome, /jsrunner_1/);
    await eventually(assertServing);
  });

  test(`${name} in production is logged with its limit and block, and routes answer again`, async () => {
    const route = await published([script(code)]);
    const logStart = easel.log.length;
    const outcome = await easel.fetch(route.path).then(
      (reply) => reply.status,
      () => "reset",
    );
    assert.ok([500, "reset"].includes(outcome), `${outcome}`);
    await eventually(() => {
      assert.match(easel.log.slice(logStart), limit);
      assert.match(easel.log.slice(logStart), /jsrunner_1/);
    });
    await eventually(assertServing);
  });
}

const OVERDUE = [
  ["a script that never settles", script("await new Promise(() => {})")],
  ["a busy script", script("for (;;);")],
  ["a loop of blocks", block("forloop", { start: 0, end: 1e15 }, { executor: [returns("input")] })],
];

for (const [name, overdue] of OVERDUE) {
  test(`${name} ends at the route's timeout, past the error chain`, async () => {
    const call = await memory.run([overdue], { timeoutSeconds: 1, onError: [respond("418")] });
    assert.equal(call.status, 504);
    assert.match(call.error.message, /timeoutSeconds/);
  });
}

test("a long loop of blocks lets other requests through", async () => {
  const start = script(`fetch("${mock.url}/looping").then(() => (isDone = true))`);
  const conditions = [{ operator: "js", js: "return !isDone" }];
  const route = await cpu.published([start, block("while", { conditions, maxRounds: 1e12 })]);
  const reply = cpu.easel.fetch(route.path);
  const held = await mock.arrival("/looping");
  await cpu.assertServing();
  held.release();
  assert.equal((await reply).status, 200);
});

test("a flood of timers fails on its limit", async () => {
  const error = await memory.failure([script("for (;;) setTimeout(() => {}, 1)")]);
  assert.match(error.message, /run_operations_max/);
});
