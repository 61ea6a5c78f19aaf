// preview_schedule tells when a schedule would start runs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { startEasel } from "../support/index.js";

const DAY_MS = 24 * 60 * 60 * 1000;

const easel = await startEasel();

const ZONES = [
  [undefined, "09:30"],
  ["Asia/Tokyo", "00:30"],
];

for (const [timezone, timeInUtc] of ZONES) {
  test(`a daily schedule gives its next three times in ${timezone ?? "UTC by default"}`, async () => {
    const before = Date.now();
    const { upcoming } = await easel.call("preview_schedule", { schedule: "30 9 * * *", timezone });
    const [first, ...later] = upcoming.map(Date.parse);
    assert.ok(first > before && first <= Date.now() + DAY_MS, upcoming[0]);
    assertMentions(new Date(first).toISOString(), `T${timeInUtc}:00.000Z`);
    assert.deepEqual(later, [first + DAY_MS, first + 2 * DAY_MS]);
  });
}

test("a bad schedule or time zone is refused, and the cause is named", async () => {
  const refusalOf = async (args) => (await easel.refused("preview_schedule", args)).error;
  assertMentions(await refusalOf({ schedule: "61 9 * * *" }), "61");
  assertMentions(await refusalOf({ schedule: "@daily", timezone: "Mars/Base" }), "Mars/Base");
});
