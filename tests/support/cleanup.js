import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

const cleanups = new Set();

process.on("exit", () => {
  // Newest first, so that a server ends before its folder goes.
  for (const cleanup of [...cleanups].reverse()) cleanup();
});

// A signal's default action would skip the exit event.
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Runs `cleanup`, which must not wait, when this process ends. Returns a way to call that off. */
export function atExit(cleanup) {
  cleanups.add(cleanup);
  return () => cleanups.delete(cleanup);
}

/** Makes an empty folder that lasts as long as this process. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "easel-"));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
