import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, clipboardText, REFUSING, startBrowser } from "../support/browser.js";
import { update } from "../support/canvas-ops.js";
import { openBlock, openCanvas, untilSaved } from "../support/editor-canvas.js";
import { complete, textOf, untilStored, untilText } from "../support/editor-inspector.js";
import { gives, line, node } from "../support/flows.js";
import { createRoute, editCanvas, script, startEasel } from "../support/index.js";
import { button, group, textbox } from "../support/locators.js";

const easel = await startEasel();
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

const ORDER = script(`grandTotal = 5;
return { id: 9007199254740993n, user: { name: "<b>Ada</b>", "post code": "N1" } };`);

/** Opens the block that follows ORDER on a route which has run once. */
async function openAfterOrder(t, block, options) {
  const route = await createRoute(easel, { blocks: [ORDER, { ...block, ref: "it" }] });
  await easel.call("call_route", { routeId: route.id });
  const page = await openCanvas(t, browser, easel, route, options);
  const key = route.keys.it;
  const form = await openBlock(page, key);
  await form.getByRole("region", { name: "Last input" }).waitFor();
  const stored = (data) => untilStored(easel, route, key, data);
  const agentSets = (data) =>
    editCanvas(easel, route, [update(key, data)], { token: easel.agentToken });
  return { page, form, stored, agentSets };
}

function inputRow(form, name) {
  return form
    .getByRole("region", { name: "Last input" })
    .getByRole("treeitem", { name: `${name}:` });
}

const previewOf = (form) => form.getByRole("note", { name: "Preview" });

test("code completes names, variables and the input's members, and marks an error's line", async (t) => {
  const { page, form, stored } = await openAfterOrder(t, script("return 1;"));
  const code = textbox(form, "Code");
  await code.clear();
  await page.keyboard.type("return getQ");
  await complete(page, "getQueryParam");
  await page.keyboard.type("() + grandT");
  await complete(page, "grandTotal");
  await page.keyboard.type(" + input.user.");
  await page.getByRole("listbox").waitFor();
  await assertAccessible(page);
  await complete(page, "post code");
  await stored({ value: 'return getQueryParam() + grandTotal + input.user["post code"]' });

  await code.fill("const a = 1;\nreturn a +* 2;");
  await form.getByRole("alert").getByText("Does not compile: line 2").waitFor();
  const marked = code.locator(".cm-line", { has: page.locator(".cm-lintRange-error") });
  assert.equal(await marked.textContent(), "return a +* 2;");

  await page.keyboard.press("Tab");
  assert.equal(await form.locator(":focus").textContent(), "Note and settings");
});

test("a value that is dragged or chosen by keyboard becomes a reference with a preview", async (t) => {
  const cookie = { type: "httpsetcookie", data: { name: "a", value: "b" } };
  const { page, form, stored } = await openAfterOrder(t, cookie);
  await inputRow(form, "id").dragTo(textbox(form, "Value"));
  await previewOf(form).getByText("9007199254740993").waitFor();

  await textbox(form, "Name").fill("for-");
  await page.keyboard.press("Control+i");
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
  await stored({
    name: 'js: return `for-${input.user["post code"]}`',
    value: "js: return input.id",
  });
  assert.equal(await form.locator(":focus").getAttribute("aria-label"), "Name");
  assert.ok((await form.boundingBox()).width < page.viewportSize().width / 2);
});

test("in code a value goes where it is dropped, and among fields it adds one", async (t) => {
  const first = await openAfterOrder(t, script("return 1;"));
  const code = textbox(first.form, "Code");
  await code.fill("const who = \nreturn who;");
  await inputRow(first.form, "name").dragTo(code.locator(".cm-line").first(), {
    targetPosition: { x: 250, y: 10 },
  });
  await first.stored({ value: "const who = input.user.name\nreturn who;" });
  await previewOf(first.form).getByText('input.user.name = "<b>Ada</b>"').waitFor();

  const table = { connection: "main", tableName: "people" };
  const { form, stored } = await openAfterOrder(t, {
    type: "db_insert",
    data: { ...table, data: { source: "raw", value: {} } },
  });
  await inputRow(form, "name").dragTo(button(form, "Add column"));
  await stored({
    ...table,
    data: { source: "raw", value: { name: "js: return input.user.name" } },
  });
});

test("a flow's text completes and takes the outputs of earlier nodes", async (t) => {
  const graph = line(gives({ city: "Oslo" }), gives('{"degrees": 4}'), node("consolelog"));
  const { id } = await easel.call("save_flow", { name: "Weather", graph });
  const target = { kind: "flow", id };
  await easel.call("start_run", { target, waitSeconds: 30 });
  const page = await openCanvas(t, browser, easel, target);
  const form = await openBlock(page, "n3");
  const message = textbox(form, "Message");

  await inputRow(form, "degrees").dragTo(message);
  await page.keyboard.type(" in {{");
  await complete(page, "n1");
  await page.keyboard.type(".");
  await complete(page, "city");
  await untilStored(easel, { target }, "n3", { message: "{{n2.degrees}} in {{n1.city}}" });
  await previewOf(form).getByText("4 in Oslo").waitFor();
  await assertAccessible(page);
});

test("an agent's change to the same code leaves the caret where it was", async (t) => {
  const { page, form, stored, agentSets } = await openAfterOrder(
    t,
    script("let a = 1;\na += 20;\nreturn a;"),
  );
  const code = textbox(form, "Code");
  for (const key of ["Control+Home", "ArrowDown", "End", "ArrowLeft"]) await code.press(key);

  await agentSets({ value: "// Sums.\nlet a = 100;\na += 20;\nreturn -a;" });
  await code.getByText("// Sums.").waitFor();
  await page.keyboard.type("7");
  await stored({ value: "// Sums.\nlet a = 100;\na += 207;\nreturn -a;" });
});

test("a clash shows both texts at its field, and either can be kept", async (t) => {
  const { page, form, stored, agentSets } = await openAfterOrder(t, script("return 0;"), REFUSING);
  const clash = group(form, "Clash");

  async function clashOver(mine, theirs) {
    // The agent's edit lands while the person's is on its way.
    const overtake = async (route) => {
      await agentSets({ value: theirs });
      await route.continue();
    };
    await page.route("**/edit_canvas", overtake, { times: 1 });
    await textbox(form, "Code").fill(mine);
    await clash.getByText(theirs).waitFor();
    await clash.getByText(mine).waitFor();
    assert.equal(await textOf(textbox(form, "Code")), mine);
  }

  await clashOver("return 1;", "return 2;");
  await assertAccessible(page);
  await button(clash, "Keep mine").click();
  await stored({ value: "return 1;" });
  await untilSaved(page);

  await clashOver("return 3;", "return 4;");
  await button(clash, "Take theirs").click();
  await untilText(textbox(form, "Code"), "return 4;");
  await stored({ value: "return 4;" });
});

test("JSON that does not parse is kept, and mending it keeps an agent's change", async (t) => {
  const { page, form, stored, agentSets } = await openAfterOrder(t, {
    type: "consolelog",
    data: { message: "a" },
  });
  const showTab = (name) => form.getByRole("tab", { name }).click();
  await showTab("JSON");
  const broken = '{\n"message": "b",\n}';
  await textbox(form, "Data").fill(broken);
  await form.getByRole("alert").getByText("Line 3").waitFor();

  await agentSets({ blockName: "Theirs" });
  await form.getByRole("heading", { name: "Theirs" }).waitFor();
  await showTab("Parameters");
  await showTab("JSON");
  assert.equal(await textOf(textbox(form, "Data")), broken);
  await assertAccessible(page);

  await textbox(form, "Data").fill('{"message": "b", "levl": "warn"}');
  await stored({ message: "b", levl: "warn", blockName: "Theirs" });
  await showTab("Parameters");
  await form.getByRole("alert").getByText("levl: unknown field").waitFor();
});

test("a result shows values as text, with all their digits, and a huge one in parts", async (t) => {
  const { page, form } = await openAfterOrder(
    t,
    script("return Array.from({ length: 120 }, (_, i) => i);"),
  );
  await form.getByRole("tab", { name: "Result" }).click();
  await form.getByText("Succeeded").waitFor();
  await group(form, "Input").getByText('"<b>Ada</b>"').waitFor();
  await button(group(form, "Input"), "Copy").click();
  assert.match(await clipboardText(page), /"id": 9007199254740993/);

  const output = group(form, "Output");
  await output.getByText("Show more (70 left)").click();
  await output.getByText("Show more (20 left)").waitFor();
  assert.equal(await output.getByRole("treeitem").count(), 101);
  await assertAccessible(page);
});
