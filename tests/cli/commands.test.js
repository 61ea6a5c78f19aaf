import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { runEasel, startEasel, startMock, temporaryFolder } from "../support/index.js";
import { assertRefusal } from "../support/refusals.js";

const easel = await startEasel();

async function outputOf(command) {
  const { code, stdout, stderr } = await command;
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout;
}

async function complaintOf(command, expectedCode = 1) {
  const { code, stdout, stderr } = await command;
  assert.deepEqual([code, stdout], [expectedCode, ""], stderr);
  return stderr;
}

const jsonOf = async (command) => JSON.parse(await outputOf(command));

test("--help names every command and the first step", async () => {
  const help = await outputOf(runEasel(["--help"]));
  for (const command of ["serve", "call", "token", "mcp", "reference"]) {
    assert.match(help, new RegExp(`^ +${command} +\\w+`, "m"));
  }
  assert.match(help, /easel serve/);
});

for (const [command, expected] of [
  ["serve", /--listen.*--admin.*--workers.*--no-examples/s],
  ["serve", /--data/],
  ["call", /TOOL.*JSON/s],
  ["token create", /--name.*--role.*--host/s],
  ["mcp", /agent\.token/],
]) {
  test(`${command} --help tells of ${expected.source}`, async () => {
    assert.match(await outputOf(runEasel([...command.split(" "), "--help"])), expected);
  });
}

test("--version is the server's version", async () => {
  const { version } = await easel.call("get_instance_info");
  assert.equal(await outputOf(runEasel(["--version"])), `easel ${version}\n`);
});

for (const [args, message] of [
  [[], /Usage/],
  [["serv"], /serv/],
  [["serve", "--port", "0"], /--port/],
  [["serve", "--workers", "0"], /--workers/],
  [["call"], /TOOL/],
  [["token"], /subcommand/],
  [["token", "create", "--name", "a"], /--role/],
  [["reference", "everything"], /blocks.*tools/],
]) {
  test(`easel ${args.join(" ")} is a usage error`, async () => {
    assert.match(await complaintOf(runEasel(args), 2), message);
  });
}

test("call acts as the admin, and prints the tool's result as JSON", async () => {
  assert.deepEqual(await jsonOf(easel.cli(["call", "whoami"])), await easel.call("whoami"));
  assert.match(await jsonOf(easel.cli(["call", "get_block_schemas"])), /jsrunner/);
});

test("call takes arguments from the command line or from stdin", async () => {
  const fields = JSON.stringify({ name: "Zoë's [1, 2] 😀", method: "GET", path: "/zoe" });
  const { id } = await jsonOf(easel.cli(["call", "save_route", fields]));
  const input = `\uFEFF{\r\n  "routeId": "${id}"\r\n}\r\n`;
  const route = await jsonOf(easel.cli(["call", "get_route", "-"], { input }));
  assert.equal(route.name, "Zoë's [1, 2] 😀");
});

test("--data works before and after the command, and beats EASEL_DATA", async () => {
  const env = { EASEL_DATA: temporaryFolder() };
  for (const args of [
    ["--data", easel.data, "call", "whoami"],
    ["call", "whoami", `--data=${easel.data}/`],
  ]) {
    assert.equal((await jsonOf(runEasel(args, { env }))).role, "admin");
  }
});

test("EASEL_URL and EASEL_TOKEN need no data folder", async () => {
  const env = { EASEL_URL: `${easel.adminUrl}/`, EASEL_TOKEN: `${easel.agentToken}\n` };
  assert.equal((await jsonOf(runEasel(["call", "whoami"], { env }))).role, "creator");
});

test("a proxy in the environment is not handed the token for a local server", async () => {
  const proxy = await startMock();
  const result = await jsonOf(easel.cli(["call", "whoami"], { env: { http_proxy: proxy.url } }));
  assert.deepEqual([result.role, proxy.requests.length], ["admin", 0]);
});

for (const [what, args, env, message] of [
  ["an unknown id", ["get_route", '{"routeId":"x"}'], {}, /Not found: Route not found/],
  ["a misspelt tool", ["list-routes"], {}, /list_routes/],
  ["arguments that are not JSON", ["get_route", "{routeId:x}"], {}, /not JSON.*column 2/],
  ["a wrong token", ["whoami"], { EASEL_TOKEN: "wrong" }, /token/],
  ["too low a role", ["list_tokens"], { EASEL_TOKEN: easel.agentToken }, /Admin role/],
  ["no server", ["whoami"], { EASEL_DATA: temporaryFolder() }, /No server.*easel serve/],
  ["the routes port as EASEL_URL", ["whoami"], { EASEL_URL: easel.routesUrl }, /answered 404/],
]) {
  test(`call with ${what} exits 1 and says why`, async () => {
    assert.match(await complaintOf(easel.cli(["call", ...args], { env })), message);
  });
}

test("call names a server that hangs up", async () => {
  const { url } = await startMock((_, response) => response.destroy());
  const complaint = await complaintOf(easel.cli(["call", "whoami"], { env: { EASEL_URL: url } }));
  assert.ok(complaint.includes(url), complaint);
});

test("after a crash, the token is not sent to whatever has taken the server's port", async () => {
  const crashed = await startEasel();
  await crashed.kill();
  const stranger = await startMock();
  const file = join(crashed.data, "server.json");
  writeFileSync(file, readFileSync(file, "utf8").replace(crashed.adminUrl, stranger.url));

  const { stderr } = await crashed.cli(["call", "whoami"]);
  assert.equal(stranger.requests.length, 0);
  assert.match(stderr, /No server is running/);
});

async function createToken(server, name, ...flags) {
  const stdout = await outputOf(server.cli(["token", "create", "--name", name, ...flags]));
  assert.match(stdout, /^\S{32,}\n$/);
  return stdout.trim();
}

test("a token made on a running server works at once, until it is revoked", async () => {
  const token = await createToken(easel, "Zoë's bot", "--role", "creator", "--host");
  assert.equal((await easel.call("whoami", {}, token)).name, "Zoë's bot");

  const list = await outputOf(easel.cli(["token", "list"]));
  const { role, host } = JSON.parse(list).find(({ name }) => name === "Zoë's bot");
  assert.deepEqual([role, host, list.includes(token)], ["creator", true, false]);

  await outputOf(easel.cli(["token", "revoke", "Zoë's bot"]));
  assertRefusal(await easel.refused("whoami", {}, token), "unauthorized");
});

test("tokens are made, listed and revoked while no server runs", async (t) => {
  const own = await startEasel();
  t.after(() => own.stop());
  await own.kill();
  const token = await createToken(own, "offline", "--role", "viewer");
  const { id } = (await jsonOf(own.cli(["token", "list"]))).find(({ role }) => role === "creator");
  await outputOf(own.cli(["token", "revoke", id]));

  await own.restart();
  assert.equal((await own.call("whoami", {}, token)).role, "viewer");
  assertRefusal(await own.refused("whoami", {}, own.agentToken), "unauthorized");
});

for (const [args, message] of [
  [["create", "--name", "x", "--role", "owner"], /role.*viewer.*creator.*admin/],
  [["create", "--name", "admin", "--role", "viewer"], /already exists/],
  [["create", "--name", "x", "--role", "viewer", "--project", "nowhere"], /Project not found/],
  [["revoke", "nobody"], /Token not found/],
]) {
  test(`token ${args.join(" ")} exits 1, with or without a server`, async () => {
    assert.match(await complaintOf(easel.cli(["token", ...args])), message);
    const env = { EASEL_DATA: temporaryFolder() };
    await outputOf(runEasel(["token", "create", "--name", "first", "--role", "viewer"], { env }));
    assert.match(await complaintOf(runEasel(["token", ...args], { env })), message);
  });
}

test("token list and revoke name a folder that has no store, and make none", async () => {
  const env = { EASEL_DATA: temporaryFolder() };
  for (const args of [["list"], ["revoke", "nobody"]]) {
    const complaint = await complaintOf(runEasel(["token", ...args], { env }));
    assert.ok(complaint.includes(`no Easel store in ${env.EASEL_DATA}`), complaint);
  }
});
