import assert from "node:assert/strict";
import { test } from "node:test";

import { createScriptRoute, eventually, publish, startEasel } from "../support/index.js";
import { peakMegabytes, privateMegabytes } from "../support/resources.js";
import { WAIT_MS_MAX } from "../support/waiting.js";

const COLLECTION_INTERVAL_MS = 30_000;
const HELD_MB = 200;
const HOLD = `const held = [];
for (let count = 0; count < ${HELD_MB}; count += 1) held.push(new Uint8Array(1 << 20).fill(1));
return held.length;`;

test("an idle worker gives back the memory that a script held", async (t) => {
  const easel = await startEasel({ workers: 1 });
  t.after(() => easel.stop());
  const route = await createScriptRoute(easel, HOLD);
  await publish(easel, route);

  assert.equal(await (await easel.fetch(route.path)).json(), HELD_MB);
  const [worker] = easel.workerPids().sort((a, b) => peakMegabytes(b) - peakMegabytes(a));
  assert.ok(peakMegabytes(worker) > HELD_MB);

  await eventually(
    () => assert.ok(privateMegabytes(worker) < peakMegabytes(worker) - 0.75 * HELD_MB),
    { timeoutMs: COLLECTION_INTERVAL_MS + WAIT_MS_MAX },
  );
});
