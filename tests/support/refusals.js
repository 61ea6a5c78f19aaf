// Checks of a refusal by its code and its place, which stay the same when its wording changes.

import assert from "node:assert/strict";

import { assertMentions } from "./canvas-ops.js";

/** `actual` has each member of `expected`, which is a value or a pattern. */
export function assertMembers(actual, expected) {
  for (const [name, value] of Object.entries(expected)) {
    const isRight = value instanceof RegExp ? value.test(actual[name]) : value === actual[name];
    assert.ok(isRight, `Expected the ${name} ${value} in: ${JSON.stringify(actual)}`);
  }
}

/**
 * `expected` is a code, or `{code, block, field, line}` with those that matter. The message must
 * hold each of `parts`, which are for wording that matters or that alone tells two refusals apart.
 */
export function assertRefusal(refusal, expected, ...parts) {
  const members = typeof expected === "string" ? { code: expected } : expected;
  assertMembers({ line: refusal.problems?.[0].line, ...refusal }, members);
  assertMentions(refusal.message, ...parts);
}

/** The input is refused as invalid at `place`, which is a field or `{block, field, line}`. */
export function assertInvalid(refusal, place, ...parts) {
  const isField = typeof place === "string" || place instanceof RegExp;
  assertRefusal(refusal, { code: "invalid", ...(isField ? { field: place } : place) }, ...parts);
}
