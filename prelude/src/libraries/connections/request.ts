import type { PortId, RunId } from "../../host";
import { host } from "../../linked";
import { withStackOf } from "../../stack";

/** Asks the block's database, store or broker to carry out one method. */
export type Requester = (method: string, args: unknown[]) => Promise<unknown>;

function errorOf(message: string, sqlState: unknown): Error {
  return Object.assign(new Error(message), sqlState ? { sqlState } : {});
}

export function makeRequester(run: RunId, port: PortId): Requester {
  return (method, args) => {
    const callSite = new Error();
    return new Promise((resolve, reject) => {
      host.startRequest(run, port, method, args, (failure, result) => {
        if (failure === undefined) resolve(result);
        else reject(withStackOf(callSite, errorOf(failure, result)));
      });
    });
  };
}
