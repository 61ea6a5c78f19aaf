import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, routeOf } from "../support/chains.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { addIntegration, findIntegration } from "../support/project-values.js";
import { startRedis } from "../support/services.js";

const [easel, redis] = await Promise.all([startEasel(), startRedis()]);
const { output, failure } = chainRunner(easel);
const stores = {
  Embedded: await findIntegration(easel, "cache"),
  Redis: await addIntegration(easel, "kv", "Redis", redis.config),
};

let keysMade = 0;
const newKey = () => `key:${++keysMade}`;
const causeOf = (error) => `${error.message} ${error.detail}`;

const STORED_FORMS = [
  ["text as it is", "plain", "plain"],
  ["empty text", "", ""],
  ["text that looks like JSON", '{ "a": 1 }', '{ "a": 1 }'],
  ["text that looks like a number", "007", "007"],
  ["text that looks like code", "js: return 1", "js: return 1"],
  ["any character", "Zoë 台北 🎨\r\n\0end", "Zoë 台北 🎨\r\n\0end"],
  ["a number as JSON", 1.5, "1.5"],
  ["false as JSON", false, "false"],
  ["null as JSON", null, "null"],
  ["an object as JSON", { a: [1, "é"] }, '{"a":[1,"é"]}'],
];

// None is UTF-8: stray bytes, a sequence that breaks off, and half of a surrogate pair.
const BINARIES = ["ff0001", "c328", "eda080"];
const AS_HEX = "(value) => (Buffer.isBuffer(value) ? value.toString('hex') : { other: value })";

// Each is a list of calls on the keys `k` and `other`, with what each call gives.
const COMMANDS = {
  "set, get and del": [
    ["kv.get(k)", null],
    ["kv.set(k, 'v')", "OK"],
    ["kv.get(k)", "v"],
    ["kv.exists(k, other)", 1],
    ["kv.del(k, other)", 1],
    ["kv.exists(k)", 0],
  ],
  "conditional sets": [
    ["kv.set(k, 'a', 'XX')", null],
    ["kv.set(k, 'b', 'NX', 'EX', 1000)", "OK"],
    ["kv.set(k, 'c', 'nx')", null],
    ["kv.setnx(k, 'd')", 0],
    ["kv.getset(k, 'e')", "b"],
    ["kv.getdel(k)", "e"],
    ["kv.setnx(k, 'f')", 1],
  ],
  "several keys at once": [
    ["kv.mset(k, 1, other, 'é')", "OK"],
    ["kv.mget(k, 'absent', other)", ["1", null, "é"]],
    ["kv.mget([k, other])", ["1", "é"]],
    ["kv.keys(other + '*').then((keys) => keys.length)", 1],
  ],
  counters: [
    ["kv.incr(k)", 1],
    ["kv.incrby(k, 10)", 11],
    ["kv.decr(k)", 10],
    ["kv.decrby(k, '15')", -5],
    ["kv.incrbyfloat(k, 0.5)", "-4.5"],
    ["kv.incrby(other, 9007199254740993n).then(String)", "9007199254740993"],
  ],
  "append and strlen, in bytes": [
    ["kv.append(k, 'a')", 1],
    ["kv.append(k, 'é')", 3],
    ["kv.strlen(k)", 3],
  ],
  expiry: [
    ["kv.ttl(k)", -2],
    ["kv.expire(k, 1000)", 0],
    ["kv.incr(k)", 1],
    ["kv.ttl(k)", -1],
    ["kv.expire(k, 1000)", 1],
    ["kv.incr(k)", 2],
    ["kv.ttl(k).then((left) => left > 900 && left <= 1000)", true],
    ["kv.persist(k)", 1],
    ["kv.setex(other, 1000, 'v')", "OK"],
    ["kv.pttl(other).then((left) => left > 900000)", true],
    ["kv.expireat(k, 1)", 1],
    ["kv.get(k)", null],
  ],
  "calls in parallel": [["Promise.all([kv.incr(k), kv.incr(k)]).then((n) => n.sort())", [1, 2]]],
};

for (const [variant, { id: connection }] of Object.entries(stores)) {
  const kv = (operation, key, data) =>
    block("kv_operations", { connection, operation, key, ...data });
  const raw = (js) => block("kv_raw", { connection, js });
  const inspect = (key) => easel.call("kv_get", { integrationId: connection, key });

  for (const [name, body, stored] of STORED_FORMS) {
    test(`${variant}: set stores ${name}`, async () => {
      const key = newKey();
      const chain = [kv("set", key, { useParam: true }), kv("get", key), returns("[input]")];
      assert.deepEqual(await output(chain, { body }), [stored]);
    });
  }

  test(`${variant}: set and delete give true, and an absent key reads as null`, async () => {
    const key = newKey();
    assert.equal(await output([kv("get", key)]), null);
    assert.equal(await output([kv("set", key, { value: "v" })]), true);
    assert.equal(await output([kv("delete", key)]), true);
    assert.equal(await output([kv("delete", key)]), true);
    assert.equal(await output([kv("get", key, { parseJson: true })]), null);
  });

  test(`${variant}: the key, the value and the ttl may be computed`, async () => {
    const data = { value: "js: return { n: input.n }", ttl: "js: return input.ttl" };
    const key = "a key\r\nwith * and é";
    await output([kv("set", "js: return input.key", data)], { body: { key, n: 2, ttl: "1000" } });
    const { ttlSeconds, ...rest } = await inspect(key);
    assert.deepEqual(rest, { key, found: true, value: '{"n":2}', truncated: false });
    assert.ok(ttlSeconds > 900 && ttlSeconds <= 1000, `${ttlSeconds}`);
    assert.equal((await inspect(key.toUpperCase())).found, false);
  });

  test(`${variant}: a missing key is an error, not a key that all requests share`, async () => {
    for (const key of ["js: return undefined", "js: return null"]) {
      assertMentions(causeOf(await failure([kv("set", key, { value: "v" })])), "key");
    }
    assert.equal((await inspect("undefined")).found, false);
  });

  test(`${variant}: parseJson keeps every digit, and fails on other text`, async () => {
    const key = newKey();
    const read = kv("get", key, { parseJson: true });
    const write = kv("set", key, { value: "js: return { id: 9007199254740993n }" });
    assert.equal(await output([write, read, returns("String(input.id)")]), "9007199254740993");
    const error = await failure([kv("set", key, { value: "{oops" }), read]);
    assert.equal(error.message, "failed to execute get kv block");
    assertMentions(error.detail, "JSON");
  });

  test(`${variant}: keepResult gives the input beside the result`, async () => {
    const key = newKey();
    for (const [operation, result] of [
      ["incr", 1],
      ["set", true],
      ["get", "v"],
      ["delete", true],
    ]) {
      const step = kv(operation, key, { keepResult: true, value: operation === "set" ? "v" : 1 });
      assert.deepEqual(await output([step], { body: { a: 1 } }), { input: { a: 1 }, result });
    }
  });

  test(`${variant}: a value goes when its ttl has passed`, async () => {
    const key = newKey();
    await output([kv("set", key, { value: "v", ttl: 1 })]);
    await eventually(async () => !(await inspect(key)).found);
    assert.equal(await output([kv("get", key)]), null);
  });

  test(`${variant}: a ttl that is not positive means no expiry`, async () => {
    for (const ttl of [undefined, 0, -5, "", "js: return null"]) {
      const key = newKey();
      await output([kv("set", key, { value: 1, ttl: 1000 }), kv("set", key, { value: 2, ttl })]);
      const { value, ttlSeconds } = await inspect(key);
      assert.deepEqual([value, ttlSeconds], ["2", null], `ttl ${ttl}`);
    }
  });

  test(`${variant}: incr counts from nothing, and refuses other text`, async () => {
    const key = newKey();
    assert.equal(await output([kv("incr", key), kv("incr", key)]), 2);
    const error = await failure([kv("set", key, { value: "many" }), kv("incr", key)]);
    assert.equal(error.message, "failed to execute incr kv block");
    assertMentions(error.detail, "not an integer");
  });

  test(`${variant}: a counter with a ttl expires`, async () => {
    const key = newKey();
    await output([kv("incr", key, { ttl: 1000 })]);
    assert.ok((await inspect(key)).ttlSeconds > 900);
  });

  test(`${variant}: a large value comes back whole, and kv_get cuts it`, async () => {
    const key = newKey();
    const write = kv("set", key, { value: "js: return 'é'.repeat(2e6)" });
    const chain = [write, kv("get", key), returns("input === 'é'.repeat(2e6)")];
    assert.equal(await output(chain), true);
    const { value, truncated } = await inspect(key);
    assert.deepEqual([value, truncated], [`${"é".repeat(9999)}…`, true]);
  });

  test(`${variant}: kv_get tells that a key is absent`, async () => {
    const absent = { key: "absent", found: false, value: null, truncated: false, ttlSeconds: null };
    assert.deepEqual(await inspect("absent"), absent);
  });

  for (const [name, calls] of Object.entries(COMMANDS)) {
    test(`${variant}: kv_raw offers ${name}`, async () => {
      const results = calls.map(([call]) => `await ${call}`).join(", ");
      const js = `const k = "${newKey()}", other = k + ":other"; return [${results}];`;
      assert.deepEqual(
        await output([raw(js)]),
        calls.map(([, result]) => result),
      );
    });
  }

  test(`${variant}: set stores a Buffer as its bytes, and get gives it back`, async () => {
    for (const hex of BINARIES) {
      const [key, copy] = [newKey(), newKey()];
      const chain = [
        kv("set", key, { value: `js: return Buffer.from("${hex}", "hex")` }),
        kv("get", key),
        kv("set", copy, { useParam: true }),
        kv("get", copy),
        raw(`return [(${AS_HEX})(input), await kv.strlen("${copy}")];`),
      ];
      assert.deepEqual(await output(chain), [hex, hex.length / 2]);
    }
  });

  test(`${variant}: a Buffer that holds UTF-8 reads as text`, async () => {
    const key = newKey();
    const write = kv("set", key, { value: "js: return Buffer.from('Zoë \\uFFFD')" });
    assert.deepEqual(await output([write, kv("get", key), returns("[input]")]), ["Zoë \uFFFD"]);
  });

  test(`${variant}: every command's reply has bytes as a Buffer`, async () => {
    for (const hex of BINARIES) {
      const js = `const k = "${newKey()}", bytes = Buffer.from(input, "hex");
        await kv.set(k, bytes);
        const replies = [await kv.get(k), ...(await kv.mget(k, k)), await kv.getset(k, "")];
        for (const byte of bytes) await kv.append(k, Uint8Array.of(byte));
        return [...replies, await kv.getdel(k)].map(${AS_HEX});`;
      assert.deepEqual(await output([raw(js)], { body: hex }), Array(5).fill(hex));
    }
  });

  test(`${variant}: keys that differ only in bytes that are not UTF-8 stay apart`, async () => {
    const js = `const keyOf = (byte) => Buffer.concat([Buffer.from("bytes:"), Buffer.of(byte)]);
      await kv.mset(keyOf(0xfe), "first", keyOf(0xff), "second");
      return (await kv.mget(await kv.keys("bytes:*"))).sort();`;
    assert.deepEqual(await output([raw(js)]), ["first", "second"]);
  });

  test(`${variant}: kv_get finds bytes, and parseJson does not pass them off as JSON`, async () => {
    const key = newKey();
    await output([raw(`return kv.set("${key}", Buffer.of(0x22, 0xff, 0x22));`)]);
    assertMentions((await failure([kv("get", key, { parseJson: true })])).detail, "JSON");
    const { found, value } = await inspect(key);
    assert.ok(found && value && !JSON.stringify(value).includes("\uFFFD"), JSON.stringify(value));
  });

  test(`${variant}: an integer beyond 2^53 is a BigInt`, async () => {
    const key = newKey();
    const count = (amount) => [
      kv("incr", key, { value: amount }),
      returns("[typeof input, `${input}`]"),
    ];
    assert.deepEqual(await output(count("9007199254740991")), ["number", "9007199254740991"]);
    assert.deepEqual(await output(count("2")), ["bigint", "9007199254740993"]);
    const js = `return (await kv.decrby("${newKey()}", 2n ** 63n - 1n)) === 1n - 2n ** 63n;`;
    assert.equal(await output([raw(js)]), true);
  });

  test(`${variant}: a script can catch a command's error, and go on`, async () => {
    const js = `const why = await kv.get().catch((error) => error.message);
      return [why, await kv.ping()];`;
    const [why, pong] = await output([raw(js)]);
    assertMentions(why, "wrong number of arguments");
    assert.equal(pong, "PONG");
  });

  test(`${variant}: the public never sees why a command failed`, async () => {
    const route = await routeOf(easel, [raw("return kv.get();"), respond()]);
    await publish(easel, route);
    const reply = await easel.fetch(route.path);
    assert.deepEqual([reply.status, (await reply.json()).error], [500, "Internal server error"]);
  });
}

test("the embedded store names a command that it lacks, which Redis runs", async () => {
  const js = "await kv.lpush('list', 'a', 'b'); return kv.lrange('list', 0, -1);";
  const error = await failure([block("kv_raw", { connection: "cache", js })]);
  assertMentions(causeOf(error), "lpush", "unsupported", "Redis");
  assert.deepEqual(await output([block("kv_raw", { connection: stores.Redis.id, js })]), [
    "b",
    "a",
  ]);
});

test("a list from Redis that is too large as a whole is refused", async () => {
  const fill = `for i = 1, 150 do redis.call("RPUSH", KEYS[1], string.rep("x", 1000000)) end`;
  await redis.command("EVAL", fill, "1", "large");
  const js = "return (await kv.lrange('large', 0, -1)).length;";
  const error = await failure([block("kv_raw", { connection: stores.Redis.id, js })]);
  assertMentions(causeOf(error), "query_result_bytes_max");
  await redis.command("DEL", "large");
});

test("other programs see in Redis exactly the key and the value that were set", async () => {
  const data = { connection: stores.Redis.name, operation: "set", key: "shared", value: "Zoë" };
  await output([block("kv_operations", data)]);
  assert.equal(await redis.command("GET", "shared"), "Zoë");
});

test("bytes pass between Easel and other programs on Redis, in any place of a reply", async () => {
  const data = { connection: stores.Redis.id, operation: "set", key: "ours" };
  await output([block("kv_operations", { ...data, value: "js: return Buffer.of(255, 0, 1)" })]);
  const lua = String.raw`redis.call('HSET', 'theirs', '\254', '\255\0\1')
    return { redis.call('GET', 'ours'):byte(1, -1) }`;
  assert.equal(await redis.command("EVAL", lua, 0), "255\n0\n1");

  const js = `const [, pair] = await kv.hscan("theirs", 0); return pair.map(${AS_HEX});`;
  const pair = await output([block("kv_raw", { connection: stores.Redis.id, js })]);
  assert.deepEqual(pair, ["fe", "ff0001"]);
});

test("a command that changes a Redis connection does not reach later requests", async () => {
  const raw = (js) => block("kv_raw", { connection: stores.Redis.id, js });
  await redis.command("SET", "home", "first database");
  for (const call of ["kv.select(3)", "kv.multi()", "kv.subscribe('news')"]) {
    await output([raw(`await ${call}.catch(() => {}); return 1;`)]);
    assert.equal(await output([raw("return kv.get('home');")]), "first database", call);
  }
});

test("the connection may be computed, and must be a key-value store", async () => {
  const get = block("kv_operations", {
    connection: "js: return input",
    operation: "get",
    key: "z",
  });
  assert.equal(await output([get], { body: "cache" }), null);
  assertMentions(causeOf(await failure([get], { body: "cahce" })), "cahce");
  assertMentions(causeOf(await failure([get], { body: "main" })), "main", /kv|key-value/);
});

test("kv exists only inside kv_raw", async () => {
  const ping = block("kv_raw", { connection: "cache", js: "return kv.ping();" });
  assert.equal(await output([ping, returns("typeof kv")]), "undefined");
});
