// Usage: node scripts/cluster.js
// Runs three nodes of the built binary, with PostgreSQL and NATS, on loopback and in temporary
// folders. A signal ends them all.
import { randomUUID } from "node:crypto";

import { easelBinary } from "../tests/support/binary.js";
import { startCluster } from "../tests/support/cluster.js";
import { shellQuoted } from "../tests/support/program.js";

const LOG_INTERVAL_MS = 200;

function describe({ clusterSettings, routesUrl, adminUrl, pid }) {
  return `  ${clusterSettings.name}  routes ${routesUrl}  admin ${adminUrl}  pid ${pid}`;
}

/** Keeps printing the node's log, with its name before each line. */
function followLog(node) {
  let printed = 0;
  setInterval(() => {
    const lines = node.log.slice(printed).split("\n").slice(0, -1);
    for (const line of lines) {
      console.error(`${node.clusterSettings.name} ${line}`);
      printed += line.length + 1;
    }
  }, LOG_INTERVAL_MS);
}

// The tests' nodes do not wait when they drain. These keep the default.
const clusterSettings = { drain_seconds: undefined };
const { nodes } = await startCluster({ examples: true, clusterSettings, natsToken: randomUUID() });
const [first] = nodes;
const command = (words) =>
  `${shellQuoted(easelBinary())} ${words} --data ${shellQuoted(first.data)}`;

console.log(`A cluster of ${nodes.length} nodes is ready.

${nodes.map(describe).join("\n")}

  PostgreSQL   ${first.clusterSettings.postgres}
  NATS         ${first.clusterSettings.nats}
  Admin token  ${first.adminToken}

Open the editor at any admin address with that token, or get a link that signs in:
  ${command("open")}
List the nodes:
  ${command("cluster status")}

Ctrl-C ends it all, and deletes its data.`);
nodes.forEach(followLog);
