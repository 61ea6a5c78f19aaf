// The reasons are worded as jsonwebtoken's errors are, since programs compare them. None repeats
// the token's text or an expected value, so a route may show them to its caller.
import { algorithmPattern, Key } from "./key";
import { flag, oneOrMore, pattern, readOptions, seconds, span, text } from "./options";
import { nowInSeconds, parseSpan, timeClaims } from "./time";
import { isClaims, parseToken, type Claims, type Token } from "./token";

type Expected = string | RegExp | (string | RegExp)[];

interface VerifyOptions {
  algorithms?: string | string[];
  allowInsecureKeySizes?: boolean;
  audience?: Expected;
  clockTimestamp?: number | string;
  clockTolerance?: number | string;
  complete?: boolean;
  ignoreExpiration?: boolean;
  ignoreNotBefore?: boolean;
  issuer?: Expected;
  jwtid?: string;
  maxAge?: number | string;
  nonce?: string;
  subject?: string;
}

type VerifyResult =
  | { success: true; payload: Token | Token["payload"] }
  | { success: false; payload: null; reason: string };

const optionTypes = {
  algorithms: oneOrMore(text),
  allowInsecureKeySizes: flag,
  audience: oneOrMore(pattern),
  clockTimestamp: seconds,
  clockTolerance: seconds,
  complete: flag,
  ignoreExpiration: flag,
  ignoreNotBefore: flag,
  issuer: oneOrMore(pattern),
  jwtid: text,
  maxAge: span,
  nonce: text,
  subject: text,
};

const claimsByOption = [
  ["audience", "aud"],
  ["issuer", "iss"],
  ["subject", "sub"],
  ["jwtid", "jti"],
  ["nonce", "nonce"],
] as const;

/** Returns true if nothing is expected, or the claim is one of the expected values. */
function matches(claim: unknown, expected: Expected | undefined): boolean {
  if (expected === undefined) return true;
  if (Array.isArray(expected)) return expected.some((one) => matches(claim, one));
  if (expected instanceof RegExp) return typeof claim === "string" && claim.search(expected) >= 0;
  return claim === expected;
}

/** Returns the algorithm. */
function checkHeader({ alg, b64, crit }: Claims, options: VerifyOptions): string {
  if (typeof alg !== "string" || !algorithmPattern.test(alg) || !matches(alg, options.algorithms)) {
    throw new Error("invalid algorithm");
  }
  // RFC 7515 forbids accepting a critical extension that is not supported, and Easel supports none.
  if (crit !== undefined) throw new Error('jwt has an unsupported "crit" header');
  if (b64 === false) throw new Error('jwt has an unsupported "b64" header');
  return alg;
}

function claimsOf({ header, payload }: Token): Claims {
  if (isClaims(payload)) return payload;
  // Malformed claims would otherwise be accepted as a string payload, which never expires.
  if (String(header.typ).toUpperCase() === "JWT") throw new Error("jwt payload is not an object");
  return {};
}

function checkTimes(claims: Claims, options: VerifyOptions): void {
  for (const name of timeClaims) {
    if (name in claims && !Number.isFinite(claims[name])) throw new Error(`invalid ${name} value`);
  }
  const { nbf = -Infinity, exp = Infinity, iat } = claims as Record<string, number | undefined>;
  const now = Number(options.clockTimestamp ?? nowInSeconds());
  const tolerance = Number(options.clockTolerance ?? 0);
  if (!options.ignoreNotBefore && nbf > now + tolerance) throw new Error("jwt not active");
  if (!options.ignoreExpiration && now >= exp + tolerance) throw new Error("jwt expired");

  if (options.maxAge === undefined) return;
  if (iat === undefined) throw new Error("iat required when maxAge is specified");
  // A token whose `iat` is in milliseconds would otherwise never exceed `maxAge`.
  if (iat > now + tolerance) throw new Error("iat is in the future");
  if (now >= iat + parseSpan(options.maxAge) + tolerance) throw new Error("maxAge exceeded");
}

function checkExpectedClaims(claims: Claims, options: VerifyOptions): void {
  for (const [option, name] of claimsByOption) {
    if (options[option] === undefined) continue;
    const values = name === "aud" ? [claims.aud].flat() : [claims[name]];
    if (!values.some((value) => matches(value, options[option]))) {
      throw new Error(`jwt ${option} invalid`);
    }
  }
}

function readVerified(encoded: unknown, key: Key, options: VerifyOptions): Token {
  if (!encoded) throw new Error("jwt must be provided");
  if (typeof encoded !== "string") throw new Error("jwt must be a string");
  const token = parseToken(encoded);
  if (!token) throw new Error("jwt malformed");

  const algorithm = checkHeader(token.header, options);
  const signed = encoded.slice(0, encoded.lastIndexOf("."));
  if (!key.verify(algorithm, signed, token.signature)) throw new Error("invalid signature");

  const claims = claimsOf(token);
  checkTimes(claims, options);
  checkExpectedClaims(claims, options);
  return token;
}

/** Never throws: a bad key or option fails like a bad token. */
export function verify(encoded: unknown, secret: unknown, given?: unknown): VerifyResult {
  try {
    const options = readOptions<VerifyOptions>("jwt.verify", given, optionTypes);
    const token = readVerified(encoded, new Key(secret, options.allowInsecureKeySizes), options);
    return { success: true, payload: options.complete ? token : token.payload };
  } catch (error) {
    const reason = error instanceof Error ? error.message : "jwt could not be verified";
    return { success: false, payload: null, reason };
  }
}
