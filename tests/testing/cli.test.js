import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  createScriptRoute,
  createWorkflow,
  publish,
  script,
  startEasel,
  temporaryFolder,
} from "../support/index.js";
import { rewrite } from "../support/releases.js";
import { bodyIs, casesOf, check, Suites } from "../support/suites.js";

const easel = await startEasel();
const suites = new Suites(easel);
const withNoSuite = await easel.cli(["test"]);

const greeting = await createScriptRoute(easel, "return 'hello';", { name: "Greeting" });
await suites.save(greeting, { name: "Says hello", assertions: [bodyIs("hello")] });
const parity = await createWorkflow(easel, {
  name: "Parity",
  blocks: [script("return input % 2 === 0;")],
});
await suites.save(parity, {
  name: 'Even <"&> \u0007numbers',
  input: casesOf(2, { name: "Three", input: 3 }),
  assertions: [check("output", "true")],
});
const crash = await createScriptRoute(easel, "throw new Error('a < b ]]>');", { name: "Crash" });
await suites.save(crash, { name: "Runs" });

async function outputOf(expectedCode, ...args) {
  const { code, stdout, stderr } = await easel.cli(["test", ...args]);
  assert.equal(code, expectedCode, stdout + stderr);
  return stdout + stderr;
}

test("with no suite, it fails", () => {
  assert.equal(withNoSuite.code, 1);
  assertMentions(withNoSuite.stderr, "no test suite");
});

test("it exits with 1 if any case fails, and says why and what no test took", async () => {
  assertMentions(
    await outputOf(1),
    /passed +Says hello: request/,
    /failed .*: Three\n +output: expected true, got false/,
    /error +Runs: request\n +jsrunner_1: .*a < b/,
    "not taken: response_1",
    "2 passed, 2 failed",
  );
});

test("names and a project narrow it, and an unknown one fails", async () => {
  assertMentions(await outputOf(0, "Greeting"), "1 passed, 0 failed");
  assertMentions(await outputOf(1, "Greeting", "Greting"), '"Greting"');
  assertMentions(await outputOf(1, "--project", "Nowhere"), '"Nowhere"');
});

test("--junit writes each case, with users' text as text", async () => {
  const file = join(temporaryFolder(), "report.xml");
  await outputOf(1, "--junit", file);
  const report = readFileSync(file, "utf8");
  assertMentions(
    report,
    /^<\?xml /,
    '<testsuite name="route Greeting: Says hello" tests="1" failures="0" errors="0"',
    '<testsuite name="workflow Parity: Even &lt;&quot;&amp;&gt;  numbers" tests="2" failures="1" errors="0"',
    /name="Three">\s*<failure message="output: expected true, got false"/,
    /<error message="[^"]*a &lt; b ]]&gt;/,
  );
  assert.equal(report.match(/<testcase /g).length, 4);
});

test("a report that cannot be written fails the command", async () => {
  const file = join(temporaryFolder(), "missing", "report.xml");
  assertMentions(await outputOf(1, "Greeting", "--junit", file), "Cannot write", file);
});

test("a draft with errors fails, and --env production tests the live version", async () => {
  const route = await createScriptRoute(easel, "return 1;", { name: "Live" });
  const suite = await suites.save(route, { assertions: [bodyIs(1)] });
  assertMentions(await outputOf(1, "Live", "--env", "production"), "Not promoted yet");
  await publish(easel, route);
  await rewrite(easel, route, "return (", { validate: false });
  assertMentions(await outputOf(1, "Live"), "has errors");
  await outputOf(0, "Live", "--env", "production");
  await suites.delete(suite);
});

test("it needs no running server, and leaves the data fit for the next", async () => {
  await easel.stop();
  assertMentions(await outputOf(0, "Greeting"), "1 passed, 0 failed");
  assertMentions(await outputOf(1), "2 passed, 2 failed");
  await easel.restart();
  assert.equal((await suites.runAll(greeting)).status, "passed");
});
