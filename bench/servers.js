// Readies the servers of a workload. A server is `{name, command(port), env, reset?()}`.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { cacheFolder } from "../scripts/cache.js";
import {
  cleanEnvironment,
  easelBinary,
  startEasel,
  temporaryFolder,
} from "../tests/support/index.js";

export const PEERS = ["bun", "fastify", "node-red"];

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

/** Bun's install script is not run, so its program stays in the package for this platform. */
function bunIn(folder) {
  const platform = `bun-linux-${process.arch === "arm64" ? "aarch64" : process.arch}`;
  return join(folder, "node_modules", "@oven", platform, "bin", "bun");
}

export function preparePeer(name, workloadName, env) {
  const folder = installPeers();
  const runtime = name === "bun" ? bunIn(folder) : process.execPath;
  return {
    name,
    command: (port) => [runtime, join(folder, `${name}.js`), workloadName, String(port)],
    env: cleanEnvironment({ NODE_ENV: "production", DO_NOT_TRACK: "1", ...env }),
  };
}

/**
 * Has `build(easel)` fill a new data folder. Each round then starts on a fresh copy of it. The
 * server also has `built`, which is what `build` returned, and `call(tool, args)` while it runs.
 */
export async function prepareEasel(name, build) {
  const easel = await startEasel();
  const built = await build(easel);
  await easel.stop();

  const data = temporaryFolder();
  const flags = ["--data", data, "--admin", "127.0.0.1:0", "--workers", "1", "--no-examples"];
  return {
    name,
    built,
    command: (port) => [easelBinary(), "serve", "--listen", `127.0.0.1:${port}`, ...flags],
    env: cleanEnvironment(),

    reset() {
      rmSync(data, { recursive: true });
      cpSync(easel.data, data, { recursive: true });
    },

    async call(tool, args) {
      const command = ["call", tool, JSON.stringify(args)];
      const { code, stdout, stderr } = await easel.cli(command, { env: { EASEL_DATA: data } });
      if (code !== 0) throw new Error(`${tool} failed: ${stderr}`);
      return JSON.parse(stdout);
    },
  };
}
