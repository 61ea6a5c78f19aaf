import { type ToolCaller, toolCaller } from "../api/client";
import { queryClient } from "../api/queries";
import type { Suite, Target, TestRun } from "../api/types";
import { targetArguments } from "./suite";

/** A longer run is polled, since a proxy may cut a request that stays open. */
const WAIT_SECONDS = 2;
const POLL_MS = 500;

/** The polling needs no limit of its own, since the server times every suite out. */
async function untilEnded(
  callTool: ToolCaller,
  testSuiteId: string,
  runId: string,
): Promise<TestRun | undefined> {
  for (;;) {
    const runs = await callTool("get_test_runs", { testSuiteId });
    const run = runs.find((each) => each.runId === runId);
    if (run?.status !== "running") return run;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function run(
  callTool: ToolCaller,
  args: object,
  suiteIds: () => Promise<string[]>,
): Promise<TestRun[]> {
  const answer = await callTool("run_test_suite", { ...args, waitSeconds: WAIT_SECONDS });
  if (answer.status !== "running") return [answer];
  const ended: TestRun[] = [];
  for (const id of await suiteIds()) {
    const result = await untilEnded(callTool, id, answer.runId);
    if (result) ended.push(result);
  }
  return ended;
}

/** Runs one suite or all of a target's, and gives the results once all have ended. */
export async function runSuites(target: Target, suite?: Suite): Promise<TestRun[]> {
  const callTool = toolCaller();
  const all = targetArguments(target);
  const allIds = async (): Promise<string[]> =>
    (await callTool("list_test_suites", all)).map(({ id }) => id);
  const results = await (suite
    ? run(callTool, { testSuiteId: suite.id }, async () => [suite.id])
    : run(callTool, all, allIds));
  await queryClient.invalidateQueries({ queryKey: ["list_test_suites"] });
  return results;
}
