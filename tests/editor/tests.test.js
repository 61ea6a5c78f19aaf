// Test suites in the editor: the Tests tab, coverage on the canvas, Save as test, and /tests.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, REFUSING, startBrowser } from "../support/browser.js";
import { block, respond, returns, routeOf } from "../support/chains.js";
import { graphOf, latestRunOf, openCanvas, runPanelOf, stepsOf } from "../support/editor-canvas.js";
import { assertRefused, fillIn, rowOf, submit } from "../support/editor-project.js";
import { startEndpoints } from "../support/endpoints.js";
import { Flows, gate, gives, line } from "../support/flows.js";
import {
  createCustomBlock,
  createScriptRoute,
  editCanvas,
  script,
  startEasel,
  startMock,
} from "../support/index.js";
import { button, group, labelled, link, shows, tab } from "../support/locators.js";
import { addConfig } from "../support/project-values.js";
import { rewrite } from "../support/releases.js";
import { Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const prices = await startMock((_, response) => response.end("7"));
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

const ASK_PRICE = block("httprequest", { method: "GET", url: `${prices.url}/price` });
const isStatus = (code) => ({ target: "status", operator: "eq", expectedValue: String(code) });
const decide = (test, branches) =>
  block("if", { conditions: [{ operator: "js", js: `js:return ${test};` }] }, branches);

function addSuite({ kind, id }, name, fields = {}) {
  return easel.call("save_test_suite", { targetType: kind, targetId: id, name, ...fields });
}

async function storedSuites({ kind, id }) {
  const suites = await easel.call("list_test_suites", { targetType: kind, targetId: id });
  return Promise.all(suites.map((each) => easel.call("get_test_suite", { testSuiteId: each.id })));
}

function partsOf(page) {
  const panel = runPanelOf(page);
  return {
    page,
    panel,
    dialog: page.getByRole("dialog"),
    tally: page.getByRole("status", { name: "Test results" }),
    coverage: page.getByRole("status", { name: "Coverage" }),
    caseOf: (name) => page.getByRole("listitem", { name, exact: true }),
    marked: (key, mark) =>
      graphOf(page).getByRole("group", { name: new RegExp(`${key}, ${mark}$`) }),
  };
}

async function openTests(t, item, options) {
  const parts = partsOf(await openCanvas(t, browser, easel, item, options));
  await tab(parts.panel, "Tests").click();
  return parts;
}

/** Adds an item to one of the form's lists, and fills it in. */
async function add(dialog, noun, number, texts) {
  await button(dialog, `Add ${noun}`).click();
  await fillIn(group(dialog, `${noun} ${number}`), texts);
}

test("a route's suite is written, fails with its reason, is mended, and shows its recording", async (t) => {
  const reply = returns(
    `{ id: getRouteParam("id"), price: input.data, tax: await (await fetch("${prices.url}/tax")).json() }`,
  );
  const route = await routeOf(easel, [ASK_PRICE, reply, respond()], {
    method: "POST",
    path: "/quotes/:id",
  });
  const { page, panel, dialog, tally, caseOf, marked } = await openTests(t, route, REFUSING);
  await shows(panel, "No test suites yet");

  await button(panel, "New suite").click();
  await fillIn(dialog, { "Suite name": "Quotes", ":id": "a1", Body: '{"count": 2}' });
  await add(dialog, "query parameter", 1, { Name: "tag", Value: "x" });
  await add(dialog, "query parameter", 2, { Name: "tag", Value: "y" });
  await tab(dialog, "Assertions").click();
  await add(dialog, "assertion", 2, { Path: "price[", "Expected value": "6" });
  const code = "t.expect([easel.response.body.tax, easel.request.body.count]).toEqual([[1], 2]);";
  await add(dialog, "assertion", 3, { Subject: "Custom code", Code: code });
  await tab(dialog, "Hooks").click();
  await add(dialog, "hook", 1, { "Before: the output, as JSON": '{"data": 5}' });
  await labelled(dialog, "Block").selectOption("httprequest_1");
  await tab(dialog, "HTTP mocks").click();
  await add(dialog, "mock", 1, { URL: "*/tax", "Body, as JSON or text": "[1]" });
  await button(dialog, "Create").click();
  const path = labelled(dialog, "Path");
  await assertRefused(path, /is not a path/);
  await assertAccessible(page);
  await path.fill("price");
  await submit(page, "Create");
  assert.deepEqual((await storedSuites(route))[0].queryParams, { tag: ["x", "y"] });

  const requestsBefore = prices.requests.length;
  await button(panel, "Run suite").click();
  await shows(caseOf("request"), "body.price: expected eq 6, got 5");
  await shows(tally, "1 failed");
  await marked("httprequest_1", "Mocked").waitFor();
  await assertAccessible(page);

  await button(panel, "Edit").click();
  await tab(dialog, "Assertions").click();
  await fillIn(group(dialog, "assertion 2"), { "Expected value": "5" });
  await submit(page, "Save");
  await button(panel, "Run suite").click();
  await shows(tally, "1 passed");
  assert.equal(prices.requests.length, requestsBefore);

  await link(caseOf("request"), "Recording").click();
  await shows(page.getByRole("complementary", { name: "Details" }), "Quotes: request");
  await shows(stepsOf(page).nth(1), /httprequest_1.*mocked/);
  await marked("httprequest_1", "Mocked").waitFor();
  await page.goBack();
  await shows(caseOf("request"), "passed");
  await tab(panel, "Request").click();
  await shows(panel, "Send the request to see the reply.");
});

test("a suite sends any media type of a range that its route accepts", async (t) => {
  const fields = { method: "POST", acceptedContentTypes: ["text/*"] };
  const route = await createScriptRoute(easel, "return input;", fields);
  const { page, panel, dialog, tally } = await openTests(t, route);
  await button(panel, "New suite").click();
  assert.equal(await labelled(dialog, "Content type").inputValue(), "text/plain");
  await fillIn(dialog, { "Suite name": "Rows", "Content type": "text/csv", Body: "[1, 2]" });
  await submit(page, "Create");

  const [{ contentType, body }] = await storedSuites(route);
  assert.deepEqual({ contentType, body }, { contentType: "text/csv", body: "[1, 2]" });
  await button(panel, "Run suite").click();
  await shows(tally, "1 passed");
});

test("coverage shows what one suite and all suites took, until it is cleared", async (t) => {
  const inner = decide("true", { success: [respond("201")] });
  const chain = [decide("input.ok", { success: [inner], failure: [respond("400")] })];
  const route = await routeOf(easel, chain, { method: "POST" });
  await addSuite(route, "Accepts", { body: { ok: true }, assertions: [isStatus(201)] });
  const { page, panel, tally, coverage, marked } = await openTests(t, route, {
    colorScheme: "dark",
  });
  const untaken = page.getByRole("img", { name: /^Wire from .*Not taken$/ });

  await button(panel, "Run suite").click();
  await shows(coverage, /Coverage of Accepts.*4 of 5 blocks, 2 of 4 branches/);
  await marked("response_3", "Not covered").waitFor();
  await marked("if_2", "Covered, failure not taken").waitFor();
  assert.match(await untaken.getAttribute("aria-label"), /if_1 failure to response_3/);
  await assertAccessible(page);

  await addSuite(route, "Refuses", { body: { ok: false }, assertions: [isStatus(400)] });
  await shows(tally, "1 passed, 1 not run");
  await button(panel, "Run all").click();
  await shows(coverage, /all suites.*5 of 5 blocks, 3 of 4 branches/);
  assert.equal(await untaken.count(), 0);
  await editCanvas(easel, route, [
    { op: "update_block", id: "response_3", data: { httpCode: "404" } },
  ]);
  await shows(coverage, "The canvas has changed since");

  await button(coverage, "Clear the coverage").click();
  await marked("if_1", "Covered").waitFor({ state: "detached" });
  await easel.call("run_test_suite", { targetType: "route", targetId: route.id }, easel.agentToken);
  await shows(tally, "1 passed, 1 failed");
  await panel.getByRole("button", { name: "Refuses" }).click();
  await button(panel, "Show coverage").click();
  await marked("if_2", "Not covered").waitFor();
});

test("a run that outlasts the call is followed to its end", async (t) => {
  const held = endpoint({ hold: [1] });
  const workflow = await workflowOf(easel, [
    decide("input.waits", { success: [held.read()], failure: [returns(1)] }),
  ]);
  await addSuite(workflow, "Slow", { input: { raw: { waits: true } } });
  await addSuite(workflow, "Quick", { input: { raw: { waits: false } } });
  const { page, panel, tally, coverage } = await openTests(t, workflow);

  const [answer] = await Promise.all([
    page.waitForResponse("**/api/tools/run_test_suite"),
    button(panel, "Run all").click(),
  ]);
  assert.equal((await answer.json()).status, "running");
  await shows(panel.getByRole("button", { name: "Slow" }), "running");
  held.release();
  await shows(coverage, "4 of 4 blocks, 2 of 2 branches");
  await shows(tally, "2 passed");
});

test("a workflow's suite has cases, a setup and overrides, and is validated, cloned and deleted", async (t) => {
  const { keyName } = await addConfig(easel, "2");
  const workflow = await workflowOf(easel, [
    returns(`{ total: input.n * getConfig("${keyName}") }`),
  ]);
  await createCustomBlock(easel, { name: "seed", usage: "test", blocks: [script("return 30;")] });
  const { page, panel, dialog, tally, caseOf } = await openTests(t, workflow);

  await button(panel, "New suite").click();
  await fillIn(dialog, { "Suite name": "Totals", Run: "Once for each case" });
  await fillIn(group(dialog, "case 1"), { "Case name": "three", "Input, as JSON": '{"n": 3}' });
  await add(dialog, "case", 2, { "Input, as JSON": '{"n": four}' });
  await tab(dialog, "Assertions").click();
  const code = "t.expect(easel.result.output.total, 'total').toBe(t.setup);";
  await add(dialog, "assertion", 2, { Subject: "Custom code", Code: code });
  await tab(dialog, "Overrides").click();
  await add(dialog, "value", 1, { Key: keyName, Value: "10" });
  await tab(dialog, "Setup").click();
  await fillIn(dialog, { Setup: "seed" });
  await button(dialog, "Create").click();
  const second = labelled(group(dialog, "case 2"), "Input, as JSON");
  await assertRefused(second, /Not valid JSON/);
  await second.fill('{"n": 4}');
  await submit(page, "Create");

  await button(panel, "Run suite").click();
  await shows(caseOf("three"), "passed");
  await shows(caseOf("Case 2"), /failed.*total.*40/);
  await link(caseOf("Case 2"), "Recording").click();
  await shows(group(page, "Output"), "40");
  await page.goBack();

  await button(panel, "Edit").click();
  await shows(group(dialog, "case 2"), '"n": 4');
  await tab(dialog, "Assertions").click();
  await add(dialog, "assertion", 3, { Path: "totl", Operator: "exists" });
  await submit(page, "Save");
  await button(panel, "Validate").click();
  await shows(dialog, /there is no "totl"/);
  await button(dialog, "Done").click();

  await button(panel, "Clone").click();
  await submit(page, "Clone");
  await shows(tally, "1 failed, 1 not run");
  await button(panel, "Delete").click();
  await submit(page, "Delete");
  await shows(tally, /^1 not run$/);
  assert.deepEqual(
    (await storedSuites(workflow)).map(({ name }) => name),
    ["Totals (copy)"],
  );
});

test("a recorded request is saved as a test, with its warnings", async (t) => {
  const remember = script(`price = await (await fetch("${prices.url}/price")).json(); return 1;`);
  const route = await routeOf(easel, [remember, respond()]);
  const { runId } = await easel.call("call_route", { routeId: route.id });
  const { page, panel, dialog, tally, marked } = partsOf(
    await openEditor(t, browser, easel, `/runs/${runId}`),
  );

  await button(page, "Save as test").click();
  await button(dialog, "Save").click();
  await shows(dialog, "jsrunner_1 is skipped, so the variables that it sets are not");
  await link(dialog, "Open the suite").click();
  await shows(group(panel, "Chosen suite"), `GET ${route.path} replies 200`);
  await button(panel, "Run suite").click();
  await shows(tally, "1 passed");
  await marked("jsrunner_1", "Mocked").waitFor();
});

test("a flow's run is saved as a test once it has ended, and its gate is answered", async (t) => {
  const flow = await new Flows(easel).save(line(gate("Ship it?"), gives("shipped")));
  const run = await runs.startUntil(flow, "waiting");
  const { page, panel, dialog, tally } = partsOf(await openCanvas(t, browser, easel, flow));
  await shows(latestRunOf(page), "waiting");
  assert.equal(await button(panel, "Save as test").count(), 0);

  await runs.answer(run);
  await button(panel, "Save as test").click();
  await fillIn(dialog, { "Suite name": "Ships" });
  await button(dialog, "Save").click();
  await link(dialog, "Open the suite").click();
  await button(panel, "Run all").click();
  await shows(tally, "1 passed");
});

test("the Tests screen makes, lists and runs the project's suites", async (t) => {
  const own = await startEasel();
  t.after(() => own.stop());
  const route = await createScriptRoute(own, "return 1;", { name: "one" });
  await workflowOf(own, [returns(2)], { name: "two" });
  const suite = {
    targetType: "route",
    targetId: route.id,
    name: "Teapot",
    assertions: [isStatus(418)],
  };
  await own.call("save_test_suite", suite);
  const { page, panel, dialog, tally, caseOf } = partsOf(
    await openEditor(t, browser, own, "/tests"),
  );

  await button(page, "New suite").click();
  await fillIn(dialog, { Kind: "Workflow", Target: "two" });
  await button(dialog, "Next").click();
  await fillIn(dialog, { "Suite name": "Ends well" });
  await submit(page, "Create");
  await button(page, "Run Ends well").click();
  await shows(tally, "1 passed, 1 not run");
  await button(page, "Run all").click();
  await shows(tally, "1 passed, 1 failed");
  await assertAccessible(page);

  await rowOf(page, "Teapot").getByRole("button", { name: "failed" }).click();
  await shows(caseOf("request"), "status: expected eq 418, got 200");
  await button(dialog, "Close").click();
  await link(rowOf(page, "Teapot"), "one").click();
  await shows(group(panel, "Chosen suite"), "Teapot");
});

test("an expected body has the width of the form, and several lines", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  const assertions = [{ target: "body", operator: "eq", expectedValue: '{"total":1}' }];
  await addSuite(route, "Whole body", { assertions });
  const { panel, dialog } = await openTests(t, route);
  await button(panel, "Edit").click();
  await tab(dialog, "Assertions").click();
  const box = await group(dialog, "assertion 1").boundingBox();
  const field = await labelled(dialog, "Expected value").boundingBox();
  assert.ok(field.width > box.width * 0.9 && field.height > 40, JSON.stringify(field));
});

test("results are marked as outdated once the canvas is edited", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  await addSuite(route, "Answers", { assertions: [isStatus(200)] });
  const { page, panel, tally } = await openTests(t, route);
  await button(panel, "Run all").click();
  await shows(tally, "1 passed");
  const moved = { op: "move_block", id: "jsrunner_1", position: { x: 0, y: 400 } };
  await Promise.all([
    page.waitForResponse("**/api/tools/list_revisions"),
    editCanvas(easel, route, [moved]),
  ]);
  await shows(tally, "1 passed");
  await rewrite(easel, route, "throw new Error('No');");
  await shows(tally, /^1 outdated$/);
  await shows(panel, "The canvas has been edited since.");
  await button(panel, "Run all").click();
  await shows(tally, "1 failed");
});

test("Save as test can leave the database unmocked", async (t) => {
  const sql = "CREATE TABLE pens (id INTEGER)";
  await easel.call("save_migration", { integrationId: "main", name: "Add pens", sql });
  const read = block("db_getall", { connection: "main", tableName: "pens" });
  const route = await routeOf(easel, [ASK_PRICE, read, respond("200")]);
  const { page, dialog } = partsOf(await openCanvas(t, browser, easel, route));
  await button(page, "Run").click();
  await button(page, "Save as test").click();
  await dialog.getByRole("switch", { name: "Use development's database" }).check();
  await button(dialog, "Save").click();
  await link(dialog, "Open the suite").waitFor();
  const [{ hooks }] = await storedSuites(route);
  assert.deepEqual(
    hooks.map(({ blockId }) => blockId),
    ["httprequest_1"],
  );
});
