// Usage: node web/build.js OUTDIR
// Writes the editor's files, which the server embeds.
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

const source = (name) => fileURLToPath(new URL(`src/${name}`, import.meta.url));

await esbuild.build({
  entryPoints: { editor: source("main.tsx"), page: source("page.html"), icon: source("icon.svg") },
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome115", "firefox121", "safari16.5"],
  loader: { ".html": "copy", ".svg": "copy" },
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "warning",
});
