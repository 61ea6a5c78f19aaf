// The cores that the benchmark uses, and what a server's processes take of the machine.

import { execFileSync } from "node:child_process";

import { descendantsOf, processStatus, readProcessFile } from "../tests/support/proc.js";

const TICKS_PER_SECOND = Number(execFileSync("getconf", ["CLK_TCK"], { encoding: "utf8" }));

function allowedCores() {
  const [, list] = readProcessFile("self", "status").match(/^Cpus_allowed_list:\s*(.+)$/m);
  return list.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

function pinProcess(pid, core) {
  execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", `${core}`, `${pid}`]);
}

/** Moves a server that is already running to a core. Its later children inherit that. */
export function pinToCore(root, core) {
  pinProcess(root, core);
  for (const pid of descendantsOf(root)) pinProcess(pid, core);
}

// Read before this process is pinned.
const CORES = allowedCores();

/** Lets a running server use the client's core as well as its own. */
export function pinToBothCores(root) {
  pinToCore(root, `${CORES[0]},${CORES.at(-1)}`);
}

/** Moves this process, and so wrk, to one core. Returns another, which is left to the server. */
export function reserveServerCore() {
  if (CORES.length < 2) throw new Error("The benchmark needs two cores: one serves, one loads.");
  const [loadCore, serverCore] = [CORES[0], CORES.at(-1)];
  pinProcess(process.pid, loadCore);
  return serverCore;
}

function sumOverProcesses(root, measure) {
  return [root, ...descendantsOf(root)].reduce((sum, pid) => sum + measure(pid), 0);
}

export function cpuSeconds(root) {
  return sumOverProcesses(root, (pid) => processStatus(pid)?.cpuTicks ?? 0) / TICKS_PER_SECOND;
}

export function pssMegabytes(root) {
  const kibibytes = sumOverProcesses(root, (pid) =>
    Number(readProcessFile(pid, "smaps_rollup")?.match(/^Pss:\s*(\d+) kB$/m)?.[1] ?? 0),
  );
  return (kibibytes * 1024) / 1e6;
}
