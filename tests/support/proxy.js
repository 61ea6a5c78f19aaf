import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * Starts a TCP proxy to a loopback port, and returns `{port, goSilent, mend}`. After `goSilent` no
 * byte passes and nothing closes, as behind a firewall that drops packets. After `mend` new
 * connections work, while the old ones stay silent for ever.
 */
export async function startProxy(targetPort) {
  const links = new Set();
  let isSilent = false;

  const server = createServer((caller) => {
    caller.on("error", () => {}).unref();
    if (isSilent) return caller.resume();
    const target = connect(targetPort, "127.0.0.1").unref();
    const link = { caller, target };
    links.add(link);
    target.on("error", () => caller.destroy());
    caller.on("close", () => {
      links.delete(link);
      target.destroy();
    });
    caller.pipe(target).pipe(caller);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();

  function goSilent() {
    isSilent = true;
    for (const { caller, target } of links) {
      caller.unpipe(target).resume();
      target.unpipe(caller).resume();
    }
  }
  return { port: server.address().port, goSilent, mend: () => (isSilent = false) };
}
