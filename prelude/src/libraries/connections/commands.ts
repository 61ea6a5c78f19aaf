import { encodeArguments } from "./arguments";
import type { Requester } from "./request";

/** `await` and `JSON.stringify` look for these on any object. */
const probedNames = new Set(["then", "toJSON"]);

function pairsToObject(reply: unknown): unknown {
  if (!Array.isArray(reply)) return reply ?? {};
  const entries: [string, unknown][] = [];
  for (let index = 0; index < reply.length; index += 2) {
    entries.push([String(reply[index]), reply[index + 1]]);
  }
  return Object.fromEntries(entries);
}

/** Returns a proxy on which any name that `methods` lacks sends the Redis command of that name. */
export function makeCommands(
  request: Requester,
  closingCommands: string[],
  methods: object = {},
): object {
  async function send(command: string, args: unknown[]): Promise<unknown> {
    const reply = await request("command", [command, ...encodeArguments(command, args)]);
    return command.toLowerCase() === "hgetall" ? pairsToObject(reply) : reply;
  }

  // This is not async, so that it throws even in a script that does not await the call.
  function call(command: unknown, ...args: unknown[]): Promise<unknown> {
    if (typeof command !== "string") throw new TypeError("call takes the command's name first");
    if (closingCommands.includes(command.toLowerCase())) {
      throw new Error(`The connection is shared, so a script cannot close it. Remove ${command}.`);
    }
    return send(command, args);
  }

  return new Proxy(
    { ...methods, call },
    {
      get(target, name) {
        if (typeof name === "symbol" || probedNames.has(name)) return undefined;
        if (name in target) return Reflect.get(target, name);
        return (...args: unknown[]) => call(name, ...args);
      },
    },
  );
}
