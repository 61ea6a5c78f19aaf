// Calls to servers with private certificates, and calls through a proxy.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { Flows, line, node } from "../support/flows.js";
import { CLIENTS, httpClientsOf } from "../support/http-clients.js";
import {
  runEasel,
  runProgram,
  sendJson,
  startEasel,
  startMock,
  temporaryFolder,
} from "../support/index.js";

// The proxy listens on 127.0.0.1, so a rule for one of these is no rule for the proxy.
const SITE = "127.0.0.2";
const EXEMPT = "127.0.0.3";
const PASSWORD = "p@ss-of-the-proxy";

/** Makes a certificate for `SITE` and its key, signed by `issuer` or else by itself. */
async function certify(subject, issuer) {
  const folder = temporaryFolder();
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const { code, stderr } = await runProgram("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"],
    ...["-subj", `/CN=${subject}`, "-addext", `subjectAltName=IP:${SITE}`],
    ...["-out", cert, "-keyout", key],
    ...(issuer ? ["-CA", issuer.cert, "-CAkey", issuer.key] : []),
  ]);
  assert.equal(code, 0, stderr);
  return { cert, key };
}

const greet = (_, response) => response.writeHead(200, { "content-type": "text/plain" }).end("hi");

async function startSecureSite(authority, { host = SITE, answer = greet } = {}) {
  const { cert, key } = await certify("Site", authority);
  return startMock(answer, { host, tls: { cert: readFileSync(cert), key: readFileSync(key) } });
}

/** A forward proxy, for the mocks that `admit` was given and no other address. */
async function startForwardProxy() {
  const sites = new Set();
  const tunnels = [];
  const proxy = await startMock(({ method, url, headers, body }, response) => {
    if (url.startsWith("/") || !sites.has(new URL(url).host)) return sendJson(response, {}, 403);
    httpRequest(url, { method, headers, agent: false })
      .on("response", (reply) => {
        const type = reply.headers["content-type"] ?? "text/plain";
        const location = reply.headers.location ?? [];
        reply.pipe(response.writeHead(reply.statusCode, { "content-type": type, location }));
      })
      .on("error", () => response.destroy())
      .end(body);
  });
  proxy.server.on("connect", ({ url, headers }, caller) => {
    tunnels.push({ url, headers });
    caller.on("error", () => {});
    if (!sites.has(url)) return caller.end("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n");
    const [host, port] = url.split(":");
    const site = connect(port, host, () => caller.write("HTTP/1.1 200 OK\r\n\r\n")).unref();
    site.on("error", () => caller.destroy());
    caller.pipe(site).pipe(caller);
  });
  function admit(site) {
    sites.add(new URL(site.url).host);
    return site;
  }
  return { ...proxy, tunnels, admit, count: () => proxy.requests.length + tunnels.length };
}

async function startOwn(t, options) {
  const easel = await startEasel(options);
  t.after(() => easel.stop());
  return { easel, send: httpClientsOf(easel), flows: new Flows(easel) };
}

const [company, partner, stranger] = await Promise.all(
  ["Company", "Partner", "Stranger"].map((name) => certify(name)),
);
const ALLOW_SITE = `[fetch]\nallow = ["${SITE}/32"]\n`;
const TRUST_COMPANY = `[http]\nca_file = "${company.cert}"\n`;

for (const [setting, options, trusted] of [
  ["SSL_CERT_FILE", { env: { SSL_CERT_FILE: company.cert } }, [company]],
  ["ca_file", { toml: TRUST_COMPANY }, [company]],
  [
    "ca_file beside SSL_CERT_FILE",
    { toml: TRUST_COMPANY, env: { SSL_CERT_FILE: partner.cert } },
    [company, partner],
  ],
]) {
  test(`${setting} adds trust in its authorities, and in no other`, async (t) => {
    const toml = ALLOW_SITE + (options.toml ?? "");
    const { send, flows } = await startOwn(t, { ...options, toml });
    for (const authority of trusted) {
      const { url } = await startSecureSite(authority);
      for (const client of CLIENTS) {
        const { data, error } = await send(client, { url });
        assert.equal(data, "hi", error);
      }
      assert.equal(await flows.output(node("fetch", { url })), "hi");
    }

    const unknown = await startSecureSite(stranger);
    const misnamed = await startSecureSite(company, { host: EXEMPT });
    for (const { url, requests } of [unknown, misnamed]) {
      assert.match((await send("fetch", { url })).error, /certificate/i);
      assert.equal(requests.length, 0);
    }
  });
}

test("with a proxy", async (t) => {
  const proxy = await startForwardProxy();
  const address = proxy.url.replace("//", `//easel:${encodeURIComponent(PASSWORD)}@`);
  const credentials = `Basic ${btoa(`easel:${PASSWORD}`)}`;
  const { easel, send, flows } = await startOwn(t, {
    toml: `${ALLOW_SITE}${TRUST_COMPANY}proxy = "${address}"\nno_proxy = ["${EXEMPT}"]\n`,
  });

  for (const client of CLIENTS) {
    await t.test(`${client} sends a plain request to it`, async () => {
      const site = proxy.admit(await startMock(greet, { host: SITE }));
      const url = `${site.url}/orders?id=1`;
      const { data, error } = await send(client, { url, method: "POST", body: '"é"' });
      assert.equal(data, "hi", error);
      const { method, url: target, text, headers } = proxy.requests.at(-1);
      assert.deepEqual([method, target, text], ["POST", url, "é"]);
      assert.equal(headers["proxy-authorization"], credentials);
    });

    await t.test(`${client} tunnels https through it`, async () => {
      const site = proxy.admit(await startSecureSite(company));
      const { data, error } = await send(client, { url: site.url, headers: { Cookie: "a=1" } });
      assert.equal(data, "hi", error);
      const { url, headers } = proxy.tunnels.at(-1);
      const secretsIn = (seen) => [seen["proxy-authorization"], seen.cookie];
      assert.equal(url, `${SITE}:${site.port}`);
      assert.deepEqual(secretsIn(headers), [credentials, undefined]);
      assert.deepEqual(secretsIn(site.requests[0].headers), [undefined, "a=1"]);
    });
  }

  await t.test("a certificate is still checked", async () => {
    const { url } = proxy.admit(await startSecureSite(stranger));
    assert.match((await send("fetch", { url })).error, /certificate/i);
  });

  await t.test("a host in no_proxy is called directly, after a redirect too", async () => {
    const exempt = await startMock(greet, { host: EXEMPT });
    const redirect = (_, response) => response.writeHead(302, { location: exempt.url }).end();
    const site = proxy.admit(await startMock(redirect, { host: SITE }));
    const before = proxy.count();
    for (const { url } of [exempt, site]) assert.equal((await send("fetch", { url })).data, "hi");
    assert.equal(proxy.count() - before, 1);
    for (const { headers } of exempt.requests) assert.ok(!("proxy-authorization" in headers));
  });

  await t.test("its refusal is the failure, and nothing goes around it", async () => {
    const site = await startSecureSite(company);
    const { error } = await send("httprequest", { url: site.url });
    assertMentions(error, "403", /proxy|tunnel/i);
    assert.equal(site.requests.length, 0);
    assert.doesNotMatch(error + easel.log, /of-the-proxy/);
  });

  await t.test("a POST that gets no reply is sent once", async () => {
    const answer = (request, response) =>
      request.method === "POST" ? response.destroy() : greet(request, response);
    for (const start of [
      () => startMock(answer, { host: SITE }),
      () => startSecureSite(company, { answer }),
    ]) {
      const { url, requests } = proxy.admit(await start());
      await send("fetch", { url });
      assert.ok((await send("fetch", { url, method: "POST", body: '"a"' })).error);
      assert.equal(requests.length, 2);
    }
  });

  await t.test("the fetch block's guard judges the site, and not the proxy", async () => {
    const { url } = proxy.admit(await startMock(greet, { host: SITE }));
    assert.equal(await flows.output(node("fetch", { url })), "hi");
    assert.equal(proxy.requests.at(-1).url, `${url}/`);
  });

  await t.test(
    "the fetch block's guard refuses loopback before the proxy hears of it",
    async () => {
      const site = proxy.admit(await startMock(greet));
      const exempt = await startMock(greet, { host: EXEMPT });
      const before = proxy.count();
      for (const url of [
        site.url,
        `https://127.0.0.1:${site.port}`,
        `http://localhost:${site.port}`,
        `http://2130706433:${site.port}`,
        proxy.url,
        exempt.url,
      ]) {
        assertMentions((await flows.failed(node("fetch", { url }))).error, /fetch\W+allow/);
      }
      assert.deepEqual([proxy.count() - before, site.requests, exempt.requests], [0, [], []]);
    },
  );

  await t.test("the guard is not passed by a connection that is open to the proxy", async () => {
    const { url, requests } = proxy.admit(await startMock(greet));
    const run = await flows.failed(line(node("httprequest", { url }), node("fetch", { url })));
    assertMentions(run.error, "n2", /fetch\W+allow/);
    assert.equal(requests.length, 1);
  });
});

const notPem = join(temporaryFolder(), "notes.txt");
writeFileSync(notPem, "No certificate is here.\n");

for (const [what, setting, mentioned] of [
  ["a ca_file that is missing", `ca_file = "${notPem}.gone"`, ["ca_file", "notes.txt.gone"]],
  ["a ca_file without a certificate", `ca_file = "${notPem}"`, ["ca_file", /certificate|PEM/]],
  ["a proxy that is no URL", 'proxy = "not a url"', ["proxy", "http://"]],
]) {
  test(`${what} stops the start, and is named`, async () => {
    const data = temporaryFolder();
    writeFileSync(join(data, "easel.toml"), `[http]\n${setting}\n`);
    const flags = ["--data", data, "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
    const { code, stderr } = await runEasel(["serve", ...flags]);
    assert.equal(code, 1);
    assertMentions(stderr, ...mentioned);
  });
}
