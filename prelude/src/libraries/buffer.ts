import { Buffer } from "buffer/";

/** The `buffer` package predates the base64url encoding. Its base64 reader takes both alphabets. */
function addBase64Url(): void {
  type Method = (this: unknown, ...args: unknown[]) => unknown;

  const isBase64Url = (encoding: unknown) =>
    typeof encoding === "string" && encoding.toLowerCase() === "base64url";

  /** In each of these methods, the encoding is the only string after the first argument. */
  function readAsBase64(owner: object, name: string): void {
    const original: Method = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, first: unknown, ...rest: unknown[]) {
      return original.call(this, first, ...rest.map((arg) => (isBase64Url(arg) ? "base64" : arg)));
    });
  }
  readAsBase64(Buffer, "from");
  readAsBase64(Buffer, "byteLength");
  readAsBase64(Buffer.prototype, "write");

  const { isEncoding } = Buffer;
  Buffer.isEncoding = (encoding) => isBase64Url(encoding) || isEncoding(encoding);

  const { toString } = Buffer.prototype;
  Buffer.prototype.toString = function (encoding, start, end) {
    if (!isBase64Url(encoding)) return toString.call(this, encoding, start, end);
    const base64 = toString.call(this, "base64", start, end);
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  };
}

addBase64Url();

/** The result shares its memory with `bytes`. */
function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length);
}

export default { Buffer, asBuffer, modules: { buffer: { Buffer, default: { Buffer } } } };
