import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, startBrowser } from "../support/browser.js";
import { add, readCanvas } from "../support/canvas-ops.js";
import { cardOf, inspectorOf, openCanvas, untilSaved } from "../support/editor-canvas.js";
import { createWorkflow, editCanvas, startEasel } from "../support/index.js";
import { textbox } from "../support/locators.js";

const easel = await startEasel();
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

/** Its text is edited on the canvas. */
const NOTE = "sticky_note";
const IN_EVERY_CANVAS = ["entrypoint", "error_handler"];
/** The form shows this by which of its controls it has. */
const PAYLOAD_TAG = "raw";

function leavesOf(value) {
  return typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [value];
}

/** A field that takes any value shows a list or an object as JSON. */
function withJsonLeaves(text) {
  try {
    return [text, ...leavesOf(JSON.parse(text)).map(String)];
  } catch {
    return [text];
  }
}

/** The text of each field, the value of each select, and `true` for each switch that is on. */
function valuesShown(form) {
  const texts = [...form.querySelectorAll("[role=textbox]")]
    .filter((field) => !field.querySelector(".cm-placeholder"))
    .map((field) => field.textContent);
  const choices = [...form.querySelectorAll("select")].map((select) => select.value);
  const switches = [...form.querySelectorAll("[role=switch]:checked")].map(() => "true");
  return [...texts, ...choices, ...switches];
}

/** Opens each of these types on `item`, with its example as its data. */
async function assertShowsExamples(t, item, declared) {
  const added = declared.filter(({ type }) => !IN_EVERY_CANVAS.includes(type));
  const ops = added.map(({ type, example }) => add(`a_${type}`, type, example));
  const { refs } = await editCanvas(easel, item, ops, { validate: false });
  const before = await readCanvas(easel, item, { layout: true });
  const page = await openCanvas(t, browser, easel, item);
  const inspector = inspectorOf(page);

  const missing = [];
  for (const { type, name, example } of declared) {
    await cardOf(page, refs[`a_${type}`] ?? `${type}_1`).press("Enter");
    await inspector.getByRole("heading", { name, exact: true }).waitFor();
    await inspector.evaluate((form) => {
      for (const fold of form.querySelectorAll("details")) fold.open = true;
    });
    await textbox(inspector, "Note").waitFor();

    const shown = (await inspector.evaluate(valuesShown)).flatMap(withJsonLeaves);
    for (const leaf of leavesOf(example).filter((each) => each !== PAYLOAD_TAG)) {
      if (!shown.includes(String(leaf))) missing.push(`${type}: ${leaf} is not among ${shown}`);
    }
    if (["db_getall", "httprequest", "switch"].includes(type)) await assertAccessible(page);
  }

  assert.deepEqual(missing, []);
  await untilSaved(page);
  assert.deepEqual(await readCanvas(easel, item, { layout: true }), before);
}

test("every block type shows all of its example, and changes none of it", async (t) => {
  const { blocks } = await easel.call("get_block_schemas", { format: "json" });
  const declared = blocks.filter(({ type }) => type !== NOTE);
  assert.ok(declared.length > 50);

  const suitsWorkflows = ({ kinds }) => kinds.includes("workflow");
  await assertShowsExamples(t, await createWorkflow(easel), declared.filter(suitsWorkflows));

  const { id } = await easel.call("save_flow", { name: "The rest" });
  const target = { kind: "flow", id };
  await assertShowsExamples(
    t,
    { ...target, target },
    declared.filter((block) => !suitsWorkflows(block)),
  );
});
