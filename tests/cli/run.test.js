import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import {
  code,
  gate,
  gives,
  graphOf,
  line,
  node,
  putFile,
  startFlowServer,
  WITNESS,
} from "../support/flows.js";
import {
  cleanEnvironment,
  easelBinary,
  eventually,
  runEasel,
  runProgram,
  temporaryFolder,
} from "../support/index.js";
import { Program } from "../support/program.js";
import { startTelegram } from "../support/telegram-mock.js";

const { easel, flows, agents, home } = await startFlowServer();

const fileWith = (text) => putFile(temporaryFolder(), "my flow.json", text);
const fileOf = (graph) => fileWith(JSON.stringify({ name: "From a file", ...graph }, null, 2));
const latestRun = async () => (await easel.call("list_runs")).items[0];

const ASKING = line(gives("a draft"), gate("Send {{n1}}?"), WITNESS);
const EDITABLE = line(gives("a draft"), gate("{{n1}}", { editable: true }), WITNESS);

function outputOf({ code: status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

function complaintOf({ code: status, stdout, stderr }) {
  assert.deepEqual([status, stdout], [1, ""], stderr);
  return stderr;
}

/** Starts `easel run` with a stdin that stays open, as a terminal's does, until its gate shows. */
async function startAsking(data, graph = ASKING) {
  const stdin = join(temporaryFolder(), "stdin");
  await runProgram("mkfifo", [stdin]);
  const args = ["-c", 'exec "$0" run "$1" 0<>"$2"', easelBinary(), fileOf(graph), stdin];
  const program = new Program("sh", args, {
    env: cleanEnvironment({ EASEL_DATA: data, HOME: home }),
  });
  await eventually(() => program.stderr.includes("Send a draft?"));
  const ended = async () => ({
    ...(await program.ended()),
    stdout: program.stdout,
    stderr: program.stderr,
  });
  return { program, ended, type: (text) => writeFileSync(stdin, text) };
}

const PLACES = {
  "with a server": (args, input) => easel.cli(["run", ...args], { input }),
  "without a server": (args, input) => runEasel(["run", ...args], { input, env: { HOME: home } }),
};

for (const [place, run] of Object.entries(PLACES)) {
  test(`${place}, progress goes to stderr and the output to stdout`, async () => {
    const graph = line(code("return input.n + 1;"), WITNESS);
    const result = await run([fileOf(graph), "--input", '{"n": 41}']);
    assert.deepEqual(outputOf(result), { input: 42 });
    assertMentions(result.stderr, /n1[^]*n2/);
  });

  test(`${place}, a failure names the node and the cause`, async () => {
    const graph = line(gives(1), code("throw new Error('out of paper');"));
    assertMentions(complaintOf(await run([fileOf(graph)])), "n2", "out of paper");
  });

  test(`${place}, each gate is asked on the terminal and takes a line`, async () => {
    const file = fileOf(line(gate("First?"), gate("Second?", { editable: true }), WITNESS));
    const result = await run([file], "y\ne Other  words, Zoë\n");
    assert.deepEqual(outputOf(result), { input: "Other  words, Zoë" });
    assertMentions(result.stderr, /First\?[^]*Second\?/);
    assertMentions(complaintOf(await run([file], "y\nn\n")), /denied|rejected/i);
  });

  test(`${place}, the end of stdin approves nothing`, async () => {
    const marker = join(temporaryFolder(), "marker");
    const graph = line(gate("Go?", { timeout: 2 }), node("shell", { cmd: `touch ${marker}` }));
    complaintOf(await run([fileOf(graph)], ""));
    assert.ok(!existsSync(marker));
  });
}

const run = PLACES["with a server"];

for (const [input, status] of [
  ["y\n", "approved"],
  ["yes", "approved"],
  [" Approve \r\n", "approved"],
  ["n\n", "rejected"],
  ["NO\r\n", "rejected"],
  ["reject\n", "rejected"],
  ["\nyesterday\nn\n", "rejected"],
  ["e not editable\nn\n", "rejected"],
]) {
  test(`after ${JSON.stringify(input)} the gate is ${status}, by way of the terminal`, async () => {
    const result = await run([fileOf(ASKING)], input);
    assert.equal(result.code, status === "approved" ? 0 : 1, result.stderr);
    const [approval] = await flows.approvalsOf(await latestRun(), "all");
    assert.deepEqual([approval.status, approval.via], [status, "terminal"]);
  });
}

test("y at an editable gate approves its text as it is", async () => {
  assert.deepEqual(outputOf(await run([fileOf(EDITABLE)], "y\n")), { input: "a draft" });
});

test("a template that names no node draws a warning", async () => {
  const { stderr } = await run([fileOf(line(gate("Send {{n9}}?")))], "n\n");
  assertMentions(stderr, "Warning", "{{n9}}");
});

test("a gate's message cannot send control codes to the terminal", async () => {
  const { stderr } = await run([fileOf(line(gate("Pay 900\u001b[3D100")))], "n\n");
  assertMentions(stderr, "Pay 900");
  assert.ok(!stderr.includes("\u001b[3D"));
});

test("progress shows while the run goes on, and a typed answer ends it", async () => {
  const { program, ended, type } = await startAsking(easel.data);
  assertMentions(program.stderr, "n1");
  type("y\n");
  assert.deepEqual(outputOf(await ended()), { input: "approved" });
});

test("an answer through the API ends the terminal's question", async () => {
  const { ended } = await startAsking(easel.data);
  await flows.decide(await flows.question(await latestRun()));
  assert.deepEqual(outputOf(await ended()), { input: "approved" });
});

test("without a server, the data folder's bot can answer", async () => {
  const telegram = await startTelegram();
  const data = temporaryFolder();
  putFile(data, "easel.toml", telegram.toml);
  const { ended } = await startAsking(data);
  telegram.press(await telegram.card("Send a draft?"), "Approve");
  assert.deepEqual(outputOf(await ended()), { input: "approved" });
});

test("without a server, the data folder's settings hold, and it is left free", async () => {
  const data = temporaryFolder();
  putFile(data, "easel.toml", `[agents]\nclaude = "${join(agents.folder, "claude")}"\n`);
  const calls = agents.expect("An answer");
  const file = fileOf(line(node("claude", { prompt: "Hello" }), WITNESS));
  for (const round of [1, 2]) {
    assert.deepEqual(outputOf(await runEasel(["run", file, "--data", data])), {
      input: "An answer",
    });
    assert.equal(calls.length, round);
    assert.ok(!existsSync(join(data, "server.json")));
  }
});

test("a file saved with a BOM and CRLF runs", async () => {
  const text = JSON.stringify(line(gives("Zoë"), WITNESS), null, 2).replaceAll("\n", "\r\n");
  assert.deepEqual(outputOf(await run([fileWith(`\uFEFF${text}\r\n`)])), { input: "Zoë" });
});

test("a Drawflow export runs", async () => {
  const data = {
    1: {
      id: 1,
      name: "jsrunner",
      data: gives(7).params,
      inputs: {},
      outputs: { output_1: { connections: [{ node: "2", output: "input_1" }] } },
      pos_x: 0,
      pos_y: 0,
    },
    2: {
      id: 2,
      name: "jsrunner",
      data: WITNESS.params,
      inputs: { input_1: { connections: [{ node: "1", input: "output_1" }] } },
      outputs: {},
      pos_x: 300,
      pos_y: 0,
    },
  };
  const file = fileWith(JSON.stringify({ drawflow: { Home: { data } } }));
  assert.deepEqual(outputOf(await run([file])), { input: 7 });
});

for (const [name, file, ...parts] of [
  ["is missing", join(home, "absent.json"), "absent.json"],
  ["is empty", fileWith(""), "my flow.json"],
  ["is no JSON", fileWith('{\n  "nodes": [,]\n}'), "my flow.json", /line 2|position|column/i],
  ["is no flow", fileWith('{"routes": []}'), /nodes|routes/],
  ["has an unknown type", fileOf(line(node("cluade"))), "n1", "cluade", "claude"],
  [
    "has a cycle",
    fileOf(graphOf([gives(1), gives(2)], "n1 > n2", "n2 > n1")),
    /cycle/i,
    "n1",
    "n2",
  ],
]) {
  test(`a file that ${name} is refused`, async () => {
    assertMentions(complaintOf(await run([file])), ...parts);
  });
}

test("--input that is no JSON, and a missing file name, are refused", async () => {
  const badInput = await run([fileOf(line(WITNESS)), "--input", "{n: 1}"]);
  assert.notEqual(badInput.code, 0);
  assertMentions(badInput.stderr, /input/i, "JSON");
  assert.equal((await run([])).code, 2);
});

test("with a creator's token, a file with a host block is refused", async () => {
  const file = fileOf(line(node("shell", { cmd: "true" })));
  const result = await easel.cli(["run", file], { env: { EASEL_TOKEN: easel.agentToken } });
  assertMentions(complaintOf(result), "--host");
});
