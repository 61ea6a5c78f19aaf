// A database's timestamp may have microseconds, but a Date has only milliseconds. A timestamp that
// lost them would not match its own row in a later query, so a Date keeps them until it is changed.

// The symbol comes from the global registry, because each bundle has its own copy of this file.
const preciseKey = Symbol.for("easel.microseconds");

interface PreciseDate extends Date {
  [preciseKey]?: { time: number; microseconds: number };
}

/** Returns the microseconds beyond the last whole millisecond, from 0 to 999. */
export function microsecondsOf(date: PreciseDate): number {
  const precise = date[preciseKey];
  return precise?.time === date.getTime() ? precise.microseconds : 0;
}

function toPreciseJson(this: Date): string | null {
  const text = Date.prototype.toJSON.call(this);
  const microseconds = microsecondsOf(this);
  return microseconds === 0
    ? text
    : `${text.slice(0, -1)}${String(microseconds).padStart(3, "0")}Z`;
}

export function setMicroseconds(date: PreciseDate, microseconds: number): Date {
  if (microseconds === 0 && date[preciseKey] === undefined) return date;
  return Object.defineProperties(date, {
    [preciseKey]: { value: { time: date.getTime(), microseconds }, configurable: true },
    toJSON: { value: toPreciseJson, writable: true, configurable: true },
  });
}

const isoTime =
  /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3}(\d*))?)?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Returns undefined unless `text` is an ISO date or time. A time without a zone is read as UTC. */
export function parsePreciseDate(text: string): Date | undefined {
  const match = isoTime.exec(text);
  if (!match) return undefined;
  const [, lastDigits = "", zone] = match;
  const lacksZone = zone === undefined && text.includes(":");
  const date = new Date(`${text.replace(" ", "T")}${lacksZone ? "Z" : ""}`);
  if (Number.isNaN(date.getTime())) return undefined;
  return setMicroseconds(date, Number(lastDigits.padEnd(3, "0").slice(0, 3)));
}
