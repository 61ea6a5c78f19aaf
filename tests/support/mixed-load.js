// A steady mix of work on production, and an audit of what became of it.
//
// Each write has an id of its own. By whichever way it goes, it ends as one row of `entries`, a
// table with no key, so that a write that is made twice shows.

import assert from "node:assert/strict";

import { publish, script } from "./builders.js";
import { block, respond, returns, routeOf } from "./chains.js";
import { given, js } from "./databases.js";
import { addTrigger, gate, hasEnded, workflowOf } from "./runs.js";
import { eventually } from "./waiting.js";

const STREAM_LENGTH_MAX = 1000;
// Beyond it a turn is left out, so that a slow machine is not buried.
const CALLS_OPEN_MAX = 32;

const INSERT = block("db_insert", {
  connection: "main",
  tableName: "entries",
  ...given({ id: js("input.id") }),
});
// So that a fault often finds a run half done.
const PAUSE = script("await new Promise((resolve) => setTimeout(resolve, 40)); return input;");
const TAKE_ENTRIES = block("db_native", {
  connection: "main",
  js: `return (await dbQuery("DELETE FROM entries RETURNING id")).map(({ id }) => id);`,
});

function countEach(ids) {
  const counts = new Map();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  return (id) => counts.get(id) ?? 0;
}

async function build(easel) {
  async function live(making) {
    const item = await making;
    await publish(easel, item);
    return item;
  }
  const route = (chain, fields) => live(routeOf(easel, chain, { method: "POST", ...fields }));
  const sql = "CREATE TABLE entries (id TEXT NOT NULL)";
  await easel.call("save_migration", { integrationId: "main", name: "Entries", sql });

  const plain = await live(workflowOf(easel, [PAUSE, INSERT, PAUSE]));
  const gated = await live(workflowOf(easel, [gate(), returns("trigger.data[0].data"), INSERT]));
  const ticking = await live(workflowOf(easel, [PAUSE]));
  const on = { active: true, devActive: false };
  const source = { stream: "entries", fromBeginning: true, claimIdleMs: 1000 };
  await addTrigger(easel, plain, { ...on, type: "embedded", source, concurrency: 4 });
  await addTrigger(easel, ticking, { ...on, type: "schedule", schedule: "@every 1s" });

  const message = { connection: "events", destination: "entries", useParam: true };
  const options = { maxLen: STREAM_LENGTH_MAX };
  const count = block("kv_operations", { connection: "cache", operation: "incr", key: "visits" });
  const start = block("trigger_workflow", { workflowId: plain.id, useInput: true });
  return {
    plain,
    gated,
    echo: await route([returns("{ ...input }"), respond()], { recordExecution: true }),
    count: await route([count, respond()]),
    insert: await route([INSERT, respond()]),
    send: await route([block("queue_send", { ...message, options }, { success: [respond()] })]),
    start: await route([start, respond()]),
    take: await route([TAKE_ENTRIES, respond()]),
  };
}

/** Builds the routes and workflows, and gives a load that is not yet running. */
export async function prepareMixedLoad(easel, { callsPerSecond }) {
  return new MixedLoad(easel, await build(easel), callsPerSecond);
}

class MixedLoad {
  /** Since the start. `refusals` counts calls by their status, or as `cut` if they had no reply. */
  totals = { calls: 0, writes: 0, runs: 0, inDoubt: 0, refusals: {} };
  #easel;
  #items;
  #intervalMs;
  #timer;
  #open = new Set();
  #turn = 0;
  // Those since the last audit.
  #writes = [];
  #asked = new Set();
  #decided = new Set();
  #auditedRuns = new Set();

  #turns = [
    () => this.#post(this.#items.echo, { text: "x".repeat(500) }),
    () => this.#write("row", (input) => this.#post(this.#items.insert, input)),
    () => this.#write("run", (input) => this.#post(this.#items.send, input)),
    () => this.#post(this.#items.count, {}),
    () => this.#write("run", (input) => this.#post(this.#items.start, input)),
    () => this.#write("row", (input) => this.#post(this.#items.insert, input)),
    () => this.#write("run", (input) => this.#startRun(this.#items.plain, input)),
    () => this.#post(this.#items.echo, {}),
    () => this.#write("run", (input) => this.#startRun(this.#items.gated, input)),
    () => this.#approveGates(),
  ];

  constructor(easel, items, callsPerSecond) {
    this.#easel = easel;
    this.#items = items;
    this.#intervalMs = 1000 / callsPerSecond;
  }

  start() {
    this.#timer ??= setInterval(() => this.#takeTurn(), this.#intervalMs).unref();
  }

  /** Makes no more calls from this moment, and waits for those that are open. */
  async stop() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await Promise.all(this.#open);
  }

  /** How many calls have failed. */
  get refused() {
    return Object.values(this.totals.refusals).reduce((sum, count) => sum + count, 0);
  }

  /** Waits until so many more writes have been acknowledged. */
  progress(count) {
    const enough = this.totals.writes + count;
    return eventually(() => this.totals.writes >= enough);
  }

  /**
   * Stops, lets every run end, and checks each write since the last audit. One that was
   * acknowledged is there exactly once, and any other at most once. The exception is a run that
   * was cut off while it wrote: it must say that it is in doubt, and its row may be missing. So
   * may that of a run whose error matches `mayFailWith`.
   */
  async audit({ mayFailWith } = {}) {
    await this.stop();
    const runs = await eventually(() => this.#endedRuns());
    const reply = await this.#easel.fetch(this.#items.take.path, { json: {} });
    const rowsOf = countEach(await reply.json());
    const runsOf = countEach(runs.map(({ entry }) => entry));

    for (const { id, entry, status, error, isInDoubt } of runs) {
      this.#auditedRuns.add(id);
      this.totals.runs += 1;
      if (isInDoubt) this.totals.inDoubt += 1;
      if (isInDoubt || (status === "failed" && mayFailWith?.test(error))) continue;
      assert.equal(status, "succeeded", `The run ${id} of ${entry}: ${error}`);
      assert.equal(rowsOf(entry), 1, `The rows of ${entry}, by the run ${id}`);
    }
    for (const { id, kind, isAcknowledged } of this.#writes.splice(0)) {
      assert.ok(rowsOf(id) <= 1, `${id} was written ${rowsOf(id)} times`);
      assert.ok(runsOf(id) <= 1, `${id} has ${runsOf(id)} runs`);
      if (isAcknowledged) assert.equal((kind === "row" ? rowsOf : runsOf)(id), 1, `${id} is lost`);
    }
  }

  #takeTurn() {
    if (this.#open.size >= CALLS_OPEN_MAX) return;
    const call = this.#turns[this.#turn++ % this.#turns.length]();
    this.#open.add(call);
    call.then(() => this.#open.delete(call));
  }

  async #write(kind, send) {
    const write = { id: `${kind}-${this.#turn}`, kind };
    this.#writes.push(write);
    write.isAcknowledged = (await send({ id: write.id })) !== undefined;
    if (write.isAcknowledged) this.totals.writes += 1;
  }

  #startRun({ target }, input) {
    return this.#tool("start_run", { target, input, env: "production" });
  }

  async #approveGates() {
    const { items = [] } = (await this.#tool("list_approvals", {})) ?? {};
    // The oldest two, which is enough to catch up, and never one that another turn has taken.
    for (const { id } of items.filter(({ id }) => !this.#asked.has(id)).slice(-2)) {
      if (this.#timer === undefined) return;
      if (this.#asked.has(id)) continue;
      this.#asked.add(id);
      const decision = { approvalId: id, decision: "approve" };
      if (await this.#tool("decide_approval", decision)) this.#decided.add(id);
      else this.#asked.delete(id);
    }
  }

  #post({ path }, json) {
    return this.#result(this.#easel.fetch(path, { json }));
  }

  #tool(name, json) {
    const token = this.#easel.adminToken;
    return this.#result(this.#easel.fetchAdmin(`/api/tools/${name}`, { json, token }));
  }

  /** Gives the body of a good reply, and counts any other outcome. */
  async #result(fetching) {
    this.totals.calls += 1;
    let refusal = "cut";
    try {
      const reply = await fetching;
      const body = await reply.json();
      if (reply.ok) return body;
      refusal = reply.status;
    } catch {
      // The server went away before its reply was whole.
    }
    this.totals.refusals[refusal] = (this.totals.refusals[refusal] ?? 0) + 1;
    return undefined;
  }

  /** Gives the runs since the last audit. Throws while any is unfinished or yet to start. */
  async #endedRuns() {
    for (const { id } of (await this.#easel.call("list_approvals")).items) {
      assert.ok(!this.#decided.has(id), `The approval ${id} was given, and is asked for again`);
      await this.#easel.call("decide_approval", { approvalId: id, decision: "approve" });
    }
    const { plain, gated } = this.#items;
    const listed = [...(await this.#newRunsOf(plain)), ...(await this.#newRunsOf(gated))];
    const unfinished = listed.filter((run) => !hasEnded(run));
    assert.deepEqual(unfinished, [], "Runs have not ended");

    const runs = [];
    for (const { id } of listed) {
      const { status, error, steps } = await this.#easel.call("get_run", { runId: id });
      const isInDoubt = steps.some((step) => step.status === "in_doubt");
      runs.push({ id, status, error, isInDoubt, entry: steps[0].result.id });
    }
    const runsOf = countEach(runs.map(({ entry }) => entry));
    for (const { id, kind, isAcknowledged } of this.#writes) {
      if (kind === "run" && isAcknowledged) assert.ok(runsOf(id) > 0, `${id} has no run`);
    }
    return runs;
  }

  async #newRunsOf({ target }) {
    const runs = [];
    for (let page = 1; ; page += 1) {
      const { items } = await this.#easel.call("list_runs", { target, page });
      const unseen = items.filter(({ id }) => !this.#auditedRuns.has(id));
      if (unseen.length === 0) return runs;
      runs.push(...unseen);
    }
  }
}
