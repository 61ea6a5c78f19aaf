// The names that exist only inside one block, or in the runs of one trigger.
import type { PortId, RunId } from "../../host";
import type { OwnName } from "../../names";
import { makeCommands } from "./commands";
import { makeRequester, type Requester } from "./request";

const closers = ["quit", "disconnect", "close", "end"];

const makers: Record<OwnName, (request: Requester) => unknown> = {
  dbQuery: (request) => async (sql: unknown, params?: unknown) => {
    const values = params ?? [];
    if (typeof sql !== "string") throw new TypeError("dbQuery takes the SQL as text");
    if (!Array.isArray(values)) {
      throw new TypeError("dbQuery takes its parameters as an array, as in dbQuery(sql, [id])");
    }
    return request("query", [sql, values]);
  },
  kv: (request) => makeCommands(request, closers),
  client: (request) =>
    makeCommands(request, [...closers, "drain"], {
      send: (destination: unknown, payload: unknown, options?: unknown) =>
        request("send", [destination, payload, options ?? {}]),
    }),
};

function makeOwn(name: OwnName, run: RunId, port: PortId): object {
  return { [name]: makers[name](makeRequester(run, port)) };
}

/** Gives `trigger.connection`, for a run that a queue started. */
function makeConnection(run: RunId, port: PortId): object {
  const request = makeRequester(run, port);
  return {
    commit: async () => request("commit", []),
    async moveToDLQ(error?: { message?: unknown } | null) {
      return request("moveToDLQ", [String(error?.message ?? error ?? "")]);
    },
    lag: async () => request("lag", []),
  };
}

export default { makeOwn, makeConnection };
