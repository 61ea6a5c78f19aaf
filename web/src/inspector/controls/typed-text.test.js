import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";

import { load, property } from "../../../test/support.js";

const { textOfValue, valueOfText } = await load("inspector/controls/typed-text");

const SHAPES = {
  any: { kind: "any", takesNull: true },
  text: { kind: "text" },
  number: { kind: "number" },
};

const anyValue = fc.oneof(
  fc.string({ minLength: 1 }),
  fc.json({ maxDepth: 1 }),
  fc.integer(),
  fc.boolean(),
  fc.bigInt({ min: 2n ** 53n, max: 2n ** 70n }),
  fc.array(fc.integer()),
);

property("the text that a field shows stands for the field's value", [anyValue], (value) => {
  assert.deepEqual(valueOfText(textOfValue(value, SHAPES.any), SHAPES.any), value);
});

for (const [shape, text, value] of [
  ["any", "", undefined],
  ["any", "5", 5],
  ["any", "1.10", "1.10"],
  ["any", "007", "007"],
  ["any", "null", null],
  ["any", "[1, 2]", [1, 2]],
  ["text", "5", "5"],
  ["number", "1.", 1],
  ["number", " +.5", 0.5],
  ["number", "1e999", "1e999"],
  ["number", "five", "five"],
]) {
  test(`"${text}" in a field of kind ${shape} is ${JSON.stringify(value)}`, () => {
    assert.deepEqual(valueOfText({ text, staysText: false }, SHAPES[shape]), value);
  });
}
