import assert from "node:assert/strict";
import { test } from "node:test";

import { load } from "../../test/support.js";

const { problemsAt, textWithBlock, textWithField, textWithSubject } = await load("model/problems");

const SCRIPT = { type: "jsrunner", fields: [{ name: "value", shape: { kind: "code" }, help: "" }] };

const issueAt = (field, reason, line) => ({ severity: "error", block: "a_1", field, reason, line });
const reasonsAt = (...args) => problemsAt(...args).map(({ reason }) => reason);

test("an issue shows at the innermost control that holds its field", () => {
  const issues = [issueAt("rows[1].name", "must be text"), issueAt("rowsMax", "is required")];
  assert.deepEqual(reasonsAt(issues, "rows[1].name"), ["Must be text"]);
  assert.deepEqual(reasonsAt(issues, "rows[1]"), ["name must be text"]);
  assert.deepEqual(reasonsAt(issues, "rows", ["rows[1]"]), []);
  assert.deepEqual(reasonsAt(issues, "rowsMax"), ["Required"]);
});

test("words in a reason place it at no field and no line", () => {
  assert.deepEqual(problemsAt([issueAt(undefined, "value: see line 3")], "value"), []);
  assert.equal(problemsAt([issueAt("value", "see line 3")], "value")[0].line, undefined);
});

test("away from its control, an issue names its field, its line or its block", () => {
  const unknown = issueAt("value", "no block defines x", 3);
  assert.deepEqual(reasonsAt([unknown], "value"), ["Line 3: no block defines x"]);
  assert.equal(textWithField(unknown, SCRIPT), "Code line 3: no block defines x");
  assert.equal(textWithField(unknown), "value line 3: no block defines x");
  assert.equal(textWithField(issueAt("value", "is required"), SCRIPT), "Code is required");
  assert.equal(textWithBlock(unknown, SCRIPT), "a_1: Code line 3: no block defines x");

  const loose = issueAt(undefined, "is not connected");
  assert.equal(textWithField(loose, SCRIPT), "is not connected");
  assert.equal(textWithSubject(loose, SCRIPT), "a_1 is not connected");
  assert.equal(textWithBlock(loose, SCRIPT), "a_1 is not connected");
});
