// More work than the server can do. It says when to come back, and stays within its memory.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { IS_SANITIZED } from "../support/binary.js";
import { assertMentions } from "../support/canvas-ops.js";
import { block, routeOf } from "../support/chains.js";
import {
  assertBusy,
  collectResponses,
  connectMany,
  getRequest,
  postHead,
} from "../support/crowd.js";
import { fakeClock, HOUR } from "../support/fake-clock.js";
import { eventually, inTime, rawRequest, startEasel } from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";
import { MB, watchProcesses } from "../support/resources.js";
import { gate, Runs, workflowOf } from "../support/runs.js";
import { sqlite } from "../support/stores.js";

const REQUESTS_MAX = 10_000;
const UNFINISHED_RUNS_MAX = 1_000_000;
// ASan's own memory counts too. The load grows with this.
const WORKER_MB = IS_SANITIZED ? 512 : 256;
const LARGE_REPLY = `return new Uint8Array(${16 * MB});`;
const LARGE_REPLIES = (2 * WORKER_MB) / 16;
const LITTLE_MEMORY = { toml: `[limits]\nworker_memory_mb = ${WORKER_MB}\n` };

async function startOwn(t, options) {
  const easel = await startEasel(options);
  t.after(() => easel.kill());
  await liveScript(easel, "return 'up';", { path: "/up" });
  const ask = () => rawRequest(easel.routesUrl, getRequest("/up"));
  const served = () => eventually(async () => (await ask()).status === 200);
  return { easel, ask, served, assertUnharmed: watchProcesses(easel) };
}

async function refusedFor(easel, reason) {
  const page = await (await easel.fetchAdmin("/metrics", { token: easel.adminToken })).text();
  const sample = new RegExp(`^easel_requests_refused_total\\{reason="${reason}"\\} (\\d+)$`, "m");
  const [, count] = sample.exec(page) ?? assert.fail(page);
  return Number(count);
}

/** A worker's counts reach /metrics a little later. */
function untilRefused(easel, reason, count) {
  return eventually(async () => assert.equal(await refusedFor(easel, reason), count));
}

test("beyond 10,000 requests in progress, the next is told to come back", async (t) => {
  const { env, jump } = fakeClock({ isMonotonicToo: true, isLazy: true });
  // So that the jump does not pass for a worker that has stopped.
  const toml = "[limits]\nscript_cpu_ms = 3600000\n";
  const { easel, ask, served, assertUnharmed } = await startOwn(t, { env, toml });
  await liveScript(easel, "await new Promise(() => {});", {
    path: "/held",
    timeoutSeconds: HOUR / 2,
  });

  // In waves, so that none is refused for its wait in the queue.
  for (let held = 0; held < REQUESTS_MAX; held += 200) {
    assert.equal((await ask()).status, 200);
    for (const caller of await connectMany(t, easel.routesUrl, 200))
      caller.write(getRequest("/held"));
  }
  await eventually(async () => assertBusy(await ask(), "requests_max"));
  await easel.call("whoami");
  assertUnharmed(400);

  jump(HOUR / 2);
  await served();
});

for (const [port, urlOf, path] of [
  ["routes", (easel) => easel.routesUrl, "/echo"],
  ["admin", (easel) => easel.adminUrl, "/api/tools/whoami"],
]) {
  test(`uploads to the ${port} port of twice the memory limit are turned away`, async (t) => {
    const { easel, served, assertUnharmed } = await startOwn(t, LITTLE_MEMORY);
    await liveScript(easel, "return 1;", { method: "POST", path: "/echo" });
    const allButOneByte = Buffer.alloc(8 * MB - 1, " ");

    const callers = await connectMany(t, urlOf(easel), (2 * WORKER_MB) / 8);
    const responses = collectResponses(callers);
    for (const caller of callers) {
      caller.write(postHead(path, 8 * MB));
      caller.write(allButOneByte);
    }
    await eventually(() => responses.length > callers.length / 2);
    assertBusy(
      responses.find(({ status }) => status),
      "worker_memory_mb",
    );

    // The uploads that were let in have stalled, and nobody hangs up.
    await eventually(async () => (await easel.fetch("/echo", { json: " ".repeat(7 * MB) })).ok);
    await eventually(() => easel.call("whoami"));
    // At least these, since the tries above may have been turned away too.
    const turnedAway = responses.filter(({ text }) => text?.includes("worker_memory_mb"));
    await eventually(async () => (await refusedFor(easel, "memory")) >= turnedAway.length);
    await served();
    assertUnharmed(WORKER_MB);
  });
}

/** Asks for /large, and gives the start of the reply. It reads no more of it. */
async function askWithoutReading(t, easel) {
  const socket = connect(new URL(easel.routesUrl).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  socket.write(getRequest("/large"));
  await inTime("the start of a reply", once(socket, "readable"));
  const bytes = socket.read() ?? assert.fail(`A caller got no reply. The log:\n${easel.log}`);
  return bytes.toString("latin1", 0, 500);
}

const isBusy = (head) => /^HTTP\/1.1 503 .*\r\nRetry-After: \d/is.test(head);

test("while large replies lie unread, later callers are turned away", async (t) => {
  const { easel, served, assertUnharmed } = await startOwn(t, LITTLE_MEMORY);
  await liveScript(easel, LARGE_REPLY, { path: "/large" });

  const heads = [];
  while (heads.length < LARGE_REPLIES) heads.push(await askWithoutReading(t, easel));
  assert.ok(heads.some(isBusy));
  await untilRefused(easel, "memory", heads.filter(isBusy).length);
  await served();
  assertUnharmed(WORKER_MB);
});

test("large replies to requests that were let in together do not fill the memory", async (t) => {
  const { easel, served, assertUnharmed } = await startOwn(t, LITTLE_MEMORY);
  const hold = await startHold();
  await liveScript(easel, `${hold.pause} ${LARGE_REPLY}`, { path: "/large" });

  const asking = [];
  while (asking.length < LARGE_REPLIES) {
    asking.push(askWithoutReading(t, easel));
    await hold.reached(asking.length);
  }
  // One at a time, so that the scripts' own memory plays no part.
  for (const [index, response] of hold.held.entries()) {
    response.end();
    await asking[index];
  }
  assert.ok((await Promise.all(asking)).some(isBusy));
  await served();
  assertUnharmed(WORKER_MB);
});

test("beyond 1,000,000 unfinished runs, a start is told to come back until one has ended", async (t) => {
  const { easel } = await startOwn(t, { alone: true });
  const runs = new Runs(easel);
  const workflow = await workflowOf(easel, [gate()]);
  const route = await routeOf(easel, [block("trigger_workflow", { workflowId: workflow.id })]);
  const first = await runs.startUntil(workflow, "waiting");
  await easel.stop();
  const store = join(easel.data, "easel.db");
  const columns = await sqlite(
    store,
    "SELECT group_concat(name) FROM pragma_table_info('runs') WHERE name NOT IN ('id', 'serial')",
  );
  await sqlite(
    store,
    `PRAGMA synchronous = OFF;
     INSERT INTO runs (id, serial, ${columns}) SELECT 'copy' || value, serial + value, ${columns}
     FROM (SELECT * FROM runs LIMIT 1), generate_series(1, ${UNFINISHED_RUNS_MAX - 1})`,
  );
  await easel.restart();

  await assert.rejects(runs.start(workflow), (error) => {
    assertMentions(error.message, "503", "unfinished_runs_max");
    return true;
  });
  const reply = await easel.fetchDev(route.path, { method: route.method });
  assert.deepEqual([reply.status, reply.headers.get("retry-after")], [503, "1"]);

  await easel.call("cancel_run", { runId: first.id });
  await runs.startUntil(workflow, "waiting");
});

test("short scripts in a row, together past the CPU limit, do not pass for a worker that hangs", async (t) => {
  const { easel, assertUnharmed } = await startOwn(t, { toml: "[limits]\nscript_cpu_ms = 1000" });
  const brief = "const end = Date.now() + 40; while (Date.now() < end); return 1;";
  await liveScript(easel, brief, { path: "/brief" });

  const callers = await connectMany(t, easel.routesUrl, 200);
  const responses = collectResponses(callers);
  for (const caller of callers) caller.write(getRequest("/brief"));
  await eventually(() => responses.length === callers.length);
  assert.doesNotMatch(easel.log, /heartbeat/);
  assertUnharmed();
});

test("a minute's work that arrives at once is partly done, and the rest refused", async (t) => {
  const { easel, served, assertUnharmed } = await startOwn(t);
  const busy = "const end = Date.now() + 100; while (Date.now() < end); return 1;";
  await liveScript(easel, busy, { path: "/busy" });

  const callers = await connectMany(t, easel.routesUrl, 600);
  const responses = collectResponses(callers);
  for (const caller of callers) caller.write(getRequest("/busy"));
  await easel.call("whoami");
  await eventually(() => responses.length === callers.length);

  const refusals = responses.filter(({ status }) => status !== 200);
  for (const refusal of refusals) assertBusy(refusal, "request_queue_wait_max");
  assert.ok(refusals.length > 0 && refusals.length < callers.length);
  await untilRefused(easel, "queue", refusals.length);
  assert.equal(await refusedFor(easel, "memory"), 0);
  await served();
  assertUnharmed();
});
