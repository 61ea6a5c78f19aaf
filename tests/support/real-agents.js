// Points the real Claude and Codex CLIs, which `./dev test --agents` installs, at a mock model API.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";

import { temporaryFolder } from "./cleanup.js";
import { startEasel } from "./easel.js";
import { Flows, putFile } from "./flows.js";
import { startModelMock } from "./model-mock.js";
import { shellQuoted, writeProgram } from "./program.js";

const PACKAGES = process.env.EASEL_AGENT_PACKAGES;

// Either would lead a CLI out of the scratch home, to a real login.
const FORGET_LOGINS = "unset CLAUDE_CONFIG_DIR CODEX_HOME";

function installed(path) {
  const program = join(PACKAGES ?? "", path);
  if (!PACKAGES || !existsSync(program)) {
    throw new Error(`${program} is missing. Run ./dev test --agents.`);
  }
  return shellQuoted(program);
}

// Easel strips ANTHROPIC_* from a CLI's environment, so only a wrapper can name the mock.
function writeClaude(folder, url) {
  const script = `${FORGET_LOGINS} CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_OAUTH_TOKEN
export ANTHROPIC_BASE_URL=${url} ANTHROPIC_AUTH_TOKEN=dummy
export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
exec ${installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`)} "$@"`;
  return writeProgram(folder, "claude", script);
}

function writeCodex(folder, url, home) {
  const config = `model = "mock-model"
model_provider = "mock"
[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`;
  putFile(home, ".codex/config.toml", config);
  const script = `${FORGET_LOGINS}\nMOCK_KEY=dummy exec ${installed(".bin/codex")} "$@"`;
  return writeProgram(folder, "codex", script);
}

/** Returns `{easel, flows, model, home, workroot}`, where `model` is a `startModelMock`. */
export async function startWithRealAgents() {
  const model = await startModelMock();
  const home = realpathSync(temporaryFolder());
  const workroot = realpathSync(temporaryFolder());
  const programs = temporaryFolder();
  const toml = `[agents]
claude = "${writeClaude(programs, model.url)}"
codex = "${writeCodex(programs, model.url, home)}"
workroot = "${workroot}"
`;
  const easel = await startEasel({ toml, env: { HOME: home } });
  return { easel, flows: new Flows(easel), model, home, workroot };
}
