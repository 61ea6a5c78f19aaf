// What the editor asks of the server while the token or the project changes under it.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { openEditor, REFUSING, startBrowser } from "../support/browser.js";
import {
  canvasPath,
  EDIT_CALLS,
  graphOf,
  labelOf,
  openBlock,
  savedCanvas,
  savedState,
} from "../support/editor-canvas.js";
import { goTo } from "../support/editor-project.js";
import { createRoute, inTime, startEasel } from "../support/index.js";
import { button, labelled } from "../support/locators.js";
import { uniqueName } from "../support/names.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const route = await createRoute(easel);
const [{ id: firstId }] = (await easel.call("list_projects")).items;
const { id: secondId } = await easel.call("create_project", { name: "Second" });

/** Longer than any of the editor's delays before a save, a check or another try. */
const PAST_EVERY_DELAY_MS = 10_000;

async function newToken(role, fields) {
  const name = uniqueName(role);
  return { name, ...(await easel.call("create_token", { name, role, ...fields })) };
}

const untilSignedIn = (page, { name }) =>
  page.getByRole("button", { name: `Account: ${name}` }).waitFor();

/** Only the address's fragment changes, so the page is not loaded anew. */
async function followLink(page, user) {
  const reply = await easel.fetchAdmin("/api/sign-in-links", { method: "POST", token: user.token });
  await page.goto(page.url() + (await reply.json()).path.slice(1));
  await untilSignedIn(page, user);
}

async function typeToken(page, user) {
  await labelled(page, "Token").fill(user.token);
  await button(page, "Sign in").click();
  await untilSignedIn(page, user);
}

/** Gathers `{name, projectId}` of each request that the page makes with the token. */
function requestsWith(page, token) {
  const requests = [];
  page.on("request", (request) => {
    if (request.headers().authorization !== `Bearer ${token}`) return;
    const name = request.url().split("/").at(-1);
    requests.push({ name, projectId: request.postDataJSON()?.projectId });
  });
  return requests;
}

/** Holds back a call of the tool, after `skipped` others. Gives that call, once it is made. */
async function holdCall(page, tool, skipped = 0) {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  let count = 0;
  await page.route(`**/api/tools/${tool}`, (call) =>
    count++ === skipped ? resolve(call) : call.fallback(),
  );
  return () => inTime(`a call of ${tool}`, promise);
}

async function release(call) {
  await call.continue();
  await (await call.request().response()).finished();
}

/** Fires the page's timers, and waits for a call that is made after all of theirs. */
async function runTimers(page) {
  await page.clock.runFor(PAST_EVERY_DELAY_MS);
  await goTo(page, "Triggers");
  await page.getByText("No triggers yet").waitFor();
}

test("a canvas that was open is not checked with the token of whoever signs in next", async (t) => {
  const viewer = await newToken("viewer");
  const page = await openEditor(t, browser, easel, "/routes");
  await page.clock.install();
  const requests = requestsWith(page, viewer.token);
  // The first call opens the canvas. A check follows the second, with which it catches up.
  const held = await holdCall(page, "get_canvas", 1);
  await page.goto(canvasPath(route));
  const catchingUp = await held();
  await goTo(page, "Workflows");

  await followLink(page, viewer);
  await release(catchingUp);
  await runTimers(page);
  assert.deepEqual(
    requests.filter(({ name }) => name.endsWith("_canvas")),
    [],
  );
});

test("unsaved changes are not sent as a viewer, and wait for a token that may edit", async (t) => {
  const [viewer, creator] = [await newToken("viewer"), await newToken("creator")];
  const own = await createRoute(easel, { projectId: firstId });
  const page = await openEditor(t, browser, easel, "/routes", REFUSING);
  await page.clock.install();
  await page.goto(canvasPath(own));
  await openBlock(page, "response_1");
  await page.route(EDIT_CALLS, (call) => call.abort());
  await labelOf(page).fill("Not lost");
  await savedState(page).getByText("Offline").waitFor();

  const requests = requestsWith(page, viewer.token);
  await followLink(page, viewer);
  await graphOf(page).waitFor();
  assert.equal(await page.getByText("Not lost").count(), 0);
  await page.unroute(EDIT_CALLS);
  await runTimers(page);
  assert.ok(!requests.some(({ name }) => name === "edit_canvas"));

  await page.goBack();
  await followLink(page, creator);
  const { blocks } = await savedCanvas(page, easel, own);
  assert.equal(blocks.response_1.data.blockName, "Not lost");
});

test("a late refusal of a revoked token does not sign out the next one", async (t) => {
  const [leaver, next] = [await newToken("creator"), await newToken("creator")];
  const page = await openEditor(t, browser, easel, "/routes", { ...REFUSING, token: leaver.token });
  const held = await holdCall(page, "list_flows");
  await goTo(page, "Flows");
  const late = await held();
  await followLink(page, next);

  await easel.call("revoke_token", { name: leaver.name });
  await release(late);
  await goTo(page, "Triggers");
  await page.getByText("No triggers yet").waitFor();
  await untilSignedIn(page, next);
});

test("a stored token and project are used for nothing until the server has confirmed them", async (t) => {
  const leaver = await newToken("creator");
  const guest = await newToken("viewer", { projectId: secondId });
  const page = await openEditor(t, browser, easel, "/routes", { ...REFUSING, token: leaver.token });
  await page.getByRole("button", { name: "Project: default" }).waitFor();
  await page.goto("about:blank");
  await easel.call("revoke_token", { name: leaver.name });

  const [revoked, guests] = [leaver, guest].map(({ token }) => requestsWith(page, token));
  await page.goto("/routes");
  await typeToken(page, guest);
  await page.getByText("No routes yet").waitFor();
  assert.deepEqual(
    revoked.filter(({ name }) => name !== "events"),
    [{ name: "whoami", projectId: undefined }],
  );
  assert.deepEqual(
    guests.filter(({ projectId }) => projectId === firstId),
    [],
  );
});

test("a canvas of another project is read only once that project is open", async (t) => {
  const { id } = await easel.call("save_workflow", { projectId: secondId, name: "Elsewhere" });
  const page = await openEditor(t, browser, easel, "/routes");
  await page.getByRole("button", { name: "Project: default" }).waitFor();
  const requests = requestsWith(page, easel.adminToken);
  await page.goto(canvasPath({ kind: "workflow", id }));
  await page.getByRole("button", { name: "Project: Second" }).waitFor();
  await graphOf(page).waitFor();

  const reads = requests.filter(({ name }) => name === "get_block_schemas");
  assert.deepEqual(new Set(reads.map(({ projectId }) => projectId)), new Set([secondId]));
});
