// When a keyed loop resumes with another list, no item is hidden by the key of another.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions, update } from "../support/canvas-ops.js";
import { block, returns } from "../support/chains.js";
import { editCanvas, script, startEasel, startMock } from "../support/index.js";
import { sendJson } from "../support/mock-server.js";
import { ascending, forEach, repeatable, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);

const REJECTED = 3;
const listing = (list) => returns(JSON.stringify(list));

/** A payment API, which answers a key that it knows as it did before, and charges nothing then. */
async function startPayments({ remembersRejections }) {
  const charged = [];
  const statusByKey = new Map();
  const { url } = await startMock(({ headers, text }, response) => {
    const key = headers["idempotency-key"];
    const isKnown = remembersRejections ? statusByKey.has(key) : statusByKey.get(key) === 200;
    if (!isKnown) {
      const { id } = JSON.parse(text);
      statusByKey.set(key, id === REJECTED ? 422 : 200);
      if (id !== REJECTED) charged.push(id);
    }
    sendJson(response, {}, statusByKey.get(key));
  });
  return { url, charged };
}

const CHARGES = {
  "a block": (url) =>
    block("httprequest", {
      method: "POST",
      url,
      body: { id: "js: return input" },
      idempotencyHeader: "Idempotency-Key",
    }),
  "a script": (url) =>
    repeatable(
      script(`const headers = { "Idempotency-Key": getIdempotencyKey() + input };
        await httpClient.post("${url}", { id: input }, headers);`),
    ),
};

const OTHERS = [1, 2, 4, 5, 6, 7, 8];

/** Charges a list until an item is rejected, and resumes without that item. */
async function resumeWithoutRejected(chargeOf, concurrency, server) {
  const { url, charged } = await startPayments(server);
  const all = listing(ascending([REJECTED, ...OTHERS]));
  const workflow = await workflowOf(easel, [all, forEach([chargeOf(url)], { concurrency })]);
  const failed = await runs.failure(await runs.start(workflow), "422");
  const before = ascending(charged);
  await editCanvas(easel, workflow, [update("jsrunner_1", listing(OTHERS).data)]);
  const run = await runs.ended(await runs.retry(failed, "resume"));
  return { run, before, after: ascending(charged) };
}

for (const remembersRejections of [true, false]) {
  const server = { remembersRejections };
  const where = `where rejections are ${remembersRejections ? "remembered" : "forgotten"}`;

  for (const [sender, concurrency] of [
    ["a block", 1],
    ["a block", 4],
    ["a script", 1],
  ]) {
    test(`${sender} charges each other item once, ${concurrency} at a time, ${where}`, async () => {
      const { run, after } = await resumeWithoutRejected(CHARGES[sender], concurrency, server);
      assert.deepEqual([run.status, after], ["succeeded", OTHERS], run.error);
    });
  }

  // A script's key is part of its request, so an item that was sent in another round looks new.
  test(`a script charges each other item once or is refused, 4 at a time, ${where}`, async () => {
    const { run, before, after } = await resumeWithoutRejected(CHARGES["a script"], 4, server);
    if (run.status === "succeeded") return assert.deepEqual(after, OTHERS);
    assertMentions(run.error, "jsrunner_2", "rerun");
    assert.deepEqual(after, before);
  });
}
