// Kills the server at random moments under random graphs, and compares each run with one that
// nothing interrupted. A seed fixes the graphs; the machine's timing also moves the moments.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { block, returns } from "../support/chains.js";
import { eventually, script, sendJson, startEasel, startMock } from "../support/index.js";
import {
  callTo,
  crashServer,
  flowOf,
  gate,
  hasEnded,
  loop,
  parallel,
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
const mock = await startMock(({ method }, response) =>
  setTimeout(() => sendJson(response, {}), method === "GET" ? READ_MS : 0),
);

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
    const url = `"${mock.url}/" + value.tag + "/${site}/" + value.n`;
    const isEffect = !isRead && this.#hasEffects && this.#below(2) === 0;
    return script(`${prologue}
      await httpClient.${isEffect ? "post" : "get"}(${url});
      return { tag: value.tag, n: (value.n * 31 + ${site}) % 9973 };`);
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
      async () => wrapped(retry({ executor: [...(await inner()), flaky] })),
      async () => wrapped(block("if", isEven, { success: await inner(), failure: await inner() })),
      async () => [await callTo(easel, await inner())],
    ];
    const choices = depth < DEPTH_MAX ? [...leaves, ...nests] : leaves;
    return choices[this.#below(choices.length)]();
  }
}

/** Runs each graph once, and approves every gate. */
class Wave {
  static #made = 0;
  #tags;
  #started;
  #asked = [];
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
      return this.requestCount >= requestCount || (await this.unfinished()).length === 0;
    });
  }

  async unfinished() {
    return (await runs.of({})).filter((run) => !hasEnded(run)).map(({ id }) => id);
  }

  async outcomes() {
    await this.drive();
    const outcomeOf = async (started, index) => {
      const run = await runs.get(started);
      const prefix = `/${this.#tags[index]}/`;
      const effects = mock.requests
        .filter(({ method, path }) => method === "POST" && path.startsWith(prefix))
        .map(({ path }) => path.slice(prefix.length));
      const output = JSON.stringify(run.output ?? null).replaceAll(this.#tags[index], "");
      const gates = this.#asked.filter((id) => id === run.id).length;
      return { run, ending: { output, effects: effects.sort(), gates } };
    };
    return Promise.all(this.#started.map(outcomeOf));
  }
}

function assertAgrees({ run, ending }, calm) {
  if (run.status === "succeeded") return assert.deepEqual(ending, calm.ending);

  assert.match(`${run.status}: ${run.error}`, /^failed: .*doubt/s);
  const doubted = run.steps.filter(
    ({ status, type }) => status === "in_doubt" && type === "jsrunner",
  );
  assert.ok(doubted.length > 0, JSON.stringify(run.steps));
  for (const { params } of doubted) assert.match(params.value, /httpClient\.post/);

  const left = [...calm.ending.effects];
  for (const effect of ending.effects) {
    assert.ok(left.includes(effect), `${effect} happened too often in ${run.target.name}`);
    left.splice(left.indexOf(effect), 1);
  }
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

    const statuses = [];
    for (let waves = 0; waves < WAVES_PER_SEED; waves += 1) {
      const wave = await new Wave().start(graphs);
      const interrupted = new Set();
      for (let kills = 0; kills < 2; kills += 1) {
        await wave.drive(wave.requestCount + below(Math.ceil(requestCount / 2)));
        await sleep(below(READ_MS));
        for (const id of await wave.unfinished()) interrupted.add(id);
        await crashServer(easel);
      }
      for (const [index, outcome] of (await wave.outcomes()).entries()) {
        assertAgrees(outcome, calm[index]);
        if (interrupted.has(outcome.run.id)) statuses.push(outcome.run.status);
      }
    }
    const recovered = statuses.filter((status) => status === "succeeded").length;
    t.diagnostic(`${recovered} runs recovered, and ${statuses.length - recovered} were in doubt.`);
    assert.ok(recovered > 0, "No run was both interrupted and finished");
  });
}
