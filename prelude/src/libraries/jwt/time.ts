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

export const timeClaims = ["iat", "nbf", "exp"];

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

/**
 * Returns whole seconds, or NaN for an invalid span. As in jsonwebtoken, a number counts seconds,
 * but text without a unit counts milliseconds.
 */
export function parseSpan(span: unknown): number {
  if (typeof span === "number" && Number.isFinite(span)) return Math.floor(span);
  if (typeof span !== "string") return NaN;
  const [, amount, unit = ""] = /^(-?\d*\.?\d+) *([a-z]*)$/.exec(span.toLowerCase()) ?? [];
  const seconds = secondsByUnit.find(([pattern]) => pattern.test(unit))?.[1] ?? NaN;
  return Math.floor(Number(amount) * seconds);
}
