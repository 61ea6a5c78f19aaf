// The same queue on each broker, for the tests of queue triggers.

import assert from "node:assert/strict";

import { block, chainRunner } from "./chains.js";
import { uniqueName } from "./names.js";
import { addIntegration } from "./project-values.js";
import {
  createNatsStream,
  embeddedReader,
  readNatsStream,
  readRedisStream,
} from "./queue-readers.js";
import { addTrigger } from "./runs.js";
import { startNats, startRedis } from "./services.js";

/**
 * Starts Redis and NATS. `queues` maps each type of queue trigger to a function that makes an empty
 * stream, and gives:
 *
 * - `stream` and `integrationId`
 * - `send(...ids)`, which adds a message `{id}` for each id, and `sendEach(list)` for any payloads
 * - `listen(item, fields)`, which adds a trigger that reads from the stream's beginning
 * - `deadLetters()`, as a list of texts
 */
export async function startBrokers(easel) {
  const [redis, nats] = await Promise.all([startRedis(), startNats()]);
  const readEmbedded = await embeddedReader(easel);
  const connect = async (variant, config) =>
    (await addIntegration(easel, "queue", variant, config)).id;

  function queue(type, stream, integrationId, deadLetters) {
    const data = { connection: integrationId ?? "events", destination: stream, useParam: true };
    const sending = block("queue_send", { ...data, failWhen: "any" });
    async function sendEach(body) {
      const call = await chainRunner(easel).run([sending], { body });
      assert.equal(call.status, 200, JSON.stringify(call.error));
    }
    function listen(item, { source, ...fields } = {}) {
      const all = { type, integrationId, source: { stream, fromBeginning: true, ...source } };
      return addTrigger(easel, item, { ...all, ...fields });
    }
    const send = (...ids) => sendEach(ids.map((id) => ({ id })));
    return { stream, integrationId, send, sendEach, listen, deadLetters };
  }

  const queues = {
    async embedded(stream = uniqueName("stream")) {
      return queue("embedded", stream, undefined, async (name = `${stream}:dlq`) =>
        (await readEmbedded(name)).map(({ text }) => text),
      );
    },
    async redis(stream = uniqueName("stream")) {
      await redis.command("XADD", stream, "MAXLEN", 0, "*", "made", "empty");
      const integrationId = await connect("Redis", redis.config);
      return queue("redis", stream, integrationId, async (name = `${stream}:dlq`) =>
        (await readRedisStream(redis, name)).map(({ fields }) => JSON.stringify(fields)),
      );
    },
    async nats(stream = uniqueName("stream")) {
      const dlqSubject = `dead-${stream}`;
      await createNatsStream(nats, stream);
      await createNatsStream(nats, dlqSubject);
      const integrationId = await connect("NATS", { ...nats.config, dlqSubject });
      return queue("nats", stream, integrationId, async () =>
        (await readNatsStream(nats, dlqSubject)).map(({ text }) => text),
      );
    },
  };
  return { redis, nats, queues };
}
