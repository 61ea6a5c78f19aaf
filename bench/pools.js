// The least work that starts each pool of workers.

import assert from "node:assert/strict";

import { createRoute, createWorkflow, publish } from "../tests/support/index.js";
import { WAIT_MS_MAX } from "../tests/support/waiting.js";
import { countingChain } from "./counting-chain.js";

/** Promotes a route and a workflow of one script each. */
export async function buildPoolUsers(easel) {
  const route = await createRoute(easel, { blocks: countingChain(1) });
  const workflow = await createWorkflow(easel, { blocks: countingChain(1) });
  await publish(easel, route);
  await publish(easel, workflow);
  return { route, workflow };
}

/** Runs a promoted workflow to its end, and returns the run. */
export async function finishRun(server, { target }) {
  const args = { target, env: "production", waitSeconds: WAIT_MS_MAX / 1000 };
  const run = await server.call("start_run", args);
  assert.equal(run.status, "succeeded", `A run is ${run.status}: ${run.error}`);
  return run;
}

/** Has the background worker and the development worker serve once. */
export async function usePools(server, { route, workflow }) {
  await finishRun(server, workflow);
  assert.equal((await server.call("call_route", { routeId: route.id })).status, 200);
}
