// Reads what a queue really holds, without going through the code that wrote it.

import { createHash } from "node:crypto";
import { connect } from "node:net";
import { join } from "node:path";

import { block, chainRunner } from "./chains.js";
import { addIntegration, findIntegration } from "./project-values.js";
import { uniqueName } from "./names.js";
import { inTime } from "./waiting.js";

/** Returns a function that gives a stream of `events` as `[{id, text, bytes, headers}]`. */
export async function embeddedReader(easel, env = "development") {
  const { id } = await findIntegration(easel, "events");
  if (easel.clusterSettings) return sharedReader(easel, id, env);
  const path = join(easel.data, "integrations", env, `${id}.db`);
  const file = await addIntegration(easel, "database", "SQLite", { path });
  const sql = `SELECT id, hex(payload) AS hex, headers FROM messages WHERE stream = $1 ORDER BY id`;
  const js = `return dbQuery(${JSON.stringify(sql)}, [input]);`;
  const read = block("db_native", { connection: file.id, js });
  return async (stream) => {
    const rows = await chainRunner(easel).output([read], { body: stream });
    return rows.map(({ id, hex, headers }) => {
      const bytes = Buffer.from(hex, "hex");
      return { id: String(id), text: bytes.toString(), bytes, headers: JSON.parse(headers) };
    });
  };
}

/** In a cluster, each stream of a queue is a subject of one JetStream stream. */
function sharedReader({ clusterSettings }, integrationId, env) {
  const nats = { port: new URL(clusterSettings.nats).port, config: {} };
  const hash = (text, length) => createHash("sha256").update(text).digest("hex").slice(0, length);
  const ending = `_${hash(integrationId, 24)}_${env === "production" ? "prod" : "dev"}`;
  return async (stream) => {
    const token = hash(stream, 32);
    const { streams } = await askJetStream(nats, "STREAM.NAMES", { subject: `*.${token}` });
    const name = streams?.find((each) => each.endsWith(ending));
    const messages = name ? await readNatsStream(nats, name, `${name}.${token}`) : [];
    return messages.map(({ seq, text, bytes, headers }) => {
      const own = JSON.parse(Buffer.from(headers["Easel-Headers"], "base64"));
      return { id: String(seq), text, bytes, headers: own };
    });
  };
}

/** Gives a stream as `[{id, fields}]`. */
export async function readRedisStream(redis, stream) {
  const lua = "return cjson.encode(redis.call('XRANGE', KEYS[1], '-', '+'))";
  const entries = Object.values(JSON.parse(await redis.command("EVAL", lua, 1, stream)));
  return entries.map(([id, flat]) => {
    const pairs = flat.flatMap((name, i) => (i % 2 === 0 ? [[name, flat[i + 1]]] : []));
    return { id, fields: Object.fromEntries(pairs) };
  });
}

/** Gives each entry of a stream as a list of Buffers: a field's name, its value, and so on. */
export async function readRedisBytes(redis, stream) {
  const lua = `local entries = {}
    for i, entry in ipairs(redis.call('XRANGE', KEYS[1], '-', '+')) do
      entries[i] = {}
      for j, part in ipairs(entry[2]) do entries[i][j] = { part:byte(1, -1) } end
    end
    return cjson.encode(entries)`;
  // Lua writes an empty list as an object.
  const entries = Object.values(JSON.parse(await redis.command("EVAL", lua, 1, stream)));
  return entries.map((parts) => parts.map((bytes) => Buffer.from(Object.values(bytes))));
}

async function firstMessage(socket) {
  let received = "";
  for await (const chunk of socket.setEncoding("utf8")) {
    received += chunk;
    const [, json] = /^MSG .*\r\n(.*)\r\n/m.exec(received) ?? [];
    if (json) return JSON.parse(json);
  }
  throw new Error(`NATS hung up after: ${received}`);
}

/**
 * Sends text or bytes as another program would, and gives JetStream's answer. Each of `headers` is
 * a line, in which a character stands for a byte.
 */
export async function publishToNats(nats, subject, body, headers = []) {
  const head = headers.length > 0 ? ["NATS/1.0", ...headers, "", ""].join("\r\n") : "";
  const message = Buffer.concat([Buffer.from(head, "latin1"), Buffer.from(body)]);
  // Tests run side by side, and each must get its own answer.
  const inbox = uniqueName("answer");
  const lines = [
    `CONNECT ${JSON.stringify({ verbose: false, headers: true, auth_token: nats.config.token })}`,
    `SUB ${inbox} 1`,
    head
      ? `HPUB ${subject} ${inbox} ${head.length} ${message.length}`
      : `PUB ${subject} ${inbox} ${message.length}`,
  ];
  const socket = connect(nats.port, "127.0.0.1");
  for (const part of [lines.join("\r\n"), "\r\n", message, "\r\n"]) socket.write(part);
  const answer = await inTime("JetStream to answer", firstMessage(socket));
  if (answer.error) throw new Error(`${subject}: ${answer.error.description}`);
  return answer;
}

/** With `null` as the request, it sends no body. */
export function askJetStream(nats, subject, request = {}) {
  return publishToNats(nats, `$JS.API.${subject}`, request ? JSON.stringify(request) : "");
}

/** The stream takes the subject of its own name, unless `config` says otherwise. */
export function createNatsStream(nats, name, config = {}) {
  return askJetStream(nats, `STREAM.CREATE.${name}`, { name, subjects: [name], ...config });
}

export function deleteNatsStream(nats, name) {
  return askJetStream(nats, `STREAM.DELETE.${name}`, null);
}

/** Makes a durable consumer, which is one that pulls unless `config` says otherwise. */
export function createNatsConsumer(nats, stream, name, config = {}) {
  return askJetStream(nats, `CONSUMER.DURABLE.CREATE.${stream}.${name}`, {
    stream_name: stream,
    config: { durable_name: name, ack_policy: "explicit", ...config },
  });
}

export async function natsConsumers(nats, stream) {
  return (await askJetStream(nats, `CONSUMER.LIST.${stream}`)).consumers;
}

export async function natsStreamLength(nats, name) {
  return (await askJetStream(nats, `STREAM.INFO.${name}`)).state.messages;
}

/**
 * Gives a stream, or one subject of it, as `[{seq, text, bytes, headers, headerLines}]`. The lines
 * are as `publishToNats` takes them.
 */
export async function readNatsStream(nats, name, subject = name) {
  const decode = (base64 = "") => Buffer.from(base64, "base64");
  const { state } = await askJetStream(nats, `STREAM.INFO.${name}`, { subjects_filter: subject });
  const messages = [];
  while (messages.length < (state.subjects?.[subject] ?? 0)) {
    const next = { seq: (messages.at(-1)?.seq ?? 0) + 1, next_by_subj: subject };
    const { message } = await askJetStream(nats, `STREAM.MSG.GET.${name}`, next);
    const headers = [
      ...decode(message.hdrs)
        .toString()
        .matchAll(/^(.+?): (.*)$/gm),
    ];
    const pairs = headers.map(([, header, value]) => [header, value]);
    messages.push({
      seq: message.seq,
      text: decode(message.data).toString(),
      bytes: decode(message.data),
      headers: Object.fromEntries(pairs),
      headerLines: decode(message.hdrs).toString("latin1").split("\r\n").slice(1, -2),
    });
  }
  return messages;
}
