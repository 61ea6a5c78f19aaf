import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Makes and returns a folder that outlives the checkout and is shared with other checkouts. */
export function cacheFolder(name) {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "easel", name);
  mkdirSync(folder, { recursive: true });
  return folder;
}
