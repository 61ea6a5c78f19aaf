// What the tests of durable runs share: things to run, ways to watch them, and a world to act on.

import assert from "node:assert/strict";

import { assertMentions } from "./canvas-ops.js";
import { block, chainRunner, customBlockOf } from "./chains.js";
import { createWorkflow, eventually, script, sendJson, startMock } from "./index.js";
import { addIntegration } from "./project-values.js";
import {
  createNatsStream,
  embeddedReader,
  readNatsStream,
  readRedisStream,
} from "./queue-readers.js";
import { startNats, startRedis } from "./services.js";

const ENDED = ["succeeded", "failed", "denied", "cancelled"];

let namesMade = 0;

function uniqueName(prefix) {
  namesMade += 1;
  return `${prefix}${namesMade}`;
}

export const gate = (data = {}) => block("gate", { message: "Go on?", ...data });
export const wait = (seconds) => block("wait", { seconds });
export const loop = (end, executor) => block("forloop", { start: 0, end }, { executor });
export const parallel = (...chains) => block("orchestrator", {}, { orchestrate: chains });
export const retry = (branches, maxRetries = 3) =>
  block("retry", { retryType: "none", maxRetries }, branches);
export const repeatable = (step) => ({ ...step, data: { ...step.data, repeatable: true } });

/** The run's steps, without the blocks at which a chain starts. */
export function stepsOf(run) {
  return run.steps.filter(({ type }) => type !== "entrypoint" && type !== "error_handler");
}

export const stepOf = (run, key) => run.steps.find((step) => step.key === key);
export const hasEnded = (run) => ENDED.includes(run.status);

function opsOf(chain, start, prefix) {
  let end = start;
  return chain.flatMap(({ type, data, branches = {}, ref: given }, index) => {
    const ref = given ?? `${prefix}_${index}`;
    const added = { op: "add_block", ref, type, data, connect_from: end };
    end = { from: ref };
    const nested = Object.entries(branches).flatMap(([handle, branch]) =>
      (Array.isArray(branch[0]) ? branch : [branch]).flatMap((each, slot) =>
        opsOf(each, { from: ref, handle }, `${ref}_${slot}${handle.slice(0, 1)}`),
      ),
    );
    return [added, ...nested];
  });
}

/** Makes a workflow of a chain, as chains.js describes one. */
export function workflowOf(easel, chain, { onError = [], ...fields } = {}) {
  const ops = [
    ...opsOf(chain, { from: "entrypoint_1" }, "step"),
    ...opsOf(onError, { from: "error_handler_1" }, "rescue"),
  ];
  return createWorkflow(easel, { ...fields, ops });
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

  /** The first page of an item's runs, newest first. */
  async of({ target }, filters = {}) {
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
    // The store has one writer, so accepting a run commits all that came before it.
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

/** Stands for all of an endpoint's calls, in `hold` or `fail`. */
export const EVERY = { includes: () => true };

/** One address of the mock, which counts its calls from 1. */
class Endpoint {
  count = 0;
  /** What `write` steps have sent, in order. */
  values = [];
  #held = [];
  #hangUps = 0;
  #hold;
  #fail;

  constructor(url, { hold = [], fail = [] }) {
    this.url = url;
    this.#hold = hold;
    this.#fail = fail;
  }

  /** A step that makes a GET, and passes its input on. */
  read() {
    return script(`await httpClient.get("${this.url}"); return input;`);
  }

  /** A step that POSTs what `expression` gives, and passes its input on. */
  write(expression = "input") {
    return script(`await httpClient.post("${this.url}", { value: ${expression} }); return input;`);
  }

  reached(count = 1) {
    return eventually(() => {
      assert.ok(this.count >= count, `${this.count} of ${count} calls: ${this.#shownValues()}`);
    });
  }

  /** Waits until a caller has hung up without its answer. */
  dropped() {
    return eventually(() => this.#hangUps > 0);
  }

  /** Answers the call that has been held longest. */
  releaseOne() {
    this.#held.shift()();
  }

  /** Answers the calls that are held, and holds no more. */
  release() {
    this.#hold = [];
    for (const answer of this.#held.splice(0)) answer();
  }

  /** Fails no more calls. */
  mend() {
    this.#fail = [];
  }

  receive({ method, text }, response) {
    this.count += 1;
    const call = this.count;
    if (method === "POST") this.values.push(JSON.parse(text).value);
    response.on("close", () => (this.#hangUps += response.writableEnded ? 0 : 1));
    const answer = () => sendJson(response, { call }, this.#fail.includes(call) ? 500 : 200);
    if (this.#hold.includes(call)) this.#held.push(answer);
    else answer();
  }

  #shownValues() {
    return JSON.stringify(this.values).slice(0, 500);
  }
}

/**
 * Starts a mock, and returns a function that adds an endpoint to it. `hold` lists the calls that
 * wait for `release`, and `fail` those that get a 500.
 */
export async function startEndpoints() {
  const endpoints = new Map();
  const mock = await startMock((request, response) =>
    endpoints.get(request.path).receive(request, response),
  );
  return (options = {}) => {
    const path = `/${uniqueName("endpoint")}/`;
    endpoints.set(path, new Endpoint(mock.url + path, options));
    return endpoints.get(path);
  };
}

/**
 * Starts Redis and NATS. `queues` maps each type of queue trigger to a function that makes an empty
 * stream, and gives:
 *
 * - `stream` and `integrationId`
 * - `send(...ids)`, which adds a message `{id}` for each id, and `sendEach(list)` for any payloads
 * - `listen(item, fields)`, which adds a trigger that reads from the stream's beginning
 * - `deadLetters()`, as a list of texts
 */
export async function startBrokers(easel) {
  const [redis, nats] = await Promise.all([startRedis(), startNats()]);
  const readEmbedded = await embeddedReader(easel);
  const connect = async (variant, config) =>
    (await addIntegration(easel, "queue", variant, config)).id;

  function queue(type, stream, integrationId, deadLetters) {
    const data = { connection: integrationId ?? "events", destination: stream, useParam: true };
    const sending = block("queue_send", { ...data, failWhen: "any" });
    async function sendEach(body) {
      const call = await chainRunner(easel).run([sending], { body });
      assert.equal(call.status, 200, JSON.stringify(call.error));
    }
    function listen(item, { source, ...fields } = {}) {
      const all = { type, integrationId, source: { stream, fromBeginning: true, ...source } };
      return addTrigger(easel, item, { ...all, ...fields });
    }
    const send = (...ids) => sendEach(ids.map((id) => ({ id })));
    return { stream, integrationId, send, sendEach, listen, deadLetters };
  }

  const queues = {
    async embedded(stream = uniqueName("stream")) {
      return queue("embedded", stream, undefined, async (name = `${stream}:dlq`) =>
        (await readEmbedded(name)).map(({ text }) => text),
      );
    },
    async redis(stream = uniqueName("stream")) {
      await redis.command("XADD", stream, "MAXLEN", 0, "*", "made", "empty");
      const integrationId = await connect("Redis", redis.config);
      return queue("redis", stream, integrationId, async (name = `${stream}:dlq`) =>
        (await readRedisStream(redis, name)).map(({ fields }) => JSON.stringify(fields)),
      );
    },
    async nats(stream = uniqueName("stream")) {
      const dlqSubject = `dead-${stream}`;
      await createNatsStream(nats, stream);
      await createNatsStream(nats, dlqSubject);
      const integrationId = await connect("NATS", { ...nats.config, dlqSubject });
      return queue("nats", stream, integrationId, async () =>
        (await readNatsStream(nats, dlqSubject)).map(({ text }) => text),
      );
    },
  };
  return { redis, nats, queues };
}
