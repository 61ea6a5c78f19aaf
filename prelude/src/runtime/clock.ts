// The clock, Math.random and what shows of the garbage collector. While a durable run's code runs,
// they must give the same answers as when that code runs again, so the host supplies the first two.
import { host } from "../linked";

// These are indexes into the memory that the host shares as `RecordingFlags`.
const isRecording = 0;
const hasSeed = 1;

function replace(holder: object, name: string, value: unknown): void {
  Object.defineProperty(holder, name, { value });
}

function recordDate(now: () => number): void {
  const NativeDate = globalThis.Date;

  function Date(...parts: number[]): unknown {
    if (!new.target) return new NativeDate(now()).toString();
    if (new.target !== Date) {
      return Reflect.construct(NativeDate, parts.length === 0 ? [now()] : parts, new.target);
    }
    // The usual calls avoid the spread, which would double their cost.
    if (parts.length === 0) return new NativeDate(now());
    return parts.length === 1
      ? new NativeDate(parts[0] as number)
      : new NativeDate(...(parts as [number]));
  }

  Object.defineProperties(Date, Object.getOwnPropertyDescriptors(NativeDate));
  replace(Date, "now", now);
  replace(NativeDate.prototype, "constructor", Date);
  replace(globalThis, "Date", Date);
}

type Format = (time?: unknown) => unknown;

/** Given no time, a formatter reads the engine's own clock. */
function recordDateTimeFormat(now: () => number): void {
  const { prototype } = Intl.DateTimeFormat;
  const orNow = (time: unknown) => (time === undefined ? now() : time);

  const nativeToParts = prototype.formatToParts as Format;
  replace(prototype, "formatToParts", function (this: unknown, time: unknown) {
    return nativeToParts.call(this, orNow(time));
  });

  // `format` is a getter, which gives each formatter one bound function.
  const getNativeFormat = Object.getOwnPropertyDescriptor(prototype, "format")?.get as () => Format;
  const formats = new WeakMap<Format, Format>();
  Object.defineProperty(prototype, "format", {
    get() {
      const nativeFormat = getNativeFormat.call(this);
      if (!formats.has(nativeFormat))
        formats.set(nativeFormat, (time) => nativeFormat(orNow(time)));
      return formats.get(nativeFormat);
    },
  });
}

const rotateLeft = (bits: number, count: number) => (bits << count) | (bits >>> (32 - count));

/** Asking the host for each number would be slow, so it gives only a seed, for xoshiro128**. */
function recordRandom(flags: Int32Array): void {
  const nativeRandom = Math.random;
  const state = new Int32Array(4) as Int32Array & Record<0 | 1 | 2 | 3, number>;

  function nextBits(): number {
    const bits = Math.imul(rotateLeft(Math.imul(state[1], 5), 7), 9);
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotateLeft(state[3], 11);
    return bits;
  }

  replace(Math, "random", () => {
    if (!flags[isRecording]) return nativeRandom();
    if (!flags[hasSeed]) {
      new Uint8Array(state.buffer).set(host.randomBytes(state.byteLength));
      flags[hasSeed] = 1;
    }
    return ((nextBits() >>> 5) * 2 ** 26 + (nextBits() >>> 6)) / 2 ** 53;
  });
}

/** The language never promises to collect an object, so a durable run's weak references are strong. */
function hideCollection(flags: Int32Array): void {
  const targets = new WeakMap<object, unknown>();
  const StrongRef = new Proxy(WeakRef, {
    construct(NativeWeakRef, args, newTarget) {
      const reference: object = Reflect.construct(NativeWeakRef, args, newTarget);
      if (flags[isRecording]) targets.set(reference, args[0]);
      return reference;
    },
  });
  replace(WeakRef.prototype, "constructor", StrongRef);
  replace(globalThis, "WeakRef", StrongRef);

  const { prototype } = FinalizationRegistry;
  const nativeRegister = prototype.register;
  function register(this: unknown, target: WeakKey, held: unknown, token?: WeakKey): void {
    // A registry keeps the held value alive, and so the target that is inside it.
    nativeRegister.call(this, target, flags[isRecording] ? [target] : held, token);
  }
  replace(prototype, "register", register);
}

export function recordClockAndRandom(): void {
  const flags = host.recordingFlags;
  const nativeNow = Date.now;
  const now = () => (flags[isRecording] ? host.now() : nativeNow());
  recordDate(now);
  recordDateTimeFormat(now);
  recordRandom(flags);
  hideCollection(flags);
}
