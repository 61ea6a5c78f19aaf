import { editCanvas, startEasel } from "../../tests/support/index.js";
import { startBrowser, visit } from "../../tests/support/browser.js";
import {
  canvasPath,
  cardOf,
  middleOf,
  settle,
  untilSaved,
} from "../../tests/support/editor-canvas.js";
import { pinToCore } from "../machine.js";
import { resultTable } from "../report.js";

const BLOCKS = 500;
const BLOCKS_IN_A_ROW = 20;
const DRAG_MOVES = 120;
const DRAG_RADIUS = 60;
const DRAGGED_KEY = "n23";

const OPEN_FIGURES = [
  { key: "openMs", label: "Navigation to first drawn blocks, ms", decimals: 0 },
];
const DRAG_FIGURES = [
  { key: "blocksDrawn", label: "Blocks in view", decimals: 0 },
  { key: "medianMs", label: "Median frame, ms", decimals: 1 },
  { key: "p95Ms", label: "p95 frame, ms", decimals: 1 },
  { key: "worstMs", label: "Longest frame, ms", decimals: 1 },
];

/** Rows of scripts, each wired to the next. */
async function buildFlow(easel) {
  const flow = { kind: "flow", id: (await easel.call("save_flow", { name: "large" })).id };
  const ops = Array.from({ length: BLOCKS }, (_, index) => ({
    op: "add_block",
    ref: `script${index}`,
    type: "jsrunner",
    data: { blockName: `Step ${index + 1}`, value: `return { ...input, step: ${index + 1} };` },
    connect_from: index % BLOCKS_IN_A_ROW === 0 ? undefined : { from: `script${index - 1}` },
  }));
  await editCanvas(easel, flow, ops);
  return flow;
}

/** Runs in the page, whose clock starts with the navigation. */
async function timeOfFirstBlocks() {
  const { document, requestAnimationFrame } = globalThis;
  while (!document.querySelector(".react-flow__edge")) await new Promise(requestAnimationFrame);
  // The next frame begins once this one has been painted.
  await new Promise(requestAnimationFrame);
  return performance.now();
}

/** Runs in the page, and returns a function that gives the length of each frame since. */
function watchFrames() {
  const times = [];
  let request = globalThis.requestAnimationFrame(function note(time) {
    times.push(time);
    request = globalThis.requestAnimationFrame(note);
  });
  return () => {
    globalThis.cancelAnimationFrame(request);
    return times.slice(1).map((time, index) => time - times[index]);
  };
}

async function measureDrag(page) {
  await settle(page);
  const blocksDrawn = await page.locator(".react-flow__node").count();
  const { x, y } = await middleOf(cardOf(page, DRAGGED_KEY));
  await page.mouse.move(x, y);
  await page.mouse.down();
  const stopWatching = await page.evaluateHandle(watchFrames);
  for (let move = 1; move <= DRAG_MOVES; move += 1) {
    const angle = (4 * Math.PI * move) / DRAG_MOVES;
    await page.mouse.move(
      x + DRAG_RADIUS * Math.sin(angle),
      y + DRAG_RADIUS * (1 - Math.cos(angle)) + move / 4,
    );
  }
  const frames = (await stopWatching.evaluate((stop) => stop())).sort((a, b) => a - b);
  await page.mouse.up();

  // Undo is on offer only if the block really moved.
  await page.getByRole("button", { name: "Undo" }).click();
  await untilSaved(page);
  const at = (share) => frames[Math.floor(share * (frames.length - 1))];
  return { blocksDrawn, medianMs: at(0.5), p95Ms: at(0.95), worstMs: at(1) };
}

async function measureRound(browser, easel, flow) {
  const { page, errors } = await visit(browser, easel, canvasPath(flow));
  const openMs = await page.evaluate(timeOfFirstBlocks);
  const asOpened = await measureDrag(page);
  await page.getByRole("button", { name: "Fit to view" }).click();
  const wholeCanvas = await measureDrag(page);
  await page.context().close();
  if (errors.length > 0) throw new Error(`The editor reported: ${errors[0]}`);
  return { opening: { openMs }, asOpened, wholeCanvas };
}

async function report({ rounds, serverCore }) {
  const easel = await startEasel();
  pinToCore(easel.pid, serverCore);
  const flow = await buildFlow(easel);
  const browser = await startBrowser();
  const results = [];
  for (let round = 1; round <= rounds; round += 1) {
    console.error(`editor: round ${round} of ${rounds}`);
    results.push(await measureRound(browser, easel, flow));
  }
  await Promise.all([browser.close(), easel.stop()]);

  const column = (name) => results.map((result) => result[name]);
  const opening = new Map([[`${BLOCKS} blocks`, column("opening")]]);
  const dragging = new Map([
    ["drag, as opened", column("asOpened")],
    ["drag, whole canvas in view", column("wholeCanvas")],
  ]);
  return `${resultTable(opening, OPEN_FIGURES)}\n\n${resultTable(dragging, DRAG_FIGURES)}`;
}

export default {
  description: `a canvas of ${BLOCKS} blocks in Chromium, opened and dragged`,
  report,
};
