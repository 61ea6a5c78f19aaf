import { nowInSeconds, toSeconds } from "./time";
import { isClaims, Key, toBase64Url, type Claims } from "./token";

interface SignOptions {
  algorithm?: string;
  audience?: string | string[];
  expiresIn?: number | string;
  header?: Claims;
  issuer?: string;
  jwtid?: string;
  keyid?: string;
  noTimestamp?: boolean;
  notBefore?: number | string;
  subject?: string;
}

const claimsByOption = {
  notBefore: "nbf",
  expiresIn: "exp",
  audience: "aud",
  issuer: "iss",
  subject: "sub",
  jwtid: "jti",
} as const;

const claimOptions = Object.keys(claimsByOption) as (keyof typeof claimsByOption)[];
const knownOptions = [...claimOptions, "algorithm", "header", "keyid", "noTimestamp"];

/** A misspelt `expiresIn` would otherwise give a token that never expires. */
function checkOptions(options: SignOptions): void {
  const unknown = Object.keys(options).find((name) => !knownOptions.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`jwt.sign has no option "${unknown}". It has: ${knownOptions.join(", ")}.`);
}

function buildClaims(payload: Claims, options: SignOptions): Claims {
  for (const claim of ["iat", "nbf", "exp"]) {
    if (payload[claim] !== undefined && typeof payload[claim] !== "number") {
      throw new TypeError(`jwt.sign: "${claim}" must be a number of seconds`);
    }
  }
  const issuedAt = Number(payload.iat ?? nowInSeconds());
  const claims: Claims = { ...payload, iat: options.noTimestamp ? undefined : issuedAt };
  for (const option of claimOptions) {
    const [claim, value] = [claimsByOption[option], options[option]];
    if (value === undefined) continue;
    if (payload[claim] !== undefined) {
      throw new TypeError(`jwt.sign: the payload has "${claim}" already, so leave out "${option}"`);
    }
    const isSpan = claim === "exp" || claim === "nbf";
    claims[claim] = isSpan ? issuedAt + toSeconds(value, option) : value;
  }
  return claims;
}

function serializePayload(payload: unknown, options: SignOptions): string {
  if (isClaims(payload)) return JSON.stringify(buildClaims(payload, options));
  if (typeof payload !== "string") throw new TypeError("jwt.sign: the payload must be an object");
  const option = claimOptions.find((name) => options[name] !== undefined);
  if (option) throw new TypeError(`jwt.sign: "${option}" needs an object as the payload`);
  return payload;
}

export function sign(payload: unknown, secret: unknown, options: SignOptions = {}): string {
  checkOptions(options);
  const header = {
    alg: options.algorithm ?? "HS256",
    typ: isClaims(payload) ? "JWT" : undefined,
    kid: options.keyid,
    ...options.header,
  };
  const parts = [JSON.stringify(header), serializePayload(payload, options)];
  const signed = parts.map(toBase64Url).join(".");
  return `${signed}.${new Key(secret).sign(header.alg, signed)}`;
}
