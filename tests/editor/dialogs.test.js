// Keys and clicks must reach only what they were meant for.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startBrowser } from "../support/browser.js";
import { readCanvas, update } from "../support/canvas-ops.js";
import {
  cardOf,
  inspectorOf,
  labelOf,
  latestRunOf,
  openBlock,
  openCanvas,
  runCommand,
  savedCanvas,
  selectBlock,
} from "../support/editor-canvas.js";
import { untilText } from "../support/editor-inspector.js";
import { createScriptRoute, editCanvas, startEasel } from "../support/index.js";
import { button, labelled, tab, textbox } from "../support/locators.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

async function pressEditingKeys(page) {
  for (const key of ["Control+z", "Delete", "Backspace", "Control+d"])
    await page.keyboard.press(key);
}

/** A canvas with a selected block, and typing that could be undone. */
async function openEdited(t) {
  const route = await createScriptRoute(easel, "return 1;");
  const page = await openCanvas(t, browser, easel, route);
  await openBlock(page, "jsrunner_1");
  await labelOf(page).pressSequentially("Typed");
  return { route, page, before: await savedCanvas(page, easel, route) };
}

test("keys do not reach the canvas behind Release, once the focused control is gone", async (t) => {
  const { route, page, before } = await openEdited(t);
  const dialog = page.getByRole("dialog");
  await button(page, "Release").click();
  await dialog.getByRole("textbox").first().fill("First");
  await button(dialog, "Commit").click();
  await dialog.getByText("The draft is v1.").waitFor();

  await pressEditingKeys(page);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  assert.deepEqual(await savedCanvas(page, easel, route), before);
});

test("Escape keeps unsaved settings, wherever the focus is", async (t) => {
  const { route, page, before } = await openEdited(t);
  const dialog = page.getByRole("dialog");
  await button(page, "Settings").click();
  await labelled(dialog, "Name").fill("Renamed");
  await button(dialog, "Close").focus();
  await page.keyboard.press("Escape");
  await dialog.getByText("Cancel discards your changes.").waitFor();

  await tab(dialog, "Responses").click();
  await labelled(dialog, "Status").fill("200");
  await button(dialog, "Add status").click();
  await dialog.getByRole("button", { name: /^Remove status/ }).click();
  for (const key of ["Delete", "Escape", "Escape", "Escape"]) await page.keyboard.press(key);
  await button(dialog, "Save").click();
  await page.getByRole("heading", { name: "Renamed" }).waitFor();
  assert.deepEqual(await savedCanvas(page, easel, route), before);
});

test("a double click on a button acts once, except where clicks add up", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  await editCanvas(easel, route, [update("jsrunner_1", { value: "return 2;" })]);
  const page = await openCanvas(t, browser, easel, route);

  // The second click comes once the first has been answered, as on a fast connection.
  await button(page, "Run").click();
  await latestRunOf(page).getByText("200").waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  const { revision } = await readCanvas(easel, route);
  await runCommand(page, "History");
  await button(page, "Restore revision 1").dblclick();
  await cardOf(page, "jsrunner_1").getByText("return 1;").waitFor();
  const before = await savedCanvas(page, easel, route);
  assert.equal((await readCanvas(easel, route)).revision, revision + 1);
  assert.equal((await easel.call("list_recordings", { targetId: route.id })).items.length, 1);

  for (const key of ["jsrunner_1", "response_1"]) {
    await selectBlock(page, key);
    await page.keyboard.press("Delete");
  }
  await button(page, "Undo").dblclick();
  assert.deepEqual(await savedCanvas(page, easel, route), before);
});

test("a double click on a block puts the caret in its code", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  const page = await openCanvas(t, browser, easel, route);
  await cardOf(page, "jsrunner_1").dblclick();
  await page.keyboard.press("End");
  await page.keyboard.type(" // a");
  await untilText(textbox(inspectorOf(page), "Code"), "return 1; // a");
});
