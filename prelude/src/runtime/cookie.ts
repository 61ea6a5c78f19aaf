import type { CookieOptions } from "../host";

const knownOptions = ["value", "domain", "path", "expiry", "httpOnly", "secure", "samesite"];

function optionalText(value: unknown): string | undefined {
  return value == null || value === "" ? undefined : String(value);
}

function toExpiresMs(expiry: unknown): number | undefined {
  if (expiry == null || expiry === "") return undefined;
  const expiresMs = new Date(expiry as string | number | Date).getTime();
  if (Number.isNaN(expiresMs)) {
    throw new TypeError(`setCookie: expiry must be a Date or an ISO date, not "${String(expiry)}"`);
  }
  return expiresMs;
}

/** Validates the second argument of `setCookie`. */
export function toCookieOptions(options: unknown): CookieOptions {
  if (typeof options !== "object" || options === null) {
    throw new TypeError('setCookie takes a name and an object, as in setCookie("id", { value })');
  }
  const given = options as Record<string, unknown>;
  // A misspelt httpOnly would otherwise give a cookie that the page's scripts can read.
  const unknown = Object.keys(given).find((name) => !knownOptions.includes(name));
  if (unknown !== undefined && unknown !== "sameSite") {
    throw new TypeError(
      `setCookie has no option "${unknown}". It has: ${knownOptions.join(", ")}.`,
    );
  }
  return {
    value: String(given.value ?? ""),
    domain: optionalText(given.domain),
    path: optionalText(given.path) ?? "/",
    expiresMs: toExpiresMs(given.expiry),
    httpOnly: Boolean(given.httpOnly),
    secure: Boolean(given.secure),
    samesite: optionalText(given.samesite ?? given.sameSite),
  };
}
