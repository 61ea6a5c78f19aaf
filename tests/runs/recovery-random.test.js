// Kills the server at random moments under random graphs, and compares each run with one that
// nothing interrupted. Some waves lose replies too. Doubts are settled by what the mock has seen.
// A seed fixes the graphs; the machine's timing also moves the moments.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { block, returns } from "../support/chains.js";
import { eventually, script, sendJson, startEasel, startMock } from "../support/index.js";
import {
  callTo,
  crashServer,
  flowOf,
  forEach,
  gate,
  hasEnded,
  loop,
  parallel,
  repeatable,
  retry,
  Runs,
  workflowOf,
} from "../support/runs.js";

const SEEDS = process.env.SEED ? [Number(process.env.SEED)] : [1, 2, 3];
const GRAPHS_PER_SEED = 8;
const WAVES_PER_SEED = 3;
const DEPTH_MAX = 3;
// Reads are slow and writes quick, so that most kills leave nothing in doubt.
const READ_MS = 15;

const easel = await startEasel();
const runs = new Runs(easel);

/** What the other system has done, as the paths of the POSTs that took effect. */
const effects = [];
const usedKeys = new Set();
/** Says whether the reply to the next POST is lost. */
let losesReply = () => false;

const mock = await startMock(({ method, path, query, headers }, response) => {
  if (method === "GET") return setTimeout(() => sendJson(response, {}), READ_MS);
  const key = headers["idempotency-key"];
  if (!usedKeys.has(key)) effects.push(path);
  if (key) usedKeys.add(key);
  if (query.has("losable") && losesReply()) response.destroy();
  else sendJson(response, {});
});

/** Returns a function that gives a whole number below its argument, by Park and Miller. */
function generator(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

const times = (count, make) => Array.from({ length: count }, make);

/**
 * Every step takes and gives `{tag, n}`. `tag` names the run to the mock, and `n` depends on all
 * that came before. Steps change shared variables only in ways whose order does not matter.
 */
class GraphMaker {
  #below;
  #hasEffects;
  #sitesMade = 0;
  #retriesAround = 0;

  constructor(below, hasEffects) {
    this.#below = below;
    this.#hasEffects = hasEffects;
  }

  async workflow() {
    const start = script("tag = input.tag; total = 0; seen = []; return input;");
    const end = returns("{ n: input.n, total, seen: [...seen].sort() }");
    const middle = [...(await this.#chain(0)), ...(await this.#chain(0))];
    return workflowOf(easel, [start, this.#step({ isRead: true }), ...middle, end]);
  }

  flow() {
    const join = `const parts = "tag" in input ? [input] : Object.values(input);
      const value = { tag: parts[0].tag, n: parts.reduce((sum, part) => sum + part.n, 0) };`;
    const count = 5 + this.#below(6);
    const nodes = times(count, () => this.#step({ prologue: join }));
    const edges = times(count - 1, (_, index) => {
      const sources = new Set(times(2, () => 1 + this.#below(index + 1)));
      return [...sources].map((from) => [from, index + 2]);
    }).flat();
    return flowOf(easel, nodes, { edges });
  }

  #step({ prologue = "const value = input;", isRead = false } = {}) {
    const site = (this.#sitesMade += 1);
    const isEffect = !isRead && this.#hasEffects && this.#below(2) === 0;
    const isKeyed = isEffect && this.#below(3) === 0;
    // A retry block would rightly send a write again whose reply was lost.
    const losable = isEffect && !isKeyed && this.#retriesAround === 0 ? "&losable" : "";
    // The stamp tells requests apart, and a replay that drew another would diverge.
    const query = `"?stamp=" + Date.now() + Math.random() + "${losable}"`;
    const url = `"${mock.url}/" + value.tag + "/${site}/" + value.n + ${query}`;
    const headers = isKeyed ? '{ "Idempotency-Key": getIdempotencyKey() }' : "{}";
    const step = script(`${prologue}
      await httpClient.${isEffect ? `post(${url}, {}, ${headers})` : `get(${url})`};
      return { tag: value.tag, n: (value.n * 31 + ${site}) % 9973 };`);
    return isKeyed ? repeatable(step) : step;
  }

  /** Rounds side by side share variables, so they keep nothing of their own in one. */
  #round() {
    const count = script("total += input.n; return input;");
    return [this.#step(), count, this.#step()];
  }

  async #retried(makeChain) {
    this.#retriesAround += 1;
    const chain = await makeChain();
    this.#retriesAround -= 1;
    return chain;
  }

  async #chain(depth) {
    const chain = [];
    for (let parts = 1 + this.#below(2); parts > 0; parts -= 1) {
      chain.push(...(await this.#part(depth + 1)));
    }
    return chain;
  }

  async #part(depth) {
    const own = `v${(this.#sitesMade += 1)}`;
    const keep = script(`${own} = input.n; return input;`);
    const restore = (added = 0) => returns(`{ tag, n: ${own} + ${added} }`);
    const inner = () => this.#chain(depth);
    const flaky = script(`${own} = !${own}; if (${own}) throw new Error("odd"); return input;`);
    const isEven = { conditions: [{ operator: "js", js: "return input.n % 2 === 0;" }] };

    const leaves = [
      () => [this.#step()],
      () => [this.#step(), script("total += input.n; seen.push(input.n); return input;")],
    ];
    // A block that branches has no `source`, so an orchestrator of one branch leads on from it.
    const wrapped = (branching) => [parallel([branching]), returns("input[0]")];
    const nests = [
      () => [keep, gate(), restore()],
      async () => [keep, loop(2, [restore("input"), ...(await inner())]), restore()],
      async () => [
        parallel(await inner(), await inner()),
        returns("{ tag, n: input[0].n + 2 * input[1].n }"),
      ],
      async () => wrapped(retry({ executor: [...(await this.#retried(inner)), flaky] })),
      async () => wrapped(block("if", isEven, { success: await inner(), failure: await inner() })),
      async () => [
        returns("[1, 2, 3].map((added) => ({ tag, n: input.n + added }))"),
        forEach(this.#round(), { concurrency: 2, collect: true }),
        returns("{ tag, n: input.reduce((sum, { n }) => (sum * 7 + n) % 9973, 0) }"),
      ],
      async () => [await callTo(easel, await inner())],
    ];
    const choices = depth < DEPTH_MAX ? [...leaves, ...nests] : leaves;
    return choices[this.#below(choices.length)]();
  }
}

/** Runs each graph once, approves every gate and settles every doubt. */
class Wave {
  static #made = 0;
  #tags;
  #started;
  #asked = [];
  settledCount = 0;
  keyedDoubts = [];
  #requestsBefore = mock.requests.length;

  async start(graphs) {
    Wave.#made += 1;
    this.#tags = graphs.map((_, index) => `wave${Wave.#made}graph${index}`);
    this.#started = await Promise.all(
      graphs.map((graph, index) => runs.start(graph, { input: { tag: this.#tags[index], n: 1 } })),
    );
    return this;
  }

  get requestCount() {
    return mock.requests.length - this.#requestsBefore;
  }

  /** Approves gates until there have been so many requests, or every run has ended. */
  drive(requestCount = Infinity) {
    return eventually(async () => {
      for (const { id, runId } of (await easel.call("list_approvals")).items) {
        this.#asked.push(runId);
        await easel.call("decide_approval", { approvalId: id, decision: "approve" });
      }
      for (const run of await runs.of({}, { inDoubt: true })) await this.#settle(run);
      return this.requestCount >= requestCount || (await this.unfinished()).length === 0;
    });
  }

  async #settle(run) {
    for (const { path, request } of run.doubts) {
      const [, url] = /^POST (\S+)/.exec(request);
      if (/idempotency-key/i.test(request)) this.keyedDoubts.push(request);
      const hasArrived = mock.requests.some((each) => mock.url + each.url === url);
      await runs.resolve([run], hasArrived ? "done" : "not_done", { paths: [path] });
      this.settledCount += 1;
    }
  }

  async unfinished() {
    return (await runs.of({})).filter((run) => !hasEnded(run) || run.inDoubt).map(({ id }) => id);
  }

  async outcomes() {
    await this.drive();
    const outcomeOf = async (started, index) => {
      const run = await runs.get(started);
      const prefix = `/${this.#tags[index]}/`;
      const own = effects
        .filter((path) => path.startsWith(prefix))
        .map((path) => path.slice(prefix.length));
      const output = JSON.stringify(run.output ?? null).replaceAll(this.#tags[index], "");
      const gates = this.#asked.filter((id) => id === run.id).length;
      return { run, gates, ending: { output, effects: own.sort() } };
    };
    return Promise.all(this.#started.map(outcomeOf));
  }
}

function assertAgrees({ run, gates, ending }, calm, { hasLosses }) {
  assert.equal(run.status, "succeeded", run.error);
  assert.deepEqual(ending, calm.ending);
  // After a lost reply a run goes on as an attempt does, which may ask a gate again.
  if (hasLosses) assert.ok(gates >= calm.gates);
  else assert.equal(gates, calm.gates);
}

for (const seed of SEEDS) {
  test(`interrupted runs end as uninterrupted ones do (SEED=${seed})`, async (t) => {
    const below = generator(seed);
    const graphs = [];
    for (let index = 0; index < GRAPHS_PER_SEED; index += 1) {
      // A graph that only reads can never be in doubt, so it has to recover.
      const maker = new GraphMaker(below, index % 4 !== 0);
      graphs.push(await (index % 3 === 2 ? maker.flow() : maker.workflow()));
    }
    const calmWave = await new Wave().start(graphs);
    const calm = await calmWave.outcomes();
    const { requestCount } = calmWave;
    for (const { run } of calm) assert.equal(run.status, "succeeded", run.error);

    t.after(() => (losesReply = () => false));
    let [recovered, settled] = [0, 0];
    for (let waves = 0; waves < WAVES_PER_SEED; waves += 1) {
      const hasLosses = waves === WAVES_PER_SEED - 1;
      losesReply = () => hasLosses && below(4) === 0;
      const wave = await new Wave().start(graphs);
      const interrupted = new Set();
      for (let kills = 0; kills < 2; kills += 1) {
        await wave.drive(wave.requestCount + below(Math.ceil(requestCount / 2)));
        await sleep(below(READ_MS));
        for (const id of await wave.unfinished()) interrupted.add(id);
        await crashServer(easel);
      }
      for (const [index, outcome] of (await wave.outcomes()).entries()) {
        assertAgrees(outcome, calm[index], { hasLosses });
      }
      assert.deepEqual(wave.keyedDoubts, []);
      recovered += interrupted.size;
      settled += wave.settledCount;
    }
    t.diagnostic(`${recovered} runs recovered, and ${settled} doubts were settled.`);
    assert.ok(recovered > 0, "No run was both interrupted and finished");
  });
}
