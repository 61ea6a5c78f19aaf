// Triggers on an embedded queue cost next to nothing while no message comes.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { queueOf } from "../support/brokers.js";
import { block, respond, routeOf } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { readProcessFile } from "../support/proc.js";
import { processesOf } from "../support/resources.js";
import { workflowOf } from "../support/runs.js";

const TRIGGERS = 300;
const WATCH_MS = 2000;

const easel = await startEasel({ alone: true });
const effect = (await startEndpoints())();
const workflow = await workflowOf(easel, [effect.write("input")]);
await publish(easel, workflow);
for (let index = 0; index < TRIGGERS; index += 1) {
  const queue = queueOf(easel, "embedded", `stream${index}`);
  await queue.listen(workflow, { active: true, devActive: false });
}

/** The folder of each of the server's threads, below /proc. */
function threads() {
  return processesOf(easel).flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`),
  );
}

/** How often each thread has gone to sleep so far. A busy machine does not add to that. */
function countSleeps() {
  const sleepsOf = (thread) =>
    Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(readProcessFile(thread, "status"))?.[1] ?? 0);
  return new Map(threads().map((thread) => [thread, sleepsOf(thread)]));
}

test("idle triggers do not each wake the server, or each take a thread", async () => {
  // The first looks may still see the work of saving them.
  await eventually(async () => {
    const before = countSleeps();
    await sleep(WATCH_MS);
    let wakings = 0;
    for (const [thread, count] of countSleeps()) wakings += count - (before.get(thread) ?? 0);
    assert.ok(wakings < TRIGGERS, `${wakings} wakings, on ${before.size} threads`);
  });
  assert.ok(threads().length < TRIGGERS / 3, `${threads().length} threads`);
});

test("each still hears of a message that another process sends", async () => {
  const data = { connection: "events", useParam: true };
  const sending = block("queue_send", data, { success: [respond()] });
  const route = await routeOf(easel, [sending], { method: "POST" });
  await publish(easel, route);
  const streams = [0, 1, TRIGGERS - 1].map((index) => `stream${index}`);
  const json = streams.map((stream) => ({ destination: stream, payload: stream }));
  assert.equal((await easel.fetch(route.path, { json })).status, 200);
  await effect.reached(streams.length);
  assert.deepEqual(effect.values.toSorted(), streams);
});
