import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, routeOf } from "../support/chains.js";
import { createScriptRoute, eventually, publish, startEasel } from "../support/index.js";
import { addIntegration } from "../support/project-values.js";
import { createNatsStream, natsStreamLength } from "../support/queue-readers.js";
import { startNats, startRedis } from "../support/services.js";

const CALLERS = 4;
const ANSWERS_PER_PHASE = 20;

const [easel, redis, nats] = await Promise.all([
  startEasel({ workers: 2 }),
  startRedis(),
  startNats(),
]);
await createNatsStream(nats, "load");
const bystander = await createScriptRoute(easel, "return 'up';");
await publish(easel, bystander);
// Development's worker starts at its first call, and must be there before workers are counted.
await easel.call("call_route", { routeId: bystander.id });

const sendOn = (connection) => [
  block("queue_send", { connection, destination: "load" }, { success: [respond()] }),
];
const countOn = (connection) => [
  block("kv_operations", { connection, operation: "incr", key: "count" }),
  respond(),
];

/** Calls `path` without a pause until `stop`, which gives every answer. */
function startLoad(path) {
  const answers = [];
  let isStopped = false;
  const callers = Array.from({ length: CALLERS }, async () => {
    while (!isStopped) {
      const reply = await easel.fetch(path);
      answers.push({ status: reply.status, body: await reply.json() });
    }
  });
  return {
    settlesOn(expected) {
      const enough = answers.length + ANSWERS_PER_PHASE;
      const latest = () => answers.slice(-ANSWERS_PER_PHASE);
      return eventually(
        () => answers.length >= enough && latest().every(({ status }) => status === expected),
      );
    },
    async stop() {
      isStopped = true;
      await Promise.all(callers);
      return answers;
    },
  };
}

const USES = [
  ["kv", "Redis", redis, countOn, () => redis.command("GET", "count")],
  ["queue", "Redis", redis, sendOn, () => redis.command("XLEN", "load")],
  ["queue", "NATS", nats, sendOn, () => natsStreamLength(nats, "load")],
];

for (const [group, variant, server, chainOn, countStored] of USES) {
  async function liveRoute() {
    const config = { ...server.config, ...(group === "queue" && { sendTimeoutMs: 3000 }) };
    const { id } = await addIntegration(easel, group, variant, config);
    const route = await routeOf(easel, chainOn(id));
    await publish(easel, route);
    return route;
  }

  test(`${variant} ${group}: under load, an outage fails cleanly and heals unaided`, async (t) => {
    const route = await liveRoute();
    const workers = easel.workerPids();
    const load = startLoad(route.path);
    t.after(() => Promise.all([load.stop(), server.start()]));

    await load.settlesOn(200);
    await server.stop();
    await load.settlesOn(500);
    assert.equal((await easel.fetch(bystander.path)).status, 200);
    const { error } = await easel.call("call_route", { routeId: route.id });
    assertMentions(`${error.message} ${error.detail}`, /connect|no server/i);
    await server.start();
    await load.settlesOn(200);

    const answers = await load.stop();
    const failures = answers.filter(({ status }) => status !== 200);
    const kinds = new Set(failures.map(({ status, body }) => `${status} ${body.error}`));
    assert.deepEqual([...kinds], ["500 Internal server error"]);
    assert.deepEqual(easel.workerPids(), workers);
    // Only a call that was under way when the server went may be stored without a confirmation.
    const unconfirmed = Number(await countStored()) - (answers.length - failures.length);
    assert.ok(unconfirmed >= 0 && unconfirmed <= CALLERS, `${unconfirmed}`);
  });

  test(`${variant} ${group}: a crash between two requests fails neither`, async () => {
    const route = await liveRoute();
    assert.equal((await easel.fetchDev(route.path)).status, 200);
    await server.kill();
    await server.start();
    assert.equal((await easel.fetchDev(route.path)).status, 200);
  });

  test(`${variant} ${group}: it can be saved and promoted while the server is down`, async (t) => {
    t.after(() => server.start());
    await server.stop();
    const route = await liveRoute();
    assert.equal((await easel.fetch(route.path)).status, 500);
    await server.start();
    await eventually(async () => (await easel.fetch(route.path)).status === 200);
  });
}

test("a broker that never answers fails the send at sendTimeoutMs", async (t) => {
  const silent = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .unref(),
  );
  await once(silent.listen(0, "127.0.0.1"), "listening");
  t.after(() => silent.close());
  const { port } = silent.address();
  for (const [variant, address] of [
    ["Redis", { host: "127.0.0.1", port }],
    ["NATS", { servers: `nats://127.0.0.1:${port}` }],
  ]) {
    const { id } = await addIntegration(easel, "queue", variant, {
      ...address,
      sendTimeoutMs: 100,
    });
    const { message } = await chainRunner(easel).failure(sendOn(id));
    assert.match(message, /^failed to send message: .*(timed out|sendTimeoutMs)/);
  }
});

test("a route that times out on Redis leaves no answer behind for the next", async () => {
  const { id: connection } = await addIntegration(easel, "kv", "Redis", redis.config);
  const { run, output } = chainRunner(easel);
  const wait = block("kv_raw", { connection, js: "return kv.blpop('never', 0);" });
  assert.equal((await run([wait], { timeoutSeconds: 1 })).status, 504);
  assert.equal(await output([block("kv_raw", { connection, js: "return kv.ping();" })]), "PONG");
  await eventually(async () => /blocked_clients:0/.test(await redis.command("INFO", "clients")));
});
