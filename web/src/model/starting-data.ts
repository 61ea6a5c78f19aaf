import type { BlockDeclaration } from "../api/declarations";
import type { JsonObject } from "../api/json";
import { isNote } from "./canvas";

const NOTE_SIZE = { width: 224, height: 128 };

/** The integration of each group that every project starts with. */
const BUILT_IN: Record<string, string> = { database: "main", kv: "cache", queue: "events" };

/** What a new block holds: only what nearly everyone would choose. */
export function startingData(declaration: BlockDeclaration): JsonObject {
  if (isNote(declaration)) return { size: NOTE_SIZE };
  const connection = BUILT_IN[declaration.connectionGroup ?? ""];
  return connection ? { connection } : {};
}
