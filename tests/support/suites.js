// Short forms of a test suite's parts, and ways to save and run one.

import assert from "node:assert/strict";

import { createCustomBlock, script } from "./builders.js";
import { uniqueName } from "./names.js";

export function check(target, operator, expectedValue = undefined, propertyPath = undefined) {
  return { target, operator, expectedValue, propertyPath };
}

export const statusIs = (status) => check("status", "eq", String(status));
export const bodyIs = (value) => check("body", "eq", textOf(value));
export const outputIs = (value) => check("output", "eq", textOf(value));
export const custom = (customJs) => ({ target: "customJs", customJs });

export const asJson = (value) => ({ kind: "json", value: JSON.stringify(value) });
export const asScript = (value) => ({ kind: "script", value });

/** Hooks that skip a block with an output, or run code before or after it. */
export const standIn = (blockId, output) => ({ blockId, onBefore: asJson(output) });
export const onBefore = (blockId, code) => ({ blockId, onBefore: asScript(code) });
export const onAfter = (blockId, code) => ({ blockId, onAfter: asScript(code) });

export const casesOf = (...raw) => ({ source: "raw", mode: "cases", raw });
export const targetOf = ({ kind, id }) => ({ targetType: kind, targetId: id });

function textOf(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A custom block for a suite's setup, teardown or loader. */
export function createTestBlock(easel, code) {
  return createCustomBlock(easel, { usage: "test", blocks: [script(code)] });
}

/** Saves and runs one server's suites, with `token`. A `suite` needs only its `id`. */
export class Suites {
  #easel;
  #token;

  constructor(easel, token = easel.agentToken) {
    this.#easel = easel;
    this.#token = token;
  }

  /** Returns `{id, name}`. */
  async save(item, fields = {}) {
    const all = { ...targetOf(item), name: uniqueName("suite"), ...fields };
    return { id: (await this.#call("save_test_suite", all)).id, name: all.name };
  }

  /** Returns `{code, field, ...}` with which a new suite is refused, having checked that none was made. */
  async refused(item, fields) {
    const before = await this.of(item);
    const all = { ...targetOf(item), name: "refused", ...fields };
    const refusal = await this.#easel.refused("save_test_suite", all, this.#token);
    assert.deepEqual(await this.of(item), before);
    return refusal;
  }

  update({ id }, fields) {
    return this.#call("save_test_suite", { testSuiteId: id, ...fields });
  }

  get({ id }, args = {}) {
    return this.#call("get_test_suite", { testSuiteId: id, ...args });
  }

  delete({ id }) {
    return this.#call("delete_test_suite", { testSuiteId: id });
  }

  of(item) {
    return this.#call("list_test_suites", targetOf(item));
  }

  run({ id }, args = {}) {
    return this.#call("run_test_suite", { testSuiteId: id, waitSeconds: 25, ...args });
  }

  runAll(item, args = {}) {
    return this.#call("run_test_suite", { ...targetOf(item), waitSeconds: 25, ...args });
  }

  /** Runs a saved suite, which must pass, and returns the test run. */
  async passed(suite, args = {}) {
    const run = await this.run(suite, args);
    assert.equal(run.status, "passed", JSON.stringify(run.suites ?? run));
    return run;
  }

  /** Saves a suite and runs it. It must pass. Returns the test run. */
  async passes(item, fields) {
    return this.passed(await this.save(item, fields));
  }

  /** Saves a suite and runs it. Returns its first case, which must have this status. */
  async ends(status, item, fields) {
    const [first] = (await this.run(await this.save(item, fields))).suites[0].cases;
    assert.equal(first.status, status, JSON.stringify(first));
    return first;
  }

  async failedChecks(item, fields) {
    return (await this.ends("failed", item, fields)).failedChecks;
  }

  #call(tool, args) {
    return this.#easel.call(tool, args, this.#token);
  }
}
