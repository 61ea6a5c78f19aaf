// Describes a branching canvas as nested lists, and runs it.
//
// A chain is a list of blocks, each joined to the next by `source`. A block's `branches` maps its
// other handles to chains, or to lists of chains where a handle takes several edges.

import assert from "node:assert/strict";

import { createCustomBlock, createRoute, script } from "./builders.js";

export function block(type, data = {}, branches = {}) {
  return { type, data, branches };
}

/** Gives a block the ref by which other blocks' data, and the result's `keys`, name it. */
export function named(ref, described) {
  return { ...described, ref };
}

export function withData(described, data) {
  return { ...described, data: { ...described.data, ...data } };
}

export function savedAs(name, described) {
  return withData(described, { saveAsVariable: { enabled: true, name } });
}

export function respond(httpCode = "200", data = {}) {
  return block("response", { httpCode, ...data });
}

export function returns(expression) {
  return script(`return ${expression};`);
}

export function throws(message) {
  return script(`throw new Error(${JSON.stringify(message)});`);
}

/** The ops that add `chain` after the entrypoint, and `onError` after the error handler. */
export function opsFor(chain, onError) {
  const ops = [];
  function add(blocks, start) {
    let end = start;
    for (const { type, data, ref = `step${ops.length}`, branches = {} } of blocks) {
      ops.push({ op: "add_block", ref, type, data, connect_from: end });
      for (const [handle, branch] of Object.entries(branches)) {
        const chains = Array.isArray(branch[0]) ? branch : [branch];
        for (const each of chains) add(each, { from: ref, handle });
      }
      end = { from: ref };
    }
  }
  add(chain, { from: "entrypoint_1" });
  add(onError, { from: "error_handler_1" });
  return ops;
}

/** Makes a route of exactly this chain, with no response block of its own. */
export function routeOf(easel, chain, { onError = [], ops = [], ...fields } = {}) {
  const removal = { op: "remove_block", id: "response_1" };
  return createRoute(easel, { ...fields, ops: [removal, ...opsFor(chain, onError), ...ops] });
}

export function customBlockOf(easel, chain, { onError = [], ...fields } = {}) {
  return createCustomBlock(easel, { ...fields, ops: opsFor(chain, onError) });
}

/**
 * Returns ways to run a chain as a new POST route. Their options are those of `routeOf`, and
 * call_route's `body`, `query`, `headers`, `params` and `debug`.
 *
 * - `run` gives call_route's result.
 * - `output` adds a response block, and gives the body.
 * - `failure` gives the error of a run that must fail.
 */
export function chainRunner(easel) {
  async function run(chain, { body, query, headers, params, debug, ...fields } = {}) {
    const route = await routeOf(easel, chain, { method: "POST", ...fields });
    const sent = body === undefined ? undefined : JSON.stringify(body);
    const request = { routeId: route.id, body: sent, query, headers, params, debug };
    return easel.call("call_route", request);
  }

  async function output(chain, options) {
    const call = await run([...chain, respond()], options);
    assert.equal(call.status, 200, JSON.stringify(call.error ?? call.body));
    return call.body;
  }

  async function failure(chain, options) {
    const call = await run(chain, options);
    assert.equal(call.status, 500, `The run should fail, but gave ${JSON.stringify(call.body)}`);
    return call.error;
  }

  return { run, output, failure };
}

export function assertReply(call, status, body) {
  assert.deepEqual({ status: call.status, body: call.body }, { status, body });
}
