// One round: a server's whole life, from its start to its end under load.

import { once } from "node:events";
import { createServer, get } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Program, runProgram } from "../tests/support/program.js";
import { WAIT_MS_MAX } from "../tests/support/waiting.js";
import { cpuSeconds, pssMegabytes } from "./machine.js";

export const CONNECTIONS = 64;
export const IDLE_MS = 2000;

const START_POLL_MS = 1;
const WRK_SCRIPT = fileURLToPath(new URL("wrk.lua", import.meta.url));

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

// Not fetch, whose first call takes long enough to show in a server's start time.
async function readBody(url) {
  const request = get(url, { agent: false, signal: AbortSignal.timeout(WAIT_MS_MAX) });
  const [response] = await once(request, "response");
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url} gave ${response.statusCode}: ${body}`);
  return body;
}

async function firstReply(program, url) {
  const deadline = performance.now() + WAIT_MS_MAX;
  for (;;) {
    try {
      return await readBody(url);
    } catch (error) {
      if (!program.running || performance.now() > deadline) {
        throw new Error(`${program.name} never replied:\n${program.stderr}`, { cause: error });
      }
    }
    await sleep(START_POLL_MS);
  }
}

async function load(origin, { path, lastId }, seconds) {
  const flags = ["-t1", `-c${CONNECTIONS}`, `-d${seconds}s`, "-s", WRK_SCRIPT];
  const target = [origin + path, ...(lastId ? ["--", String(lastId)] : [])];
  const timeoutMs = seconds * 1000 + WAIT_MS_MAX;
  const { code, stdout, stderr } = await runProgram("wrk", [...flags, ...target], { timeoutMs });
  if (code !== 0) throw new Error(`wrk failed:\n${stdout}${stderr}`);
  const summary = JSON.parse(stdout.trim().split("\n").at(-1));
  if (summary.failures > 0 || summary.requests === 0) {
    throw new Error(`Requests failed under load:\n${stdout}`);
  }
  return summary;
}

/** Returns the round's `figures`, and the `bodies` of the workload's paths. */
export async function runRound(server, workload, { serverCore, warmup, seconds }) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const url = origin + workload.path;

  const started = performance.now();
  // Threads and child processes inherit the core.
  const pinned = ["--cpu-list", String(serverCore), ...server.command(port)];
  const program = new Program("taskset", pinned, { env: server.env });
  try {
    await firstReply(program, url);
    const startMs = performance.now() - started;
    await sleep(IDLE_MS);
    const idleMb = pssMegabytes(program.pid);

    const bodies = {};
    for (const path of [workload.path, ...workload.alsoCompared]) {
      bodies[path] = await readBody(origin + path);
    }

    await load(origin, workload, warmup);
    const cpuBefore = cpuSeconds(program.pid);
    const { requests, durationUs, p99Us } = await load(origin, workload, seconds);
    const figures = {
      requestsPerSecond: (requests / durationUs) * 1e6,
      p99Ms: p99Us / 1000,
      cpuUsPerRequest: ((cpuSeconds(program.pid) - cpuBefore) / requests) * 1e6,
      idleMb,
      loadedMb: pssMegabytes(program.pid),
      startMs,
    };
    return { figures, bodies };
  } finally {
    await program.stop();
  }
}
