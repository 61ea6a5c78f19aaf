// These symbols come from the global registry, because each bundle has its own copy of this file.

/** `value[bytesKey]` is the content of any binary value, as a `Uint8Array`. */
export const bytesKey = Symbol.for("easel.bytes");

/** `value[mediaTypeKey]` is the type of a `Blob`. */
export const mediaTypeKey = Symbol.for("easel.mediaType");

interface Binary {
  [bytesKey]?: Uint8Array;
  [mediaTypeKey]?: string;
}

/** Gives the built-in binary types their `bytesKey`. The runtime calls this once. */
export function addBytesGetters(): void {
  const typedArrayPrototype: object = Object.getPrototypeOf(Uint8Array.prototype);
  for (const prototype of [typedArrayPrototype, DataView.prototype]) {
    Object.defineProperty(prototype, bytesKey, {
      get(this: ArrayBufferView) {
        return new Uint8Array(this.buffer, this.byteOffset, this.byteLength);
      },
    });
  }
  Object.defineProperty(ArrayBuffer.prototype, bytesKey, {
    get(this: ArrayBuffer) {
      return new Uint8Array(this);
    },
  });
}

/**
 * Returns the bytes of a typed array, `DataView`, `ArrayBuffer` or `Blob`, without copying them.
 */
export function bytesOf(value: unknown): Uint8Array | undefined {
  return (value as Binary | null | undefined)?.[bytesKey];
}

export function mediaTypeOf(value: unknown): string | undefined {
  return (value as Binary | null | undefined)?.[mediaTypeKey];
}

/** The result is a copy, even if there is only one part. */
export function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
