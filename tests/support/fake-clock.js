// Moves a server's clock, through libfaketime.

import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { temporaryFolder } from "./cleanup.js";

// The dynamic loader fills in $LIB.
const LIBRARY = "/usr/$LIB/faketime/libfaketimeMT.so.1";

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/**
 * Returns `{env, jump, jumpTo}`. A server that is started with `env` sees its clock move at each
 * `jump(seconds)` or `jumpTo(isoTime)`. Only the time of day moves, as when someone sets it, unless
 * `isMonotonicToo`, which makes time pass. With `isLazy` a jump may show a second late, and a busy
 * server is much quicker.
 */
export function fakeClock({ isMonotonicToo = false, isLazy = false } = {}) {
  const file = join(temporaryFolder(), "offset");
  let offset = 0;
  function jump(seconds) {
    offset += seconds;
    // In one step, since the library reads the file at each look at the clock.
    writeFileSync(`${file}.new`, `${offset < 0 ? "" : "+"}${offset}\n`);
    renameSync(`${file}.new`, file);
  }
  jump(0);
  const env = {
    LD_PRELOAD: LIBRARY,
    FAKETIME_TIMESTAMP_FILE: file,
    ...(isLazy ? { FAKETIME_CACHE_DURATION: "1" } : { FAKETIME_NO_CACHE: "1" }),
    FAKETIME_DONT_FAKE_MONOTONIC: isMonotonicToo ? "0" : "1",
    // For this timer ASan's malloc would read the clock, and libfaketime calls malloc.
    ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:allocator_release_to_os_interval_ms=-1`,
  };
  const jumpTo = (time) => jump(Math.ceil((Date.parse(time) - Date.now()) / 1000) - offset);
  return { env, jump, jumpTo };
}
