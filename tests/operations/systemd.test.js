// What the server tells systemd. socat holds the socket, since Node has no Unix datagrams.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, startEasel } from "../support/index.js";
import { Program } from "../support/program.js";

test("systemd hears that the server is ready once commands can find it", async (t) => {
  const easel = await startEasel();
  t.after(() => easel.stop());
  const socket = join(easel.data, "notify");
  const atFirstMessage = "SYSTEM:cat; echo; cat server.json";
  const systemd = new Program("socat", ["-u", `UNIX-RECVFROM:${socket}`, atFirstMessage], {
    cwd: easel.data,
  });
  await eventually(() => existsSync(socket));

  await easel.restart({ env: { NOTIFY_SOCKET: socket } });
  await systemd.ended();
  const [message, serverFile] = systemd.stdout.split("\n");
  assert.equal(message, "READY=1");
  assert.equal(JSON.parse(serverFile).pid, easel.pid);
});
