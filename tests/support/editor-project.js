// Works the editor's lists and forms as a person does.

import assert from "node:assert/strict";

import { button, labelled, link } from "./locators.js";
import { eventually } from "./waiting.js";

export const navigationOf = (page) => page.getByRole("navigation", { name: "Main" });

export const rowOf = (page, text) => page.getByRole("row").filter({ hasText: text });

export function goTo(page, section) {
  return link(navigationOf(page), section).click();
}

export async function chooseInMenu(page, menu, item) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menu").getByText(item, { exact: true }).click();
}

export function chooseForRow(page, name, command) {
  return chooseInMenu(page, `More for ${name}`, command);
}

/** Types into each labelled field, or chooses the option with those words. */
export async function fillIn(within, texts) {
  for (const [label, text] of Object.entries(texts)) {
    const field = labelled(within, label);
    const isSelect = await field.evaluate((element) => element.tagName === "SELECT");
    await (isSelect ? field.selectOption({ label: text }) : field.fill(text));
  }
}

/** Sends the open form, and waits until it has closed. */
export async function submit(page, action) {
  await button(page.getByRole("dialog"), action).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** The arguments with which the page calls `tool` during `act`, without the project's id. */
export async function argumentsSent(page, tool, act) {
  const [request] = await Promise.all([page.waitForRequest(`**/api/tools/${tool}`), act()]);
  const args = request.postDataJSON();
  delete args.projectId;
  return args;
}

/** The field is marked, has the focus, and is described by the reason. */
export function assertRefused(field, reason) {
  return eventually(async () => {
    const { description, ...state } = await field.evaluate((element) => {
      const { ownerDocument } = element;
      return {
        invalid: element.getAttribute("aria-invalid"),
        isFocused: ownerDocument.activeElement === element,
        description: ownerDocument.getElementById(element.getAttribute("aria-describedby"))
          .textContent,
      };
    });
    assert.deepEqual(state, { invalid: "true", isFocused: true });
    assert.match(description, reason);
  });
}

/** The removed and added lines of the diffs on show, each after its sign. */
export function diffLines(within) {
  return within
    .locator("del, ins")
    .evaluateAll((lines) =>
      lines.map(({ tagName, textContent }) => `${tagName === "DEL" ? "-" : "+"} ${textContent}`),
    );
}
