// Rows reach scripts as JSON, which has neither dates nor bytes.
import { libraries } from "./libraries";

type Row = Record<string, unknown>;

const isoTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

function reviveText(text: string): Date | string {
  if (!isoTime.test(text)) return text;
  const date = new Date(text);
  // SQLite can hold a day that does not exist.
  return date.toJSON() === text ? date : text;
}

function revive(value: unknown): unknown {
  if (typeof value === "string") return reviveText(value);
  if (Array.isArray(value)) return value.map(revive);
  const { type, data } = (value ?? {}) as Row;
  return type === "Buffer" && Array.isArray(data) ? libraries.buffer.Buffer.from(data) : value;
}

/** Restores the dates and bytes in `columns`, in place. */
export function reviveRows(value: Row | Row[] | null, columns: string[]): unknown {
  for (const row of Array.isArray(value) ? value : [value]) {
    for (const column of columns) {
      if (row && Object.hasOwn(row, column)) row[column] = revive(row[column]);
    }
  }
  return value;
}
