import { setTimeout as sleep } from "node:timers/promises";

/** The longest that the harness waits for any one thing. It only ends a test that would hang. */
export const WAIT_MS_MAX = 1000 * (process.env.EASEL_TEST_WAIT_SECONDS ?? 30);

const POLL_INTERVAL_MS = 20;

/** Resolves as `promise` does, or fails with an error that names `what` was awaited. */
export async function inTime(what, promise, timeoutMs = WAIT_MS_MAX) {
  const error = new Error(`Waited ${timeoutMs} ms for ${what}.`);
  let timer;
  const expiry = new Promise((_, reject) => {
    timer = setTimeout(reject, timeoutMs, error);
  });
  try {
    return await Promise.race([promise, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Calls `attempt` until it neither throws nor returns `false`, and returns its result. When time
 * runs out, the last failure is thrown.
 */
export async function eventually(attempt, { timeoutMs = WAIT_MS_MAX } = {}) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      const result = await inTime(`${attempt} to return`, attempt(), timeoutMs);
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${attempt}`);
      return result;
    } catch (error) {
      if (performance.now() >= deadline) throw error;
    }
    await sleep(POLL_INTERVAL_MS);
  }
}
