import assert from "node:assert/strict";
import { test } from "node:test";

import { readCanvas, update } from "../support/canvas-ops.js";
import { issuesOf } from "../support/checker.js";
import {
  createRoute,
  createScriptRoute,
  editCanvas,
  script,
  startEasel,
} from "../support/index.js";
import { connectAgent, ERAS } from "../support/mcp-clients.js";
import { assertInvalid } from "../support/refusals.js";

const easel = await startEasel();

const placeOf = ({ block, field, line }) => [block, field, line];

/** Each gives a function that makes a call as the agent, and returns its refusal's members. */
const INTERFACES = {
  HTTP: () => async (tool, args) => {
    const { error, ...members } = await easel.refused(tool, args, easel.agentToken);
    assert.ok(error.endsWith(members.message), error);
    return members;
  },
};
for (const era of Object.keys(ERAS)) {
  INTERFACES[`MCP ${era}`] = async (t) => (await connectAgent(t, easel, era, "HTTP")).refused;
}

for (const [name, connect] of Object.entries(INTERFACES)) {
  test(`over ${name}, a refusal that has no place is a code and a message`, async (t) => {
    const refused = await connect(t);
    assert.deepEqual(await refused("decide_approval", { approvalId: "any", decision: "approve" }), {
      code: "forbidden",
      message: "You need the Admin role in this project.",
    });
  });

  test(`over ${name}, a refusal lists each problem, and has the field of the first`, async (t) => {
    const refused = await connect(t);
    const args = { name: "a", method: "GET", path: "/refused", timeoutSeconds: 0 };
    assert.deepEqual(await refused("save_route", args), {
      code: "invalid",
      message: "name: must have 2 to 255 characters; timeoutSeconds: must be 1 to 86400",
      field: "name",
      problems: [
        { field: "name", reason: "must have 2 to 255 characters" },
        { field: "timeoutSeconds", reason: "must be 1 to 86400" },
      ],
    });
  });

  test(`over ${name}, a refused edit gives each problem's block, field and line`, async (t) => {
    const refused = await connect(t);
    const route = await createRoute(easel, { blocks: [script("return 1;"), script("return 2;")] });
    const { revision } = await readCanvas(easel, route);
    const ops = [
      update("jsrunner_1", { value: "const a = 1;\nconst b = 2;\nreturn a +* b;" }),
      update("jsrunner_2", { vaule: "return 3;" }),
    ];
    const refusal = await refused("edit_canvas", { target: route.target, revision, ops });
    const [{ block, field }] = refusal.problems;
    assertInvalid(refusal, { block, field });
    assert.deepEqual(refusal.problems.map(placeOf).sort(), [
      ["jsrunner_1", "value", 3],
      ["jsrunner_2", "vaule", undefined],
    ]);
    for (const { reason } of refusal.problems) assert.doesNotMatch(reason, /jsrunner_/);
  });
}

test("an error that is stored unchecked has its place, in members and in words", async () => {
  const route = await createScriptRoute(easel, "return 1;");
  const ops = [update("jsrunner_1", { value: "const a = 1;\nreturn a +* 2;" })];
  await editCanvas(easel, route, ops, { validate: false });
  const issues = await issuesOf(easel, route);
  assert.deepEqual(issues.map(placeOf), [["jsrunner_1", "value", 2]]);
  assert.match(issues[0].message, /jsrunner_1\.value.*line 2/);
});

test("a warning has its place, in members and in words", async () => {
  const route = await createScriptRoute(easel, "const total = 1;\nreturn totl;");
  const issues = await issuesOf(easel, route);
  assert.deepEqual(issues.map(placeOf), [["jsrunner_1", "value", 2]]);
  assert.match(issues[0].message, /jsrunner_1\.value line 2/);
});

test("the text of a refusal starts with the preamble of its code", async (t) => {
  const agent = await connectAgent(t, easel, "2025-11-25", "HTTP");
  const { target, path } = await createRoute(easel);
  for (const [tool, args, code, preamble] of [
    ["get_route", {}, "invalid", "Invalid input: "],
    ["get_route", { routeId: "nope" }, "not_found", "Not found: "],
    [
      "save_route",
      { name: "Again", method: "GET", path },
      "already_exists",
      "Easel API error 409: ",
    ],
    ["edit_canvas", { target, revision: 9, ops: [] }, "stale_revision", "Easel API error 409: "],
    ["list_tokens", {}, "forbidden", ""],
  ]) {
    const refusal = await easel.refused(tool, args, easel.agentToken);
    assert.deepEqual([refusal.code, refusal.error], [code, preamble + refusal.message]);
    assert.equal(await agent.refusal(tool, args), refusal.error);
  }
});
