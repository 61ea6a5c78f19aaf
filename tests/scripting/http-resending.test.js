// A connection that dies after a request was sent leaves open whether the server acted on it.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { times } from "../support/crowd.js";
import { Flows, line, node, stepOf } from "../support/flows.js";
import { CLIENTS, httpClientsOf } from "../support/http-clients.js";
import { eventually, sendJson, startEasel, startMock } from "../support/index.js";
import { hasEnded } from "../support/runs.js";

const easel = await startEasel();
after(() => easel.stop());
const send = httpClientsOf(easel);

const hangUp = (socket) => socket.destroy();
const reset = (socket) => socket.resetAndDestroy();

/** A shop that takes each request to /charge, and then does `drop` in place of a reply. */
async function startShop(drop = hangUp) {
  const shop = await startMock(({ path }, response) => {
    if (path === "/charge") drop(response.socket);
    else if (path === "/moved") response.writeHead(307, { location: "/charge" }).end();
    else sendJson(response, 5);
  });
  return { ...shop, charges: () => shop.requests.filter(({ path }) => path === "/charge") };
}

const connectionsOf = ({ requests }) => new Set(requests.map(({ connection }) => connection)).size;

for (const client of CLIENTS) {
  for (const [what, request, drop] of [
    ["a POST", { method: "POST", body: '"a"' }],
    ["a POST without a body", { method: "POST" }],
    ["a POST that ends in a reset", { method: "POST", body: '"a"' }, reset],
    ["a PUT", { method: "PUT", body: '"a"' }],
    ["a PATCH", { method: "PATCH", body: '"a"' }],
    ["a DELETE", { method: "DELETE" }],
  ]) {
    test(`${client} sends ${what} once, when a reused connection dies`, async () => {
      const shop = await startShop(drop);
      await send(client, { url: `${shop.url}/price` });
      const { error } = await send(client, { url: `${shop.url}/charge`, ...request });
      assert.deepEqual([shop.charges().length, connectionsOf(shop)], [1, 1]);
      assert.match(error, /closed|reset|empty reply|no reply/i);
    });
  }

  test(`${client} sends a POST once, when the connection dies after a redirect`, async () => {
    const shop = await startShop();
    const { error } = await send(client, { url: `${shop.url}/moved`, method: "POST", body: '"a"' });
    assert.equal(shop.charges().length, 1);
    assert.ok(error);
  });

  test(`${client} tries no other idle connection with a POST`, async () => {
    const count = 8;
    const held = [];
    const shop = await startMock(({ method }, response) => {
      if (method === "POST") return hangUp(response.socket);
      if (held.push(response) === count) held.forEach((each) => sendJson(each, 5));
    });
    await Promise.all(times(count, () => send(client, { url: shop.url })));
    const { error } = await send(client, { url: shop.url, method: "POST", body: '"a"' });
    assert.equal(shop.requests.length - count, 1);
    assert.ok(error);
  });

  test(`${client} asks again with a GET, when a reused connection dies`, async () => {
    const shop = await startMock((_, response) =>
      shop.requests.length === 2 ? hangUp(response.socket) : sendJson(response, 5),
    );
    await send(client, { url: shop.url });
    assert.equal((await send(client, { url: shop.url, as: "json" })).data, 5);
    assert.equal(shop.requests.length, 3);
  });

  test(`${client} reuses one connection for its POSTs`, async () => {
    const shop = await startShop();
    for (let round = 0; round < 4; round += 1) {
      assert.equal(
        (await send(client, { url: shop.url, method: "POST", body: '"a"' })).status,
        200,
      );
    }
    assert.deepEqual([shop.requests.length, connectionsOf(shop)], [4, 1]);
  });

  test(`${client} sends a POST after the server has closed the idle connection`, async () => {
    const shop = await startShop();
    for (let round = 0; round < 3; round += 1) {
      assert.equal(
        (await send(client, { url: shop.url, method: "POST", body: '"a"' })).status,
        200,
      );
      await shop.closeIdle();
    }
    assert.deepEqual([shop.requests.length, connectionsOf(shop)], [3, 3]);
  });
}

test("fetch sends a method of its own once", async () => {
  const shop = await startShop();
  await send("fetch", { url: shop.url });
  const { error } = await send("fetch", { url: `${shop.url}/charge`, method: "PURGE" });
  assert.equal(shop.charges().length, 1);
  assert.ok(error);
});

test("a flow whose POST gets no reply fails, having sent it once", async () => {
  const shop = await startShop();
  const price = node("httprequest", { url: `${shop.url}/price` });
  const charge = node("httprequest", { url: `${shop.url}/charge`, method: "POST", body: [1] });
  await new Flows(easel).failed(line(price, charge));
  assert.equal(shop.charges().length, 1);
});

test("a Telegram message that gets no reply is sent once", async (t) => {
  const texts = [];
  const api = await startMock(({ path, text }, response) => {
    // A long poll stays open.
    if (path.endsWith("/getUpdates")) return;
    if (path.endsWith("/sendMessage")) texts.push(/first|second/.exec(text)[0]);
    if (text.includes("second")) return hangUp(response.socket);
    sendJson(response, { ok: true, result: { message_id: 1, chat: { id: 1 } } });
  });
  const toml = `[telegram]\ntoken = "1:mock"\nchat_id = 1\napi_url = "${api.url}"\n`;
  const own = await startEasel({ toml });
  t.after(() => own.stop());

  const flows = new Flows(own);
  const messages = line(node("tg", { text: "first" }), node("tg", { text: "second" }));
  const started = await flows.start(messages);
  const run = await eventually(async () => {
    const now = await flows.get(started, 5);
    return hasEnded(now) && now;
  });
  assert.deepEqual(texts, ["first", "second"]);
  assert.notEqual(stepOf(run, "n2").result, "sent");
});
