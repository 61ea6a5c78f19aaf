// An export of the release 4556600 is imported whole.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startEasel } from "../support/index.js";
import { assertUpgradedRoutes } from "../support/released-checks.js";
import { released, releasedExport } from "../support/released.js";

const easel = await startEasel({ alone: true });
const folder = await releasedExport();
const imported = await easel.cli(["import", folder]);

const namesIn = (list) => (list.items ?? list).map(({ name, keyName }) => name ?? keyName).sort();

test("it brings everything that the project had", async () => {
  assert.equal(imported.code, 0, imported.stderr);
  const lists =
    /^list_(routes|workflows|flows|custom_blocks|middlewares|triggers|test_suites|app_config|integrations|migrations)$/;
  const own = released.replies.filter(
    ({ tool, args }) => lists.test(tool) && args.projectId === released.projectId,
  );
  assert.equal(new Set(own.map(({ tool }) => tool)).size, 10);
  for (const { tool, reply } of own)
    assert.deepEqual(namesIn(await easel.call(tool)), namesIn(reply), tool);
});

test("its canvases and schemas are upgraded where their intent is plain", () =>
  assertUpgradedRoutes((path, options) => easel.fetchDev(path, options)));

test("a second import changes nothing", async () => {
  const before = await easel.call("export_project");
  assert.equal((await easel.cli(["import", folder])).code, 0);
  assert.deepEqual(await easel.call("export_project"), before);
});
