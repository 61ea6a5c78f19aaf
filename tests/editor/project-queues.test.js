// What the Triggers screen shows of a queue in trouble: its dead letters, and why it is held up.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { redisQueue, startBrokers } from "../support/brokers.js";
import { assertAccessible, openEditor, startBrowser } from "../support/browser.js";
import { argumentsSent, chooseForRow, rowOf } from "../support/editor-project.js";
import { startEndpoints } from "../support/endpoints.js";
import { eventually, script, startEasel } from "../support/index.js";
import { button, shows, tab } from "../support/locators.js";
import { rewrite } from "../support/releases.js";
import { workflowOf } from "../support/runs.js";

const [easel, browser] = await Promise.all([startEasel(), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const endpoint = await startEndpoints();
const { queues, redis } = await startBrokers(easel);

const FAIL = script("throw new Error('<b>No such customer</b>');");

/** Has a trigger fail on a message for each id. Its workflow then posts the id to `effect`. */
async function withDeadLetters(name, ids) {
  const [queue, effect] = [await queues.embedded(), endpoint()];
  const workflow = await workflowOf(easel, [FAIL, effect.write("input.id")]);
  await queue.send(...ids);
  const trigger = await queue.listen(workflow, { name, maxAttempts: 1 });
  await eventually(async () => (await queue.deadLetters()).length === ids.length);
  await rewrite(easel, workflow, "return input;");
  return { trigger, effect };
}

async function openDeadLetters(t, name, options) {
  const page = await openEditor(t, browser, easel, "/triggers", options);
  await chooseForRow(page, name, "Dead letters");
  const dialog = page.getByRole("dialog");
  return { page, dialog, letters: dialog.getByRole("listitem", { name: /^Dead letter / }) };
}

test("dead letters are read, and sent again one by one or together", async (t) => {
  const { effect } = await withDeadLetters("Orders", ["order-a", "order-b", "order-c"]);
  const { page, dialog, letters } = await openDeadLetters(t, "Orders");
  await dialog.getByText("3 dead letters").waitFor();
  const second = letters.filter({ hasText: "order-b" });
  await shows(second, "<b>No such customer</b>");
  await assertAccessible(page);

  await button(second, "Send again").click();
  await dialog.getByText("Sent 1 message again.").waitFor();
  await second.waitFor({ state: "detached" });
  await effect.reached();
  assert.deepEqual(effect.values, ["order-b"]);

  await button(dialog, "Send these 2 again").click();
  await dialog.getByText("No dead letters in development").waitFor();
  await effect.reached(3);
  assert.deepEqual(effect.values.toSorted(), ["order-a", "order-b", "order-c"]);

  await tab(dialog, "Production").click();
  await dialog.getByText("No dead letters in production").waitFor();
});

test("a creator sends development's dead letters again, and sees none of production's", async (t) => {
  const { trigger, effect } = await withDeadLetters("Refunds", ["refund-a"]);
  const [{ id }] = (await easel.call("list_dead_letters", trigger)).items;
  const { page, dialog } = await openDeadLetters(t, "Refunds", { token: easel.agentToken });
  const resend = () => button(dialog, "Send again").click();
  const sent = await argumentsSent(page, "resend_dead_letters", resend);
  assert.deepEqual(sent, { ...trigger, env: "development", ids: [id] });
  await effect.reached();

  await tab(dialog, "Production").click();
  await dialog.getByText("Only an admin sees production's dead letters.").waitFor();
});

test("a trigger that is held up says why, in the list and in its settings", async (t) => {
  await redis.command("ACL", "SETUSER", "app", "on", ">secret", "~*", "+@all", "-xack");
  const config = { ...redis.config, username: "app", password: "secret" };
  const queue = await redisQueue(easel, redis, { config });
  await queue.send("a");
  const fields = { name: "Stuck", maxAttempts: 1 };
  const trigger = await queue.listen(await workflowOf(easel, [FAIL]), fields);
  const reason = await eventually(
    async () => (await easel.call("get_trigger", trigger)).heldUp?.development ?? false,
  );

  const page = await openEditor(t, browser, easel, "/triggers");
  await shows(rowOf(page, "Stuck"), `Held up in development: ${reason}`);
  await assertAccessible(page);
  await button(page, "Stuck").click();
  await shows(page.getByRole("dialog"), `Held up in development: ${reason}`);
});
