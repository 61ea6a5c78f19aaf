// Drives the bundles as the server does, in a node:vm context.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import vm from "node:vm";
import { bundles } from "./bundles.js";
import { makeHost } from "./host.js";

/** node:vm cannot freeze a global object. The test on JavaScriptCore covers that. */
const leaveGlobalUnfrozen = `{
  const { freeze } = Object;
  Object.freeze = (value) => (value === globalThis ? value : freeze(value));
}`;

const compiler = vm.runInNewContext(bundles.get("compiler"));

export function compile(source, canvasImports = []) {
  return JSON.parse(compiler.compile(source, JSON.stringify(canvasImports)));
}

/** Copies a value out of the engine's realm, so that `deepEqual` sees Node's prototypes. */
export function throughJson(value) {
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}

class Run {
  calls = [];
  operations = [];
  headers = [];
  cookies = [];
  logs = [];
  requests = [];
  uncaught = [];

  constructor(engine, id, request) {
    this.engine = engine;
    this.id = id;
    this.request = request;
    this.scope = Object.create(engine.api.scopePrototype);
    this.scope[engine.api.runKey] = id;
  }

  async call(source, { input, params, canvasImports, blockLocals } = {}) {
    const { code, error } = compile(source, canvasImports);
    assert.equal(error, undefined);
    const { api } = this.engine;
    const script = api.instantiate(this.engine.evaluate(code, "script"));
    const result = api.invoke(script, this.scope, input, params, this.calls.length, blockLocals);
    if (typeof result !== "symbol") return throughJson(result);
    return new Promise((resolve, reject) => {
      this.calls.push((succeeded, value) =>
        succeeded ? resolve(throughJson(value)) : reject(value),
      );
    });
  }
}

export class Engine {
  context = vm.createContext();
  loaded = [];
  runs = [];

  constructor() {
    this.evaluate(leaveGlobalUnfrozen);
    this.host = makeHost({
      realm: this.evaluate("globalThis"),
      runOf: (id) => this.runs[id],
      loadBundle: (name) => {
        this.loaded.push(name);
        return this.evaluate(bundles.get(name), `easel:${name}`);
      },
    });
    this.api = this.evaluate(bundles.get("runtime"), "easel:runtime")(this.host);
  }

  evaluate(code, filename) {
    return vm.runInContext(code, this.context, { filename });
  }

  startRun(request = {}) {
    const run = new Run(this, this.runs.length, request);
    this.runs.push(run);
    return run;
  }
}

export const engine = new Engine();

/** Runs one script in a run of its own. */
export function runScript(source, input) {
  return engine.startRun().call(source, { input });
}

/** Returns what the server would be told about the error that the script throws. */
export function describeFailure(source, input) {
  return runScript(source, input).then(
    () => assert.fail("The script did not throw"),
    (error) => JSON.parse(engine.api.describeError(error)),
  );
}

const AsyncFunction = (async () => {}).constructor;

/**
 * Asserts that the script has the same outcome as in Node. One that is meant to fail says `throws`
 * in a comment, and then the errors' names are compared.
 */
export async function assertSameAsNode(source, input) {
  const inNode = new AsyncFunction("input", "crypto", source)(input, crypto).then(throughJson);
  const outcomes = await Promise.allSettled([runScript(source, input), inNode]);
  const [actual, expected] = outcomes.map(({ value, reason }) => value ?? `threw ${reason?.name}`);
  const expectsThrow = source.includes("/* throws */");
  assert.equal(outcomes[1].status, expectsThrow ? "rejected" : "fulfilled", outcomes[1].reason);
  assert.notEqual(expected, "threw undefined", "The script must return something to compare");
  assert.deepEqual(actual, expected, outcomes[0].reason);
}
