import { callTool } from "../api/client";
import { queryClient } from "../api/queries";
import { toast, toastWarnings } from "../ui/toast";

interface Outcome {
  status?: string;
  warning?: string;
  warnings?: string[];
}

/**
 * Changes something through a tool, and says `done` once the screen shows it. Gives null for a
 * change that waits for approval, and throws a refusal.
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
