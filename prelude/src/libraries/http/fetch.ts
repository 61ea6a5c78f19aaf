import type { RunId } from "../../host";
import { withStackOf } from "../../stack";
import { peek } from "./body";
import { Request, type RequestInit } from "./request";
import { Received, Response } from "./response";
import { send } from "./send";

const redirectStatuses = [301, 302, 303, 307, 308];

export function makeFetch(run: RunId) {
  return async function fetch(target: unknown, init?: RequestInit): Promise<Response> {
    const callSite = new Error();
    const failure = (reason: string) =>
      withStackOf(callSite, new TypeError(`fetch failed: ${reason}`));

    const request = new Request(target, init);
    const { method, url, timeoutMs, redirect, signal } = request;
    const followRedirects = redirect === "follow";
    const outbound = { method, url, headers: [...request.headers], timeoutMs, followRedirects };
    const outcome = await send(run, outbound, request[peek](), signal);
    if ("failure" in outcome) throw failure(outcome.failure);

    const { head, body } = outcome;
    if (redirect === "error" && redirectStatuses.includes(head.status)) {
      throw failure("unexpected redirect");
    }
    return new Response(new Received(body, head.url, head.redirected), head);
  };
}
