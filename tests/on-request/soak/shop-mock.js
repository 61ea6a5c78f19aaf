// The service that orders call. It keeps its connections open, counts what takes effect, and fails
// where a request's `fault` says, the first time that it sees that request.

import { sendJson, startMock } from "../../support/index.js";

// So that a kill often finds a request open.
const REPLY_DELAY_MS = 30;

const hangUp = (response) => response.destroy();
const answer = (status) => (response) => sendJson(response, {}, status);

export const FAULTS = {
  refusal: { takesEffect: false, reply: answer(500) },
  lostRequest: { takesEffect: false, reply: hangUp },
  lostReply: { takesEffect: true, reply: hangUp },
  badGateway: { takesEffect: false, reply: answer(502) },
  gatewayTimeout: { takesEffect: true, reply: answer(504) },
};
const NO_FAULT = { takesEffect: true, reply: answer(200) };

/**
 * `effects` has the body of each request that took effect. A repeated `Idempotency-Key` has none,
 * unless its body differs, which then shows as a second effect.
 */
export async function startShop() {
  const effects = [];
  const totals = { requests: 0, connections: 0, faults: 0, repeatedKeys: 0 };
  const seenIds = new Set();
  const bodiesByKey = new Map();

  const mock = await startMock(({ text, headers }, response) => {
    mock.requests.length = 0;
    totals.requests += 1;
    const body = JSON.parse(text);
    const fault = seenIds.has(body.id) ? undefined : FAULTS[body.fault];
    seenIds.add(body.id);
    if (fault) totals.faults += 1;

    const { takesEffect, reply } = fault ?? NO_FAULT;
    const key = headers["idempotency-key"];
    if (bodiesByKey.get(key) === text) {
      totals.repeatedKeys += 1;
    } else if (takesEffect) {
      effects.push(body);
      if (key) bodiesByKey.set(key, text);
    }
    setTimeout(reply, REPLY_DELAY_MS, response);
  });
  mock.server.on("connection", () => (totals.connections += 1));
  return { url: mock.url, effects, totals };
}
