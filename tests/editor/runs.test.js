// The list of runs and recordings, and the screen of each.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, test } from "node:test";

import { assertAccessible, openEditor, REFUSING, startBrowser } from "../support/browser.js";
import { returns, throws } from "../support/chains.js";
import { canvasPath, cardOf, openBlock, stepsOf } from "../support/editor-canvas.js";
import { startEndpoints } from "../support/endpoints.js";
import { code, graphOf, node, startFlowServer } from "../support/flows.js";
import {
  createScriptRoute,
  editCanvas,
  eventually,
  publish,
  startEasel,
} from "../support/index.js";
import { button, group, shows, tab } from "../support/locators.js";
import { rewrite } from "../support/releases.js";
import { callTo, crashWorkers, gate, Runs, workflowOf } from "../support/runs.js";

const { easel, flows, agents } = await startFlowServer();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

const open = (t, path, options) => openEditor(t, browser, easel, path, options);
const detailsOn = (page) => page.getByRole("complementary", { name: "Details" });
const valueOn = (page, name) => group(detailsOn(page), name);
const hasStatus = (page, status) => shows(page.getByRole("status"), new RegExp(`^${status}$`));

function assertListed(page, ids) {
  return eventually(async () => {
    // In one step, since the list may get shorter between two.
    const links = page.getByRole("table").getByRole("link");
    const paths = await links.evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    assert.deepEqual(
      paths.map((path) => path.split("/runs/")[1]),
      ids,
    );
  });
}

/** Retries the run on screen, and returns the new one once its screen is open. */
async function retryAs(page, kind, inDialog = async () => {}) {
  const before = page.url().split("/").at(-1);
  await button(page, "Retry").click();
  await page.getByRole("radio", { name: kind }).check();
  await inDialog(page.getByRole("dialog"));
  await button(page.getByRole("dialog"), /^(Resume|Start over)$/).click();
  await page.waitForURL((url) => !url.href.endsWith(before));
  return { id: page.url().split("/").at(-1) };
}

test("runs and recordings form one list by time, with pages and filters", async (t) => {
  const page = await open(t, "/runs");
  await page.getByText("Nothing has run yet").waitFor();

  const workflow = await workflowOf(easel, [returns("await new Promise((r) => setTimeout(r, 2))")]);
  const route = await createScriptRoute(
    easel,
    "await new Promise((r) => setTimeout(r, 2)); if (getQueryParam('bad')) throw 'No';",
  );
  const call = async (query) =>
    (await easel.call("call_route", { routeId: route.id, query })).runId;
  const failedId = await call({ bad: 1 });
  const all = [failedId];
  const runIds = [];
  for (let count = 0; count < 52; count++) {
    runIds.unshift((await runs.start(workflow, { waitSeconds: 10 })).id);
    all.unshift(runIds[0]);
    if (count % 10 === 0) all.unshift(await call());
  }

  await assertListed(page, all.slice(0, 50));
  await assertAccessible(page);
  await button(page, "Next").click();
  await assertListed(page, all.slice(50));

  await page.getByLabel("Status").selectOption("Failed");
  await page.reload();
  await assertListed(page, [failedId]);
  await page.getByLabel("Environment").selectOption("Production");
  await page.getByText("No run matches").waitFor();
  await button(page, "Clear filters").click();
  await page.getByLabel("Runs of").selectOption(`workflow/${workflow.id}`);
  await assertListed(page, runIds.slice(0, 50));
});

test("a run opens on its own snapshot, with each step's parameters, input and result", async (t) => {
  const call = await callTo(easel, [returns("input + 100"), returns("input + 1000")]);
  const workflow = await workflowOf(easel, [returns("input.n * 2"), call, throws("No customer")]);
  const run = await runs.startUntil(workflow, "failed", { input: { n: 21 } });
  await rewrite(easel, workflow, "return 'changed';");

  const page = await open(t, `/runs/${run.id}`);
  await shows(page.getByRole("alert"), "No customer");
  await page.getByText("The canvas has changed since").waitFor();
  await shows(valueOn(page, "Input"), "21");

  await cardOf(page, "jsrunner_1").click();
  await shows(valueOn(page, "Parameters"), "return input.n * 2;");
  await shows(valueOn(page, "Input"), "21");
  await shows(valueOn(page, "Output"), /^42$/);
  await assertAccessible(page);

  await stepsOf(page).nth(4).click();
  await page.keyboard.press("ArrowDown");
  await shows(valueOn(page, "Parameters"), "input + 1000");
  await shows(valueOn(page, "Input"), /^142$/);
  await page.keyboard.press("End");
  await shows(detailsOn(page).getByRole("alert"), "No customer");
  await shows(valueOn(page, "Input"), /^1142$/);
});

test("a flow's steps show their inputs by key, and a model's usage", async (t) => {
  agents.expect("An answer");
  const nodes = [node("claude", { prompt: "Ask" }), code("return 7;"), code("return 0;")];
  const run = await flows.run(graphOf(nodes, "n1 > n3", "n2 > n3"));
  const page = await open(t, `/runs/${run.id}`, { colorScheme: "dark" });
  await stepsOf(page).filter({ hasText: "n1" }).click();
  await shows(detailsOn(page), `${run.usage.inputTokens.toLocaleString("en")} tokens in`);
  await stepsOf(page).filter({ hasText: "n3" }).click();
  await shows(valueOn(page, "Input"), /n1.*An answer.*n2.*7/);
  await assertAccessible(page);
});

test("a step's warnings show on its block, in the trace and in its details", async (t) => {
  const nodes = [
    code("return 'x'.repeat(100_000);"),
    node("setvar", { key: "a", value: "{{n1}}" }),
  ];
  const flow = await flows.save(graphOf(nodes, "n1 > n2"));
  const run = await flows.run(flow);
  const warned = run.steps.filter(({ warnings }) => warnings?.length > 0);
  assert.equal(warned.length, 1, "One step tells that the text was cut.");
  const [{ key, warnings }] = warned;

  const page = await open(t, `/runs/${run.id}`);
  const markIn = (within) => within.getByRole("img", { name: "with warnings" });
  await markIn(cardOf(page, key)).waitFor();
  assert.equal(await markIn(stepsOf(page)).count(), 1);
  await markIn(stepsOf(page)).click();
  await detailsOn(page).getByText(warnings[0]).waitFor();
  await assertAccessible(page);

  await page.goto(canvasPath(flow));
  await markIn(cardOf(page, key)).waitFor();
  const inspector = await openBlock(page, key);
  await tab(inspector, "Result").click();
  await inspector.getByText(warnings[0]).waitFor();
});

test("a result that was cut says so, on the run's screen and in the inspector alike", async (t) => {
  const workflow = await workflowOf(easel, [returns("'x'.repeat(2_000_000)"), returns("1")]);
  const page = await open(t, `/runs/${(await runs.startUntil(workflow, "succeeded")).id}`);
  await cardOf(page, "jsrunner_1").click();
  await shows(detailsOn(page), "only a part of it is shown");
  const facts = await detailsOn(page).locator("dl").innerText();

  await page.goto(canvasPath(workflow));
  const inspector = await openBlock(page, "jsrunner_1");
  await tab(inspector, "Result").click();
  await shows(inspector, "only a part of it is shown");
  assert.equal(await inspector.locator("dl").innerText(), facts);
});

test("a recording opens with its request, its steps and its reply", async (t) => {
  const fields = { method: "POST", path: "/greet/:name" };
  const route = await createScriptRoute(easel, "return { loud: input.word + '!' };", fields);
  await easel.fetchDev("/greet/ada", { method: "POST", json: { word: "hello" } });
  await rewrite(easel, route, "return 'changed';");

  const page = await open(t, `/runs?kind=route&id=${route.id}`);
  await page.getByRole("row", { name: "POST /greet/ada → 200" }).click();
  await shows(valueOn(page, "Request"), "hello");
  await shows(valueOn(page, "Response"), "hello!");
  await stepsOf(page).filter({ hasText: "jsrunner_1" }).click();
  await shows(valueOn(page, "Parameters"), "input.word");
  await shows(valueOn(page, "Input"), "hello");
  await shows(valueOn(page, "Output"), "hello!");
  assert.equal(await button(page, "Retry").count(), 0);
  await assertAccessible(page);
});

test("each kind of retry does what it says, and the runs link to each other", async (t) => {
  const post = endpoint();
  const workflow = await workflowOf(easel, [post.write("1"), throws("Not yet")]);
  const first = await runs.startUntil(workflow, "failed");
  const { key } = first.steps.at(-1);
  await editCanvas(easel, workflow, [{ op: "update_block", id: key, data: { value: "return 2" } }]);

  const page = await open(t, `/runs/${first.id}`);
  const resumed = await retryAs(page, "Resume", () => assertAccessible(page));
  await hasStatus(page, "succeeded");
  await shows(stepsOf(page).nth(1), "kept");
  await shows(detailsOn(page), /Kind of retry\s*Resumed/);
  assert.equal(post.count, 1);

  await page.getByRole("link", { name: `Run ${first.id.slice(-8)}` }).click();
  await page.getByRole("link", { name: `Run ${resumed.id.slice(-8)}` }).waitFor();
  await runs.failure(await retryAs(page, "Start over as it was"), "Not yet");
  assert.equal(post.count, 2);
  assert.equal(await runs.output(await retryAs(page, "Start over with the current version")), 2);
  assert.equal(post.count, 3);

  const rerun = await retryAs(page, "Resume", async (dialog) => {
    await dialog.getByText("Run some finished blocks again too").click();
    await dialog.getByRole("checkbox").first().check();
  });
  await runs.output(rerun);
  assert.equal(post.count, 4);
});

test("a write in doubt is explained before it is made again", async (t) => {
  const post = endpoint({ hold: [1] });
  const run = await runs.start(await workflowOf(easel, [post.write("1")]));
  await post.reached(1);
  const page = await open(t, `/runs/${run.id}`);
  await hasStatus(page, "running");
  crashWorkers(easel);

  await page.getByText("cannot know whether a write took place").waitFor();
  await stepsOf(page).getByRole("img", { name: "in doubt" }).waitFor();
  const warning = (dialog) => shows(dialog, "makes it again, and so does Resume");
  await runs.output(await retryAs(page, "Resume", warning));
  assert.equal(post.count, 2);
});

test("a run is cancelled only after a confirmation", async (t) => {
  const run = await runs.startUntil(await workflowOf(easel, [gate()]), "waiting");
  const page = await open(t, `/runs/${run.id}`);
  await button(page, "Cancel run").click();
  await button(page, "Let it run").click();
  assert.equal((await runs.get(run)).status, "waiting");
  await button(page, "Cancel run").click();
  await button(page, "Stop it now").click();
  await hasStatus(page, "cancelled");
  await button(page, "Approve").first().waitFor({ state: "detached" });
});

test("a creator sees no values of a production run, and its retry only asks", async (t) => {
  const workflow = await workflowOf(easel, [returns("input")]);
  await publish(easel, workflow);
  const run = await runs.startUntil(workflow, "succeeded", { env: "production", input: "private" });

  const page = await open(t, `/runs/${run.id}`, { token: easel.agentToken });
  await page.getByText("Only an admin sees production's values.").waitFor();
  await stepsOf(page).last().click();
  await shows(detailsOn(page), "Took");
  assert.equal(await detailsOn(page).getByRole("group").count(), 0);
  await button(page, "Retry").click();
  await button(page, "Start over").click();
  await page.getByText("waits in Approvals for an admin").waitFor();
  assert.equal((await runs.of(workflow)).length, 1);
});

test("a viewer can only read, and an unknown run is said to be missing", async (t) => {
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const run = await flows.run(code("return 'seen';"));
  const page = await open(t, "/runs", { token, ...REFUSING });
  await page.getByRole("link", { name: run.target.name }).click();
  await shows(valueOn(page, "Output"), "seen");
  assert.equal(await button(page, "Retry").count(), 0);
  await page.goto("/runs/no-such-run");
  await page.getByText("There is no such run").waitFor();
});

test("a pruned run shows its status, and says why that is all", async (t) => {
  const small = await startEasel({ alone: true, toml: "[limits]\nhistory_mb = 1\n" });
  t.after(() => small.stop());
  const smallRuns = new Runs(small);
  const bulky = await workflowOf(small, [returns("input.length")]);
  const startOne = (args) =>
    smallRuns.startUntil(bulky, "succeeded", {
      input: randomBytes(300_000).toString("base64"),
      ...args,
    });
  const run = await startOne({ idempotencyKey: "order-1" });
  for (let count = 0; count < 8; count++) await startOne();
  await eventually(async () => assert.ok((await smallRuns.get(run)).pruned));

  const page = await openEditor(t, browser, small, `/runs/${run.id}`);
  await page.getByText("This run was pruned").waitFor();
  await hasStatus(page, "succeeded");
  assert.equal(await button(page, "Retry").count(), 0);
  await assertAccessible(page);
});
