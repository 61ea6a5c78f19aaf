import assert from "node:assert/strict";
import { test } from "node:test";
import { onJsc } from "./support/heap.js";

const SEEDS = process.env.SEED
  ? [Number(process.env.SEED)]
  : [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];

/** Returns how many recoveries it compared, and throws at the first that differs. */
function exercise({ Run, recover, fingerprint }, seed) {
  let state = seed;
  function below(limit) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }
  const pick = (list) => list[below(list.length)];
  const names = ["a", "b", "c", "d", "$", "__proto__", "0", "7", "12", "4294967295", ""];
  const primitives = [0, -0, 1, NaN, Infinity, "x", "", null, undefined, true, 2n ** 64n];
  const makers = [
    () => ({}),
    () => [],
    () => [1, 2, 3, 4, 5, 6],
    () => Object.create(null),
    () => new Map(),
    () => new Set(),
    () => new Date(below(1000)),
    () => new Uint8Array(6),
  ];

  function objectsOf(run) {
    const found = new Set([run.scope]);
    for (const object of found) {
      const isCollection = object instanceof Map || object instanceof Set;
      for (const value of isCollection ? [...object.entries()].flat() : Object.values(object)) {
        if (typeof value === "object" && value !== null) found.add(value);
      }
    }
    return [...found];
  }

  function makeValue(pool) {
    if (below(3) === 0) return pick(primitives);
    if (below(3) === 0) return pick(pool);
    const object = pick(makers)();
    for (let count = below(3); count > 0; count--) mutate(object, pool);
    return object;
  }

  function mutateList(list, value) {
    const index = below(list.length + 2);
    pick([
      () => list.push(value()),
      () => list.unshift(value()),
      () => list.splice(index, below(3), value()),
      () => (list[index] = value()),
      () => delete list[index],
      () => (list.length = index),
      () => list.reverse(),
    ])();
  }

  function mutate(object, pool) {
    const value = () => makeValue(pool);
    const removes = below(4) === 0;
    if (Array.isArray(object)) return mutateList(object, value);
    if (object instanceof Date) return object.setTime(below(1000));
    if (object instanceof Uint8Array) return (object[below(6)] = below(256));
    if (object instanceof Map || object instanceof Set) {
      if (removes) return object.delete(pick([...object.keys()]));
      return object instanceof Map ? object.set(value(), value()) : object.add(value());
    }
    if (removes) return delete object[pick(names)];
    const field = { value: value(), writable: true, enumerable: true, configurable: true };
    return Object.defineProperty(object, pick(names), field);
  }

  /** Returns the fingerprint of the variables and the output after each step. */
  function advance(run, steps) {
    const everSeen = new Set();
    return Array.from({ length: steps }, () => {
      const reachable = objectsOf(run);
      for (const object of reachable) everSeen.add(object);
      // Objects that left the variables are changed too, and may come back.
      const pool = [...everSeen];
      for (let count = below(8); count > 0; count--) {
        mutate(pick(pick([[run.scope], reachable, reachable, reachable, pool])), pool);
      }
      const output = makeValue(pool);
      run.step(output);
      return fingerprint([run.scope, output]);
    });
  }

  let compared = 0;
  function check(journal, expected) {
    const run = recover(journal);
    const actual = fingerprint([run.scope, run.outputs.at(-1)]);
    if (actual !== expected) throw new Error(`Step ${journal.length}:\n${actual}\n${expected}`);
    compared++;
    return run;
  }

  const first = new Run();
  advance(first, 60).forEach((expected, index) => {
    const journal = first.journal.slice(0, index + 1);
    const withSkips = journal.map(([output, changes]) => [output, changes, below(4) > 0]);
    for (const run of [check(journal, expected), recover(withSkips)]) {
      if (run.step(null)[1] !== "") throw new Error("A recovery alone counted as a change");
      const later = advance(run, 5).at(-1);
      check(run.journal, later);
    }
  });
  return compared;
}

// All seeds share one process, because warming up the engine costs more than a seed does.
const exerciseEach = `(tools, seeds) => seeds.map((seed) => {
  try {
    return (${exercise})(tools, seed);
  } catch (error) {
    return error + "\\n" + error.stack;
  }
})`;
const outcomes = onJsc(exerciseEach, SEEDS);

for (const [index, seed] of SEEDS.entries()) {
  test(`recovers at every step, and again after going on (seed ${seed})`, () => {
    assert.equal(outcomes[index], 180);
  });
}
