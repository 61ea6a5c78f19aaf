import { nowInSeconds, toSeconds } from "./time";
import { isClaims, Key, parseToken, type Claims, type Token } from "./token";

interface VerifyOptions {
  algorithms?: string[];
  audience?: string | RegExp | (string | RegExp)[];
  clockTimestamp?: number;
  clockTolerance?: number;
  complete?: boolean;
  ignoreExpiration?: boolean;
  ignoreNotBefore?: boolean;
  issuer?: string | string[];
  jwtid?: string;
  maxAge?: number | string;
  nonce?: string;
  subject?: string;
}

interface Verdict {
  success: boolean;
  payload: Token | Token["payload"] | null;
}

function isTimely({ nbf, exp, iat }: Claims, options: VerifyOptions): boolean {
  const now = options.clockTimestamp ?? nowInSeconds();
  const tolerance = Number(options.clockTolerance ?? 0);
  const hasStarted = nbf === undefined || (typeof nbf === "number" && nbf <= now + tolerance);
  const isUnexpired = exp === undefined || (typeof exp === "number" && now < exp + tolerance);
  const isYoung =
    options.maxAge === undefined ||
    (typeof iat === "number" && now < iat + toSeconds(options.maxAge, "maxAge") + tolerance);
  return (
    (hasStarted || options.ignoreNotBefore === true) &&
    (isUnexpired || options.ignoreExpiration === true) &&
    isYoung
  );
}

/** True if nothing is expected, or the claim is one of the expected values. */
function matches(claim: unknown, expected: unknown): boolean {
  if (expected === undefined) return true;
  if (Array.isArray(expected)) return expected.some((one) => one != null && matches(claim, one));
  if (expected instanceof RegExp) return typeof claim === "string" && claim.search(expected) >= 0;
  return claim === expected;
}

function isAddressed(claims: Claims, options: VerifyOptions): boolean {
  const audiences = Array.isArray(claims.aud) ? claims.aud : [claims.aud];
  return (
    (options.audience === undefined || audiences.some((one) => matches(one, options.audience))) &&
    matches(claims.iss, options.issuer) &&
    matches(claims.sub, options.subject) &&
    matches(claims.jti, options.jwtid) &&
    matches(claims.nonce, options.nonce)
  );
}

function readVerified(text: string, secret: unknown, options: VerifyOptions): Token | undefined {
  const token = parseToken(text);
  const algorithm = token?.header.alg;
  if (!token || typeof algorithm !== "string") return undefined;
  const claims = isClaims(token.payload) ? token.payload : {};
  const isValid =
    matches(algorithm, options.algorithms) &&
    new Key(secret).verify(algorithm, text.slice(0, text.lastIndexOf(".")), token.signature) &&
    isTimely(claims, options) &&
    isAddressed(claims, options);
  return isValid ? token : undefined;
}

/** Never throws: a bad key or option fails like a bad token. */
export function verify(text: string, secret: unknown, options?: VerifyOptions): Verdict {
  const failure = { success: false, payload: null };
  try {
    const token = readVerified(text, secret, options ?? {});
    return token ? { success: true, payload: options?.complete ? token : token.payload } : failure;
  } catch {
    return failure;
  }
}
