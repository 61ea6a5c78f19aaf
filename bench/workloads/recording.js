import { compareServers } from "../compare.js";
import { onRealDisk } from "../disk.js";
import { derivedTable, resultTable, ROUTE_FIGURES } from "../report.js";
import { prepareEasel } from "../servers.js";
import logic from "./logic.js";

const STORED = { key: "storedPercent", label: "Requests with a stored recording, %", decimals: 0 };
const RATIO = [{ key: "cpu", label: "CPU per request, times", decimals: 2 }];

function prepareLogic(name, recordExecution) {
  return prepareEasel(name, async (easel) => {
    const route = await logic.build(easel);
    await easel.call("save_route", { routeId: route.id, recordExecution });
  });
}

/** A list gives no total, so this looks for its last page by halving. */
async function countRecordings(server, atMost) {
  const read = (page) => server.call("list_recordings", { env: "production", page });
  const pageSize = (await read(1)).items.length;
  if (pageSize === 0) return 0;
  let [low, high] = [1, Math.ceil(atMost / pageSize)];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((await read(middle)).hasNext) low = middle + 1;
    else high = middle;
  }
  return (low - 1) * pageSize + (await read(low)).items.length;
}

/** A server that drops recordings does less work, so the report says how many it kept. */
async function moreFigures(server, requests) {
  return { storedPercent: (100 * (await countRecordings(server, requests))) / requests };
}

async function report(settings) {
  const servers = await onRealDisk(async () => [
    await prepareLogic("off", false),
    await prepareLogic("on", true),
  ]);
  const workload = { ...logic, name: "recording", moreFigures };
  const results = await compareServers(servers, workload, settings);
  const ratio = derivedTable(results, "on against off", RATIO, (off, on) => ({
    cpu: on.cpuUsPerRequest / off.cpuUsPerRequest,
  }));
  return `${resultTable(results, [...ROUTE_FIGURES, STORED])}\n\n${ratio}`;
}

export default { description: "the logic workload, with recording off and on", report };
