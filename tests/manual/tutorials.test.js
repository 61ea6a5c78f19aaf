// Follows the three tutorials on one new server: their steps in Chromium, and their commands in bash.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";

import { startBrowser, visit } from "../support/browser.js";
import {
  cardOf,
  choose,
  inspectorOf,
  latestRunOf,
  middleOf,
  runPanelOf,
  showAll,
  untilSaved,
  wireOf,
} from "../support/editor-canvas.js";
import { goTo, submit } from "../support/editor-project.js";
import { startFlowServer } from "../support/flows.js";
import { button, group, link, shows, textbox } from "../support/locators.js";
import { openTerminal, sectionOf, textOf } from "../support/manual.js";

const [{ easel, home }, browser] = await Promise.all([
  startFlowServer({ examples: true }),
  startBrowser(),
]);
after(() => Promise.all([browser.close(), easel.stop()]));
const terminal = await openTerminal(easel, { home });
const { page, errors } = await visit(browser, easel, "/");
afterEach(() => assert.deepEqual(errors, []));

/** What a section's prose sets in bold or as code. Each of those words is used through this. */
function wordsOf(section) {
  return (words) => {
    const prose = section.replace(/\s+/g, " ");
    assert.ok(prose.includes(`**${words}**`) || prose.includes(`\`${words}\``), words);
    return words;
  };
}

/** Takes a section's steps in the editor, and then runs its commands. */
async function follow(tutorial, heading, steps = () => {}) {
  const section = sectionOf(tutorial, heading);
  await steps(wordsOf(section));
  await terminal.follow(section);
}

test("a route", async () => {
  const tutorial = "docs/tutorial-route.md";
  const reply = group(runPanelOf(page), "Response body");
  let code;

  await follow(tutorial, "Draw it", async (said) => {
    await goTo(page, said("Routes"));
    await button(page, said("New route")).click();
    await textbox(page, "Name").fill(said("Greet"));
    await textbox(page, "Path").fill(said("/greet/:name"));
    await submit(page, said("Create"));

    const { x, y } = await middleOf(wireOf(page, "entrypoint_1", "response_1"));
    await page.mouse.move(x, y);
    await page.getByRole("button", { name: /^Insert/ }).click();
    await choose(page, said("JS Runner"));
    code = said('return { message: "Hello, " + getRouteParam("name") }');
    await textbox(inspectorOf(page), said("Code")).fill(code);
    await textbox(runPanelOf(page), said(":name")).fill(said("Ada"));
    await button(page, said("Run")).click();
    await shows(reply, "Hello, Ada");
  });

  await follow(tutorial, "Put it live", async (said) => {
    await button(page, said("Release")).click();
    await textbox(page, said("What changed?")).fill("Greet by name");
    await button(page, said("Commit and promote")).click();
    await shows(page.getByRole("region", { name: "Result" }), "v1 is promoted.");
  });

  await follow(tutorial, "Change it", async (said) => {
    await page.keyboard.press("Escape");
    await cardOf(page, "jsrunner_1").dblclick();
    await textbox(inspectorOf(page), "Code").fill(code.replace("Hello", said("Good morning")));
    await button(page, said("Run")).click();
    await shows(reply, "Good morning, Ada");
    await untilSaved(page);
    await button(page, said("Release")).click();
    await button(page, said("Show changes")).click();
    await shows(page.locator("ins"), "Good morning");
    await page.keyboard.press("Escape");
    await page.locator("ins").waitFor({ state: "detached" });
    await page.keyboard.press("Escape");
  });

  await follow(tutorial, "The example shop");
});

test("a flow", async () => {
  const tutorial = "docs/tutorial-flow.md";
  const said = wordsOf(sectionOf(tutorial, "Run the example"));
  await goTo(page, said("Flows"));
  await link(page, said("Example: approve a greeting")).click();
  await textbox(runPanelOf(page), "Run input").fill(said('{"name": "Ada"}'));
  await button(page, said("Run")).click();
  await shows(latestRunOf(page), "waiting");
  await showAll(page);
  await button(cardOf(page, "n2"), said("Approve")).click();
  await shows(latestRunOf(page), "succeeded");
  await cardOf(page, "n3").click();
  await shows(group(inspectorOf(page), "Output"), "Hello, Ada!");

  await terminal.follow(textOf(tutorial));
});

test("connecting an agent", () => terminal.follow(textOf("docs/tutorial-agent.md")));
