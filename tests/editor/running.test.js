// The panel under the canvas: a route's request and reply, and a run's input and live trace.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, clipboardText, REFUSING, startBrowser } from "../support/browser.js";
import { block, returns } from "../support/chains.js";
import {
  cardOf,
  latestRunOf,
  openBlock,
  openCanvas,
  runPanelOf,
  stepsOf,
} from "../support/editor-canvas.js";
import { argumentsSent } from "../support/editor-project.js";
import { startEndpoints } from "../support/endpoints.js";
import {
  createRoute,
  createScriptRoute,
  eventually,
  publish,
  script,
  startEasel,
  startMock,
} from "../support/index.js";
import { button, group, link, shows, tab } from "../support/locators.js";
import { runProgram } from "../support/program.js";
import { Runs, workflowOf } from "../support/runs.js";

const ECHO = `return {
  id: getRouteParam("id"), q: getQueryParam("q"), note: getHeader("x-note"), body: input,
};`;

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

async function open(t, item, options) {
  const page = await openCanvas(t, browser, easel, item, options);
  const panel = runPanelOf(page);
  return {
    page,
    panel,
    latest: latestRunOf(page),
    reply: panel.getByRole("group", { name: "Response body" }),
    steps: stepsOf(page),
  };
}

async function fillRequest(panel, { id, q, note, body }) {
  await panel.getByLabel(":id").fill(id);
  await panel.getByLabel("Query parameter 1 name").fill("q");
  await panel.getByLabel("Query parameter 1 value").fill(q);
  await tab(panel, "Headers").click();
  await panel.getByLabel("Header 1 name").fill("X-Note");
  await panel.getByLabel("Header 1 value").fill(note);
  await tab(panel, "Body").click();
  await panel.getByLabel("Request body").fill(JSON.stringify(body));
}

async function copied(page, within, name) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(within, name).click();
  return eventually(async () => (await clipboardText(page)) || false);
}

async function inShell(command) {
  const env = { PATH: process.env.PATH, EASEL_TOKEN: easel.agentToken };
  const { code, stdout, stderr } = await runProgram("/bin/sh", ["-c", command], { env });
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

test("a request is sent with all its parts, lights its path, and is remembered", async (t) => {
  const fields = { method: "POST", path: "/sent/:id" };
  const route = await createScriptRoute(easel, `console.log("Got one"); ${ECHO}`, fields);
  const { page, panel, latest, reply, steps } = await open(t, route, REFUSING);
  await button(panel, "Send").click();
  await shows(panel.getByRole("alert"), 'Missing path param "id"');
  assert.equal(await panel.getByLabel(":id").getAttribute("aria-invalid"), "true");

  const request = { id: "a/b", q: "x&y", note: "hello", body: { count: 2 } };
  await fillRequest(panel, request);
  await button(panel, "Send").click();
  await shows(latest, "200");
  assert.deepEqual(JSON.parse(await copied(page, reply, "Copy")), request);
  await shows(cardOf(page, "response_1"), "succeeded");
  await assertAccessible(page);

  await tab(panel, "Response headers").click();
  await shows(panel.getByRole("definition"), "application/json");
  await tab(panel, "Logs").click();
  await panel.getByText("info: Got one").waitFor();
  await tab(panel, "Trace").click();
  await shows(steps.nth(1), /jsrunner_1.*hello.*ms/);

  await page.reload();
  assert.equal(await panel.getByLabel("Query parameter 1 value").inputValue(), "x&y");
  await shows(reply, "hello");
});

test("declared query parameters have their own fields, and an empty one is not sent", async (t) => {
  const properties = [
    { key: "q", dataType: "str" },
    { key: "page", dataType: "int", required: false, default: 1 },
  ];
  const code = "return `${getQueryParam('q')} on page ${getQueryParam('page')}`;";
  const querySchema = { dataType: "object", properties };
  const { panel, reply } = await open(t, await createScriptRoute(easel, code, { querySchema }));
  assert.equal(await panel.getByLabel("?page").getAttribute("placeholder"), "Default: 1");

  await panel.getByLabel("?q").fill("pens");
  await button(panel, "Send").click();
  await shows(reply, "pens on page 1");
  await panel.getByLabel("?page").fill("2");
  await button(panel, "Copy as curl").click();
  await shows(panel.getByRole("dialog"), "?q=pens&page=2");
});

test("an integer beyond 2^53 has the same digits at the mock, in the reply and here", async (t) => {
  const digits = "9007199254740993";
  const mock = await startMock(({ text }, response) => {
    response.writeHead(200, { "content-type": "application/json" }).end(text);
  });
  const post = block("httprequest", { method: "POST", url: mock.url, useParam: true });
  const blocks = [script("return { ...input };"), post, returns("input.data")];
  const route = await createRoute(easel, { method: "POST", blocks });
  const { page, panel, reply, steps } = await open(t, route);
  await panel.getByLabel("Request body").fill(`{"id":${digits}}`);
  await button(page, "Run").click();

  await shows(reply, digits);
  assert.equal(mock.requests[0].text, `{"id":${digits}}`);
  assert.equal(await copied(page, reply, "Copy"), `{\n  "id": ${digits}\n}`);
  await tab(panel, "Trace").click();
  await shows(steps.last(), `{"id":${digits}}`);
  await panel.getByRole("link", { name: "Details" }).click();
  await shows(group(page, "Request"), digits);
  await shows(group(page, "Response"), digits);
});

test("the copied curl command sends the same request, and holds no token", async (t) => {
  const route = await createScriptRoute(easel, ECHO, { method: "PUT", path: "/curl/:id" });
  await publish(easel, route);
  await easel.call("save_route", { routeId: route.id, path: "/moved/:id" });
  const text = `@it's "$HOME" $(echo a) \`echo b\` \\ [1-2] {c,d} ! & ;`;
  const request = { id: text, q: `${text} é`, note: text, body: { text: `${text}\n` } };

  const { page, panel } = await open(t, route);
  await fillRequest(panel, request);
  await button(panel, "Copy as curl").click();
  const dialog = page.getByRole("dialog");
  const development = await copied(page, dialog, "Copy the command");
  assert.ok(development.includes('"x-easel-dev-token: $EASEL_TOKEN"'), development);
  assert.ok(!development.includes(easel.adminToken));
  assert.deepEqual(await inShell(development), request);
  await assertAccessible(page);

  await tab(dialog, "Production").click();
  await shows(dialog, `${easel.routesUrl}/curl/`);
  const production = await copied(page, dialog, "Copy the command");
  assert.doesNotMatch(production, /token/i);
  assert.deepEqual(await inShell(production), request);
});

test("the command for production starts with the whole public_url", async (t) => {
  const own = await startEasel({ toml: 'server.public_url = "https://api.test/shop/"' });
  t.after(() => own.stop());
  const route = await createScriptRoute(own, "return 1;", { path: "/pens" });
  await publish(own, route);

  const page = await openCanvas(t, browser, own, route);
  await button(runPanelOf(page), "Copy as curl").click();
  const dialog = page.getByRole("dialog");
  await tab(dialog, "Production").click();
  await shows(dialog, "https://api.test");
  assert.equal(await copied(page, dialog, "Copy the command"), "curl 'https://api.test/shop/pens'");
  await page.context().close();
});

test("a form is sent field by field, from the panel and by curl", async (t) => {
  const acceptedContentTypes = ["application/x-www-form-urlencoded", "multipart/form-data"];
  const bodySchema = { dataType: "object", properties: [{ key: "name", dataType: "str" }] };
  const fields = { method: "POST", acceptedContentTypes, bodySchema };
  const { page, panel, reply } = await open(t, await createRoute(easel, fields));
  for (const type of acceptedContentTypes) {
    const name = `@${type}; a=b & c`;
    await panel.getByLabel("Content type").selectOption(type);
    await panel.getByLabel("Field 1 value").fill(name);
    await page.keyboard.press("Enter");
    await shows(reply, name);
    await button(panel, "Copy as curl").click();
    assert.deepEqual(await inShell(await copied(page, page, "Copy the command")), { name });
    await page.keyboard.press("Escape");
  }
});

const ECHO_TYPE = "return `${getHeader('content-type')} ${JSON.stringify(input)}`;";

test("a body of any accepted media type is sent, from the panel and by curl", async (t) => {
  const acceptedContentTypes = ["text/csv", "application/xml"];
  const route = await createScriptRoute(easel, ECHO_TYPE, { method: "POST", acceptedContentTypes });
  const { page, panel, reply } = await open(t, route);
  for (const [type, body] of [
    ["text/csv", "a,b"],
    ["application/xml", "<a>1</a>"],
  ]) {
    await panel.getByLabel("Content type").selectOption(type);
    await panel.getByLabel("Request body").fill(body);
    await button(panel, "Send").click();
    await shows(reply, `${type} "${body}"`);
    await button(panel, "Copy as curl").click();
    assert.equal(await inShell(await copied(page, page, "Copy the command")), `${type} "${body}"`);
    await page.keyboard.press("Escape");
  }
});

test("where a route accepts a range of media types, one of them is sent, or any is typed", async (t) => {
  for (const [range, usual] of [
    ["text/*", "text/plain"],
    ["*/*", "application/json"],
  ]) {
    const fields = { method: "POST", acceptedContentTypes: [range] };
    const { page, panel, reply } = await open(t, await createScriptRoute(easel, ECHO_TYPE, fields));
    await panel.getByLabel("Request body").fill("1");
    await button(panel, "Send").click();
    await shows(reply, usual);

    await panel.getByLabel("Content type").fill("text/csv; charset=utf-8");
    await button(panel, "Send").click();
    await shows(reply, 'text/csv; charset=utf-8 "1"');
    await assertAccessible(page);
    await button(panel, "Copy as curl").click();
    const command = await copied(page, page, "Copy the command");
    assert.equal(await inShell(command), 'text/csv; charset=utf-8 "1"');
  }
});

test("a failure shows its real cause, and a page's markup stays text", async (t) => {
  const markup = '<img src="x"><b>Bold</b>';
  const code = `if (input) throw new Error(input); setHeader("Content-Type", "text/html");
    return ${JSON.stringify(markup)};`;
  const route = await createScriptRoute(easel, code, { method: "POST" });
  const { page, panel, latest, reply } = await open(t, route, { colorScheme: "dark" });
  await button(panel, "Send").click();
  await shows(reply, markup);

  await panel.getByLabel("Request body").fill(JSON.stringify(markup));
  await button(panel, "Send").click();
  await shows(latest, "500");
  await shows(panel.getByRole("alert"), `jsrunner_1: ${markup}`);
  await shows(cardOf(page, "jsrunner_1"), "failed");
  assert.equal(await page.getByRole("main").locator("b, img[src=x]").count(), 0);
  await assertAccessible(page);

  // The recording tells the same cause as the reply did.
  await link(panel, "Details").click();
  await page.getByRole("heading", { name: "This request" }).waitFor();
  await shows(page.getByRole("alert"), `jsrunner_1: ${markup}`);
});

test("in a small window the reply is in sight beside the inspector", async (t) => {
  const route = await createScriptRoute(easel, "return 'here';", { method: "POST" });
  const { page, panel, reply } = await open(t, route, { viewport: { width: 1024, height: 700 } });
  await openBlock(page, "jsrunner_1");
  await button(page, "Run").click();
  const [inner, outer] = [await reply.boundingBox(), await panel.boundingBox()];
  assert.ok(inner.y + inner.height <= outer.y + outer.height);
});

test("with recording off, an older request's steps do not pass for the new one's", async (t) => {
  const route = await createScriptRoute(easel, "return getQueryParam('q') || 'mine';");
  const { panel, reply, steps } = await open(t, route);
  await easel.fetchDev(`${route.path}?q=theirs`);
  await shows(reply, "theirs");

  await easel.call("save_route", { routeId: route.id, devRecordExecution: false });
  await button(panel, "Send").click();
  await shows(reply, "mine");
  await tab(panel, "Trace").click();
  await panel.getByText("Recording is off in development").waitFor();
  assert.equal(await steps.count(), 0);
});

test("Run takes the input, and shows each step while it happens", async (t) => {
  const held = endpoint({ hold: [1] });
  const workflow = await workflowOf(easel, [held.read(), returns("input.id")]);
  const { page, panel, latest, steps } = await open(t, workflow);
  await panel.getByLabel("Run input").fill('{"id": 1,');
  await button(page, "Run").click();
  await shows(panel.getByRole("alert"), "Not valid JSON");
  assert.deepEqual(await runs.of(workflow), []);

  await panel.getByLabel("Run input").fill('{"id": 9007199254740993}');
  await page.keyboard.press("Control+Enter");
  await steps.nth(1).getByRole("img", { name: "running" }).waitFor();
  await shows(cardOf(page, "jsrunner_1"), "running");
  await assertAccessible(page);

  held.release();
  await shows(latest, "succeeded");
  await shows(cardOf(page, "jsrunner_2"), /succeeded.*s/);
  await tab(panel, "Output").click();
  await shows(panel.getByRole("group", { name: "Output" }), "9007199254740993");
});

test("a run that an agent starts appears, and can be cancelled and retried", async (t) => {
  const held = endpoint({ hold: [1] });
  const workflow = await workflowOf(easel, [held.read()]);
  const { page, panel, latest } = await open(t, workflow);
  await panel.getByText("Press Run").waitFor();
  await easel.call("start_run", { target: workflow.target }, easel.agentToken);
  await held.reached(1);
  await panel.getByText("by agent").waitFor();

  await button(panel, "Cancel run").click();
  await button(page, "Stop it now").click();
  await shows(latest, "cancelled");
  await button(panel, "Retry").click();
  await button(page, "Resume").click();
  await shows(latest, "succeeded");
});

test("what is promoted starts in production, and a creator only asks for that", async (t) => {
  const workflow = await workflowOf(easel, [returns("input * 2")]);
  await publish(easel, workflow);
  async function startAs(token) {
    const { page, panel } = await open(t, workflow, { token });
    await panel.getByLabel("Run input").fill("21");
    await button(panel, "Start in production").click();
    await shows(page.getByRole("dialog"), "This runs v1");
    await page.getByLabel("Concurrency key").fill("customer-7");
    const sent = await argumentsSent(page, "start_run", () => button(page, "Start").click());
    assert.equal(sent.concurrencyKey, "customer-7");
    return page;
  }

  await (await startAs(easel.agentToken)).getByText("waits in Approvals for an admin").waitFor();
  assert.deepEqual(await runs.of(workflow), []);

  const page = await startAs(easel.adminToken);
  await shows(page.getByRole("group", { name: "Output" }), "42");
  const [{ id, env }] = await runs.of(workflow);
  assert.deepEqual([page.url().split("/runs/")[1], env], [id, "production"]);
});
