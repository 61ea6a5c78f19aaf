import { bytesOf } from "../../bytes";
import { host } from "../../linked";
import { asBuffer, deferCallback, toInteger, type Callback } from "./arguments";

const drawBytes = 6;
const drawValues = 2 ** (8 * drawBytes);

export function randomBytes(
  size: unknown,
  callback?: Callback<Uint8Array>,
): Uint8Array | undefined {
  const bytes = asBuffer(host.randomBytes(toInteger(size, "size")));
  return callback ? deferCallback(callback, bytes) : bytes;
}

export function getRandomValues<Target>(target: Target): Target {
  const bytes = bytesOf(target);
  if (!bytes) throw new TypeError("getRandomValues fills a typed array");
  bytes.set(host.randomBytes(bytes.length));
  return target;
}

function drawBelow(range: number): number {
  // Draws past the last whole multiple of the range would favour the small results.
  const fairLimit = drawValues - (drawValues % range);
  for (;;) {
    const draw = asBuffer(host.randomBytes(drawBytes)).readUIntBE(0, drawBytes);
    if (draw < fairLimit) return draw % range;
  }
}

/** The arguments are `([min, ]max[, callback])`, and `max` itself is never drawn. */
export function randomInt(...args: unknown[]): number | undefined {
  const callback = typeof args.at(-1) === "function" ? (args.pop() as Callback<number>) : undefined;
  const [low, high] = args[1] === undefined ? [0, args[0]] : args;
  const min = toInteger(low, "min", Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  const highest = Math.min(min + drawValues - 1, Number.MAX_SAFE_INTEGER);
  const result = min + drawBelow(toInteger(high, "max", min + 1, highest) - min);
  return callback ? deferCallback(callback, result) : result;
}

export function randomUUID(): string {
  const bytes = asBuffer(host.randomBytes(16));
  // These bits mark the UUID as version 4, in the variant of RFC 4122.
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x40;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
