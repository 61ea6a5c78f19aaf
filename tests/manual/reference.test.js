import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { format, resolveConfig } from "prettier";

import { runEasel } from "../support/index.js";

for (const page of ["blocks", "tools"]) {
  test(`docs/${page}.md is what the binary declares; ./dev docs rewrites it`, async () => {
    const { code, stdout } = await runEasel(["reference", page]);
    assert.equal(code, 0);
    assert.equal(readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8"), stdout);
  });
}

test("the editor's types are what the binary declares; ./dev docs rewrites them", async () => {
  const filepath = fileURLToPath(new URL("../../web/src/api/generated.ts", import.meta.url));
  const { code, stdout } = await runEasel(["reference", "types"]);
  assert.equal(code, 0);
  const options = { ...(await resolveConfig(filepath)), filepath };
  assert.equal(readFileSync(filepath, "utf8"), await format(stdout, options));
});
