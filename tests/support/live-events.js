import assert from "node:assert/strict";

import { eventually, inTime } from "./waiting.js";

async function collect(body, events) {
  let unread = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const lines = (unread + text).split("\n");
    unread = lines.pop();
    const data = lines.filter((line) => line.startsWith("data:"));
    events.push(...data.map((line) => JSON.parse(line.slice("data:".length))));
  }
}

/** Opens a stream for the length of a test. `seen(fields)` waits for an event that has them. */
export async function listenToEvents(t, easel, token = easel.adminToken) {
  const hangUp = new AbortController();
  t.after(() => hangUp.abort());
  const opening = easel.fetchAdmin("/api/events", { token, signal: hangUp.signal });
  const reply = await inTime("the stream's head", opening);
  assert.equal(reply.status, 200);
  assert.match(reply.headers.get("content-type"), /^text\/event-stream/);

  const events = [];
  // A reset ends the stream too, but data that is no JSON must fail the test.
  const closed = collect(reply.body, events).catch((error) => {
    if (error instanceof SyntaxError) throw error;
  });
  const matching = (fields) =>
    events.filter((event) => Object.entries(fields).every(([name, is]) => event[name] === is));
  const seen = (fields) =>
    eventually(() => matching(fields)[0] ?? assert.fail(JSON.stringify({ fields, events })));
  return { events, matching, seen, closed, hangUp: () => hangUp.abort() };
}
