// A newcomer's first minutes: open the demo flow, run it, answer its gate, and read each result.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { assertMentions } from "../support/canvas-ops.js";
import {
  cardOf,
  inspectorOf,
  labelOf,
  latestRunOf,
  showAll,
  wireOf,
} from "../support/editor-canvas.js";
import { goTo } from "../support/editor-project.js";
import { ALLOW_LOOPBACK, startFlowServer } from "../support/flows.js";
import { editCanvas, startMock } from "../support/index.js";
import { button, shows } from "../support/locators.js";
import { startTelegram } from "../support/telegram-mock.js";

const DEMO = "Demo: fetch → AI summary → approve → notify";
const STORY = "Zebras learn <b>to code</b>";

const telegram = await startTelegram();
const { easel, agents } = await startFlowServer({
  examples: true,
  toml: ALLOW_LOOPBACK + telegram.toml,
});
const news = await startMock((_, response) => {
  response.writeHead(200, { "content-type": "text/html" });
  response.end(`<td><a href="item">${STORY.replaceAll("<", "&lt;")}</a></td>`);
});
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

// As installed, the demo would fetch the real site.
const { id } = (await easel.call("list_flows")).items.find(({ name }) => name === DEMO);
const demo = { kind: "flow", id };
await editCanvas(easel, demo, [{ op: "update_block", id: "n1", data: { url: news.url } }]);

function pushesOf(digest) {
  return telegram.messages.filter(({ text }) => text.startsWith("Today") && text.endsWith(digest));
}

async function openDemo(t, options) {
  const page = await openEditor(t, browser, easel, "/", options);
  await goTo(page, "Flows");
  await page.getByRole("heading", { name: "Flows", level: 1 }).waitFor();
  await page.getByRole("link", { name: DEMO }).click();
  for (const [from, to] of ["n1 n2", "n2 n3", "n3 n4"].map((wire) => wire.split(" "))) {
    await cardOf(page, to).waitFor();
    await wireOf(page, from, to).waitFor({ state: "attached" });
  }
  return page;
}

async function assertResult(page, key, text) {
  await showAll(page);
  await cardOf(page, key).click();
  await shows(inspectorOf(page).getByRole("group", { name: "Output" }), text);
}

test("the demo runs, is approved from Telegram, and one click shows each result", async (t) => {
  const digest = '1. Zebras code now <img src="x"> <b>really</b>';
  const calls = agents.expect(digest);
  const page = await openDemo(t);
  await assertAccessible(page);
  await button(page, "Run").click();

  const card = await telegram.card(digest);
  await shows(cardOf(page, "n3"), digest);
  await shows(latestRunOf(page), "waiting");
  assert.deepEqual(pushesOf(digest), []);
  await assertAccessible(page);

  telegram.press(card, "Approve");
  await shows(latestRunOf(page), "succeeded");
  await button(page, "Approve").waitFor({ state: "detached" });
  assert.equal(pushesOf(digest).length, 1);
  assertMentions(calls[0].stdin, STORY);

  for (const [key, text] of Object.entries({ n4: "sent", n3: "approved", n1: STORY, n2: digest }))
    await assertResult(page, key, text);
  assert.equal(await page.getByRole("main").locator("b, img[src=x]").count(), 0);
  await assertAccessible(page);

  await page.getByRole("link", { name: "Details" }).click();
  await page.getByText(/^Approved by .* on Telegram/).waitFor();
});

test("a double click edits a node, Run takes that, and the gate is approved on its node", async (t) => {
  const digest = "1. Zebras code now, says the night desk.";
  agents.expect(digest);
  const page = await openDemo(t, { colorScheme: "dark" });
  await cardOf(page, "n1").dblclick();
  await labelOf(page).fill("Night desk");
  await inspectorOf(page).getByRole("textbox", { name: "URL" }).fill(`${news.url}/night`);
  await button(page, "Run").click();

  const card = await telegram.card(digest);
  assert.equal(news.requests.at(-1).path, "/night");
  await shows(cardOf(page, "n1"), "Night desk");
  await showAll(page);
  await shows(cardOf(page, "n3"), digest);
  await button(cardOf(page, "n3"), "Approve").click();

  await shows(cardOf(page, "n4"), "succeeded");
  assert.equal(pushesOf(digest).length, 1);
  assertMentions((await telegram.settled(card)).text, "admin");
  const [{ via }] = (await easel.call("list_approvals", { status: "approved" })).items;
  assert.equal(via, "web");
});
