import assert from "node:assert/strict";
import { test } from "node:test";

import { createScriptRoute, rawRequest, requestHead, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { assertRefusal } from "../support/refusals.js";

const NOT_FOUND = { message: "Route not found" };

const easel = await startEasel();
const { id: projectId } = await easel.call("get_project");

for (const title of [
  "GET /",
  "GET /users/:id",
  "GET /users/me",
  "PUT /users/:id",
  "PATCH /users/:id",
  "DELETE /users/:id",
  "GET /users/:id/posts/:post",
  "GET /files/*rest",
  "GET /files/index.html",
  "POST /v1.0/a_b-c~d",
]) {
  const [method, path] = title.split(" ");
  const code = `return ["${title}", ...["id", "post", "rest"].map(getRouteParam).filter(Boolean)];`;
  await liveScript(easel, code, { method, path });
}

async function send(request, host = "localhost") {
  const head = requestHead(`${request} HTTP/1.1`, `Host: ${host}`);
  const { status, headers, text } = await rawRequest(easel.routesUrl, head);
  return { status, headers, body: JSON.parse(text) };
}

for (const [request, ...expected] of [
  ["GET /", "GET /"],
  ["GET /?a=1", "GET /"],
  ["GET /users/7", "GET /users/:id", "7"],
  ["GET /users/7/", "GET /users/:id", "7"],
  ["GET /users/7?next=/users/me", "GET /users/:id", "7"],
  ["GET /users/me", "GET /users/me"],
  ["GET /users/%6De", "GET /users/me"],
  ["PUT /users/me", "PUT /users/:id", "me"],
  ["PATCH /users/7", "PATCH /users/:id", "7"],
  ["DELETE /users/7", "DELETE /users/:id", "7"],
  ["GET /users/me/posts/9", "GET /users/:id/posts/:post", "me", "9"],
  ["GET /users/Zo%C3%AB%20%F0%9F%98%80", "GET /users/:id", "Zoë 😀"],
  ["GET /users/Zoë", "GET /users/:id", "Zoë"],
  ["GET /users/a+b@example.com", "GET /users/:id", "a+b@example.com"],
  ["GET /users/a%2Fb", "GET /users/:id", "a/b"],
  ["GET /users/%2541", "GET /users/:id", "%41"],
  ["GET /users/100%", "GET /users/:id", "100%"],
  ["GET /users/Zo%EB", "GET /users/:id", "Zo\uFFFD"],
  ["GET /files/a/b%20c/d.txt", "GET /files/*rest", "a/b c/d.txt"],
  ["GET /files/index.html", "GET /files/index.html"],
  ["GET /files/index.html/more", "GET /files/*rest", "index.html/more"],
  ["GET /files", "GET /files/*rest"],
  ["POST /v1.0/a_b-c~d", "POST /v1.0/a_b-c~d"],
]) {
  test(`${request} reaches ${expected[0]}`, async () => {
    assert.deepEqual((await send(request)).body, expected);
  });
}

for (const request of [
  "GET /users",
  "GET /Users/7",
  "GET /users/7/posts",
  "GET /users//posts/9",
  "POST /mcp",
  "POST /api/tools/whoami",
  "GET /_/dev/users/7",
]) {
  test(`${request} matches no route`, async () => {
    const { status, body } = await send(request);
    assert.deepEqual([status, body], [404, NOT_FOUND]);
  });
}

for (const [request, allowed] of [
  ["POST /users/7", ["DELETE", "GET", "HEAD", "PATCH", "PUT"]],
  ["GET /v1.0/a_b-c~d", ["POST"]],
  ["OPTIONS /files/a", ["GET", "HEAD"]],
  ["PROPFIND /", ["GET", "HEAD"]],
]) {
  test(`${request} gets 405 and the methods that its path has`, async () => {
    const { status, headers } = await send(request);
    assert.deepEqual([status, headers.get("allow").split(", ").sort()], [405, allowed]);
  });
}

test("a route that is unpromoted, switched off or deleted is not found", async () => {
  const unpromoted = await createScriptRoute(easel, "return 1;", { projectId, active: true });
  const off = await liveScript(easel, "return 1;", { projectId });
  const deleted = await liveScript(easel, "return 1;", { projectId });
  await easel.call("save_route", { routeId: off.id, active: false });
  await easel.call("delete_route", { routeId: deleted.id });
  for (const { path } of [unpromoted, off, deleted]) {
    for (const method of ["GET", "POST"]) {
      assert.deepEqual((await send(`${method} ${path}`)).body, NOT_FOUND);
    }
  }
});

test("a query parameter is decoded, and a repeated one is a list", async () => {
  const { path } = await liveScript(easel, 'return { q: getQueryParam("q") };', { projectId });
  for (const [query, q] of [
    ["", ""],
    ["?q", ""],
    ["?Q=1", ""],
    ["?q=a+b%2Bc%26", "a b+c&"],
    ["?q=%E6%9D%8E", "李"],
    ["?&&q=a=b?c&", "a=b?c"],
    ["?q=50%", "50%"],
    ["?q=a&other=1&q=b", ["a", "b"]],
  ]) {
    assert.deepEqual((await send(`GET ${path}${query}`)).body, { q }, query);
  }
});

test("a project with a subdomain answers there alone, and the others share the rest", async () => {
  const shop = await easel.call("create_project", { name: "Shop", subdomain: "shop" });
  const blog = await easel.call("create_project", { name: "Blog" });
  await liveScript(easel, 'return "default";', { projectId, path: "/site" });
  await liveScript(easel, 'return "shop";', { projectId: shop.id, path: "/site" });
  await liveScript(easel, 'return "cart";', { projectId: shop.id, path: "/cart" });
  await liveScript(easel, 'return "posts";', { projectId: blog.id, path: "/posts" });

  for (const [host, path, body] of [
    ["shop.example.com", "/site", "shop"],
    ["SHOP.Example.com:8080", "/site", "shop"],
    ["shop.localhost", "/cart", "cart"],
    ["shop.example.com", "/posts", NOT_FOUND],
    ["example.com", "/site", "default"],
    ["example.com", "/posts", "posts"],
    ["example.com", "/cart", NOT_FOUND],
    ["shopping.example.com", "/site", "default"],
    ["[::1]:8080", "/site", "default"],
  ]) {
    assert.deepEqual((await send(`GET ${path}`, host)).body, body, host + path);
  }

  await easel.call("update_project", { projectId: shop.id, subdomain: "store" });
  assert.equal((await send("GET /cart", "store.example.com")).body, "cart");
  assert.equal((await send("GET /cart", "shop.example.com")).status, 404);

  const clash = await easel.refused("update_project", { projectId: shop.id, subdomain: "" });
  assertRefusal(clash, { code: "already_exists", field: "subdomain" }, "GET /site");
  assert.equal((await send("GET /site", "store.example.com")).body, "shop");
  assert.equal((await send("GET /site")).body, "default");
});

test("a whole URL as the target keeps its query, with or without a path", async () => {
  const site = await easel.call("create_project", { name: "Query", subdomain: "query" });
  const fields = { projectId: site.id, path: "/" };
  await liveScript(easel, 'return { q: getQueryParam("q") };', fields);
  for (const [target, q] of [
    ["http://query.example.com", ""],
    ["http://query.example.com/?q=1", "1"],
    ["http://query.example.com?q=1", "1"],
    ["http://query.example.com:8080?q=/users/7", "/users/7"],
    ["HTTP://query.example.com/?q=1", "1"],
    ["https://query.example.com?q=http://a/b", "http://a/b"],
  ]) {
    assert.deepEqual((await send(`GET ${target}`, "query.example.com")).body, { q }, target);
  }
});

test("the host of a whole URL counts, and the Host header does not", async () => {
  const site = await easel.call("create_project", { name: "Wiki", subdomain: "wiki" });
  for (const [name, id] of Object.entries({ wiki: site.id, default: projectId })) {
    const code = `return ["${name}", getHeader("host")];`;
    await liveScript(easel, code, { projectId: id, path: "/whose" });
  }
  for (const [authority, host, name] of [
    ["wiki.example.com", "example.com", "wiki"],
    ["wiki.example.com:8080", "example.com", "wiki"],
    ["example.com", "wiki.example.com", "default"],
    ["[::1]:8080", "wiki.example.com", "default"],
  ]) {
    assert.deepEqual((await send(`GET http://${authority}/whose`, host)).body, [name, authority]);
  }
});

for (const [what, target, host] of [
  ["a URL with a user", "http://wiki.example.com@example.com/users/7", "example.com"],
  ["a URL with no host", "http:///users/7", "example.com"],
  ["a Host with a path", "/users/7", "example.com/admin"],
  ["a Host with a user", "/users/7", "wiki.example.com@example.com"],
  ["a Host that lists two", "/users/7", "wiki.example.com, example.com"],
]) {
  test(`${what} gets 400, since its host is in doubt`, async () => {
    assert.equal((await send(`GET ${target}`, host)).status, 400);
  });
}
