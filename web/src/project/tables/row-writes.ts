// Writes development's rows with the database blocks. Names and values travel as the input, which
// is never evaluated, so text that starts with "js:" stays text.

import { callTool } from "../../api/client";
import type { Json, JsonObject } from "../../api/json";
import { queryClient } from "../../api/queries";
import type { Integration } from "../../api/types";
import type { Cell } from "./cells";

export interface TableRef {
  database: Integration;
  table: string;
}

const fromInput = (path: string): string => `js: return input.${path}`;

/** Returns the number of rows that an update or a delete has changed. */
async function write(
  type: "db_insert" | "db_update" | "db_delete",
  { database, table }: TableRef,
  cells: Cell[],
  values?: JsonObject,
): Promise<Json> {
  const key = cells
    .filter(({ isKey }) => isKey)
    .map(({ column, value }) => ({ column: column.name, value }));
  const conditions = key.map((_, index) => ({
    attribute: { kind: "column", value: fromInput(`key[${index}].column`) },
    operator: "eq",
    value: { kind: "literal", value: fromInput(`key[${index}].value`) },
  }));
  const data = {
    connection: database.id,
    tableName: fromInput("table"),
    ...(type !== "db_insert" && { conditions }),
    ...(values && { data: { source: "js", value: "return input.values;" } }),
  };
  const count = type === "db_insert" ? "return 1;" : "return input.count;";
  const { error, status, body } = await callTool("run_blocks", {
    input: { table, key, values },
    blocks: [
      { ref: "write", type, data },
      { ref: "count", type: "jsrunner", data: { value: count } },
    ],
    edges: [{ from: "write", to: "count" }],
  });
  await queryClient.invalidateQueries({ queryKey: ["read_table"] });
  if (error) throw new Error(error.detail ?? error.message);
  if (status >= 400) throw new Error(`The write was refused with status ${status}.`);
  return body;
}

export async function insertRow(table: TableRef, values: JsonObject): Promise<void> {
  await write("db_insert", table, [], values);
}

export async function updateRow(table: TableRef, row: Cell[], values: JsonObject): Promise<void> {
  const count = await write("db_update", table, row, values);
  if (count === 0)
    throw new Error("Nothing changed. The row is gone, or has these values already.");
}

export async function deleteRow(table: TableRef, row: Cell[]): Promise<void> {
  const count = await write("db_delete", table, row);
  if (count === 0) throw new Error("Nothing was deleted. No row has this key any more.");
}
