// Works the editor's canvas as a person does. Blocks are named by their keys, and a handle follows
// its key after a dot, as in "if_1.success".

import assert from "node:assert/strict";

import { openEditor } from "./browser.js";
import { textbox } from "./locators.js";
import { eventually } from "./waiting.js";

const DRAG_STEPS = 6;

export const canvasPath = ({ kind, id }) => `/canvas/${kind}/${id}`;

export const graphOf = (page) => page.getByRole("application", { name: "Canvas" });

export const cardOf = (page, key) =>
  graphOf(page).getByRole("group", { name: new RegExp(`, ${key}$`) });

export const inspectorOf = (page) => page.getByRole("complementary", { name: "Inspector" });

export const labelOf = (page) => textbox(inspectorOf(page), "Label");

export const runPanelOf = (page) => page.getByRole("region", { name: "Run panel" });

export const latestRunOf = (page) => runPanelOf(page).getByRole("status", { name: "Latest run" });

export const stepsOf = (page) => page.getByRole("list", { name: "Steps" }).getByRole("button");

export const savedState = (page) => page.getByRole("status", { name: "Saved state" });

/** A wire that the last run took is named with ", taken" at the end. */
export function wireOf(page, from, to) {
  return page.getByRole("img", {
    name: new RegExp(`^Wire from ${from.replace(".", " ")} to ${to}\\b`),
  });
}

/** As `openEditor`, for an item's canvas. */
export async function openCanvas(t, browser, easel, item, options) {
  const page = await openEditor(t, browser, easel, canvasPath(item), options);
  await graphOf(page).waitFor();
  return page;
}

export function untilSaved(page) {
  return savedState(page).getByText("Saved", { exact: true }).waitFor();
}

/** Picks the best match in the list that is open. */
export async function choose(page, text) {
  await page.getByRole("dialog").getByRole("combobox").fill(text);
  await page.keyboard.press("Enter");
}

export async function runCommand(page, title) {
  await graphOf(page).waitFor();
  await page.keyboard.press("Control+k");
  await choose(page, title);
}

/** Selects a block by the keyboard, and brings it into view. */
export async function selectBlock(page, key) {
  await runCommand(page, "Go to a block");
  await choose(page, key);
}

/** Shows a block's parameters by a double click, and returns the inspector. */
export async function openBlock(page, key) {
  await selectBlock(page, key);
  await cardOf(page, key).dblclick();
  await inspectorOf(page).waitFor();
  return inspectorOf(page);
}

/** The key of the selected block, once the server has given it one. */
export function selectedKey(page) {
  return eventually(async () => {
    const name = await graphOf(page).locator("[aria-current=true]").getAttribute("aria-label");
    return name.match(/, ([\w-]+)$/)[1];
  });
}

/**
 * Adds a block by its name or type, with the keyboard, and returns its key. Its inspector is then
 * open. With `after` it follows that handle, spliced into any wire that is there.
 */
export async function addBlock(page, name, { after } = {}) {
  if (after) {
    const [key, handle] = after.split(".");
    await selectBlock(page, key);
    await page.keyboard.press("a");
    if (handle) await choose(page, handle);
  } else {
    await page.getByRole("button", { name: "Add a block" }).press("Enter");
  }
  await choose(page, name);
  return selectedKey(page);
}

/** Connects two blocks with the keyboard. */
export async function connectBlocks(page, from, to) {
  const [key, handle] = from.split(".");
  await selectBlock(page, key);
  await page.keyboard.press("c");
  if (handle) await choose(page, handle);
  await choose(page, to);
}

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Closes the inspector, and brings the whole canvas into view. */
export async function showAll(page) {
  if (await inspectorOf(page).isVisible())
    await graphOf(page).getByRole("button", { name: "Fit to view" }).press("Escape");
  await settle(page);
  await page.getByRole("button", { name: "Fit to view" }).click();
  await settle(page);
}

/** Waits until the browser has drawn what it knows of. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame += 1) await new Promise(globalThis.requestAnimationFrame);
  });
}

/** Each end is a locator or a point. */
export async function drag(page, from, to) {
  const [start, end] = [
    from.x === undefined ? await middleOf(from) : from,
    to.x === undefined ? await middleOf(to) : to,
  ];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  // What is dragged follows the pointer only from the first move on.
  await page.mouse.move(start.x + 5, start.y);
  await page.mouse.move(end.x + 5, end.y, { steps: DRAG_STEPS });
  await page.mouse.up();
}

export function handleOf(page, outlet) {
  const [key, handle = "source"] = outlet.split(".");
  return cardOf(page, key).locator(`[data-handleid="${handle}"]`);
}

/** Draws a wire with the mouse, to a key or to a point. */
export function dragWire(page, from, to) {
  return drag(page, handleOf(page, from), typeof to === "string" ? cardOf(page, to) : to);
}

/** Drags a block out of the palette to a locator or a point, and returns its key. */
export async function dragFromPalette(page, name, to) {
  await page.getByRole("button", { name: "Add a block" }).click();
  await page.getByRole("combobox", { name: "Search blocks" }).fill(name);
  await drag(page, page.getByRole("dialog").getByRole("option").first(), to);
  return selectedKey(page);
}

/** What the server has, in an order that does not depend on how it came about. */
export async function storedCanvas(easel, { kind, id }) {
  const { blocks, edges } = await easel.call("get_canvas", { target: { kind, id }, layout: true });
  return {
    blocks: Object.fromEntries(blocks.map(({ key, ...block }) => [key, block])),
    edges: edges.sort(),
  };
}

/** As `storedCanvas`, once the page says that it is saved. It must show the same blocks and wires. */
export async function savedCanvas(page, easel, item) {
  await untilSaved(page);
  const stored = await storedCanvas(easel, item);
  for (const key of Object.keys(stored.blocks))
    await cardOf(page, key).waitFor({ state: "attached" });
  assert.equal(
    await graphOf(page).locator("[aria-roledescription=block]").count(),
    Object.keys(stored.blocks).length,
  );
  assert.equal(await page.getByRole("img", { name: "Wire from" }).count(), stored.edges.length);
  return stored;
}

export const EDIT_CALLS = "**/api/tools/edit_canvas";

/** Delays the page's saves, as a slow network would, until the returned function is called. */
export async function holdSaves(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(EDIT_CALLS, async (call) => {
    await released;
    await call.fallback();
  });
  return release;
}
