import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, REFUSING, startBrowser } from "../support/browser.js";
import {
  add,
  addScript,
  connect,
  disconnect,
  readCanvas,
  remove,
  UNWIRE,
  update,
} from "../support/canvas-ops.js";
import {
  addBlock,
  cardOf,
  holdSaves,
  inspectorOf,
  labelOf,
  openBlock,
  openCanvas,
  runCommand,
  savedCanvas,
  savedState,
  storedCanvas,
  untilSaved,
} from "../support/editor-canvas.js";
import { textOf, untilText } from "../support/editor-inspector.js";
import { createRoute, createScriptRoute, editCanvas, startEasel } from "../support/index.js";
import { button, textbox } from "../support/locators.js";
import { eventually } from "../support/waiting.js";

const easel = await startEasel();
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

// The slower of two edits is refused, and then sent again.
const RACING = REFUSING;

const asAgent = (item, ...ops) => editCanvas(easel, item, ops, { token: easel.agentToken });

/** However slow the machine is, the page then sees no pause in the typing. */
const stopClock = (page) => page.evaluate(() => void (performance.now = () => 0));

test("a person's and an agent's edits both survive, and a clash shows both", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  const page = await openCanvas(t, browser, easel, route, RACING);
  await openBlock(page, "jsrunner_1");
  const place = await cardOf(page, "jsrunner_1").boundingBox();

  // Another block, and then another field of the same block.
  let release = await holdSaves(page);
  await labelOf(page).pressSequentially("Count ");
  await asAgent(route, update("response_1", { httpCode: "201" }), addScript("far"));
  await asAgent(route, update("jsrunner_1", { value: "return 2;" }));
  await release();
  await cardOf(page, "response_1").getByText("Changed by agent").waitFor();
  await inspectorOf(page).getByText("return 2;").waitFor();
  await page.keyboard.type("the");
  assert.equal(await labelOf(page).innerText(), "Count the");
  assert.deepEqual(await cardOf(page, "jsrunner_1").boundingBox(), place);
  await untilSaved(page);

  // The same field.
  release = await holdSaves(page);
  await page.keyboard.type(" orders");
  await asAgent(route, update("jsrunner_1", { blockName: "Tally" }));
  await release();
  const clash = inspectorOf(page).getByRole("group", { name: "Clash" });
  await clash.getByText("Tally").waitFor();
  assert.match(await clash.innerText(), /agent/);
  assert.equal(await labelOf(page).innerText(), "Count the orders");
  await assertAccessible(page);
  await button(clash, "Keep mine").click();
  await untilSaved(page);

  await page.reload();
  const { blocks } = await savedCanvas(page, easel, route);
  assert.deepEqual(blocks.jsrunner_1.data, { value: "return 2;", blockName: "Count the orders" });
  assert.equal(blocks.response_1.data.httpCode, "201");
});

test("on a clash the person can take the agent's value", async (t) => {
  const route = await createRoute(easel);
  const page = await openCanvas(t, browser, easel, route, RACING);
  await openBlock(page, "response_1");
  await stopClock(page);

  // Text that was saved a moment ago is still being typed.
  await labelOf(page).fill("Mine");
  await untilSaved(page);
  await asAgent(route, update("response_1", { blockName: "Theirs" }));
  await inspectorOf(page).getByRole("button", { name: "Take theirs" }).click();

  assert.equal(await labelOf(page).innerText(), "Theirs");
  assert.equal((await savedCanvas(page, easel, route)).blocks.response_1.data.blockName, "Theirs");
});

const codeOf = (page) => textbox(inspectorOf(page), "Code");
const clashOf = (page) => inspectorOf(page).getByRole("group", { name: "Clash" });
const valuesIn = (clash) => clash.locator("pre").allTextContents();

test("two people in one script see both values, and neither overwrites the other", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  const ada = await openCanvas(t, browser, easel, route, RACING);
  const bob = await openCanvas(t, browser, easel, route, RACING);
  for (const page of [ada, bob]) {
    await openBlock(page, "jsrunner_1");
    await stopClock(page);
  }

  await codeOf(ada).fill("return 'ada';");
  await untilText(codeOf(bob), "return 'ada';");
  const { revision } = await readCanvas(easel, route);
  await codeOf(bob).fill("return 'bob';");
  await savedState(ada).getByText("Not saved").waitFor();
  assert.deepEqual(await valuesIn(clashOf(ada)), ["return 'ada';", "return 'bob';"]);

  // What would run is not what the screen shows.
  await button(ada, "Close the inspector").click();
  await button(ada, "Run").click();
  await ada.getByText("Choose Keep mine or Take theirs first.").waitFor();
  assert.equal((await readCanvas(easel, route)).revision, revision + 1);

  await button(clashOf(ada), "Keep mine").click();
  await button(clashOf(bob), "Take theirs").click();
  for (const page of [ada, bob]) {
    await untilSaved(page);
    assert.equal(await textOf(codeOf(page)), "return 'ada';");
  }
  assert.equal((await readCanvas(easel, route)).revision, revision + 2);
});

test("a clash keeps the person's value, however late the agent writes again", async (t) => {
  const route = await createRoute(easel);
  const page = await openCanvas(t, browser, easel, route, RACING);
  await openBlock(page, "response_1");
  await stopClock(page);
  await labelOf(page).fill("Mine");
  await untilSaved(page);
  await asAgent(route, update("response_1", { blockName: "First" }));
  await clashOf(page).getByText("First").waitFor();

  // Closing the inspector ends the typing. Another screen keeps the choice open too.
  await button(page, "Close the inspector").click();
  await page.getByRole("link", { name: "All routes" }).click();
  await page.getByText("The canvas that you left is not saved.").waitFor();
  await asAgent(route, update("response_1", { blockName: "Second" }));
  await page.goBack();
  await button(page, "1 conflict").click();
  await clashOf(page).getByText("Second").waitFor();
  assert.deepEqual(await valuesIn(clashOf(page)), ["Mine", "Second"]);
  assert.equal((await storedCanvas(easel, route)).blocks.response_1.data.blockName, "Second");
});

test("an open note follows an agent's text, and a clash in it can be settled", async (t) => {
  const route = await createRoute(easel);
  await asAgent(route, add("note", "sticky_note", { notes: "One" }));
  const page = await openCanvas(t, browser, easel, route, RACING);
  await stopClock(page);
  await cardOf(page, "sticky_note_1").dblclick();
  await asAgent(route, update("sticky_note_1", { notes: "One two" }));
  await cardOf(page, "sticky_note_1").getByText("Changed by agent").waitFor();
  await page.keyboard.type(" three");
  await untilSaved(page);

  await asAgent(route, update("sticky_note_1", { notes: "None" }));
  await button(page, "1 conflict").click();
  await button(clashOf(page), "Keep mine").click();
  const { blocks } = await savedCanvas(page, easel, route);
  assert.equal(blocks.sticky_note_1.data.notes, "One two three");
});

test("a version that is checked out replaces what was typed a moment ago", async (t) => {
  const route = await createScriptRoute(easel, "return 1;");
  await easel.call("commit_version", { ...route.target, title: "First" });
  const page = await openCanvas(t, browser, easel, route, RACING);
  await openBlock(page, "jsrunner_1");
  await stopClock(page);
  await codeOf(page).fill("return 2;");

  await button(page, "Release").click();
  await button(page, "Check out v1").click();
  await button(page, "Check out").click();
  await page.getByText("The draft is now v1.").waitFor();
  await button(page, "Close").click();
  await untilText(codeOf(page), "return 1;");
  assert.equal((await savedCanvas(page, easel, route)).blocks.jsrunner_1.data.value, "return 1;");
});

test("undo takes back the person's typing as one step, and nothing of the agent's", async (t) => {
  const route = await createRoute(easel);
  const page = await openCanvas(t, browser, easel, route, RACING);
  await addBlock(page, "console");
  await stopClock(page);
  await labelOf(page).pressSequentially("Say hello");
  await untilSaved(page);
  await asAgent(
    route,
    update("consolelog_1", { level: "warn" }),
    disconnect("entrypoint_1", "response_1"),
  );
  await page.getByRole("button", { name: "agent changed 3 blocks" }).waitFor();

  await page.getByRole("button", { name: "Undo" }).click();
  const { blocks, edges } = await savedCanvas(page, easel, route);
  assert.deepEqual(blocks.consolelog_1.data, { level: "warn" });
  assert.deepEqual(edges, []);
});

test("the history names each author, and restores an earlier state", async (t) => {
  const route = await createRoute(easel);
  const page = await openCanvas(t, browser, easel, route, RACING);
  const first = await savedCanvas(page, easel, route);
  await runCommand(page, "History");
  const history = page.getByRole("complementary", { name: "History" });

  await asAgent(route, remove("response_1"), addScript("a", "return 1;", "entrypoint_1"));
  await history
    .getByRole("listitem")
    .filter({ hasText: /agent.*removed response_1/s })
    .waitFor();
  await cardOf(page, "jsrunner_1").waitFor();
  const second = await savedCanvas(page, easel, route);
  await assertAccessible(page);

  await history.getByRole("button", { name: "Restore revision 0" }).click();
  await cardOf(page, "response_1").waitFor();
  assert.deepEqual(await savedCanvas(page, easel, route), first);
  await page.getByRole("button", { name: "Undo" }).click();
  assert.deepEqual(await savedCanvas(page, easel, route), second);
});

test("a block that an agent inserts lands between its neighbours", async (t) => {
  const route = await createRoute(easel);
  const page = await openCanvas(t, browser, easel, route);
  const inserted = addScript("middle", "return 1;", "entrypoint_1");
  await asAgent(route, UNWIRE, inserted, connect("middle", "response_1"));

  await eventually(async () => {
    const keys = ["entrypoint_1", "jsrunner_1", "response_1"];
    const [left, middle, right] = await Promise.all(
      keys.map((key) => cardOf(page, key).boundingBox()),
    );
    assert.ok(left.x + left.width < middle.x, "It is right of the block before it.");
    assert.ok(middle.x + middle.width < right.x, "It is left of the block after it.");
    assert.ok(Math.abs(middle.y - left.y) < left.height, "It is in their row.");
  });
});
