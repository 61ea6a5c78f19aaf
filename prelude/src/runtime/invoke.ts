// Calls a compiled script for the host.
import { host } from "../linked";
import { loadModule } from "./libraries";
import { runKey, type Scope } from "./scope";

type Script = (scope: Scope, input: unknown, params: unknown, blockLocals?: object) => unknown;

const pending = Symbol("pending");

export function instantiate(factory: (load: typeof loadModule) => Script): Script {
  return factory(loadModule);
}

function settleLater(result: unknown, scope: Scope, call: number): void {
  const run = scope[runKey];
  Promise.resolve(result).then(
    (value) => host.settle(run, call, true, value),
    (error) => host.settle(run, call, false, error),
  );
}

/** Returns the script's result, or a symbol if `host.settle` will deliver it. */
export function invoke(
  script: Script,
  scope: Scope,
  input: unknown,
  params: unknown,
  call: number,
  blockLocals?: object,
): unknown {
  const result = script(scope, input, params, blockLocals);
  const isThenable = typeof (result as PromiseLike<unknown> | undefined)?.then === "function";
  // The host takes any symbol for `pending`, so a symbol that the script returns is settled later.
  if (!isThenable && typeof result !== "symbol") return result;
  settleLater(result, scope, call);
  return pending;
}
