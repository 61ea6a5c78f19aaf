import assert from "node:assert/strict";
import { test } from "node:test";

import {
  add,
  connect,
  disconnect,
  move,
  readCanvas,
  remove,
  restore,
  update,
} from "../support/canvas-ops.js";
import { createRoute, startEasel } from "../support/index.js";

const easel = await startEasel();

const SEEDS = [1, 2, 3];
const CALLS_PER_SEED = 120;

const BLOCKS = [
  ["jsrunner", { value: "return 1;" }],
  ["jsrunner", { value: "return (" }],
  ["if", { conditions: [] }],
  ["switch", {}],
  ["forloop", { start: 0, end: 1 }],
  ["orchestrator", {}],
  ["response", {}],
  ["sticky_note", {}],
  ["entrypoint", {}],
];
const HANDLES = [undefined, undefined, undefined, "success", "failure", "executor", "orchestrate"];
const UPDATES = [{ blockName: "Named" }, { blockDescription: "Why" }, { unknown: 1 }];

/** Returns a function that picks from a list, by the Park-Miller generator. */
function picker(seed) {
  let state = seed;
  return (list) => {
    state = (state * 48271) % 2147483647;
    return list[state % list.length];
  };
}

function parseEdge(text) {
  const [, from, handle, to] = /^(\w+)(?:\.(\w+))? → (\w+)$/.exec(text);
  return { from, handle, to };
}

function randomOp(pick, canvas, issued, ref) {
  const key = () => pick(canvas.blocks).key;
  const addOne = () => add(ref, ...pick(BLOCKS));
  const connectTwo = () => connect(key(), key(), pick(HANDLES));
  const disconnectOne = () => {
    const { from, to, handle } = parseEdge(pick([...canvas.edges, "nowhere_1 → response_1"]));
    return disconnect(from, to, handle);
  };
  return pick([
    addOne,
    addOne,
    connectTwo,
    connectTwo,
    disconnectOne,
    () => remove(key()),
    () => restore(pick([...issued])),
    () => update(key(), pick(UPDATES)),
    () => move(key(), pick([0, 300]), pick([0, 300])),
  ])();
}

function assertWellFormed(canvas) {
  const keys = canvas.blocks.map(({ key }) => key);
  assert.equal(new Set(keys).size, keys.length);
  const starts = keys.filter((key) => /^(entrypoint|error_handler)/.test(key));
  assert.deepEqual(starts, ["entrypoint_1", "error_handler_1"]);
  for (const { key, type } of canvas.blocks) assert.match(key, new RegExp(`^${type}_\\d+$`));

  let edges = canvas.edges.map(parseEdge);
  for (const { from, to } of edges) {
    assert.ok(keys.includes(from) && keys.includes(to) && !starts.includes(to), `${from} → ${to}`);
  }
  const singleHandles = edges
    .filter(({ from, handle }) => !from.startsWith("switch") && handle !== "orchestrate")
    .map(({ from, handle }) => `${from}.${handle}`);
  assert.equal(new Set(singleHandles).size, singleHandles.length);

  // Taking out the edges whose source nothing leads to, over and over, leaves only cycles.
  while (edges.length > 0) {
    const reached = new Set(edges.map(({ to }) => to));
    const rest = edges.filter(({ from }) => reached.has(from));
    assert.notEqual(rest.length, edges.length, "There is a cycle.");
    edges = rest;
  }
}

for (const seed of SEEDS) {
  test(`under random ops a refusal changes nothing and no key returns (seed ${seed})`, async () => {
    const pick = picker(seed);
    const route = await createRoute(easel);
    const history = [await readCanvas(easel, route, { layout: true })];
    const issued = new Set(history[0].blocks.map(({ key }) => key));
    let refusals = 0;

    for (let call = 1; call <= CALLS_PER_SEED; call++) {
      if (call % 30 === 0) {
        const earlier = pick(history);
        await easel.call("restore_revision", { target: route.target, revision: earlier.revision });
        const restored = await readCanvas(easel, route, { layout: true });
        assert.deepEqual(restored, { ...earlier, revision: history.length });
        history.push(restored);
      }
      const before = history.at(-1);
      const ops = pick([["a"], ["a"], ["a", "b"], ["a", "b", "c"]]).map((ref) =>
        randomOp(pick, before, issued, ref),
      );
      const reply = await easel.fetchAdmin("/api/tools/edit_canvas", {
        token: easel.adminToken,
        json: { target: route.target, revision: before.revision, ops },
      });
      const answer = await reply.json();
      const after = await readCanvas(easel, route, { layout: true });
      const context = JSON.stringify({ call, ops, answer });

      if (!reply.ok) {
        assert.equal(reply.status, 400, context);
        assert.deepEqual(after, before, context);
        refusals += 1;
        continue;
      }
      assert.equal(after.revision, before.revision + 1, context);
      assertWellFormed(after);
      for (const key of Object.values(answer.refs ?? {})) {
        assert.ok(!issued.has(key), context);
        issued.add(key);
      }
      history.push(after);
    }
    assert.ok(refusals > 20 && history.length > 20, "Both outcomes must be common.");
  });
}
