import { bytesOf } from "../../bytes";
import type { Bytes } from "../../host";
import { host, library } from "../../linked";

export type Claims = Record<string, unknown>;

export interface Token {
  header: Claims;
  /** Text, where the token does not hold a JSON object. */
  payload: Claims | string;
  signature: string;
}

const { Buffer, asBuffer } = library("buffer");

const algorithmPattern = /^(?:HS|RS|ES)(?:256|384|512)$/;
const tokenPattern = /^([\w-]+)\.([\w-]*)\.([\w-]*)$/;

export function isClaims(value: unknown): value is Claims {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function toBase64Url(data: Bytes): string {
  return asBuffer(typeof data === "string" ? host.encodeUtf8(data) : data).toString("base64url");
}

function readPart(part: string): Claims | string {
  const text = Buffer.from(part, "base64url").toString();
  try {
    const value = host.parseJson(text);
    return isClaims(value) ? value : text;
  } catch {
    return text;
  }
}

/** Checks the form alone. */
export function parseToken(token: unknown): Token | undefined {
  const parts = typeof token === "string" ? tokenPattern.exec(token) : null;
  if (!parts) return undefined;
  const [, encodedHeader = "", encodedPayload = "", signature = ""] = parts;
  const header = readPart(encodedHeader);
  return isClaims(header) ? { header, payload: readPart(encodedPayload), signature } : undefined;
}

/** A shared secret for HS, or a PEM key for RS and ES. Neither can stand in for the other. */
export class Key {
  private readonly secret: Bytes;
  private readonly pem: string | undefined;

  constructor(key: unknown) {
    const secret = typeof key === "string" ? key : bytesOf(key);
    if (!secret?.length) throw new TypeError("jwt: the secret must be non-empty text or bytes");
    const text = typeof secret === "string" ? secret : asBuffer(secret).toString();
    this.secret = secret;
    this.pem = text.includes("-----BEGIN ") ? text : undefined;
  }

  sign(algorithm: string, data: string): string {
    this.checkSuits(algorithm);
    if (this.pem) return toBase64Url(host.sign(algorithm, this.pem, data));
    return toBase64Url(host.hmac(`sha${algorithm.slice(2)}`, this.secret, data));
  }

  verify(algorithm: string, data: string, signature: string): boolean {
    this.checkSuits(algorithm);
    if (this.pem)
      return host.verify(algorithm, this.pem, data, Buffer.from(signature, "base64url"));
    const expected = this.sign(algorithm, data);
    return expected.length === signature.length && host.timingSafeEqual(expected, signature);
  }

  /** Otherwise anyone could forge a token, by using the public key as an HMAC secret. */
  private checkSuits(algorithm: string): void {
    if (!algorithmPattern.test(algorithm)) {
      throw new TypeError(`jwt: "${algorithm}" is not HS, RS or ES followed by 256, 384 or 512`);
    }
    const needsPem = !algorithm.startsWith("HS");
    if (needsPem && !this.pem) throw new TypeError(`jwt: ${algorithm} needs a key in PEM form`);
    if (!needsPem && this.pem) {
      throw new TypeError('jwt: a PEM key needs an RS or ES algorithm, as in {algorithm: "RS256"}');
    }
  }
}
