// One round: a server's whole life, from its start to its end under load.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { temporaryFolder } from "../tests/support/cleanup.js";
import { Program, runProgram } from "../tests/support/program.js";
import { WAIT_MS_MAX } from "../tests/support/waiting.js";
import { cpuSeconds, pssMegabytes } from "./machine.js";

export const CONNECTIONS = 64;
export const IDLE_MS = 2000;

const START_POLL_MS = 1;
// wrk counts a slower reply as failed. Its own 2 s is too near what a loaded peer takes.
const REPLY_WAIT_MAX = "10s";
const WRK_SCRIPT = fileURLToPath(new URL("wrk.lua", import.meta.url));

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

// Not fetch, whose first call takes long enough to show in a server's start time.
async function readBody(origin, { path, body, status = 200 }) {
  const options = { agent: false, signal: AbortSignal.timeout(WAIT_MS_MAX) };
  const posting = body && { method: "POST", headers: { "content-type": "application/json" } };
  const sent = request(origin + path, { ...options, ...posting }).end(body);
  const [response] = await once(sent, "response");
  const reply = await text(response);
  if (response.statusCode !== status) {
    throw new Error(`${path} gave ${response.statusCode}, not ${status}: ${reply}`);
  }
  return reply;
}

async function firstReply(program, origin, sample) {
  const deadline = performance.now() + WAIT_MS_MAX;
  for (;;) {
    try {
      return await readBody(origin, sample);
    } catch (error) {
      if (!program.running || performance.now() > deadline) {
        const message = `${program.name} never replied (${error.message}):\n${program.stderr}`;
        throw new Error(message, { cause: error });
      }
    }
    await sleep(START_POLL_MS);
  }
}

function fileOf(body) {
  const file = join(temporaryFolder(), "body.json");
  writeFileSync(file, body);
  return file;
}

async function load(origin, { path, body, lastId = 0 }, seconds) {
  const flags = ["-t1", `-c${CONNECTIONS}`, `-d${seconds}s`, "--timeout", REPLY_WAIT_MAX];
  const target = [
    "-s",
    WRK_SCRIPT,
    origin + path,
    "--",
    String(lastId),
    ...(body ? [fileOf(body)] : []),
  ];
  const timeoutMs = seconds * 1000 + WAIT_MS_MAX;
  const { code, stdout, stderr } = await runProgram("wrk", [...flags, ...target], { timeoutMs });
  if (code !== 0) throw new Error(`wrk failed:\n${stdout}${stderr}`);
  const summary = JSON.parse(stdout.trim().split("\n").at(-1));
  if (summary.failures > 0 || summary.requests === 0) {
    throw new Error(`Requests failed under load:\n${stdout}`);
  }
  return summary;
}

/** Starts a server, and calls `action({program, origin, startMs})` once it has answered `sample`. */
export async function whileServing(server, sample, serverCore, action) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  server.reset?.();

  const started = performance.now();
  // Threads and child processes inherit the core.
  const pinned = ["--cpu-list", String(serverCore), ...server.command(port)];
  const program = new Program("taskset", pinned, { env: server.env });
  try {
    await firstReply(program, origin, sample);
    return await action({ program, origin, startMs: performance.now() - started });
  } finally {
    await program.stop();
  }
}

/** Returns the round's `figures`, and the `bodies` of the replies to the workload's samples. */
export function runRound(server, workload, { serverCore, warmup, seconds }) {
  return whileServing(server, workload, serverCore, async ({ program, origin, startMs }) => {
    await sleep(IDLE_MS);
    const idleMb = pssMegabytes(program.pid);

    const bodies = [];
    for (const sample of [workload, ...(workload.alsoCompared ?? [])]) {
      bodies.push(await readBody(origin, sample));
    }

    const loaded = { lastId: server.lastId, ...workload };
    const warming = await load(origin, loaded, warmup);
    const cpuBefore = cpuSeconds(program.pid);
    const { requests, durationUs, p99Us } = await load(origin, loaded, seconds);
    const figures = {
      requestsPerSecond: (requests / durationUs) * 1e6,
      p99Ms: p99Us / 1000,
      cpuUsPerRequest: ((cpuSeconds(program.pid) - cpuBefore) / requests) * 1e6,
      idleMb,
      loadedMb: pssMegabytes(program.pid),
      startMs,
      ...(await workload.moreFigures?.(server, warming.requests + requests)),
    };
    return { figures, bodies };
  });
}
