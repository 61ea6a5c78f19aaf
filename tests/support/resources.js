// What a process uses of the machine, and ways to give it less.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

import { readProcessFile } from "./proc.js";

export const MB = 1024 * 1024;

function statusMegabytes(pid, name) {
  const line = new RegExp(`^${name}:\\s*(\\d+) kB$`, "m");
  return Number(line.exec(readProcessFile(pid, "status"))[1]) / 1024;
}

/** Resident memory that no file backs. */
export const privateMegabytes = (pid) => statusMegabytes(pid, "RssAnon");

/** The most memory that has ever been resident. */
export const peakMegabytes = (pid) => statusMegabytes(pid, "VmHWM");

export const descriptorCount = (pid) => readdirSync(`/proc/${pid}/fd`).length;

export function megabytesIn(folder) {
  const sizeOf = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + sizeOf(name), 0) / MB;
}

export const processesOf = (easel) => [easel.pid, ...easel.workerPids()];

/**
 * Notes the server's processes as they are now. The function that it returns checks that they all
 * still run, and that the peak memory of none has grown by more than `growthMegabytesMax`.
 */
export function watchProcesses(easel) {
  const peaks = new Map(processesOf(easel).map((pid) => [pid, peakMegabytes(pid)]));
  return (growthMegabytesMax = Infinity) => {
    const living = processesOf(easel);
    for (const [pid, peak] of peaks) {
      assert.ok(living.includes(pid), `Process ${pid} has ended:\n${easel.log.slice(-2000)}`);
      const growth = Math.round(peakMegabytes(pid) - peak);
      assert.ok(growth <= growthMegabytesMax, `Process ${pid} grew by ${growth} MB`);
    }
  };
}

function softLimit(pid, resource) {
  const flags = [`--pid=${pid}`, `--${resource}`, "--output=SOFT", "--noheadings", "--raw"];
  return execFileSync("prlimit", flags, { encoding: "utf8" }).trim();
}

/** Lowers a soft limit of a running process, such as `nofile`. Returns a way to raise it again. */
export function lowerLimit(pid, resource, value) {
  const set = (soft) => execFileSync("prlimit", [`--pid=${pid}`, `--${resource}=${soft}:`]);
  const before = softLimit(pid, resource);
  set(value);
  return () => set(before);
}
