// What the editor's unit tests share: a loader for its TypeScript, and property tests.

import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import fc from "fast-check";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 200);

/** Returns the exports of these modules of `web/src`, such as "model/merge", as one object. */
export async function load(...modules) {
  const { outputFiles } = await build({
    stdin: {
      contents: modules.map((name) => `export * from "./${name}";`).join("\n"),
      resolveDir: fileURLToPath(new URL("../src", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  // Without a name, each frame of a stack trace would hold the whole data URL.
  const code = `${outputFiles[0].text}\n//# sourceURL=${modules.join("+")}`;
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

/** Tests that `check` throws for no values of the fast-check `arbitraries`. */
export function property(name, arbitraries, check) {
  test(`${name} (seed ${SEED})`, () => {
    const holds = fc.property(...arbitraries, (...values) => void check(...values));
    fc.assert(holds, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
  });
}
