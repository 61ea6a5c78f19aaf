import assert from "node:assert/strict";
import { createHmac, scryptSync } from "node:crypto";
import { test } from "node:test";

import { block, respond, routeOf } from "../support/chains.js";
import { createScriptRoute, eventually, openShop, publish, startEasel } from "../support/index.js";
import { filesHolding } from "../support/project-values.js";

const PASSWORD = "crème brûlée 🎨";
const [SKETCHBOOK, PENCILS, CANVAS, LAST_EASEL] = [1, 2, 4, 5];

const easel = await startEasel({ examples: true, workers: 2 });
await openShop(easel);
const query = block("db_native", { connection: "main", js: "return dbQuery(input);" });
const sqlRoute = await routeOf(easel, [query, respond()], { method: "POST" });
await publish(easel, sqlRoute);
const sql = async (json) => (await easel.fetch(sqlRoute.path, { json })).json();

async function shop(path, json, { token, via = "fetch" } = {}) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const reply = await easel[via](`/example/shop/${path}`, { json, headers });
  return { status: reply.status, body: await reply.json() };
}

async function logIn(email, via) {
  await shop("signup", { email, password: PASSWORD }, { via });
  return (await shop("login", { email, password: PASSWORD }, { via })).body.token;
}

const buyer = await logIn("buyer@example.com");
const line = (productId, quantity = 1) => ({ productId, quantity });
const order = (items, token = buyer) => shop("orders", { items }, { token });
const everything = () =>
  Promise.all(
    ["products", "orders", "order_items"].map((name) => sql(`SELECT * FROM shop_${name}`)),
  );
const stockOf = async (id) =>
  (await sql(`SELECT stock FROM shop_products WHERE id = ${id}`))[0].stock;

test("the shop's canvases draw no warning", async () => {
  const { items } = await easel.call("list_routes", { search: "shop" });
  assert.equal(items.length, 4);
  for (const { id } of items) {
    const target = { kind: "route", id };
    const { revision } = await easel.call("get_canvas", { target });
    const { issues = [] } = await easel.call("edit_canvas", { target, revision, ops: [] });
    assert.deepEqual(issues, []);
  }
});

test("sign-up keeps only a salted hash of the password", async () => {
  const { status, body } = await shop("signup", { email: "New@Example.com", password: PASSWORD });
  assert.deepEqual([status, body], [201, { id: body.id, email: "new@example.com" }]);
  const users = await sql("SELECT password_salt AS salt, password_hash AS hash FROM shop_users");
  assert.notEqual(users[0].salt, users[1].salt);
  assert.equal(users[1].hash, scryptSync(PASSWORD, users[1].salt, 64).toString("hex"));
  assert.deepEqual(filesHolding(easel, PASSWORD), []);
});

test("an email gets one account, however many ask at once", async () => {
  const emails = ["twin@example.com", "TWIN@example.com", "Twin@example.com"];
  const replies = await Promise.all(
    emails.map((email) => shop("signup", { email, password: PASSWORD })),
  );
  assert.deepEqual(replies.map(({ status }) => status).sort(), [201, 409, 409]);
});

test("sign-up names a bad email and a short password", async () => {
  const { status, body } = await shop("signup", { email: "nobody", password: "short" });
  assert.deepEqual([status, body.errors.map(({ path }) => path)], [400, ["email", "password"]]);
});

test("log-in gives a token for an hour, however the accents were typed", async () => {
  const { body } = await shop("login", {
    email: "BUYER@example.com",
    password: PASSWORD.normalize("NFD"),
  });
  const { sub, iat, exp } = JSON.parse(Buffer.from(body.token.split(".")[1], "base64url"));
  assert.deepEqual([sub, exp - iat], ["1", 3600]);
});

test("a wrong password and an unknown email get the same answer", async () => {
  const wrong = await shop("login", { email: "buyer@example.com", password: "not this one" });
  assert.equal(wrong.status, 401);
  assert.deepEqual(await shop("login", { email: "who@example.com", password: PASSWORD }), wrong);
});

test("products come a page at a time", async () => {
  const { body } = await shop("products");
  assert.deepEqual(body.items[0], { id: 1, name: "Sketchbook", priceCents: 1250, stock: 100 });
  for (const [paging, ...expected] of [
    ["", [1, 2, 3, 4, 5], 1, false],
    ["pageSize=5", [1, 2, 3, 4, 5], 1, false],
    ["pageSize=2&page=2", [3, 4], 2, true],
    ["pageSize=2&page=3", [5], 3, false],
    ["page=9", [], 9, false],
  ]) {
    const { items, page, hasNext } = (await shop(`products?${paging}`)).body;
    assert.deepEqual([items.map(({ id }) => id), page, hasNext], expected);
  }
  for (const paging of ["page=0", "page=101", "pageSize=51", "page=two"]) {
    assert.equal((await shop(`products?${paging}`)).status, 400);
  }
});

test("a page is served from the cache, until it expires", async () => {
  const { items } = await easel.call("list_routes", { search: "products" });
  const traceOf = async () =>
    (await easel.call("call_route", { routeId: items[0].id })).trace.join();
  assert.match(await traceOf(), /db_getall/);
  await eventually(async () => !(await traceOf()).includes("db_getall"));

  await shop("products");
  await sql("UPDATE shop_products SET name = 'Gouache set' WHERE id = 3");
  await eventually(async () => (await shop("products")).body.items[2].name === "Gouache set");
});

test("an order lowers the stock, at the shop's own prices", async () => {
  const { status, body } = await order([{ ...line(SKETCHBOOK, 2), priceCents: 1 }, line(PENCILS)]);
  const items = [
    { ...line(SKETCHBOOK, 2), priceCents: 1250 },
    { ...line(PENCILS), priceCents: 690 },
  ];
  assert.deepEqual([status, body], [201, { id: body.id, items, totalCents: 3190 }]);
  assert.deepEqual([await stockOf(SKETCHBOOK), await stockOf(PENCILS)], [98, 39]);
  assert.deepEqual(await sql(`SELECT user_id FROM shop_orders WHERE id = ${body.id}`), [
    { user_id: 1 },
  ]);
});

test("an order that cannot be filled writes nothing", async () => {
  const before = await everything();
  for (const items of [
    [line(SKETCHBOOK), line(LAST_EASEL, 2)],
    [line(CANVAS, 6), line(CANVAS, 6)],
    [line(SKETCHBOOK), line(999)],
  ]) {
    const { status, body } = await order(items);
    assert.deepEqual([status, body.productId], [409, items[1].productId]);
  }
  for (const items of [[], [line(SKETCHBOOK, 0)], [line(SKETCHBOOK, -1)], [{ quantity: 1 }]]) {
    assert.equal((await order(items)).status, 400);
  }
  assert.deepEqual(await everything(), before);
});

test("an order needs a current token of this environment", async () => {
  const code = "return jwt.sign({ sub: '1', exp: 1 }, getConfig('SHOP_JWT_SECRET'));";
  const expiredRoute = await createScriptRoute(easel, code);
  await publish(easel, expiredRoute);
  const expired = await (await easel.fetch(expiredRoute.path)).json();
  const signedPart = buyer.slice(0, buyer.lastIndexOf("."));
  const withoutSecret = `${signedPart}.${createHmac("sha256", "").update(signedPart).digest("base64url")}`;
  const fromDevelopment = await logIn("buyer@example.com", "fetchDev");

  for (const token of ["", "nonsense", expired, withoutSecret, fromDevelopment]) {
    assert.equal((await order([line(SKETCHBOOK)], token)).status, 401, token);
  }
  const options = { token: fromDevelopment, via: "fetchDev" };
  assert.equal((await shop("orders", { items: [line(LAST_EASEL)] }, options)).status, 201);
  assert.equal(await stockOf(LAST_EASEL), 1);
});

test("of fifty orders at once for the last item, one gets it", async () => {
  const replies = await Promise.all(Array.from({ length: 50 }, () => order([line(LAST_EASEL)])));
  assert.deepEqual(replies.map(({ status }) => status).sort(), [201, ...Array(49).fill(409)]);
  assert.equal(await stockOf(LAST_EASEL), 0);
  const sold = await sql(`SELECT quantity FROM shop_order_items WHERE product_id = ${LAST_EASEL}`);
  assert.deepEqual(sold, [{ quantity: 1 }]);
});

test("a restart keeps the stock and the tokens", async () => {
  const before = await everything();
  await easel.restart();
  assert.deepEqual(await everything(), before);
  assert.equal((await order([line(PENCILS)])).status, 201);
});
