import { once } from "node:events";
import { createServer } from "node:http";

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(value));
}

function describeRequest({ method, url, headers }, body) {
  const { pathname, searchParams } = new URL(`http://mock${url}`);
  return { method, url, path: pathname, query: searchParams, headers, body, text: String(body) };
}

/**
 * Starts an HTTP server on loopback, and returns `{url, port, requests, close}`. Each request is
 * read whole, added to `requests` as `{method, url, path, query, headers, body, text}`, and given
 * to `answer` with Node's own response object. The server never holds this process open.
 */
export async function startMock(answer = (_, response) => sendJson(response, { ok: true })) {
  const requests = [];
  const server = createServer((incoming, response) => {
    const chunks = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => {
      const request = describeRequest(incoming, Buffer.concat(chunks));
      requests.push(request);
      answer(request, response);
    });
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();

  function close() {
    server.close();
    server.closeAllConnections();
  }
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}
