// Makes the calls that the manual shows. A code block marked `json <tool>` is a call, and one marked
// `json result` is part of what the call before it gives.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { startEasel } from "../support/index.js";

const easel = await startEasel();

/** What `actual` has in the places that `shown` names. A list counts whole. */
function partOf(actual, shown) {
  if (Array.isArray(actual)) return actual.map((each, index) => partOf(each, shown[index]));
  if (!(actual instanceof Object && shown instanceof Object)) return actual;
  return Object.fromEntries(
    Object.keys(shown).map((name) => [name, partOf(actual[name], shown[name])]),
  );
}

async function follow(examples) {
  let routeId;
  let result;
  for (const [, tool, text] of examples) {
    const value = JSON.parse(text.replaceAll("$route", routeId));
    if (tool === "result") {
      assert.deepEqual(partOf(result, value), value);
      continue;
    }
    result = await easel.call(tool, value, easel.agentToken);
    assert.deepEqual(result.issues ?? [], []);
    if (tool === "save_route") routeId = result.id;
  }
}

const followed = [];
for (const page of ["agents", "recipes"]) {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  for (const section of text.split(/^## /m)) {
    const [heading] = section.split("\n");
    const examples = [...section.matchAll(/^```json (\w+)\n([^]*?)^```/gm)];
    if (examples.length === 0) continue;
    followed.push(heading);
    test(`the calls of "${heading}" give what the manual shows`, () => follow(examples));
  }
}

test("each recipe has calls to follow", () => {
  for (const heading of ["Check then update", "Validate a request", "Debug and fix"]) {
    assert.ok(followed.includes(heading), heading);
  }
});
