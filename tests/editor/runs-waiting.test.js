// Runs that wait for events and for each other, and the links between them.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { block, returns } from "../support/chains.js";
import { canvasPath, cardOf, handleOf, runPanelOf, wireOf } from "../support/editor-canvas.js";
import { startEasel } from "../support/index.js";
import { link, shows } from "../support/locators.js";
import { loop, Runs, workflowOf } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));
const runs = new Runs(easel);

const open = (t, path, options) => openEditor(t, browser, easel, path, options);
const detailsOn = (page) => page.getByRole("complementary", { name: "Details" });
const linkTo = (within, { id }) => within.locator(`a[href$="/runs/${id}"]`);
const start = ({ id }, mode) => block("trigger_workflow", { workflowId: id, mode });

test("a run says which event it waits for, until that comes", async (t) => {
  const workflow = await workflowOf(easel, [block("wait_for_event", { key: "paid:42" })]);
  await runs.startUntil(workflow, "waiting");
  const page = await open(t, canvasPath(workflow));
  await shows(runPanelOf(page), "wait_for_event_1 waits for the event paid:42.");
  await link(runPanelOf(page), "Details").click();
  await shows(detailsOn(page), "Waits until");
  const notice = page.getByText("waits for the event");
  await notice.waitFor();
  await assertAccessible(page);

  await easel.call("send_event", { key: "paid:42" });
  await notice.waitFor({ state: "detached" });
  await shows(cardOf(page, "wait_for_event_1"), "succeeded");
});

test("an event that does not come lights the timeout's wire", async (t) => {
  const waits = block("wait_for_event", { key: "never", timeout: 1 }, { timeout: [returns("0")] });
  const run = await runs.startUntil(await workflowOf(easel, [waits]), "succeeded");
  const page = await open(t, `/runs/${run.id}`);
  await shows(handleOf(page, "wait_for_event_1.timeout"), "timeout");
  const wire = wireOf(page, "wait_for_event_1.timeout", "jsrunner_1");
  assert.match(await wire.getAttribute("aria-label"), /, taken$/);
});

test("a run that waits for another says so, and each links to the other", async (t) => {
  const inner = await workflowOf(easel, [block("wait_for_event", { key: "go" })]);
  const parent = await runs.startUntil(await workflowOf(easel, [start(inner, "wait")]), "waiting");
  const child = await runs.firstOf(inner);

  const page = await open(t, `/runs/${parent.id}`);
  await linkTo(page.getByText("waits for another run"), child).waitFor();
  await linkTo(page.getByRole("region", { name: "Runs that it started" }), child).click();
  await page.getByText("waits for the event").waitFor();
  await linkTo(detailsOn(page), parent).click();

  await easel.call("send_event", { key: "go" });
  await shows(cardOf(page, "trigger_workflow_1"), "succeeded");
  await cardOf(page, "trigger_workflow_1").click();
  await shows(detailsOn(page), "It started");
  await linkTo(detailsOn(page), child).waitFor();
});

test("all the children of a run are listed apart from other runs", async (t) => {
  const inner = await workflowOf(easel, [returns("1")]);
  await runs.startUntil(inner, "succeeded");
  const outer = await workflowOf(easel, [loop(7, [start(inner, "now")])]);
  const parent = await runs.startUntil(outer, "succeeded");

  const page = await open(t, `/runs/${parent.id}`);
  await link(page, "Show all").click();
  await linkTo(page.getByRole("search"), parent).waitFor();
  await page.getByRole("table").waitFor();
  assert.equal(await page.getByRole("table").getByRole("link").count(), 7);
  await assertAccessible(page);
});

test("a computed key of an event is shown as it came out", async (t) => {
  const waits = block("wait_for_event", { key: "js: return `paid:${input}`" });
  const run = await runs.startUntil(await workflowOf(easel, [waits]), "waiting", { input: 7 });
  await shows((await open(t, `/runs/${run.id}`)).getByRole("main"), "waits for the event paid:7.");
});

test("a queued run says why it has not started", async (t) => {
  const waits = block("wait_for_event", { key: "first" });
  const workflow = await workflowOf(easel, [waits], { concurrency: 1 });
  await runs.startUntil(workflow, "waiting");
  const queued = await runs.start(workflow);
  const page = await open(t, "/runs");
  await shows(page.getByRole("row").filter({ hasText: "queued" }), "the limit on runs at once");
  await page.goto(`/runs/${queued.id}`);
  await page.getByText("the limit on runs at once").waitFor();
});
