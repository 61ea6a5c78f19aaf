import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { runEasel } from "../support/index.js";

for (const page of ["blocks", "tools"]) {
  test(`docs/${page}.md is what the binary declares; ./dev docs rewrites it`, async () => {
    const { code, stdout } = await runEasel(["reference", page]);
    assert.equal(code, 0);
    assert.equal(readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8"), stdout);
  });
}
