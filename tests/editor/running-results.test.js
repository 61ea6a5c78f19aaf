// The canvas stays on the run that the user is working with, and says what its results are of.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, REFUSING, startBrowser } from "../support/browser.js";
import { add, update } from "../support/canvas-ops.js";
import { block, returns } from "../support/chains.js";
import {
  cardOf,
  holdSaves,
  inspectorOf,
  latestRunOf,
  openBlock,
  openCanvas,
  runPanelOf,
  stepsOf,
} from "../support/editor-canvas.js";
import { rowOf } from "../support/editor-project.js";
import {
  createRoute,
  createScriptRoute,
  editCanvas,
  publish,
  script,
  startEasel,
} from "../support/index.js";
import { button, group, shows, textbox } from "../support/locators.js";
import { rewrite } from "../support/releases.js";
import { flowOf, forEach, gate, graphOf, loop, Runs, workflowOf } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));
const runs = new Runs(easel);

const open = (t, item, options) => openCanvas(t, browser, easel, item, options);
const BROKEN = { validate: false };

test("a gate's buttons stay with their run when a second one starts", async (t) => {
  const workflow = await workflowOf(easel, [gate({ message: "js: return `Pay ${input}?`" })]);
  const first = await runs.startUntil(workflow, "waiting", { input: "Ada" });
  const page = await open(t, workflow);
  const prompt = group(page, "Gate gate_1");
  await shows(prompt, "Pay Ada?");

  const second = await runs.startUntil(workflow, "waiting", { input: "Bob" });
  await button(page, "Newer run").waitFor();
  await button(prompt, "Approve").click();
  await runs.output(first);
  await shows(latestRunOf(page), "succeeded");
  assert.equal(await prompt.count(), 0);
  assert.equal((await runs.get(second)).status, "waiting");

  await button(page, "Newer run").click();
  await shows(prompt, "Pay Bob?");
});

test("a dialog stays open, and about its own run, when another run comes", async (t) => {
  const workflow = await workflowOf(easel, [script("if (!input) throw new Error('No');")]);
  const failed = await runs.startUntil(workflow, "failed");
  const page = await open(t, workflow);
  await button(page, "Retry").click();
  await runs.startUntil(workflow, "succeeded", { input: 1 });
  await shows(page.locator("[aria-label='Latest run']"), "succeeded");

  await button(page.getByRole("dialog"), "Resume").click();
  await shows(latestRunOf(page), "failed");
  assert.equal((await runs.of(workflow))[0].retry_of, failed.id);
});

test("Retry saves what is typed first, and knows that the canvas has changed", async (t) => {
  const workflow = await workflowOf(easel, [script("throw new Error('Not yet');")]);
  await runs.startUntil(workflow, "failed");
  const page = await open(t, workflow);
  const inspector = await openBlock(page, "jsrunner_1");
  const release = await holdSaves(page);
  await textbox(inspector, "Code").fill("return 'mended';");
  await button(page, "Retry").click();
  await button(page.getByRole("dialog"), "Resume").click();
  release();
  await shows(latestRunOf(page), "succeeded");
  assert.equal(await runs.output((await runs.of(workflow))[0]), "mended");

  await textbox(inspector, "Code").fill("return 'again';");
  await button(page, "Retry").click();
  await shows(page.getByRole("dialog"), "The canvas has changed since this one.");
});

test("a draft with an error is not retried, from its canvas or from the run", async (t) => {
  const workflow = await workflowOf(easel, [script("throw new Error('Not yet');")]);
  const run = await runs.startUntil(workflow, "failed");
  await rewrite(easel, workflow, "return (;", BROKEN);
  const page = await open(t, workflow);
  const dialog = page.getByRole("dialog");
  const assertRefused = () => shows(dialog.getByRole("alert"), "has an error on jsrunner_1");

  await button(page, "Retry").click();
  await button(dialog, "Resume").click();
  await assertRefused();

  await page.goto(`/runs/${run.id}`);
  await button(page, "Retry").click();
  await dialog.getByRole("radio", { name: "Start over with the current version" }).check();
  await button(dialog, "Start over").click();
  await assertRefused();
  assert.equal((await runs.of(workflow)).length, 1);

  await dialog.getByRole("radio", { name: "Start over as it was" }).check();
  await button(dialog, "Start over").click();
  await dialog.waitFor({ state: "detached" });
  assert.equal((await runs.of(workflow)).length, 2);
});

test("retries are named by their kind, kept steps look kept, and production's promise no draft", async (t) => {
  const workflow = await workflowOf(easel, [returns("1"), script("throw new Error('No');")]);
  await publish(easel, workflow);
  const run = await runs.startUntil(workflow, "failed", { env: "production" });
  for (const mode of ["original", "current"]) await runs.ended(await runs.retry(run, mode));
  const resumed = await runs.ended(await runs.retry(run, "resume"));

  const page = await openEditor(t, browser, easel, "/runs");
  await rowOf(page, "started over as it was by admin").first().waitFor();
  await rowOf(page, "started over with the promoted version by admin").waitFor();
  await page.goto(`/runs/${resumed.id}`);
  await shows(page.getByRole("group", { name: /, jsrunner_1$/ }), "kept");
  await stepsOf(page).nth(1).getByRole("img", { name: "kept" }).waitFor();

  await button(page, "Retry").click();
  const dialog = page.getByRole("dialog");
  await shows(dialog, "The promoted version has not changed");
  await dialog.getByRole("radio", { name: "Start over with the promoted version" }).waitFor();
  assert.doesNotMatch(await dialog.innerText(), /your latest changes|canvas as it is now/);
});

test("a reply is marked once its canvas is edited, and once Run is refused", async (t) => {
  const route = await createScriptRoute(easel, "return 'one';");
  const page = await open(t, route);
  await button(page, "Run").click();
  await shows(cardOf(page, "jsrunner_1"), "succeeded");
  assert.equal(await latestRunOf(page).innerText(), "200");

  await editCanvas(easel, route, [update("jsrunner_1", { blockName: "Named" })]);
  await shows(cardOf(page, "jsrunner_1"), "Named");
  assert.equal(await latestRunOf(page).innerText(), "200");

  await rewrite(easel, route, "return (;", BROKEN);
  await shows(latestRunOf(page), "Edited since: 200");
  await shows(cardOf(page, "jsrunner_1"), "outdated");
  await button(page, "Run").click();
  await shows(latestRunOf(page), "Did not run");
  await shows(cardOf(page, "response_1"), "outdated");
  await shows(runPanelOf(page), "from an earlier run");
  await assertAccessible(page);

  await textbox(inspectorOf(page), "Code").fill("return 'two';");
  await button(page, "Run").click();
  await shows(cardOf(page, "jsrunner_1"), "succeeded");
  await shows(latestRunOf(page), /^200$/);
});

test("the blocks of a flow that replaces another do not inherit its ticks", async (t) => {
  const flow = await flowOf(easel, [returns("1")]);
  await runs.startUntil(flow, "succeeded");
  const page = await open(t, flow);
  await shows(cardOf(page, "n1"), "succeeded");

  await easel.call("save_flow", { flowId: flow.id, graph: graphOf([returns("2")]) });
  await shows(cardOf(page, "n1"), "outdated");
  await shows(latestRunOf(page), "Edited since: succeeded");
});

test("a click on a round of a loop shows that round's input and result", async (t) => {
  const items = [returns("['ant', 'bee', 'cat']"), forEach([returns("input.toUpperCase()")])];
  const workflow = await workflowOf(easel, [...items, loop(3, [returns("input + 100")])]);
  await runs.startUntil(workflow, "succeeded");
  const page = await open(t, workflow);
  const inspector = inspectorOf(page);

  await stepsOf(page).filter({ hasText: "ANT" }).last().click();
  await shows(inspector, "Step 1 of 3 steps");
  await shows(group(inspector, "Input"), "ant");
  await shows(group(inspector, "Output"), "ANT");

  await stepsOf(page).filter({ hasText: "[1]" }).last().click();
  await shows(group(inspector, "Input"), /^\D*1\D*$/);
  await shows(group(inspector, "Output"), "101");
});

test("a Telegram block that sent nothing has a warning, with the reason", async (t) => {
  const workflow = await workflowOf(easel, [block("tg", { text: "Ready" })]);
  const { steps } = await runs.startUntil(workflow, "succeeded");
  const page = await open(t, workflow);
  await shows(cardOf(page, "tg_1"), "warning");
  await cardOf(page, "tg_1").click();
  await shows(inspectorOf(page), steps.at(-1).error);

  const route = await createRoute(easel, { blocks: [block("tg", { text: "Ready" })] });
  await easel.call("call_route", { routeId: route.id });
  await shows(cardOf(await open(t, route), "tg_1"), "warning");
});

test("messages name screens and labels, not tools and fields", async (t) => {
  const route = await createRoute(easel, { devActive: false });
  const page = await open(t, route, REFUSING);
  await button(page, "Run").click();
  await shows(runPanelOf(page).getByRole("alert"), "Switch it on in its Settings.");

  const ops = [
    add("read", "db_getall", { connection: "main", tableName: "absent" }),
    add("loop", "foreachloop", { useParam: true, values: [1] }),
  ];
  await editCanvas(easel, route, ops, BROKEN);
  await shows(await openBlock(page, "db_getall_1"), "it under Migrations.");
  await shows(await openBlock(page, "foreachloop_1"), "while “Use the input” is on");
});
