// The first minute: what Home offers works as it is, with no account anywhere.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, REFUSING, startBrowser } from "../support/browser.js";
import { cardOf, graphOf, latestRunOf, runPanelOf } from "../support/editor-canvas.js";
import { assertRefused, fillIn, submit } from "../support/editor-project.js";
import { startEasel } from "../support/index.js";
import { button, group, labelled, shows, tab } from "../support/locators.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

async function choose(t, name, options) {
  const page = await openEditor(t, browser, easel, "/", options);
  await page.getByRole("region", { name: "Start something" }).getByRole("button", { name }).click();
  return page;
}

async function runTemplate(t, name) {
  const page = await choose(t, name);
  await submit(page, "Create");
  await graphOf(page).waitFor();
  await button(page, "Run").click();
  return page;
}

async function showsOutput(page, text) {
  await shows(latestRunOf(page), "succeeded");
  await tab(runPanelOf(page), "Output").click();
  await shows(group(runPanelOf(page), "Output"), text);
}

test("Home makes a new route or a new flow", async (t) => {
  for (const kind of ["route", "flow"]) {
    const page = await choose(t, `New ${kind}`);
    await fillIn(page, { Name: `First ${kind}` });
    await submit(page, "Create");
    await page.waitForURL(`**/canvas/${kind}/*`);
  }
});

test("the route template counts its requests, and a second one asks for another name", async (t) => {
  const page = await runTemplate(t, "Count visits");
  await shows(group(page, "Response body"), "1");
  await button(page, "Run").click();
  await shows(group(page, "Response body"), "2");

  const again = await choose(t, "Count visits", REFUSING);
  await button(again, "Create").click();
  await assertRefused(labelled(again, "Name"), /already/);
});

test("the flow template waits for a person", async (t) => {
  const page = await runTemplate(t, "Approve a reply");
  await button(cardOf(page, "n2"), "Approve").click();
  await showsOutput(page, "Thank you, friend!");
});

test("the workflow template adds up its list", async (t) => {
  await showsOutput(await runTemplate(t, "Total an order"), "23");
  const logs = await easel.call("get_system_logs", { type: "compile" });
  assert.deepEqual(
    logs.filter(({ level }) => level !== "info"),
    [],
  );
});

test("Home fits a phone", async (t) => {
  const page = await openEditor(t, browser, easel, "/", { viewport: { width: 390, height: 844 } });
  await button(page, "New flow").waitFor();
  assert.equal(await page.getByRole("main").evaluate((main) => main.scrollWidth), 390);
  await assertAccessible(page);
});
