// Runs the commands and loads the examples of the manual's pages. support/manual.js has the rules.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { putFile, startFlowServer } from "../support/flows.js";
import {
  createScriptRoute,
  runEasel,
  startEasel,
  startMock,
  temporaryFolder,
} from "../support/index.js";
import { blocksIn, openTerminal, PAGES, sectionOf, textOf } from "../support/manual.js";
import { startNats, startPostgres } from "../support/services.js";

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

const [{ easel, home }, postgres, nats, telegram] = await Promise.all([
  startFlowServer({ examples: true, alone: true }),
  startPostgres(),
  startNats(),
  startMock((_, response) => response.writeHead(404).end()),
]);
after(() => Promise.all([easel.stop(), postgres.stop(), nats.stop()]));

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

/** A page's TOML blocks, those in lists too, and again with their commented-out settings on. */
function settingsIn(page) {
  const shown = codeMarked(textOf(page).replace(/^ +```/gm, "```"), "toml");
  const uncommented = shown.map((toml) => toml.replace(/^ *# (?=\[|\w+ = )/gm, ""));
  return [...new Set([...shown, ...uncommented])];
}

/**
 * What `easel doctor` says of an easel.toml. It opens no port and checks the file before it applies
 * the variables, which keep its calls away from the addresses that the manual shows.
 */
async function verdictOn(toml) {
  const data = temporaryFolder();
  putFile(data, "easel.toml", toml);
  const env = {
    HOME: temporaryFolder(),
    PATH: temporaryFolder(),
    EASEL_TELEGRAM_API_URL: telegram.url,
    EASEL_CLUSTER_POSTGRES: postgres.url,
    EASEL_CLUSTER_NATS: nats.url,
  };
  const { stdout, stderr } = await runEasel(["doctor", "--data", data], { env });
  return /^\w+ +config: .*/m.exec(stdout)?.[0] ?? assert.fail(stdout + stderr);
}

test("the settings on every page load, and would not with a misspelt key", async () => {
  const examples = ["README.md", ...PAGES].flatMap((page) =>
    settingsIn(page).map((toml) => ({ page, toml })),
  );
  assert.notDeepEqual(examples, []);
  for (const { page, toml } of examples) {
    const verdict = await verdictOn(toml);
    assert.match(verdict, /^ok .*easel\.toml$/, `${page}: ${verdict}\n${toml}`);
    const misspelt = toml.replace(/^( *\w+) = /m, "$1_typo = ");
    assert.match(await verdictOn(misspelt), /^FAIL .*_typo/, page);
  }
});
