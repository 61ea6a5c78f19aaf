// Makes the same request by each of Easel's three HTTP clients, and gives the outcome in one form.

import { block, respond, routeOf } from "./chains.js";
import { script } from "./builders.js";

const SHOW = `
  function show({ status, headers, data }) {
    if (!(data instanceof Uint8Array)) return { status, headers, data };
    return { status, headers, data: { hex: Buffer.from(data).toString("hex") } };
  }`;

const CHAINS = {
  httprequest: ({ method, headers, body }) => [
    block("httprequest", {
      url: "js: return input.url",
      method,
      headers,
      body: body && `js: return ${body}`,
    }),
    script(`${SHOW} return show(input);`),
  ],
  httpClient({ method, headers, body }) {
    const rest = [
      ...(method.startsWith("P") ? [body ?? "undefined"] : []),
      JSON.stringify(headers),
    ];
    return [
      script(`${SHOW}
        return httpClient.${method.toLowerCase()}(input.url, ${rest.join(", ")}).then(show);`),
    ];
  },
  fetch: ({ method, headers, body }) => [
    script(`${SHOW}
      const options = { ...${JSON.stringify({ method, headers })}, body: ${body} };
      const reply = await fetch(input.url, options);
      const data = await reply[input.as]();
      return show({ status: reply.status, headers: Object.fromEntries(reply.headers), data });`),
  ],
};

export const CLIENTS = Object.keys(CHAINS);

/** How `send` shows data that is bytes. */
export const asBytes = (bytes) => ({ hex: Buffer.from(bytes).toString("hex") });

/**
 * Returns `send(client, {url, method, headers, body, as})`, which gives `{status, headers, data}`,
 * or `{error}` with its text. `body` is the source of an expression. `as` names the method by which
 * `fetch` reads the reply, "text" by default; the other two clients decide for themselves.
 */
export function httpClientsOf(easel) {
  const routes = new Map();
  return async function send(client, { url, method = "GET", headers = {}, body, as = "text" }) {
    const key = JSON.stringify([client, method, headers, body]);
    if (!routes.has(key)) {
      const chain = [...CHAINS[client]({ method, headers, body }), respond()];
      routes.set(key, routeOf(easel, chain, { method: "POST" }));
    }
    const { id: routeId } = await routes.get(key);
    const call = await easel.call("call_route", { routeId, body: { url, as } });
    return call.error ? { error: `${call.error.message}: ${call.error.detail ?? ""}` } : call.body;
  };
}
