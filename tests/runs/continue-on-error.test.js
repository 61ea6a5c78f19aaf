// With continueOnError, a block's failure becomes its output.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, respond, returns, savedAs, throws } from "../support/chains.js";
import { EVERY, startEndpoints } from "../support/endpoints.js";
import { script, startEasel } from "../support/index.js";
import {
  callTo,
  continuing,
  crashServer,
  flowOf,
  gate,
  loop,
  parallel,
  retry,
  Runs,
  stepOf,
  workflowOf,
} from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();
const routes = chainRunner(easel);

const start = async (chain, fields) => runs.start(await workflowOf(easel, chain, fields));
const outputOf = async (chain, fields) => runs.output(await start(chain, fields));
const BROKEN = "js: throw new Error('broken')";

const PLACES = {
  "on a route": routes.output,
  "in a workflow": outputOf,
  "in a flow": async (chain) => runs.output(await runs.start(await flowOf(easel, chain))),
};

for (const [place, output] of Object.entries(PLACES)) {
  describe(place, () => {
    test("a failure becomes {error}, and the next block runs", async () => {
      const { got } = await output([continuing(throws("broken")), returns("{ got: input }")]);
      assert.deepEqual(Object.keys(got), ["error"]);
      assertMentions(JSON.stringify(got.error), "broken");
    });

    test("getError() then has the facts", async () => {
      const dead = endpoint({ answers: { 1: { status: 404, body: { gone: true } } } });
      const chain = [continuing(block("httprequest", { url: dead.url })), returns("getError()")];
      const { status, body } = await output(chain);
      assert.deepEqual([status, body], [404, { gone: true }]);
    });

    test("a block that succeeds gives its output as ever", async () => {
      assert.equal(await output([continuing(returns("1")), returns("input + 1")]), 2);
    });

    test("a custom block's call covers the steps inside, of which no later one runs", async () => {
      const never = endpoint();
      const call = continuing(await callTo(easel, [throws("inside"), never.write()]));
      assertMentions(await output([call, returns("JSON.stringify(input.error)")]), "inside");
      assert.equal(never.count, 0);
    });
  });
}

for (const [place, output] of Object.entries(PLACES).slice(0, 2)) {
  for (const [name, failing] of Object.entries({
    "a js: field": block("setvar", { key: "a", value: BROKEN }),
    "a loop": loop(3, [throws("broken")]),
    "an orchestrator": parallel([throws("broken")], [returns("1")]),
  })) {
    test(`the failure of ${name} is passed over ${place}, and not handled as well`, async () => {
      const onError = [returns("'handled'"), respond()];
      const chain = [
        savedAs("tried", continuing(failing)),
        returns("JSON.stringify(outputs.tried)"),
      ];
      assertMentions(await output(chain, { onError }), "error", "broken");
    });
  }

  test(`a condition that fails leaves by failure ${place}`, async () => {
    const conditions = [{ operator: "js", js: "throw new Error('broken');" }];
    const branches = { success: [returns("'yes'")], failure: [returns("'no'")] };
    assert.deepEqual(
      await output([parallel([continuing(block("if", { conditions }, branches))])]),
      ["no"],
    );
  });

  test(`a retry block does not try again what was passed over ${place}`, async () => {
    const dead = endpoint({ fail: EVERY });
    await output([parallel([retry({ executor: [continuing(dead.read())] })])]);
    assert.equal(dead.count, 1);
  });
}

test("one dead feed fails no flow, and its step is still shown as failed", async () => {
  const feed = (source) => continuing(block("httprequest", { url: source.url }));
  const join = returns("[input.n1.data, 'error' in input.n2]");
  const edges = [
    [1, 3],
    [2, 3],
  ];
  const flow = await flowOf(easel, [feed(endpoint()), feed(endpoint({ fail: EVERY })), join], {
    edges,
  });
  const run = await runs.startUntil(flow, "succeeded");
  assert.deepEqual(run.output, [{ call: 1 }, true]);
  assert.equal(stepOf(run, "n2").status, "failed");
  assertMentions(stepOf(run, "n2").error, "500");
});

test("a failure that was passed over is the same after a crash, and is not asked again", async () => {
  const flaky = endpoint({ fail: [1] });
  const note = script("noted = getError().status;");
  const run = await start([continuing(flaky.write("1")), note, gate(), returns("noted")]);
  await runs.question(run);
  await crashServer(easel);
  await runs.answer(run);
  assert.deepEqual([await runs.output(run), flaky.count], [500, 1]);
});

test("a gate that fails leaves by denied, and never as approved", async () => {
  const never = endpoint();
  const branches = { denied: [returns("'not approved'")] };
  const handled = [continuing(block("gate", { message: BROKEN }, branches)), never.write()];
  assert.equal(await outputOf(handled), "not approved");
  await runs.ended(await start([continuing(gate({ message: BROKEN })), never.write()]));
  await runs.ended(
    await runs.start(await flowOf(easel, [continuing(gate({ message: BROKEN })), never.write()])),
  );
  assert.equal(never.count, 0);
});

test("a denial still ends the run, also from inside a block that continues", async () => {
  const never = endpoint();
  for (const asking of [gate(), loop(2, [gate()]), await callTo(easel, [gate()])]) {
    const run = await start([continuing(asking), never.write()]);
    await runs.answer(run, "reject");
    await runs.until(run, "denied");
  }
  assert.equal(never.count, 0);
});

test("the run's timeout still ends it", async () => {
  const never = endpoint();
  const chain = [continuing(endpoint({ hold: EVERY }).read()), never.write()];
  await runs.failure(await start(chain, { timeoutSeconds: 1 }), "timeoutSeconds");
  assert.equal(never.count, 0);
});

test("a write that a crash interrupted still stops the run", async () => {
  const [held, never] = [endpoint({ hold: [1] }), endpoint()];
  const run = await start([continuing(held.post("1")), never.write()]);
  await held.reached();
  await crashServer(easel);
  await runs.inDoubt(run);
  assert.deepEqual([held.count, never.count], [1, 0]);
});
