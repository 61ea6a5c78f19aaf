import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(value));
}

function describeRequest({ method, url, headers }, body) {
  const { pathname, searchParams } = new URL(url.startsWith("/") ? `http://mock${url}` : url);
  return { method, url, path: pathname, query: searchParams, headers, body, text: String(body) };
}

/**
 * Starts an HTTP server on loopback, and returns `{url, port, requests, server, closeIdle, close}`.
 * Each request is read whole, added to `requests` as
 * `{method, url, path, query, headers, body, text, connection}`, and given to `answer` with Node's
 * own response object. `connection` numbers the connection that it came by.
 *
 * Connections stay open until the client or the test closes them, yet the server never holds this
 * process open. `host` is another loopback address, and `tls` is a `{cert, key}` for HTTPS.
 */
export async function startMock(
  answer = (_, response) => sendJson(response, { ok: true }),
  { host = "127.0.0.1", tls } = {},
) {
  const requests = [];
  const connections = new Map();
  const server = tls ? createTlsServer(tls) : createServer();
  // Node would close an idle connection after 5 s, and a POST sent just then would fail.
  server.keepAliveTimeout = 0;
  server.on("request", (incoming, response) => {
    const connection = connections.get(incoming.socket);
    const chunks = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => {
      const request = { ...describeRequest(incoming, Buffer.concat(chunks)), connection };
      requests.push(request);
      answer(request, response);
    });
  });
  let connectionCount = 0;
  server.on("connection", (socket) => socket.unref());
  server.on(tls ? "secureConnection" : "connection", (socket) => {
    connections.set(socket, ++connectionCount);
    socket.on("close", () => connections.delete(socket));
  });
  await once(server.listen(0, host), "listening");
  server.unref();

  /** Closes every connection between two requests, as a server's idle timeout does. */
  async function closeIdle() {
    const closing = [...connections.keys()].map((socket) => once(socket.ref().destroy(), "close"));
    await Promise.all(closing);
  }

  function close() {
    server.close();
    server.closeAllConnections();
  }
  const { port } = server.address();
  const url = `${tls ? "https" : "http"}://${host}:${port}`;
  return { url, port, requests, server, closeIdle, close };
}
