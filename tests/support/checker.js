// Short forms for canvases that the checker reads, and for what it says of them.

import assert from "node:assert/strict";

import { editCanvas } from "./builders.js";
import { assertMentions } from "./canvas-ops.js";
import { assertReply, block, routeOf } from "./chains.js";
import { assertMembers } from "./refusals.js";

/** A place on a canvas, as issues and refusals give it. */
export const at = (block, field, line) => ({ block, field, ...(line && { line }) });

/** An `if` block whose conditions are these expressions, joined by "and". */
export function when(expressions, branches) {
  const conditions = [expressions]
    .flat()
    .map((each) => ({ operator: "js", js: `return ${each};` }));
  return block("if", { conditions }, branches);
}

/** What the checker says of the canvas as it stands. */
export async function issuesOf(easel, item) {
  return (await editCanvas(easel, item, [])).issues;
}

/**
 * There is one issue: a warning whose message holds each part. `place` is its block's key, or
 * `{block, field, line}`.
 */
export function assertOneWarning(issues, place, ...parts) {
  assert.equal(issues?.length, 1, JSON.stringify(issues));
  const [issue] = issues;
  const members = typeof place === "string" ? { block: place } : place;
  assertMembers(issue, { severity: "warning", ...members });
  assertMentions(issue.message, ...parts);
}

/**
 * A POST route of this chain draws no warning, and works. Each of `replies` is a request's body, the
 * reply's body, and its status unless that is 200.
 */
export async function assertCorrect(easel, chain, replies, fields) {
  const route = await routeOf(easel, chain, { method: "POST", ...fields });
  assert.deepEqual(route.issues, []);
  for (const [sent, expected, status = 200] of replies) {
    const body = sent === undefined ? undefined : JSON.stringify(sent);
    assertReply(await easel.call("call_route", { routeId: route.id, body }), status, expected);
  }
}
