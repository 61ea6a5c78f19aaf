// Calls to servers that offer HTTP/2.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createSecureServer } from "node:http2";
import { test } from "node:test";

import { CLIENTS, httpClientsOf } from "../support/http-clients.js";
import { startEasel } from "../support/index.js";
import { makeCertificate } from "../support/services.js";

const HOST = "127.0.0.1";
// More than the window that an HTTP/2 upload starts with.
const UPLOAD_BYTES = 200_000;
const TEXT = "An answer";

const { certificate, key } = await makeCertificate();
const TRUST = `[http]\nca_file = "${certificate}"\n`;
const [usual, listing] = await Promise.all([
  startEasel({ toml: TRUST }),
  startEasel({ toml: `${TRUST}http2 = ["${HOST}"]\n` }),
]);

/** Gives `{url, requests}`. The site offers HTTP/2, and HTTP/1.1 too if `allowHTTP1`. */
async function startSite(t, { allowHTTP1 }, answer) {
  const requests = [];
  const site = createSecureServer({
    cert: readFileSync(certificate),
    key: readFileSync(key),
    allowHTTP1,
  });
  site.on("secureConnection", (socket) => socket.unref());
  site.on("request", (request, response) => {
    requests.push({ path: request.url, version: request.httpVersion });
    answer(request.resume(), response);
  });
  await once(site.listen(0, HOST).unref(), "listening");
  t.after(() => site.close());
  return { url: `https://${HOST}:${site.address().port}`, requests };
}

const reply = (response, text) =>
  response.writeHead(200, { "content-type": "text/plain" }).end(text);

for (const client of CLIENTS) {
  test(`${client} gets a reply that comes before its upload has ended`, async (t) => {
    const site = await startSite(t, { allowHTTP1: true }, (_, response) => reply(response, TEXT));
    const send = httpClientsOf(usual);
    const upload = { url: site.url, method: "POST", body: `"y".repeat(${UPLOAD_BYTES})` };
    const calls = await Promise.all(Array.from({ length: 8 }, () => send(client, upload)));
    for (const { data, error } of calls) assert.equal(data, TEXT, error);
    assert.deepEqual(site.requests, Array(8).fill({ path: "/", version: "1.1" }));
  });

  test(`${client} reaches a listed server that speaks only HTTP/2`, async (t) => {
    const site = await startSite(t, { allowHTTP1: false }, (request, response) =>
      request.on("end", () => reply(response, TEXT)),
    );
    const send = httpClientsOf(listing);
    const post = { url: site.url, method: "POST", body: "1" };
    const calls = await Promise.all(Array.from({ length: 8 }, () => send(client, post)));
    for (const { data, error } of calls) assert.equal(data, TEXT, error);
    assert.deepEqual(site.requests, Array(8).fill({ path: "/", version: "2.0" }));
  });
}

test("over HTTP/2, a POST whose connection is lost is sent once", async (t) => {
  const site = await startSite(t, { allowHTTP1: false }, (request, response) =>
    request.on("end", () => {
      if (request.url === "/lost") request.stream.session.destroy();
      else reply(response, "hi");
    }),
  );
  const send = httpClientsOf(listing);
  const post = (path) => send("fetch", { url: site.url + path, method: "POST", body: "1" });
  assert.equal((await post("/")).data, "hi");
  assert.ok((await post("/lost")).error);
  assert.deepEqual(
    site.requests.map(({ path }) => path),
    ["/", "/lost"],
  );
});
