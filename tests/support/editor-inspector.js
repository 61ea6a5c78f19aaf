// Works the inspector's form.

import assert from "node:assert/strict";

import { readBlock } from "./canvas-ops.js";
import { eventually } from "./waiting.js";

/** A field's lines, or its placeholder if it is empty. */
export async function textOf(field) {
  return (await field.locator(".cm-line").allTextContents()).join("\n");
}

export function untilText(field, text) {
  return eventually(async () => assert.equal(await textOf(field), text));
}

/** Clicks an entry of the list that completes or suggests. */
export async function complete(page, label) {
  await page.getByRole("listbox").getByText(label, { exact: true }).click();
}

/** Waits until the server has exactly this data for a block. */
export function untilStored(easel, item, key, data) {
  return eventually(async () => assert.deepEqual((await readBlock(easel, item, key)).data, data));
}
