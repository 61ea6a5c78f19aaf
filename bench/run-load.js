// Starts production runs of a workflow over HTTP, from many callers at once.

import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

import { script } from "../tests/support/index.js";
import { WAIT_MS_MAX } from "../tests/support/waiting.js";

// Not fetch, whose own cost could make the client the slower side.
const agent = new Agent({ keepAlive: true });

/** A block that runs the code `before`, and then adds one to the run's count. */
export const countUp = (before = "") => script(`${before} return { count: input.count + 1 };`);

/** Gives a function that starts a run on `easel`, and returns it once it has ended or is waiting. */
export function runStarter(easel, workflow) {
  const headers = {
    authorization: `Bearer ${easel.adminToken}`,
    "content-type": "application/json",
  };
  const args = { target: workflow.target, env: "production", input: { count: 0 } };
  const body = JSON.stringify({ ...args, waitSeconds: WAIT_MS_MAX / 1000 });
  return async function startRun() {
    const options = { method: "POST", agent, headers, timeout: 2 * WAIT_MS_MAX };
    const sent = request(`${easel.adminUrl}/api/tools/start_run`, options).end(body);
    sent.on("timeout", () => sent.destroy(new Error("start_run never replied.")));
    const [response] = await once(sent, "response");
    const reply = await text(response);
    if (response.statusCode !== 200) throw new Error(`start_run failed: ${reply}`);
    return JSON.parse(reply);
  };
}

/**
 * Each of `callers`, a function from `runStarter`, starts one run after another for `seconds`.
 * Every run must count to `steps`. Returns each run's latency, sorted, and the time until the last
 * had finished.
 */
export async function loadWithRuns(callers, seconds, steps) {
  const latencies = [];
  const started = performance.now();
  async function keepCalling(startRun) {
    while (performance.now() - started < seconds * 1000) {
      const sent = performance.now();
      const { status, output, error } = await startRun();
      if (output?.count !== steps) throw new Error(`A run is ${status}: ${error}`);
      latencies.push(performance.now() - sent);
    }
  }
  await Promise.all(callers.map(keepCalling));
  const elapsedMs = performance.now() - started;
  return { latencies: latencies.sort((a, b) => a - b), elapsedMs };
}
