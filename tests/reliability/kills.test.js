// A few of the kills that `./dev soak` makes by the hundred.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startEasel } from "../support/index.js";
import { prepareMixedLoad } from "../support/mixed-load.js";
import { killUnderLoad, seededRandom, VICTIMS } from "../support/random-kills.js";

const SEED = process.env.SEED ?? 1;
const KILLS = 4;

for (const victim of Object.keys(VICTIMS)) {
  test(`killing a ${victim} under load loses and repeats no write (SEED=${SEED})`, async (t) => {
    const easel = await startEasel({ workers: 2 });
    t.after(() => easel.stop());
    const load = await prepareMixedLoad(easel, { callsPerSecond: 100 });
    const below = seededRandom(SEED);
    for (let kill = 0; kill < KILLS; kill += 1) await killUnderLoad(easel, load, victim, below);

    t.diagnostic(JSON.stringify(load.totals));
    assert.ok(load.totals.runs > load.totals.inDoubt);
  });
}
