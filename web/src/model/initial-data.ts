import type { JsonObject } from "../api/json";
import type { BlockDeclaration } from "../api/types";

/** The integration of each group that every project starts with. */
const BUILT_IN: Record<string, string> = { database: "main", kv: "cache", queue: "events" };

/** Without this data, a new block of these types would be invalid, or would loop over nothing. */
const INITIAL_DATA: Record<string, JsonObject> = {
  foreachloop: { useParam: true },
  jsrunner: { value: "return input;" },
};

/** What a new block holds: only what nearly everyone would choose. */
export function initialData(declaration: BlockDeclaration): JsonObject {
  const connection = BUILT_IN[declaration.connectionGroup ?? ""];
  return connection ? { connection } : { ...INITIAL_DATA[declaration.type] };
}
