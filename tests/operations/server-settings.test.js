import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  cleanEnvironment,
  easelBinary,
  eventually,
  runEasel,
  startEasel,
  startMock,
  temporaryFolder,
} from "../support/index.js";
import { childrenOf } from "../support/proc.js";
import { Program } from "../support/program.js";

const ANY_PORT = "127.0.0.1:0";
const DEFAULT_LIMITS = { script_cpu_ms: 2000, worker_memory_mb: 1024, body_mb: 8 };
const BAD_PUBLIC_URL = /server\.public_url.*must be a URL/;

async function failedStart({ toml = "", env, listen = ANY_PORT, admin = ANY_PORT, data }) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "easel.toml"), toml);
  const flags = ["--data", data ?? folder, "--listen", listen, "--admin", admin, "--no-examples"];
  const { code, stdout, stderr } = await runEasel(["serve", ...flags], { env });
  assert.deepEqual([code, stdout], [1, ""], stderr);
  return stderr;
}

for (const [what, options, changed] of [
  ["no easel.toml", {}, {}],
  ["an empty table", { toml: "# Nothing yet.\n[limits]\n" }, {}],
  [
    "a file from Windows",
    { toml: "\uFEFF[limits]\r\nbody_mb = 2 # café\r\nscript_cpu_ms = 1_500\r\n" },
    { body_mb: 2, script_cpu_ms: 1500 },
  ],
  ["a dotted key and a quoted number", { toml: 'limits.body_mb = "3"' }, { body_mb: 3 }],
  [
    "a variable over the file",
    { toml: "[limits]\nbody_mb = 2\nscript_cpu_ms = 900", env: { EASEL_LIMITS_BODY_MB: "4" } },
    { body_mb: 4, script_cpu_ms: 900 },
  ],
  ["an empty variable", { env: { EASEL_LIMITS_BODY_MB: "" } }, {}],
]) {
  test(`the limits follow ${what}`, async (t) => {
    const easel = await startEasel(options);
    t.after(() => easel.stop());
    const { limits } = await easel.call("get_instance_info");
    assert.deepEqual(limits, { ...limits, ...DEFAULT_LIMITS, ...changed });
  });
}

for (const [what, options, message] of [
  ["an unknown key", { toml: "[limits]\nbody_md = 2" }, /easel\.toml.*body_md.*body_mb/],
  ["an unknown table", { toml: "[limit]\nbody_mb = 2" }, /easel\.toml.*limit\b.*limits/],
  ["a key outside its table", { toml: "body_mb = 2" }, /easel\.toml.*body_mb(?!.*mean "log")/],
  ["a value with a unit", { toml: '[limits]\nbody_mb = "8MB"' }, /limits\.body_mb/],
  ["a value out of range", { toml: "[limits]\nbody_mb = 0" }, /limits\.body_mb.*1/],
  ["a value of inf", { toml: "[limits]\nbody_mb = inf" }, /limits\.body_mb/],
  ["bad syntax", { toml: "[limits]\n\nbody_mb: 2" }, /easel\.toml, line 3/],
  ["a repeated key", { toml: "[limits]\nbody_mb = 1\nbody_mb = 2" }, /line 3.*body_mb/],
  ["an unknown log level", { toml: '[log]\nlevel = "loud"' }, /log\.level.*warn/],
  ["a URL with no scheme", { toml: 'server.public_url = "api.test"' }, BAD_PUBLIC_URL],
  ["a URL with no host", { toml: 'server.public_url = "https://"' }, BAD_PUBLIC_URL],
  ["a URL with a query", { toml: 'server.public_url = "https://api.test?a=1"' }, BAD_PUBLIC_URL],
  ["a bad variable", { env: { EASEL_LIMITS_BODY_MB: "lots" } }, /EASEL_LIMITS_BODY_MB/],
  ["a port out of range", { listen: "127.0.0.1:70000" }, /70000.*--listen/],
  ["an address with no port", { admin: "127.0.0.1" }, /--admin/],
]) {
  test(`${what} stops the start, and is named`, async () => {
    assert.match(await failedStart(options), message);
  });
}

for (const flag of ["listen", "admin"]) {
  test(`a --${flag} port that is taken stops the start, and is named`, async () => {
    const { port } = await startMock();
    const stderr = await failedStart({ [flag]: `127.0.0.1:${port}` });
    assert.match(stderr, new RegExp(`${port}.*in use.*--${flag}`));
  });
}

test("a data folder that is a file stops the start, and is named", async () => {
  const data = join(temporaryFolder(), "notes.txt");
  writeFileSync(data, "mine");
  assert.match(await failedStart({ data }), /notes\.txt/);
  assert.equal(readFileSync(data, "utf8"), "mine");
});

test("a damaged store stops the start, and is named and left as it is", async () => {
  const data = temporaryFolder();
  const damage = "not a database ".repeat(100);
  writeFileSync(join(data, "easel.db"), damage);
  assert.match(await failedStart({ data }), /easel\.db/);
  assert.equal(readFileSync(join(data, "easel.db"), "utf8"), damage);
});

test("a flag beats a variable, which beats the file", async (t) => {
  const data = temporaryFolder();
  const toml = '[server]\nlisten = "127.0.0.2:0"\nadmin = "127.0.0.2:0"\nworkers = 3\n';
  writeFileSync(join(data, "easel.toml"), toml);
  const env = cleanEnvironment({ EASEL_SERVER_ADMIN: "127.0.0.3:0", EASEL_SERVER_WORKERS: "2" });
  const flags = ["--data", data, "--workers", "1", "--no-examples"];
  const server = new Program(easelBinary(), ["serve", ...flags], { env });
  t.after(() => server.stop());

  const { routes, admin } = await eventually(() =>
    JSON.parse(readFileSync(join(data, "server.json"), "utf8")),
  );
  assert.equal(new URL(routes).hostname, "127.0.0.2");
  assert.equal(new URL(admin).hostname, "127.0.0.3");
  assert.equal(childrenOf(server.pid).length, 1);
});

test("public_url is the routes' address for callers, but not for commands", async (t) => {
  const easel = await startEasel({ toml: 'server.public_url = "https://api.test/shop/"' });
  t.after(() => easel.stop());
  async function describedUrl(env) {
    const reply = await easel.fetchAdmin(`/openapi.json?env=${env}`, { token: easel.adminToken });
    return (await reply.json()).servers[0].url;
  }

  assert.equal((await easel.call("get_instance_info")).routesUrl, "https://api.test/shop");
  assert.equal(await describedUrl("production"), "https://api.test/shop");
  assert.equal(await describedUrl("development"), "/_/dev");
  // The harness has this from server.json.
  assert.equal(new URL(easel.routesUrl).hostname, "127.0.0.1");
});

test("a restart takes the same ports again at once", async (t) => {
  const easel = await startEasel();
  await (await easel.fetch("/")).text();
  await easel.call("whoami");
  await easel.stop();

  const flags = [
    "--listen",
    new URL(easel.routesUrl).host,
    "--admin",
    new URL(easel.adminUrl).host,
  ];
  const env = cleanEnvironment({ EASEL_DATA: easel.data });
  const server = new Program(easelBinary(), ["serve", "--workers", "1", ...flags], { env });
  t.after(() => server.stop());
  await eventually(() => !server.running || server.stdout.includes("ready"));
  assert.ok(server.stdout.includes(easel.routesUrl), server.stderr);
});
