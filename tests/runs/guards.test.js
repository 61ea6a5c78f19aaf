// Ways in which a write could be made twice, a gate passed or a secret shown.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { code, gate, line, node, startFlowServer } from "../support/flows.js";
import {
  createWorkflow,
  eventually,
  script,
  startMock,
  temporaryFolder,
} from "../support/index.js";

const { easel, flows } = await startFlowServer();
const shell = (cmd, params) => node("shell", { cmd, ...params });

test("resume does not take an old write for the block that now has its key", async () => {
  const flow = await flows.save(line(shell("true"), shell("exit 1")));
  const failed = await flows.failed(flow);
  await easel.call("save_flow", { flowId: flow.id, graph: line(gate("Sure?"), shell("true")) });
  const resumed = await flows.ended(await flows.retry(failed, "resume"), "failed");
  assertMentions(resumed.error, "n1", "shell", "rerun");
});

test("resuming the same run again repeats no write", async () => {
  const folder = temporaryFolder();
  const [ready, sent] = [join(folder, "ready"), join(folder, "sent")];
  const failed = await flows.failed(line(shell(`test -e ${ready}`), shell(`echo x >> ${sent}`)));
  writeFileSync(ready, "");
  for (let round = 0; round < 3; round++) {
    assert.equal((await flows.ended(await flows.retry(failed, "resume"))).status, "succeeded");
  }
  assert.equal(readFileSync(sent, "utf8"), "x\n");
});

test("no cut leaves a part of a secret in view", async () => {
  const secret = "canary-0123456789-abcdefghijklmnopqrstuvwxyz";
  const values = { value: secret, devValue: secret };
  await easel.call("save_app_config", { keyName: "CUT", isEncrypted: true, ...values });
  const followedBy = (dots) => ({ stdin: `js: return getConfig("CUT") + ".".repeat(${dots})` });
  const runs = [
    await flows.run(
      line(code('return ".".repeat(3960) + getConfig("CUT");'), shell("cat", { stdin: "{{n1}}" })),
    ),
    await flows.run(shell("cat", followedBy(3960))),
    await flows.failed(shell("cat >&2; exit 1", followedBy(1960))),
  ];
  for (const run of runs) assert.doesNotMatch(JSON.stringify(run), /0123456789-abc/);
});

async function endedRunOf({ target }) {
  return eventually(async () => {
    const { items } = await easel.call("list_runs", { target });
    return items.find(({ endedAt }) => endedAt) ?? false;
  });
}

test("no automatic attempt follows a write that was cancelled on its way", async () => {
  const arrival = {};
  const arrived = new Promise((resolve) => (arrival.resolve = resolve));
  const mock = await startMock(({ method }, response) => {
    if (method === "POST") arrival.resolve();
    else void arrived.then(() => response.end());
  });
  const branch = (source) => ({
    op: "add_block",
    ...script(source),
    connect_from: { from: "orchestrator_1.orchestrate" },
  });
  const racing = await createWorkflow(easel, {
    blocks: [{ type: "orchestrator" }],
    ops: [
      branch(`await fetch("${mock.url}", { method: "POST" });`),
      branch(`await fetch("${mock.url}"); throw new Error("lost");`),
    ],
  });
  await flows.run(node("trigger_workflow", { workflowId: racing.id, retryDelayMs: 0 }));
  const { status, attempt } = await endedRunOf(racing);
  assert.deepEqual([status, attempt], ["failed", 1]);
  assert.equal(mock.requests.filter(({ method }) => method === "POST").length, 1);
});

test("a manual trigger's message whose write is in doubt becomes a dead letter", async () => {
  const mock = await startMock(() => {});
  const writer = await createWorkflow(easel, {
    blocks: [script(`await fetch("${mock.url}", { method: "POST" });`)],
  });
  const witness = await createWorkflow(easel);
  for (const [stream, { id }, commitMode] of [
    ["doubted", writer, "manual"],
    ["doubted:dlq", witness, "auto"],
  ]) {
    const fields = { type: "embedded", source: { stream }, devActive: true, commitMode };
    await easel.call("save_trigger", { name: stream, workflowId: id, ...fields });
  }
  await flows.run(node("queue_send", { connection: "events", destination: "doubted" }));
  await eventually(() => mock.requests.length === 1);
  await easel.kill();
  await easel.restart();
  await endedRunOf(witness);
  assert.equal(mock.requests.length, 1);
});
