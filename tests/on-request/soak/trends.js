// What a server uses of the machine, and whether that grows.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import {
  descriptorCount,
  MB,
  megabytesIn,
  privateMegabytes,
  processesOf,
} from "../../support/resources.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function auditMegabytes({ data }) {
  const sql =
    "SELECT sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name = 'audit'";
  const args = ["-readonly", "-cmd", ".timeout 10000", join(data, "easel.db"), sql];
  return Number(execFileSync("sqlite3", args)) / MB;
}

// `slack` is how far a figure may rise and still count as flat. The script engine's heap, the
// pools of connections and SQLite's log each move up and down by about that much.
const FIGURES = {
  "supervisor MB": { slack: 3, read: (easel) => privateMegabytes(easel.pid) },
  "workers MB": { slack: 3, read: (easel) => sum(easel.workerPids().map(privateMegabytes)) },
  descriptors: { slack: 12, read: (easel) => sum(processesOf(easel).map(descriptorCount)) },
  "disk MB": { slack: 1, read: (easel) => megabytesIn(easel.data) - auditMegabytes(easel) },
  // It keeps a million entries, which a soak is too short to reach.
  "audit log MB": { slack: Infinity, read: auditMegabytes },
};

export function sampleOf(easel) {
  return Object.fromEntries(Object.entries(FIGURES).map(([name, { read }]) => [name, read(easel)]));
}

function median(numbers) {
  const middle = [...numbers].sort((a, b) => a - b)[Math.floor(numbers.length / 2)];
  return Number(middle.toFixed(1));
}

/** Compares the second quarter of the samples with the last. In the first, caches still fill. */
export function trendsOf(samples) {
  const quarter = Math.ceil(samples.length / 4);
  const trends = Object.entries(FIGURES).map(([name, { slack }]) => {
    const values = samples.map((sample) => sample[name]);
    const early = median(values.slice(quarter, 2 * quarter));
    const late = median(values.slice(-quarter));
    return [name, { early, late, passes: late <= early + slack }];
  });
  return Object.fromEntries(trends);
}
