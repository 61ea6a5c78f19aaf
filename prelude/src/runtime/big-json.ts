// Lets integers beyond 2^53 pass through JSON as BigInts, with all their digits.

/** The engine has JSON source text access, which TypeScript's library does not describe. */
interface JsonWithSource {
  parse(
    text: string,
    reviver: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
  rawJSON(text: string): object;
}

const { parse, rawJSON } = JSON as unknown as JsonWithSource;

export function parseBigJson(text: string): unknown {
  return parse(text, (_, value, { source }) => {
    const lostDigits = typeof value === "number" && !Number.isSafeInteger(value);
    return lostDigits && /^-?\d+$/.test(source) ? BigInt(source) : value;
  });
}

export function addBigIntToJson(): void {
  Object.defineProperty(BigInt.prototype, "toJSON", {
    value(this: bigint) {
      return rawJSON(this.toString());
    },
    writable: true,
    configurable: true,
  });
}
