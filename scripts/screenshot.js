// Usage: node scripts/screenshot.js
// Writes docs/images/editor.png: a flow that waits at its gate while an agent adds to it. It needs
// the built binary and Chromium. The sites, the model and Telegram are the tests' mocks.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { startBrowser, visit } from "../tests/support/browser.js";
import { canvasPath, cardOf, inspectorOf, settle } from "../tests/support/editor-canvas.js";
import { ALLOW_LOOPBACK, startFlowServer } from "../tests/support/flows.js";
import { editCanvas, startMock } from "../tests/support/index.js";
import { button, shows } from "../tests/support/locators.js";
import { startTelegram } from "../tests/support/telegram-mock.js";

const PICTURE = fileURLToPath(new URL("../docs/images/editor.png", import.meta.url));
// Any wider, and the inspector would take half of it.
const WINDOW = { viewport: { width: 1352, height: 760 }, deviceScaleFactor: 1.5 };

const PAGES = {
  "/news": "Why your queue should be a table. A year of SQLite in production.",
  "/releases": "A security fix for the connection pool. Faster JSON parsing.",
};
const DIGEST = `Three things to know today:
1. Your queue can be a table. One transaction covers the job and its data.
2. A year of SQLite in production: one file, one writer, no surprises.
3. The connection pool has a security fix. Upgrade this week.`;

// The mocks pause, since no site or model answers at once.
const SITE_MS = 180;
const MODEL_MS = 2400;

const PROMPT = "Pick three things that our team should know.\n\n{{news}}\n\n{{releases}}";
const NOTE = {
  notes: "The team's morning digest.\n\nNothing goes out until one of us has read it.",
  size: { width: 224, height: 112 },
};

const ADD_A_BRANCH = {
  op: "add_block",
  type: "kv_operations",
  data: {
    blockName: "Keep it for later",
    connection: "cache",
    operation: "set",
    key: "unsent",
    value: "{{digest}}",
  },
  connect_from: { from: "review", handle: "denied" },
  position: { x: 608, y: 304 },
};

const node = (id, type, label, [x, y], params) => ({ id, type, label, x, y, params });

function digestFlow(siteUrl) {
  return {
    nodes: [
      node("news", "fetch", "Tech news", [0, 0], { url: `${siteUrl}/news` }),
      node("releases", "fetch", "Release notes", [0, 128], { url: `${siteUrl}/releases` }),
      node("digest", "claude", "Write the digest", [304, 64], { prompt: PROMPT, model: "sonnet" }),
      node("review", "gate", "Ask me first", [304, 256], { message: "Send this?\n{{digest}}" }),
      node("send", "tg", "Tell the team", [608, 160], { text: "Good morning! {{digest}}" }),
      node("note", "sticky_note", undefined, [0, 288], NOTE),
    ],
    edges: [
      { from: "news", to: "digest" },
      { from: "releases", to: "digest" },
      { from: "digest", to: "review" },
      { from: "review", to: "send" },
    ],
  };
}

const site = await startMock(async ({ path }, response) => {
  await delay(SITE_MS);
  response.writeHead(200, { "content-type": "text/html" }).end(`<p>${PAGES[path]}</p>`);
});
const telegram = await startTelegram();
const { easel, flows, agents } = await startFlowServer({ toml: ALLOW_LOOPBACK + telegram.toml });
agents.expect(() => delay(MODEL_MS, DIGEST));

const flow = await flows.save(digestFlow(site.url), { name: "Morning digest" });
await flows.start(flow);
await telegram.card("Send this?");

// The cards would show the mock's port. The run is past them, so nothing fetches these.
await editCanvas(easel, flow, [
  { op: "update_block", id: "news", data: { url: "https://example.com/news" } },
  { op: "update_block", id: "releases", data: { url: "https://example.com/releases" } },
]);

const browser = await startBrowser();
const { page, errors } = await visit(browser, easel, canvasPath(flow), WINDOW);
await button(cardOf(page, "review"), "Approve").waitFor();
await editCanvas(easel, flow, [ADD_A_BRANCH], { token: easel.agentToken });
await button(page, "Clear the marks").waitFor();

await button(page, "Show the panel").click();
await cardOf(page, "digest").click();
await shows(inspectorOf(page), "Upgrade this week");
await settle(page);
await button(page, "Fit to view").click();
await page.mouse.move(0, 0);
await settle(page);
await page.screenshot({ path: PICTURE });

await Promise.all([browser.close(), easel.stop()]);
assert.deepEqual(errors, []);
