// A run whose journal passes journal_mb fails alone, and can be resumed once that is raised.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";

import { respond, returns } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { script, startEasel, startMock } from "../support/index.js";
import { loop, range, Runs, workflowOf } from "../support/runs.js";

const PAGES = 30;
const PAGE_BYTES = 200_000;

const withLimit = (megabytes) => ({ toml: `[limits]\njournal_mb = ${megabytes}\n` });

test("the run names the limit, and its resume repeats neither a read nor a write", async (t) => {
  const easel = await startEasel(withLimit(2));
  t.after(() => easel.stop());
  const runs = new Runs(easel);
  const endpoint = await startEndpoints();
  const [effect, held, never] = [endpoint(), endpoint({ hold: EVERY }), endpoint()];
  // Random, so that no compression can make it small.
  const pages = await startMock((_, response) => response.end(randomBytes(PAGE_BYTES)));

  const bystander = await runs.start(await workflowOf(easel, [held.post("1")]));
  await held.reached();
  const read = script(`const reply = await fetch("${pages.url}/" + input);
    total += (await reply.arrayBuffer()).byteLength;
    return input;`);
  const chain = [script("total = 0;"), loop(PAGES, [read, effect.write()]), returns("total")];
  const workflow = await workflowOf(easel, chain, { onError: [never.write(), respond()] });
  const failed = await runs.failure(await runs.trigger(workflow), "journal_mb");
  assert.deepEqual([failed.attempt, failed.inDoubt, never.count], [1, undefined, 0]);
  assert.ok(effect.count > 0 && effect.count < PAGES, `${effect.count}`);
  held.release();
  await runs.until(bystander, "succeeded");

  await easel.restart(withLimit(50));
  assert.equal(await runs.output(await runs.retry(failed, "resume")), PAGES * PAGE_BYTES);
  assert.deepEqual(effect.values, range(PAGES));
  // The read that the limit cut short may be asked again.
  assert.ok(pages.requests.length <= PAGES + 1, `${pages.requests.length}`);
});
