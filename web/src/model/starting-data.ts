import type { BlockDeclaration } from "../api/declarations";
import type { JsonObject } from "../api/json";

/** The integration of each group that every project starts with. */
const BUILT_IN: Record<string, string> = { database: "main", kv: "cache", queue: "events" };

/** What a new block holds: only what nearly everyone would choose. */
export function startingData(declaration: BlockDeclaration): JsonObject {
  if (declaration.type === "jsrunner") return { value: "return input;" };
  const connection = BUILT_IN[declaration.connectionGroup ?? ""];
  return connection ? { connection } : {};
}
