import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, savedAs } from "../support/chains.js";
import { startEasel } from "../support/index.js";
import { addIntegration } from "../support/project-values.js";
import {
  createNatsStream,
  embeddedReader,
  readNatsStream,
  readRedisStream,
} from "../support/queue-readers.js";
import { startNats, startRedis } from "../support/services.js";

const [easel, redis, nats] = await Promise.all([startEasel(), startRedis(), startNats()]);
const { run, failure } = chainRunner(easel);
const SENT = 200;
const FAILED = 502;

let streamsMade = 0;
const newName = () => `stream${++streamsMade}`;

function broker(connection, parts) {
  const branches = { success: [respond(SENT)], failure: [respond(FAILED)] };
  const send = async (data, body) => {
    const call = await run([block("queue_send", { connection, ...data }, branches)], { body });
    return [call.status, call.error ?? call.body];
  };
  const texts = async (stream) => (await parts.read(stream)).map(({ text }) => text);
  return { connection, send, texts, newStream: newName, ...parts };
}

const brokers = {
  Embedded: broker("events", {
    read: await embeddedReader(easel),
    receipt: (stream, { id }) => ({ stream, id }),
  }),
  Redis: broker((await addIntegration(easel, "queue", "Redis", redis.config)).id, {
    read: async (stream) =>
      (await readRedisStream(redis, stream)).map((each) => ({ ...each, text: each.fields.data })),
    receipt: (stream, { id }) => ({ stream, id }),
  }),
  NATS: broker((await addIntegration(easel, "queue", "NATS", nats.config)).id, {
    newStream: async () => (await createNatsStream(nats, newName())).config.name,
    read: (stream) => readNatsStream(nats, stream),
    receipt: (stream, { seq }) => ({ stream, seq, duplicate: false }),
  }),
};

const raw = (value) => ({ source: "raw", value });
const indexes = (entries) => entries.map(({ index }) => index);

for (const [variant, each] of Object.entries(brokers)) {
  const { connection, send, read, texts, newStream, receipt } = each;

  test(`${variant}: success gets the receipt of the stored message`, async () => {
    const destination = await newStream();
    const result = await send({ destination, payload: raw("Zoë 🎨\r\nsecond line") });
    const [message, ...more] = await read(destination);
    assert.deepEqual([message.text, more], ["Zoë 🎨\r\nsecond line", []]);
    assert.deepEqual(result, [SENT, receipt(destination, message)]);
  });

  test(`${variant}: text goes as it is, and the rest as JSON`, async () => {
    const destination = await newStream();
    for (const [payload, body] of [
      [raw("")],
      [raw(0)],
      [raw([1, { n: "js: return input" }]), 2],
      [{ source: "js", value: "return [9007199254740993n];" }],
      [{ source: "js", value: "return input;" }, "js: return 1"],
    ]) {
      assert.equal((await send({ destination, payload }, body))[0], SENT);
    }
    const expected = ["", "0", '[1,{"n":2}]', "[9007199254740993]", "js: return 1"];
    assert.deepEqual(await texts(destination), expected);
  });

  test(`${variant}: a list as input is sent in order, with a receipt for each`, async () => {
    const destination = await newStream();
    const result = await send({ destination, useParam: true }, ["a", 2, ["c"]]);
    assert.deepEqual(await texts(destination), ["a", "2", '["c"]']);
    const stored = await read(destination);
    const sent = stored.map((message, index) => ({ index, ...receipt(destination, message) }));
    assert.deepEqual(result, [SENT, { sent, failed: [] }]);
  });

  test(`${variant}: an empty list succeeds, and bulk needs a list`, async () => {
    const data = { destination: await newStream(), bulk: true };
    assert.deepEqual(await send({ ...data, payload: raw([]) }), [SENT, { sent: [], failed: [] }]);
    const [status, why] = await send({ ...data, payload: raw("js: return input") }, "one");
    assert.notEqual(status, SENT);
    assertMentions(JSON.stringify(why), /list|array/);
    assert.deepEqual(await read(data.destination), []);
  });

  test(`${variant}: a thousand messages go in one block`, async () => {
    const payload = { source: "js", value: "return Array.from({ length: 1000 }, (_, i) => i);" };
    const data = { connection, destination: await newStream(), bulk: true, payload };
    const success = [returns("[input.sent.length, input.failed]"), respond()];
    assert.deepEqual((await run([block("queue_send", data, { success })])).body, [1000, []]);
  });

  test(`${variant}: an envelope overrides the block's destination`, async () => {
    const [usual, other] = [await newStream(), await newStream()];
    const list = ["a", { payload: "b", destination: other }, { payload: "c" }];
    await send({ destination: usual, bulk: true, payload: raw(list) });
    assert.deepEqual([await texts(usual), await texts(other)], [["a", "c"], ["b"]]);
  });

  test(`${variant}: failWhen decides the handle of a partly sent list`, async () => {
    for (const [failWhen, expected] of [
      [undefined, SENT],
      ["any", FAILED],
    ]) {
      const destination = await newStream();
      const payload = raw([{ payload: "a", destination }, "lost", { payload: "c", destination }]);
      const [status, { sent, failed }] = await send({ bulk: true, payload, failWhen });
      assert.deepEqual([status, indexes(sent), indexes(failed)], [expected, [0, 2], [1]]);
      assertMentions(failed[0].error, "destination");
      assert.deepEqual(await texts(destination), ["a", "c"]);
    }
    const [status, { sent, failed }] = await send({ bulk: true, payload: raw([1, 2]) });
    assert.deepEqual([status, sent, indexes(failed)], [FAILED, [], [0, 1]]);
  });

  test(`${variant}: a missing destination leaves by failure, or else throws`, async () => {
    const data = { destination: "js: return input.to", payload: raw("x") };
    for (const body of [{ to: " " }, { to: null }, {}]) {
      const [status, { error, ...rest }] = await send(data, body);
      assert.deepEqual([status, rest], [FAILED, {}]);
      assertMentions(error, "destination");
    }
    const unwired = block("queue_send", { connection, ...data }, { success: [respond()] });
    const { message } = await failure([unwired], { body: {} });
    assert.match(message, /^failed to send message: .*destination/);
  });

  test(`${variant}: a message that is too large fails, and the next is sent`, async () => {
    const destination = await newStream();
    const payload = { source: "js", value: "return ['x'.repeat(9 * 2 ** 20), 'small'];" };
    const [, { failed }] = await send({ destination, bulk: true, payload });
    assertMentions(failed[0].error, "queue_message_bytes_max");
    assert.deepEqual(await texts(destination), ["small"]);
  });

  test(`${variant}: raw mode sends through client, and outputs its result`, async () => {
    const stream = await newStream();
    const js = "return { mine: await client.send(input, 'by hand') };";
    const result = await send({ mode: "raw", js }, stream);
    const [message] = await read(stream);
    assert.equal(message.text, "by hand");
    assert.deepEqual(result, [SENT, { mine: receipt(stream, message) }]);
  });

  test(`${variant}: raw mode cannot close the client, and errors leave by failure`, async () => {
    for (const js of [
      "await client.close();",
      "await client.quit();",
      "await client.send('', 1);",
    ]) {
      const [status, { error }] = await send({ mode: "raw", js });
      assert.deepEqual([status, typeof error], [FAILED, "string"], js);
    }
    assert.equal((await send({ destination: await newStream() }))[0], SENT);
  });
}

for (const variant of ["Embedded", "NATS"]) {
  const { send, read, texts, newStream } = brokers[variant];

  test(`${variant}: one object is one JSON message, even with a payload key`, async () => {
    const destination = await newStream();
    await send({ destination, useParam: true }, { payload: 1, destination: "elsewhere" });
    await send({ destination });
    assert.deepEqual(await texts(destination), ['{"payload":1,"destination":"elsewhere"}', "{}"]);
  });

  test(`${variant}: headers merge, and blank ones are dropped`, async () => {
    const destination = await newStream();
    const headers = { From: "js: return input", Kind: "usual", Blank: "" };
    const payload = raw(["a", { payload: "b", headers: { Kind: "special", Extra: "1" } }]);
    await send({ destination, bulk: true, headers, payload }, "shop");
    const js = "return client.send(input, 'c', { headers: { Kind: 'raw' } });";
    await send({ mode: "raw", js }, destination);
    assert.deepEqual(
      (await read(destination)).map((message) => message.headers),
      [
        { From: "shop", Kind: "usual" },
        { From: "shop", Kind: "special", Extra: "1" },
        { Kind: "raw" },
      ],
    );
  });
}

for (const variant of ["Embedded", "Redis"]) {
  const { send, texts, newStream } = brokers[variant];

  test(`${variant}: maxLen keeps the newest messages of that stream alone`, async () => {
    const [destination, other] = [newStream(), newStream()];
    await send({ destination: other, payload: raw("kept") });
    await send({ destination, useParam: true, options: { maxLen: 2 } }, [1, 2, 3, 4]);
    assert.deepEqual(await texts(destination), ["3", "4"]);
    await send({ mode: "raw", js: "return client.send(input, 5, { maxLen: 1 });" }, destination);
    assert.deepEqual([await texts(destination), await texts(other)], [["5"], ["kept"]]);
  });
}

test("on Redis, an object's keys become fields", async () => {
  const { send, read } = brokers.Redis;
  await send({ destination: "fields", useParam: true }, { name: "Zoë", n: 2, tags: ["a"] });
  await send({ destination: "fields", useParam: true }, {});
  assert.deepEqual(
    (await read("fields")).map(({ fields }) => fields),
    [{ name: "Zoë", n: "2", tags: '["a"]' }, { data: "{}" }],
  );
});

test("on Redis, a key of another type fails only its own message", async () => {
  await redis.command("SET", "taken", "text");
  const payload = raw([{ payload: 1, destination: "taken" }, 2]);
  const [, { sent, failed }] = await brokers.Redis.send({
    destination: "free",
    bulk: true,
    payload,
  });
  assert.deepEqual([indexes(failed), indexes(sent)], [[0], [1]]);
  assertMentions(failed[0].error, "WRONGTYPE");
});

test("on NATS, a repeated msgId is stored once", async () => {
  const { send, texts, newStream } = brokers.NATS;
  const destination = await newStream();
  await send({ destination, payload: raw("first"), options: { msgId: "js: return input" } }, "m1");
  const payload = raw([{ payload: "again", msgId: "m1" }]);
  const [, { sent }] = await send({ destination, bulk: true, payload });
  assert.deepEqual(sent, [{ index: 0, stream: destination, seq: 1, duplicate: true }]);
  assert.deepEqual(await texts(destination), ["first"]);
});

test("on NATS, what cannot be sent is refused with its cause", async () => {
  const { send, read, newStream } = brokers.NATS;
  const destination = await newStream();
  for (const [data, cause] of [
    [{ destination: "no.stream" }, /stream.*no\.stream/],
    [{ destination: `${destination} extra` }, /space/],
    [{ destination, headers: { Note: "one\r\nTwo: 2" } }, /Note/],
    [{ destination, payload: raw("js: return 'x'.repeat(2 ** 21)") }, /payload|large/i],
  ]) {
    const [status, { error }] = await send(data);
    assert.equal(status, FAILED);
    assertMentions(error, cause);
  }
  assert.deepEqual(await read(destination), []);
});

test("saveAsVariable keeps the output on both handles", async () => {
  const then = [returns("Object.keys(outputs.result).sort()"), respond()];
  const data = { connection: "events", destination: "js: return input.to" };
  const chain = [savedAs("result", block("queue_send", data, { success: then, failure: then }))];
  assert.deepEqual((await run(chain, { body: { to: "saved" } })).body, ["id", "stream"]);
  assert.deepEqual((await run(chain, { body: { to: "" } })).body, ["error"]);
});

test("an error after success is not taken for a failure to send", async () => {
  const branches = { success: [returns("null.x")], failure: [respond(FAILED)] };
  const data = { connection: "events", destination: "after" };
  assert.equal((await failure([block("queue_send", data, branches)])).block.type, "jsrunner");
});
