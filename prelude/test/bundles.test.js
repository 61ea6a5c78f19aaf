import assert from "node:assert/strict";
import { test } from "node:test";
import vm from "node:vm";
import { bundles } from "./support/bundles.js";
import { Engine } from "./support/engine.js";

test("each bundle is ASCII and sets no global", () => {
  assert.ok(bundles.has("compiler") && bundles.has("runtime"));
  for (const [name, code] of bundles) {
    assert.doesNotMatch(code, /[^\t\n -~]/, name);
    const context = vm.createContext();
    assert.ok(vm.runInContext(code, context), name);
    assert.deepEqual(Object.keys(context), [], name);
  }
});

test("a library is loaded on first use, and once", async () => {
  const engine = new Engine();
  await engine.startRun().call('logger.logInfo(getHeader("a")); return Math.max(1, 2);');
  assert.deepEqual(engine.loaded, []);

  await engine.startRun().call('return Buffer.from("a")');
  await engine.startRun().call('import { Buffer } from "buffer"; return Buffer.from("a")');
  assert.deepEqual(engine.loaded, ["buffer"]);
  assert.deepEqual(Object.keys(engine.context), []);
});
