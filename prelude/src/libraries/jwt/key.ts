import { bytesOf } from "../../bytes";
import type { Bytes } from "../../host";
import { host, library } from "../../linked";
import { fromBase64Url, toBase64Url } from "./token";

const { asBuffer } = library("buffer");

export const algorithmPattern = /^(?:HS|RS|ES)(?:256|384|512)$/;
// RFC 7518, section 3.3, sets this minimum.
const rsaBitsMin = 2048;

/** A shared secret for HS, or a PEM key for RS and ES. Neither can stand in for the other. */
export class Key {
  private readonly secret: Bytes;
  private readonly pem: string | undefined;

  constructor(
    key: unknown,
    private readonly mayBeShort = false,
  ) {
    const secret = typeof key === "string" ? key : bytesOf(key);
    if (!secret?.length || (typeof secret === "string" && secret.trim() === "")) {
      throw new TypeError("jwt: the secret must be non-empty text or bytes");
    }
    const text = typeof secret === "string" ? secret : asBuffer(secret).toString();
    this.secret = secret;
    this.pem = text.includes("-----BEGIN ") ? text : undefined;
  }

  sign(algorithm: string, data: string): string {
    this.checkAlgorithm(algorithm);
    if (!this.pem) return toBase64Url(host.hmac(`sha${algorithm.slice(2)}`, this.secret, data));
    const signature = host.sign(algorithm, this.pem, data);
    this.checkSize(algorithm, signature);
    const text = toBase64Url(signature);
    if (!algorithm.startsWith("ES")) return text;
    // ECDSA draws a random number, and a durable run must get the same token when it runs again.
    const request = toBase64Url(host.hmac("sha256", this.pem, data));
    return host.runFact(`signature ${request}`, text) as string;
  }

  verify(algorithm: string, data: string, signature: string): boolean {
    this.checkAlgorithm(algorithm);
    if (!this.pem) {
      const expected = this.sign(algorithm, data);
      return expected.length === signature.length && host.timingSafeEqual(expected, signature);
    }
    const bytes = fromBase64Url(signature);
    // The last character has unused bits. A revoked token with those changed would look like a
    // different token, so only the canonical encoding is accepted.
    if (toBase64Url(bytes) !== signature) return false;
    if (!host.verify(algorithm, this.pem, data, bytes)) return false;
    this.checkSize(algorithm, bytes);
    return true;
  }

  /** Without this check, anyone could forge a token by using the public key as an HMAC secret. */
  private checkAlgorithm(algorithm: string): void {
    if (!algorithmPattern.test(algorithm)) {
      throw new TypeError(`jwt: "${algorithm}" is not HS, RS or ES followed by 256, 384 or 512`);
    }
    const needsPem = !algorithm.startsWith("HS");
    if (needsPem && !this.pem) throw new TypeError(`jwt: ${algorithm} needs a key in PEM form`);
    if (!needsPem && this.pem) {
      throw new TypeError('jwt: a PEM key needs an RS or ES algorithm, as in {algorithm: "RS256"}');
    }
  }

  /** An RSA signature is as long as its key. */
  private checkSize(algorithm: string, signature: Uint8Array): void {
    if (this.mayBeShort || !algorithm.startsWith("RS") || signature.length * 8 >= rsaBitsMin)
      return;
    throw new TypeError(
      `jwt: ${algorithm} needs a key of at least ${rsaBitsMin} bits, or allowInsecureKeySizes`,
    );
  }
}
