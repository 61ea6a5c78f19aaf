// foreachloop's concurrency, batchSize and collect, on a route and in a run.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { add, assertMentions, refusalOfEdit } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns } from "../support/chains.js";
import { causeOf } from "../support/databases.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { eventually, script, startEasel } from "../support/index.js";
import { assertInvalid } from "../support/refusals.js";
import {
  ascending,
  continuing,
  crashServer,
  forEach,
  gate,
  range,
  Runs,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const routes = chainRunner(easel);

const start = async (chain, input) => runs.start(await workflowOf(easel, chain), { input });
const collecting = (executor, data) => forEach(executor, { collect: true, ...data });
const failingAt = (item) => script(`if (input === ${item}) throw new Error("bad"); return input;`);

const PLACES = {
  "on a route": {
    output: (chain, body) => routes.output(chain, { body }),
    error: async (chain, body) => causeOf(await routes.failure(chain, { body })),
  },
  "in a run": {
    output: async (chain, input) => runs.output(await start(chain, input)),
    error: async (chain, input) => (await runs.failure(await start(chain, input))).error,
  },
};

for (const [place, { output, error }] of Object.entries(PLACES)) {
  describe(place, () => {
    test("collect gives each round's last output, and nothing is given without it", async () => {
      const round = [returns("input + 1"), returns("input * 10")];
      assert.deepEqual(await output([collecting(round)], [1, 2, 3]), [20, 30, 40]);
      assert.deepEqual(await output([collecting(round, { concurrency: 4 })], []), []);
      assert.equal(await output([forEach(round), returns("typeof input")], [1]), "undefined");
    });

    test("batchSize gives each round a list, of which the last may be short", async () => {
      const batches = (batchSize, list) =>
        output([collecting([returns("input")], { batchSize })], list);
      assert.deepEqual(await batches(2, range(5)), [[0, 1], [2, 3], [4]]);
      assert.deepEqual(await batches(1, range(2)), [[0], [1]]);
      assert.deepEqual(await batches(9, range(2)), [[0, 1]]);
      assert.deepEqual(await batches(2, []), []);
    });

    test("as many rounds as concurrency run at once, and results keep the list's order", async () => {
      const held = endpoint({ hold: [1, 2, 3] });
      const enter = script("busy += 1; most = Math.max(most, busy); return input;");
      const leave = script("busy -= 1; ended.push(input); return input * 10;");
      const chain = [
        script("busy = most = 0; ended = []; return input;"),
        collecting([enter, held.write(), leave], { concurrency: 3 }),
        returns("{ results: input, most, ended }"),
      ];
      const ending = output(chain, range(8));
      await held.reached(3);
      // One free place is enough for the rest of the list to pass the two rounds that are held.
      held.releaseOne();
      await held.reached(8);
      held.release();

      const { results, most, ended } = await ending;
      assert.deepEqual([results, most], [range(8).map((item) => item * 10), 3]);
      assert.notDeepEqual(ended, range(8));
    });

    test("after a failure no round starts, and those under way finish", async () => {
      const [held, finished] = [endpoint({ hold: EVERY }), endpoint()];
      const round = [failingAt(2), held.write(), finished.write()];
      const ending = error([forEach(round, { concurrency: 3 })], range(9));
      await held.reached(2);
      held.release();
      assertMentions(await ending, "bad");
      assert.deepEqual([ascending(finished.values), held.count], [[0, 1], 2]);
    });

    test("with continueOnError, a failed round's error is among the results", async () => {
      const rounds = collecting([continuing(failingAt(1))], { concurrency: 2 });
      const [first, second, third] = await output([rounds], range(3));
      assert.deepEqual([first, Object.keys(second), third], [0, ["error"], 2]);
    });

    test("batches side by side can each hold a loop of their own", async () => {
      const inner = collecting([endpoint().read(), returns("input + 1")], { concurrency: 2 });
      const chain = [collecting([inner], { batchSize: 3, concurrency: 2 })];
      assert.deepEqual(await output(chain, range(7)), [[1, 2, 3], [4, 5, 6], [7]]);
    });
  });
}

test("a response in one round answers a route, and no further round starts", async () => {
  const effect = endpoint();
  const isSecond = { conditions: [{ operator: "js", js: "return input === 1;" }] };
  const round = [block("if", isSecond, { success: [respond("201")], failure: [effect.write()] })];
  const call = await routes.run([forEach(round, { concurrency: 2 }), respond()], {
    body: range(9),
  });
  assert.deepEqual([call.status, call.body, effect.values], [201, 1, [0]]);
});

test("a concurrency or a batchSize that makes no sense is refused when it is saved", async () => {
  const workflow = await workflowOf(easel, []);
  for (const [field, value] of [
    ["concurrency", 0],
    ["concurrency", 1001],
    ["batchSize", 0],
    ["batchSize", 1.5],
  ]) {
    const ops = [add("each", "foreachloop", { [field]: value }, "entrypoint_1")];
    assertInvalid(await refusalOfEdit(easel, workflow, ops), new RegExp(field));
  }
});

/** Waits until exactly these messages are asked, and gives their approvals in that order. */
function asked(run, ...messages) {
  return eventually(async () => {
    const open = await runs.approvals(run);
    assert.deepEqual(open.map(({ message }) => message).sort(), messages);
    return messages.map((text) => open.find(({ message }) => message === text));
  });
}

const decide = ({ id }, decision) => easel.call("decide_approval", { approvalId: id, decision });
const askAbout = { message: "js: return input", editable: true };

test("each round waits at its own gate, and they are answered in any order across crashes", async () => {
  const effect = endpoint();
  const own = block("gate", askAbout, { denied: [returns("'left out'")] });
  const chain = [collecting([own, effect.write()], { concurrency: 3 })];
  const run = await start(chain, ["a", "b", "c", "d"]);
  const [a, b, c] = await asked(run, "a", "b", "c");
  await runs.until(run, "waiting");

  await decide(c, "approve");
  const [, , d] = await asked(run, "a", "b", "d");
  await crashServer(easel);
  assert.deepEqual(await asked(run, "a", "b", "d"), [a, b, d]);
  await decide(a, "reject");
  await decide(d, "approve");
  await effect.reached(2);
  await runs.until(run, "waiting");
  await crashServer(easel);
  await decide(b, "approve");

  assert.deepEqual(await runs.output(run), ["left out", "b", "c", "d"]);
  assert.deepEqual(effect.values, ["c", "d", "b"]);
});

test("after a denial no round starts, and the run is denied once the others have finished", async () => {
  const effect = endpoint();
  const run = await start(
    [forEach([gate(askAbout), effect.write()], { concurrency: 2 })],
    [..."abc"],
  );
  const [a, b] = await asked(run, "a", "b");
  await decide(a, "reject");
  await decide(b, "approve");
  await runs.until(run, "denied");
  assert.deepEqual([await runs.approvals(run), effect.values], [[], ["b"]]);
});

test("rounds side by side go on after a crash, and repeat no write", async () => {
  const [effect, pause] = [endpoint(), endpoint({ hold: [5, 6, 7, 8] })];
  const round = [effect.write(), pause.read(), script("total += input; return input;")];
  const chain = [
    script("total = 0; return input;"),
    collecting(round, { concurrency: 4 }),
    returns("[input, total]"),
  ];
  const run = await start(chain, range(12));
  await pause.reached(8);
  await runs.recorded(run, effect);
  await crashServer(easel);
  assert.deepEqual(await runs.output(run), [range(12), 66]);
  assert.deepEqual(ascending(effect.values), range(12));
});

test("each write that a crash finds under way is in doubt, under its round's path", async () => {
  const held = endpoint({ hold: [1, 2, 3] });
  const run = await start([forEach([held.post()], { concurrency: 3 })], range(6));
  await held.reached(3);
  await crashServer(easel);
  const { doubts } = await runs.inDoubt(run);
  const paths = range(3).map((round) => `foreachloop_1[${round}]/httprequest_1`);
  assert.deepEqual([doubts.map(({ path }) => path), held.count], [paths, 3]);
  await runs.resolve([run], "done");
  await runs.until(run, "succeeded");
  assert.deepEqual(ascending(held.values), range(6));
});
