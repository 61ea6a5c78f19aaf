import type { Bytes } from "../../host";
import { host, library } from "../../linked";

export type Claims = Record<string, unknown>;

export interface Token {
  header: Claims;
  /** The payload is a string if the token does not hold a JSON object. */
  payload: Claims | string;
  signature: string;
}

const { Buffer, asBuffer } = library("buffer");

const tokenPattern = /^([\w-]+)\.([\w-]*)\.([\w-]*)$/;

export function isClaims(value: unknown): value is Claims {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function toBase64Url(data: Bytes): string {
  return asBuffer(typeof data === "string" ? host.encodeUtf8(data) : data).toString("base64url");
}

export function fromBase64Url(text: string): Uint8Array {
  return Buffer.from(text, "base64url");
}

function readPart(part: string): Claims | string {
  const text = asBuffer(fromBase64Url(part)).toString();
  try {
    const value = host.parseJson(text);
    return isClaims(value) ? value : text;
  } catch {
    return text;
  }
}

/** Checks only the token's syntax, and not its signature. */
export function parseToken(token: unknown): Token | undefined {
  const parts = typeof token === "string" ? tokenPattern.exec(token) : null;
  if (!parts) return undefined;
  const [, encodedHeader = "", encodedPayload = "", signature = ""] = parts;
  const header = readPart(encodedHeader);
  return isClaims(header) ? { header, payload: readPart(encodedPayload), signature } : undefined;
}
