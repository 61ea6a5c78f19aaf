import type { RunId } from "../host";
import { host } from "../linked";
import { formatLog } from "./format";

type Callback = (...args: unknown[]) => unknown;

const delayMsMax = 2 ** 31 - 1;

function toDelayMs(delay: unknown): number {
  return Math.min(Math.max(Math.trunc(Number(delay)) || 0, 0), delayMsMax);
}

function checkCallback(callback: Callback): void {
  if (typeof callback !== "function") throw new TypeError("The callback must be a function");
}

/** The host sees only what a timer throws, so a rejection is thrown again from a new timer. */
function toTask(run: RunId, callback: Callback, args: unknown[]): () => void {
  checkCallback(callback);
  const throwToHost = (error: unknown) =>
    host.startTimer(run, 0, () => {
      throw error;
    });
  return () => {
    const result = callback(...args);
    if (result instanceof Promise) result.catch(throwToHost);
  };
}

export function makeTimers(run: RunId) {
  /** Maps each timer's id to the host's operation. An interval starts a new operation each time. */
  const operations = new Map<number, number>();
  let lastId = 0;

  function start(task: () => void, delayMs: number, repeats: boolean): number {
    const id = ++lastId;
    const arm = () => operations.set(id, host.startTimer(run, delayMs, fire));
    const fire = () => {
      if (repeats) arm();
      else operations.delete(id);
      task();
    };
    arm();
    return id;
  }

  return {
    setTimeout: (callback: Callback, delay?: unknown, ...args: unknown[]) =>
      start(toTask(run, callback, args), toDelayMs(delay), false),
    setInterval: (callback: Callback, delay?: unknown, ...args: unknown[]) =>
      start(toTask(run, callback, args), Math.max(toDelayMs(delay), 1), true),
    clear(id: number): void {
      const operation = operations.get(id);
      if (operation === undefined) return;
      operations.delete(id);
      host.cancel(run, operation);
    },
    queueMicrotask(callback: Callback): void {
      checkCallback(callback);
      Promise.resolve()
        .then(() => callback())
        .catch((error) => host.log(run, "error", `Uncaught ${formatLog(error)}`));
    },
  };
}
