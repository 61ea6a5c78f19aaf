import { library } from "../../linked";
import { formatLog } from "../../runtime/format";

type Matcher = (actual: unknown, ...expected: unknown[]) => boolean;

/** Is called for each check, with `undefined` if the check passed. */
export type Reporter = (failure: string | undefined) => void;

const shownCharsMax = 200;

function isEqual(left: unknown, right: unknown): boolean {
  const underscore = library("underscore").modules.underscore as { isEqual: Matcher };
  return underscore.isEqual(left, right);
}

function isNumeric(value: unknown): value is number {
  return typeof value === "number" || typeof value === "bigint";
}

function hasProperty(actual: unknown, path: unknown, ...expected: unknown[]): boolean {
  let value = actual;
  for (const name of Array.isArray(path) ? path : (String(path).match(/[^.[\]]+/g) ?? [])) {
    if (value == null || !(name in Object(value))) return false;
    value = (value as Record<string, unknown>)[name];
  }
  return expected.length === 0 || isEqual(value, expected[0]);
}

const matchers: Record<string, Matcher> = {
  toBe: (actual, expected) => Object.is(actual, expected),
  toEqual: isEqual,
  toBeTruthy: (actual) => Boolean(actual),
  toBeFalsy: (actual) => !actual,
  toBeNull: (actual) => actual === null,
  toBeUndefined: (actual) => actual === undefined,
  toBeDefined: (actual) => actual !== undefined,
  toContain(actual, part) {
    if (Array.isArray(actual)) return actual.some((item) => isEqual(item, part));
    return typeof actual === "string" && actual.includes(String(part));
  },
  toHaveLength: (actual, length) => (actual as { length?: unknown } | null)?.length === length,
  toHaveProperty: hasProperty,
  toMatch(actual, pattern) {
    if (typeof actual !== "string") return false;
    return pattern instanceof RegExp
      ? actual.search(pattern) >= 0
      : actual.includes(String(pattern));
  },
  toBeGreaterThan: (actual, bound) => isNumeric(actual) && actual > (bound as number),
  toBeLessThan: (actual, bound) => isNumeric(actual) && actual < (bound as number),
};

function show(value: unknown): string {
  const text = typeof value === "string" ? JSON.stringify(value) : formatLog(value);
  return text.length > shownCharsMax ? `${text.slice(0, shownCharsMax)}…` : text;
}

/** Returns a message such as "expected 1 not to be 1". */
function failureText(
  name: string,
  shouldMatch: boolean,
  actual: unknown,
  expected: unknown[],
): string {
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const claim = [show(actual), shouldMatch ? words : `not ${words}`, ...expected.map(show)];
  return `expected ${claim.join(" ")}`;
}

/** A check that fails is reported, and does not stop the script. */
export function makeExpect(report: Reporter): (actual: unknown, label?: unknown) => object {
  return (actual, label) => {
    function checks(shouldMatch: boolean): object {
      const entries = Object.entries(matchers).map(([name, matches]) => {
        function check(...expected: unknown[]): void {
          if (matches(actual, ...expected) === shouldMatch) return report(undefined);
          const failure = failureText(name, shouldMatch, actual, expected);
          report(label === undefined ? failure : `${String(label)}: ${failure}`);
        }
        return [name, check];
      });
      return Object.fromEntries(entries);
    }
    return { ...checks(true), not: checks(false) };
  };
}
