// The project's lists hold all that there is, and say why something does not happen.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { fillIn, rowOf, submit } from "../support/editor-project.js";
import { createWorkflow, startEasel } from "../support/index.js";
import { button, shows } from "../support/locators.js";
import { addTrigger, range } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const open = (t, path, options) => openEditor(t, browser, easel, path, options);

async function ownServer(t) {
  const own = await startEasel();
  t.after(() => own.stop());
  return own;
}

test("a trigger says when its target is off, not promoted or deleted", async (t) => {
  const workflow = await createWorkflow(easel, { name: "Sweep", devActive: false });
  const fields = { name: "Nightly", type: "schedule", schedule: "0 3 * * *", active: true };
  await addTrigger(easel, workflow, fields);
  const page = await open(t, "/triggers");
  const row = rowOf(page, "Nightly");
  await shows(row, "nothing in development: Sweep is switched off there.");
  await shows(row, "nothing in production: Sweep is not promoted.");
  await assertAccessible(page);

  await easel.call("save_workflow", { workflowId: workflow.id, devActive: true });
  await row.getByText("nothing in development").waitFor({ state: "detached" });
  await easel.call("delete_workflow", { workflowId: workflow.id });
  await shows(row, "its workflow or flow was deleted");
});

test("a search finds a project beyond the first fifty", async (t) => {
  const own = await ownServer(t);
  for (const count of range(55)) await own.call("create_project", { name: `Shop ${count + 100}` });
  const page = await openEditor(t, browser, own, "/projects");
  await page.getByRole("searchbox").fill("Shop 154");
  await rowOf(page, "Shop 154").waitFor();
  await page.getByRole("searchbox").fill("Shop 100");
  await rowOf(page, "Shop 100").waitFor();
});

test("names are saved without the spaces around them", async (t) => {
  const own = await ownServer(t);
  const page = await openEditor(t, browser, own, "/app-config?new=1");
  await fillIn(page, { Key: " MAIL_KEY " });
  await submit(page, "Create");
  assert.equal((await own.call("list_app_config")).items[0].keyName, "MAIL_KEY");

  await page.goto("/projects");
  await button(page, "New project").click();
  await fillIn(page, { Name: "  Shop " });
  await submit(page, "Create");
  assert.ok((await own.call("list_projects")).items.some(({ name }) => name === "Shop"));
});
