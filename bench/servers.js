// Readies the servers of a workload. A server is `{name, command(port), env}`.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { cacheFolder } from "../scripts/cache.js";
import { cleanEnvironment, easelBinary, startEasel } from "../tests/support/index.js";

const PEER_SOURCES = fileURLToPath(new URL("peers", import.meta.url));
const PEER_NODE_VERSION_MIN = 20;

/** Copies the peers to a folder outside the checkout, with their packages, and returns it. */
function installPeers() {
  if (Number.parseInt(process.versions.node) < PEER_NODE_VERSION_MIN) {
    throw new Error(`The peers need Node ${PEER_NODE_VERSION_MIN}; this is ${process.version}.`);
  }
  const lock = readFileSync(join(PEER_SOURCES, "package-lock.json"));
  const lockHash = createHash("sha256").update(lock).digest("hex").slice(0, 16);
  const folder = cacheFolder(`bench-peers-${lockHash}`);
  cpSync(PEER_SOURCES, folder, { recursive: true });
  if (!existsSync(join(folder, "node_modules", ".package-lock.json"))) {
    execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], {
      cwd: folder,
      stdio: ["ignore", process.stderr, process.stderr],
    });
  }
  return folder;
}

function preparePeer(name, workload, env) {
  const program = join(installPeers(), `${name}.js`);
  return {
    name,
    command: (port) => [process.execPath, program, workload.name, String(port)],
    env: cleanEnvironment({ NODE_ENV: "production", ...env }),
  };
}

/** Builds the workload in a new data folder, on which each round then starts. */
async function prepareEasel(workload, backing) {
  const easel = await startEasel();
  await workload.build(easel, backing);
  await easel.stop();

  const flags = ["--data", easel.data, "--admin", "127.0.0.1:0", "--workers", "1", "--no-examples"];
  return {
    name: "easel",
    command: (port) => [easelBinary(), "serve", "--listen", `127.0.0.1:${port}`, ...flags],
    env: cleanEnvironment(),
  };
}

/** `backing` is what the workload's `setUp` gave, if it has one. */
export async function prepareServer(name, workload, backing) {
  if (name === "easel") return prepareEasel(workload, backing);
  return preparePeer(name, workload, backing?.peerEnv);
}
