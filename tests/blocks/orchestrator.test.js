import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  assertReply,
  block,
  chainRunner,
  named,
  respond,
  returns,
  throws,
} from "../support/chains.js";
import { startHeldMock } from "../support/held-mock.js";
import { eventually, script, startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);
const mock = await startHeldMock();

const parallel = (chains, data) => block("orchestrator", data, { orchestrate: chains });
const request = (path) => block("httprequest", { url: mock.url + path });
const letter = (ref) => [named(ref, returns(`"${ref}" + input`))];

test("each branch gets the input and fills its slot, in edge order", async () => {
  const chain = [parallel([letter("a"), [...letter("b"), returns("input + '!'")], [script("")]])];
  assert.deepEqual(await output(chain, { body: 1 }), ["a1", "b1!", null]);
});

test("order arranges the slots, and unlisted branches follow", async () => {
  const chain = [parallel(["a", "b", "c"].map(letter), { order: ["c"] })];
  assert.deepEqual(await output(chain, { body: 1 }), ["c1", "a1", "b1"]);
});

test("no branches give an empty list", async () => {
  assert.deepEqual(await output([block("orchestrator")]), []);
});

test("branches run at once and share variables, and finishing time moves no slot", async () => {
  const note = script(
    "finished.push(input.data); logger.logInfo('got', input.data); return input.data",
  );
  const branches = [
    [request("/slow"), note],
    [request("/fast"), note],
  ];
  const result = output([
    script("finished = []"),
    parallel(branches),
    returns("{ input, finished }"),
  ]);
  const slow = await mock.arrival("/slow");
  (await mock.arrival("/fast")).release("hare");
  await eventually(() => easel.log.includes("got hare"));
  slow.release("tortoise");
  assert.deepEqual(await result, { input: ["tortoise", "hare"], finished: ["hare", "tortoise"] });
});

test("a script keeps its own input while another branch runs", async () => {
  const pause = script("await new Promise((resolve) => setTimeout(resolve, 1)); return input");
  const chain = [
    parallel([
      [returns("'a'"), pause],
      [returns("'b'"), pause],
    ]),
  ];
  assert.deepEqual(await output(chain), ["a", "b"]);
});

test("the first error fails the block, and names the block that threw", async () => {
  const error = await failure([parallel([letter("a"), [throws("broken")]]), respond()]);
  assert.equal(error.block.key, "jsrunner_2");
  assert.match(error.message, /broken/);
});

test("settle lets every branch finish, and puts errors in their slots", async () => {
  const branches = [[throws("broken")], [request("/settled"), returns("input.data")]];
  const result = output([parallel(branches, { onError: "settle" })]);
  (await mock.arrival("/settled")).release("whole");
  assert.deepEqual(await result, ["Error: broken", "whole"]);
});

test("orchestrators nest, and a response in the inner one ends the run", async () => {
  const nest = (inner) =>
    parallel([letter("a"), [parallel([letter("b"), inner])]], { onError: "settle" });
  assert.deepEqual(await output([nest(letter("c"))], { body: 1 }), ["a1", ["b1", "c1"]]);
  assertReply(await run([nest([respond("202")]), respond()], { body: 1 }), 202, 1);
});

const WAITERS = {
  httprequest: request,
  fetch: (path) => script(`await fetch("${mock.url}${path}")`),
  httpClient: (path) => script(`await httpClient.get("${mock.url}${path}")`),
  retry: (path) => block("retry", { retryType: "none" }, { executor: [request(path)] }),
};
const ENDINGS = { response: [respond("202"), 202], error: [throws("broken"), 500] };

for (const [waiter, waitAt] of Object.entries(WAITERS)) {
  for (const [ending, [last, status]] of Object.entries(ENDINGS)) {
    test(`an early ${ending} cancels a branch that waits in ${waiter}`, async () => {
      const path = `/${waiter}/${ending}`;
      const branches = [[waitAt(`${path}/loser`)], [request(`${path}/winner`), last]];
      // The run outlasts any wait of this test, so only cancelling can end the request.
      const call = run([parallel(branches)], { timeoutSeconds: 300 });
      const loser = await mock.arrival(`${path}/loser`);
      (await mock.arrival(`${path}/winner`)).release();
      assert.equal((await call).status, status);
      await loser.dropped();
      assert.equal(mock.requests.filter((each) => each.path === `${path}/loser`).length, 1);
    });
  }
}

test("a cancelled script does not go on while the error chain runs", async () => {
  const sleeper = script("await new Promise((resolve) => setTimeout(resolve, 1)); wentOn = true");
  const onError = [
    script("await new Promise((resolve) => setTimeout(resolve, 20)); return wentOn ?? false"),
    respond("409"),
  ];
  assertReply(await run([parallel([[sleeper], [throws("broken")]])], { onError }), 409, false);
});

test("a branch that loops without waiting lets a waiting one answer", async () => {
  const busy = block("forloop", { start: 0, end: 1e15 });
  const call = run([
    parallel([[busy], [request("/beside-loop"), returns("input.data"), respond()]]),
  ]);
  (await mock.arrival("/beside-loop")).release("heard");
  assertReply(await call, 200, "heard");
});
