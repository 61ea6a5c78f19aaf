// An order is a run that starts a second one to fulfil it, and waits for that one's event.
//
// Each effect has an id of its own, such as `order-7/charge/2`. The input's `faults` says at which
// of them the shop is to fail.

import { block, returns } from "../../support/chains.js";
import { given, js } from "../../support/databases.js";
import { publish, script } from "../../support/index.js";
import { parallel, workflowOf } from "../../support/runs.js";

export const LINES = [0, 1, 2, 3, 4];

const EVENT_KEY = js('"fulfilled:" + order.id');
const KEYED = { idempotencyHeader: "Idempotency-Key" };

const idOfLine = (kind) => js(`order.id + "/${kind}/" + input`);
const insert = (id) =>
  block("db_insert", { connection: "main", tableName: "effects", ...given({ id }) });

function post({ url }, name, { body, ...data } = {}) {
  const described = { id: js(`order.id + "/" + ${name}`), fault: js(`order.faults[${name}]`) };
  return block("httprequest", { method: "POST", url, body: { ...described, ...body }, ...data });
}

function fulfilment(shop) {
  // The order of `packed` comes from timers and chance, so a replay must take the same course.
  const pack = script(`
    await new Promise((resolve) => setTimeout(resolve, 40 * Math.random()));
    packed.push(input);`);
  const line = parallel(
    [post(shop, '"charge/" + input')],
    [post(shop, '"label/" + input', KEYED)],
    [insert(idOfLine("row"))],
    [pack],
  );
  return [
    script(`order = input; packed = []; return ${JSON.stringify(LINES)};`),
    block("foreachloop", { useParam: true, concurrency: 3 }, { executor: [line] }),
    post(shop, '"receipt"', { ...KEYED, body: { packed: js("packed") } }),
    block("send_event", { key: EVENT_KEY, data: js("packed") }),
  ];
}

function ordering(workflowId) {
  const close = [insert(js('order.id + "/closed"')), returns("{ packed }")];
  return [
    script("order = input; return input;"),
    block("trigger_workflow", { workflowId, useInput: true, retryDelayMs: 20 }),
    block("wait_for_event", { key: EVENT_KEY }),
    script("packed = input;"),
    // An event that was sent twice would end this wait too.
    block("wait_for_event", { key: EVENT_KEY, timeout: 0.2 }, { timeout: close }),
    script('throw new Error("The event came twice.");'),
  ];
}

/** The ids of all that an order must do once, at the shop or in the database. */
export function effectsOf({ id }) {
  const ofLines = ["charge", "label", "row"].flatMap((kind) => LINES.map((n) => `${kind}/${n}`));
  return [...ofLines, "receipt", "closed"].map((name) => `${id}/${name}`);
}

/** Promotes both workflows, and one that empties the table and outputs the ids that it held. */
export async function buildOrders(easel, shop) {
  async function live(chain) {
    const workflow = await workflowOf(easel, chain);
    await publish(easel, workflow);
    return workflow;
  }
  // The table has no key, so that a row that is written twice shows.
  const sql = "CREATE TABLE effects (id TEXT NOT NULL)";
  await easel.call("save_migration", { integrationId: "main", name: "Effects", sql });
  const takeRows = `return (await dbQuery("DELETE FROM effects RETURNING id")).map(({ id }) => id);`;

  const fulfil = await live(fulfilment(shop));
  return {
    order: await live(ordering(fulfil.id)),
    take: await live([block("db_native", { connection: "main", js: takeRows })]),
  };
}
