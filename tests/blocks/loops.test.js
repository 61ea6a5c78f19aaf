import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertReply, block, chainRunner, respond, returns } from "../support/chains.js";
import { script, startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { run, output, failure } = chainRunner(easel);

const below = (limit) => [{ lhs: "js: return input", operator: "lt", rhs: limit }];

/** Gives the input of each round. */
function roundsOf(type, data, body) {
  const executor = [script("(rounds ??= []).push(input)")];
  return output([block(type, data, { executor }), returns("rounds ?? []")], { body });
}

const ROUNDS = [
  ["forloop", "stops before its end", { start: 0, end: 3 }, null, [0, 1, 2]],
  ["forloop", "adds its step", { start: 1, end: 6, step: 2 }, null, [1, 3, 5]],
  ["forloop", "takes a fractional step", { start: 0, end: 1, step: 0.5 }, null, [0, 0.5]],
  ["forloop", "counts down", { start: 2, end: -1, step: -1 }, null, [2, 1, 0]],
  ["forloop", "skips an empty range", { start: 3, end: 3 }, null, []],
  ["forloop", "skips a backward range", { start: 3, end: 0 }, null, []],
  ["forloop", "takes numeric text", { start: "9", end: " 12 ", step: "2" }, null, [9, 11]],
  ["forloop", "reads computed text", { start: 0, end: "js: return input.n" }, { n: "2" }, [0, 1]],
  ["forloop", "reads its bounds once", { start: 0, end: "js: return rounds ? 9 : 2" }, 0, [0, 1]],
  ["forloop", "ignores a stored block", { start: 0, end: 1, block: "old" }, null, [0]],
  [
    "foreachloop",
    "walks its values",
    { values: [0, null, { a: "é" }] },
    [9],
    [0, null, { a: "é" }],
  ],
  ["foreachloop", "keeps its values literal", { values: ["js: return 1"] }, 0, ["js: return 1"]],
  ["foreachloop", "walks the input", { useParam: true, values: [9] }, [1, [2]], [1, [2]]],
  ["foreachloop", "skips an empty list", { useParam: true }, [], []],
  ["foreachloop", "walks a text's characters", { useParam: true }, "a😀é", ["a", "😀", "é"]],
  ["foreachloop", "skips a plain object", { useParam: true }, { a: 1 }, []],
  ["foreachloop", "skips an object with a length", { useParam: true }, { length: 2, width: 3 }, []],
];

for (const [type, name, data, body, rounds] of ROUNDS) {
  test(`${type} ${name}`, async () => assert.deepEqual(await roundsOf(type, data, body), rounds));
}

const FAILURES = [
  ["forloop", "a computed step of zero", { start: 0, end: 1, step: "js: return 0" }, /step.*zero/],
  ["forloop", "an end that is no number", { start: 0, end: "js: return 'ten'" }, /end.*ten/],
  ["forloop", "an end that is missing", { start: 0, end: "js: return input?.n" }, /end.*undefined/],
  ["forloop", "an end that is NaN", { start: 0, end: "js: return NaN" }, /end.*NaN/],
  ["forloop", "a blank end", { start: 0, end: "js: return getQueryParam('n')" }, /end.*got \S/],
  ["foreachloop", "a null input", { useParam: true }, /null/],
];

for (const [type, name, data, message] of FAILURES) {
  test(`${type} fails on ${name}`, async () => {
    const error = await failure([block(type, data)]);
    assert.equal(error.block.key, `${type}_1`);
    assert.match(error.message, message);
  });
}

test("forloop refuses a step of zero at save", async () => {
  await assert.rejects(run([block("forloop", { start: 0, end: 1, step: 0 })]), /step.*zero/);
});

test("foreachloop walks a Set", async () => {
  const loop = block("foreachloop", { useParam: true }, { executor: [script("sum += input")] });
  assert.equal(
    await output([script("sum = 0; return new Set([1, 2, 2])"), loop, returns("sum")]),
    3,
  );
});

test("foreachloop hands out the items themselves", async () => {
  const loop = block("foreachloop", { useParam: true }, { executor: [script("input.n *= 2")] });
  const chain = [returns("list = input"), loop, returns("list")];
  assert.deepEqual(await output(chain, { body: [{ n: 1 }, { n: 2 }] }), [{ n: 2 }, { n: 4 }]);
});

const LOOPS = {
  forloop: { start: 0, end: 3 },
  foreachloop: { values: [0, 1, 2] },
  while: { conditions: below(3) },
};

for (const [type, data] of Object.entries(LOOPS)) {
  const runLoop = (executor, rest, onError) =>
    run([script("log = []; return 0"), block(type, data, { executor }), ...rest], { onError });

  test(`${type} runs one round at a time`, async () => {
    const round = script(`
      log.push("in");
      await new Promise((resolve) => setTimeout(resolve, 1));
      log.push(input);
      return input + 1;`);
    assertReply(await runLoop([round], [returns("log")]), 200, ["in", 0, "in", 1, "in", 2]);
  });

  test(`a response inside ${type} ends the whole run`, async () => {
    const branches = { success: [returns("input + 1")], failure: [respond("202")] };
    const call = await runLoop([block("if", { conditions: below(1) }, branches)], [respond("200")]);
    assertReply(call, 202, 1);
  });

  test(`an error inside ${type} ends the loop`, async () => {
    const round = script("log.push(input); if (input) throw new Error('stop'); return 1");
    const call = await runLoop([round], [respond()], [returns("[input, log]"), respond("409")]);
    assertReply(call, 409, ["Error: stop", [0, 1]]);
  });

  test(`${type} outputs ${type === "while" ? "its last round's output" : "undefined"}`, async () => {
    const call = await runLoop([returns("input + 1")], [returns("String(input)")]);
    assertReply(call, 200, type === "while" ? "3" : "undefined");
  });
}

test("loops nest, and 20,000 rounds finish", async () => {
  const inner = block("forloop", { start: 0, end: 200 }, { executor: [script("count++")] });
  const outer = block("forloop", { start: 0, end: 100 }, { executor: [inner] });
  assert.equal(await output([script("count = 0"), outer, returns("count")]), 20_000);
});

function countTo(limit, data) {
  return block(
    "while",
    { conditions: below(limit), ...data },
    { executor: [returns("input + 1")] },
  );
}

test("while passes its input on if no round runs", async () => {
  assert.equal(await output([countTo(3)], { body: 7 }), 7);
});

test("while may use all of maxRounds, and fails on one more", async () => {
  assert.equal(await output([countTo(5, { maxRounds: 5 })], { body: 0 }), 5);
  assert.match((await failure([countTo(6, { maxRounds: 5 })], { body: 0 })).message, /maxRounds/);
});

test("while with no condition and no body stops after 1000 rounds", async () => {
  assert.match((await failure([block("while", { conditions: [] })])).message, /maxRounds.*1000/);
});
