// Rows reach scripts as JSON, which has neither dates nor bytes.
import { setMicroseconds } from "../precise-date";
import { libraries } from "./libraries";

type Row = Record<string, unknown>;

const isoTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}(\d{3})?Z$/;

function reviveText(text: string): Date | string {
  const match = isoTime.exec(text);
  if (!match) return text;
  const date = setMicroseconds(new Date(text), Number(match[1] ?? 0));
  // SQLite can hold a day that does not exist.
  return date.toJSON() === text ? date : text;
}

function revive(value: unknown): unknown {
  if (typeof value === "string") return reviveText(value);
  if (Array.isArray(value)) return value.map(revive);
  const { type, data } = (value ?? {}) as Row;
  return type === "Buffer" && Array.isArray(data) ? libraries.buffer.Buffer.from(data) : value;
}

function reviveAt(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return libraries.buffer.Buffer.from(value as string, "base64");
  const holder = value as Row;
  return Object.defineProperty(holder, key, { value: reviveAt(holder[key], rest) });
}

/** Restores the bytes of queue messages, in place. */
export function reviveBytes(value: unknown, paths: string[][]): unknown {
  return paths.reduce(reviveAt, value);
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
