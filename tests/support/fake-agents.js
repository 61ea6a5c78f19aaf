// Fake `claude`, `codex` and `pwsh` programs, which ask the test what to do. Their output has the
// form of Claude Code 2.1 and Codex 0.177; tests/agents runs the real ones.

import { fileURLToPath } from "node:url";

import { temporaryFolder } from "./cleanup.js";
import { sendJson, startMock } from "./mock-server.js";
import { shellQuoted, writeProgram } from "./program.js";

/** What each successful call reports. Codex leaves the cost out. */
export const USAGE = { inputTokens: 100, outputTokens: 20, costUsd: 0.25 };

/** An answer that never comes. */
export const NEVER = new Promise(() => {});

const RELAY = fileURLToPath(new URL("programs/relay.js", import.meta.url));

const VERSIONS = {
  claude: "2.1.358 (Claude Code)",
  codex: "codex-cli 0.177.3",
  pwsh: "PowerShell 7.5.0",
};

const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

function claudeOutput({ text, error }) {
  const result = {
    type: "result",
    subtype: "success", // for an error too
    is_error: error !== undefined,
    result: error ?? text,
    total_cost_usd: error ? 0 : USAGE.costUsd,
    usage: {
      input_tokens: error ? 0 : USAGE.inputTokens,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: error ? 0 : USAGE.outputTokens,
    },
  };
  return { stdout: jsonLines([result]), code: error ? 1 : 0 };
}

function codexOutput({ text, error }) {
  const completed = (item) => ({ type: "item.completed", item });
  const start = [
    { type: "thread.started", thread_id: "thread_1" },
    completed({ type: "error", message: "Model metadata not found." }),
    { type: "turn.started" },
  ];
  const usage = {
    input_tokens: USAGE.inputTokens,
    cached_input_tokens: 0,
    output_tokens: USAGE.outputTokens,
    reasoning_output_tokens: 0,
  };
  const failure = [
    { type: "error", message: error },
    { type: "turn.failed", error: { message: error } },
  ];
  const success = [
    completed({ type: "agent_message", text: "I will look at the files first." }),
    completed({ type: "agent_message", text }),
    { type: "turn.completed", usage },
  ];
  return {
    stdout: jsonLines([...start, ...(error ? failure : success)]),
    stderr: "WARNING: proceeding without PATH aliases\n",
    code: error ? 1 : 0,
  };
}

function outputOf(name, answer) {
  if (typeof answer === "string") return outputOf(name, { text: answer });
  if (answer.text === undefined && answer.error === undefined) return answer;
  return name === "claude" ? claudeOutput(answer) : codexOutput(answer);
}

/** The argument that follows `flag`, or `undefined` without that flag. */
export function flagValue({ args }, flag) {
  return args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;
}

/**
 * Returns `{folder, expect}`, with the programs in `folder`. `expect(answer)` sets how they answer
 * from now on, and returns the list to which those calls are added, each as
 * `{name, args, stdin, env, cwd, files, pid}`. An answer is one of:
 *
 * - the model's text, or `{error}` for a failure as the CLI reports it
 * - `{stdout, stderr, code}`
 * - `{startChild}`, a sleeping child's spawn options; the program calls again, with `childPid`
 * - a promise of an answer, or a function of the call and its index that gives one
 */
export async function startFakeAgents() {
  let answer = { error: "The test expected no call." };
  let calls = [];

  const { url } = await startMock(async (request, response) => {
    const call = JSON.parse(request.text);
    if (call.args.includes("--version")) {
      return sendJson(response, { stdout: `${VERSIONS[call.name]}\n` });
    }
    const index = calls.push(call) - 1;
    const given = await (typeof answer === "function" ? answer(call, index) : answer);
    sendJson(response, outputOf(call.name, given));
  });

  const folder = temporaryFolder();
  for (const name of Object.keys(VERSIONS)) {
    const command = [process.execPath, RELAY, url, name].map(shellQuoted).join(" ");
    writeProgram(folder, name, `exec ${command} "$@"`);
  }

  function expect(given) {
    answer = given;
    calls = [];
    return calls;
  }
  return { folder, expect };
}
