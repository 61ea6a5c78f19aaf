import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";

import { load, property } from "../../test/support.js";

const { diffLines, fieldLines } = await load("diff/lines");

const SIGNS = { added: "+", removed: "-", kept: " " };

const shown = (lines) => lines.map(({ sign, text }) => SIGNS[sign] + text);
const without = (sign, lines) => lines.filter((line) => line.sign !== sign).map(({ text }) => text);

const anyLines = fc.array(fc.constantFrom("a", "b", "c", ""), { minLength: 2 });

property("a diff holds all of both texts, in order", [anyLines, anyLines], (before, after) => {
  const lines = diffLines(before.join("\n"), after.join("\n"));
  assert.deepEqual(without("added", lines), before);
  assert.deepEqual(without("removed", lines), after);
});

test("the lines between two changes are kept", () => {
  assert.deepEqual(shown(diffLines([1, 2, 3], [0, 2, 4])), [
    " [",
    "-  1",
    "+  0",
    "   2",
    "-  3",
    "+  4",
    " ]",
  ]);
});

test("texts that are too different to compare are shown whole", () => {
  const [before, after] = ["a", "b"].map((letter) =>
    Array.from({ length: 5000 }, (_, at) => letter + at),
  );
  const lines = diffLines(before.join("\n"), after.join("\n"));
  assert.deepEqual(without("added", lines), before);
  assert.deepEqual(without("removed", lines), after);
});

test("a value that was not set has no lines, and text differs from the number that it spells", () => {
  assert.deepEqual(shown(diffLines(null, 1)), ["+1"]);
  assert.deepEqual(shown(diffLines("1", 1)), ['-"1"', "+1"]);
});

test("a character that reorders text is shown as an escape", () => {
  assert.deepEqual(shown(fieldLines("added", "a\u202Eb")), ["+a\\u202eb"]);
  assert.deepEqual(shown(diffLines("a\n\u2066", "b\n\u2066")), ["-a", "+b", " \\u2066"]);
});
