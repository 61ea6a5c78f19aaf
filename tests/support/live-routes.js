import { createScriptRoute, publish } from "./builders.js";
import { sendJson, startMock } from "./mock-server.js";
import { eventually } from "./waiting.js";

/** A route in production that replies with what `code` returns. */
export async function liveScript(easel, code, fields) {
  const route = await createScriptRoute(easel, code, fields);
  await publish(easel, route);
  return route;
}

/**
 * Holds runs in flight. A script waits at the statement `pause`. `reached(count)` waits until that
 * many have got there, `release` lets them go on, and `held` has the mock's open responses.
 */
export async function startHold() {
  const held = [];
  const mock = await startMock((_, response) => held.push(response));
  return {
    held,
    pause: `await fetch("${mock.url}");`,
    reached: (count = 1) => eventually(() => held.length >= count),
    release: () => held.splice(0).forEach((response) => sendJson(response, {})),
  };
}
