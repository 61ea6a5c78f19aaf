// What must hold of the release 4556600's data, in a single server and in a cluster.
// A `fixture` is `released` or `releasedCluster`.

import assert from "node:assert/strict";

import { Runs } from "./runs.js";
import { eventually } from "./waiting.js";

// Their definitions are upgraded, or their credentials masked. Other tests here look at those.
const CHANGED = /\|\| undefined|"\/(re)?join\/|fixture-password-7/;
// These depend on the time of the call, or on today's checks.
const NOT_STORED = new Set(["nextAt", "upcoming", "issues"]);

/** The ids of the approvals whose canvas or schema the upgrade changes. */
export const lapsingApprovals = ({ approvals }) => [
  approvals.team,
  approvals.rejoin,
  approvals.report,
];

/** Today's reply may have more members, but must have all that the release gave. */
function assertHolds(actual, expected, place) {
  if (typeof expected !== "object" || expected === null)
    return assert.equal(actual, expected, `${place}: ${actual} in place of ${expected}`);
  if (Array.isArray(expected)) assert.equal(actual?.length, expected.length, place);
  for (const [name, part] of Object.entries(expected)) {
    if (!NOT_STORED.has(name)) assertHolds(actual?.[name], part, `${place}.${name}`);
  }
}

export async function assertSameReplies(easel, fixture) {
  const lapsing = lapsingApprovals(fixture);
  let compared = 0;
  for (const { tool, args, reply } of fixture.replies) {
    const actual = await easel.call(tool, args);
    if (CHANGED.test(JSON.stringify(reply)) || lapsing.includes(reply.approvalId)) continue;
    assertHolds(actual, reply, `${tool} ${JSON.stringify(args)}`);
    compared += 1;
  }
  assert.ok(compared > 300, `Only ${compared} were compared`);
}

/** What `make/outdated.js` drew. `send(path, options)` calls a route. */
export async function assertUpgradedRoutes(send) {
  const get = async (path) => (await send(path)).json();
  assert.deepEqual(await get("/search"), ["a", "b", "c"]);
  assert.deepEqual(await get("/search?team=red&from=25"), ["b"]);
  assert.equal(await get("/count?to=30"), 2);
  for (const path of ["/own-rows", "/user"]) assert.equal((await send(path)).status, 500, path);
  assert.equal((await send("/user", { method: "DELETE" })).status, 500);

  const join = async (json, path = "/join/chess") => (await send(path, { json })).status;
  const name = "Zoë";
  assert.equal(
    await join({ name, tags: ["abc"], age: 18, agrees: true, city: "", code: "abcd" }),
    200,
  );
  for (const json of [
    { name: "Z" },
    { name: "Zoë Z." },
    { name, tags: [] },
    { name, tags: ["abcd"] },
    { name, age: 17 },
  ])
    assert.equal(await join(json), 400, JSON.stringify(json));
  for (const path of ["/join/c", "/join/chess?ref=long"])
    assert.equal(await join({ name }, path), 400);
}

/** Answers the gates of the run that waits inside a loop. `supplier` is the mock that it calls. */
export async function assertLoopGoesOn(easel, supplier, fixture) {
  const runs = new Runs(easel);
  const run = { id: fixture.runs.inLoop };
  const [quoted, tea, , milk] = fixture.exchanges;
  const quote = {
    time: Number(quoted.sent.time),
    random: Number(quoted.sent.random),
    ...quoted.answer,
  };
  const lineOf = ({ sent, answer }) => ({ ...sent, ...answer });

  await runs.answer(run);
  await eventually(async () => (await runs.question(run)).message === "Order sugar?");
  await runs.answer(run);
  const { lines, ...rest } = await runs.output(run);

  const sent = supplier.requests.map(({ path, text }) => [path, JSON.parse(text)]);
  assert.deepEqual(
    sent.map(([path]) => path),
    ["/order", "/reserve", "/order"],
  );
  assert.deepEqual(sent[0][1], { quote, line: lineOf(milk) });
  assert.deepEqual(lines, [lineOf(tea), lineOf(milk), { ...sent[1][1], ticket: "new" }]);
  assert.deepEqual(rest, {
    quote,
    date: new Date(quote.time).toISOString(),
    big: String(2n ** 70n + 1n),
    bytes: "ff0001",
    seen: ["tea", "milk", "sugar"],
    areShared: true,
  });
}
