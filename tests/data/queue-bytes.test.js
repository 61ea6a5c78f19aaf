// A message keeps its bytes and its headers: into a run, out of one, and as a dead letter.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { natsQueue, startBrokers } from "../support/brokers.js";
import { block, chainRunner, respond, returns, throws } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, script, startEasel } from "../support/index.js";
import { readNatsStream, readRedisBytes } from "../support/queue-readers.js";
import { crashServer, gate, Runs, workflowOf } from "../support/runs.js";

// None is UTF-8.
const BINARIES = [
  "089601ff",
  "ff0001",
  "c328", // a sequence that breaks off
  "eda080", // half of a surrogate pair
  "7b2261223a22ff227d", // {"a":"?"}, which is JSON but for one byte
  Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString("hex"),
];
const [BINARY] = BINARIES;
// Each is text, which parsing and writing anew would change.
const TEXTS = ['\uFEFF{"a": 1}', '{ "n": 1.10, "n": 2 }', "one\0two\r\n", ""];

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const { redis, nats, queues, readEmbedded } = await startBrokers(easel);
const { run } = chainRunner(easel);

const hexOf = (text) => Buffer.from(text).toString("hex");
/** A script's expression for the hex of a Buffer, and for any other value that value. */
const shown = (value) => `(Buffer.isBuffer(${value}) ? ${value}.toString("hex") : ${value})`;
const connectionOf = (queue) => queue.integrationId ?? "events";

async function sendBytes(queue, ...hexes) {
  const value = "return input.map((hex) => Buffer.from(hex, 'hex'));";
  const data = { connection: connectionOf(queue), destination: queue.stream, failWhen: "any" };
  const sending = block("queue_send", { ...data, bulk: true, payload: { source: "js", value } });
  const call = await run([sending], { body: hexes });
  assert.equal(call.status, 200, JSON.stringify(call.error));
}

function untilEqual(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

// `payloadIn` is where a script finds the payload of a message, and `read` gives those of a stream.
const BROKERS = {
  embedded: {
    payloadIn: (message) => message,
    read: async (stream) => (await readEmbedded(stream)).map(({ bytes }) => bytes),
  },
  redis: {
    payloadIn: (message) => `${message}.data`,
    read: async (stream) => (await readRedisBytes(redis, stream)).map(([, value]) => value),
  },
  nats: {
    payloadIn: (message) => message,
    read: async (stream) => (await readNatsStream(nats, stream)).map(({ bytes }) => bytes),
  },
};

for (const [type, { payloadIn, read }] of Object.entries(BROKERS)) {
  const stored = async (stream) => (await read(stream)).map(hexOf);

  describe(type, { concurrency: true }, () => {
    test("a Buffer is sent as its bytes, and so is a view of a part of one", async () => {
      const queue = await queues[type]();
      await sendBytes(queue, ...BINARIES);
      const js = "return client.send(input, Buffer.from([1, 255, 0, 2]).subarray(1, 3));";
      const data = { connection: connectionOf(queue), mode: "raw", js };
      await run([block("queue_send", data, { success: [respond()] })], { body: queue.stream });
      assert.deepEqual(await stored(queue.stream), [...BINARIES, "ff00"]);
    });

    test("a message that is not UTF-8 comes as a Buffer, and one that is as text", async () => {
      const [queue, effect] = [await queues[type](), endpoint()];
      await queue.listen(await workflowOf(easel, [effect.write(shown(payloadIn("input")))]));
      await sendBytes(queue, ...BINARIES, hexOf("Zoë\0\uFFFD"));
      await effect.reached(BINARIES.length + 1);
      assert.deepEqual(effect.values, [...BINARIES, "Zoë\0\uFFFD"]);
    });

    test("a batch has its Buffers in input and in trigger.data", async () => {
      const [queue, effect] = [await queues[type](), endpoint()];
      await sendBytes(queue, BINARY, hexOf("text"));
      const lists = `[input, trigger.data.map(({ data }) => data)]`;
      const chain = [effect.write(`${lists}.flat().map((each) => ${shown(payloadIn("each"))})`)];
      await queue.listen(await workflowOf(easel, chain), { batchSize: 2, maxWaitMs: 300_000 });
      await effect.reached();
      assert.deepEqual(effect.values, [[BINARY, "text", BINARY, "text"]]);
    });

    test("a message that is passed on keeps its bytes", async () => {
      const [queue, next] = [await queues[type](), await queues[type]()];
      const data = { connection: connectionOf(next), destination: next.stream, useParam: true };
      await queue.listen(await workflowOf(easel, [block("queue_send", data)]));
      await sendBytes(queue, BINARY);
      await untilEqual(() => stored(next.stream), [BINARY]);
    });

    for (const [name, chain, commitMode] of [
      ["a failed run", [throws("cannot be handled")], "auto"],
      ["moveToDLQ", [script("await trigger.connection.moveToDLQ('not ours');")], "manual"],
    ]) {
      test(`the dead letter of ${name} has the message's bytes, there and back`, async () => {
        const queue = await queues[type]();
        const hexes = [...BINARIES, ...TEXTS.map(hexOf)];
        await sendBytes(queue, ...hexes);
        const fields = { commitMode, maxAttempts: 1, batchSize: hexes.length, maxWaitMs: 300_000 };
        const trigger = await queue.listen(await workflowOf(easel, chain), fields);
        await untilEqual(() => stored(queue.dlqSubject ?? `${queue.stream}:dlq`), hexes);

        await easel.call("save_trigger", { ...trigger, devActive: false });
        await easel.call("resend_dead_letters", trigger);
        assert.deepEqual(await stored(queue.stream), [...hexes, ...hexes]);
      });
    }
  });
}

describe("headers and fields", { concurrency: true }, () => {
  const failAlways = async (queue) =>
    queue.listen(await workflowOf(easel, [throws("cannot be handled")]), { maxAttempts: 1 });
  /** The order of different headers has no meaning, but that of one header's values has. */
  const byName = (lines) =>
    lines.toSorted((a, b) => a.split(":")[0].localeCompare(b.split(":")[0]));
  const notEasels = (lines) => byName(lines.filter((line) => !line.startsWith("Easel-")));

  const HEADERS = {
    "several values": ["Tag: b", "Tag: a", "tag: c"],
    "a value that is not UTF-8": ["Name: Ren\xe9e"],
  };

  for (const [name, headers] of Object.entries(HEADERS)) {
    test(`a NATS dead letter keeps a header with ${name}`, async () => {
      const queue = await queues.nats();
      await failAlways(queue);
      await queue.publish("orders", "text", [`Nats-Msg-Id: 1`, ...headers]);
      const letter = await eventually(
        async () => (await readNatsStream(nats, queue.dlqSubject))[0] ?? false,
      );
      assert.deepEqual(notEasels(letter.headerLines), byName(headers));
    });
  }

  test("a dead letter that Easel kept goes back with its subject, bytes and headers", async () => {
    const queue = await natsQueue(easel, nats);
    const trigger = await failAlways(queue);
    const headers = [...HEADERS["several values"], ...HEADERS["a value that is not UTF-8"]];
    await queue.publish("orders", Buffer.from(BINARY, "hex"), headers);
    await eventually(async () => (await easel.call("list_dead_letters", trigger)).items.length > 0);
    await easel.call("save_trigger", { ...trigger, devActive: false });
    await easel.call("resend_dead_letters", trigger);
    const [, again] = await readNatsStream(nats, queue.stream, queue.subject("orders"));
    assert.deepEqual([hexOf(again.bytes), byName(again.headerLines)], [BINARY, byName(headers)]);
  });

  test("a Redis dead letter keeps each field, in order, whatever its name", async () => {
    const queue = await queues.redis();
    const trigger = await failAlways(queue);
    const fields = String.raw`'z', '1', 'tag', 'a', 'tag', 'b', '\255', '\254', '', ''`;
    await redis.command("EVAL", `redis.call('XADD', KEYS[1], '*', ${fields})`, 1, queue.stream);
    const [entry] = await readRedisBytes(redis, queue.stream);
    const letter = await eventually(
      async () => (await readRedisBytes(redis, `${queue.stream}:dlq`))[0] ?? false,
    );
    assert.deepEqual(letter.slice(0, entry.length), entry);

    await easel.call("save_trigger", { ...trigger, devActive: false });
    await easel.call("resend_dead_letters", trigger);
    assert.deepEqual(await readRedisBytes(redis, queue.stream), [entry, entry]);
  });
});

test("on Redis, a command in a raw block gives bytes as a Buffer", async () => {
  const queue = await queues.redis();
  await sendBytes(queue, BINARY);
  const js = `const [[, [, value]]] = await client.xrange(input, "-", "+");
    return ${shown("value")};`;
  const data = { connection: queue.integrationId, mode: "raw", js };
  const reading = block("queue_send", data, { success: [respond()] });
  assert.equal((await run([reading], { body: queue.stream })).body, BINARY);
});

test("a message is still a Buffer when its run goes on after a crash", async () => {
  const waiting = [];
  for (const [type, { payloadIn }] of Object.entries(BROKERS)) {
    const queue = await queues[type]();
    const chain = [gate(), returns(shown(payloadIn("trigger.data[0].data")))];
    const workflow = await workflowOf(easel, chain);
    await queue.listen(workflow);
    await sendBytes(queue, BINARY);
    waiting.push(await runs.until(await runs.firstOf(workflow), "waiting"));
  }
  await crashServer(easel);
  for (const each of waiting) {
    await runs.answer(each);
    assert.equal(await runs.output(each), BINARY);
  }
});
