// Promotes canvases that work on much data, and runs them for as long as they take.

import { respond, routeOf } from "../tests/support/chains.js";
import { publish } from "../tests/support/index.js";
import { hasEnded, workflowOf } from "../tests/support/runs.js";
import { WAIT_MS_MAX } from "../tests/support/waiting.js";

const TIMEOUT_SECONDS = 1800;
// A page past the last step is empty, so that reading steps is no part of a run's cost.
const NO_STEPS = { stepsOffset: 1e9 };

export async function promoteWorkflow(easel, chain) {
  const workflow = await workflowOf(easel, chain, { timeoutSeconds: TIMEOUT_SECONDS });
  await publish(easel, workflow);
  return workflow;
}

/** Returns a function that fetches the route, and gives the chain's last output. */
export async function promoteRoute(easel, chain) {
  const route = await routeOf(easel, [...chain, respond()]);
  await publish(easel, route);
  return async () => {
    const reply = await easel.fetch(route.path);
    if (!reply.ok) throw new Error(`A route answered ${reply.status}: ${await reply.text()}`);
    return reply.json();
  };
}

export function startRun(easel, { target }, input) {
  return easel.call("start_run", { target, input, env: "production" });
}

/** Approves each of the run's gates, and returns its output once it has succeeded. */
export async function outputOf(easel, { id: runId }) {
  const deadline = performance.now() + TIMEOUT_SECONDS * 1000;
  const waitSeconds = WAIT_MS_MAX / 2000;
  for (;;) {
    const run = await easel.call("get_run", { runId, waitSeconds, ...NO_STEPS });
    if (run.status === "succeeded") return run.output;
    if (hasEnded(run) || performance.now() > deadline) {
      throw new Error(`A run is ${run.status}: ${run.error}`);
    }
    if (run.status !== "waiting") continue;
    for (const { id } of (await easel.call("list_approvals", { runId })).items) {
      await easel.call("decide_approval", { approvalId: id, decision: "approve" });
    }
  }
}

export async function runToEnd(easel, workflow) {
  return outputOf(easel, await startRun(easel, workflow));
}
