import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  cleanEnvironment,
  eventually,
  runProgram,
  startEasel,
  temporaryFolder,
} from "../support/index.js";

const ANY_PORTS = ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"];

const easel = await startEasel({ examples: true });

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);
const routesOf = async (server) => (await server.call("list_routes")).items;
const printed = (pattern) => eventually(() => pattern.exec(easel.stdout)[1]);
const shell = (command, input) =>
  runProgram("sh", ["-c", command], { env: cleanEnvironment(), input });

test("the printed curl line gets an answer", async () => {
  const reply = await fetch(await printed(/^ +curl (\S+)$/m));
  assert.deepEqual(await reply.json(), { message: "Hello, world!" });
});

for (const agent of ["claude", "codex"]) {
  test(`the line printed for ${agent} connects it as a creator`, async () => {
    const command = await printed(new RegExp(`^ +${agent} mcp add easel -- (.+)$`, "m"));
    const whoami = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "whoami" } };
    const { stdout } = await shell(command, JSON.stringify(whoami));
    assert.equal(JSON.parse(JSON.parse(stdout).result.content[0].text).role, "creator");
  });
}

test("the printed line for the editor gives a link to it", async () => {
  const { stdout } = await shell(await printed(/^ +(.+ open --data .*)$/m));
  assert.ok(stdout.startsWith(`${easel.adminUrl}/#code=`), stdout);
});

test("the examples are promoted, all but the shop are on, and they draw no warning", async () => {
  const routes = await routesOf(easel);
  assert.ok(routes.length >= 3);
  for (const { id, name } of routes) {
    const route = await easel.call("get_route", { routeId: id });
    const expected = [!name.includes("shop"), 1, false];
    assert.deepEqual([route.active, route.prodVersionNumber, route.uncommitted], expected);
    const target = { kind: "route", id };
    const { revision } = await easel.call("get_canvas", { target });
    const { issues = [] } = await easel.call("edit_canvas", { target, revision, ops: [] });
    assert.deepEqual(issues, [], name);
  }
});

for (const [path, json, status, text] of [
  ["/example/hello/Zo%C3%AB", undefined, 200, /Hello, Zoë!/],
  ["/example/time?zone=Europe/Paris", undefined, 200, /Europe\/Paris.*\d\d:\d\d/],
  ["/example/time?zone=Nowhere", undefined, 400, /zone/i],
  ["/example/quote", { items: [{ cents: 250, qty: 2 }] }, 200, /500/],
  ["/example/quote", {}, 400, /items/],
]) {
  test(`the example ${path} answers ${status}`, async () => {
    const reply = await easel.fetch(path, { json });
    assert.equal(reply.status, status);
    assert.match(await reply.text(), text);
  });
}

test("server.json names both addresses and the process", () => {
  const expected = { routes: easel.routesUrl, admin: easel.adminUrl, pid: easel.pid };
  assert.deepEqual(JSON.parse(readFileSync(join(easel.data, "server.json"), "utf8")), expected);
});

test("there is one project, an admin's token and a creator's", async () => {
  assert.equal((await easel.call("get_project")).name, "default");
  assert.equal((await easel.call("whoami")).role, "admin");
  assert.equal((await easel.call("whoami", {}, easel.agentToken)).role, "creator");
});

test("only the server's user can read the data files", () => {
  const names = readdirSync(easel.data, { recursive: true });
  assert.ok(names.includes("admin.token") && names.includes("agent.token"));
  for (const name of names) assert.match(modeOf(join(easel.data, name)), /^[67]00$/, name);
});

test("the tokens are in their own files, and neither stored nor printed elsewhere", () => {
  const files = readdirSync(easel.data, { recursive: true }).filter(
    (name) => !name.endsWith(".token") && statSync(join(easel.data, name)).isFile(),
  );
  const texts = files.map((name) => readFileSync(join(easel.data, name), "latin1"));
  for (const text of [...texts, easel.stdout, easel.log]) {
    assert.ok(!text.includes(easel.adminToken) && !text.includes(easel.agentToken));
  }
});

test("a new data folder is made private, under XDG_DATA_HOME by default", async () => {
  const home = join(temporaryFolder(), "Zoë's data");
  const env = { EASEL_DATA: "", XDG_DATA_HOME: home };
  const creation = ["token", "create", "--name", "first", "--role", "viewer"];
  assert.equal((await easel.cli(creation, { env })).code, 0);
  assert.equal(modeOf(join(home, "easel")), "700");
});

test("a second server on the folder refuses to start, and disturbs nothing", async () => {
  const { code, stderr } = await easel.cli(["serve", ...ANY_PORTS]);
  assert.equal(code, 1);
  assert.match(stderr, /already running/);
  assert.ok(stderr.includes(easel.data));
  assert.equal((await easel.cli(["call", "whoami"])).code, 0);
});

test("a later start neither restores a deleted example nor advertises it", async (t) => {
  const own = await startEasel({ examples: true });
  t.after(() => own.stop());
  const [hello] = (await own.call("list_routes", { search: "hello" })).items;
  await own.call("delete_route", { routeId: hello.id });
  const routes = await routesOf(own);

  await own.restart();
  assert.deepEqual(await routesOf(own), routes);
  await eventually(() => own.stdout.includes("codex mcp add"));
  assert.doesNotMatch(own.stdout, /curl/);
});

test("--no-examples at the first start holds for later ones", async (t) => {
  const own = await startEasel({ examples: false });
  t.after(() => own.stop());
  await own.restart({ examples: true });
  assert.deepEqual(await routesOf(own), []);
});
