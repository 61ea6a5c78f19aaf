// What C++ calls. Evaluated once in each context, which many runs then share.
import { bytesKey, mediaTypeKey } from "../bytes";
import type { PortId, RunId } from "../host";
import type { TestFacts } from "../libraries/testing";
import { host } from "../linked";
import type { OwnName } from "../names";
import { tagOf } from "../tag";
import { compare } from "./compare";
import { describeError, ValidationError } from "./errors";
import { formatLog } from "./format";
import { abort } from "./helpers";
import { startOfJson } from "./json-start";
import { libraries, loadModule } from "./libraries";
import { reviveBytes, reviveRows } from "./rows";
import { makeScopePrototype, runKey, type Scope } from "./scope";
import { lastRun, makeStretches } from "./stretch";
import * as values from "./values";

type Script = (scope: Scope, input: unknown, params: unknown, own?: object) => unknown;

const pending = Symbol("pending");

function instantiate(factory: (load: typeof loadModule) => Script): Script {
  return factory(loadModule);
}

function settleLater(result: unknown, scope: Scope, call: number): void {
  const run = scope[runKey];
  Promise.resolve(result).then(
    (value) => host.settle(run, call, true, value),
    (error) => host.settle(run, call, false, error),
  );
}

/** Gives the script's result, or a symbol if `host.settle` will deliver it. */
function invoke(
  script: Script,
  scope: Scope,
  input: unknown,
  params: unknown,
  call: number,
  own?: object,
): unknown {
  const result = script(scope, input, params, own);
  const isThenable = typeof (result as PromiseLike<unknown> | undefined)?.then === "function";
  // A symbol of the script's own would be mistaken for `pending`, so it too takes the long way.
  if (!isThenable && typeof result !== "symbol") return result;
  settleLater(result, scope, call);
  return pending;
}

/** Gives the `own` of `invoke`, for a block that supplies `name`. */
function makeOwn(name: OwnName, run: RunId, port: PortId): object {
  return libraries.own.makeOwn(name, run, port);
}

/** Gives what records the values of a durable run. */
function makeHeap(scope: Scope): object {
  return libraries.heap.makeHeap(scope, ValidationError);
}

/** Gives the `own` of `invoke`, for a script of a test suite. */
function makeTestNames(scope: Scope, facts: TestFacts, output: unknown): object {
  return libraries.testing.makeNames(scope, facts, output);
}

function encodeRequestBody(body: unknown, type: string): object {
  return libraries.http.encodeRequestBody(body, type);
}

/** Undefined for a value whose JSON is the whole of it. */
function encodeReplyBody(body: unknown): object | undefined {
  const tag = tagOf(body);
  return tag === "Object" || tag === "Date" ? undefined : libraries.http.encodeReplyBody(body);
}

function markupText(markup: string, isXml: boolean): string {
  return libraries.markup.toText(markup, isXml);
}

function abortRun(scope: Scope): void {
  abort(scope[runKey], scope);
}

values.extendBuiltIns();

// A script can still reach the real global object, through `this` or `Function`.
Object.freeze(globalThis);

export default {
  scopePrototype: makeScopePrototype(),
  runKey,
  bytesKey,
  mediaTypeKey,
  instantiate,
  invoke,
  abortRun,
  makeOwn,
  makeHeap,
  makeTestNames,
  makeStretches,
  lastRun,
  reviveBytes,
  reviveRows,
  encodeRequestBody,
  encodeReplyBody,
  markupText,
  describeError,
  formatLog,
  startOfJson,
  parseBigJson: values.parseBigJson,
  makeBlob: values.makeBlob,
  makeFile: values.makeFile,
  makeForm: values.makeForm,
  withBuffers: values.withBuffers,
  compare,
  isEmpty: values.isEmpty,
  getOwn: values.getOwn,
  toArray: values.toArray,
  toTime: values.toTime,
};
