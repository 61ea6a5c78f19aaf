// Usage: node prelude/build.js OUTDIR
// Writes the scripts that the server embeds. Evaluating one gives its export, and sets no global.
import { mkdir, readdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import * as esbuild from "esbuild";

const sources = fileURLToPath(new URL("src", import.meta.url));

/** The libraries that a script can import. Each exports `modules`. */
const importable = ["buffer", "crypto", "dayjs", "underscore", "zod"];

/** zod expects these to be global, but the engine's global object has only the language's own. */
const zodGlobals = {
  URL: "linkedLibraries.web.URL",
  atob: "linkedLibraries.web.atob",
  btoa: "linkedLibraries.web.btoa",
  File: "linkedLibraries.blob.File",
};

/**
 * core-js draws a number as it loads, to tell its copies apart. Only the first run that needs the
 * library would draw it, and a durable run would get other numbers in a replay. `Number()` is 0.
 */
const webGlobals = { "Math.random": "Number" };

const globalsByLibrary = { web: webGlobals, zod: zodGlobals };

/** esbuild escapes strings and names, but not regular expressions. */
function toAscii(code) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code.replace(/[\u0080-\uffff]/g, escape);
}

/**
 * Returns the source of a function of `parameters`, which runs the entry point and returns its
 * default export. esbuild's `iife` format would nest a second function inside that one, and the
 * engine parses the text once more for each level.
 */
async function bundle(entry, parameters, options = {}) {
  const contents = `import value from "./${entry}"; bundleExport = value;`;
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: sources },
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2023",
    legalComments: "none",
    ...options,
  });
  const code = toAscii(outputFiles[0].text);
  return `(function(${parameters}){"use strict";let bundleExport;${code}return bundleExport})`;
}

async function bundleLibraries() {
  const libraries = new Map();
  for (const file of await readdir(path.join(sources, "libraries"))) {
    const name = path.basename(file, ".ts");
    const code = await bundle(`libraries/${name}`, "linkedHost,linkedLibraries,globalThis", {
      keepNames: true,
      define: globalsByLibrary[name] ?? {},
    });
    libraries.set(name, code);
  }
  return libraries;
}

/** Asks the built libraries what they export, so that the compiler's list is never out of date. */
function listModuleExports(libraries) {
  const loaded = {};
  const exportsByModule = {};
  for (const name of importable) {
    loaded[name] = vm.runInThisContext(libraries.get(name))({}, loaded, Object.create(globalThis));
    for (const [module, namespace] of Object.entries(loaded[name].modules)) {
      exportsByModule[module] = Object.keys(namespace).sort();
    }
  }
  return exportsByModule;
}

async function build(folder) {
  const libraries = await bundleLibraries();
  const define = { builtModuleExports: JSON.stringify(listModuleExports(libraries)) };
  const scripts = new Map([
    ...libraries,
    ["compiler", `${await bundle("compiler", "", { define })}()`],
    ["runtime", await bundle("runtime", "linkedHost")],
  ]);
  await mkdir(folder, { recursive: true });
  for (const [name, code] of scripts) {
    await writeFile(path.join(folder, `${name}.js`), `${code}\n`);
  }
}

if (process.argv.length !== 3) {
  console.error("Usage: node prelude/build.js OUTDIR");
  process.exit(2);
}
await build(process.argv[2]);
