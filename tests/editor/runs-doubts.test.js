// Runs in doubt: where they are noticed, and how they are settled.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { block, returns } from "../support/chains.js";
import { canvasPath, cardOf, runPanelOf } from "../support/editor-canvas.js";
import { navigationOf, rowOf, submit } from "../support/editor-project.js";
import { publish, sendJson, startEasel, startMock } from "../support/index.js";
import { button, group, link, shows, textbox } from "../support/locators.js";
import { parallel, Runs, workflowOf } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));
const runs = new Runs(easel);

afterEach(async () => {
  for (const run of (await easel.call("list_runs", { inDoubt: true })).items)
    await runs.cancel(run);
});

const open = (t, path, options) => openEditor(t, browser, easel, path, options);
const hasStatus = (page, status) => shows(page.getByRole("status"), new RegExp(`^${status}$`));
const writeOf = (page, key) => group(page.getByRole("complementary"), `Write of ${key}`);

/** A server that answers the first request with each body by a 504, and a block that calls it. */
async function startGateway() {
  const bodies = [];
  const mock = await startMock(({ text }, response) => {
    sendJson(response, { id: "ch_again" }, bodies.includes(text) ? 200 : 504);
    bodies.push(text);
  });
  const charge = (body = "js: return { order: input }") =>
    block("httprequest", { method: "POST", url: `${mock.url}/charges`, body });
  const countOf = (order) => bodies.filter((body) => body.includes(order)).length;
  return { url: mock.url, charge, countOf };
}

test("a run in doubt is noticed anywhere, and marked as done with an output", async (t) => {
  const { url, charge, countOf } = await startGateway();
  const workflow = await workflowOf(easel, [charge(), returns("input.data.id")]);
  const page = await open(t, "/");
  await page.getByText("Nothing has run yet").waitFor();
  await runs.startUntil(workflow, "failed", { input: "<b>A-1</b>" });

  const count = navigationOf(page).getByRole("link", { name: /^Runs\s*1 in doubt$/ });
  await count.waitFor();
  await shows(page.getByRole("region", { name: "Next step" }), "1 run is in doubt");
  await count.click();
  await link(page, "Show runs in doubt").waitFor();
  await shows(rowOf(page, workflow.name), "in doubt");
  await assertAccessible(page);

  await page.goto(canvasPath(workflow));
  await link(runPanelOf(page), "Settle it").click();
  await hasStatus(page, "in doubt");
  const write = writeOf(page, "httprequest_1");
  await shows(write, `POST ${url}/charges`);
  await shows(write, '{"order":"<b>A-1</b>"}');
  await write.locator("time").waitFor();
  await assertAccessible(page);

  await button(write, "Done").click();
  const dialog = page.getByRole("dialog");
  await textbox(dialog, "Output (optional)").fill('{"data": ');
  await button(dialog, "Mark as done").click();
  await shows(dialog.getByRole("alert").last(), "Not valid JSON");
  await textbox(dialog, "Output (optional)").fill('{"data": {"id": "ch_1"}}');
  await assertAccessible(page);
  await submit(page, "Mark as done");
  await hasStatus(page, "succeeded");
  await shows(group(page, "Output"), "ch_1");
  await count.waitFor({ state: "detached" });
  assert.equal(countOf("A-1"), 1);
  await shows(cardOf(page, "httprequest_1"), "kept");
});

test("each of a run's doubts is settled by itself, here or by someone else", async (t) => {
  const { charge, countOf } = await startGateway();
  const branches = ["left", "right"].map((order) => [charge({ order })]);
  const run = await runs.startUntil(await workflowOf(easel, [parallel(...branches)]), "failed");
  const [first, second] = run.doubts.toSorted((a, b) => a.request.localeCompare(b.request));

  const page = await open(t, `/runs/${run.id}`, { colorScheme: "dark" });
  await button(page, "All done").waitFor();
  await assertAccessible(page);
  await button(writeOf(page, first.path), "Not done").click();
  await submit(page, "Make it again");
  await writeOf(page, first.path).waitFor({ state: "detached" });
  await writeOf(page, second.path).waitFor();

  await easel.call("resolve_step", { runIds: [run.id], outcome: "done" });
  await hasStatus(page, "succeeded");
  assert.deepEqual([countOf("left"), countOf("right")], [2, 1]);
});

test("many runs are selected in the list, and settled together", async (t) => {
  const { charge, countOf } = await startGateway();
  const workflow = await workflowOf(easel, [charge()]);
  const orders = Array.from({ length: 52 }, (_, at) => `order-${at}.`);
  const started = await Promise.all(
    orders.map((input) => runs.startUntil(workflow, "failed", { input })),
  );

  const page = await open(t, "/runs");
  await shows(navigationOf(page), "50+");
  await page.getByLabel("Status").selectOption("In doubt");
  await shows(rowOf(page, '{"order":"order-7."}'), "POST");
  const bar = group(page, "Selected runs");
  for (const { id } of started.slice(0, 2))
    await page.getByLabel(`Select run ${id.slice(-8)}`).check();
  await assertAccessible(page);
  await button(bar, "Not done").click();
  const requests = group(page.getByRole("dialog"), "Request");
  for (const order of orders.slice(0, 2)) await shows(requests, order);
  assert.equal(await requests.count(), 2);
  await submit(page, "Make them again");
  await page.getByRole("row").nth(51).waitFor({ state: "detached" });

  await page.getByLabel("Select all").check();
  await shows(bar, "50 runs selected");
  await button(bar, "Done").click();
  await submit(page, "Mark as done");
  await page.getByText("No run is in doubt here").waitFor();
  for (const run of started) await runs.output(run);
  assert.deepEqual(orders.map(countOf), [2, 2, ...Array(50).fill(1)]);
});

test("in production a creator only asks, and a viewer only reads", async (t) => {
  const { charge } = await startGateway();
  const workflow = await workflowOf(easel, [charge()]);
  await publish(easel, workflow);
  const run = await runs.startUntil(workflow, "failed", { env: "production", input: "private" });

  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const viewers = await open(t, `/runs/${run.id}`, { token });
  await viewers.getByText("Only a creator or an admin can settle").waitFor();
  assert.equal(await button(viewers, "Done").count(), 0);

  const page = await open(t, `/runs/${run.id}`, { token: easel.agentToken });
  await shows(writeOf(page, "httprequest_1"), "Only an admin sees production's requests");
  await button(page, "Done").click();
  await submit(page, "Mark as done");
  await page.getByText("waits in Approvals for an admin").waitFor();
  assert.ok((await runs.get(run)).inDoubt);

  const [{ id: approvalId }] = (await easel.call("list_approvals")).items;
  await easel.call("decide_approval", { approvalId, decision: "approve" });
  await hasStatus(page, "succeeded");
});

test("a run in doubt is given up, and a retry still warns of its write", async (t) => {
  const { charge } = await startGateway();
  const run = await runs.startUntil(await workflowOf(easel, [charge()]), "failed", { input: 1 });
  const page = await open(t, `/runs/${run.id}`);
  await button(page, "Give up").click();
  await submit(page, "Give it up");
  await hasStatus(page, "cancelled");
  await button(page, "Retry").click();
  await shows(page.getByRole("dialog"), /httprequest_1 may already have taken place/);
});
