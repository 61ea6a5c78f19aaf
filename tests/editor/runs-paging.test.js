// Runs with more steps than one page holds.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { returns } from "../support/chains.js";
import { cardOf } from "../support/editor-canvas.js";
import { startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import { button, group, shows } from "../support/locators.js";
import { loop, Runs, workflowOf } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));
const runs = new Runs(easel);
const endpoint = await startEndpoints();

// Finding by role is slow among a thousand rows.
const rowsOf = (page) => page.locator("[aria-label=Steps] button");
const outputOn = (page) => group(page.locator("[aria-label=Details]"), "Output");

/** `stepsRead` gives how many steps the page has been sent since it was last called. */
async function openRun(t, run) {
  const page = await openEditor(t, browser, easel, "/runs");
  const counts = [];
  page.on("response", (response) => {
    if (response.url().endsWith("/get_run"))
      counts.push(
        response.json().then(
          ({ steps }) => steps.length,
          () => 0,
        ),
      );
  });
  await page.goto(`/runs/${run.id}`);
  const stepsRead = async () => (await Promise.all(counts.splice(0))).reduce((a, b) => a + b, 0);
  return { page, stepsRead };
}

test("steps beyond the first thousand are reached, and counted on the canvas", async (t) => {
  const workflow = await workflowOf(easel, [loop(1200, [returns("input")]), returns("'the last'")]);
  const { page } = await openRun(t, await runs.startUntil(workflow, "succeeded"));
  await page.getByText("Steps 1 to 1,000 of 1,203").waitFor();
  await shows(cardOf(page, "jsrunner_1"), /×1200(?!\+)/);
  await button(page, "Later steps").click();
  await page.getByText("Steps 1,001 to 1,203 of 1,203").waitFor();
  await rowsOf(page).last().click();
  await shows(outputOn(page), "the last");
  await assertAccessible(page);
});

test("a run of 150,000 steps opens on two pages, and any step is reached", async (t) => {
  const chain = [loop(150_000, [returns("input")]), returns("'the last'")];
  const run = await runs.startUntil(await workflowOf(easel, chain), "succeeded");
  const { page, stepsRead } = await openRun(t, run);
  await page.getByText("Steps 1 to 1,000 of 150,003").waitFor();
  await shows(cardOf(page, "jsrunner_1"), "×1000+");
  assert.equal(await stepsRead(), 1003);

  await page.getByLabel("Go to step").fill("75503");
  await page.keyboard.press("Enter");
  await shows(outputOn(page), /^75500$/);
  await page.getByText("Steps 75,001 to 76,000").waitFor();
  assert.equal(await stepsRead(), 1000);

  await button(page, "Last steps").click();
  await shows(rowsOf(page).last(), "the last");
  assert.equal(await stepsRead(), 0);
});

test("no step is missed where the server ends its pages early", async (t) => {
  const long = script(`// ${"x".repeat(60_000)}\nreturn input;`);
  const run = await runs.startUntil(await workflowOf(easel, [loop(300, [long])]), "succeeded");
  assert.ok(run.nextStepsOffset < run.stepCount);
  const { page } = await openRun(t, run);
  await shows(rowsOf(page).last(), "[299]");
  assert.equal(await rowsOf(page).count(), run.stepCount);
});

test("while a run goes on, only its new steps are read", async (t) => {
  const held = endpoint({ hold: [1, 2, 3] });
  const round = script(`if (input >= 1500) await httpClient.get("${held.url}"); return input;`);
  const run = await runs.start(await workflowOf(easel, [loop(1502, [round]), held.read()]));
  await held.reached(1);
  const { page, stepsRead } = await openRun(t, run);
  await page.getByText("of 1,503").waitFor();
  await stepsRead();

  held.releaseOne();
  await page.getByText("of 1,504").waitFor();
  const count = await stepsRead();
  assert.ok(count < 10, `${count} steps were read for one new step`);
  await shows(cardOf(page, "forloop_1"), "running");

  held.releaseOne();
  await shows(cardOf(page, "jsrunner_2"), "running");
  await shows(cardOf(page, "forloop_1"), "succeeded");
  held.release();
  await shows(cardOf(page, "jsrunner_2"), "succeeded");
});
