// How a schedule is read, seen through the next time that get_trigger shows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { publish, script, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import { addTrigger, workflowOf } from "../support/runs.js";

const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;

// A zone of its own, which no schedule may follow.
const easel = await startEasel({ env: { TZ: "America/Los_Angeles" } });
const workflow = await workflowOf(easel, [script("")]);

const add = (schedule, fields) =>
  addTrigger(easel, workflow, { type: "schedule", schedule, ...fields });
const nextOf = async (trigger) => (await easel.call("get_trigger", trigger)).nextAt;

/** As in "Monday, 01/31, 06:15:00". */
function onTheClock(time, timeZone) {
  const date = { weekday: "long", month: "2-digit", day: "2-digit" };
  const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
  return new Date(time).toLocaleString("en-US", { timeZone, ...date, ...clock });
}

// The schedule, its zone, what the clock there must show, and the most days that may be away.
const CRONS = [
  ["15 6 * * *", undefined, /06:15:00$/, 1],
  ["30 15 6 * * *", undefined, /06:15:30$/, 1],
  ["  15   6 * * * ", undefined, /06:15:00$/, 1],
  ["0 9 * * *", "Asia/Kathmandu", /09:00:00$/, 1],
  ["0 12 * * *", "Europe/Paris", /12:00:00$/, 1.1],
  ["0 15 6 * * 1-5", "Asia/Tokyo", /^(?!Saturday|Sunday).*06:15:00$/, 3],
  ["0 0 * * 0", undefined, /^Sunday.*00:00:00$/, 7],
  ["*/20 8,18 * * *", undefined, /(08|18):(00|20|40):00$/, 1],
  ["0 0 13 * 5", undefined, /^Friday|\/13,/, 7],
  ["0 0 31 * *", undefined, /\/31,/, 62],
  ["0 0 29 2 *", undefined, /02\/29,/, 8 * 366],
  ["@hourly", undefined, /:00:\d\d$/, 1 / 24],
  ["@daily", "Asia/Tokyo", /00:00:\d\d$/, 1],
  ["@midnight", undefined, /00:00:\d\d$/, 1],
  ["@weekly", undefined, /^Sunday.*00:00:\d\d$/, 7],
  ["@monthly", undefined, /\/01, 00:00:\d\d$/, 31],
  ["@yearly", undefined, /01\/01, 00:00:\d\d$/, 366],
  ["@annually", undefined, /01\/01, 00:00:\d\d$/, 366],
];

for (const [schedule, timezone, shown, daysMax] of CRONS) {
  test(`"${schedule}" in ${timezone ?? "UTC"} is next due at ${shown}`, async () => {
    const before = Date.now();
    const next = Date.parse((await nextOf(await add(schedule, { timezone }))).development);
    assert.match(onTheClock(next, timezone ?? "UTC"), shown);
    assert.ok(next >= before && next <= Date.now() + daysMax * DAY_MS, new Date(next).toJSON());
  });
}

test("@every counts from the save, and a restart does not move it", async () => {
  const before = Date.now();
  const trigger = await add("@every 2h15m");
  const nextAt = await nextOf(trigger);
  const countedFrom = Date.parse(nextAt.development) - 2.25 * HOUR_MS;
  assert.ok(countedFrom >= before - 1000 && countedFrom <= Date.now(), nextAt.development);
  await easel.restart();
  assert.deepEqual(await nextOf(trigger), nextAt);
});

test("@at ignores the time zone, and is never due once it has passed", async () => {
  for (const time of ["2099-05-01T08:00:00Z", "2099-05-01T10:00:00+02:00"]) {
    const { development } = await nextOf(await add(`@at ${time}`, { timezone: "Asia/Tokyo" }));
    assert.equal(Date.parse(development), Date.UTC(2099, 4, 1, 8));
  }
  assert.equal((await nextOf(await add("@at 2020-05-01T08:00:00Z"))).development ?? null, null);
});

test("a schedule is due only where it is on, and follows a change", async () => {
  await publish(easel, workflow);
  const trigger = await add("@at 2099-01-01T00:00:00Z");
  const years = async () => {
    const { development, production } = await nextOf(trigger);
    return [development?.slice(0, 4), production?.slice(0, 4)];
  };
  assert.deepEqual(await years(), ["2099", undefined]);
  const change = { schedule: "@at 2098-01-01T00:00:00Z", active: true, devActive: false };
  await easel.call("save_trigger", { ...trigger, ...change });
  assert.deepEqual(await years(), [undefined, "2098"]);
});

const REFUSALS = [
  [{ schedule: "" }],
  [{ schedule: "* * * *" }, /five|5/i],
  [{ schedule: "* * * * * * *" }, /six|6/i],
  [{ schedule: "60 * * * *" }, /minute/],
  [{ schedule: "0 24 * * *" }, /hour/],
  [{ schedule: "0 0 1 13 *" }, /month/],
  [{ schedule: "*/0 * * * *" }],
  [{ schedule: "every day" }],
  [{ schedule: "@fortnightly" }],
  [{ schedule: "@every 500ms" }],
  [{ schedule: "@every soon" }],
  [{ schedule: "@every 99999999999999999999h" }],
  [{ schedule: "@at tomorrow" }],
  [{ schedule: "@at 2099-02-30T08:00:00Z" }],
  [{ schedule: "@at 2099-05-01T08:00:00" }, /zone|offset/],
  [{ timezone: "+02:00" }],
  [{ timezone: "Europe/Nowhere" }, "Europe/Nowhere"],
  [{ timezone: "../zoneinfo/UTC" }],
];

for (const [fields, ...parts] of REFUSALS) {
  test(`${JSON.stringify(fields)} is refused`, async () => {
    const args = { name: "Refused", type: "schedule", schedule: "@daily", ...fields };
    assertInvalid(await easel.refused("save_trigger", args), Object.keys(fields)[0], ...parts);
  });
}

test("a date that never comes is refused or never due, and hangs nothing", async () => {
  const outcome = await add("0 0 30 2 *").then(nextOf, (error) => error);
  if (outcome instanceof Error) assert.match(outcome.message, /answered 400.*schedule/);
  else assert.equal(outcome.development ?? null, null);
});
