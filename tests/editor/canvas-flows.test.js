import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, REFUSING, startBrowser } from "../support/browser.js";
import {
  cardOf,
  drag,
  middleOf,
  openCanvas,
  runCommand,
  savedCanvas,
  selectBlock,
} from "../support/editor-canvas.js";
import { readText } from "../support/flows.js";
import { startEasel } from "../support/index.js";
import { button, textbox } from "../support/locators.js";
import { eventually } from "../support/waiting.js";

const easel = await startEasel();
const browser = await startBrowser();
after(() => Promise.all([browser.close(), easel.stop()]));

const GRAPH = {
  nodes: [
    { id: "n1", type: "jsrunner", label: "Count", params: { value: "return 3;" }, x: 0, y: 0 },
    { id: "n2", type: "gate", params: { message: "{{ n1 }} of {{n1.all}}, {{n9}}" }, x: 304, y: 0 },
  ],
  edges: [{ from: "n1", to: "n2" }],
};

async function createFlow(name, graph) {
  return { kind: "flow", id: (await easel.call("save_flow", { name, graph })).id };
}

async function importText(page, text) {
  const chooser = page.waitForEvent("filechooser");
  await runCommand(page, "Import");
  const file = { name: "digest.json", mimeType: "application/json", buffer: Buffer.from(text) };
  await (await chooser).setFiles(file);
}

test("a flow file is imported, with a BOM and CRLF too, and exported as it was", async (t) => {
  const page = await openCanvas(t, browser, easel, await createFlow("digest"));
  await page.getByText("This flow has no blocks yet").waitFor();
  await assertAccessible(page);

  await importText(page, `\uFEFF${JSON.stringify(GRAPH, null, 2).replaceAll("\n", "\r\n")}`);
  await cardOf(page, "n1").getByText("Count").waitFor();

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitem", { name: "Export as a flow file" }).click();
  assert.equal((await download).suggestedFilename(), "digest.json");
  assert.deepEqual(JSON.parse(readText(await (await download).path())), {
    name: "digest",
    ...GRAPH,
  });
});

test("a flow's description and settings travel in its file", async (t) => {
  const settings = { clip: false, parallelism: 2 };
  const saved = { name: "tuned", description: "Counts things", graph: GRAPH, ...settings };
  const { id } = await easel.call("save_flow", saved);
  const source = await openCanvas(t, browser, easel, { kind: "flow", id });
  const download = source.waitForEvent("download");
  await runCommand(source, "Export");
  const text = readText(await (await download).path());
  const { description } = saved;
  assert.deepEqual(JSON.parse(text), { name: "tuned", description, settings, ...GRAPH });

  const page = await openCanvas(t, browser, easel, await createFlow("copy"));
  await importText(page, text);
  await cardOf(page, "n1").waitFor();
  await button(page, "Settings").click();
  await eventually(async () => {
    assert.equal(await textbox(page, "Description").inputValue(), description);
    assert.equal(await page.getByLabel("Blocks at once").inputValue(), "2");
    assert.equal(await page.getByLabel("Cut long texts").isChecked(), false);
  });
  assert.equal(await textbox(page, "Name").inputValue(), "copy");
});

test("an import over blocks asks first, and a bad file changes nothing", async (t) => {
  const flow = await createFlow("replaced", GRAPH);
  const page = await openCanvas(t, browser, easel, flow, REFUSING);
  const before = await savedCanvas(page, easel, flow);
  const replace = page.getByRole("button", { name: "Replace the canvas" });

  await importText(page, "{ nodes");
  await page.getByText("digest.json is not JSON").waitFor();
  await importText(page, JSON.stringify({ ...GRAPH, edges: [{ from: "n1", to: "n7" }] }));
  await replace.click();
  await page.getByRole("dialog").getByText("there is no node n7").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.deepEqual(await savedCanvas(page, easel, flow), before);

  await importText(page, JSON.stringify({ nodes: [{ id: "n1", type: "wait" }] }));
  await replace.click();
  await cardOf(page, "n1").getByText("Wait", { exact: true }).waitFor();
  const { blocks } = await savedCanvas(page, easel, flow);
  assert.deepEqual(blocks, { n1: { type: "wait", data: {}, position: { x: 0, y: 0 } } });
});

test("a file with a half-filled block is imported, and the block is marked", async (t) => {
  const page = await openCanvas(t, browser, easel, await createFlow("unfinished"));
  await importText(page, JSON.stringify({ nodes: [{ id: "n1", type: "fetch" }] }));
  await cardOf(page, "n1").getByText("is required").waitFor();
});

test("copies mention each other in their templates, and get names of their own", async (t) => {
  const flow = await createFlow("copied", GRAPH);
  const page = await openCanvas(t, browser, easel, flow);

  await selectBlock(page, "n1");
  await page.keyboard.press("Control+ArrowRight");
  await page.keyboard.press("Control+d");
  const { blocks, edges } = await savedCanvas(page, easel, flow);
  assert.deepEqual(edges, ["n1 → n2", "n3 → n4"]);
  assert.equal(blocks.n3.data.blockName, "Count 2");
  assert.equal(blocks.n4.data.message, "{{ n3 }} of {{n3.all}}, {{n9}}");
  assert.equal(blocks.n2.data.message, GRAPH.nodes[1].params.message);
});

test("a paste leaves out what a flow cannot hold, and says so", async (t) => {
  const flow = await createFlow("pasted");
  const page = await openCanvas(t, browser, easel, flow);
  const put = (text) => page.evaluate((copied) => navigator.clipboard.writeText(copied), text);

  await put("a shopping list");
  await page.keyboard.press("Control+v");
  await page.getByText("The clipboard holds no blocks.").waitFor();

  const nodes = [GRAPH.nodes[0], { id: "n2", type: "forloop" }];
  await put(JSON.stringify({ ...GRAPH, nodes }));
  await runCommand(page, "Paste");
  await page.getByText("Left out what a flow cannot hold: forloop.").waitFor();
  assert.deepEqual(Object.keys((await savedCanvas(page, easel, flow)).blocks), ["n1"]);
});

function assertApart(blocks) {
  for (const [key, { position }] of Object.entries(blocks)) {
    const covered = Object.keys(blocks).filter((other) => {
      const { x, y } = blocks[other].position;
      return Math.abs(x - position.x) < 224 && Math.abs(y - position.y) < 80;
    });
    assert.deepEqual(covered, [key]);
  }
}

test("imported and pasted blocks cover no others, and keep the order in which they run", async (t) => {
  const places = { n1: [0, 0], n2: [180, 0], n3: [180, 60], n4: [360, 70], n5: [360, 70] };
  const nodes = Object.entries(places).map(([id, [x, y]]) => ({ id, type: "wait", x, y }));
  const flow = await createFlow("crowded");
  const page = await openCanvas(t, browser, easel, flow);
  await importText(page, JSON.stringify({ nodes }));
  await cardOf(page, "n5").waitFor();
  const { blocks } = await savedCanvas(page, easel, flow);
  assertApart(blocks);
  const inOrder = Object.entries(blocks).sort(
    ([, { position: left }], [, { position: right }]) => left.y - right.y || left.x - right.x,
  );
  assert.deepEqual(
    inOrder.map(([key]) => key),
    Object.keys(places),
  );

  // The pointer is on free space, but the copies reach from there over the blocks.
  await page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify({ nodes }));
  const { x, y } = await cardOf(page, "n1").boundingBox();
  await page.mouse.move(x + 100, y - 120);
  await page.keyboard.press("Control+v");
  await cardOf(page, "n10").waitFor();
  assertApart((await savedCanvas(page, easel, flow)).blocks);
});

test("the minimap makes way for the buttons of a waiting gate", async (t) => {
  const gate = { id: "n1", type: "gate", params: { message: "Send it?" } };
  const page = await openCanvas(t, browser, easel, await createFlow("gated", { nodes: [gate] }));
  const minimap = page.getByRole("img", { name: "Minimap" });
  const corner = await middleOf(minimap);
  await button(page, "Run").click();

  const approve = button(cardOf(page, "n1"), "Approve");
  const [start, card] = [await middleOf(approve), await middleOf(cardOf(page, "n1"))];
  await drag(page, card, { x: card.x + corner.x - start.x, y: card.y + corner.y - start.y });
  await approve.click();
  await minimap.waitFor();
});
