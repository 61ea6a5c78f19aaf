// Callers that are slow, idle or gone, and more of them than there are descriptors.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { IS_SANITIZED } from "../support/binary.js";
import { returns } from "../support/chains.js";
import { assertBusy, connectMany, getRequest, hangUp, postHead } from "../support/crowd.js";
import { fakeClock } from "../support/fake-clock.js";
import { eventually, rawRequest, startEasel, temporaryFolder } from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";
import { descriptorCount, lowerLimit, MB, watchProcesses } from "../support/resources.js";
import { Runs, workflowOf } from "../support/runs.js";

async function startOwn(t, options) {
  const easel = await startEasel(options);
  t.after(() => easel.stop());
  await liveScript(easel, "return 'up';", { path: "/up" });
  await liveScript(easel, "return input;", { method: "POST", path: "/echo" });
  await liveScript(easel, `return new Uint8Array(${16 * MB});`, { path: "/large" });
  const [worker] = easel.workerPids();
  const ports = {
    routes: { url: easel.routesUrl, pid: worker, request: getRequest("/up") },
    admin: { url: easel.adminUrl, pid: easel.pid, request: getRequest("/healthz") },
  };
  return { easel, worker, ports };
}

/** UBSan opens a pipe to check an object's type, and calls the object invalid if it cannot. */
function withoutTypeChecks() {
  const file = join(temporaryFolder(), "ubsan.supp");
  writeFileSync(file, "vptr:*\n");
  return { env: { UBSAN_OPTIONS: `${process.env.UBSAN_OPTIONS ?? ""}:suppressions='${file}'` } };
}

async function assertAnswers({ url, request }) {
  assert.equal((await rawRequest(url, request)).status, 200);
}

for (const name of ["routes", "admin"]) {
  test(`10,000 idle connections to the ${name} port are kept, and cost little`, async (t) => {
    const { easel, ports } = await startOwn(t);
    const port = ports[name];
    const descriptors = descriptorCount(port.pid);
    const assertUnharmed = watchProcesses(easel);

    const idle = await connectMany(t, port.url, 10_000);
    await assertAnswers(port);
    assert.ok(descriptorCount(port.pid) > idle.length);
    for (const connection of [idle[0], idle.at(-1)]) {
      connection.write(port.request);
      assert.equal((await connection.readResponse()).status, 200);
    }
    assertUnharmed(100);

    hangUp(idle);
    await eventually(() => descriptorCount(port.pid) <= descriptors);
  });

  test(`when idle connections take all descriptors of the ${name} port, a new caller is served`, async (t) => {
    const { easel, ports } = await startOwn(t, withoutTypeChecks());
    const port = ports[name];
    const assertUnharmed = watchProcesses(easel);
    lowerLimit(port.pid, "nofile", descriptorCount(port.pid) + 200);

    await connectMany(t, port.url, 300);
    await assertAnswers(port);
    assertUnharmed();
  });
}

test("with no descriptor to be had, callers and runs wait, and go on once there are some", async (t) => {
  const { easel, worker, ports } = await startOwn(t, withoutTypeChecks());
  const runs = new Runs(easel);
  const workflow = await workflowOf(easel, [returns("'done'")]);
  const raises = [worker, easel.pid].map((pid) => lowerLimit(pid, "nofile", 3));

  const answers = Object.values(ports).map(assertAnswers);
  const starting = runs.start(workflow);
  await eventually(() => /descriptors|open files|connections wait/.test(easel.log));
  for (const raise of raises) raise();
  await Promise.all(answers);
  assert.equal(await runs.output(await starting), "done");
});

test("callers that vanish at any point leave nothing behind", async (t) => {
  const { easel, worker, ports } = await startOwn(t);
  const hold = await startHold();
  await liveScript(easel, `${hold.pause} return 1;`, { path: "/held" });
  await assertAnswers(ports.routes);
  const descriptors = descriptorCount(worker);
  const assertUnharmed = watchProcesses(easel);

  for (const [count, bytes] of [
    [200, "GET /u"],
    [200, `${postHead("/echo", 8 * MB)}[1,`],
    [200, getRequest("/up").repeat(50)],
    [5, getRequest("/large")],
  ]) {
    const callers = await connectMany(t, easel.routesUrl, count);
    for (const caller of callers) caller.write(bytes);
    const reply = await rawRequest(ports.routes.url, ports.routes.request);
    // Under ASan, 10,000 requests in a row are an overload.
    if (IS_SANITIZED && reply.status !== 200) assertBusy(reply, "request_queue_wait_max");
    else assert.equal(reply.status, 200);
    hangUp(callers);
    await eventually(() => assertAnswers(ports.routes));
  }
  await eventually(() => descriptorCount(worker) <= descriptors);
  await assertAnswers(ports.routes);
  assertUnharmed(200);
});

test("callers that stall are cut off, each at its limit", async (t) => {
  const { env, jump } = fakeClock({ isMonotonicToo: true });
  // So that no jump passes for a worker that has stopped.
  const { easel, worker, ports } = await startOwn(t, {
    env,
    toml: "[limits]\nscript_cpu_ms = 3600000",
  });
  await assertAnswers(ports.routes);
  const descriptors = descriptorCount(worker);
  const [inHeaders, inBody, idle] = await connectMany(t, easel.routesUrl, 3);
  inHeaders.write("GET /up HTTP/1.1\r\nX-Slow: ");
  inBody.write(`${postHead("/echo", 100)}[1,`);
  idle.write(getRequest("/up"));
  await idle.readResponse();
  const notReading = connect(new URL(easel.routesUrl).port, "127.0.0.1").on("error", () => {});
  t.after(() => notReading.destroy());
  notReading.write(getRequest("/large"));
  await once(notReading, "readable");
  // The server looks once a second, and must have seen the caller's buffer fill before time jumps.
  await sleep(1500);

  // A byte now and then buys no more time for the headers.
  jump(20);
  inHeaders.write("a");
  await assertAnswers(ports.routes);
  jump(11);
  await inHeaders.closed();
  jump(30);
  await inBody.closed();
  jump(15);
  await idle.closed();
  await eventually(() => descriptorCount(worker) <= descriptors);
});
