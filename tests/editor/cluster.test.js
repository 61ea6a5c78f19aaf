import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, REFUSING, startBrowser } from "../support/browser.js";
import { startCluster } from "../support/cluster.js";
import { openCanvas } from "../support/editor-canvas.js";
import {
  argumentsSent,
  assertRefused,
  chooseForRow,
  fillIn,
  goTo,
  rowOf,
  submit,
} from "../support/editor-project.js";
import { startHeldMock } from "../support/held-mock.js";
import { createWorkflow, script, startEasel } from "../support/index.js";
import { button, group, labelled, shows, tab } from "../support/locators.js";

const LABELS = [[], ["gpu", "eu-west"]];

const [cluster, single, browser] = await Promise.all([
  startCluster({
    nodes: 2,
    nodeOptions: (index) => ({ clusterSettings: { labels: LABELS[index] } }),
  }),
  startEasel({ alone: true }),
  startBrowser(),
]);
after(() => Promise.all([browser.close(), cluster.stop(), single.stop()]));
const [first, second] = cluster.nodes;

const cellsOf = (page, name) => rowOf(page, name).getByRole("cell");

test("a single server says that it is one, and where to read on", async (t) => {
  const page = await openEditor(t, browser, single, "/");
  await goTo(page, "Nodes");
  await page.getByText("This is a single server").waitFor();
  await page.getByText("docs/cluster.md").waitFor();
  await assertAccessible(page);
});

for (const colorScheme of ["light", "dark"]) {
  test(`a viewer sees each node, in the ${colorScheme} theme`, async (t) => {
    const { token } = await first.call("create_token", { name: colorScheme, role: "viewer" });
    const { version } = await first.call("get_instance_info");
    const page = await openEditor(t, browser, second, "/nodes", { token, colorScheme });

    await shows(rowOf(page, "node1"), "Leader");
    const shown = await cellsOf(page, "node2").allTextContents();
    assert.deepEqual(shown.slice(0, -1), [
      "node2This node",
      "ready",
      "eu-westgpu",
      "0",
      `Routes${second.routesUrl}Admin${second.adminUrl}`,
      version,
    ]);
    await assertAccessible(page);
  });
}

test("the list follows a node that joins, takes a run, drains and is lost", async (t) => {
  const page = await openEditor(t, browser, first, "/nodes");
  await rowOf(page, "node2").waitFor();
  const clusterSettings = { name: "spare", labels: ["spare"], drain_seconds: 300 };
  const spare = await cluster.addNode({ clusterSettings });
  t.after(() => spare.kill());
  await shows(rowOf(page, "spare"), "ready");

  const service = await startHeldMock();
  const blocks = [script(`await httpClient.get("${service.url}/slow");`)];
  const { target } = await createWorkflow(first, { nodeLabel: "spare", blocks });
  await first.call("start_run", { target });
  await shows(cellsOf(page, "spare"), /^1$/);
  (await service.arrival("/slow")).release();
  await shows(cellsOf(page, "spare"), /^0$/);

  process.kill(spare.pid, "SIGTERM");
  await shows(rowOf(page, "spare"), "draining");
  await spare.kill();
  await shows(rowOf(page, "spare"), /lost.*Seen/);
  await assertAccessible(page);
});

for (const kind of ["workflow", "flow"]) {
  test(`a ${kind}'s settings set and clear its node label`, async (t) => {
    const { id } = await first.call(`save_${kind}`, { name: "Render" });
    const storedLabel = async () =>
      (await second.call(`get_${kind}`, { [`${kind}Id`]: id })).nodeLabel ?? null;
    const page = await openEditor(t, browser, first, `/${kind}s`, REFUSING);

    await chooseForRow(page, "Render", "Settings");
    await page.locator("datalist > option[value=gpu]").waitFor({ state: "attached" });
    await fillIn(page, { "Node label": "big machine" });
    await button(page, "Save").click();
    await assertRefused(labelled(page, "Node label"), /letters, digits/);
    await fillIn(page, { "Node label": "gpu" });
    await submit(page, "Save");
    assert.equal(await storedLabel(), "gpu");

    await chooseForRow(page, "Render", "Settings");
    assert.equal(await labelled(page, "Node label").inputValue(), "gpu");
    await fillIn(page, { "Node label": "" });
    await submit(page, "Save");
    assert.equal(await storedLabel(), null);
  });
}

test("starting a run that no node may take says why it waits", async (t) => {
  const workflow = await createWorkflow(first, { nodeLabel: "mainframe" });
  const page = await openCanvas(t, browser, first, workflow);
  await button(page, "Run").click();
  await shows(page.locator(".toast"), "mainframe");
});

test("the shared database takes limits, and no address", async (t) => {
  const page = await openEditor(t, browser, first, "/integrations");
  await shows(rowOf(page, "main"), /PostgreSQL.*Shared/);
  await shows(rowOf(page, "cache"), /Embedded.*Shared/);

  await button(page, "main").click();
  for (const environment of ["Production", "Development"]) {
    await tab(page, environment).click();
    const panel = page.getByRole("tabpanel", { name: environment });
    assert.deepEqual(await panel.locator(".connection-fields label").allTextContents(), [
      "Query timeout in ms",
      "Most connections",
    ]);
  }
  await fillIn(page, { "Most connections": "3" });
  await button(page, "Test connection").click();
  await page.getByRole("status").getByText("succeeded").waitFor();
  await assertAccessible(page);

  const sent = await argumentsSent(page, "save_integration", () => submit(page, "Save"));
  assert.deepEqual(Object.keys(sent), ["integrationId", "devConfig"]);
  const saved = await second.call("get_integration", { integrationId: "main" });
  assert.deepEqual([saved.isShared, saved.devConfig], [true, { maxConnections: 3 }]);
});

test("SQLite is offered on a single server, and not in a cluster", async (t) => {
  async function databasesOffered(easel) {
    const page = await openEditor(t, browser, easel, "/nodes");
    await page.getByRole("table").or(page.getByText("This is a single server")).waitFor();
    await goTo(page, "Integrations");
    await button(page, "New integration").click();
    await group(page, "Database").waitFor();
    const offers = await group(page, "Database").getByRole("button").allInnerTexts();
    return offers.map((offer) => offer.split("\n")[0]);
  }
  assert.deepEqual(await databasesOffered(single), ["SQLite", "PostgreSQL"]);
  assert.deepEqual(await databasesOffered(first), ["PostgreSQL"]);
});
