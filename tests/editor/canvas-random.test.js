// Two pages and an agent edit one canvas at random. SEED repeats a run's choices.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import fc from "fast-check";

import { REFUSING, startBrowser } from "../support/browser.js";
import { addScript, move, readCanvas, update } from "../support/canvas-ops.js";
import {
  cardOf,
  holdSaves,
  inspectorOf,
  openCanvas,
  savedCanvas,
  savedState,
  selectBlock,
} from "../support/editor-canvas.js";
import { textOf } from "../support/editor-inspector.js";
import { createRoute, editCanvas, eventually, startEasel } from "../support/index.js";
import { textbox } from "../support/locators.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const SEED = Number(process.env.SEED ?? 3);
const STEP_COUNT = 60;
const KEYS = ["jsrunner_1", "jsrunner_2"];
const FIELDS = { value: "Code", blockName: "Label" };
/** Longer than any of the editor's delays before a save or another try. */
const PAST_EVERY_DELAY_MS = 15_000;

const anyStep = fc.record({
  actor: fc.constantFrom(0, 1, "agent"),
  action: fc.constantFrom("write", "write", "write", "write", "arrange", "choose", "lag"),
  key: fc.constantFrom(...KEYS),
  field: fc.constantFrom(...Object.keys(FIELDS)),
  choice: fc.constantFrom("Keep mine", "Take theirs"),
});

const wordsIn = (text) => text.match(/w\d+/g) ?? [];

const untilIdle = (page) =>
  savedState(page)
    .getByText(/^(Saved|Not saved)$/)
    .waitFor();

async function show(page, key) {
  if (await inspectorOf(page).getByText(key, { exact: true }).isVisible()) return;
  await selectBlock(page, key);
  await page.keyboard.press("Enter");
}

/** Settles one conflict, if there is any, and returns the words that the person saw and gave up. */
async function settleOne(page, choice) {
  // Each of these looks and clicks in one go, because the conflict may change at any moment.
  await page
    .getByRole("button", { name: /^\d+ conflicts?$/ })
    .evaluateAll(([opener]) => opener?.click());
  const givenUp = await page.getByRole("group", { name: "Clash" }).evaluateAll(([clash], name) => {
    if (!clash) return "";
    const [mine, theirs] = [...clash.querySelectorAll("pre")].map((each) => each.textContent);
    [...clash.querySelectorAll("button")].find((each) => each.textContent === name).click();
    return name === "Keep mine" ? theirs : mine;
  }, choice);
  return wordsIn(givenUp);
}

/** As a careful agent does, it reads again whenever its revision has gone stale. */
function editAsAgent(route, opsFor) {
  return eventually(async () => {
    const { revision, blocks } = await readCanvas(easel, route);
    const edit = { target: route.target, revision, ops: opsFor(blocks), validate: false };
    return easel.call("edit_canvas", edit, easel.agentToken);
  });
}

test(`two pages and an agent agree, lose no text and stop saving (seed ${SEED})`, async (t) => {
  const route = await createRoute(easel);
  await editCanvas(easel, route, [addScript("a", "//"), addScript("b", "//")]);
  const pages = [
    await openCanvas(t, browser, easel, route, REFUSING),
    await openCanvas(t, browser, easel, route, REFUSING),
  ];
  for (const page of pages) await page.clock.install();
  const written = [];
  const givenUp = [];
  const lags = new Map();

  function newWord() {
    written.push(`w${written.length}`);
    return ` ${written.at(-1)}`;
  }

  async function actAsAgent({ action, key, field }, index) {
    if (action === "arrange") return editAsAgent(route, () => [move(key, 608, 144 * index)]);
    if (action !== "write") return editAsAgent(route, () => [addScript("more")]);
    const word = newWord();
    return editAsAgent(route, (blocks) => {
      const text = blocks.find((block) => block.key === key).data[field] ?? "";
      return [update(key, { [field]: text + word })];
    });
  }

  async function actInPage(page, { action, key, field, choice }) {
    if (action === "choose") return givenUp.push(...(await settleOne(page, choice)));
    if (action === "lag") {
      if (!lags.has(page)) return lags.set(page, await holdSaves(page));
      lags.get(page)();
      return lags.delete(page);
    }
    await show(page, key);
    if (action === "arrange") return cardOf(page, key).press("Shift+ArrowDown");
    await textbox(inspectorOf(page), FIELDS[field]).press("Control+End");
    return page.keyboard.insertText(newWord());
  }

  const steps = fc.sample(anyStep, { seed: SEED, numRuns: STEP_COUNT });
  for (const [index, step] of steps.entries()) {
    await (step.actor === "agent" ? actAsAgent(step, index) : actInPage(pages[step.actor], step));
  }
  for (const release of lags.values()) release();

  async function assertAllAgree() {
    for (const page of pages) {
      const { blocks } = await savedCanvas(page, easel, route);
      for (const key of KEYS) {
        await show(page, key);
        for (const [field, label] of Object.entries(FIELDS)) {
          const shown = await textOf(textbox(inspectorOf(page), label));
          assert.deepEqual(wordsIn(shown), wordsIn(blocks[key].data[field] ?? ""));
        }
      }
    }
  }

  // Even with conflicts left open, the saves stop.
  async function assertQuiet() {
    for (const page of pages) await untilIdle(page);
    const { revision } = await readCanvas(easel, route);
    for (const page of [...pages, ...pages]) {
      await page.clock.runFor(PAST_EVERY_DELAY_MS);
      await untilIdle(page);
    }
    assert.equal((await readCanvas(easel, route)).revision, revision);
  }

  await assertQuiet();
  for (const [page, choice] of [
    [pages[0], "Keep mine"],
    [pages[1], "Take theirs"],
  ]) {
    await eventually(async () => {
      givenUp.push(...(await settleOne(page, choice)));
      assert.equal(await savedState(page).innerText(), "Saved");
    });
  }
  await assertAllAgree();
  await assertQuiet();

  const { blocks } = await readCanvas(easel, route);
  const kept = wordsIn(JSON.stringify(blocks.map(({ data }) => data)));
  assert.deepEqual(
    written.filter((word) => !kept.includes(word) && !givenUp.includes(word)),
    [],
  );
  t.diagnostic(`${written.length} words were written, and ${kept.length} kept.`);
});
