import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { NEVER } from "../support/fake-agents.js";
import { node, startFlowServer } from "../support/flows.js";
import { eventually, isRunning } from "../support/index.js";

const shared = await startFlowServer();

const TIMEOUT_SECONDS = 3;

const NODES = {
  claude: (_, params) => node("claude", { prompt: "Work", ...params }),
  codex: (_, params) => node("codex", { prompt: "Work", ...params }),
  shell: (agents, params) =>
    node("shell", { cmd: `${join(agents.folder, "pwsh")}; true`, ...params }),
};

/** Starts a node whose program starts a sleeping child and then gives `answer`. */
async function startFamily({ flows, agents }, type, { detached = false, answer = NEVER, params }) {
  const calls = agents.expect(({ childPid }) => (childPid ? answer : { startChild: { detached } }));
  const run = await flows.start(NODES[type](agents, params));
  const { pid, childPid } = await eventually(() => calls[1] ?? false);
  const gone = () => eventually(() => !isRunning(pid) && !isRunning(childPid));
  return { run, childPid, gone };
}

// A detached child has a session of its own, out of reach of a signal to the process group.
for (const [type, detached] of [
  ["claude", false],
  ["claude", true],
  ["codex", false],
  ["shell", false],
]) {
  const family = `${type} and its ${detached ? "detached " : ""}child`;

  test(`cancelling ends ${family}`, async () => {
    const { run, childPid, gone } = await startFamily(shared, type, { detached });
    assert.ok(isRunning(childPid));
    await shared.flows.cancel(run);
    await shared.flows.ended(run, "cancelled");
    await gone();
  });

  test(`the timeout ends ${family}`, async () => {
    const params = { timeout: TIMEOUT_SECONDS };
    const { run, gone } = await startFamily(shared, type, { detached, params });
    assertMentions((await shared.flows.ended(run, "failed")).error, "n1", /time/i);
    await gone();
  });

  test(`killing the server ends ${family}`, async () => {
    const own = await startFlowServer();
    const { childPid, gone } = await startFamily(own, type, { detached });
    assert.ok(isRunning(childPid));
    await own.easel.kill();
    await gone();
  });

  test(`a good end leaves nothing of ${family}, which holds stdout open`, async () => {
    const answer = type === "shell" ? { stdout: "Done" } : "Done";
    const { run, gone } = await startFamily(shared, type, { detached, answer });
    assert.equal((await shared.flows.ended(run)).output, "Done");
    await gone();
  });
}
