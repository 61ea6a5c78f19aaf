import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { connect } from "node:tls";
import { fileURLToPath } from "node:url";

import {
  connectRaw,
  eventually,
  inTime,
  requestHead,
  runEasel,
  runProgram,
  startEasel,
  temporaryFolder,
} from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { connectAgent } from "../support/mcp-clients.js";

/** The certificates are for this name alone, as a real one would be. Nothing looks it up. */
const NAME = "easel.example";
const FLOW = fileURLToPath(
  new URL("../../examples/flows/approve_a_greeting.json", import.meta.url),
);

/** Makes a certificate and its key, signed by `issuer` or else by itself. */
async function certify(subject, issuer) {
  const folder = temporaryFolder();
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const { code, stderr } = await runProgram("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"],
    ...["-subj", `/CN=${subject}`, "-addext", `subjectAltName=DNS:${NAME}`],
    ...["-out", certificate, "-keyout", key],
    ...(issuer ? ["-CA", issuer.certificate, "-CAkey", issuer.key] : []),
  ]);
  assert.equal(code, 0, stderr);
  return { certificate, key };
}

function tomlOf({ certificate, key }, more = "") {
  return `[tls]\ncertificate = "${certificate}"\nkey = "${key}"\n${more}`;
}

const root = await certify("Root");
const intermediate = await certify("Intermediate", root);
const own = await certify(NAME, intermediate);
const chain = [own, intermediate].map(({ certificate }) => readFileSync(certificate));
writeFileSync(own.certificate, Buffer.concat(chain));
const TRUST = { ca: readFileSync(root.certificate), servername: NAME };

const easel = await startEasel();
after(() => easel.stop());
await liveScript(easel, "return getHeader('x-real-ip');", { path: "/hello" });
await liveScript(easel, "return getRawBody();", {
  method: "POST",
  path: "/echo",
  acceptedContentTypes: ["application/octet-stream"],
});
await easel.restart({ toml: tomlOf(own) });

async function fetchSecurely(url, { body, ...options } = {}) {
  const outgoing = request(url, { ...TRUST, agent: false, ...options }).end(body);
  const [reply] = await inTime(`a reply from ${url}`, once(outgoing, "response"));
  const subject = reply.socket.getPeerCertificate().subject?.CN;
  const bytes = await inTime("its body", buffer(reply));
  const isReused = outgoing.reusedSocket;
  return { status: reply.statusCode, bytes, text: String(bytes), subject, isReused };
}

async function assertServes() {
  const { status, text } = await fetchSecurely(`${easel.routesUrl}/hello`);
  assert.deepEqual([status, text], [200, '"127.0.0.1"']);
}

test("both ports speak TLS, and send the whole chain", async () => {
  for (const url of [easel.routesUrl, easel.adminUrl]) assert.ok(easel.stdout.includes(url), url);
  await assertServes();
  assert.match((await fetchSecurely(`${easel.adminUrl}/`)).text, /<html/);
  const headers = {
    authorization: `Bearer ${easel.adminToken}`,
    "content-type": "application/json",
    origin: easel.adminUrl,
  };
  const call = { method: "POST", headers, body: "{}" };
  const { text } = await fetchSecurely(`${easel.adminUrl}/api/tools/get_instance_info`, call);
  assert.equal(JSON.parse(text).routesUrl, easel.routesUrl);
});

test("large bodies pass both ways, one after another on one connection", async (t) => {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const headers = { "content-type": "application/octet-stream" };
  for (const [index, size] of [1, 16_384, 16_385, 5_000_000, 7].entries()) {
    const body = Buffer.alloc(size, `${size} bytes. `);
    const reply = await fetchSecurely(`${easel.routesUrl}/echo`, {
      method: "POST",
      headers,
      body,
      agent,
    });
    assert.ok(reply.bytes.equals(body), `${size} bytes`);
    assert.equal(reply.isReused, index > 0);
  }
});

test("requests that arrive in one record are all answered", async () => {
  const socket = connect({ ...TRUST, host: "127.0.0.1", port: new URL(easel.routesUrl).port });
  const head = (...more) => requestHead("GET /hello HTTP/1.1", `Host: ${NAME}`, ...more);
  socket.write(head().repeat(299) + head("Connection: close"));
  const replies = String(await inTime("the replies", buffer(socket)));
  assert.equal(replies.match(/HTTP\/1\.1 200 /g).length, 300);
});

test("plain HTTP, a stalled handshake and TLS 1.1 get no service, and hold up nobody", async () => {
  const [plain, stalled] = await Promise.all([1, 2].map(() => connectRaw(easel.routesUrl)));
  stalled.write(Buffer.from([0x16, 3, 1, 2]));
  plain.write(requestHead("GET /hello HTTP/1.1", "Host: localhost"));
  assert.doesNotMatch(String(await plain.closed()), / 200 /);

  const old = { minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "DEFAULT@SECLEVEL=0" };
  await assert.rejects(
    fetchSecurely(`${easel.routesUrl}/hello`, old),
    /protocol version|hang up|ECONNRESET/,
  );
  await assertServes();
  stalled.destroy();
});

test("commands reach their own server, though its certificate names another host", async (t) => {
  for (const [args, printed, input] of [
    [["call", "whoami"], /"admin"/],
    [["open"], /^https:\/\/127\.0\.0\.1:\d+\/#code=/m],
    [["token", "list"], /agent/],
    [["run", FLOW], /"approved": ?true/, "y\n"],
  ]) {
    const { code, stdout, stderr } = await easel.cli(args, { input });
    assert.equal(code, 0, stderr);
    assert.match(stdout, printed);
  }
  const agent = await connectAgent(t, easel, "2025-11-25", "stdio");
  assert.equal((await agent.call("whoami")).name, "agent");
});

test("through EASEL_URL, a command sends no token to a server that it cannot verify", async () => {
  const env = { EASEL_URL: easel.adminUrl, EASEL_TOKEN: easel.adminToken };
  const { code, stderr } = await runEasel(["call", "whoami"], { env });
  assert.equal(code, 1);
  assert.match(stderr, /certificate/);
});

test("a renewed certificate is served with no restart, and the old one until its key is there", async () => {
  const renewed = await certify("Renewed", root);
  const subjectAt = async (url) => (await fetchSecurely(`${url}/healthz`)).subject;
  const subjects = () => Promise.all([easel.routesUrl, easel.adminUrl].map(subjectAt));

  copyFileSync(renewed.certificate, own.certificate);
  assert.deepEqual(await subjects(), [NAME, NAME]);
  await eventually(() => assert.match(easel.log, /tls\.key.*stays in use/));

  copyFileSync(renewed.key, own.key);
  assert.deepEqual(await subjects(), ["Renewed", "Renewed"]);
  assert.equal((await easel.cli(["call", "whoami"])).code, 0);
});

test("ports picks the ports that have TLS", async () => {
  await easel.restart({ toml: tomlOf(own, 'ports = ["routes"]') });
  await assertServes();
  assert.match(easel.adminUrl, /^http:/);
  assert.equal((await easel.cli(["call", "whoami"])).code, 0);

  await easel.restart({ toml: tomlOf(own, 'ports = ["admin"]') });
  assert.equal((await easel.fetch("/hello")).status, 200);
  assert.equal((await fetchSecurely(`${easel.adminUrl}/healthz`)).status, 200);
});

for (const [what, toml, reason] of [
  ["a missing file", tomlOf({ ...own, certificate: `${own.key}.gone` }), /key\.pem\.gone/],
  ["a certificate with no key", `[tls]\ncertificate = "${own.certificate}"`, /tls.*key/],
  ["another certificate's key", tomlOf({ ...own, key: root.key }), /key\.pem|key.*certificate/],
  ["a key in the certificate's place", tomlOf({ ...own, certificate: own.key }), /certificate/],
  ["an unknown port", tomlOf(own, 'ports = ["editor"]'), /tls\.ports.*admin/],
]) {
  test(`${what} stops the start, and is named`, () =>
    assert.rejects(startEasel({ toml }), ({ message }) => {
      assert.match(message, /code 1 before it was ready/);
      assert.match(message, reason);
      return true;
    }));
}
