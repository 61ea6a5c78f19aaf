import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = mkdtempSync(path.join(tmpdir(), "easel-prelude-"));
process.on("exit", () => rmSync(root, { recursive: true }));

export const bundleFolder = path.join(root, "bundles");
const buildScript = fileURLToPath(new URL("../../build.js", import.meta.url));
execFileSync(process.execPath, [buildScript, bundleFolder]);

/** The text of each freshly built bundle, by name. */
export const bundles = new Map(
  readdirSync(bundleFolder).map((file) => [
    path.basename(file, ".js"),
    readFileSync(path.join(bundleFolder, file), "utf8"),
  ]),
);
