// What one piece of work takes of a server's processes and of the disk.

import { readdirSync, writeFileSync } from "node:fs";

import { startEasel } from "../tests/support/index.js";
import { descendantsOf, readProcessFile } from "../tests/support/proc.js";
import { MB, megabytesIn, peakMegabytes } from "../tests/support/resources.js";
import { onRealDisk } from "./disk.js";
import { pinToCore, pssMegabytes } from "./machine.js";
import { buildPoolUsers, usePools } from "./pools.js";

const SAMPLE_INTERVAL_MS = 500;
// Written to clear_refs, it resets a process's peak memory; see proc(5).
const RESET_PEAK = "5";

// The benchmark's megabytes are decimal, and the harness's are binary.
const decimal = (megabytes) => (megabytes * MB) / 1e6;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const processesOf = (root) => [root, ...descendantsOf(root)];

/**
 * Gives a function that reads the CPU time of `pids` in ms. A process's own count goes in steps of
 * 10 ms, which is too coarse for a small run, so this adds up threads, and remembers ended ones.
 */
function cpuClock(pids) {
  const nanoseconds = new Map();
  return () => {
    for (const pid of pids.filter((pid) => readProcessFile(pid, "stat"))) {
      for (const thread of readdirSync(`/proc/${pid}/task`)) {
        const line = readProcessFile(pid, `task/${thread}/schedstat`);
        if (line) nanoseconds.set(thread, Number.parseInt(line));
      }
    }
    return sum([...nanoseconds.values()]) / 1e6;
  };
}

/** Calls `work`, and returns what the server took meanwhile. */
export async function usageOf(easel, work) {
  const pids = processesOf(easel.pid);
  const readPeakMb = () => decimal(sum(pids.map(peakMegabytes)));
  const readCpuMs = cpuClock(pids);
  const idleMb = pssMegabytes(easel.pid);
  for (const pid of pids) writeFileSync(`/proc/${pid}/clear_refs`, RESET_PEAK);
  const [beforeMb, cpuBefore, started] = [readPeakMb(), readCpuMs(), performance.now()];

  const sampling = setInterval(readCpuMs, SAMPLE_INTERVAL_MS);
  await work().finally(() => clearInterval(sampling));
  const elapsedMs = performance.now() - started;
  const cpuMs = readCpuMs() - cpuBefore;
  if (processesOf(easel.pid).join() !== pids.join()) {
    throw new Error(`A worker was started or replaced. The log ends:\n${easel.log.slice(-2000)}`);
  }
  const addedMb = readPeakMb() - beforeMb;
  // The peaks' own sum would count the program's pages once for each process.
  return { elapsedMs, cpuMs, peakMb: idleMb + addedMb, addedMb };
}

/**
 * Has `prepare(easel)` build on a new server, and measures the function that it returns. The data
 * folder is measured while the server is stopped, when SQLite has no log.
 */
export async function usageOnNewServer(prepare, { serverCore }) {
  const easel = await onRealDisk(startEasel);
  const poolUsers = await buildPoolUsers(easel);
  const work = await prepare(easel);
  await easel.stop();
  const diskBefore = megabytesIn(easel.data);

  await easel.restart();
  pinToCore(easel.pid, serverCore);
  // The workers' own memory and start time are no cost of the work.
  await usePools(easel, poolUsers);
  await (await easel.fetch(poolUsers.route.path)).text();
  const usage = await usageOf(easel, work);
  await easel.stop();
  return { ...usage, diskMb: decimal(megabytesIn(easel.data) - diskBefore) };
}
