// The same queue on each broker, for the tests of queue triggers.

import assert from "node:assert/strict";

import { publish } from "./builders.js";
import { block, chainRunner } from "./chains.js";
import { uniqueName } from "./names.js";
import { addIntegration } from "./project-values.js";
import {
  createNatsStream,
  embeddedReader,
  publishToNats,
  readNatsStream,
  readRedisStream,
} from "./queue-readers.js";
import { addTrigger } from "./runs.js";
import { startNats, startRedis } from "./services.js";

/**
 * The ways to use a stream of an integration, or of `events` if there is no `integrationId`:
 *
 * - `stream` and `integrationId`
 * - `send(...ids)`, which adds a message `{id}` for each id, and `sendEach(list)` for any payloads
 * - `listen(item, fields)`, which adds a trigger that reads from the stream's beginning
 * - `listenLive(item, fields)`, which promotes the item and adds such a trigger in production alone
 */
export function queueOf(easel, type, stream, integrationId) {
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
  async function listenLive(item, fields = {}) {
    await publish(easel, item);
    return listen(item, { active: true, devActive: false, ...fields });
  }
  const send = (...ids) => sendEach(ids.map((id) => ({ id })));
  return { stream, integrationId, send, sendEach, listen, listenLive };
}

/** Makes an empty Redis stream, and an integration with `config` for it. */
export async function redisQueue(
  easel,
  redis,
  { config = redis.config, stream = uniqueName("stream") } = {},
) {
  await redis.command("XADD", stream, "MAXLEN", 0, "*", "made", "empty");
  const { id } = await addIntegration(easel, "queue", "Redis", config);
  return queueOf(easel, "redis", stream, id);
}

/**
 * Makes a JetStream stream that takes its name and all subjects below it, and an integration with
 * `settings` for it. The other options are the stream's own. The queue also has `subject(ending)`,
 * and `publish(ending, body, headers)`, which sends as another program would.
 */
export async function natsQueue(
  easel,
  nats,
  { settings, stream = uniqueName("stream"), ...config } = {},
) {
  const subject = (ending) => `${stream}.${ending}`;
  await createNatsStream(nats, stream, { subjects: [stream, subject(">")], ...config });
  const { id } = await addIntegration(easel, "queue", "NATS", { ...nats.config, ...settings });
  return {
    ...queueOf(easel, "nats", stream, id),
    subject,
    publish: (ending, body, headers) => publishToNats(nats, subject(ending), body, headers),
  };
}

/**
 * Starts Redis and NATS. `queues` maps each type of queue trigger to a function that makes an empty
 * stream. That gives what `queueOf` does, and `deadLetters()`, as a list of texts.
 */
export async function startBrokers(easel) {
  const [redis, nats] = await Promise.all([startRedis(), startNats()]);
  const readEmbedded = await embeddedReader(easel);

  const queues = {
    async embedded(stream = uniqueName("stream")) {
      const deadLetters = async (name = `${stream}:dlq`) =>
        (await readEmbedded(name)).map(({ text }) => text);
      return { ...queueOf(easel, "embedded", stream), deadLetters };
    },
    async redis(stream = uniqueName("stream")) {
      const deadLetters = async (name = `${stream}:dlq`) =>
        (await readRedisStream(redis, name)).map(({ fields }) => JSON.stringify(fields));
      return { ...(await redisQueue(easel, redis, { stream })), deadLetters };
    },
    async nats(stream = uniqueName("stream")) {
      const dlqSubject = `dead-${stream}`;
      await createNatsStream(nats, dlqSubject);
      const queue = await natsQueue(easel, nats, { stream, settings: { dlqSubject } });
      const deadLetters = async () =>
        (await readNatsStream(nats, dlqSubject)).map(({ text }) => text);
      return { ...queue, dlqSubject, deadLetters };
    },
  };
  return { redis, nats, queues, readEmbedded };
}
