import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  cleanEnvironment,
  easelBinary,
  eventually,
  startEasel,
  temporaryFolder,
} from "../support/index.js";
import { Program } from "../support/program.js";

const easel = await startEasel();
after(() => easel.stop());

const signIn = (link) =>
  fetch(new URL("/api/sign-in", link), {
    method: "POST",
    body: JSON.stringify({ code: new URL(link).hash.replace("#code=", "") }),
  });

test("each screen's address gives the page, under a policy that allows only its own scripts", async () => {
  const nonces = new Set();
  for (const path of ["/", "/canvas/route/1", "/runs/1", "/approvals"]) {
    const reply = await easel.fetchAdmin(path);
    const policy = reply.headers.get("content-security-policy");
    assert.match(policy, /^default-src 'none'; script-src 'self';.* frame-ancestors 'none'/);
    assert.doesNotMatch(policy, /unsafe/);
    const nonce = policy.match(/'nonce-(\w+)'/)[1];
    assert.ok((await reply.text()).includes(`content="${nonce}"`));
    nonces.add(nonce);
  }
  assert.equal(nonces.size, 4);
  assert.equal((await easel.fetchAdmin("/", { method: "POST" })).status, 405);
});

test("the editor's files are compressed, and sent again only when they have changed", async () => {
  const first = await easel.fetchAdmin("/assets/editor.js");
  assert.match(first.headers.get("content-type"), /^text\/javascript/);
  assert.equal(first.headers.get("content-encoding"), "gzip");
  assert.match(await first.text(), /\/api\/tools\//);

  const headers = { "if-none-match": first.headers.get("etag") };
  assert.equal((await easel.fetchAdmin("/assets/editor.js", { headers })).status, 304);
  assert.equal((await easel.fetchAdmin("/assets/editor.css", { headers })).status, 200);
  assert.equal((await easel.fetchAdmin("/assets/page.html")).status, 404);
});

test("easel open prints a link that gives the caller's own token, once", async () => {
  const link = (await easel.cli(["open"])).stdout.trim();
  assert.ok(link.startsWith(`${easel.adminUrl}/#code=`) && !link.includes(easel.adminToken), link);
  assert.deepEqual(await (await signIn(link)).json(), { token: easel.adminToken });

  const again = await signIn(link);
  assert.equal(again.status, 401);
  assert.match((await again.json()).error, /easel open/);

  const agents = await easel.cli(["open"], { env: { EASEL_TOKEN: easel.agentToken } });
  assert.deepEqual(await (await signIn(agents.stdout.trim())).json(), { token: easel.agentToken });
});

test("a link needs a token to make, and a code to use", async () => {
  assert.equal((await easel.fetchAdmin("/api/sign-in-links", { method: "POST" })).status, 401);
  await easel.cli(["open"]);
  for (const json of [{}, { code: "" }, { code: 5 }, "text"]) {
    assert.equal((await easel.fetchAdmin("/api/sign-in", { json })).status, 401);
  }
});

test("easel serve prints a link on a terminal, and none into a log", async (t) => {
  assert.doesNotMatch(easel.stdout + easel.log, /#code=/);
  assert.match(easel.stdout, / open --data /);

  const command = 'exec "$BINARY" serve --listen 127.0.0.1:0 --admin 127.0.0.1:0 --no-examples';
  const terminal = new Program("script", ["--quiet", "--command", command, "/dev/null"], {
    env: cleanEnvironment({
      BINARY: easelBinary(),
      EASEL_DATA: temporaryFolder(),
      SHELL: "/bin/sh",
    }),
  });
  t.after(() => terminal.stop());
  const link = await eventually(() => terminal.stdout.match(/(http:\S+#code=\w+)\s/)[1]);
  assert.equal((await signIn(link)).status, 200);
});
