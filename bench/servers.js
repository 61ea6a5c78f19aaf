// Readies the servers of a workload. A server is `{name, command(port), env, reset?()}`.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { cacheFolder } from "../scripts/cache.js";
import {
  cleanEnvironment,
  easelBinary,
  runEasel,
  startEasel,
  temporaryFolder,
} from "../tests/support/index.js";

export const PEERS = ["bun", "fastify", "node-red"];

const PEER_SOURCES = fileURLToPath(new URL("peers", import.meta.url));
const PEER_NODE_VERSION_MIN = 20;
const MIGRATIONS = fileURLToPath(new URL("../src/supervisor/store/migrations", import.meta.url));

const shortHash = (content) => createHash("sha256").update(content).digest("hex").slice(0, 16);

/** Copies the peers to a folder outside the checkout, with their packages, and returns it. */
function installPeers() {
  if (Number.parseInt(process.versions.node) < PEER_NODE_VERSION_MIN) {
    throw new Error(`The peers need Node ${PEER_NODE_VERSION_MIN}; this is ${process.version}.`);
  }
  const lock = readFileSync(join(PEER_SOURCES, "package-lock.json"));
  const folder = cacheFolder(`bench-peers-${shortHash(lock)}`);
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

/** The command line that has Bun run a file of peers/. */
export function bunCommand(file) {
  const folder = installPeers();
  return [bunIn(folder), join(folder, file)];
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

/** Has `build(easel)` fill a new data folder. The server also has `built`, which that returned. */
export async function prepareEasel(name, build) {
  const easel = await startEasel();
  const built = await build(easel);
  await easel.stop();
  return { ...easelOn(name, easel.data), built };
}

/**
 * The same for data that takes minutes to build. It is kept until `recipe`, a text that stands for
 * what `build` does, or the store's schema changes.
 */
export async function prepareKeptEasel(name, recipe, build) {
  const schema = readdirSync(MIGRATIONS).map((file) => readFileSync(join(MIGRATIONS, file)));
  const kept = join(cacheFolder("bench-kept"), shortHash([recipe, ...schema].join("\n")));
  if (!existsSync(kept)) {
    console.error(`Building the data for ${name}, which later runs reuse`);
    const { built: data } = await prepareEasel(name, async (easel) => {
      await build(easel);
      return easel.data;
    });
    const unfinished = `${kept}.${process.pid}`;
    cpSync(data, unfinished, { recursive: true });
    renameSync(unfinished, kept);
  }
  return easelOn(name, kept);
}

/** Each round starts on a fresh copy of `original`. The server has `call(tool, args)` meanwhile. */
function easelOn(name, original) {
  const data = temporaryFolder();
  const flags = ["--data", data, "--admin", "127.0.0.1:0", "--workers", "1", "--no-examples"];
  return {
    name,
    command: (port) => [easelBinary(), "serve", "--listen", `127.0.0.1:${port}`, ...flags],
    env: cleanEnvironment(),

    reset() {
      rmSync(data, { recursive: true });
      cpSync(original, data, { recursive: true });
    },

    async call(tool, args) {
      const command = ["call", tool, JSON.stringify(args)];
      const { code, stdout, stderr } = await runEasel(command, { env: { EASEL_DATA: data } });
      if (code !== 0) throw new Error(`${tool} failed: ${stderr}`);
      return JSON.parse(stdout);
    },
  };
}
