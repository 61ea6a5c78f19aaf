import { Key } from "./key";
import { flag, isPlainObject, object, oneOrMore, readOptions, span, text } from "./options";
import { nowInSeconds, parseSpan, timeClaims } from "./time";
import { toBase64Url, type Claims } from "./token";

interface SignOptions {
  algorithm?: string;
  allowInsecureKeySizes?: boolean;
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

const optionTypes = {
  algorithm: text,
  allowInsecureKeySizes: flag,
  audience: oneOrMore(text),
  expiresIn: span,
  header: object,
  issuer: text,
  jwtid: text,
  keyid: text,
  noTimestamp: flag,
  notBefore: span,
  subject: text,
};

const claimsByOption = {
  notBefore: "nbf",
  expiresIn: "exp",
  audience: "aud",
  issuer: "iss",
  subject: "sub",
  jwtid: "jti",
} as const;

const claimOptions = Object.keys(claimsByOption) as (keyof typeof claimsByOption)[];

function buildClaims(payload: Claims, options: SignOptions): Claims {
  // An `exp` that is undefined would give a token that never expires.
  for (const claim of timeClaims) {
    if (claim in payload && !Number.isFinite(payload[claim])) {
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
    claims[claim] = timeClaims.includes(claim) ? issuedAt + parseSpan(value) : value;
  }
  return claims;
}

function serializePayload(payload: unknown, options: SignOptions): string {
  if (isPlainObject(payload)) return JSON.stringify(buildClaims(payload, options));
  if (typeof payload !== "string") {
    throw new TypeError("jwt.sign: the payload must be a plain object");
  }
  const option = claimOptions.find((name) => options[name] !== undefined);
  if (option) throw new TypeError(`jwt.sign: "${option}" needs an object as the payload`);
  return payload;
}

function buildHeader(payload: unknown, options: SignOptions): Claims {
  const header: Claims = {
    alg: options.algorithm ?? "HS256",
    typ: isPlainObject(payload) ? "JWT" : undefined,
    kid: options.keyid,
    ...options.header,
  };
  if (options.algorithm !== undefined && header.alg !== options.algorithm) {
    throw new TypeError('jwt.sign: "algorithm" and the header\'s "alg" differ');
  }
  if (header.b64 === false) throw new TypeError('jwt.sign: a token cannot have "b64": false');
  return header;
}

export function sign(payload: unknown, secret: unknown, given?: unknown): string {
  const options = readOptions<SignOptions>("jwt.sign", given, optionTypes);
  const key = new Key(secret, options.allowInsecureKeySizes);
  const header = buildHeader(payload, options);
  const parts = [JSON.stringify(header), serializePayload(payload, options)];
  const signed = parts.map(toBase64Url).join(".");
  return `${signed}.${key.sign(String(header.alg), signed)}`;
}
