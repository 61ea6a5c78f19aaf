import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  connectRaw,
  eventually,
  isRunning,
  rawRequest,
  requestHead,
  startEasel,
} from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";
import { signalIfThere } from "../support/proc.js";

const get = (path) => requestHead(`GET ${path} HTTP/1.1`, "Host: localhost");

/** A server on which /quick answers at once, and /held when `hold` is released. */
async function startWithRoutes(t, options) {
  const easel = await startEasel(options);
  t.after(() => easel.stop());
  const hold = await startHold();
  await liveScript(easel, 'return "quick";', { path: "/quick" });
  const held = await liveScript(easel, `${hold.pause} return "finished";`, { path: "/held" });
  return { easel, hold, routeId: held.id };
}

const shutdownBegun = (easel) => eventually(() => /Finishing the requests/.test(easel.log));

for (const [signal, reachesWorkers] of [
  ["SIGTERM", false],
  // A terminal's Ctrl-C and a service manager signal every process.
  ["SIGINT", true],
  ["SIGTERM", true],
]) {
  const whom = reachesWorkers ? "every process" : "the supervisor";
  test(`${signal} to ${whom} lets the requests in flight finish`, async (t) => {
    const { easel, hold, routeId } = await startWithRoutes(t);
    const idle = await connectRaw(easel.routesUrl);
    idle.write(get("/quick"));
    await idle.readResponse();
    const live = easel.fetch("/held");
    const draft = easel.fetchDev("/held");
    const call = easel.call("call_route", { routeId });
    await hold.reached(3);
    const workers = easel.workerPids();

    const stopped = easel.stop(signal);
    // An idle worker may already have left, at the supervisor's word.
    if (reachesWorkers) for (const pid of workers) signalIfThere(pid, signal);
    await idle.closed();
    hold.release();

    assert.equal((await live).headers.get("connection"), "close");
    assert.equal(await (await live).json(), "finished");
    assert.equal(await (await draft).json(), "finished");
    assert.equal((await call).body, "finished");
    assert.deepEqual(await stopped, { code: 0, signal: null });
    assert.deepEqual(workers.filter(isRunning), []);
    assert.equal(existsSync(join(easel.data, "server.json")), false);
  });
}

test("an upload that is under way at a shutdown is finished and answered", async (t) => {
  const { easel } = await startWithRoutes(t);
  await liveScript(easel, "return input;", { method: "POST", path: "/echo" });
  const upload = await connectRaw(easel.routesUrl);
  const headers = ["Content-Type: application/json", "Content-Length: 3", "Expect: 100-continue"];
  upload.write(requestHead("POST /echo HTTP/1.1", "Host: localhost", ...headers));
  await upload.readResponse();

  const stopped = easel.stop();
  await shutdownBegun(easel);
  upload.write("[1]");
  assert.equal((await upload.readResponse()).text, "[1]");
  assert.equal((await stopped).code, 0);
});

test("a shutdown whose signal also reaches the development worker logs no error", async (t) => {
  const { easel } = await startWithRoutes(t);
  const [production] = easel.workerPids();
  await easel.fetchDev("/quick");
  const unfinished = await connectRaw(easel.adminUrl);
  const headers = ["Host: localhost", "Content-Length: 2", "Expect: 100-continue"];
  unfinished.write(requestHead("POST /api/tools/whoami HTTP/1.1", ...headers));
  await unfinished.readResponse();
  const workers = easel.workerPids();

  for (const pid of workers.filter((pid) => pid !== production)) process.kill(pid, "SIGTERM");
  const stopped = easel.stop();
  await eventually(() => !isRunning(production));
  unfinished.destroy();
  assert.equal((await stopped).code, 0);
  assert.doesNotMatch(easel.log, /error/);
});

test("a second signal stops the server without waiting", async (t) => {
  const { easel, hold } = await startWithRoutes(t);
  const cutOff = assert.rejects(easel.fetch("/held"));
  await hold.reached();
  const workers = easel.workerPids();

  process.kill(easel.pid, "SIGINT");
  await shutdownBegun(easel);
  assert.equal((await easel.stop("SIGINT")).code, 1);
  await cutOff;
  await eventually(() => !workers.some(isRunning));
});

test("a killed worker is replaced, and only its own requests are lost", async (t) => {
  const { easel, hold } = await startWithRoutes(t);
  const [worker] = easel.workerPids();
  const lost = assert.rejects(easel.fetch("/held"));
  const draft = easel.fetchDev("/held");
  await hold.reached(2);

  process.kill(worker, "SIGKILL");
  await lost;
  await eventually(() => !isRunning(worker));
  // No retry: the port takes the connection even while no worker is there.
  assert.equal((await rawRequest(easel.routesUrl, get("/quick"))).text, '"quick"');
  hold.release();
  assert.equal(await (await draft).json(), "finished");
  await eventually(() =>
    assert.match(easel.log, new RegExp(`worker ${worker} .*(signal|SIGKILL)`)),
  );
});

test("a killed development worker fails its call, and the next call works", async (t) => {
  const { easel, hold } = await startWithRoutes(t);
  const production = easel.workerPids();
  const lost = easel.fetchDev("/held");
  await hold.reached();

  const development = easel.workerPids().find((pid) => !production.includes(pid));
  process.kill(development, "SIGKILL");
  assert.equal((await lost).status, 503);
  assert.match((await (await lost).json()).error, /development worker/);
  assert.equal(await (await easel.fetchDev("/quick")).json(), "quick");
  assert.deepEqual(production.filter(isRunning), production);
});

test("a worker that stops its heartbeat is replaced", async (t) => {
  const { easel } = await startWithRoutes(t, { toml: "[limits]\nscript_cpu_ms = 500\n" });
  const [worker] = easel.workerPids();
  process.kill(worker, "SIGSTOP");
  await eventually(() => !isRunning(worker));
  assert.equal(await (await easel.fetch("/quick")).json(), "quick");
  await eventually(() => assert.match(easel.log, /heartbeat/));
});

test("workers die with a killed supervisor, and the next start has lost nothing", async (t) => {
  const { easel, hold } = await startWithRoutes(t, { workers: 3 });
  assert.equal(easel.workerPids().length, 3);
  const lost = [easel.fetch("/held"), easel.fetchDev("/held")].map((call) => assert.rejects(call));
  await hold.reached(2);
  await liveScript(easel, 'return "kept";', { path: "/last" });
  const workers = easel.workerPids();

  await easel.kill();
  await Promise.all(lost);
  await eventually(() => !workers.some(isRunning));

  await easel.restart({ workers: 1 });
  assert.equal(await (await easel.fetch("/last")).json(), "kept");
  assert.equal(await (await easel.fetchDev("/last")).json(), "kept");
});
