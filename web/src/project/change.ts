import { callTool } from "../api/client";
import { queryClient } from "../api/queries";
import { toast, toastWarnings } from "../ui/toast";

interface Outcome {
  status?: string;
  warning?: string;
  warnings?: string[];
}

/**
 * Calls a tool that writes, refreshes the screen, and then shows `done` as a toast. Returns null if
 * the change waits for approval, and throws if it is refused.
 */
export async function change<Result = { id: string }>(
  tool: string,
  args: object,
  done?: string,
): Promise<Result | null> {
  const result = await callTool<Result & Outcome>(tool, args);
  await queryClient.invalidateQueries();
  const { status, warning, warnings = [] } = result;
  const mustWait = status === "awaiting_approval";
  if (mustWait) toast("This changes production, so it waits for an admin's approval.");
  else if (done) toast(done);
  toastWarnings(warning ? [warning, ...warnings] : warnings);
  return mustWait ? null : result;
}
