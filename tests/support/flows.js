// Describes flows briefly, and runs them on a server that has a scratch home and fake programs.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

import { temporaryFolder } from "./cleanup.js";
import { startEasel } from "./easel.js";
import { startFakeAgents } from "./fake-agents.js";
import { uniqueName } from "./names.js";
import { eventually } from "./waiting.js";

/** Lets `fetch` reach a test's mock. */
export const ALLOW_LOOPBACK = '[fetch]\nallow = ["127.0.0.1/32"]\n';

const LONG_POLL_SECONDS = 5;

export const node = (type, params = {}) => ({ type, params });
export const code = (value) => node("jsrunner", { value });
export const gives = (value) => code(`return ${JSON.stringify(value)};`);
export const gate = (message, params = {}) => node("gate", { message, ...params });
export const at = (y, described) => ({ ...described, y });

/** Outputs `{input}`. An object is never cut, so this shows what a node really passed on. */
export const WITNESS = code("return { input };");

/** Nodes get the ids n1, n2..., from the top down. An edge is `n1 > n2` or `n1.handle > n2`. */
export function graphOf(nodes, ...edges) {
  return {
    nodes: nodes.map((each, index) => ({ id: `n${index + 1}`, x: 0, y: index * 100, ...each })),
    edges: edges.map((edge) => {
      const [start, to] = edge.split(" > ");
      const [from, handle] = start.split(".");
      return handle ? { from, to, handle } : { from, to };
    }),
  };
}

/** A graph whose nodes run one after another. */
export function line(...nodes) {
  return graphOf(nodes, ...nodes.slice(1).map((_, index) => `n${index + 1} > n${index + 2}`));
}

/** Text with no spaces or repeats, whose counts of bytes, UTF-16 units and characters differ. */
export function textOf(length) {
  const groups = Array.from({ length }, (_, index) => `😀é權${index}`);
  return first(length, groups.join(""));
}

export const first = (count, text) => [...text].slice(0, count).join("");
export const last = (count, text) => [...text].slice(-count).join("");

export const stepOf = (run, key) => run.steps.find((step) => step.key === key && !step.path);

/** The keys of the steps that started, in that order. */
export function keysRun({ steps }) {
  return steps.filter(({ status }) => status !== "skipped").map(({ key }) => key);
}

/** Writes a file and the folders above it, and returns its path. */
export function putFile(folder, name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const readText = (...path) => readFileSync(join(...path), "utf8");

/**
 * Takes the options of `startEasel`, and returns `{easel, flows, agents, home}`. The fake programs
 * come first on the server's PATH, and `home` is its HOME, with an empty `work` folder.
 */
export async function startFlowServer({ env, ...options } = {}) {
  const agents = await startFakeAgents();
  const home = realpathSync(temporaryFolder());
  mkdirSync(join(home, "work"));
  const PATH = agents.folder + delimiter + process.env.PATH;
  const easel = await startEasel({ ...options, env: { HOME: home, PATH, ...env } });
  return { easel, flows: new Flows(easel), agents, home };
}

/**
 * Saves and runs flows, as the admin unless a `token` is given. A method's `what` is
 * a saved flow or workflow, a graph, or one node. Its options are `input`, `env`, `token` and, for
 * what is not saved yet, the fields of save_flow.
 */
export class Flows {
  #easel;

  constructor(easel) {
    this.#easel = easel;
  }

  /** Returns `{kind, id, target, name, issues}`. */
  async save(what, { token, ...fields } = {}) {
    const args = this.#saveArguments(what, fields);
    const { id, issues = [] } = await this.#easel.call("save_flow", args, token);
    return { kind: "flow", id, target: { kind: "flow", id }, name: args.name, issues };
  }

  /** Returns `{code, block, field, ...}` with which save_flow refuses. */
  refused(what, { token, ...fields } = {}) {
    return this.#easel.refused("save_flow", this.#saveArguments(what, fields), token);
  }

  async start(what, { input, env, token, ...fields } = {}) {
    const { target } = what.target ? what : await this.save(what, { token, ...fields });
    return this.#easel.call("start_run", { target, input, env }, token);
  }

  get({ id }, waitSeconds = 0) {
    return this.#easel.call("get_run", { runId: id, waitSeconds });
  }

  /** Waits for a run's end, which must have this status. */
  async ended(started, status = "succeeded") {
    const run = await eventually(async () => {
      const now = await this.get(started, LONG_POLL_SECONDS);
      return !["queued", "running", "waiting"].includes(now.status) && now;
    });
    assert.equal(run.status, status, `The run is ${run.status}, not ${status}: ${run.error}`);
    return run;
  }

  /** Waits until a run is `waiting`. */
  async waiting(started) {
    const run = await eventually(async () => {
      const now = await this.get(started, LONG_POLL_SECONDS);
      return !["queued", "running"].includes(now.status) && now;
    });
    assert.equal(run.status, "waiting", `The run is ${run.status}: ${run.error}`);
    return run;
  }

  /** Returns a run that succeeded. */
  async run(what, options) {
    return this.ended(await this.start(what, options));
  }

  async output(what, options) {
    return (await this.run(what, options)).output;
  }

  /** Returns a run that failed. */
  async failed(what, options) {
    return this.ended(await this.start(what, options), "failed");
  }

  /** Returns the error of a flow that may be refused at save, and otherwise must fail. */
  async complaint(what, options) {
    const saved = await this.save(what, options).catch((error) => error);
    if (saved.target) return (await this.failed(saved)).error;
    assert.match(saved.message, /^save_flow answered 4/);
    return saved.message;
  }

  retry({ id }, mode, args = {}) {
    return this.#easel.call("retry_run", { runId: id, mode, ...args });
  }

  cancel({ id }) {
    return this.#easel.call("cancel_run", { runId: id });
  }

  async approvalsOf({ id }, status = "pending", token = undefined) {
    const { items } = await this.#easel.call("list_approvals", { status }, token);
    return items.filter(({ runId }) => runId === id);
  }

  /** Waits for a run's pending approval. */
  question(run) {
    return eventually(async () => (await this.approvalsOf(run))[0] ?? false);
  }

  /** Starts a run, and returns `{run, approval}` once it waits at a gate. */
  async atGate(what, options) {
    const run = await this.waiting(await this.start(what, options));
    return { run, approval: await this.question(run) };
  }

  decide({ id }, decision = "approve", args = {}) {
    return this.#easel.call("decide_approval", { approvalId: id, decision, ...args });
  }

  #saveArguments(what, fields) {
    return { name: uniqueName("flow"), graph: what.nodes ? what : line(what), ...fields };
  }
}
