// SIGKILL at random moments under a mixed load. A seed fixes the pauses and the choice of worker;
// the machine's timing also moves the moments.

import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { crashServer } from "./runs.js";

const WRITES_AROUND_A_KILL = 5;
const PAUSE_MS_MAX = 300;

/** Gives a function whose each call gives a whole number below `limit`. */
export function seededRandom(seed) {
  let draws = 0;
  return (limit) =>
    createHash("sha256").update(`${seed} ${++draws}`).digest().readUInt32BE() % limit;
}

export const VICTIMS = {
  worker(easel, below) {
    const pids = easel.workerPids();
    process.kill(pids[below(pids.length)], "SIGKILL");
  },
  supervisor: crashServer,
};

/** Kills one of VICTIMS while the load runs, sees writes go on, and audits them all. */
export async function killUnderLoad(easel, load, victim, below) {
  load.start();
  await load.progress(WRITES_AROUND_A_KILL);
  await sleep(below(PAUSE_MS_MAX));
  await VICTIMS[victim](easel, below);
  await load.progress(WRITES_AROUND_A_KILL);
  await load.audit();
}
