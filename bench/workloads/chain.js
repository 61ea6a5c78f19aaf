import { createRoute, publish } from "../../tests/support/index.js";
import { compareServers } from "../compare.js";
import { countingChain } from "../counting-chain.js";
import { derivedTable, resultTable } from "../report.js";
import { prepareEasel } from "../servers.js";

const SHORT = 10;
const LONG = 210;
const path = "/chain";

const SLOPE = [{ key: "cpuUs", label: "CPU, µs", decimals: 3 }];

function prepareChain(length) {
  return prepareEasel(`${length} scripts`, async (easel) => {
    await publish(easel, await createRoute(easel, { path, blocks: countingChain(length) }));
  });
}

async function report(settings) {
  const servers = [await prepareChain(SHORT), await prepareChain(LONG)];
  const results = await compareServers(servers, { name: "chain", path }, settings);
  const slope = derivedTable(results, "one more script", SLOPE, (short, long) => ({
    cpuUs: (long.cpuUsPerRequest - short.cpuUsPerRequest) / (LONG - SHORT),
  }));
  return `${resultTable(results)}\n\n${slope}`;
}

export default { description: "what one more trivial script costs in a chain", report };
