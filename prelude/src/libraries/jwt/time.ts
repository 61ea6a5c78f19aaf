const day = 86_400;

const secondsByUnit: [RegExp, number][] = [
  [/^(?:|ms|msecs?|milliseconds?)$/, 0.001],
  [/^(?:s|secs?|seconds?)$/, 1],
  [/^(?:m|mins?|minutes?)$/, 60],
  [/^(?:h|hrs?|hours?)$/, 3600],
  [/^(?:d|days?)$/, day],
  [/^(?:w|weeks?)$/, 7 * day],
  [/^(?:y|yrs?|years?)$/, 365.25 * day],
];

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

/** As in jsonwebtoken, a number counts seconds, but text without a unit counts milliseconds. */
export function toSeconds(span: unknown, option: string): number {
  if (typeof span === "number" && Number.isFinite(span)) return Math.floor(span);
  const [, amount, unit = ""] = /^(-?\d*\.?\d+) *([a-z]*)$/.exec(String(span).toLowerCase()) ?? [];
  const seconds = secondsByUnit.find(([pattern]) => pattern.test(unit))?.[1];
  if (amount === undefined || seconds === undefined) {
    throw new TypeError(`jwt: "${option}" must be seconds, or a span such as "15m" or "7d"`);
  }
  return Math.floor(Number(amount) * seconds);
}
