// How the editor gets over a stream of events that ends, fails or goes silent.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { pipeline } from "node:stream";
import { after, test } from "node:test";

import { openEditor, REFUSING, startBrowser } from "../support/browser.js";
import { update } from "../support/canvas-ops.js";
import { canvasPath, cardOf, untilSaved } from "../support/editor-canvas.js";
import { rowOf } from "../support/editor-project.js";
import { createRoute, editCanvas, eventually, startEasel } from "../support/index.js";
import { uniqueName } from "../support/names.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const KEEP_ALIVE_MS = 15_000;
const PAST_SILENCE_MS = 3 * KEEP_ALIVE_MS;

/**
 * Stands between the page and the server. `streams` has the reply to each request for events.
 * While `answer` is set, it is given those replies in the server's place.
 */
async function startProxy(t) {
  const proxy = { streams: [], answer: undefined, adminToken: easel.adminToken };
  const server = createServer((request, response) => {
    const { url, method, headers } = request;
    if (url === "/api/events") {
      proxy.streams.push(response);
      if (proxy.answer) return proxy.answer(response);
    }
    const onward = forward(easel.adminUrl + url, { method, headers, agent: false }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      response.stopForwarding = () => reply.unpipe(response);
    });
    response.on("close", () => onward.destroy());
    onward.on("error", () => response.destroy());
    pipeline(request, onward, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(proxy, { adminUrl: `http://127.0.0.1:${server.address().port}` });
}

/** Opens a screen on a clock that the test can move, and takes its stream off the server. */
async function openCutOff(t, path) {
  const proxy = await startProxy(t);
  const page = await openEditor(t, browser, proxy, "about:blank", REFUSING);
  await page.clock.install();
  const connected = page.waitForResponse("**/api/events");
  await page.goto(path);
  await connected;
  await page.getByRole("main").waitFor();
  // The page reads everything again soon after it connects, which must not pass for catching up.
  await page.waitForTimeout(1000);
  const [stream] = proxy.streams;
  stream.stopForwarding();
  return { page, proxy, stream };
}

const lostBarOf = (page) => page.getByRole("alert").filter({ hasText: "Connection lost" });
const untilClosed = (stream) => eventually(() => stream.closed);

async function addRoute() {
  const name = uniqueName("Missed");
  await createRoute(easel, { name });
  return name;
}

const FAULTS = {
  ends: ({ stream }) => stream.end(),
  breaks: ({ stream }) => stream.destroy(),
  "cannot be parsed": ({ stream }) => stream.write("data: {\n\n"),
  "goes silent": ({ page }) => page.clock.runFor(PAST_SILENCE_MS),
};

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`when the stream ${name}, the editor closes it, reconnects and catches up`, async (t) => {
    const { page, stream } = await openCutOff(t, "/routes");
    const missed = await addRoute();
    await fault({ page, stream });
    await rowOf(page, missed).waitFor();
    await untilClosed(stream);
    await lostBarOf(page).waitFor({ state: "detached" });
    await rowOf(page, await addRoute()).waitFor();
  });
}

test("a stream with nothing but keep-alives is kept", async (t) => {
  const { page, proxy, stream } = await openCutOff(t, "/routes");
  for (let count = 0; count < 5; count++) {
    await page.clock.runFor(KEEP_ALIVE_MS);
    stream.write(":\n\n");
    await page.waitForTimeout(200);
  }
  assert.deepEqual([proxy.streams.length, stream.closed], [1, false]);
});

test("it tries again after a refusal, and after a request that gets no answer", async (t) => {
  const { page, proxy, stream } = await openCutOff(t, "/routes");
  const missed = await addRoute();
  proxy.answer = (response) => {
    response.writeHead(503).end();
    proxy.answer = () => (proxy.answer = undefined);
  };
  stream.end();
  await eventually(() => proxy.streams.length === 3);
  await lostBarOf(page).waitFor();

  await page.clock.runFor(PAST_SILENCE_MS);
  await rowOf(page, missed).waitFor();
  await lostBarOf(page).waitFor({ state: "detached" });
});

test("a read that is never answered does not keep the editor from catching up", async (t) => {
  const { page, stream } = await openCutOff(t, "/routes");
  let isAsked = false;
  await page.route("**/api/tools/list_routes", () => (isAsked = true), { times: 1 });
  stream.write('data: {"type": "change"}\n\n');
  await eventually(() => isAsked);

  const missed = await addRoute();
  stream.destroy();
  await rowOf(page, missed).waitFor();
});

test("an open canvas takes in the edit that it missed", async (t) => {
  const route = await createRoute(easel);
  const { page } = await openCutOff(t, canvasPath(route));
  await untilSaved(page);
  await editCanvas(easel, route, [update("response_1", { blockName: "Renamed meanwhile" })]);
  await page.clock.runFor(PAST_SILENCE_MS);
  await cardOf(page, "response_1").getByText("Renamed meanwhile").waitFor();
});

test("an editor that is opened during an outage comes up once that is over", async (t) => {
  const page = await openEditor(t, browser, easel, "/routes", REFUSING);
  await page.route("**/api/**", (call) => call.abort());
  await page.reload();
  await lostBarOf(page).waitFor();
  await page.unroute("**/api/**");
  await page.getByRole("heading", { level: 1, name: "Routes" }).waitFor();
});
