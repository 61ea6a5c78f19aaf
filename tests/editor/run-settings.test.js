// The forms that say how runs loop, fail, wait and start.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { block, returns, routeOf } from "../support/chains.js";
import { addBlock, cardOf, inspectorOf, openBlock, openCanvas } from "../support/editor-canvas.js";
import { complete, untilStored } from "../support/editor-inspector.js";
import { fillIn, rowOf, submit } from "../support/editor-project.js";
import { script, startEasel } from "../support/index.js";
import { button, combobox, shows, textbox } from "../support/locators.js";
import { callTo, flowOf, retry, workflowOf } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const open = (t, item) => openCanvas(t, browser, easel, item);
const switchOf = (form, name) => form.getByRole("switch", { name, exact: true });

async function openSettingsOf(page, key) {
  const form = await openBlock(page, key);
  await form.getByText("Note and settings").click();
  await textbox(form, "Note").waitFor();
  return form;
}

test("the event blocks are added from the palette, and their cards show the key", async (t) => {
  const workflow = await workflowOf(easel, []);
  const page = await open(t, workflow);
  let last = "entrypoint_1";
  for (const name of ["Send Event", "Wait for Event"]) {
    last = await addBlock(page, name, { after: last });
    await textbox(inspectorOf(page), "Event key").fill("paid:42");
    await untilStored(easel, workflow, last, { key: "paid:42" });
    await shows(cardOf(page, last), "paid:42");
  }
  await shows(cardOf(page, last), "timeout");
});

test("a loop's card tells how its rounds run", async (t) => {
  const each = block("foreachloop", { useParam: true }, { executor: [returns("input")] });
  const workflow = await workflowOf(easel, [each]);
  const page = await open(t, workflow);
  const form = await openBlock(page, "foreachloop_1");
  await textbox(form, "Rounds at once").fill("8");
  await textbox(form, "Batch size").fill("100");
  await switchOf(form, "Collect results").check();
  await shows(cardOf(page, "foreachloop_1"), "8 at once, batches of 100, collects");
  const data = { useParam: true, concurrency: 8, batchSize: 100, collect: true };
  await untilStored(easel, workflow, "foreachloop_1", data);
});

test("continuing on an error and repeating are offered where they apply", async (t) => {
  const workflow = await workflowOf(easel, [await callTo(easel, [returns("1")])]);
  const [key] = Object.values(workflow.keys);
  const page = await open(t, workflow);
  const form = await openSettingsOf(page, key);
  await switchOf(form, "Continue on error").check();
  await switchOf(form, "Repeatable").check();
  await untilStored(easel, workflow, key, { continueOnError: true, repeatable: true });
  assert.equal(await (await openSettingsOf(page, "entrypoint_1")).getByRole("switch").count(), 0);

  const onRoute = await openSettingsOf(
    await open(t, await routeOf(easel, [returns("1")])),
    "jsrunner_1",
  );
  await switchOf(onRoute, "Continue on error").waitFor();
  assert.equal(await switchOf(onRoute, "Repeatable").count(), 0);
});

test("retryIf is a script, in which the error and the idempotency key complete", async (t) => {
  const workflow = await workflowOf(easel, [retry({ executor: [returns("1")] })]);
  const page = await open(t, workflow);
  await textbox(await openBlock(page, "retry_1"), "Retry if").click();
  await page.keyboard.type("return getErr");
  await complete(page, "getError");
  await page.keyboard.type("().sql");
  await complete(page, "sqlState");
  await page.keyboard.type(" && getIdem");
  await complete(page, "getIdempotencyKey");
  const retryIf = "return getError().sqlState && getIdempotencyKey";
  await untilStored(easel, workflow, "retry_1", { retryType: "none", maxRetries: 3, retryIf });
});

test("a start that waits has the fields of any other start", async (t) => {
  const data = { mode: "wait", workflowId: (await workflowOf(easel, [])).id };
  const workflow = await workflowOf(easel, [block("trigger_workflow", data)]);
  const form = await openBlock(await open(t, workflow), "trigger_workflow_1");
  await switchOf(form, "Use the input").check();
  await form.getByText("More options").click();
  await textbox(form, "Concurrency key").fill("ada");
  await untilStored(easel, workflow, "trigger_workflow_1", {
    ...data,
    useInput: true,
    concurrencyKey: "ada",
  });
});

test("a workflow's and a flow's starts per minute are set, and taken away", async (t) => {
  for (const item of [await workflowOf(easel, []), await flowOf(easel, [script("return 1;")])]) {
    const page = await open(t, item);
    for (const [text, expected] of [
      ["30", 30],
      ["", undefined],
    ]) {
      await button(page, "Settings").click();
      await fillIn(page.getByRole("dialog"), { "Starts per minute": text });
      await submit(page, "Save");
      const stored = await easel.call(`get_${item.kind}`, { [`${item.kind}Id`]: item.id });
      assert.equal(stored.startsPerMinute, expected);
      await page.reload();
    }
  }
});

test("a failure trigger watches some items, and then all", async (t) => {
  await workflowOf(easel, [], { name: "Alarm" });
  const sync = await workflowOf(easel, [], { name: "Sync" });
  const route = await routeOf(easel, [returns("1")], { name: "Checkout" });
  const page = await openEditor(t, browser, easel, "/triggers?new=1");
  const dialog = page.getByRole("dialog");
  await fillIn(dialog, { Name: "On trouble", Type: "Failure", Starts: "Alarm (workflow)" });
  await combobox(dialog, "Watch only some").selectOption("Sync (workflow)");
  await combobox(dialog, "Watch another").selectOption("Checkout (route)");
  await assertAccessible(page);
  await submit(page, "Create");
  await shows(rowOf(page, "On trouble"), "On a failure");
  const [{ id: triggerId }] = (await easel.call("list_triggers")).items;
  const watched = async () => (await easel.call("get_trigger", { triggerId })).watch ?? [];
  assert.deepEqual(await watched(), [sync.id, route.id]);

  await button(page, "On trouble").click();
  await button(dialog, "Remove Sync (workflow)").click();
  await button(dialog, "Remove Checkout (route)").click();
  await shows(dialog, "It watches every route, workflow and flow.");
  await submit(page, "Save");
  assert.deepEqual(await watched(), []);
});
