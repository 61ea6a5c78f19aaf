// Runs the commands and loads the examples of the manual's pages. support/manual.js has the rules.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startFlowServer } from "./support/flows.js";
import { createScriptRoute, startEasel } from "./support/index.js";
import { blocksIn, openTerminal, PAGES, sectionOf, textOf } from "./support/manual.js";
import { startPostgres } from "./support/services.js";

/** In the order in which they are followed. A page may use what an earlier one made. */
const FOLLOWED = [
  "README.md",
  "docs/routes.md",
  "docs/flows.md",
  "docs/runs.md",
  "docs/triggers.md",
  "docs/testing.md",
  "docs/git.md",
  "docs/permissions.md",
  "docs/security.md",
  "docs/data.md",
  "docs/operations.md",
];
/** tutorials.test.js follows these. */
const TUTORIALS = /^docs\/tutorial-(route|flow|agent)\.md$/;

const [{ easel, home }, postgres] = await Promise.all([
  startFlowServer({ examples: true, alone: true }),
  startPostgres(),
]);
after(() => Promise.all([easel.stop(), postgres.stop()]));

const addresses = {
  "postgresql://shop:dev-password@127.0.0.1:5432/shop_dev": postgres.url,
  "postgresql://shop:live-password@127.0.0.1:5432/shop": postgres.url,
};
const terminal = await openTerminal(easel, { home, addresses });

const codeMarked = (text, wanted) =>
  blocksIn(text)
    .filter(({ marks }) => marks === wanted)
    .map(({ code }) => code);

for (const page of FOLLOWED) {
  test(`the commands of ${page} work`, () => terminal.follow(textOf(page)));
}

test("no other page has commands", () => {
  const others = PAGES.filter((page) => !FOLLOWED.includes(page) && !TUTORIALS.test(page));
  assert.deepEqual(
    others.filter((page) => codeMarked(textOf(page), "sh").length > 0),
    [],
  );
});

test("each script compiles", async () => {
  const scripts = PAGES.flatMap((page) => codeMarked(textOf(page), "js"));
  assert.notDeepEqual(scripts, []);
  for (const code of scripts) {
    const { issues } = await createScriptRoute(easel, code);
    assert.ok(!issues.some(({ severity }) => severity === "error"), code);
  }
});

test("a server starts with the easel.toml that is shown, and has the default limits", async (t) => {
  const [toml] = codeMarked(sectionOf("docs/configuration.md", "easel.toml"), "toml");
  const configured = await startEasel({ toml });
  t.after(() => configured.stop());
  const [{ limits }, defaults] = await Promise.all(
    [configured, easel].map((each) => each.call("get_instance_info")),
  );
  assert.ok(limits);
  assert.deepEqual(limits, defaults.limits);
});
