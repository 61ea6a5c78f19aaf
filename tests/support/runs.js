// What the tests of durable runs share: things to run, and ways to watch and crash them.

import assert from "node:assert/strict";

import { assertMentions } from "./canvas-ops.js";
import { block, chainRunner, customBlockOf, opsFor, withData } from "./chains.js";
import { createWorkflow, eventually, script } from "./index.js";
import { uniqueName } from "./names.js";

const ENDED = ["succeeded", "failed", "denied", "cancelled"];

export const gate = (data = {}) => block("gate", { message: "Go on?", ...data });
export const wait = (seconds) => block("wait", { seconds });
export const loop = (end, executor) => block("forloop", { start: 0, end }, { executor });
export const parallel = (...chains) => block("orchestrator", {}, { orchestrate: chains });
export const retry = (branches, maxRetries = 3) =>
  block("retry", { retryType: "none", maxRetries }, branches);
export const repeatable = (step) => withData(step, { repeatable: true });
export const continuing = (step) => withData(step, { continueOnError: true });
export const forEach = (executor, data = {}) =>
  block("foreachloop", { useParam: true, ...data }, { executor });
export const starting = ({ id }, data = {}) =>
  block("trigger_workflow", { workflowId: id, ...data });
export const waitForEvent = (key, data = {}, branches = {}) =>
  block("wait_for_event", { key, ...data }, branches);

/** The whole numbers from 0 to just below `count`. */
export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const ascending = (numbers) => numbers.toSorted((left, right) => left - right);

/** The run's steps, without the blocks at which a chain starts. */
export function stepsOf(run) {
  return run.steps.filter(({ type }) => type !== "entrypoint" && type !== "error_handler");
}

export const stepOf = (run, key) => run.steps.find((step) => step.key === key);
export const hasEnded = (run) => ENDED.includes(run.status);

/** Makes a workflow of a chain, as chains.js describes one. */
export function workflowOf(easel, chain, { onError = [], ...fields } = {}) {
  return createWorkflow(easel, { ...fields, ops: opsFor(chain, onError) });
}

/** The blocks become n1, n2 and so on. `edges` are pairs of those numbers; by default, a line. */
export function graphOf(blocks, edges = blocks.slice(1).map((_, at) => [at + 1, at + 2])) {
  const nodes = blocks.map(({ type, data }, at) => ({
    id: `n${at + 1}`,
    type,
    params: data,
    x: 0,
    y: at * 100,
  }));
  return {
    name: "graph",
    nodes,
    edges: edges.map(([from, to]) => ({ from: `n${from}`, to: `n${to}` })),
  };
}

/** Saves a flow of `graphOf(blocks, edges)`. */
export async function flowOf(easel, blocks, { edges, ...given } = {}) {
  const fields = { name: uniqueName("flow"), ...given };
  const graph = { ...graphOf(blocks, edges), name: fields.name };
  const { id } = await easel.call("save_flow", { ...fields, graph });
  return { kind: "flow", id, target: { kind: "flow", id } };
}

/** Makes a custom block of a chain, and returns a block that calls it. */
export async function callTo(easel, chain, data = {}) {
  return block((await customBlockOf(easel, chain)).type, data);
}

/** Saves a trigger for a workflow or a flow, on in development. Returns `{triggerId}`. */
export async function addTrigger(easel, { kind, id }, fields) {
  const all = { name: uniqueName("trigger"), [`${kind}Id`]: id, devActive: true, ...fields };
  return { triggerId: (await easel.call("save_trigger", all)).id };
}

/** Starts, watches and steers one server's runs, as the admin. A `run` needs only its `id`. */
export class Runs {
  #easel;

  constructor(easel) {
    this.#easel = easel;
  }

  start({ target }, args = {}) {
    return this.#easel.call("start_run", { target, ...args });
  }

  get({ id }, args = {}) {
    return this.#easel.call("get_run", { runId: id, ...args });
  }

  cancel({ id }) {
    return this.#easel.call("cancel_run", { runId: id });
  }

  retry({ id }, mode, args = {}) {
    return this.#easel.call("retry_run", { runId: id, mode, ...args });
  }

  resolve(runs, outcome, args = {}) {
    const runIds = runs.map(({ id }) => id);
    return this.#easel.call("resolve_step", { runIds, outcome, ...args });
  }

  /** Starts an item from a route, with automatic attempts and no pause between them. */
  async trigger(item, data = {}) {
    await chainRunner(this.#easel).output([starting(item, { retryDelayMs: 0, ...data })]);
    return (await this.of(item))[0];
  }

  /** The first page of an item's runs, newest first. */
  async of(item, filters = {}) {
    // A run can stand for its item, and its target has a name too.
    const target = item.target && { kind: item.target.kind, id: item.target.id };
    return (await this.#easel.call("list_runs", { target, ...filters })).items;
  }

  /** Waits until an item has a run, and returns the earliest. */
  firstOf(item) {
    return eventually(async () => (await this.of(item)).at(-1) ?? false);
  }

  /** Waits until the run has ended, or has the status `orElse`. */
  ended(run, orElse = undefined) {
    return eventually(async () => {
      const now = await this.get(run);
      assert.ok(hasEnded(now) || now.status === orElse, `The run is still ${now.status}`);
      return now;
    });
  }

  /** Waits for a status, and fails at once if the run ends in another. */
  async until(run, status) {
    const now = await this.ended(run, status);
    assert.equal(now.status, status, `The run is ${now.status}, not ${status}: ${now.error}`);
    return now;
  }

  async startUntil(item, status, args = {}) {
    return this.until(await this.start(item, args), status);
  }

  async output(run) {
    return (await this.until(run, "succeeded")).output;
  }

  /** Waits for the run to fail with an error that has each of the parts. */
  async failure(run, ...parts) {
    const failed = await this.until(run, "failed");
    assertMentions(failed.error, ...parts);
    return failed;
  }

  /** Waits for the run to fail with writes in doubt. */
  async inDoubt(run) {
    const failed = await this.until(run, "failed");
    assert.equal(failed.inDoubt, true, `The run is not in doubt: ${failed.error}`);
    return failed;
  }

  async approvals({ id }, status = "pending") {
    const { items } = await this.#easel.call("list_approvals", { status });
    return items.filter(({ runId }) => runId === id);
  }

  /** Waits until the run asks at a gate, and returns that approval. */
  async question(run) {
    const { approval, error } = await eventually(async () => {
      const [approval] = await this.approvals(run);
      if (approval) return { approval };
      const now = await this.get(run);
      return hasEnded(now) && { error: `The run is ${now.status}, with no gate: ${now.error}` };
    });
    return approval ?? assert.fail(error);
  }

  async answer(run, decision = "approve") {
    const { id: approvalId } = await this.question(run);
    return this.#easel.call("decide_approval", { approvalId, decision });
  }

  /**
   * Waits until the steps that made an endpoint's calls are on disk. Nothing waits for a step's
   * result to be written, so a crash just after one could rightly leave it in doubt.
   */
  async recorded(run, endpoint) {
    await eventually(async () => {
      const finished = (await this.get(run)).steps.filter(
        ({ status, params }) =>
          ENDED.includes(status) && JSON.stringify(params ?? {}).includes(endpoint.url),
      );
      assert.equal(finished.length, endpoint.count);
    });
    await this.flushed();
  }

  /** The store has one writer, so accepting a run commits all that came before it. */
  async flushed() {
    await this.start({}, { graph: graphOf([script("")]), waitSeconds: 10 });
  }
}

export async function crashServer(easel) {
  await easel.kill();
  await easel.restart();
}

export function crashWorkers(easel) {
  for (const pid of easel.workerPids()) process.kill(pid, "SIGKILL");
}
