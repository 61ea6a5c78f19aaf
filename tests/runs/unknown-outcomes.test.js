// With no crash at all, a write is made again only if it is known to have failed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, respond, returns, throws } from "../support/chains.js";
import { EVERY, LOST, startEndpoints } from "../support/endpoints.js";
import { script, startEasel, startMock } from "../support/index.js";
import { continuing, repeatable, retry, Runs, workflowOf } from "../support/runs.js";

const easel = await startEasel();
const runs = new Runs(easel);
const endpoint = await startEndpoints();

const trigger = async (chain, fields) => runs.trigger(await workflowOf(easel, chain, fields));
const redirectTo = ({ url }) => ({ status: 303, headers: { location: url } });

// What happens to the endpoint's first call.
const UNKNOWN = {
  "a lost reply": { answers: { 1: LOST } },
  "a timeout": { hold: [1], timeoutMs: 500 },
  "a 502": { answers: { 1: { status: 502 } } },
  "a 504": { answers: { 1: { status: 504 } } },
  "an error after a redirect": { answers: { 1: redirectTo(endpoint({ fail: EVERY })) } },
};

const WRITERS = {
  httprequest: (effect, timeoutMs) => effect.post("1", { timeoutMs }),
  httpClient: ({ url }, timeoutMs) =>
    script(`await httpClient.post("${url}", {}, {}, { timeoutMs: ${timeoutMs} });`),
  fetch: ({ url }, timeoutMs) =>
    script(`const signal = ${timeoutMs} && AbortSignal.timeout(${timeoutMs});
      const reply = await fetch("${url}", { method: "POST", body: "{}", signal });
      if (!reply.ok) throw new Error("refused");`),
};

for (const [outcome, { timeoutMs, ...options }] of Object.entries(UNKNOWN)) {
  for (const [writer, stepFor] of Object.entries(WRITERS)) {
    test(`${outcome} leaves a POST by ${writer} in doubt, with no further attempt`, async () => {
      const effect = endpoint(options);
      // The read leaves a connection open, on which a client might send the POST again by itself.
      const run = await runs.inDoubt(
        await trigger([endpoint().read(), stepFor(effect, timeoutMs)]),
      );
      assert.deepEqual([run.attempt, effect.count, run.doubts.length], [1, 1, 1]);
      assertMentions(run.doubts[0].request, "POST", effect.url);
    });
  }

  test(`${outcome} is tried again where the write is repeatable, or a read`, async () => {
    const [effect, read] = [endpoint(options), endpoint(options)];
    const reading = block("httprequest", { url: read.url, timeoutMs });
    const chain = [repeatable(WRITERS.httprequest(effect, timeoutMs)), reading];
    await runs.until(await trigger(chain), "succeeded");
    assert.deepEqual([effect.count, read.count], [2, 2]);
  });
}

test("a write that the run's own timeout cuts off is in doubt", async () => {
  const effect = endpoint({ hold: [1] });
  const run = await runs.inDoubt(await trigger([effect.post("1")], { timeoutSeconds: 1 }));
  assert.deepEqual([run.attempt, effect.count], [1, 1]);
});

for (const status of [409, 429, 500, 503]) {
  test(`a POST that was answered with ${status} is made again by the next attempt`, async () => {
    const effect = endpoint({ answers: { 1: { status } } });
    const run = await runs.until(await trigger([effect.post("1")]), "succeeded");
    assert.deepEqual([run.attempt, effect.values], [2, [1, 1]]);
  });
}

test("a POST whose connection was refused is no doubt, and gets every attempt", async () => {
  const gone = await startMock();
  gone.close();
  const run = await runs.failure(
    await trigger([block("httprequest", { method: "POST", url: gone.url })]),
  );
  assert.deepEqual([run.attempt, run.inDoubt], [5, undefined]);
});

for (const value of ["1", "Date.now()", "Math.random()", "crypto.randomUUID()"]) {
  test(`a script that POSTs ${value} and then throws POSTs once in five attempts`, async () => {
    const effect = endpoint();
    const code = `await httpClient.post("${effect.url}", { value: ${value} });
      throw new Error("afterwards");`;
    const run = await runs.failure(await trigger([script(code)]), "afterwards");
    assert.deepEqual([run.attempt, run.inDoubt, effect.count], [5, undefined, 1]);
  });
}

test("a script's next attempt gets its first POST's answer, and makes only the second", async () => {
  const [first, second] = [endpoint(), endpoint({ fail: [1] })];
  const code = `const { data } = await httpClient.post("${first.url}", {});
    await httpClient.post("${second.url}", { value: data });`;
  await runs.until(await trigger([script(code)]), "succeeded");
  assert.deepEqual([first.count, second.values], [1, [{ call: 1 }, { call: 1 }]]);
});

test("a retry block makes a write of unknown outcome again, as it was asked to", async () => {
  const effect = endpoint({ answers: { 1: LOST, 2: { status: 504 } } });
  const run = await runs.until(
    await trigger([retry({ executor: [effect.post("1")] })]),
    "succeeded",
  );
  assert.deepEqual([run.attempt, run.inDoubt, effect.count], [1, undefined, 3]);
});

test("an unknown outcome that the canvas handles is no doubt", async () => {
  const effect = endpoint({ answers: { 1: LOST } });
  const onError = [returns("'handled'"), respond()];
  const run = await runs.until(await trigger([effect.post("1")], { onError }), "succeeded");
  assert.deepEqual([run.output, run.inDoubt, effect.count], ["handled", undefined, 1]);
});

test("an unknown outcome that was passed over is in doubt once the run fails", async () => {
  const effect = endpoint({ answers: { 1: LOST } });
  const run = await runs.inDoubt(await trigger([continuing(effect.post("1")), throws("later")]));
  assert.deepEqual([run.attempt, run.doubts[0].path, effect.count], [1, "httprequest_1", 1]);
});

test("an unknown outcome that a script caught is not made again by a later attempt", async () => {
  const [effect, flaky] = [endpoint({ answers: { 1: LOST } }), endpoint({ fail: [1] })];
  const catching = script(`await httpClient.post("${effect.url}", {}).catch(() => {});`);
  await runs.until(await trigger([catching, flaky.read()]), "succeeded");
  assert.equal(effect.count, 1);
});
