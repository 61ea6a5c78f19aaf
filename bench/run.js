// Measures Easel beside its peers. README.md gives the method and the flags.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";

import { reserveServerCore } from "./machine.js";
import { resultTable } from "./report.js";
import { CONNECTIONS, runRound } from "./round.js";
import { prepareServer } from "./servers.js";

const WORKLOADS = new URL("workloads/", import.meta.url);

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
      only: { type: "string", multiple: true },
    },
  });
  const settings = { only: values.only };
  for (const flag of ["rounds", "warmup", "seconds"]) {
    if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a whole number from 1.`);
    settings[flag] = Number(values[flag]);
  }
  const known = readdirSync(WORKLOADS).map((file) => basename(file, ".js"));
  requireKnown("workload", positionals, known);
  return { names: positionals.length > 0 ? positionals : known, settings };
}

async function prepareServers(workload, only, backing) {
  const known = ["easel", ...workload.peers];
  const names = only ?? known;
  requireKnown("server", names, known);
  const servers = [];
  for (const name of names) servers.push(await prepareServer(name, workload, backing));
  return servers;
}

async function measure(workload, settings) {
  const backing = await workload.setUp?.();
  const servers = await prepareServers(workload, settings.only, backing);
  const results = new Map(servers.map(({ name }) => [name, []]));
  let firstBodies;
  for (let round = 1; round <= settings.rounds; round += 1) {
    for (const server of servers) {
      console.error(`${workload.name}: ${server.name}, round ${round} of ${settings.rounds}`);
      const { figures, bodies } = await runRound(server, workload, settings);
      firstBodies ??= bodies;
      assert.deepEqual(bodies, firstBodies);
      results.get(server.name).push(figures);
    }
    // No server always goes first, so a machine that drifts favours none.
    servers.reverse();
  }
  await backing?.stop();
  return results;
}

async function main() {
  const { names, settings } = readCommandLine();
  settings.serverCore = reserveServerCore();
  console.log(`${cpus()[0].model}, Node ${process.versions.node}, ${CONNECTIONS} connections`);
  console.log(`${settings.rounds} rounds of ${settings.seconds} s, warm-up ${settings.warmup} s`);

  for (const name of names) {
    const { default: definition } = await import(new URL(`${name}.js`, WORKLOADS));
    const workload = { name, alsoCompared: [], ...definition };
    const report = workload.report
      ? await workload.report(settings)
      : resultTable(await measure(workload, settings));
    console.log(`\n${name}: ${workload.description}\n\n${report}`);
  }
}

try {
  await main();
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}
