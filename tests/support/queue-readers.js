// Reads what a queue really holds, without going through the code that wrote it.

import { createHash } from "node:crypto";
import { connect } from "node:net";
import { join } from "node:path";

import { block, chainRunner } from "./chains.js";
import { addIntegration, findIntegration } from "./project-values.js";
import { inTime } from "./waiting.js";

/** Returns a function that gives a stream of `events` as `[{id, text, headers}]`. */
export async function embeddedReader(easel, env = "development") {
  const { id } = await findIntegration(easel, "events");
  if (easel.clusterSettings) return sharedReader(easel, id, env);
  const path = join(easel.data, "integrations", env, `${id}.db`);
  const file = await addIntegration(easel, "database", "SQLite", { path });
  const sql = `SELECT id, CAST(payload AS TEXT) AS text, headers FROM messages
    WHERE stream = $1 ORDER BY id`;
  const js = `return dbQuery(${JSON.stringify(sql)}, [input]);`;
  const read = block("db_native", { connection: file.id, js });
  return async (stream) => {
    const rows = await chainRunner(easel).output([read], { body: stream });
    return rows.map((row) => ({ ...row, id: String(row.id), headers: JSON.parse(row.headers) }));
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
    return messages.map(({ seq, text, headers }) => {
      const own = JSON.parse(Buffer.from(headers["Easel-Headers"], "base64"));
      return { id: String(seq), text, headers: own };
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

async function firstMessage(socket) {
  let received = "";
  for await (const chunk of socket.setEncoding("utf8")) {
    received += chunk;
    const [, json] = /^MSG .*\r\n(.*)\r\n/m.exec(received) ?? [];
    if (json) return JSON.parse(json);
  }
  throw new Error(`NATS hung up after: ${received}`);
}

export async function askJetStream(nats, subject, request = {}) {
  const body = JSON.stringify(request);
  const socket = connect(nats.port, "127.0.0.1");
  const lines = [
    `CONNECT ${JSON.stringify({ verbose: false, auth_token: nats.config.token })}`,
    "SUB answer 1",
    `PUB $JS.API.${subject} answer ${Buffer.byteLength(body)}`,
    body,
  ];
  socket.write(`${lines.join("\r\n")}\r\n`);
  const answer = await inTime("JetStream to answer", firstMessage(socket));
  if (answer.error) throw new Error(`${subject}: ${answer.error.description}`);
  return answer;
}

/** The stream takes the subject of its own name. */
export function createNatsStream(nats, name) {
  return askJetStream(nats, `STREAM.CREATE.${name}`, { name, subjects: [name] });
}

export async function natsStreamLength(nats, name) {
  return (await askJetStream(nats, `STREAM.INFO.${name}`)).state.messages;
}

/** Gives a stream, or one subject of it, as `[{seq, text, headers}]`. */
export async function readNatsStream(nats, name, subject = name) {
  const decode = (base64 = "") => Buffer.from(base64, "base64").toString();
  const { state } = await askJetStream(nats, `STREAM.INFO.${name}`, { subjects_filter: subject });
  const messages = [];
  while (messages.length < (state.subjects?.[subject] ?? 0)) {
    const next = { seq: (messages.at(-1)?.seq ?? 0) + 1, next_by_subj: subject };
    const { message } = await askJetStream(nats, `STREAM.MSG.GET.${name}`, next);
    const headers = [...decode(message.hdrs).matchAll(/^(.+?): (.*)$/gm)];
    const pairs = headers.map(([, header, value]) => [header, value]);
    messages.push({
      seq: message.seq,
      text: decode(message.data),
      headers: Object.fromEntries(pairs),
    });
  }
  return messages;
}
