// Two servers differ only in production's secrets and in its callers' data. Below the admin role,
// no reply of any tool may tell them apart.

import assert from "node:assert/strict";
import { test } from "node:test";

import { runProgram } from "../support/index.js";

const WALK = new URL("../support/programs/walk-tools.js", import.meta.url).pathname;

// What differs between any two servers: ids, times, ports and folders.
const CHANCE = [
  /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g,
  /\d{4}-\d\d-\d\dT[\d:.]+Z/g,
  /\b\d+ms\b/g,
  /127\.0\.0\.1:\d+|port\\":\d+/g,
  /snapshot [0-9a-f]{12}/g,
  /\/tmp\/[\w./-]+/g,
];
const MEASURES = /^(duration_?ms|p\d+Ms|requestsPerStep|points)$/i;

function withoutChance(value) {
  const text = JSON.stringify(value, (name, part) => (MEASURES.test(name) ? undefined : part));
  return JSON.parse(CHANCE.reduce((rest, pattern) => rest.replace(pattern, "…"), text));
}

async function repliesOf(env) {
  const options = { env: { ...process.env, ...env }, timeoutMs: 120_000 };
  const { code, stdout, stderr } = await runProgram(process.execPath, [WALK], options);
  assert.equal(code, 0, stderr);
  return withoutChance(JSON.parse(stdout));
}

test("a creator and a viewer get the same replies from both", async () => {
  const [usual, other] = await Promise.all([repliesOf({}), repliesOf({ OTHER_PRODUCTION: "1" })]);
  assert.ok(usual.filter(({ status }) => status === 200).length > 200);
  assert.equal(other.length, usual.length);
  for (const [index, reply] of usual.entries()) assert.deepEqual(other[index], reply);
});
