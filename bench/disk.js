// Durability costs nothing on a file system in memory, which /tmp often is.

import { closeSync, fdatasyncSync, openSync, rmSync, statfsSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { cacheFolder } from "../scripts/cache.js";
import { median } from "./report.js";

// The magic numbers of tmpfs and ramfs, from statfs(2).
const MEMORY_FILE_SYSTEMS = [0x01021994, 0x858458f6];
const SYNCS = 101;
const PAGE = Buffer.alloc(4096, 1);

// Under root, PostgreSQL runs as another user, who cannot enter the cache in root's home.
export const POSTGRES_FOLDER = process.getuid() === 0 ? "/var/tmp" : undefined;

/** Calls `action`, whose temporary folders are then made in `folder`, which must be on a disk. */
export async function onRealDisk(action, folder = cacheFolder("bench-data")) {
  if (MEMORY_FILE_SYSTEMS.includes(statfsSync(folder).type)) {
    throw new Error(`${folder} is in memory. Put it, or XDG_CACHE_HOME, on a disk.`);
  }
  const usual = tmpdir();
  process.env.TMPDIR = folder;
  try {
    return await action();
  } finally {
    process.env.TMPDIR = usual;
  }
}

/** The median time to append a page to a file in `folder`, and sync it. */
export function syncMilliseconds(folder) {
  const path = join(folder, "sync-probe");
  const file = openSync(path, "w");
  const times = Array.from({ length: SYNCS }, () => {
    const started = performance.now();
    writeSync(file, PAGE);
    fdatasyncSync(file);
    return performance.now() - started;
  });
  closeSync(file);
  rmSync(path);
  return median(times);
}
