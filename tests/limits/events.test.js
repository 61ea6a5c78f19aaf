// The bounds of GET /api/events: how many may listen, and how far one may fall behind.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { returns } from "../support/chains.js";
import { connectMany } from "../support/crowd.js";
import { eventually, inTime, requestHead, script, startEasel } from "../support/index.js";
import { listenToEvents } from "../support/live-events.js";
import { rewrite } from "../support/releases.js";
import { loop, Runs, workflowOf } from "../support/runs.js";

const EVENT_LISTENERS_MAX = 256;
// Their events fill the sockets' buffers and the write in progress, and then the queue.
const ROUNDS = 5000;
const RUNS = 12;

async function startOwn(t) {
  const easel = await startEasel();
  t.after(() => easel.stop());
  return easel;
}

/** Opens a stream, and reads nothing after its head. */
async function openStream(t, easel) {
  const headers = { authorization: `Bearer ${easel.adminToken}` };
  const request = get(`${easel.adminUrl}/api/events`, { headers });
  t.after(() => request.destroy());
  const [stream] = await inTime("the stream's head", once(request, "response"));
  assert.equal(stream.statusCode, 200);
  return stream;
}

test("a listener past event_listeners_max is refused until another hangs up", async (t) => {
  const easel = await startOwn(t);
  const workflow = await workflowOf(easel, [script("")]);
  const first = await listenToEvents(t, easel);
  const others = await connectMany(t, easel.adminUrl, EVENT_LISTENERS_MAX - 1);
  const authorization = `Authorization: Bearer ${easel.adminToken}`;
  for (const other of others) {
    other.write(requestHead("GET /api/events HTTP/1.1", "Host: localhost", authorization));
  }
  for (const other of others) assert.equal((await other.readResponse({ head: true })).status, 200);

  const refused = await easel.fetchAdmin("/api/events", { token: easel.adminToken });
  assert.equal(refused.status, 503);
  assertMentions(await refused.text(), "256 callers", "event_listeners_max");

  others[0].destroy();
  // The server may notice a hang-up only when it has something to send.
  let edits = 0;
  const edit = () => rewrite(easel, workflow, `return ${++edits};`);
  const late = await eventually(async () => {
    await edit();
    return listenToEvents(t, easel);
  });
  const { revision } = await edit();
  for (const stream of [first, late]) await stream.seen({ type: "canvas", revision });
});

test("a listener that falls event_queue_bytes_max behind is cut off, and no other", async (t) => {
  const easel = await startOwn(t);
  const runs = new Runs(easel);
  const workflow = await workflowOf(easel, [loop(ROUNDS, [returns("1")])]);
  const stalled = await openStream(t, easel);
  const reading = await openStream(t, easel);
  let heard = "";
  reading.on("data", (chunk) => (heard += chunk));

  let last;
  for (let count = 0; count < RUNS; count += 1) {
    heard = "";
    last = await runs.startUntil(workflow, "succeeded", { waitSeconds: 25 });
    await eventually(() => heard.includes(last.id));
  }

  const told = await inTime("the stalled stream to end", text(stalled));
  assert.ok(told.includes('"type":"step"'), "The first events are missing");
  assert.ok(!told.includes(last.id), "The stream went on to the last run");
});
