import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, startBrowser } from "../support/browser.js";
import { openBlock, openCanvas } from "../support/editor-canvas.js";
import { createScriptRoute, startEasel } from "../support/index.js";
import { button, textbox } from "../support/locators.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const THROW = 'throw new Error("No stock");';
const CODE = `function check() {\n  ${THROW}\n}\ncheck();`;

async function createFlow() {
  const nodes = [{ id: "jsrunner_1", type: "jsrunner", params: { value: CODE } }];
  const { id } = await easel.call("save_flow", { name: "throws", graph: { nodes } });
  return { kind: "flow", id };
}

for (const [kind, create] of Object.entries({
  route: () => createScriptRoute(easel, CODE),
  flow: createFlow,
})) {
  test(`the line that threw in a ${kind} is marked, until the code changes`, async (t) => {
    const page = await openCanvas(t, browser, easel, await create());
    const form = await openBlock(page, "jsrunner_1");
    const mark = form.locator(".cm-lintRange-error");
    await button(page, "Run").click();
    await form.getByText("Line 2: No stock").waitFor();
    await assertAccessible(page);

    await page.reload();
    await openBlock(page, "jsrunner_1");
    await mark.first().waitFor();
    assert.equal((await mark.allTextContents()).join(""), THROW);

    await textbox(form, "Code").fill(`// Moved down.\n${CODE}`);
    await mark.first().waitFor({ state: "detached" });
  });
}
