// A flow clips long texts, but never one that a person approved, and never without saying so.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  code,
  first,
  gate,
  gives,
  line,
  node,
  readText,
  startFlowServer,
  stepOf,
  textOf,
} from "../support/flows.js";

const { flows, home } = await startFlowServer();

const LETTER = textOf(5897);
const path = join(home, "letter.txt");
const writes = (content) => node("writefile", { path, content });

for (const [situation, steps] of Object.entries({
  "straight from its gate": [writes("{{n1}}")],
  "after it has passed through a script": [code("return input;"), writes("{{n2}}")],
})) {
  test(`an edited text is written whole ${situation}`, async () => {
    const started = await flows.start(line(gate("A draft", { editable: true }), ...steps));
    await flows.decide(await flows.question(started), "approve", { text: LETTER });
    const run = await flows.ended(started);
    assert.equal(readText(path), LETTER);
    assert.equal(run.steps.at(-1).warnings, undefined);
  });
}

test("any other cut shows on the step that made it", async () => {
  const run = await flows.run(line(gives(LETTER), writes("{{n1}}")));
  assert.equal(readText(path), first(4000, LETTER));
  assertMentions(stepOf(run, "n2").warnings.join("\n"), "{{n1}}", "5897", "4000", "clip");
});
