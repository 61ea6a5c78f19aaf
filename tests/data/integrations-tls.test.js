// Redis and NATS over TLS: it is used wherever it is asked for, and the certificate is verified.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { redisQueue } from "../support/brokers.js";
import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { startEasel, temporaryFolder } from "../support/index.js";
import { addIntegration } from "../support/project-values.js";
import { workflowOf } from "../support/runs.js";
import { makeCertificate, startAlias, startNats, startRedis } from "../support/services.js";

const SECRET = "not-for-the-wire";

const [trusted, misnamed, unknown] = await Promise.all([
  makeCertificate(),
  makeCertificate("DNS:elsewhere.test"),
  makeCertificate(),
]);
const SSL_CERT_FILE = join(temporaryFolder(), "trusted.pem");
writeFileSync(
  SSL_CERT_FILE,
  Buffer.concat([trusted, misnamed].map(({ certificate }) => readFileSync(certificate))),
);

const easel = await startEasel({ env: { SSL_CERT_FILE } });
const { output } = chainRunner(easel);
const endpoint = await startEndpoints();

// Each lists the ways to ask for TLS at an address.
const VARIANTS = {
  Redis: {
    start: (tls) => startRedis({ tls, password: SECRET }),
    configs: ({ host, port }) => ({
      "rediss://": { url: `rediss://:${SECRET}@${host}:${port}` },
      useSSL: { host, port, password: SECRET, useSSL: true },
      "useSSL beside a url": { url: `redis://:${SECRET}@${host}:${port}`, useSSL: true },
      "rediss:// beside useSSL: false": {
        url: `rediss://:${SECRET}@${host}:${port}`,
        useSSL: false,
      },
    }),
  },
  NATS: {
    start: (tls) => startNats({ tls, token: SECRET }),
    configs: ({ host, port }) => ({
      "tls://": { servers: `tls://${host}:${port}`, token: SECRET },
      "TLS://": { servers: ` TLS://${host}:${port}`, token: SECRET },
      "tls: true": { servers: `nats://${host}:${port}`, token: SECRET, tls: true },
      "tls:// beside tls: false": { servers: `tls://${SECRET}@${host}:${port}`, tls: false },
      "tls:// in a list": { servers: `${host}:${port}, tls://${host}:${port}`, token: SECRET },
    }),
  },
};

const tryOut = (variant, config) =>
  easel.call("test_integration_connection", { group: "queue", variant, config });

/** Tests each way to ask for TLS against a new server, and gives the results by their names. */
async function tryEach(variant, tls) {
  const { start, configs } = VARIANTS[variant];
  const alias = await startAlias(await start(tls));
  const results = await Promise.all(
    Object.entries(configs(alias)).map(async ([name, config]) => [
      name,
      await tryOut(variant, config),
    ]),
  );
  assert.ok(!alias.heard().includes(SECRET), "The secret was sent in clear.");
  return results;
}

describe("TLS", { concurrency: true }, () => {
  for (const variant of Object.keys(VARIANTS)) {
    test(`${variant}: a server with a trusted certificate passes`, async () => {
      for (const [name, result] of await tryEach(variant, trusted)) {
        assert.deepEqual([name, result], [name, { success: true }]);
      }
    });

    for (const [server, tls, cause] of [
      ["no TLS", undefined, /TLS|SSL|secure/i],
      ["a certificate of an unknown issuer", unknown, /certificate/i],
      ["a certificate for another name", misnamed, /mismatch|certificate/i],
    ]) {
      test(`${variant}: a server with ${server} is refused, and hears no secret`, async () => {
        for (const [name, { success, error }] of await tryEach(variant, tls)) {
          assert.equal(success, false, name);
          assertMentions(error, cause);
        }
      });
    }
  }

  test("NATS: a server that demands TLS gets it unasked, and is verified", async () => {
    for (const tls of [trusted, misnamed, unknown]) {
      const { port } = await startNats({ tls });
      const { success, error } = await tryOut("NATS", { servers: `nats://127.0.0.1:${port}` });
      assert.equal(success, tls === trusted, error);
    }
  });

  test("NATS: a wss:// address is never taken for one with no TLS", async () => {
    const { host, port, heard } = await startAlias(await startNats({ token: SECRET }));
    const config = { servers: `wss://${host}:${port}`, token: SECRET };
    const said = await tryOut("NATS", config).catch((refusal) => ({ error: refusal.message }));
    assert.ok(said.error && !heard().includes(SECRET), JSON.stringify(said));
  });

  test("Redis: large values and many commands go over one connection", async () => {
    const { host, port, connections } = await startAlias(await startRedis({ tls: trusted }));
    const { id } = await addIntegration(easel, "kv", "Redis", {
      url: `rediss://${host}:${port}/1`,
    });
    const js = `const large = "é".repeat(3e6);
      await kv.set("large", large);
      for (let count = 1; count < 50; count += 1) await kv.incr("count");
      return [(await kv.get("large")) === large, await kv.incr("count")];`;
    assert.deepEqual(await output([block("kv_raw", { connection: id, js })]), [true, 50]);
    assert.equal(connections(), 1);
  });

  test("Redis: a trigger reads over TLS, and outlasts a crash of the server", async () => {
    const [redis, effect] = [await startRedis({ tls: trusted }), endpoint()];
    const queue = await redisQueue(easel, redis);
    await queue.listen(await workflowOf(easel, [effect.write("input.id")]));
    await queue.send("before");
    await effect.reached();
    await redis.kill();
    await redis.start();
    await queue.send("after");
    await effect.reached(2);
    assert.deepEqual(effect.values, ["before", "after"]);
  });
});
