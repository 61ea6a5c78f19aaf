import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { add, connect } from "../support/canvas-ops.js";
import { openBlock, openCanvas } from "../support/editor-canvas.js";
import { complete, textOf, untilStored, untilText } from "../support/editor-inspector.js";
import { fillIn } from "../support/editor-project.js";
import { createCustomBlock, createWorkflow, editCanvas, startEasel } from "../support/index.js";
import { button, combobox, group, labelled, tab, textbox } from "../support/locators.js";

const easel = await startEasel({
  toml: '[actions.greet]\nlabel = "Say hello"\ncommand = ["echo"]\n',
});
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

const sql = "CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT, visits INTEGER)";
await easel.call("save_migration", { integrationId: "main", name: "users", sql });

/** Opens the form of a new block. `stored` waits until the server has the given data for it. */
async function openForm(t, type, data = {}, { ops = [], ...options } = {}) {
  const item = await createWorkflow(easel);
  const block = add("it", type, data, "entrypoint_1");
  const { refs } = await editCanvas(easel, item, [block, ...ops], { validate: false });
  const page = await openCanvas(t, browser, easel, item, options);
  const form = await openBlock(page, refs.it);
  return { page, form, item, stored: (expected) => untilStored(easel, item, refs.it, expected) };
}

test("conditions are built with and, or and groups", async (t) => {
  const { page, form, stored } = await openForm(t, "if");
  await button(form, "Add condition").click();
  await page.keyboard.type("js: return input.age");
  await combobox(form, "Operator").selectOption("at least");
  await textbox(form, "Right value").fill("18");

  await button(form, "Add group").click();
  const inner = group(form, "Group 2");
  await textbox(inner, "Left value").fill("js: return input.guardian");
  await combobox(inner, "Operator").selectOption("is not empty");
  await combobox(inner, "Joined by").selectOption("or");

  const adult = { lhs: "js: return input.age", operator: "gte", rhs: 18 };
  const guarded = { lhs: "js: return input.guardian", operator: "is_not_empty", rhs: "" };
  await stored({ conditions: [adult, { group: [guarded], chain: "or" }] });
  await assertAccessible(page);

  await button(form, "Remove group 2").click();
  await stored({ conditions: [adult] });
});

test("a database block suggests tables and columns, and shows a problem at its row", async (t) => {
  const { page, form, stored } = await openForm(t, "db_getall");
  const main = easel.clusterSettings ? "main (PostgreSQL)" : "main (SQLite)";
  await combobox(form, "Connection").selectOption(main);
  assert.deepEqual(await combobox(form, "Connection").getByRole("option").allTextContents(), [
    main,
  ]);
  await button(form, "Suggest").click();
  await complete(page, "users");

  await button(form, "Add condition").click();
  const condition = group(form, "Condition 1");
  await condition.getByRole("alert").getByText("Must not be empty").waitFor();
  await button(condition, "Suggest").click();
  await complete(page, "visits");
  await combobox(condition, "Operator").selectOption("between");
  await textbox(condition, "Value 1").fill("1");
  await textbox(condition, "Value 2").fill("5");

  await button(form, "Add SQL").click();
  await textbox(form, "SQL").fill("id > {{ 2 }}");
  await button(form, "Add sort").click();
  await textbox(group(form, "Sort 1"), "Column").fill("email");
  await combobox(form, "Direction").selectOption("Descending");

  await stored({
    connection: "main",
    tableName: "users",
    conditions: [
      { attribute: "visits", operator: "between", value: [1, 5] },
      { operator: "raw", raw: "id > {{ 2 }}" },
    ],
    sort: [{ attribute: "email", direction: "desc" }],
  });
  await assertAccessible(page);
});

test("a computed condition is left out when it is undefined only if that is asked for", async (t) => {
  const fixed = { attribute: "visits", operator: "gt", value: 0 };
  const computed = { attribute: "email", operator: "eq", value: "js: return input.email" };
  const data = { connection: "main", tableName: "users", conditions: [fixed, computed] };
  for (const type of ["db_getall", "db_count", "db_delete"]) {
    const { page, form, stored } = await openForm(t, type, data);
    const condition = group(form, "Condition 2");
    await condition.getByText("An undefined value fails the block.").waitFor();
    assert.equal(await group(form, "Condition 1").getByRole("switch").count(), 0);

    await condition.getByLabel("Only when given").check();
    await stored({ ...data, conditions: [fixed, { ...computed, optional: true }] });
    await condition.getByText("more rows may match").waitFor();
    await assertAccessible(page);
    await condition.getByLabel("Only when given").uncheck();
    await stored(data);
  }
});

test("a row is written as columns or by a script, and switching back loses neither", async (t) => {
  const table = { connection: "main", tableName: "users" };
  const { page, form, stored } = await openForm(t, "db_insert", table);
  await button(form, "Add column").click();
  await page.keyboard.type("id");
  await textbox(form, "Column 1 value").fill("7");
  const columns = { ...table, data: { source: "raw", value: { id: 7 } } };
  await stored(columns);

  await form.getByRole("radio", { name: "Script" }).check();
  await textbox(form, "Row").fill("return { id: 8 };");
  await stored({ ...table, data: { source: "js", value: "return { id: 8 };" } });
  await form.getByRole("radio", { name: "Fields" }).check();
  await stored(columns);
  await form.getByRole("radio", { name: "Script" }).check();
  await untilText(textbox(form, "Row"), "return { id: 8 };");
});

test("a switch has a case for each edge, an order and a default", async (t) => {
  const ops = ["a", "b", "c"].flatMap((ref) => [add(ref, "consolelog"), connect("it", ref)]);
  const { form, stored } = await openForm(t, "switch", {}, { ops });
  await textbox(form, "Case consolelog_1").fill("free");
  await textbox(form, "Case consolelog_2").fill("js: return input > 5");
  await button(form, "Move consolelog_2 up").click();
  await combobox(form, "Default case").selectOption("consolelog_3");

  await stored({
    conditions: { consolelog_1: "free", consolelog_2: "js: return input > 5" },
    order: ["consolelog_2", "consolelog_1", "consolelog_3"],
    defaultCase: "consolelog_3",
  });
  assert.equal(await textbox(form, "Case consolelog_3").count(), 0);
});

test("actions, workflows, flows and config keys are chosen from what the project has", async (t) => {
  const { id } = await easel.call("save_flow", { name: "Digest" });
  await easel.call("save_app_config", { keyName: "API_KEY", devValue: "x" });
  const { type } = await createCustomBlock(easel, {
    inputParams: [
      { name: "secret", type: "app_config_selector", label: "Signing key" },
      { name: "store", type: "integration_selector" },
      { name: "loud", type: "checkbox" },
    ],
  });
  const ops = [add("a", "action"), add("b", "trigger_workflow")];
  const { page, form, item, stored } = await openForm(t, type, {}, { ops });

  await combobox(form, "Signing key").selectOption("API_KEY");
  await combobox(form, "Store").selectOption("cache");
  await form.getByRole("switch", { name: "Loud" }).check();
  await stored({ secret: "API_KEY", store: "cache", loud: true });

  await combobox(await openBlock(page, "action_1"), "Action").selectOption("Say hello");
  await untilStored(easel, item, "action_1", { action_id: "greet" });
  await combobox(await openBlock(page, "trigger_workflow_1"), "Workflow or flow").selectOption(
    "Digest (flow)",
  );
  await untilStored(easel, item, "trigger_workflow_1", { workflowId: id });
});

test("half-typed numbers and names stay, and a wrong one gets the server's reason", async (t) => {
  const url = "http://127.0.0.1/";
  const { page, form, stored } = await openForm(t, "httprequest", { url, headers: { A: "x" } });
  await button(form, "Add header").click();
  await page.keyboard.type("A");
  await form.getByText("An earlier row has this name").waitFor();
  await page.keyboard.type("ge");
  await textbox(form, "Header 2 value").fill("30");
  await stored({ url, headers: { A: "x", Age: 30 } });
  await button(form, "number").click();
  const headers = { A: "x", Age: "30" };
  await stored({ url, headers });

  await form.getByText("More options").click();
  const timeout = textbox(form, "Timeout (ms)");
  assert.equal(await textOf(timeout), "30000");
  await timeout.fill("50.");
  await stored({ url, headers, timeoutMs: 50 });
  assert.equal(await textOf(timeout), "50.");

  await timeout.fill("soon");
  await form
    .getByRole("alert")
    .getByText(/^Expected .*, got "soon"/)
    .waitFor();
  assert.equal(await timeout.getAttribute("aria-invalid"), "true");
  assert.equal(await textOf(timeout), "soon");
  await timeout.clear();
  await stored({ url, headers });
});

test("a value switches between fixed and a script, and a block between one item and several", async (t) => {
  const { page, form, stored } = await openForm(t, "setvar", { key: "a", value: 5 });
  await button(form, "Compute with JS").click();
  await page.keyboard.type("0");
  await stored({ key: "a", value: "js: return 50" });
  await button(form, "Compute with JS").click();
  await stored({ key: "a", value: 50 });

  await form.getByRole("switch", { name: "Several at once" }).check();
  await button(form, "Add item").click();
  await page.keyboard.type("b");
  await textbox(group(form, "Item 2"), "Value").fill("[1]");
  await textbox(form, "Label").fill("Two");
  await form.getByText("Note and settings").click();
  await textbox(form, "Save output as").fill("both");
  await form.getByRole("switch", { name: "Repeatable" }).check();
  await stored({
    key: "a",
    value: 50,
    mode: "multiple",
    items: [
      { key: "a", value: 50 },
      { key: "b", value: [1] },
    ],
    blockName: "Two",
    saveAsVariable: { enabled: true, name: "both" },
    repeatable: true,
  });
});

test("a viewer sees the form, and can change nothing", async (t) => {
  const { token } = await easel.call("create_token", { name: "reader", role: "viewer" });
  const data = { connection: "main", tableName: "users" };
  const { page, form } = await openForm(t, "db_count", data, { token });
  await textbox(form, "Table").press("x");
  assert.equal(await textOf(textbox(form, "Table")), "users");
  assert.ok(await combobox(form, "Connection").isDisabled());
  assert.equal(await button(form, "Add condition").count(), 0);
  await assertAccessible(page);
});

test("rows come back after a visit to another mode, even if the form was closed meanwhile", async (t) => {
  const rows = { source: "raw", value: [{ id: 1 }, { id: 2 }] };
  const data = { connection: "main", tableName: "users", data: rows };
  const { form, stored } = await openForm(t, "db_insertbulk", data);
  for (const [mode, other] of [
    ["Script", { source: "js", value: "return input;" }],
    ["Fields", { source: "raw", value: { id: 1 } }],
  ]) {
    await form.getByRole("radio", { name: mode }).first().check();
    await stored({ ...data, data: other });
    await tab(form, "Result").click();
    await tab(form, "Parameters").click();
    await form.getByRole("radio", { name: "List" }).first().check();
    await stored(data);
  }
});

test("a custom block's choice shows its labels, and stores its values", async (t) => {
  const choice = (label, options) => ({
    name: label.toLowerCase(),
    label,
    type: "dropdown",
    options,
  });
  const inputParams = [
    choice("Size", [{ label: "Extra large", value: "xl" }]),
    choice("Days", [{ label: "A week", value: 7 }]),
  ];
  await easel.call("save_custom_block", { name: "order", label: "Order", inputParams });
  const { form, stored } = await openForm(t, "user_defined.project.order");
  await combobox(form, "Size").selectOption({ label: "Extra large" });
  await combobox(form, "Days").selectOption({ label: "A week" });
  await stored({ size: "xl", days: 7 });
});

test("a connection's settings come back with their source", async (t) => {
  const page = await openEditor(t, browser, easel, "/integrations");
  await button(page, "New integration").click();
  await page.getByRole("dialog").getByRole("button", { name: "PostgreSQL" }).click();
  await fillIn(page, { Host: "db.example", "Connect with": "A URL", URL: "postgres://typed" });
  await fillIn(page, { "Connect with": "Host and credentials" });
  assert.equal(await labelled(page, "Host").inputValue(), "db.example");
  await fillIn(page, { "Connect with": "A URL" });
  assert.equal(await labelled(page, "URL").inputValue(), "postgres://typed");
});
