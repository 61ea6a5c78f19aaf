// What Linux tells of processes in /proc, and signals for those that may end at any moment.

import { readdirSync, readFileSync } from "node:fs";

/** Returns the text of /proc/PID/NAME, or `undefined` if the process has gone. */
export function readProcessFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return undefined;
    throw error;
  }
}

/** `cpuTicks` covers all threads, in user and kernel mode, and the children that have ended. */
export function processStatus(pid) {
  const stat = readProcessFile(pid, "stat");
  if (!stat) return undefined;
  // The program's name comes in brackets, and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return {
    running: fields[0] !== "Z",
    parent: Number(fields[1]),
    cpuTicks: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0),
  };
}

export function isRunning(pid) {
  return processStatus(pid)?.running ?? false;
}

export function childrenOf(parent) {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.filter((pid) => processStatus(pid)?.parent === parent && isRunning(pid));
}

export function descendantsOf(parent) {
  return childrenOf(parent).flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Does nothing if the process has gone. */
export function signalIfThere(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
