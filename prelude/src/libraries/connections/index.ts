// A script's access to a database, a key-value store or a broker: `dbQuery`, `kv`, `client` and
// `trigger.connection`.
import type { PortId, RunId } from "../../host";
import type { BlockLocalName } from "../../names";
import { makeCommands } from "./commands";
import { makeRequester, type Requester } from "./request";

const closingCommands = ["quit", "disconnect", "close", "end"];

const factories: Record<BlockLocalName, (request: Requester) => unknown> = {
  dbQuery: (request) => async (sql: unknown, params?: unknown) => {
    const values = params ?? [];
    if (typeof sql !== "string") throw new TypeError("dbQuery takes the SQL as text");
    if (!Array.isArray(values)) {
      throw new TypeError("dbQuery takes its parameters as an array, as in dbQuery(sql, [id])");
    }
    return request("query", [sql, values]);
  },
  kv: (request) => makeCommands(request, closingCommands),
  client: (request) =>
    makeCommands(request, [...closingCommands, "drain"], {
      send: (destination: unknown, payload: unknown, options?: unknown) =>
        request("send", [destination, payload, options ?? {}]),
    }),
};

function makeBlockLocals(name: BlockLocalName, run: RunId, port: PortId): object {
  return { [name]: factories[name](makeRequester(run, port)) };
}

/** Returns `trigger.connection`, for a run that a queue started. */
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

export default { makeBlockLocals, makeConnection };
