// A run that is killed in a read goes on from its journal, at any depth, and repeats no effect.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { block, named, respond, returns, savedAs, throws } from "../support/chains.js";
import { startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import {
  callTo,
  crashServer,
  crashWorkers,
  flowOf,
  loop,
  parallel,
  retry,
  Runs,
  stepOf,
  stepsOf,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const act = (code) => script(`${code}; return input;`);
const sorted = (values) => [...values].sort();

// The crash comes in call number `holdAt` of `pause`, once `effect` has had `sentBefore` calls.
// `sent` is what it must have had at the end, in any order. The input is always 1.
const SCENARIOS = {
  "a chain": {
    chain: (effect, pause) => [effect.write(), returns("input + 1"), pause.read(), effect.write()],
    sentBefore: 1,
    sent: [1, 2],
    output: 2,
  },
  "a loop": {
    chain: (effect, pause) => [
      act("total = 0"),
      loop(4, [act("total += input"), effect.write(), pause.read()]),
      returns("total"),
    ],
    holdAt: 3,
    sentBefore: 3,
    sent: [0, 1, 2, 3],
    output: 6,
  },
  "nested loops": {
    chain: (effect, pause) => [
      block(
        "foreachloop",
        { values: ["a", "b"] },
        { executor: [act("row = input"), loop(2, [effect.write("row + input"), pause.read()])] },
      ),
      returns("row"),
    ],
    holdAt: 3,
    sentBefore: 3,
    sent: ["a0", "a1", "b0", "b1"],
    output: "b",
  },
  "a while loop": {
    chain: (effect, pause) => [
      block(
        "while",
        { conditions: [{ operator: "js", js: "return input < 10" }] },
        { executor: [effect.write(), pause.read(), returns("input * 2")] },
      ),
    ],
    holdAt: 2,
    sentBefore: 2,
    sent: [1, 2, 4, 8],
    output: 16,
  },
  "a loop whose end was read from a variable that has since changed": {
    chain: (effect, pause) => [
      act("left = 3"),
      loop("js: return left", [act("left -= 1"), effect.write(), pause.read()]),
      returns("left"),
    ],
    holdAt: 2,
    sentBefore: 2,
    sent: [0, 1, 2],
    output: 0,
  },
  "a retry's second try": {
    chain: (effect, pause) => [
      act("tries = 0"),
      retry(
        {
          executor: [effect.write("tries"), pause.read(), script("throw new Error(++tries);")],
          failure: [returns("input")],
        },
        2,
      ),
    ],
    holdAt: 2,
    sentBefore: 2,
    sent: [0, 1, 2],
    output: { attempts: 3, message: "3" },
  },
  "one of three parallel branches": {
    chain: (effect, pause) => [
      parallel(
        [effect.write("'a'"), returns("'first'")],
        [effect.write("'b'"), pause.read(), effect.write("'c'"), returns("'second'")],
        [effect.write("'d'"), returns("'third'")],
      ),
    ],
    sentBefore: 3,
    sent: ["a", "b", "c", "d"],
    output: ["first", "second", "third"],
  },
  "a branch that has changed a variable, while another finishes": {
    chain: (effect, pause) => [
      act("count = 0"),
      parallel([script(`count += 1; await fetch("${pause.url}");`)], [effect.write("'beside'")]),
      returns("count"),
    ],
    sentBefore: 1,
    sent: ["beside"],
    output: 1,
  },
  "a branch that settles beside a failed one": {
    chain: (effect, pause) => [
      block(
        "orchestrator",
        { onError: "settle" },
        { orchestrate: [[effect.write(), throws("lost")], [pause.read()]] },
      ),
    ],
    sentBefore: 1,
    sent: [1],
    output: ["Error: lost", 1],
  },
  "the second call of a custom block": {
    async chain(effect, pause) {
      const inner = [effect.write("params.to"), pause.read(), returns("input + params.to")];
      const { type } = await callTo(easel, inner);
      return [block(type, { to: "x" }), block(type, { to: "js: return input + 'y'" })];
    },
    holdAt: 2,
    sentBefore: 2,
    sent: ["x", "1xy"],
    output: "1x1xy",
  },
  "a loop in a custom block in a branch in a retry in a loop": {
    async chain(effect, pause) {
      const inner = await callTo(easel, [
        loop(2, [effect.write("round + ':' + input"), pause.read()]),
      ]);
      const executor = [parallel([inner])];
      return [loop(2, [act("round = input"), retry({ executor })]), returns("round")];
    },
    holdAt: 3,
    sentBefore: 3,
    sent: ["0:0", "0:1", "1:0", "1:1"],
    output: 1,
  },
  "the error chain": {
    chain: (effect) => [effect.write("'tried'"), throws("broken")],
    onError: (effect, pause) => [effect.write(), pause.read(), respond()],
    sentBefore: 2,
    sent: ["tried", "Error: broken"],
    output: "Error: broken",
  },
  "a step that has already changed a variable": {
    chain: (effect, pause) => [
      act("list = []"),
      effect.write(),
      script(`list.push("once"); await fetch("${pause.url}"); return list;`),
    ],
    sentBefore: 1,
    sent: [1],
    output: ["once"],
  },
  "a read after a saved output": {
    chain: (effect, pause) => [
      savedAs(
        "reply",
        block("httprequest", { url: effect.url, method: "POST", body: { value: 5 } }),
      ),
      pause.read(),
      returns("[input.status, outputs.reply.data]"),
    ],
    sentBefore: 1,
    sent: [5],
    output: [200, { call: 1 }],
  },
  "a flow's node beside a finished one": {
    make: flowOf,
    chain: (effect, pause) => [effect.write("'a'"), pause.read(), effect.write("'join'")],
    edges: [
      [1, 3],
      [2, 3],
    ],
    sentBefore: 1,
    sent: ["a", "join"],
    output: { n1: 1, n2: 1 },
  },
};

/** Kills a run in its pause, and gives it once it has succeeded. */
async function interrupt(run, effect, pause, crash) {
  await runs.recorded(run, effect);
  await crash(easel);
  await pause.dropped();
  return runs.until(run, "succeeded");
}

for (const [victim, crash] of Object.entries({ server: crashServer, workers: crashWorkers })) {
  describe(`SIGKILL of the ${victim}`, () => {
    for (const [place, scenario] of Object.entries(SCENARIOS)) {
      test(`in ${place}`, async () => {
        const { make = workflowOf, chain, onError, edges, holdAt = 1 } = scenario;
        const [effect, pause] = [endpoint(), endpoint({ hold: [holdAt] })];
        const fields = { onError: onError?.(effect, pause), edges };
        const started = await runs.start(await make(easel, await chain(effect, pause), fields), {
          input: 1,
        });
        await pause.reached(holdAt);
        await effect.reached(scenario.sentBefore);

        const run = await interrupt(started, effect, pause, crash);
        assert.deepEqual(run.output, scenario.output);
        assert.deepEqual(sorted(effect.values), sorted(scenario.sent));
        const places = stepsOf(run).map(({ key, path }) => path ?? key);
        assert.deepEqual(places, [...new Set(places)]);
        assert.equal(run.attempt, 1);
      });
    }
  });
}

test("what chance and the clock gave before the crash stands", async () => {
  const [effect, pause] = [endpoint(), endpoint({ hold: [1] })];
  const draw = returns("[Math.random(), Date.now(), crypto.randomUUID()]");
  const run = await runs.start(await workflowOf(easel, [draw, effect.write(), pause.read()]));
  await pause.reached();
  const { output } = await interrupt(run, effect, pause, crashServer);
  assert.deepEqual(effect.values, [output]);
});

test("a choice that was made is not made again", async () => {
  const [effect, pause, coin] = [endpoint(), endpoint({ hold: [1] }), endpoint()];
  const toss = `(await httpClient.get("${coin.url}")).data.call`;
  const cases = [
    [named("first", effect.write("'first'")), pause.read()],
    [named("later", effect.write("'later'"))],
  ];
  const choice = { useValue: true, value: `return ${toss};`, matches: { first: "2" } };
  const chain = [
    block(
      "if",
      { conditions: [{ operator: "js", js: `return ${toss} === 1;` }] },
      {
        success: [block("switch", { ...choice, defaultCase: "later" }, { case: cases })],
        failure: [effect.write("'other'")],
      },
    ),
  ];
  const run = await runs.start(await workflowOf(easel, chain));
  await pause.reached();
  await interrupt(run, effect, pause, crashServer);
  assert.deepEqual([effect.values, coin.count], [["first"], 2]);
});

test("parallel branches replay in the order in which they first ran", async () => {
  const [effect, pause, slow] = [endpoint(), endpoint({ hold: [1] }), endpoint({ hold: [1] })];
  const note = (name) => act(`order.push("${name}"); last = "${name}"`);
  const chain = [
    act("order = []"),
    parallel([slow.read(), note("tortoise")], [note("hare"), effect.write("order")]),
    effect.write("order"),
    pause.read(),
    returns("[order, last]"),
  ];
  const run = await runs.start(await workflowOf(easel, chain));
  await Promise.all([effect.reached(), slow.reached()]);
  slow.release();
  await pause.reached();
  const { output } = await interrupt(run, effect, pause, crashServer);
  assert.deepEqual(output, [["hare", "tortoise"], "tortoise"]);
});

test("two branches that raise one counter end as if nothing had interrupted them", async () => {
  const [effect, pause] = [endpoint(), endpoint({ hold: [1] })];
  const slow = script(`count += 1; await fetch("${pause.url}"); count += 10;`);
  const chain = [act("count = 0"), parallel([slow], [act("count += 100"), effect.write("count")])];
  const run = await runs.start(await workflowOf(easel, [...chain, returns("count")]));
  await Promise.all([pause.reached(), effect.reached()]);
  const { output } = await interrupt(run, effect, pause, crashServer);
  assert.deepEqual([output, effect.values], [111, [101]]);
});

test("the winner of a script's race is the same after a crash", async () => {
  const [effect, pause, slow] = [endpoint(), endpoint({ hold: [1] }), endpoint({ hold: [1] })];
  const race = script(`const late = new Promise((resolve) => setTimeout(resolve, 50, "timer"));
    return Promise.race([fetch("${slow.url}").then(() => "request"), late]);`);
  const run = await runs.start(await workflowOf(easel, [race, effect.write(), pause.read()]));
  await pause.reached();
  slow.release();
  const { output } = await interrupt(run, effect, pause, crashServer);
  assert.deepEqual([output, effect.values], ["timer", ["timer"]]);
});

test("a run can be killed in each of its rounds, and keeps its earlier steps", async () => {
  const [effect, pause] = [endpoint(), endpoint({ hold: [1, 3, 5, 7] })];
  const chain = [effect.write("'start'"), loop(4, [effect.write(), pause.read()])];
  const run = await runs.start(await workflowOf(easel, chain));
  let firstStep;
  for (const call of [1, 3, 5, 7]) {
    await pause.reached(call);
    await runs.recorded(run, effect);
    firstStep ??= stepOf(await runs.get(run), "jsrunner_1");
    await crashServer(easel);
  }
  assert.deepEqual(stepOf(await runs.until(run, "succeeded"), "jsrunner_1"), firstStep);
  assert.deepEqual(effect.values, ["start", 0, 1, 2, 3]);
});
