import { sendJson, startMock } from "./mock-server.js";
import { eventually } from "./waiting.js";

/**
 * Starts a mock that answers nothing by itself. `arrival(path)` waits for the request to that path,
 * and gives `{request, release(value, status), dropped()}`. `dropped` waits until the caller has
 * hung up.
 */
export async function startHeldMock() {
  const held = new Map();
  const mock = await startMock((request, response) => {
    let isClosed = false;
    response.on("close", () => (isClosed = true));
    held.set(request.path, {
      request,
      release: (value = {}, status = 200) => sendJson(response, value, status),
      dropped: () => eventually(() => isClosed),
    });
  });
  return { ...mock, arrival: (path) => eventually(() => held.get(path) ?? false) };
}
