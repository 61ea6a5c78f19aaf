// A network to PostgreSQL that breaks at a commit, where the client cannot tell what became of it.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * Starts a TCP proxy to a loopback port, and returns `{port, cuts, loseRequest, loseReply}`.
 * `loseRequest` closes the next connection that sends a COMMIT, in place of passing that on, and
 * `loseReply` the next that is told of one. `cuts` counts the connections that were closed so.
 */
export async function startCommitProxy(targetPort) {
  let losing;
  const proxy = {
    cuts: 0,
    loseRequest: () => (losing = "request"),
    loseReply: () => (losing = "reply"),
  };

  function relay(from, to, direction) {
    from.setNoDelay().unref();
    from.on("error", () => {});
    from.on("close", () => to.destroy());
    from.on("data", (chunk) => {
      if (losing !== direction || !/\bCOMMIT\b/.test(chunk)) return to.write(chunk);
      losing = undefined;
      proxy.cuts += 1;
      from.destroy();
    });
  }

  const server = createServer((client) => {
    const database = connect(targetPort, "127.0.0.1");
    relay(client, database, "request");
    relay(database, client, "reply");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return Object.assign(proxy, { port: server.address().port });
}
