// Measures Easel beside its peers. README.md gives the flags and the method.

import { accessSync, constants, readdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";

import { cpuChart } from "./chart.js";
import { compareServers } from "./compare.js";
import { reserveServerCore } from "./machine.js";
import { resultTable } from "./report.js";
import { CONNECTIONS } from "./round.js";
import { PEERS, prepareEasel, preparePeer } from "./servers.js";

const WORKLOADS = new URL("workloads/", import.meta.url);
const SERVERS = ["easel", ...PEERS];

function requireKnown(what, names, known) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no ${what} "${unknown}". Use ${known.join(", ")}.`);
}

function readCommandLine() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      rounds: { type: "string", default: "5" },
      warmup: { type: "string", default: "5" },
      seconds: { type: "string", default: "10" },
      only: { type: "string", multiple: true, default: SERVERS },
      subject: { type: "string" },
      chart: { type: "string" },
    },
  });
  requireKnown("server", values.only, SERVERS);
  const settings = { only: values.only, subject: values.subject, chart: values.chart };
  for (const flag of ["rounds", "warmup", "seconds"]) {
    if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a whole number from 1.`);
    settings[flag] = Number(values[flag]);
  }
  const known = readdirSync(WORKLOADS).map((file) => basename(file, ".js"));
  requireKnown("workload", positionals, known);
  return { names: positionals.length > 0 ? positionals : known, settings };
}

async function loadWorkload(name) {
  const { default: definition } = await import(new URL(`${name}.js`, WORKLOADS));
  return { name, ...definition };
}

/** Fails now, and not after minutes of measuring. */
function requireChartable(file, workloads) {
  if (workloads.every((workload) => workload.report)) {
    throw new Error("--chart needs a workload that has peers, such as hello.");
  }
  accessSync(dirname(file), constants.W_OK);
}

async function measureBesidePeers(workload, settings) {
  const backing = await workload.setUp?.();
  const servers = [];
  for (const name of settings.only) {
    servers.push(
      name === "easel"
        ? await prepareEasel(name, (easel) => workload.build(easel, backing))
        : preparePeer(name, workload.name, backing?.peerEnv),
    );
  }
  const results = await compareServers(servers, workload, settings);
  await backing?.stop();
  return results;
}

async function main() {
  const { names, settings } = readCommandLine();
  const workloads = await Promise.all(names.map(loadWorkload));
  if (settings.chart) requireChartable(settings.chart, workloads);
  const conditions = [
    `${cpus()[0].model}, Node ${process.versions.node}, ${CONNECTIONS} connections`,
    `${settings.rounds} rounds of ${settings.seconds} s, warm-up ${settings.warmup} s`,
  ];
  settings.serverCore = reserveServerCore();
  console.log(conditions.join("\n"));

  const charted = new Map();
  for (const workload of workloads) {
    let report;
    if (workload.report) {
      report = await workload.report(settings);
    } else {
      const results = await measureBesidePeers(workload, settings);
      report = resultTable(results);
      charted.set(workload.name, results);
      // Written each time, so that a later failure does not lose it.
      if (settings.chart) writeFileSync(settings.chart, cpuChart(charted, conditions.join("; ")));
    }
    console.log(`\n${workload.name}: ${workload.description}\n\n${report}`);
  }
}

try {
  await main();
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}
