// From the sign-in form to a route in production, with nothing but the mouse and the keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import {
  addBlock,
  cardOf,
  dragFromPalette,
  inspectorOf,
  runPanelOf,
  wireOf,
} from "../support/editor-canvas.js";
import { complete } from "../support/editor-inspector.js";
import { goTo, rowOf, submit } from "../support/editor-project.js";
import { startEasel } from "../support/index.js";
import { button, group, labelled, link, shows, textbox } from "../support/locators.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const ID_TYPE = easel.clusterSettings ? "SERIAL" : "INTEGER";
const TABLE = `CREATE TABLE guests (id ${ID_TYPE} PRIMARY KEY, name TEXT NOT NULL)`;

/** Replaces what a field holds, key by key. */
async function typeInto(field, text) {
  await field.click();
  await field.press("Control+a");
  await field.pressSequentially(text);
}

async function signIn(page) {
  await typeInto(labelled(page, "Token"), easel.adminToken);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Create your first route" }).waitFor();
}

async function makeTable(page) {
  await goTo(page, "Migrations");
  await button(page, "New migration").click();
  await typeInto(textbox(page, "Name"), "Add guests");
  await typeInto(textbox(page, "SQL"), TABLE);
  await submit(page, "Run in development");
  await shows(rowOf(page, "Add guests"), "Pending");
}

async function createRoute(page) {
  await goTo(page, "Home");
  await link(page, "New route").click();
  await typeInto(textbox(page, "Name"), "Sign the guest book");
  await page.keyboard.press("Tab");
  await page.keyboard.type("POST");
  await page.keyboard.press("Tab");
  await page.keyboard.type("/guests");
  await page.keyboard.press("Enter");
  await cardOf(page, "response_1").waitFor();
}

async function send(page, name) {
  await typeInto(textbox(runPanelOf(page), "Request body"), JSON.stringify({ name }));
  await button(runPanelOf(page), "Send").click();
  await shows(group(runPanelOf(page), "Response body"), name);
}

async function addInsertByMouse(page) {
  const form = inspectorOf(page);
  await dragFromPalette(page, "DB Insert", wireOf(page, "entrypoint_1", "response_1"));
  await button(form, "Suggest").click();
  await complete(page, "guests");
  const input = form.getByRole("region", { name: "Last input" });
  await input.getByRole("treeitem", { name: "name:" }).dragTo(button(form, "Add column"));
  await shows(form.getByRole("note", { name: "Preview" }), "Ada");
}

async function addListByKeyboard(page) {
  const form = inspectorOf(page);
  await addBlock(page, "DB Get All", { after: "db_insert_1" });
  await textbox(form, "Table").pressSequentially("guests");
  await button(form, "Add sort").press("Enter");
  await page.keyboard.type("name");
}

async function release(page) {
  await button(page, "Release").click();
  await typeInto(textbox(page, "What changed?"), "Keep the guests");
  await button(page, "Commit and promote").click();
  await button(page, "Migrate and promote").click();
  await shows(page.getByRole("region", { name: "Result" }), "v1 is promoted.");
  await shows(page.getByRole("dialog"), `${easel.routesUrl}/guests`);
}

async function postToProduction(name) {
  return (await easel.fetch("/guests", { json: { name } })).json();
}

test("a database route is built, called and promoted in an empty project", async (t) => {
  const page = await openEditor(t, browser, easel, "/", { token: null });
  for (const step of [signIn, makeTable, createRoute]) {
    await step(page);
    await assertAccessible(page);
  }

  // A new route echoes its body, which gives the inspector a value to drag.
  await send(page, "Ada");
  for (const step of [addInsertByMouse, addListByKeyboard]) {
    await step(page);
    await assertAccessible(page);
  }

  await send(page, "Grace");
  await send(page, "Edsger");
  await shows(group(runPanelOf(page), "Response body"), /id: 2.*Edsger.*id: 1.*Grace/);
  await shows(cardOf(page, "db_insert_1"), "succeeded");
  assert.equal((await easel.fetch("/guests", { json: {} })).status, 404);

  await release(page);
  await assertAccessible(page);
  // Production has the table now, but none of development's rows.
  assert.deepEqual(await postToProduction("Linus"), [{ id: 1, name: "Linus" }]);
  assert.deepEqual(await postToProduction("Barbara"), [
    { id: 2, name: "Barbara" },
    { id: 1, name: "Linus" },
  ]);
});
