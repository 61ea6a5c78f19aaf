import type { RunId } from "../../host";
import { host, library } from "../../linked";

type Listener = (event: { type: "abort"; target: AbortSignal }) => void;

/**
 * The method that aborts has a private key, so that code which has only the signal cannot call it.
 */
const fire = Symbol("fire");

function domException(message: string, name: string): Error {
  const { DOMException } = library("web");
  return new DOMException(message, name);
}

export class AbortSignal {
  onabort: Listener | null = null;
  #reason: unknown;
  readonly #listeners = new Set<Listener>();

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    signal[fire](reason);
    return signal;
  }

  static any(sources: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return AbortSignal.abort(source.reason);
      source.addEventListener("abort", () => signal[fire](source.reason));
    }
    return signal;
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }

  get reason(): unknown {
    return this.#reason;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.#reason;
  }

  addEventListener(type: string, listener: Listener): void {
    if (type === "abort") this.#listeners.add(listener);
  }

  removeEventListener(type: string, listener: Listener): void {
    if (type === "abort") this.#listeners.delete(listener);
  }

  /** Calls every listener, and then throws the first error that any of them threw. */
  [fire](reason: unknown = domException("This operation was aborted", "AbortError")): void {
    if (this.aborted) return;
    this.#reason = reason;
    const errors: unknown[] = [];
    for (const listener of [this.onabort, ...this.#listeners]) {
      try {
        listener?.call(this, { type: "abort", target: this });
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  get [Symbol.toStringTag](): string {
    return "AbortSignal";
  }
}

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    this.signal[fire](reason);
  }
}

/** Each run has its own subclass, because `AbortSignal.timeout` starts a timer of that run. */
export function makeAbortSignalClass(run: RunId): typeof AbortSignal {
  return class RunAbortSignal extends AbortSignal {
    static timeout(delayMs: number): AbortSignal {
      if (!Number.isFinite(delayMs) || delayMs < 0) {
        throw new TypeError("AbortSignal.timeout takes a number of milliseconds");
      }
      const signal = new AbortSignal();
      const expire = () => {
        signal[fire](domException("The operation was aborted due to timeout", "TimeoutError"));
      };
      host.startTimer(run, Math.ceil(delayMs), expire, true);
      return signal;
    }

    static override [Symbol.hasInstance](value: unknown): boolean {
      return value instanceof AbortSignal;
    }
  };
}
