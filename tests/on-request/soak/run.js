// Runs the same mix on two servers. One is left alone and must not grow; the other is killed again
// and again. Neither may lose or repeat a write.

import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { startEasel } from "../../support/index.js";
import { prepareMixedLoad } from "../../support/mixed-load.js";
import { killUnderLoad, seededRandom, VICTIMS } from "../../support/random-kills.js";
import { watchProcesses } from "../../support/resources.js";
import { prepareOrderLoad } from "./order-load.js";
import { sampleOf, trendsOf } from "./trends.js";

const USAGE = `Usage: ./dev soak [--minutes N] [--kills N] [--seed N]

  --minutes N  How long the steady server runs (default 20). It takes a few to stop growing.
  --kills N    How often a worker is killed, and as often the supervisor (default 100)
  --seed N     Fixes the pauses before the kills, and which worker each hits (default: random)`;

const CALLS_PER_SECOND = 50;
// The steady server gets few, since each order's idempotency key stays on its disk for 30 days.
const ORDERS_PER_SECOND = { steady: 1, killed: 15 };
const ROUND_MS = 10_000;
const KILLS_PER_REPORT = 10;
// A small history, so that it is full, and pruned, for most of the time.
const SERVER = { workers: 2, toml: "[limits]\nhistory_mb = 2\n" };

function readOptions() {
  const { values } = parseArgs({
    options: {
      minutes: { type: "string", default: "20" },
      kills: { type: "string", default: "100" },
      seed: { type: "string", default: String(randomInt(1_000_000)) },
      help: { type: "boolean" },
    },
  });
  function count(name) {
    if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number.`);
    return Number(values[name]);
  }
  return {
    minutes: count("minutes"),
    kills: count("kills"),
    seed: count("seed"),
    help: values.help,
  };
}

function describeTotals({ mixed, orders }) {
  const { calls, writes, runs, refusals } = mixed.totals;
  const unanswered = Object.entries(refusals).map(([how, count]) => `${count} ${how}`);
  const { effects, furtherAttempts, done, not_done: notDone } = orders.totals;
  const { requests, connections, faults, repeatedKeys } = orders.shop.totals;
  return `
  ${calls} calls (failed: ${unanswered.join(", ") || "none"}), ${writes} acknowledged writes, ${runs} runs.
  ${orders.totals.orders} orders with ${effects} effects, and ${furtherAttempts} further attempts.
  Writes in doubt: ${done} settled as done, and ${notDone} as not done.
  The shop had ${requests} requests on ${connections} connections, failed ${faults}, and saw ${repeatedKeys} keys again.
  No write was lost or repeated.`;
}

/** The mix and the orders, as one load. */
async function prepareLoad(easel, ordersPerSecond) {
  const mixed = await prepareMixedLoad(easel, { callsPerSecond: CALLS_PER_SECOND });
  const orders = await prepareOrderLoad(easel, { ordersPerSecond });
  return {
    mixed,
    orders,
    start() {
      mixed.start();
      orders.start();
    },
    progress: (count) => mixed.progress(count),
    async audit() {
      await Promise.all([mixed.audit(), orders.audit()]);
      assert.equal(mixed.totals.inDoubt, 0, "A write to the database is in doubt.");
    },
  };
}

/** Gives `use` a new server and its load, and shows the end of its log if that throws. */
async function withServer(ordersPerSecond, use) {
  const easel = await startEasel(SERVER);
  try {
    return await use(easel, await prepareLoad(easel, ordersPerSecond));
  } catch (error) {
    console.error(`The server's log ends:\n${easel.log.slice(-4000)}`);
    throw error;
  } finally {
    await easel.stop();
  }
}

/** Returns the faults that it found. */
async function holdSteady(easel, load, minutes) {
  const began = performance.now();
  const minutesPassed = () => (performance.now() - began) / 60_000;
  const samples = [];
  let assertUnharmed;
  for (let minute = 1; minute <= minutes; minute += 1) {
    while (minutesPassed() < minute) {
      load.start();
      await sleep(ROUND_MS);
      await load.audit();
      samples.push(sampleOf(easel));
      (assertUnharmed ??= watchProcesses(easel))();
    }
    const figures = Object.entries(samples.at(-1)).map(
      ([name, value]) => `${name} ${Number(value.toFixed(1))}`,
    );
    console.log(`Minute ${minute}: ${figures.join(", ")}`);
  }

  console.log(`Steady for ${minutes} minutes:${describeTotals(load)}`);
  const trends = trendsOf(samples);
  console.table(trends);
  const faults = Object.keys(trends)
    .filter((name) => !trends[name].passes)
    .map((name) => `${name} grew`);
  if (load.mixed.refused > 0 || load.orders.totals.failedCalls > 0)
    faults.push("work failed on the steady server");
  return faults;
}

async function killOften(easel, load, kills, seed) {
  const below = seededRandom(seed);
  for (let kill = 1; kill <= kills; kill += 1) {
    for (const victim of Object.keys(VICTIMS)) await killUnderLoad(easel, load, victim, below);
    if (kill % KILLS_PER_REPORT === 0) console.log(`Kills of each kind: ${kill} of ${kills}`);
  }
  console.log(`Killed a worker ${kills} times, and the supervisor too:${describeTotals(load)}`);
}

async function soak({ minutes, kills, seed }) {
  console.log(`Seed ${seed}, ${CALLS_PER_SECOND} calls a second on each server.`);
  const { steady, killed } = ORDERS_PER_SECOND;
  const [faults = []] = await Promise.all([
    minutes > 0 ? withServer(steady, (easel, load) => holdSteady(easel, load, minutes)) : undefined,
    kills > 0
      ? withServer(killed, (easel, load) => killOften(easel, load, kills, seed))
      : undefined,
  ]);
  console.log(faults.length === 0 ? "The soak passed." : `The soak failed: ${faults.join("; ")}.`);
  return faults.length === 0;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}
if (options.help) console.log(USAGE);
else process.exitCode = (await soak(options)) ? 0 : 1;
