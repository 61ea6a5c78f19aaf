import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertAccessible, openEditor, REFUSING, startBrowser } from "../support/browser.js";
import {
  argumentsSent,
  assertRefused,
  chooseForRow,
  fillIn,
  rowOf,
  submit,
} from "../support/editor-project.js";
import { createScriptRoute, publish, startEasel } from "../support/index.js";
import { button, labelled } from "../support/locators.js";
import { startRedis } from "../support/services.js";

const PASSWORD = "open-sesame";

const [easel, browser, redis] = await Promise.all([
  startEasel(),
  startBrowser(),
  startRedis({ password: PASSWORD }),
]);
after(() => Promise.all([browser.close(), easel.stop(), redis.stop()]));

const connects = async (integrationId) =>
  (await easel.call("test_integration_connection", { integrationId })).success;

test("an integration is tested before it is saved, for each environment", async (t) => {
  const page = await openEditor(t, browser, easel, "/integrations", REFUSING);
  await button(page, "New integration").click();
  const stores = page.getByRole("group", { name: "Key-value store" });
  await stores.getByRole("button", { name: "Redis" }).click();
  const address = { Host: "127.0.0.1", Port: String(redis.port) };
  await fillIn(page, { Name: "sessions", ...address, Password: "wrong-one" });
  await button(page, "Test connection").click();
  await page.getByRole("alert").getByText("WRONGPASS").waitFor();
  await fillIn(page, { Password: PASSWORD });
  await button(page, "Test connection").click();
  await page.getByRole("status").getByText("succeeded").waitFor();
  await assertAccessible(page);

  await page.getByRole("tab", { name: "Production" }).click();
  await fillIn(page, { "Connect with": "A URL", URL: "cfg:MISSING" });
  await page.getByRole("tab", { name: "Development" }).click();
  await button(page, "Create").click();
  await assertRefused(labelled(page, "URL"), /no app config key MISSING/);
  await fillIn(page, { URL: redis.url });
  await submit(page, "Create");

  assert.ok(await connects("sessions"));
  const production = { integrationId: "sessions", env: "production" };
  const { config } = await easel.call("get_integration", production);
  assert.deepEqual(config, { source: "url", url: redis.url.replace(PASSWORD, "********") });

  await chooseForRow(page, "sessions", "Test connection");
  await page.getByText("sessions connects in development.").waitFor();
  await chooseForRow(page, "sessions", "Delete");
  await submit(page, "Delete");
  await rowOf(page, "sessions").waitFor({ state: "detached" });
});

test("TLS stays on, and in sight, when a connection is changed to a URL", async (t) => {
  const page = await openEditor(t, browser, easel, "/integrations");
  await button(page, "New integration").click();
  await page.getByRole("dialog").getByRole("button", { name: "PostgreSQL" }).click();
  await labelled(page, "Use TLS").check();
  await fillIn(page, { "Connect with": "A URL" });
  await labelled(page, "URL").waitFor();
  assert.ok(await labelled(page, "Use TLS").isChecked());
});

test("an integration's masked password is never stored in place of the real one", async (t) => {
  const fields = { group: "kv", variant: "Redis", devConfig: redis.config };
  await easel.call("save_integration", { name: "kept", ...fields, config: { url: redis.url } });
  const page = await openEditor(t, browser, easel, "/integrations");
  await button(page, "kept").click();
  await fillIn(page, { Database: "2" });

  await page.getByRole("tab", { name: "Production" }).click();
  const masked = await labelled(page, "URL").inputValue();
  await fillIn(page, { URL: `${masked}/3` });
  await button(page, "Save").click();
  await assertRefused(labelled(page, "URL"), /in place of the stars/);
  await fillIn(page, { URL: masked });

  const sent = await argumentsSent(page, "save_integration", () => submit(page, "Save"));
  assert.deepEqual(Object.keys(sent), ["integrationId", "devConfig"]);
  assert.ok(await connects("kept"));
});

test("a secret keeps its lines, is never shown again, and changes only when it is typed", async (t) => {
  const route = await createScriptRoute(easel, 'return { key: getConfig("MAIL_KEY") };');
  const page = await openEditor(t, browser, easel, "/app-config", REFUSING);
  await button(page, "New key").click();
  await page.getByRole("switch", { name: "Secret" }).check();
  const values = { "Development value": "test-key", "Production value": "live\nkey" };
  await fillIn(page, { Key: "mail key", ...values });
  await button(page, "Create").click();
  await assertRefused(labelled(page, "Key"), /only letters, digits and _/);
  await fillIn(page, { Key: "MAIL_KEY" });
  await submit(page, "Create");
  await publish(easel, route);

  await button(page, "MAIL_KEY").click();
  assert.equal(await labelled(page, "Production value").inputValue(), "");
  await assertAccessible(page);
  await fillIn(page, { "Production value": "second thoughts" });
  await fillIn(page, { "Production value": "", "Development value": "new-key" });
  const sent = await argumentsSent(page, "save_app_config", () => submit(page, "Save"));
  assert.deepEqual(Object.keys(sent), ["appConfigId", "devValue"]);
  assert.deepEqual(await (await easel.fetch(route.path)).json(), { key: "live\nkey" });
  assert.deepEqual(await (await easel.fetchDev(route.path)).json(), { key: "new-key" });

  await button(page, "MAIL_KEY").click();
  await button(page, "Remove the development value").click();
  await submit(page, "Save");
  await rowOf(page, "MAIL_KEY").getByText("Not set").waitFor();
});

test("a creator changes a plain key's development value, and asks for production's", async (t) => {
  const key = { keyName: "PAGE_SIZE", dataType: "number", value: 50, devValue: 5 };
  const { id: appConfigId } = await easel.call("save_app_config", key);
  const options = { token: easel.agentToken, ...REFUSING };
  const page = await openEditor(t, browser, easel, "/app-config", options);
  await button(page, "PAGE_SIZE").click();
  assert.equal(await labelled(page, "Development value").inputValue(), "5");
  await fillIn(page, { "Development value": "many" });
  await button(page, "Save").click();
  await assertRefused(labelled(page, "Development value"), /Must be a number/);
  await fillIn(page, { "Development value": "6" });
  await submit(page, "Save");
  assert.equal((await easel.call("get_app_config", { appConfigId })).devValue, 6);

  await button(page, "PAGE_SIZE").click();
  await fillIn(page, { "Production value": "60" });
  await submit(page, "Save");
  await page.getByText("waits for an admin's approval").waitFor();
  assert.equal((await easel.call("get_app_config", { appConfigId, env: "production" })).value, 50);
});

test("a migration's error shows at its SQL, and a pending one can be read and dropped", async (t) => {
  const page = await openEditor(t, browser, easel, "/migrations", REFUSING);
  await button(page, "New migration").click();
  const sql = page.getByRole("textbox", { name: "SQL" });
  await fillIn(page, { Name: "Add pets" });
  await sql.fill("CREATE TABEL pets (name TEXT)");
  await button(page, "Run in development").click();
  await assertRefused(sql, /TABEL/);
  await assertAccessible(page);
  await sql.fill("CREATE TABLE pets (name TEXT)");
  await submit(page, "Run in development");
  await rowOf(page, "Add pets").getByText("Pending").waitFor();

  await button(page, "Add pets").click();
  await page.getByText("CREATE TABLE pets (name TEXT)").waitFor();
  await submit(page, "Close");
  await chooseForRow(page, "Add pets", "Delete");
  await submit(page, "Delete");
  await page.getByText("No migrations yet").waitFor();
});
