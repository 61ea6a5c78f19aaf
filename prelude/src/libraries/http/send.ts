import type { Bytes, OutboundRequest, ReplyHead, RunId } from "../../host";
import { host } from "../../linked";
import type { AbortSignal } from "./abort";

/**
 * A network failure is returned, because `fetch` and `httpClient` throw different errors for it.
 */
export type Outcome = { failure: string } | { head: ReplyHead; body: Uint8Array };

function checkRequest({ url, timeoutMs }: OutboundRequest): void {
  if (!/^https?:\/\//i.test(url)) {
    throw new TypeError(
      `The URL must be absolute and start with http:// or https://, not "${url}"`,
    );
  }
  if (timeoutMs !== undefined && !(Number.isInteger(timeoutMs) && timeoutMs > 0)) {
    throw new TypeError("timeoutMs must be a whole number above 0");
  }
}

/** Throws on a bad request. Rejects with the signal's reason if that fires first. */
export function send(
  run: RunId,
  request: OutboundRequest,
  content: Bytes | undefined,
  signal: AbortSignal | undefined,
): Promise<Outcome> {
  checkRequest(request);
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const operation = host.startFetch(run, request, content, (failure, head, body) => {
      signal?.removeEventListener("abort", cancel);
      resolve(failure === undefined ? { head, body } : { failure });
    });
    const cancel = () => {
      reject(signal?.reason);
      host.cancel(run, operation);
    };
    signal?.addEventListener("abort", cancel);
  });
}
