// Many callers at once.

import assert from "node:assert/strict";

import { connectRaw, requestHead } from "./raw-http.js";

// Fewer than a listening socket's queue holds.
const CONNECTS_AT_ONCE = 100;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const getRequest = (path) => requestHead(`GET ${path} HTTP/1.1`, "Host: localhost");

export function postHead(path, length, ...headers) {
  const start = [`POST ${path} HTTP/1.1`, "Host: localhost", "Content-Type: application/json"];
  return requestHead(...start, `Content-Length: ${length}`, ...headers);
}

export function hangUp(connections) {
  for (const connection of connections) connection.destroy();
}

/** Opens raw connections, which last until the test ends. */
export async function connectMany(t, url, count) {
  const connections = [];
  t.after(() => hangUp(connections));
  while (connections.length < count) {
    const wave = Math.min(CONNECTS_AT_ONCE, count - connections.length);
    connections.push(...(await Promise.all(times(wave, () => connectRaw(url)))));
  }
  return connections;
}

/** Returns a list that gains each connection's next response as it comes, or else its `error`. */
export function collectResponses(connections) {
  const responses = [];
  for (const connection of connections) {
    connection.readResponse().then(
      (response) => responses.push(response),
      (error) => responses.push({ error, text: error.message }),
    );
  }
  return responses;
}

/** Checks that a raw response tells the caller to come back later, and names the limit. */
export function assertBusy({ status, headers, text }, limit) {
  assert.ok(status === 429 || status === 503, `Expected 429 or 503, not ${status}: ${text}`);
  assert.match(headers.get("retry-after") ?? "no Retry-After", /^[1-9]\d*$/);
  assert.ok(text.includes(limit), text);
}
