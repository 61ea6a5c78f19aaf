// Places orders, settles those in doubt by asking the shop, and audits their effects.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { eventually } from "../../support/index.js";
import { hasEnded } from "../../support/runs.js";
import { buildOrders, effectsOf, LINES } from "./order-workflows.js";
import { FAULTS, startShop } from "./shop-mock.js";

// Time for the shop to read a request that was sent just before its run stopped.
const ARRIVAL_MS = 50;
// Only a charge has no idempotency key, so nothing else may ever be in doubt.
const CHARGE_ID = /order-\d+\/charge\/\d+/;

// Orders take these in turn.
const FAULT_PLANS = [
  {},
  ...Object.keys(FAULTS).flatMap((fault) => [
    { "charge/1": fault },
    { "label/3": fault },
    { receipt: fault },
    { "label/0": "lostReply", "charge/4": fault },
  ]),
];

/** Builds the workflows, and gives a load that is not yet running. */
export async function prepareOrderLoad(easel, { ordersPerSecond }) {
  const shop = await startShop();
  return new OrderLoad(easel, shop, await buildOrders(easel, shop), ordersPerSecond);
}

class OrderLoad {
  /** Since the start. `done` and `not_done` count settled writes. */
  totals = { orders: 0, effects: 0, furtherAttempts: 0, done: 0, not_done: 0, failedCalls: 0 };
  shop;
  #easel;
  #workflows;
  #intervalMs;
  #isRunning = false;
  #turns;
  #placed = 0;
  // Those since the last audit.
  #orders = [];

  constructor(easel, shop, workflows, ordersPerSecond) {
    this.#easel = easel;
    this.shop = shop;
    this.#workflows = workflows;
    this.#intervalMs = 1000 / ordersPerSecond;
  }

  start() {
    this.#isRunning = true;
    this.#turns ??= this.#takeTurns();
  }

  /** Stops, brings every order to its end, and checks that each effect happened exactly once. */
  async audit() {
    this.#isRunning = false;
    await this.#turns;
    this.#turns = undefined;

    // The same key again starts only those orders that a kill had cut off.
    const orders = this.#orders.splice(0);
    const runs = await Promise.all(orders.map((order) => this.#place(order)));
    for (const [index, order] of orders.entries()) await this.#finish(order, runs[index]);

    const take = { target: this.#workflows.take.target, env: "production", waitSeconds: 20 };
    const { output: rows } = await this.#easel.call("start_run", take);
    const made = [...rows, ...this.shop.effects.splice(0).map(({ id }) => id)];
    assert.deepEqual(made.sort(), orders.flatMap(effectsOf).sort());
    this.totals.orders += orders.length;
    this.totals.effects += made.length;
  }

  async #takeTurns() {
    while (this.#isRunning) {
      this.#placed += 1;
      const faults = FAULT_PLANS[this.#placed % FAULT_PLANS.length];
      const order = { id: `order-${this.#placed}`, faults };
      this.#orders.push(order);
      const pause = sleep(this.#intervalMs);
      try {
        await this.#place(order);
        await this.#settleDoubts();
      } catch {
        // The server was killed. The audit does both again, and lets no error pass.
        this.totals.failedCalls += 1;
      }
      await pause;
    }
  }

  #place(input) {
    const { target } = this.#workflows.order;
    const args = { target, input, env: "production", idempotencyKey: input.id };
    return this.#easel.call("start_run", args);
  }

  async #settleDoubts() {
    const { items } = await this.#easel.call("list_runs", { inDoubt: true });
    if (items.length > 0) await sleep(ARRIVAL_MS);
    for (const { id: runId, doubts } of items) {
      for (const { path, request } of doubts) {
        const [chargeId] = CHARGE_ID.exec(request) ?? assert.fail(`In doubt: ${path}, ${request}`);
        const outcome = this.shop.effects.some(({ id }) => id === chargeId) ? "done" : "not_done";
        await this.#easel.call("resolve_step", { runIds: [runId], paths: [path], outcome });
        this.totals[outcome] += 1;
      }
    }
  }

  async #finish(order, { id: runId }) {
    const { run, children } = await eventually(async () => {
      await this.#settleDoubts();
      const run = await this.#easel.call("get_run", { runId });
      const { items: children } = await this.#easel.call("list_runs", { parentRunId: runId });
      const facts = JSON.stringify({ order, children });
      assert.ok(hasEnded(run), `The run ${runId} is ${run.status}: ${facts}`);
      return { run, children };
    });
    assert.equal(run.status, "succeeded", `${order.id}: ${run.error}`);
    assert.equal(children.length, 1, `The runs that ${order.id} started`);
    const child = await eventually(async () => {
      const now = await this.#easel.call("get_run", { runId: children[0].id });
      return hasEnded(now) && now;
    });
    assert.equal(child.status, "succeeded", `The fulfilment of ${order.id}: ${child.error}`);
    this.totals.furtherAttempts += child.attempt - 1;

    const { packed } = run.output;
    const receipt = this.shop.effects.find(({ id }) => id === `${order.id}/receipt`);
    assert.deepEqual(packed, receipt?.packed, `The event and the receipt of ${order.id} differ`);
    assert.deepEqual([...packed].sort(), LINES, `What ${order.id} packed`);
  }
}
