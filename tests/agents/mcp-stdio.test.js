import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { createScriptRoute, runEasel, startEasel, temporaryFolder } from "../support/index.js";
import { startHold } from "../support/live-routes.js";
import { connectAgent } from "../support/mcp-clients.js";

const easel = await startEasel();

const line = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const WHOAMI = line(1, "tools/call", { name: "whoami" });

function messagesIn({ code, stdout, stderr }) {
  assert.equal(code, 0, stderr);
  return stdout
    .split("\n")
    .slice(0, -1)
    .map((text) => JSON.parse(text));
}

async function converse(input, env) {
  return messagesIn(await easel.cli(["mcp"], { input, env }));
}

const resultOf = (message) => JSON.parse(message.result.content[0].text);

test("it ends at the end of its input, having printed nothing unasked", async () => {
  assert.deepEqual(await converse(""), []);
  assert.deepEqual(await converse(`${line(undefined, "notifications/initialized")}\n`), []);
});

for (const [what, input] of [
  ["a line", `${WHOAMI}\n`],
  ["a last line with no line break", WHOAMI],
  ["CRLF and empty lines", `\r\n${WHOAMI}\r\n\r\n`],
  ["a byte order mark", `\uFEFF${WHOAMI}\n`],
]) {
  test(`${what} gets one answer, as the agent`, async () => {
    const answers = await converse(input);
    assert.equal(answers.length, 1);
    assert.equal(resultOf(answers[0]).role, "creator");
  });
}

test("EASEL_TOKEN takes the place of the agent's token", async () => {
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const [answer] = await converse(WHOAMI, { EASEL_TOKEN: token });
  assert.equal(resultOf(answer).name, "reader");
});

test("it never falls back on the admin's token", async () => {
  const folder = temporaryFolder();
  copyFileSync(join(easel.data, "admin.token"), join(folder, "admin.token"));
  const options = { input: WHOAMI, env: { EASEL_URL: easel.adminUrl } };
  const [answer] = messagesIn(await runEasel(["mcp", "--data", folder], options));
  assert.match(answer.error.message, /agent\.token.*EASEL_TOKEN/);
});

test("a refused token is an error for the request that met it", async () => {
  const [answer] = await converse(WHOAMI, { EASEL_TOKEN: "wrong" });
  assert.equal(answer.id, 1);
  assert.match(answer.error.message, /token/);
});

test("a line that is not JSON gets a parse error, and the next its answer", async () => {
  const answers = await converse(`{"jsonrpc":\n${WHOAMI}\n`);
  assert.equal(answers.find(({ id }) => id === null).error.code, -32700);
  assert.equal(resultOf(answers.find(({ id }) => id === 1)).role, "creator");
});

test("each of many requests sent at once is answered on a line of its own", async () => {
  const ids = Array.from({ length: 100 }, (_, index) => index);
  const answers = await converse(ids.map((id) => line(id, "tools/list")).join("\n"));
  assert.deepEqual(
    new Set(answers.filter(({ result }) => result).map(({ id }) => id)),
    new Set(ids),
  );
});

test("a long message with line breaks and non-ASCII text arrives whole", async (t) => {
  const agent = await connectAgent(t, easel, "2026-07-28", "stdio");
  const route = await createScriptRoute(
    easel,
    "return [input.text.length, input.text.slice(-5)];",
    {
      method: "POST",
    },
  );
  const text = "é\n😀\u2028".repeat(100_000);
  const { body } = await agent.call("call_route", { routeId: route.id, body: { text } });
  assert.deepEqual(body, [text.length, "é\n😀\u2028"]);
});

test("a slow call does not hold up the next", async (t) => {
  const agent = await connectAgent(t, easel, "2025-11-25", "stdio");
  const hold = await startHold();
  const route = await createScriptRoute(easel, `${hold.pause} return "done";`);

  const slow = agent.call("call_route", { routeId: route.id });
  await hold.reached();
  assert.equal((await agent.call("whoami")).role, "creator");
  hold.release();
  assert.equal((await slow).body, "done");
});
