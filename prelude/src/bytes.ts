// Registered symbols, because every bundle has its own copy of this file.

/** `value[bytesKey]` is the content of any binary value, as a `Uint8Array`. */
export const bytesKey = Symbol.for("easel.bytes");

/** `value[mediaTypeKey]` is the type of a `Blob`. */
export const mediaTypeKey = Symbol.for("easel.mediaType");

interface Binary {
  [bytesKey]?: Uint8Array;
  [mediaTypeKey]?: string;
}

/** A view of a typed array, `DataView`, `ArrayBuffer` or `Blob`; it is not a copy. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  return (value as Binary | null | undefined)?.[bytesKey];
}

export function mediaTypeOf(value: unknown): string | undefined {
  return (value as Binary | null | undefined)?.[mediaTypeKey];
}

/** Always makes a copy, of a single part too. */
export function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
