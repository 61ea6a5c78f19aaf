import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, engine, throughJson } from "./support/engine.js";

/** Runs the script in a block that supplies `name`. Each request to the host gets `answer`. */
async function runWith(name, source, answer = {}) {
  const run = engine.startRun({ answer });
  const result = await run.call(source, { blockLocals: engine.api.makeOwn(name, run.id, 7) });
  return { result, requests: run.requests, scope: run.scope };
}

test("a name that the block supplies hides a variable, and the other two stay variables", async () => {
  const source = `
    client = 1
    kv = typeof kv
    client++
    dbQuery = class { a = 3 }
    const globalThis$ = 4, own = 5
    return [{ kv, client }, new dbQuery().a, globalThis$, own]`;
  const { result, scope } = await runWith("kv", source);
  assert.deepEqual(result, [{ kv: "object", client: 2 }, 3, 4, 5]);
  assert.deepEqual(Object.keys(scope), ["client", "dbQuery"]);

  const run = engine.startRun();
  await run.call("kv = 1");
  assert.equal(await run.call("return kv"), 1);
});

test("block-local names keep strict mode, are shadowed by declarations and count as unknown reads", async () => {
  const strict = '"use strict"; return [typeof kv, (function () { return !this })()]';
  assert.deepEqual((await runWith("kv", strict)).result, ["object", true]);
  assert.equal((await runWith("kv", "const kv = 1; return kv")).result, 1);
  assert.deepEqual(compile("\nkv.get()").unknownReads, [{ name: "kv", line: 2 }]);
  assert.equal(
    compile("a").code,
    "(load) => function (globalThis, input, params) {globalThis.a\n}",
  );
});

test("dbQuery sends its SQL and parameters", async () => {
  const source = 'await dbQuery("a"); return dbQuery("b", [1])';
  const { result, requests } = await runWith("dbQuery", source, { result: [{ n: 1 }] });
  assert.deepEqual(result, [{ n: 1 }]);
  assert.deepEqual(throughJson(requests), [
    { port: 7, method: "query", args: ["a", []] },
    { port: 7, method: "query", args: ["b", [1]] },
  ]);
  await assert.rejects(runWith("dbQuery", "await dbQuery({})"), /TypeError.*as text/);
  await assert.rejects(runWith("dbQuery", 'await dbQuery("a", 1)'), /TypeError.*as an array/);
  await assert.rejects(runWith("dbQuery", 'await dbQuery("a")', { failure: "no such table" }), {
    name: "Error",
    message: "no such table",
  });
});

test("a failed query has the SQL state, if the database gave one", async () => {
  async function statesFor(result) {
    const answer = { failure: "refused", result };
    const error = await runWith("dbQuery", 'await dbQuery("a")', answer).catch((error) => error);
    return [error.sqlState, JSON.parse(engine.api.describeError(error)).sqlState];
  }
  assert.deepEqual(await statesFor("23505"), ["23505", "23505"]);
  assert.deepEqual(await statesFor(""), [undefined, undefined]);
});

for (const [call, args] of [
  ['SET("k", 1, 2n, true)', ["SET", "k", "1", "2", "true"]],
  ['call("del", ["a", "b"], "c")', ["del", "a", "b", "c"]],
  ["mset({ a: 1, b: [2] })", ["mset", "a", "1", "b", "[2]"]],
  ['HSet("k", new Map([["a", new Date(0)]]))', ["HSet", "k", "a", "1970-01-01T00:00:00.000Z"]],
  ['hset("k", "f", { a: 1 })', ["hset", "k", "f", '{"a":1}']],
]) {
  test(`kv and client send ${call}`, async () => {
    for (const name of ["kv", "client"]) {
      const { requests } = await runWith(name, `await ${name}.${call}`);
      assert.deepEqual(throughJson(requests), [{ port: 7, method: "command", args }]);
    }
  });
}

test("kv keeps bytes, refuses a missing argument and gives a hash as an object", async () => {
  const { requests } = await runWith("kv", 'await kv.set("k", Buffer.from([0, 255]))');
  assert.deepEqual([...requests[0].args[2]], [0, 255]);
  await assert.rejects(runWith("kv", "await kv.get(null)"), /TypeError: get cannot take null/);
  const { result } = await runWith("kv", 'return kv.HGETALL("k")', { result: ["a", "1"] });
  assert.deepEqual(result, { a: "1" });
});

test("awaiting or printing kv sends nothing", async () => {
  const source = "return [JSON.stringify(await kv), String(kv)]";
  const { result, requests } = await runWith("kv", source);
  assert.deepEqual([result, requests], [["{}", "[object Object]"], []]);
});

test("client sends a message as it is", async () => {
  const { requests } = await runWith("client", 'await client.send("jobs", { a: 1 })');
  assert.deepEqual(throughJson(requests[0].args), ["jobs", { a: 1 }, {}]);
  assert.equal(requests[0].method, "send");
});

test("a shared connection cannot be closed", async () => {
  for (const call of ["quit()", "disconnect()", "close()", "end()", 'call("QUIT")']) {
    await assert.rejects(runWith("kv", `kv.${call}`), /is shared/);
  }
  await assert.rejects(runWith("client", "client.drain()"), /is shared/);
});

test("a queue's trigger has a connection in place of its port", async () => {
  const run = engine.startRun({ trigger: { kind: "queue", port: 0 }, answer: { result: 4 } });
  const result = await run.call(`
    const { commit, moveToDLQ, lag } = trigger.connection;
    await commit("ignored");
    for (const error of [new Error("bad"), "text", undefined]) await moveToDLQ(error);
    return [await lag(), JSON.stringify(trigger), "port" in trigger];`);
  assert.deepEqual(result, [4, '{"kind":"queue"}', false]);
  assert.deepEqual(throughJson(run.requests), [
    { port: 0, method: "commit", args: [] },
    ...["bad", "text", ""].map((text) => ({ port: 0, method: "moveToDLQ", args: [text] })),
    { port: 0, method: "lag", args: [] },
  ]);
  assert.equal(await engine.startRun().call('return "connection" in trigger'), false);
});
